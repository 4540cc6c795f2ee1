package evaluate

import (
	"fmt"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// ParseManifests returns the files of a release of plain objects.
func ParseManifests(parser *manifest.Parser, release model.Release) []timeline.File {
	files := make([]timeline.File, len(release.Manifests))
	seen := map[string]bool{}
	for i, source := range release.Manifests {
		documents, _ := parser.Parse(string(source.Data), helmver.Newest(4))
		files[i] = timeline.File{Name: source.Path, Path: source.Path, Documents: ofKinds(documents, release.Kinds), Source: &release.Manifests[i]}
		// Kustomize makes a text of each object, and an item's ID needs a name of its own.
		if seen[source.Path] {
			files[i].Name = fmt.Sprint(source.Path, "#", i)
		}
		seen[source.Path] = true
	}
	return files
}

// ofKinds leaves the objects of other kinds out of some documents. With no kinds it keeps all.
func ofKinds(documents []manifest.Document, kinds []string) []manifest.Document {
	if len(kinds) == 0 {
		return documents
	}
	documents = slices.Clone(documents)
	for i, document := range documents {
		documents[i].Content = new(*document.Content)
		documents[i].Objects = slices.DeleteFunc(slices.Clone(document.Objects), func(o *manifest.Object) bool { return !slices.Contains(kinds, o.Kind) })
	}
	return documents
}
