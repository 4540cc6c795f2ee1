package fetch

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"helm.sh/helm/v3/pkg/registry"
)

// metadataSize bounds the manifests and the config of one chart together.
const metadataSize = 4 << 20

// manifestGuard bounds one pull. Helm loads into memory all that a manifest lists, so the sizes are checked first.
type manifestGuard struct {
	next               http.RoundTripper
	archiveSize        int64
	archives, metadata atomic.Int64
}

func (g *manifestGuard) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := g.next.RoundTrip(request)
	if err != nil || response.StatusCode != http.StatusOK || !asksForManifest(request) {
		return response, err
	}
	defer response.Body.Close()
	if response.ContentLength > metadataSize {
		return nil, tooLarge("the manifest", metadataSize)
	}
	data, err := io.ReadAll(capped(response.Body, "the manifest", metadataSize))
	if err != nil {
		return nil, err
	}
	if err := g.admit(data); err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(data))
	return response, nil
}

// asksForManifest looks at the request before any redirect.
func asksForManifest(request *http.Request) bool {
	for request.Response != nil {
		request = request.Response.Request
	}
	return request.Method == http.MethodGet && path.Base(path.Dir(request.URL.Path)) == "manifests"
}

func (g *manifestGuard) admit(data []byte) error {
	var listed struct {
		Config, Subject          oci.Descriptor
		Layers, Manifests, Blobs []oci.Descriptor
	}
	if err := json.Unmarshal(data, &listed); err != nil {
		return err
	}
	for _, part := range slices.Concat([]oci.Descriptor{listed.Config, listed.Subject}, listed.Layers, listed.Manifests, listed.Blobs) {
		total, limit, what := &g.metadata, int64(metadataSize), "the chart's metadata"
		switch kind := part.MediaType; {
		case kind == registry.ChartLayerMediaType, kind == registry.LegacyChartLayerMediaType:
			total, limit, what = &g.archives, g.archiveSize, "the archive"
		case kind != registry.ConfigMediaType && kind != oci.MediaTypeImageIndex && !strings.Contains(kind, ".manifest."):
			// Helm does not load it.
			continue
		}
		if part.Size > limit || total.Add(max(part.Size, 0)) > limit {
			return tooLarge(what, limit)
		}
		if err := part.Digest.Validate(); err != nil {
			return err
		}
	}
	return nil
}
