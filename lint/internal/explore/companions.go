package explore

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/solve"
)

// lacksCompanion is needsCompanion for an excuse. An object without a name stays as a note, since Helm's own error says
// neither which it is nor what it lacks.
func (s *suspect) lacksCompanion() bool {
	s.IsMinor = s.needsCompanion()
	return s.IsMinor && (s.Finding.Item == nil || s.Finding.Item.Name != "")
}

// needsCompanion reports whether the finding goes away once the blank values are given that the chart documents and
// counts on. Whoever switches a thing on is meant to fill those in.
func (s *suspect) needsCompanion() bool {
	if s.Finding.Step > 0 || slices.ContainsFunc(s.variant.settings, func(tried setting) bool { return tried.leavesOut }) {
		return false
	}
	step, origin, filled := s.Result.Steps[s.Finding.Step], s.origin(), s.variant
	onLine := slices.Concat(origin.Values, []model.Path{model.ParseKey(s.Finding.Value)})
	if fault := s.fault(); fault != nil && fault.Kind == model.FaultYAML {
		onLine = s.keysAround(step, *fault)
	}
	if s.lacksShownBlock() || s.repeatsBlankOfItem(origin) || s.lacksFieldOfBlank() {
		return true
	}
	// A name that finds nothing is the chart's own fallback. Overriding it would only hide the fault.
	hasFallback := s.Finding.Absence != "" && s.Finding.Item != nil && s.Finding.Item.Get(s.Finding.FieldPath()...).Set() && s.reason() == ""
	if hasFallback {
		filled = filled.with(s.wouldMakeTarget(step.Rendered))
	}
	for _, output := range s.outputs() {
		output.Reads(func(read emulator.Read) {
			key := s.solver.Outline.Values.Find(read.Path)
			value, _ := read.Path.Lookup(step.Rendered.Prepared.Values)
			isOnLine := slices.ContainsFunc(onLine, func(other model.Path) bool { return slices.Equal(other, read.Path) })
			if isBlank(value) && key != nil && s.solver.Manual.Offers(key) && s.isCountedOn(key, !hasFallback && (isOnLine || s.isNamedAfterField(key))) {
				filled = filled.with(variantWith(s.solver.Sample(key, read.Path)))
			}
		})
	}
	return len(filled.settings) > len(s.variant.settings) && s.isCuredBy(filled, false)
}

// lacksShownBlock reports whether a template reads into a block that stands beside a toggle, in a comment, with keys
// that it prints without a fallback.
func (s *suspect) lacksShownBlock() bool {
	fault := s.fault()
	return fault != nil && strings.HasPrefix(fault.Cause, "nil pointer") && s.hasSetting(func(tried setting) bool {
		toggle := s.solver.Outline.Values.Find(tried.Path)
		return tried.Value == true && toggle != nil && len(tried.Path) > 1 && slices.ContainsFunc(toggle.Parent.Sorted(), func(block *outline.Key) bool {
			current, _ := block.Path().Lookup(s.solver.Base)
			return current == nil && strings.Contains(fault.Expression, "."+block.Name+".") && slices.ContainsFunc(block.Sorted(), func(key *outline.Key) bool {
				return s.solver.Manual.Of(key).Example != nil && !key.Has(outline.Tested)
			})
		})
	})
}

// lacksFieldOfBlank reports whether a field is missing below one that gets a map which the chart leaves empty.
func (s *suspect) lacksFieldOfBlank() (found bool) {
	path := s.Finding.FieldPath()
	if s.reason() != apiserver.InvalidValue || s.Finding.Item.Get(path...).Set() {
		return false
	}
	for _, output := range s.outputs() {
		output.Reads(func(read emulator.Read) {
			key := s.solver.Outline.Values.Find(read.Path)
			value, isSet := read.Path.Lookup(s.Result.Steps[s.Finding.Step].Rendered.Prepared.Values)
			found = found || isSet && isBlank(value) && key.Has(outline.Dumped) &&
				slices.ContainsFunc(path[max(len(path)-3, 1):], func(field string) bool { return solve.LandsIn(key, field) })
		})
	}
	return found
}

