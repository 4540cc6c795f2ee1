package deployer

import (
	"go.yaml.in/yaml/v3"

	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Digest is the same for releases that render alike.
func Digest(release model.Release) string {
	release.After, release.Within, release.Owners, release.Bootstrapped, release.Wait = nil, nil, nil, false, ""
	digest := sha256.New()
	_ = json.NewEncoder(digest).Encode(release) // It is plain data.
	return fmt.Sprintf("%x", digest.Sum(nil))
}

// ContentOf is the same for releases that deploy the same, wherever the files say so and in whatever order.
func ContentOf(release model.Release, chart model.ChartRef) string {
	texts := func(files []model.File) (bare []model.File) {
		for _, file := range files {
			// A comment changes no release.
			if documents, err := yamlpos.Documents("", file.Data); err == nil {
				file.Data = []byte(yamlpos.Digest(&yaml.Node{Content: documents}))
			}
			bare = append(bare, model.File{Data: file.Data})
		}
		return bare
	}
	release.Manifests, release.PostRenderers, release.Values.Files = texts(release.Manifests), texts(release.PostRenderers), texts(release.Values.Files)
	release.At, release.Values.SetAt, release.Values.Credentials, release.Digest = model.Location{}, nil, nil, ""
	release.Chart += fmt.Sprint(" ", chart.Repository, " ", chart.Name, " ", chart.Version)
	return Digest(release)
}
