package evaluate

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// RefusesForLackOfInput reports whether the chart stops on purpose because of something that the case
// cannot give it: an object that it looks up, or a value that its deployer keeps elsewhere.
func (s *Step) RefusesForLackOfInput() bool {
	if len(s.Faults) == 0 || s.Faults[0].Kind != model.FaultFail && s.Faults[0].Kind != model.FaultRequired {
		return false
	}
	return s.Release.PartialValues || s.failsAfterLookup()
}

func (s *Step) failsAfterLookup() bool {
	return s.Rendered != nil && len(s.Rendered.Failed) > 0 && s.Rendered.Failed[0].LooksUp() && !s.Faults[0].Unset
}

// RestsOnUnknown reports whether a finding may come only from a placeholder, or from the missing cluster.
func (r *Result) RestsOnUnknown(f Finding) bool {
	step := r.Steps[f.Step]
	if f.Item == nil && step.RefusesForLackOfInput() {
		return !step.Declared || step.Release.PartialValues
	}
	if !step.Source.hasGuesses() {
		return false
	}
	if f.Item == nil {
		return step.Source.hasGuess(func(a values.Assignment) bool { return a.Key == f.Value || holdsPlaceholder(f.Message, a) })
	}
	path := f.FieldPath()
	text := f.Item.Get(path...).Text()
	for _, entry := range f.Item.Data() {
		if !entry.Undecodable && slices.Equal(entry.Field.Path, path) {
			text = entry.Text
		}
	}
	refused := f.DeclaredOnly || slices.ContainsFunc(f.Item.Violations(), func(v manifest.Violation) bool { return slices.Equal(v.Path, path) })
	return refused && step.Source.hasGuess(func(a values.Assignment) bool { return text == a.Value || holdsPlaceholder(text, a) })
}

// holdsPlaceholder leaves out short placeholders, such as numbers, which may stand in a text by chance.
func holdsPlaceholder(text string, placeholder values.Assignment) bool {
	return len(placeholder.Value) > len("65535") && strings.Contains(text, placeholder.Value)
}
