package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/values"
)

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
	}
	if slices.ContainsFunc(s.variant.settings, s.asksForIt) {
		return true
	}
	switch reason := s.reason(); {
	case s.Finding.Item == nil, reason == apiserver.UnknownField, reason == apiserver.RepeatedKey && len(s.Finding.Path) == 1:
		return false
	case s.repeatsTriedText(), s.onlyRepeatsChoice():
		return true
	case reason == apiserver.RepeatedKey || reason == apiserver.RepeatedItem:
		return s.setsAlternatives() || s.repeatsTriedName() && (containers > 1 || s.isNamedByTemplate() && !s.repeatsTypedKey())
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

// repeatsTypedKey reports whether the key that stands twice is one that users need in that field, and it takes
// no more than to switch the object on.
func (s *suspect) repeatsTypedKey() bool {
	path := s.Finding.FieldPath()
	return slices.ContainsFunc(s.variant.settings, func(tried setting) bool {
		_, has := path[len(path)-1:].Lookup(tried.Value)
		return tried.Origin == values.Typed && has && path[0] == "metadata" && len(s.variant.settings) <= 2
	})
}

// isNamedByTemplate reports whether the chart writes by itself what a tried value repeats.
func (s *suspect) isNamedByTemplate() bool {
	path := s.Finding.FieldPath()
	return model.IsIndex(path[len(path)-1]) || slices.ContainsFunc(s.chart.Templates(), func(template emulator.Template) bool {
		return strings.Contains(template.Text, path[len(path)-1]+":")
	})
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

// spoilsExample reports whether a guess replaces a part of another tried value.
func (s *suspect) spoilsExample(tried setting) bool {
	return tried.Origin == values.Guessed && slices.ContainsFunc(s.variant.settings, func(other setting) bool {
		rest, below := tried.Path.Below(other.Path)
		replaced, _ := rest.Lookup(other.Value)
		return below && len(rest) > 0 && !isBlank(replaced)
	})
}

// asksForIt reports whether one setting alone makes the finding the user's.
func (s *suspect) asksForIt(tried setting) bool {
	current, _ := tried.Path.Lookup(s.solver.Base)
	isGuess := tried.Origin == values.Guessed
	switch {
	case tried.Value == nil, s.spoilsExample(tried):
		return true
	case s.fault() != nil:
		return false
	case s.Finding.Item == nil:
		// A template may print a part that a made-up list or map lacks.
		return isBlank(tried.Value) || isGuess && isContainer(tried.Value) && s.Finding.Value == ""
	}
	replacesDefault := isGuess && !isBlank(current) && current != false
	return isBlank(tried.Value) || tried.Value == int64(0) || replacesDefault || s.reason() == apiserver.ExclusiveFields && isInSecurityContext(tried.Path)
}
