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
	digest := sha256.New()
	_ = json.NewEncoder(digest).Encode(WithoutOrder(release)) // It is plain data.
	return fmt.Sprintf("%x", digest.Sum(nil))
}

// WithoutOrder returns a release without what says when it is applied.
func WithoutOrder(release model.Release) model.Release {
	release.After, release.Within, release.Owners, release.Bootstrapped, release.Wait = nil, nil, nil, false, ""
	return release
}

// WithoutPlaces returns a release without what says where it is written. Its lists of files are its own.
func WithoutPlaces(release model.Release) model.Release {
	for _, files := range filesOf(&release) {
		var bare []model.File
		for _, file := range *files {
			bare = append(bare, model.File{Data: file.Data})
		}
		*files = bare
	}
	release.At, release.Values.SetAt, release.Values.Credentials, release.Digest = model.Location{}, nil, nil, ""
	return release
}

func filesOf(release *model.Release) []*[]model.File {
	return []*[]model.File{&release.Manifests, &release.PostRenderers, &release.Values.Files}
}

// ContentOf is the same for releases that deploy the same, wherever the files say so and in whatever order.
func ContentOf(release model.Release, chart model.ChartRef) string {
	release = WithoutPlaces(release)
	for _, files := range filesOf(&release) {
		for i, file := range *files {
			// A comment changes no release.
			if documents, err := yamlpos.Documents("", file.Data); err == nil {
				(*files)[i].Data = []byte(yamlpos.Digest(&yaml.Node{Content: documents}))
			}
		}
	}
	release.Chart += fmt.Sprint(" ", chart.Repository, " ", chart.Name, " ", chart.Version)
	return Digest(release)
}
