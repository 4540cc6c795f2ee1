package kustomize

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// change is a document of a patch, or an operation of one, in the shape of the object that it changes.
type change struct {
	yamlpos.Source
	// kind and name are nil if any will do.
	kind, name *regexp.Regexp
}

func parse(file model.File) []yamlpos.Source {
	roots, _ := yamlpos.Documents(file.Path, file.Data) // The library reports a text that does not parse.
	return sourcesIn(file, roots)
}

func sourcesIn(file model.File, roots []*yaml.Node) []yamlpos.Source {
	sources := make([]yamlpos.Source, len(roots))
	for i, root := range roots {
		sources[i] = yamlpos.Source{File: file, Root: root}
	}
	return sources
}

func nameOf(root *yaml.Node) string { return yamlpos.Field(root, "metadata", "name").Value }

// changesOf returns the changes that the documents of a patch make.
func changesOf(documents []yamlpos.Source, target *types.Selector) []change {
	whole := func(pattern string) *regexp.Regexp {
		if pattern == "" {
			return nil
		}
		compiled, _ := regexp.Compile("^(?:" + pattern + ")$")
		return compiled
	}
	var changes []change
	for _, document := range documents {
		c := change{document, whole(regexp.QuoteMeta(yamlpos.Field(document.Root, "kind").Value)), whole(regexp.QuoteMeta(nameOf(document.Root)))}
		if target != nil {
			c.kind, c.name = whole(target.Kind), whole(target.Name)
		}
		if document.Root.Kind != yaml.SequenceNode {
			changes = append(changes, c)
			continue
		}
		for _, operation := range document.Root.Content {
			path := model.ParsePointer(yamlpos.Field(operation, "path").Value)
			if value := yamlpos.Field(operation, "value"); !value.IsZero() {
				c.Root = yamlpos.Nest(path, value, value.Line)
				changes = append(changes, c)
			}
		}
	}
	return changes
}

// withChanges returns a base, and after it the changes that may be meant for an object of some kind and names.
func withChanges(base yamlpos.Source, changes []change, kind string, names ...string) []yamlpos.Source {
	sources := []yamlpos.Source{base}
	for _, c := range changes {
		if (c.kind == nil || c.kind.MatchString(kind)) && (c.name == nil || slices.ContainsFunc(names, c.name.MatchString)) {
			sources = append(sources, c.Source)
		}
	}
	return sources
}

// patchesOf lists the changes of a folder's kustomization and of those below it, in the order of applying.
func (f *repositoryFiles) patchesOf(folder string, seen map[string]bool) []change {
	l := f.layers[folder]
	if l == nil || seen[folder] {
		return nil
	}
	seen[folder] = true
	var changes []change
	for _, base := range slices.Concat(l.Resources, l.Components) {
		if path := filepath.Join(folder, base); f.read[path] == nil {
			changes = append(changes, f.patchesOf(f.Files.Real(path), seen)...)
		}
	}
	add := func(file model.File, patch Patch) {
		if patch.Path != "" {
			changes = append(changes, changesOf(f.documentsOf(patch.Path, folder), patch.Target)...)
		} else {
			changes = append(changes, changesOf(parse(yamlpos.Text(file, &patch.Text)), patch.Target)...)
		}
	}
	for _, entry := range yamlpos.Field(l.written.Root, "patchesStrategicMerge").Content {
		if isInline(entry.Value) {
			add(l.written.File, Patch{Text: *entry})
		} else {
			add(l.written.File, Patch{Path: entry.Value})
		}
	}
	for _, entry := range slices.Concat(yamlpos.Field(l.written.Root, "patches").Content, yamlpos.Field(l.written.Root, "patchesJson6902").Content) {
		if patch := (Patch{}); entry.Decode(&patch) == nil {
			add(l.written.File, patch)
		}
	}
	if folder == f.top {
		changes = append(changes, f.overlay.changes()...)
	}
	return changes
}

// sourcesOf returns what has written an object.
func (f *repositoryFiles) sourcesOf(r *resource.Resource, mark int, changes []change) []yamlpos.Source {
	base := f.layers[f.top].written
	if mark >= 0 {
		base = f.marks[mark]
	} else if own := f.namesake(r); own != nil {
		base = *own
	}
	if IsFileName(base.File.Path) && r.GetKind() == "ConfigMap" {
		return append([]yamlpos.Source{base}, f.generatorFiles(r.GetName())...)
	}
	return withChanges(base, changes, r.GetKind(), r.GetName(), nameOf(base.Root))
}

// namesake returns the document of this build that has the kind and the name of an object, or nil.
func (f *repositoryFiles) namesake(r *resource.Resource) *yamlpos.Source {
	for i, source := range f.marks {
		if nameOf(source.Root) == r.GetName() && yamlpos.Field(source.Root, "kind").Value == r.GetKind() && slices.Contains(f.Inputs, source.File.Path) {
			return &f.marks[i]
		}
	}
	return nil
}

// generatorFiles returns the files that may fill the keys of a generated ConfigMap.
func (f *repositoryFiles) generatorFiles(name string) []yamlpos.Source {
	var sources []yamlpos.Source
	for _, folder := range slices.Sorted(maps.Keys(f.layers)) {
		for _, generator := range f.layers[folder].ConfigMapGenerator {
			for _, entry := range generator.FileSources {
				key, path, hasKey := strings.Cut(entry, "=")
				if !hasKey {
					key, path = filepath.Base(entry), entry
				}
				if file := f.read[filepath.Join(folder, path)]; file != nil && strings.Contains(name, generator.Name) {
					text := &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.LiteralStyle, Value: string(file.Data)}
					sources = append(sources, yamlpos.Source{File: file.File, Root: yamlpos.Nest([]string{"data", key}, text, 0)})
				}
			}
		}
	}
	return sources
}

// findUnapplied keeps the changes that may be meant for what was left out: those that name no object which was built.
func (f *repositoryFiles) findUnapplied(changes []change) {
	if len(f.Unknown) == 0 {
		return
	}
	isTaken := map[*yaml.Node]bool{}
	for _, built := range f.Resources {
		for _, source := range built.Sources {
			isTaken[source.Root] = true
		}
	}
	for _, c := range changes {
		if !isTaken[c.Root] {
			f.Unapplied = append(f.Unapplied, c.Source)
		}
	}
}
