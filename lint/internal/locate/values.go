package locate

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// Value finds the place with the highest precedence that sets a key. The result has no location if a flag sets the
// key, or nothing does.
func (l *Locator) Value(prepared *render.Prepared, key model.Path) model.ValueSource {
	source, _ := l.find(prepared, key)
	return source
}

// Written returns a scalar as the file that sets it spells it, such as "1.10", or "" if no file sets it.
func (l *Locator) Written(prepared *render.Prepared, key model.Path) string {
	_, written := l.find(prepared, key)
	return written
}

func (l *Locator) find(prepared *render.Prepared, key model.Path) (source model.ValueSource, written string) {
	source.Key = key.Key()
	if prepared.Overrides.SetByFlag(key) {
		return source, ""
	}
	var files []render.DefaultsFile
	for _, file := range slices.Backward(prepared.Overrides.Files()) {
		files = append(files, render.DefaultsFile{File: file})
	}
	for _, candidate := range append(files, prepared.DefaultsFiles()...) {
		within, inside := key.Below(candidate.Prefix)
		if inside && len(within) > 0 {
			if place := l.Tree(candidate.File.Data).Find(within); place.Depth == len(within) {
				source.Location = values.Locate(candidate.File, place.Line)
				return source, place.Scalar
			}
		}
	}
	// A subchart gets its global values from the top.
	if global := slices.Index(key, "global"); global > 0 {
		return l.find(prepared, key[global:])
	}
	return source, ""
}
