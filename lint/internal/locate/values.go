// Package locate finds the template line that wrote a field, and the line of the values behind it.
// It never guesses: what it cannot trace gets a file and no line.
package locate

import (
	"slices"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/values"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Locator keeps the positions of the files that it has read. It is safe for concurrent use.
type Locator struct {
	mutex  sync.Mutex
	trees  map[string]func() yamlpos.Tree
	traces sync.Map
}

// Tree returns the positions in a YAML file.
func (l *Locator) Tree(data []byte) yamlpos.Tree {
	l.mutex.Lock()
	// Unlike a sync.Map, a plain one is searched without a copy of the file.
	parse := l.trees[string(data)]
	if parse == nil {
		if l.trees == nil {
			l.trees = map[string]func() yamlpos.Tree{}
		}
		parse = sync.OnceValue(func() yamlpos.Tree { return yamlpos.Parse(yamlpos.Text(data)) })
		l.trees[string(data)] = parse
	}
	l.mutex.Unlock()
	return parse()
}

// Value finds the strongest place that sets a key. It has no location if a flag sets the key, or nothing does.
func (l *Locator) Value(prepared *render.Prepared, key model.Path) model.ValueSource {
	setting, _ := l.find(prepared, key)
	return setting
}

// Written returns a scalar as the strongest place that sets it has it, or "" if no file does.
func (l *Locator) Written(prepared *render.Prepared, key model.Path) string {
	_, written := l.find(prepared, key)
	return written
}

func (l *Locator) find(prepared *render.Prepared, key model.Path) (setting model.ValueSource, written string) {
	setting.Key = key.Key()
	if prepared.Overrides.SetByFlag(key) {
		return setting, ""
	}
	var sources []render.DefaultsFile
	for _, file := range slices.Backward(prepared.Overrides.Files()) {
		sources = append(sources, render.DefaultsFile{File: file})
	}
	for _, source := range append(sources, prepared.DefaultsFiles()...) {
		within, inside := key.Below(source.Prefix)
		if inside && len(within) > 0 {
			if place := l.Tree(source.File.Data).Find(within); place.Depth == len(within) {
				setting.Location = values.Locate(source.File, place.Line)
				return setting, place.Scalar
			}
		}
	}
	// A subchart gets its global values from the top.
	if global := slices.Index(key, "global"); global > 0 {
		return l.find(prepared, key[global:])
	}
	return setting, ""
}
