package locate

import (
	"slices"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// addValuesFiles records the user's values files and those of the charts.
func (s Secrets) addValuesFiles(rendered *render.Rendered) {
	prepared := rendered.Prepared
	files := slices.Clone(prepared.Overrides.Files())
	for _, defaults := range prepared.DefaultsFiles() {
		files = append(files, defaults.File)
	}
	for _, file := range files {
		s.valuesFiles[string(file.Data)] = append(s.valuesFiles[string(file.Data)], rendered)
	}
}

// unreadNames returns the names of the user's keys that no template reads. Nothing shows what such a key is for, and
// it may be a misspelling of one that feeds a Secret.
func unreadNames(renders []*render.Rendered) map[string]bool {
	names := map[string]bool{}
	for _, rendered := range renders {
		prepared, readWhole := rendered.Prepared, sync.OnceValue(func() map[string]bool { return keysReadWhole(rendered) })
		isInMapReadWhole := func(key model.Path) bool {
			for end := range key {
				if readWhole()[key[:end+1].Key()] {
					return true
				}
			}
			return false
		}
		model.Walk(prepared.Given, func(path model.Path, value any) {
			// The key of a list stands for all that is in it.
			key := path
			if item := slices.IndexFunc(path, model.IsIndex); item > 0 {
				key = path[:item]
			}
			if canBeSecret(path, value) && unlessHarmless(manifest.Field{Value: value}.Text()) != "" && (len(prepared.Faults) > 0 || !prepared.MayRead(key) && !isInMapReadWhole(key)) {
				names[key[len(key)-1]], names[path[len(path)-1]] = true, true
			}
		})
	}
	return names
}

// keysReadWhole returns the keys that a template read in one go, as toYaml does.
func keysReadWhole(rendered *render.Rendered) map[string]bool {
	keys := map[string]bool{}
	for _, output := range rendered.Outputs {
		output.Reads(func(read emulator.Read) { keys[read.Key] = keys[read.Key] || read.Whole })
	}
	return keys
}
