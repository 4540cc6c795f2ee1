// Package matrix chooses the value sets to check: those that are declared, and those that exploring tries.
package matrix

import (
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// Defaults is the name of the set that overrides nothing.
const Defaults = "defaults"

// Declared returns the given sets or, with none, the chart's defaults and its ci/ values.
func Declared(given []model.ValueSet, chart *model.Chart) []model.ValueSet {
	if len(given) > 0 {
		return given
	}
	sets := []model.ValueSet{{Name: Defaults}}
	for _, file := range chart.CIValues {
		sets = append(sets, model.ValueSet{Name: "ci/" + path.Base(file.Path), Values: model.Values{Files: []model.File{file}}})
	}
	return sets
}

// Setting is one --set argument.
type Setting struct {
	Key, Value string
	// Guessed is set if the value is made up, so that the chart may rightly fail on it.
	Guessed bool
}

func (s Setting) String() string { return s.Key + "=" + s.Value }

// Arguments writes settings as --set takes them.
func Arguments(settings []Setting) []string {
	arguments := make([]string, len(settings))
	for i, setting := range settings {
		arguments[i] = setting.String()
	}
	return arguments
}

// Supply returns the settings with a placeholder for each value that the faults only want to be given.
// It reports false if that changes nothing.
func Supply(settings []Setting, faults []render.Fault) ([]Setting, bool) {
	supplied, changed := slices.Clone(settings), false
	for _, fault := range faults {
		if !fault.Kind.Deliberate() || fault.Placeholder == "" || len(fault.Value) == 0 {
			continue
		}
		placeholder := Setting{fault.Value.Key(), escape(fault.Placeholder), true}
		switch at := slices.IndexFunc(supplied, func(s Setting) bool { return s.Key == placeholder.Key }); {
		case at < 0 && fault.Unset:
			supplied, changed = append(supplied, placeholder), true
		case at >= 0 && supplied[at].Guessed && supplied[at] != placeholder && fault.Kind == model.FaultSchema:
			supplied[at], changed = placeholder, true
		}
	}
	return supplied, changed
}

// Excuses reports whether a fault of the schema is only about a value that is missing or made up.
func Excuses(settings []Setting, fault render.Fault) bool {
	return fault.Kind == model.FaultSchema &&
		(fault.Unset || slices.ContainsFunc(settings, func(s Setting) bool { return s.Guessed && s.Key == fault.Value.Key() }))
}

var escape = strings.NewReplacer(`\`, `\\`, ",", `\,`).Replace
