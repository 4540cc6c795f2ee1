package explore

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/solve"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// isChartsFault judges a finding by the fewest settings that give it.
func (s *suspect) isChartsFault() bool {
	if s.isAboutTriedValue() || s.isSomebodyElses() || s.needsInventedKey() || s.isLeftToUser() || s.failsOnGuess() || s.needsOtherForm() {
		return false
	}
	if s.needsCompanion() {
		// Helm's own error for an object without a name says neither which it is nor what it lacks.
		s.IsMinor = true
		return s.Finding.Item != nil && s.Finding.Item.Name == ""
	}
	return true
}

func (s *suspect) fault() *render.Fault {
	faults := s.Result.Steps[s.Finding.Step].Faults
	at := slices.IndexFunc(faults, func(fault render.Fault) bool {
		return fault.Location.File == s.Finding.Place.File && fault.Location.Line == s.Finding.Place.Line
	})
	if s.Finding.Item != nil || len(faults) == 0 {
		return nil
	}
	return &faults[max(at, 0)]
}

// reason is the API server's for refusing the field, or "".
func (s *suspect) reason() apiserver.Reason {
	violations := s.Result.Facts.Violations
	at := slices.IndexFunc(violations, func(v facts.Violation) bool {
		return v.Object.ID == s.Finding.Object.ID && slices.Equal(v.Path, s.Finding.FieldPath())
	})
	if at < 0 {
		return ""
	}
	return apiserver.Reason(violations[at].Reason)
}

// isAboutTriedValue reports whether the faulty field comes from a value that was tried, and is wrong by that
// value's doing and not by what the template made of it.
func (s *suspect) isAboutTriedValue() bool {
	item, path := s.Finding.Item, s.Finding.FieldPath()
	if item == nil {
		return false
	}
	reason, field, origin := s.reason(), item.Get(path...), s.origin()
	for _, tried := range s.variant.settings {
		if tried.Origin == values.Offered && !isBlank(tried.Value) {
			continue
		}
		isPrinted := slices.ContainsFunc(origin.Values, func(key model.Path) bool { return overlaps(key, tried.Path) })
		isLoopedOver := isContainer(tried.Value) && slices.ContainsFunc(origin.Guards, func(key model.Path) bool { return overlaps(key, tried.Path) })
		isRepeated := isContainer(tried.Value) && len(path) > 0 && (reason == apiserver.InvalidValue && slices.Contains(tried.Texts(), field.Text()) ||
			(reason == "" || reason == apiserver.UnknownField && tried.Origin == values.Guessed) && !model.IsIndex(path[len(path)-1]) && hasKey(tried.Value, path[len(path)-1]) && len(origin.Values)+len(origin.Guards) > 0 && (reason != "" || strings.Contains(path[len(path)-1], "-")))
		if (isPrinted || isRepeated || isLoopedOver && (tried.Origin == values.Guessed || s.Finding.Absence != "" || holdsPartOf(field.Value, tried.Assignment) || !field.Set()) || namesPartOf(field.Text(), tried.Assignment)) &&
			!s.isTemplatesDoing(reason, path, tried.Assignment) {
			return true
		}
	}
	return false
}

func holdsPartOf(value any, tried values.Assignment) bool {
	return slices.ContainsFunc(values.Assignment{Value: value}.Texts(), func(text string) bool {
		return slices.Contains(tried.Texts(), text) || namesPartOf(text, tried) || hasKey(tried.Value, text)
	})
}

// namesPartOf leaves out short texts, which may stand in another by chance.
func namesPartOf(text string, tried values.Assignment) bool {
	return slices.ContainsFunc(tried.Texts(), func(part string) bool { return len(part) > len("release") && strings.Contains(text, part) })
}

// isTemplatesDoing reports whether a field that holds a tried value would be refused with any sound one.
func (s *suspect) isTemplatesDoing(reason apiserver.Reason, path model.Path, tried values.Assignment) bool {
	isSound := tried.Origin == values.Example || tried.Origin == values.Typed
	switch key := s.solver.Outline.Values.Find(tried.Path); reason {
	case apiserver.RepeatedKey:
		return true
	case apiserver.WrongType:
		// What is dumped as it is has the types that it was given.
		return isSound && (!key.Has(outline.Dumped) || isMisplaced(key, path))
	case apiserver.UnknownField:
		name, _, _ := strings.Cut(path[len(path)-1], ".")
		return !hasKey(tried.Value, path[len(path)-1]) && !hasKey(tried.Value, name) || isSound && isMisplaced(key, path)
	}
	return false
}

// isMisplaced reports whether a key that is named after one field of Kubernetes is printed into another.
func isMisplaced(key *outline.Key, path model.Path) bool {
	if key == nil {
		return false
	}
	named := solve.FieldNamedBy(key.Name)
	return named != "" && strings.HasSuffix(strings.ToLower(key.Name), named) && len(key.Fields) > 0 &&
		!slices.ContainsFunc(path, func(name string) bool { return solve.FieldNamedBy(name) == named })
}

