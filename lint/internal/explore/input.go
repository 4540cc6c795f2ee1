package explore

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// Input is a key that a chart leaves blank for its user, and without which its defaults fail.
type Input struct {
	// Placeholder gives the key a value, and Finding is the first error that this cures.
	Placeholder values.Assignment
	Finding     evaluate.Finding
	// IsChartsFault is set if other templates reckon with the key being blank, or nothing tells users of it.
	IsChartsFault bool
}

// toReplace matches a default that only shows where a value goes.
var toReplace = lazy.Regexp(`<[\w .-]+>|^(?i:change[-_ ]?me|replace[-_ ]?me|todo|fixme|xxx+)$|^[A-Z]+([._][A-Z]+)+$`)

// MissingInput returns the keys that a chart's bare defaults fail for lack of.
func MissingInput(evaluator *evaluate.Evaluator, bare *evaluate.Result) (inputs []Input, err error) {
	const mostErrors = 20
	errors := slices.DeleteFunc(slices.Clone(bare.Findings), func(f evaluate.Finding) bool { return !mayLackInput(bare, f) })
	if len(errors) == 0 || bare.Steps[0].Rendered == nil {
		return nil, nil
	}
	t := &trial{Explorer: withSolver(evaluator, bare), helm: bare.Helm}
	var given Variant
	for _, f := range errors[:min(len(errors), mostErrors)] {
		s := &suspect{trial: t, Latent: Latent{Result: bare, Finding: f}}
		cures := func(v Variant) bool { return s.isGoneWith(given.with(v)) }
		blanks := s.blanksBehind()
		if marked := s.markedInField(); len(marked.settings) > 0 {
			blanks = marked
		} else if onLine := blanks.behind(s.origin().Values); len(onLine.settings) > 0 {
			blanks = onLine
		}
		if len(blanks.settings) > 0 && (len(given.settings) == 0 || !cures(Variant{})) && cures(blanks) {
			needed, _ := shortest(blanks, cures)
			for _, tried := range needed.settings {
				tried.Origin = values.Placeholder
				inputs = append(inputs, Input{tried.Assignment, f, s.fault() != nil && s.isOptional(s.solver.Outline.Values.Find(tried.Path))})
			}
			given = given.with(needed)
		} else if past := s.pastFault(); len(past.settings) > 0 && !cures(Variant{}) && cures(past) {
			for _, tried := range past.settings {
				tried.Origin = values.Placeholder
				inputs = append(inputs, Input{tried.Assignment, f, !bare.Steps[0].LacksBlock(*s.fault()) && !slices.Contains(tried.Path, "global")})
			}
			given = given.with(past)
		}
	}
	return inputs, t.err
}

// mayLackInput reports whether a finding says that a template fails, that a required field is blank, or that an image
// has no registry or repository. A missing tag is the chart's to default.
func mayLackInput(r *evaluate.Result, f evaluate.Finding) bool {
	switch {
	case f.Unknown || f.Step > 0 || f.Severity == model.Note:
		return false
	case f.Item == nil:
		return f.Severity == model.Error
	}
	isAt := func(object facts.Ref, path []string) bool {
		return object.ID == f.Object.ID && slices.Equal(path, f.FieldPath())
	}
	return slices.ContainsFunc(r.Facts.Violations, func(v facts.Violation) bool {
		return isAt(v.Object, v.Path) && v.Reason != string(apiserver.NullField) && f.Severity == model.Error
	}) || slices.ContainsFunc(r.Facts.Unstartable, func(u facts.Unstartable) bool {
		return isAt(u.Object, u.Path) && (strings.HasPrefix(u.Image, ":") || strings.HasPrefix(u.Image, "/") || strings.Contains(u.Image, "/:") || toReplace().MatchString(u.Image))
	})
}

// isGoneWith reports whether a variant does away with the finding, and not by breaking its template in another way.
func (s *suspect) isGoneWith(v Variant) bool {
	r := s.evaluate(s.caseOf(v).WithoutFollowUp())
	return !slices.ContainsFunc(r.Findings, func(f evaluate.Finding) bool {
		if f.Item == nil {
			return r.Failed() && (s.Finding.Item != nil || f.Place == s.Finding.Place)
		}
		return s.Finding.Item != nil && f.Item.File.Name == s.Finding.Item.File.Name && f.Rule == s.Finding.Rule && slices.Equal(f.Path, s.Finding.Path)
	})
}

