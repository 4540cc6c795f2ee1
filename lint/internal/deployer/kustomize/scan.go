package kustomize

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"

	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// manifestsBelow lists what Flux takes from a folder without a kustomization: each manifest, and each folder that has
// one. It leaves out what a source's ignore rules usually do: hidden files, charts and other YAML.
func (f *repositoryFiles) manifestsBelow(top string) ([]string, error) {
	rules, _ := f.Files.ReadRegular(filepath.Join(f.repository.Root, ".sourceignore"), f.FileSize)
	ignored := sourceignore.NewMatcher(sourceignore.ReadPatterns(bytes.NewReader(rules), nil))
	// Unlike git, Flux asks about each file, so a rule can take one back from a folder that is ignored.
	isIgnored := func(file string) bool {
		return ignored.Match(strings.Split(f.Files.RelativeTo(f.repository.Root, file), "/"), false)
	}
	var found []string
	var search func(folder string) error
	search = func(folder string) error {
		entries, err := f.Files.ReadDir(folder)
		if err != nil {
			return workspace.Explain(f.Files.Display(folder), err)
		}
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			switch {
			case strings.HasPrefix(entry.Name(), "."), !entry.IsDir() && isIgnored(path):
			case entry.IsDir() && FileIn(f.Files, path) != "" && !isIgnored(FileIn(f.Files, path)):
				found = append(found, f.Files.RelativeTo(top, path))
			case entry.IsDir() && !f.Files.Has(filepath.Join(path, "Chart.yaml")):
				err = search(path)
			case !entry.IsDir() && slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(path)):
				var file *document
				if file, err = f.load(path); err == nil && bytes.Contains(file.Data, []byte("apiVersion")) {
					found = append(found, f.Files.RelativeTo(top, path))
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	err := search(top)
	return found, err
}