// hasKey reports whether a value has a key at any depth, also within a text of YAML.
func hasKey(value any, name string) bool {
	switch value := value.(type) {
	case map[string]any:
		_, has := value[name]
		return has || slices.ContainsFunc(slices.Collect(maps.Values(value)), func(entry any) bool { return hasKey(entry, name) })
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return hasKey(item, name) })
	case string:
		return strings.Contains(value, name+":")
	}
	return false
}

// isSomebodyElses reports whether the fault lies in a subchart from a repository, and the chart has not led there
// by a toggle of its own.
func (s *suspect) isSomebodyElses() bool {
	return s.chart.IsForeignFile(s.file()) && slices.ContainsFunc(s.variant.settings, func(tried setting) bool {
		return !s.solver.Outline.Values.Find(tried.Path).Has(outline.Enabling)
	})
}

// needsInventedKey reports whether a setting is for a key of which the chart tells its users nothing.
func (s *suspect) needsInventedKey() bool {
	return slices.ContainsFunc(s.variant.settings, func(tried setting) bool {
		_, hasDefault := tried.Path.Lookup(s.solver.Base)
		key := s.solver.Outline.Values.Find(tried.Path)
		return !hasDefault && tried.Origin != values.Placeholder && !s.solver.Manual.Offers(key) && !key.Has(outline.Enabling) && !s.isUsualKey(key)
	})
}

// isLeftToUser reports whether the settings ask for what goes wrong: by taking an object or a default away, or by
// giving two keys the same content.
func (s *suspect) isLeftToUser() bool {
	var takesAway, guessesItems bool
	var containers int
	for _, tried := range s.variant.settings {
		takesAway = takesAway || values.IsEmpty(tried.Value) || existingObject.MatchString(tried.Path.Key())
		if isContainer(tried.Value) && tried.Origin != values.Offered {
			containers, guessesItems = containers+1, guessesItems || tried.Origin == values.Guessed
		}
		current, _ := tried.Path.Lookup(s.solver.Base)
		replacesDefault := tried.Origin == values.Guessed && !isBlank(current) && current != false
		if isBlank(tried.Value) && s.fault() == nil || tried.Value == nil || s.Finding.Item != nil && (tried.Value == int64(0) || replacesDefault) {
			return true
		}
	}
	switch reason := s.reason(); {
	case s.Finding.Item == nil, reason == apiserver.UnknownField:
		return false
	case s.repeatsTriedText(), s.onlyRepeatsChoice():
		return true
	case reason == apiserver.RepeatedKey || reason == apiserver.RepeatedItem:
		return s.setsAlternatives() || s.repeatsTriedName() && (containers > 1 || s.isNamedByTemplate())
	}
	return guessesItems || s.contradictsOwnValue() || s.Finding.DeclaredOnly && takesAway
}

// repeatsTriedName reports whether what stands twice is a key or an item of a tried value.
func (s *suspect) repeatsTriedName() bool {
	path := s.Finding.FieldPath()
	return slices.ContainsFunc(s.variant.settings, func(tried setting) bool {
		return hasKey(tried.Value, path[len(path)-1]) || isContainer(tried.Value) && holdsPartOf(s.Finding.Item.Get(path...).Value, tried.Assignment) && model.IsIndex(path[len(path)-1])
	})
}

// isNamedByTemplate reports whether the chart writes by itself what a tried value repeats.
func (s *suspect) isNamedByTemplate() bool {
	path := s.Finding.FieldPath()
	return model.IsIndex(path[len(path)-1]) || slices.ContainsFunc(s.chart.Templates(), func(template emulator.Template) bool {
		return strings.Contains(template.Text, path[len(path)-1]+":")
	})
}

// needsOtherForm reports whether the finding goes away if a made-up value has another type.
func (s *suspect) needsOtherForm() bool {
	if s.fault() == nil && s.reason() == "" && !slices.ContainsFunc(s.variant.settings, func(tried setting) bool { return tried.Origin == values.Guessed && s.Finding.Item == nil }) {
		return false
	}
	for i, tried := range s.variant.settings {
		forms, isSound := s.solver.OtherForms(tried.Assignment)
		for _, form := range forms {
			other := s.variant
			other.settings = slices.Clone(other.settings)
			if other.settings[i].Value = form; !other.settings[i].Equal(tried.Assignment) && s.isCuredBy(other, isSound) {
				return true
			}
		}
	}
	return false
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
	if s.repeatsBlankOfItem(origin) {
		return true
	}
	for _, output := range s.outputs() {
		output.Reads(func(read emulator.Read) {
			key := s.solver.Outline.Values.Find(read.Path)
			value, _ := read.Path.Lookup(step.Rendered.Prepared.Values)
			isOnLine := slices.ContainsFunc(onLine, func(other model.Path) bool { return slices.Equal(other, read.Path) })
			if isBlank(value) && key != nil && s.solver.Manual.Offers(key) && s.isCountedOn(key, isOnLine || s.isNamedAfterField(key)) {
				sample := s.solver.Sample(key, read.Path)
				filled = filled.with(Variant{settings: []setting{{Assignment: sample}}})
			}
		})
	}
	return len(filled.settings) > len(s.variant.settings) && s.isCuredBy(filled, false)
}

