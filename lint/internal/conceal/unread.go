package conceal

import (
	"slices"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/secret"
)

// unreadNames returns the names of the user's keys that no template reads. Nothing shows what such a key is for, and
// it may be a misspelling of one that feeds a Secret.
func unreadNames(rendered *render.Rendered) map[string]bool {
	names := map[string]bool{}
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
		if len(path) > 0 && unlessHarmless(secret.Text(value)) != "" && (len(prepared.Faults) > 0 || !prepared.MayRead(key) && !isInMapReadWhole(key)) {
			names[key[len(key)-1]], names[path[len(path)-1]] = true, true
		}
	})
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
