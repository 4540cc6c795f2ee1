package locate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// Value finds the place with the highest precedence that sets a key. The result has no location if a flag of the
// command line sets the key, or nothing does.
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
		source.Location = prepared.Overrides.PlaceOfFlag(key)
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
				source.Location = candidate.File.Locate(place.Line)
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

// GivenAs returns the one key of the user's values that is named like a field and has its value, or nil. It finds what
// a chart has copied or parsed on the way, where the emulator loses track.
func GivenAs(prepared *render.Prepared, field model.Path, value any) (key model.Path) {
	count := 0
	model.Walk(prepared.Given, func(path model.Path, given any) {
		if len(field) > 0 && len(path) > 0 && value != nil && strings.HasSuffix(strings.ToLower(field[len(field)-1]), strings.ToLower(path[len(path)-1])) && fmt.Sprint(given) == fmt.Sprint(value) {
			key, count = slices.Clone(path), count+1
		}
	})
	if count != 1 {
		return nil
	}
	return key
}
