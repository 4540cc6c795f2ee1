package helmfile

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// fields is a map that helmfile merges from several layers. It keeps each layer's node for a key, the weakest
// first, and so the line that each value is from.
type fields map[string][]yamlpos.Source

// fieldsOf merges some maps, and appends their lists.
func fieldsOf(layers ...yamlpos.Source) (fields, error) {
	f := fields{}
	for _, layer := range layers {
		var nodes map[string]yaml.Node
		if err := deployer.Decode(layer.File, layer.Root, &nodes); err != nil {
			return f, err
		}
		for key, node := range nodes {
			// An empty value changes nothing.
			if node := cmp.Or(node.Alias, &node); len(node.Content) > 0 || node.Value != "" && node.ShortTag() != "!!null" {
				f[key] = append(f[key], yamlpos.Source{File: layer.File, Root: node})
			}
		}
	}
	return f, nil
}

// add lays other over f, and appends their lists.
func (f fields) add(other fields) {
	for key, nodes := range other {
		f[key] = slices.Concat(f[key], nodes)
	}
}

// inherit is add for a release or a template over those that it inherits from, where false counts as not set.
func (f fields) inherit(other fields) {
	for key, nodes := range other {
		if f.setting(key) != "true" || other.setting(key) != "false" {
			f[key] = slices.Concat(f[key], nodes)
		}
	}
}

// override lays other over f, whose lists it replaces.
func (f fields) override(other fields) {
	for key, nodes := range other {
		if nodes[0].Root.Kind == yaml.SequenceNode {
			delete(f, key)
		}
	}
	f.add(other)
}

// text returns a scalar as it is written, and setting as a [deployer.Profile] takes it.
func (f fields) text(key string) string    { return f.last(key).Root.Value }
func (f fields) setting(key string) string { return deployer.Setting(f.last(key).Root) }

func (f fields) last(key string) yamlpos.Source {
	if len(f[key]) == 0 {
		return yamlpos.Source{Root: &yaml.Node{}}
	}
	return f[key][len(f[key])-1]
}

// list returns the items of a list. A scalar counts as a list of one.
func (f fields) list(key string) []yamlpos.Source {
	var items []yamlpos.Source
	for _, layer := range f[key] {
		nodes := layer.Root.Content
		if layer.Root.Kind != yaml.SequenceNode {
			nodes = []*yaml.Node{layer.Root}
		}
		for _, node := range nodes {
			items = append(items, yamlpos.Source{File: layer.File, Root: cmp.Or(node.Alias, node)})
		}
	}
	return items
}

// inner returns the map under a key. One of another type counts as empty.
func (f fields) inner(key string) fields {
	inner, _ := fieldsOf(f[key]...)
	return inner
}

func placeOf(s yamlpos.Source) model.Location { return s.File.Locate(s.Root.Line) }