// isCountedOn reports whether templates print a key without asking whether it is given. An empty map or list is a
// sound value for the render, and a block that is missing is the chart's to default.
func (s *suspect) isCountedOn(key *outline.Key, isOnLine bool) bool {
	if key.Has(outline.Dumped|outline.Ranged) || len(key.Children) > 0 {
		return s.Finding.Item != nil && s.reason() != apiserver.RepeatedKey && s.reason() != apiserver.UnknownField && (isOnLine || key.Has(outline.Ranged) && !key.Has(outline.Tested) && s.reason() != "")
	}
	return key.Has(outline.Whole|outline.AsText) && (isOnLine || !key.Has(outline.Tested))
}

// contradictsOwnValue reports whether a setting does not go with the value of another key, which the faulty field
// only repeats. Whoever makes the one choice makes the other too. A mere toggle should work with the defaults.
func (s *suspect) contradictsOwnValue() bool {
	if !slices.Contains([]apiserver.Reason{apiserver.InvalidValue, apiserver.ExclusiveFields, apiserver.HeadlessType}, s.reason()) ||
		!slices.ContainsFunc(s.variant.settings, func(tried setting) bool { return tried.Value != true }) {
		return false
	}
	path := s.Finding.FieldPath()
	if s.reason() == apiserver.HeadlessType {
		path = model.Path{"spec", "clusterIP"}
	}
	origin, _ := s.evaluator.Locator.OriginOf(s.Result.Steps[s.Finding.Step].Rendered, s.Finding.Item, path)
	field := s.Finding.Item.Get(path...)
	return isContainer(field.Value) && s.reason() == apiserver.ExclusiveFields || slices.ContainsFunc(origin.Values, func(key model.Path) bool {
		value, _ := key.Lookup(s.Result.Steps[0].Rendered.Prepared.Values)
		return isContainer(value) || fmt.Sprint(value) == field.Text()
	})
}

// isUsualKey reports whether users would try a key unprompted, since it is named after a field of Kubernetes.
func (s *suspect) isUsualKey(key *outline.Key) bool {
	return key != nil && solve.FieldNamedBy(key.Name) != "" && s.solver.Manual.Offers(key.Parent) && (s.fault() != nil || s.reason() == apiserver.UnknownField)
}

// repeatsTriedText reports whether two keys were given the same text, as two examples of a port may have.
func (s *suspect) repeatsTriedText() bool {
	var seen []string
	for _, tried := range s.variant.settings {
		if texts := tried.Texts(); tried.Origin != values.Offered && !isContainer(tried.Value) && len(texts) > 0 {
			if slices.Contains(seen, texts[0]) {
				return true
			}
			seen = append(seen, texts[0])
		}
	}
	return false
}

// failsOnGuess reports whether a template may fail on what a made-up value says or lacks: a function has refused a
// guess, or a guessed block was read. A mistake that the outline shows is the chart's all the same.
func (s *suspect) failsOnGuess() bool {
	fault := s.fault()
	if fault == nil || fault.Kind != model.FaultExecution || slices.ContainsFunc(s.solver.Outline.Mistakes, func(mistake outline.Mistake) bool {
		return mistake.Site.Location() == model.Location{File: fault.Location.File, Line: fault.Location.Line}
	}) {
		return false
	}
	return slices.ContainsFunc(s.variant.settings, func(tried setting) bool {
		key := s.solver.Outline.Values.Find(tried.Path)
		isBlock := key != nil && (len(key.Children) > 0 || key.Item != nil && len(key.Item.Children) > 0)
		return tried.Origin >= values.Guessed && (fault.Function != "" && fault.Function != "include" || isBlock && namesKeyBelow(fault.Expression, key))
	})
}

func namesKeyBelow(expression string, key *outline.Key) (found bool) {
	key.Walk(func(below *outline.Key) {
		found = found || below.Name != "" && strings.Contains(expression, "."+below.Name)
	})
	return found
}

// setsAlternatives reports whether two keys are named as two ways to give one thing, as password and passwordSecret are.
func (s *suspect) setsAlternatives() bool {
	return slices.ContainsFunc(s.variant.settings, func(a setting) bool {
		return slices.ContainsFunc(s.variant.settings, func(b setting) bool {
			rest, isLonger := strings.CutPrefix(b.Path.Key(), a.Path.Key())
			return isLonger && rest != "" && rest[0] != '.'
		})
	})
}

// onlyRepeatsChoice reports whether the finding is about a field that says just what the one setting chose.
func (s *suspect) onlyRepeatsChoice() bool {
	return len(s.variant.settings) == 1 && s.reason() == "" && s.Finding.Item.Get(s.Finding.FieldPath()...).Value == any(fmt.Sprint(s.variant.settings[0].Value))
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