// markedInField gives a value to each key whose default stands in the faulty field, and only shows where a value goes.
func (s *suspect) markedInField() (filled Variant) {
	if s.Finding.Item == nil {
		return filled
	}
	held := s.Finding.Item.Get(s.Finding.FieldPath()...).Text()
	model.Walk(s.Result.Steps[s.Finding.Step].Rendered.Prepared.Values, func(key model.Path, value any) {
		if text, _ := value.(string); text != "" && strings.Contains(held, text) && toReplace().MatchString(text) && !slices.ContainsFunc(key, model.IsIndex) {
			filled = filled.with(variantWith(values.Assignment{Path: slices.Clone(key), Value: render.Placeholder(key)}))
		}
	})
	slices.SortFunc(filled.settings, func(a, b setting) int { return slices.Compare(a.Path, b.Path) })
	return filled
}

// holdsTextToReplace reports whether the faulty field only shows where the user's value goes.
func (s *suspect) holdsTextToReplace() bool {
	return s.reason() != "" && toReplace().MatchString(s.Finding.Item.Get(s.Finding.FieldPath()...).Text())
}

// blanksBehind gives a value to each blank key that the chart documents, and that the finding's templates print
// without asking whether it is set. An object without a name is the chart's fault, since Helm's error says nothing.
func (s *suspect) blanksBehind() (filled Variant) {
	if item := s.Finding.Item; item != nil && item.Name == "" {
		return filled
	}
	for _, output := range s.outputs() {
		output.Reads(func(read emulator.Read) {
			key := s.solver.Outline.Values.Find(read.Path)
			value, _ := read.Path.Lookup(s.Result.Steps[0].Rendered.Prepared.Values)
			text, _ := value.(string)
			if s.solver.Manual.Offers(key) && s.isPrintedInput(key) && (isBlank(value) && (!s.isOptional(key) || s.failsAt(read.Key)) || toReplace().MatchString(text)) {
				// A subchart's global values are its parent's.
				sample := s.solver.Sample(key, read.Path[max(slices.Index(read.Path, "global"), 0):])
				if own, _ := sample.Value.(string); toReplace().MatchString(own) {
					sample.Value = render.Placeholder(read.Path)
				}
				filled = filled.with(variantWith(sample))
			}
		})
	}
	return filled
}

// pastFault gives the keys on a failing line that are missing just enough for the render to go on, whether or not the
// chart documents them: an empty block to look into, or a value to print.
func (s *suspect) pastFault() (filled Variant) {
	fault := s.fault()
	if fault == nil || fault.Kind != model.FaultExecution {
		return filled
	}
	s.solver.Outline.Values.Walk(func(key *outline.Key) {
		current, _ := key.Path().Lookup(s.solver.Base)
		if current != nil || key.IsInItem() || !s.hasRoomAbove(key) || !slices.ContainsFunc(key.Reads, func(reading outline.Reading) bool {
			return reading.Site.Location() == model.Location{File: fault.Location.File, Line: fault.Location.Line}
		}) {
			return
		}
		if block, _ := key.Parent.Path().Lookup(s.solver.Base); key.Has(outline.Printed|outline.AsText|outline.Counted) && !key.Has(outline.Tested) {
			filled = filled.with(variantWith(s.solver.Sample(key, key.Path())))
		} else if block == nil {
			filled = filled.with(variantWith(values.Assignment{Path: key.Path(), Value: ""}))
		}
	})
	return filled
}

// hasRoomAbove reports whether a key can be given without replacing a value above it, or switching on a missing block.
func (s *suspect) hasRoomAbove(key *outline.Key) bool {
	for above := key.Parent; above.Parent != nil; above = above.Parent {
		value, _ := above.Path().Lookup(s.solver.Base)
		if _, isMap := value.(map[string]any); !isMap && (value != nil || above.Has(outline.Tested) && above.Name != "global") {
			return false
		}
	}
	return true
}

// isPrintedInput reports whether a key is one value that is printed, or a block that a template dumps and also reads
// into. A loop over nothing is the template's to guard.
func (s *suspect) isPrintedInput(key *outline.Key) bool {
	if len(key.Children) > 0 {
		return s.Finding.Item == nil && key.Has(outline.Whole)
	}
	return key.Has(outline.Whole|outline.AsText) || key.Has(outline.Ranged) && s.Finding.Item == nil
}

// failsAt reports whether the template fails at the very expression that reads a key.
func (s *suspect) failsAt(key string) bool {
	return s.fault() != nil && strings.HasSuffix(s.fault().Expression, ".Values."+key)
}

// isOptional reports whether templates reckon with a key being blank. A map or a list that is dumped may well be empty.
func (s *suspect) isOptional(key *outline.Key) bool {
	return key.Has(outline.Tested) || key.Has(outline.Dumped) && s.Finding.Item == nil && len(key.Children) == 0
}
