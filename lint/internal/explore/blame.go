package explore

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/solve"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// excuse is a reason for which a finding of some tried values is not the chart's fault.
type excuse struct {
	name    string
	applies func(*suspect) bool
}

const holdsTriedValue = "the field only holds the tried value"

// excuses has those that need no further render first.
var excuses = []excuse{
	{holdsTriedValue, (*suspect).isAboutTriedValue},
	{"a third party's subchart", (*suspect).isInThirdPartySubchart},
	{"a choice that only a library offers", (*suspect).needsLibraryChoice},
	{"an invented key", (*suspect).needsInventedKey},
	{"a default was emptied", (*suspect).emptiesDefault},
	{"a default was replaced by a guess", (*suspect).replacesDefaultWithGuess},
	{"the chart cannot do without the subchart", (*suspect).dropsNeededSubchart},
	{"a made-up list or map", (*suspect).restsOnGuessedItems},
	{"two keys got the same text", (*suspect).repeatsTriedText},
	{"the field only holds the choice", (*suspect).onlyRepeatsChoice},
	{"two ways to give one thing", (*suspect).setsAlternatives},
	{"a tried value repeats a name", (*suspect).repeatsTriedName},
	{"the settings contradict another value", (*suspect).contradictsOwnValue},
	{"another key has the port that was changed", (*suspect).leavesOtherPort},
	{"the settings choose the cause", (*suspect).setsKnob},
	{"the user brings the object", (*suspect).leavesObjectToUser},
	{"the field waits for the user's value", (*suspect).holdsTextToReplace},
	{"the feature is off", (*suspect).configuresWhatIsOff},
	{"another switch brings the object", (*suspect).comesWithAnotherSwitch},
	{"a function refuses a guess", (*suspect).failsOnGuess},
	{"a guess has the wrong type", (*suspect).needsOtherForm},
	{"a blank value goes with the setting", (*suspect).lacksCompanion},
}

// firstExcuse judges a finding by the fewest settings that give it. It returns the name of the excuse, or "" if the
// finding is the chart's fault.
func (s *suspect) firstExcuse() string {
	for _, e := range s.excuses {
		if e.applies(s) {
			return e.name
		}
	}
	return ""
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

// needsLibraryChoice reports whether a setting picks a branch of a library that the chart never offers to its users.
func (s *suspect) needsLibraryChoice() bool {
	return slices.ContainsFunc(s.variant.settings, func(tried setting) bool {
		word, isText := tried.Value.(string)
		key := s.solver.Outline.Values.Find(tried.Path)
		isReadByChart := key != nil && (len(key.Fields) > 0 || slices.ContainsFunc(key.Reads, func(reading outline.Reading) bool { return !s.chart.IsLibraryFile(reading.Site.Location().File) }))
		return isText && tried.Origin == values.Offered && !isReadByChart && !s.solver.Manual.Names(key, word)
	})
}

// isInThirdPartySubchart reports whether the fault lies in a subchart from a repository, and the chart has not led there
// by a toggle of its own.
func (s *suspect) isInThirdPartySubchart() bool {
	return s.chart.IsForeignFile(s.file()) && slices.ContainsFunc(s.variant.settings, func(tried setting) bool {
		return !s.solver.Outline.Values.Find(tried.Path).Has(outline.Enabling)
	})
}

// needsInventedKey reports whether a setting is for a key of which the chart tells its users nothing.
func (s *suspect) needsInventedKey() bool {
	return slices.ContainsFunc(s.variant.settings, func(tried setting) bool {
		_, hasDefault := tried.Path.Lookup(s.solver.Base)
		key := s.solver.Outline.Values.Find(tried.Path)
		if hasDefault || tried.Origin == values.Placeholder || tried.Origin == values.OtherForm || key.Has(outline.Enabling|outline.Required) || s.isUsualKey(key) {
			return false
		}
		// A free-form map takes any key, but then neither the key nor its value has a word of the chart behind it.
		isBlindGuess := tried.Origin == values.Guessed && !s.solver.Manual.Of(key).Documented &&
			(s.reason() != "" || tried.Value == true || isContainer(tried.Value))
		return isBlindGuess || !s.solver.Manual.Offers(key)
	})
}

// needsOtherForm reports whether the finding goes away if a made-up value has another type.
func (s *suspect) needsOtherForm() bool {
	hasGuess := slices.ContainsFunc(s.variant.settings, func(tried setting) bool { return tried.Origin == values.Guessed })
	if s.reason() == apiserver.MissingVolume || s.fault() == nil && s.reason() == "" && (s.Finding.Item != nil || !hasGuess) {
		return false
	}
	leaves := s.variant.leaves()
	for i, tried := range s.variant.settings {
		if key := s.solver.Outline.Values.Find(tried.Path); key != nil && len(key.Children) > 0 && !leaves.has(tried.Assignment) {
			continue // In another form it would only switch the rest off.
		}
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

// isUsualKey reports whether users would try a key unprompted, since it is named after a field of Kubernetes.
func (s *suspect) isUsualKey(key *outline.Key) bool {
	return key != nil && solve.FieldNamedBy(key.Name) != "" && s.solver.Manual.Offers(key.Parent) && (s.fault() != nil || s.reason() == apiserver.UnknownField)
}

// failsOnGuess reports whether a template may fail on what a made-up value says or lacks: a function has refused a
// guess, or a guessed block was read. A mistake that the outline shows is the chart's all the same.
func (s *suspect) failsOnGuess() bool {
	fault := s.fault()
	if fault == nil || fault.Kind != model.FaultExecution || slices.ContainsFunc(s.solver.Outline.Mistakes, func(mistake outline.Mistake) bool {
		return mistake.Kind.StopsRender() && mistake.Site.Location() == model.Location{File: fault.Location.File, Line: fault.Location.Line}
	}) {
		return false
	}
	return slices.ContainsFunc(s.variant.settings, func(tried setting) bool {
		key := s.solver.Outline.Values.Find(tried.Path)
		isBlock := key != nil && (len(key.Children) > 0 || key.Item != nil && len(key.Item.Children) > 0)
		return tried.Origin >= values.Guessed && (fault.Function != "" && fault.Function != "include" || isContainer(tried.Value) && strings.HasPrefix(fault.Cause, "wrong type for value") && key != nil && key.Item != nil || isBlock && namesKeyBelow(fault.Expression, key))
	})
}

func namesKeyBelow(expression string, key *outline.Key) (found bool) {
	key.Walk(func(below *outline.Key) {
		found = found || below.Name != "" && strings.Contains(expression, "."+below.Name)
	})
	return found
}
