// Package terraform works out the releases of Terraform and OpenTofu from their source. It never runs either program,
// and never opens their state. What only a provider or a remote module could tell is unknown.
package terraform

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
)

const releaseType = "helm_release"

// IsSource reports whether a file is named as those of a module are.
func IsSource(name string) bool {
	return slices.Contains([]string{".tf", ".tofu"}, path.Ext(strings.TrimSuffix(name, ".json")))
}

// IsVariables reports whether a file is named as one that sets variables is.
func IsVariables(name string) bool { return path.Ext(strings.TrimSuffix(name, ".json")) == ".tfvars" }

// MayDeclare reports whether a file is a module's, and may have a release.
func MayDeclare(name string, text []byte) bool {
	return IsSource(name) && bytes.Contains(text, []byte(releaseType))
}

// Search returns the trees of each root module among some files, one for each of its environments.
func Search(shared *deployer.Reader, files []model.File) (trees []*deployer.Tree) {
	if !slices.ContainsFunc(files, func(file model.File) bool { return MayDeclare(file.Path, file.Data) }) {
		return nil
	}
	l := newLibrary(shared)
	isModule, variables := sortOut(files)
	isCalled := map[string]bool{}
	for _, folder := range slices.Sorted(maps.Keys(isModule)) {
		for _, called := range l.reachedFrom(folder)[1:] {
			isCalled[called.folder] = true
		}
	}
	roots := slices.DeleteFunc(slices.Sorted(maps.Keys(isModule)), func(folder string) bool {
		return isCalled[folder] || !slices.ContainsFunc(l.reachedFrom(folder), func(m *module) bool { return m.hasRelease })
	})
	// Where modules configure their providers, one that does not is only waiting for a caller.
	if slices.ContainsFunc(roots, func(folder string) bool { return l.module(folder).isConfigured }) {
		roots = slices.DeleteFunc(roots, func(folder string) bool { return !l.module(folder).isConfigured && l.module(folder).fault == nil })
	}
	for _, root := range roots {
		trees = append(trees, l.treesOf(root, variablesOf(root, variables, isModule))...)
	}
	return trees
}

// sortOut returns the folders of the modules among some files of Terraform, and the files of variables.
func sortOut(files []model.File) (isModule map[string]bool, variables []string) {
	isModule = map[string]bool{}
	for _, file := range files {
		if IsVariables(file.Path) {
			variables = append(variables, file.Path)
		} else {
			isModule[path.Dir(file.Path)] = true
		}
	}
	return isModule, variables
}

// Read returns the trees of the root module in a folder, with the files of variables at and below it.
func Read(shared *deployer.Reader, root string) []*deployer.Tree {
	var variables []string
	for _, name := range shared.Files.Glob(path.Join(root, "{,*/,*/*/}*.tfvars{,.json}")) {
		variables = append(variables, shared.Files.Display(name))
	}
	return newLibrary(shared).treesOf(root, variables)
}

// variablesOf returns the files that may set a root module's variables: those below it and in no other module, and of
// those outside all modules the ones with its name or, if there are none at all, those with no other module's name.
func variablesOf(root string, files []string, isModule map[string]bool) []string {
	var own, unclaimed []string
	for _, file := range files {
		folder := path.Dir(file)
		for !isModule[folder] && folder != path.Dir(folder) {
			folder = path.Dir(folder)
		}
		isNamedAfter := func(module string) bool { return stemOf(file) == path.Base(module) }
		if folder == root || !isModule[folder] && isNamedAfter(root) {
			own = append(own, file)
		} else if !isModule[folder] && !slices.ContainsFunc(slices.Collect(maps.Keys(isModule)), isNamedAfter) {
			unclaimed = append(unclaimed, file)
		}
	}
	if len(own) == 0 {
		return unclaimed
	}
	return own
}

func stemOf(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(path.Base(file), ".json"), ".tfvars"), ".auto")
}

// treesOf returns a tree for each file of variables that Terraform does not load by itself, or one if there is none.
func (l *library) treesOf(root string, files []string) (trees []*deployer.Tree) {
	var standing, chosen []string
	stems := map[string]int{}
	for _, file := range slices.Sorted(slices.Values(files)) {
		switch isBeside := path.Dir(file) == root; {
		case isBeside && strings.HasPrefix(path.Base(file), "terraform.tfvars"):
			standing = slices.Insert(standing, 0, file)
		case isBeside && strings.Contains(path.Base(file), ".auto.tfvars"):
			standing = append(standing, file)
		case l.mayConfigure(file, l.module(root)):
			chosen = append(chosen, file)
			stems[stemOf(file)]++
		}
	}
	// Environments set the same variables. A file that shares none with the others is a layer below them all.
	all := slices.Clone(chosen)
	chosen = slices.DeleteFunc(chosen, func(file string) bool {
		isLayer := len(all) > 1 && !slices.ContainsFunc(all, func(other string) bool { return other != file && l.shareVariable(file, other) })
		if isLayer {
			standing = append(standing, file)
		}
		return isLayer
	})
	for _, file := range chosen {
		name := stemOf(file)
		if stems[name] > 1 || name == path.Base(root) || name == "terraform" {
			name = path.Join(path.Base(path.Dir(file)), name)
		}
		trees = append(trees, l.plan(root, name, append(slices.Clip(standing), file)))
	}
	if len(trees) == 0 {
		trees = append(trees, l.plan(root, "", standing))
	}
	return trees
}

// mayConfigure tells a file of a module's variables from one for its backend, which has the same ending.
func (l *library) mayConfigure(file string, m *module) bool {
	settings, err := l.variablesIn(file)
	return err != nil || slices.ContainsFunc(slices.Collect(maps.Keys(settings)), func(name string) bool { return m.blocks["var."+name] != nil })
}

// shareVariable is also true if either file cannot be read.
func (l *library) shareVariable(file, other string) bool {
	own, err := l.variablesIn(file)
	others, otherErr := l.variablesIn(other)
	return err != nil || otherErr != nil || slices.ContainsFunc(slices.Collect(maps.Keys(own)), func(name string) bool { return others[name] != nil })
}
