package fetch

import (
	"context"
	"encoding/json"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/opencontainers/go-digest"
	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"helm.sh/helm/v3/pkg/registry"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"

	"github.com/chartguard/chartguard/lint/internal/model"
)

const manifestSize = 4 << 20

func (f *fetcher) fromRegistry(ctx context.Context, from *source, ref model.ChartRef) (string, error) {
	at := chartAt{from, ref.Name}
	var missing error
	if !isRange(ref.Version) {
		version, err := f.pullIntoCache(ctx, at, ref, versionOfTag(ref.Version))
		if _, pinned := digestIn(ref.Version); pinned || !isNotFound(err) {
			return version, err
		}
		missing = err
	}
	// With no such tag, the list still tells what 1.2 means as a range, or which versions there are.
	versions, err := f.tagLists.do(ctx, at, func() ([]string, error) { return f.listVersions(ctx, at) })
	if err != nil {
		if missing != nil {
			return "", missing
		}
		return "", err
	}
	// Helm passes over tags with a v, but Flux does not, so they count if nothing else fits.
	version, err := choose(slices.DeleteFunc(slices.Clone(versions), func(v string) bool { return v[0] == 'v' }), ref.Version)
	if err != nil {
		version, err = choose(versions, ref.Version)
	}
	if err != nil || isCached(ref, version) {
		return version, err
	}
	return f.pullIntoCache(ctx, at, ref, version)
}

// isRange tells whether only the list of tags can resolve a version. Helm takes 1.2 for a tag in a registry.
func isRange(version string) bool {
	_, notVersion := semver.NewVersion(version)
	_, notRange := semver.NewConstraint(version)
	return version == "" || notVersion != nil && notRange == nil
}

func (f *fetcher) pullIntoCache(ctx context.Context, at chartAt, ref model.ChartRef, version string) (string, error) {
	return f.archives.do(ctx, versionAt{at, version}, func() (string, error) {
		pulled, err := f.pull(ctx, at, version, ref.Name)
		if err != nil {
			return "", err
		}
		return version, store(ref, version, pulled.archive)
	})
}

// listVersions returns the tags that are versions, newest first.
func (f *fetcher) listVersions(ctx context.Context, at chartAt) ([]string, error) {
	repository, err := at.repository()
	if err != nil {
		return nil, err
	}
	return retry(ctx, f, at.source, func(ctx context.Context) ([]string, error) {
		var versions []string
		pages, size := 0, int64(0)
		err := repository.Tags(ctx, "", func(tags []string) error {
			for _, tag := range tags {
				size += int64(len(tag))
				if version := versionOfTag(tag); isExact(version) {
					versions = append(versions, version)
				}
			}
			if pages++; pages > f.tagPages || size > tagListSize {
				return plainf("the list of tags is too long; name an exact version")
			}
			return nil
		})
		return newestFirst(versions), err
	})
}

const tagListSize = 16 << 20

type artifact struct {
	archive         []byte
	manifest, layer digest.Digest
}

// pull downloads the chart of that name at a version, a tag or a digest.
func (f *fetcher) pull(ctx context.Context, at chartAt, version, name string) (artifact, error) {
	repository, err := at.repository()
	if err != nil {
		return artifact{}, err
	}
	reference := repository.Reference
	reference.Reference = strings.ReplaceAll(version, "+", "_")
	if pinned, ok := digestIn(version); ok {
		reference.Reference = pinned.String()
	} else if reference.ValidateReferenceAsTag() != nil {
		return artifact{}, plainf("%q is no version, range, tag or digest; correct it", version)
	}
	return retry(ctx, f, at.source, func(ctx context.Context) (artifact, error) {
		manifest, layer, err := chartLayer(ctx, repository, reference.Reference)
		if err != nil {
			return artifact{}, err
		}
		if layer.Size > f.archiveSize {
			return artifact{}, tooLarge("the archive", f.archiveSize)
		}
		archive, err := content.FetchAll(ctx, repository.Blobs(), layer)
		if err != nil {
			return artifact{}, err
		}
		_, err = f.checkArchive(archive, name)
		return artifact{archive, manifest.Digest, layer.Digest}, err
	})
}

func chartLayer(ctx context.Context, repository *remote.Repository, reference string) (manifest, layer oci.Descriptor, err error) {
	manifest, body, err := repository.FetchReference(ctx, reference)
	if err != nil {
		return manifest, layer, err
	}
	defer body.Close()
	if manifest.Size > manifestSize {
		return manifest, layer, tooLarge("the manifest", manifestSize)
	}
	data, err := content.ReadAll(body, manifest)
	if err != nil {
		return manifest, layer, err
	}
	var parsed oci.Manifest
	if err := json.Unmarshal(data, &parsed); err != nil {
		return manifest, layer, err
	}
	for _, layer := range parsed.Layers {
		if layer.MediaType == registry.ChartLayerMediaType || layer.MediaType == registry.LegacyChartLayerMediaType {
			return manifest, layer, layer.Digest.Validate()
		}
	}
	return manifest, layer, plainf("it is an image or another artifact, and no Helm chart; check the URL")
}

func (c chartAt) repository() (*remote.Repository, error) {
	from := c.source
	repository, err := remote.NewRepository(path.Join(from.address.Host, from.address.Path, c.name))
	if err != nil || repository.Reference.Reference != "" {
		return nil, plainf("that is no valid name in a registry; write it in lower case, with the version apart")
	}
	// It differs from the URL's host for Docker Hub.
	home := &url.URL{Scheme: "https", Host: repository.Reference.Host()}
	if from.plainHTTP {
		home.Scheme = "http"
	}
	client := &auth.Client{Client: from.client(home), Cache: from.tokens}
	client.SetUserAgent(userAgent)
	client.Credential = func(_ context.Context, host string) (auth.Credential, error) {
		switch {
		case host != home.Host:
			return auth.EmptyCredential, nil
		case from.settings.hasLogin():
			return auth.Credential{Username: from.settings.Username, Password: from.settings.Password}, nil
		}
		// Public charts need a token too, so a login that cannot be read counts only once the registry refuses.
		login, err := from.storedLogin()
		if err != nil {
			from.loginFailure.Store(&err)
		}
		return login, nil
	}
	repository.Client, repository.PlainHTTP = client, from.plainHTTP
	return repository, nil
}
