package locate

import (
	"slices"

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

// isUnreadName reports whether the user sets a key of this name that no template reads. Nothing shows what such a
// key is for, and it may be a misspelling of one that feeds a Secret.
func isUnreadName(rendered *render.Rendered, name string) bool {
	prepared, unread := rendered.Prepared, false
	model.Walk(prepared.Given, func(path model.Path, value any) {
		// The key of a list stands for all that is in it.
		key := path
		if item := slices.IndexFunc(path, model.IsIndex); item > 0 {
			key = path[:item]
		}
		if !unread && canBeSecret(path, value) && (key[len(key)-1] == name || path[len(path)-1] == name) {
			unread = unlessHarmless(manifest.Field{Value: value}.Text()) != "" && (len(prepared.Faults) > 0 || !prepared.MayRead(key) && !isInMapReadWhole(rendered, key))
		}
	})
	return unread
}

// isInMapReadWhole reports whether a template read a map above a key in one go, as toYaml does.
func isInMapReadWhole(rendered *render.Rendered, key model.Path) bool {
	found := false
	for _, output := range rendered.Outputs {
		output.Reads(func(read emulator.Read) {
			// A checksum of all the values says nothing of any one key.
			if _, below := key.Below(read.Path); below && read.Whole && len(read.Path) > 0 {
				found = true
			}
		})
	}
	return found
}
