package explore

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/solve"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// This file holds the excuses by which the settings ask for what goes wrong.

// isAboutValue reports whether the finding is about what a field of an object holds. One that does not exist, or that
// belongs to the next document, is the template's doing.
func (s *suspect) isAboutValue() bool {
	reason := s.reason()
	return s.Finding.Item != nil && reason != apiserver.UnknownField && (reason != apiserver.RepeatedKey || len(s.Finding.Path) > 1)
}

func (s *suspect) isRepeat() bool {
	return s.isAboutValue() && (s.reason() == apiserver.RepeatedKey || s.reason() == apiserver.RepeatedItem)
}

func (s *suspect) hasSetting(test func(setting) bool) bool {
	return slices.ContainsFunc(s.variant.settings, test)
}

// emptiesDefault reports whether a setting takes a default away. Only a template that fails for that is at fault.
func (s *suspect) emptiesDefault() bool {
	return s.hasSetting(func(tried setting) bool {
		current, _ := tried.Path.Lookup(s.solver.Base)
		return tried.Value == nil && tried.Origin != values.OtherForm || tried.Value == int64(0) && current == nil && s.fault() != nil || s.fault() == nil && (isBlank(tried.Value) || tried.Value == int64(0) && s.Finding.Item != nil)
	})
}

func (s *suspect) replacesDefaultWithGuess() bool {
	return s.Finding.Item != nil && s.hasSetting(func(tried setting) bool {
		current, _ := tried.Path.Lookup(s.solver.Base)
		return tried.Origin == values.Guessed && !isBlank(current) && current != false
	})
}

// restsOnGuessedItems reports whether a list or a map was made up, which may lack a part that a template prints.
func (s *suspect) restsOnGuessedItems() bool {
	return (s.isAboutValue() && !s.isRepeat() && (s.reason() != "" || s.Finding.Absence != "" && len(s.Finding.Path) > 1) || s.Finding.Item == nil && s.fault() == nil && s.Finding.Value == "") &&
		s.hasSetting(func(tried setting) bool { return tried.Origin == values.Guessed && isContainer(tried.Value) })
}

// leavesObjectToUser reports whether a setting takes away what users may bring themselves, or what another value
// refers to. They then change that value too.
func (s *suspect) leavesObjectToUser() bool {
	if !s.isAboutValue() || !s.hasSetting(func(tried setting) bool {
		return values.IsEmpty(tried.Value) || existingObject().MatchString(tried.Path.Key())
	}) {
		return false
	}
	return s.Finding.DeclaredOnly || s.Finding.Absence != "" && slices.ContainsFunc(s.origin().Guards, func(guard model.Path) bool {
		value, _ := guard.Lookup(s.solver.Base)
		return isContainer(value) && !isBlank(value) && s.solver.Outline.Values.Find(guard).Has(outline.Ranged)
	})
}

// setsKnob reports whether a setting is for the very key with which the rule's fix says to mend the finding.
func (s *suspect) setsKnob() bool {
	knob, err := regexp.Compile(s.Finding.Knob)
	return s.Finding.Knob != "" && err == nil && s.hasSetting(func(tried setting) bool {
		return tried.Origin == values.Example && isContainer(tried.Value) && slices.ContainsFunc(tried.Path, knob.MatchString)
	})
}

// repeatsTriedName reports whether what stands twice is a key or an item of a tried value, which another tried value or
// the template has too.
func (s *suspect) repeatsTriedName() bool {
	if !s.isRepeat() {
		return false
	}
	path, containers := s.Finding.FieldPath(), 0
	for _, tried := range s.variant.settings {
		if isContainer(tried.Value) && tried.Origin != values.Offered {
			containers++
		}
	}
	return (containers > 1 || s.isNamedByTemplate() && !s.repeatsTypedKey()) && s.hasSetting(func(tried setting) bool {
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
	if s.reason() == apiserver.ExclusiveFields && s.hasSetting(func(tried setting) bool { return isInSecurityContext(tried.Path) }) {
		return true
	}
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

// leavesOtherPort reports whether a port was changed, while the faulty template gets its old number from another key.
func (s *suspect) leavesOtherPort() bool {
	return s.Finding.Item != nil && s.hasSetting(func(tried setting) (found bool) {
		old, _ := tried.Path.Lookup(s.solver.Base)
		if _, isNumber := old.(float64); !isNumber || tried.Origin != values.OtherForm {
			return false
		}
		for _, output := range outputsOf(s.Result.Steps[s.Finding.Step], s.file()) {
			output.Reads(func(read emulator.Read) {
				value, _ := read.Path.Lookup(s.solver.Base)
				found = found || (read.Whole || !isContainer(value)) && !overlaps(read.Path, tried.Path) && !s.variant.sets(read.Path) &&
					model.AnyScalar(value, nil, func(_ []string, scalar any) bool { return scalar == old })
			})
		}
		return found
	})
}

// repeatsTriedText reports whether two keys were given the same text, as two examples of a port may have.
func (s *suspect) repeatsTriedText() bool {
	if !s.isAboutValue() {
		return false
	}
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
	return s.isRepeat() && s.hasSetting(func(a setting) bool {
		return slices.ContainsFunc(s.variant.settings, func(b setting) bool {
			rest, isLonger := strings.CutPrefix(b.Path.Key(), a.Path.Key())
			return isLonger && rest != "" && rest[0] != '.'
		})
	})
}

// onlyRepeatsChoice reports whether the finding is about a field that says just what a setting chose.
func (s *suspect) onlyRepeatsChoice() bool {
	return s.Finding.Item != nil && s.reason() == "" && s.hasSetting(func(tried setting) bool {
		return s.Finding.Item.Get(s.Finding.FieldPath()...).Value == any(fmt.Sprint(tried.Value))
	})
}

// dropsNeededSubchart reports whether a setting switches off a subchart, while no template of the chart asks whether it is on.
func (s *suspect) dropsNeededSubchart() bool {
	return s.hasSetting(func(tried setting) bool {
		key := s.solver.Outline.Values.Find(tried.Path)
		return tried.Value == false && key.Has(outline.Enabling) && len(key.Reads) == 0
	})
}

// configuresWhatIsOff reports whether a setting belongs to a feature whose switch stays off, so that its other
// parts are missing.
func (s *suspect) configuresWhatIsOff() bool {
	return s.Finding.Absence != "" && s.hasSetting(func(tried setting) bool {
		for end := 1; end < len(tried.Path); end++ {
			block := s.solver.Outline.Values.Find(tried.Path[:end])
			if block == nil {
				break
			}
			for _, toggle := range block.Sorted() {
				name := toggle.Name
				on := values.Assignment{Path: tried.Path[:end].With(name), Value: true}
				if current, _ := on.Path.Lookup(s.solver.Base); current == false && toggle.Has(outline.Tested) && solve.IsToggle(name) && !s.variant.sets(on.Path) {
					return true
				}
			}
		}
		return false
	})
}
