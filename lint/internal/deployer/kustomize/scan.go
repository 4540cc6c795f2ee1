package kustomize

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"
	"sigs.k8s.io/kustomize/api/provider"

	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// manifestsBelow lists what Flux takes from a folder without a kustomization: each file of YAML that its source does
// not ignore, and each folder that has a kustomization. Flux's own generator reads only the real disk, so it can see
// neither an earlier revision nor an unsaved file. The proof suite compares the two.
func (f *repositoryFiles) manifestsBelow(top string) ([]string, error) {
	var rules []gitignore.Pattern
	for folder := top; folder != f.repository.Root && folder != filepath.Dir(folder); {
		folder = filepath.Dir(folder)
		rules = append(f.ignoreRulesIn(folder), rules...)
	}
	return f.manifestsIn(top, top, rules)
}

func (f *repositoryFiles) ignoreRulesIn(folder string) []gitignore.Pattern {
	text, _ := f.Files.ReadRegular(filepath.Join(folder, sourceignore.IgnoreFile), f.FileSize)
	return sourceignore.ReadPatterns(bytes.NewReader(text), f.stepsTo(folder))
}

// stepsTo returns the names that lead from the repository's root to a path.
func (f *repositoryFiles) stepsTo(path string) []string {
	return slices.DeleteFunc(strings.Split(f.Files.RelativeTo(f.repository.Root, path), "/"), func(step string) bool { return step == "." })
}

// manifestsIn returns paths from top. rules are those of the folders above.
func (f *repositoryFiles) manifestsIn(top, folder string, rules []gitignore.Pattern) (found []string, err error) {
	entries, err := f.Files.ReadDir(folder)
	if err != nil {
		return nil, workspace.Explain(f.Files.Display(folder), err)
	}
	rules = slices.Concat(rules, f.ignoreRulesIn(folder))
	ignored := sourceignore.NewDefaultMatcher(slices.Concat(rules, sourceignore.ReadPatterns(strings.NewReader(f.overlay.Ignore), nil)), nil)
	// Unlike git, Flux asks about each file, so a rule can take one back from a folder that is ignored.
	isIgnored := func(file string) bool { return ignored.Match(f.stepsTo(file), false) }
	if own := FileIn(f.Files, folder); own != "" && !isIgnored(own) {
		return []string{f.Files.RelativeTo(top, folder)}, nil
	}
	if chart := filepath.Join(folder, "Chart.yaml"); folder != top && f.Files.Has(chart) {
		if !isIgnored(chart) {
			f.Strays = append(f.Strays, f.Files.Display(chart))
		}
		return nil, nil
	}
	for _, entry := range entries {
		var more []string
		switch path := filepath.Join(folder, entry.Name()); {
		case entry.IsDir() && entry.Name() != ".git":
			more, err = f.manifestsIn(top, path, rules)
		case !entry.IsDir() && slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(path)) && !isIgnored(path):
			var file *document
			if file, err = f.load(path); err == nil && bytes.Contains(file.Data, []byte("apiVersion")) {
				more = []string{f.Files.RelativeTo(top, path)}
			} else if err == nil && !decodesAsObjects(file.Data) {
				f.Strays = append(f.Strays, file.Path)
			}
		}
		if found = append(found, more...); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// decodesAsObjects is the test to which Flux puts each file. An empty one passes.
func decodesAsObjects(text []byte) bool {
	_, err := provider.NewDefaultDepProvider().GetResourceFactory().SliceFromBytes(text)
	return err == nil
}