// isCountedOn reports whether templates print a key without asking whether it is given. An empty map or list is a
// sound value for the render, and a block that is missing is the chart's to default.
func (s *suspect) isCountedOn(key *outline.Key, isOnLine bool) bool {
	if fault := s.fault(); fault != nil && fault.Function == "index" && key.Item != nil {
		return true
	}
	if key.Has(outline.Dumped|outline.Ranged) || len(key.Children) > 0 {
		return s.Finding.Item != nil && s.reason() != apiserver.RepeatedKey && s.reason() != apiserver.UnknownField && (isOnLine || key.Has(outline.Ranged) && !key.Has(outline.Tested) && s.reason() != "")
	}
	return key.Has(outline.Whole|outline.AsText) && (isOnLine || !key.Has(outline.Tested))
}

// isNamedAfterField reports whether a key is for the field that the finding is about, which may not have been written.
func (s *suspect) isNamedAfterField(key *outline.Key) bool {
	path := s.Finding.FieldPath()
	return len(path) > 0 && (key.Name == path[len(path)-1] || solve.LandsIn(key, path[len(path)-1]))
}

// repeatsBlankOfItem reports whether an empty field is written in a loop over a default whose item leaves it blank.
func (s *suspect) repeatsBlankOfItem(origin emulator.Origin) bool {
	path := s.Finding.FieldPath()
	return s.Finding.Item != nil && len(path) > 0 && s.Finding.Item.Get(path...).Text() == "" && slices.ContainsFunc(origin.Guards, func(list model.Path) bool {
		found := false
		items, _ := list.Lookup(s.Result.Steps[s.Finding.Step].Rendered.Prepared.Values)
		model.Walk(items, func(at model.Path, value any) {
			found = found || isBlank(value) && len(at) > 1 && model.IsIndex(at[0]) && slices.Contains(at, path[len(path)-1])
		})
		return found
	})
}

// wouldMakeTarget returns the blank keys that are tested by the templates which render nothing, or which make what
// the finding is related to. Giving those may bring what is absent.
func (s *suspect) wouldMakeTarget(rendered *render.Rendered) (filled Variant) {
	related := s.files()[1:]
	for _, output := range rendered.Outputs {
		if strings.TrimSpace(output.Text) != "" && !slices.Contains(related, output.Path) {
			continue
		}
		for _, hint := range output.Hints {
			key := s.solver.Outline.Values.Find(hint.Path)
			value, _ := hint.Path.Lookup(rendered.Prepared.Values)
			if hint.Kind == emulator.Tested && isBlank(value) && key.Has(outline.Whole|outline.Ranged) && s.solver.Manual.Offers(key) && !existingObject().MatchString(hint.Key) {
				filled = filled.with(variantWith(s.solver.Sample(key, hint.Path)))
			}
		}
	}
	return filled
}

// WaitsForInput reports whether an object that the base lacks appears once a blank value is given which its
// template tests. Then the chart only waits for its user.
func (e *Explorer) WaitsForInput(f evaluate.Finding) (bool, error) {
	s := &suspect{trial: &trial{Explorer: e, helm: e.base.Helm}, Latent: Latent{Result: e.base, Finding: f}}
	// A condition stops at the first key that is blank, so each round shows one more.
	const mostRounds = 3
	rendered := e.base.Steps[0].Rendered
	for range mostRounds {
		more := s.variant.with(s.wouldMakeTarget(rendered))
		if len(more.settings) == len(s.variant.settings) {
			break
		}
		if s.variant = more; s.isCuredBy(more, false) {
			return true, s.err
		}
		rendered = s.render(s.caseOf(more)).Rendered
	}
	return s.isToldToCreate(), s.err
}

// isToldToCreate reports whether the notes of the release give the command that makes the missing object.
func (s *suspect) isToldToCreate() bool {
	name := s.Finding.Item.Get(s.Finding.FieldPath()...).Text()
	return name != "" && slices.ContainsFunc(s.base.Steps[0].Rendered.Outputs, func(output *emulator.Output) bool {
		return strings.HasSuffix(output.Name, "NOTES.txt") && slices.ContainsFunc(strings.Split(output.Text, "\n"), func(line string) bool {
			return strings.Contains(line, " create ") && slices.Contains(strings.Fields(line), name)
		})
	})
}
