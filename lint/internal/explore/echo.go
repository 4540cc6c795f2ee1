package explore

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/solve"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// isAboutTriedValue reports whether the faulty field is wrong by the doing of a value that was tried, and not by what
// the template made of it.
func (s *suspect) isAboutTriedValue() bool { return s.triedValueAtFault() != nil }

func (s *suspect) triedValueAtFault() *setting {
	if s.Finding.Item == nil {
		return nil
	}
	reason, origin, field := s.reason(), s.origin(), s.Finding.Item.Get(s.Finding.FieldPath()...)
	// A script is the template's own, whatever switches it on.
	isScript := reason == "" && s.Finding.Absence == "" && hasText(field.Value, func(part string) bool { return strings.Contains(part, "\n") })
	for i, tried := range s.variant.settings {
		if isScript && !holdsPartOf(field.Value, tried.Assignment) {
			continue
		}
		isOffered := tried.Origin == values.Offered && !isBlank(tried.Value) || tried.Origin == values.OtherForm
		if !isOffered && s.echoes(field, tried.Assignment, reason, origin) && !s.failsWithAnyValidValue(reason, s.Finding.FieldPath(), tried.Assignment) {
			return &s.variant.settings[i]
		}
	}
	return nil
}

// maxKeysOnLine is the most keys that one line of a template is taken to print.
const maxKeysOnLine = 12

// echoes reports whether the faulty field comes from a tried value.
func (s *suspect) echoes(field manifest.Field, tried values.Assignment, reason apiserver.Reason, origin emulator.Origin) bool {
	path, text, isAbsence := field.Path, field.Text(), s.Finding.Absence != ""
	isTried := func(key model.Path) bool { return overlaps(key, tried.Path) }
	switch {
	case !field.Set() && reason == apiserver.InvalidValue && len(path) > 1 && len(tried.Path) > 1 && path[len(path)-2] == tried.Path[len(tried.Path)-2]:
		return true // The value is one part of a block that needs another too.
	case len(origin.Values) > maxKeysOnLine && field.Set() && len(path) > 0:
		// A block that was parsed and written again comes from all its keys, so only the content can tell.
		return holdsPartOf(field.Value, tried) || reason != "" && (reflect.DeepEqual(field.Value, tried.Value) || hasKey(tried.Value, path[len(path)-1]))
	case tried.Value == true:
		isCopied := field.Value == true && path[len(path)-1] == tried.Path[len(tried.Path)-1]
		return isCopied || slices.ContainsFunc(origin.Values, func(key model.Path) bool { return slices.Equal(key, tried.Path) })
	case slices.ContainsFunc(origin.Values, func(key model.Path) bool {
		return isTried(key) && (len(key) >= len(tried.Path) || !field.Set() || isContainer(field.Value))
	}):
		return true
	case slices.ContainsFunc(origin.Values, isTried):
		// A map is printed of which the tried value is only a part.
		return slices.Contains(path, tried.Path[len(tried.Path)-1]) || holdsPartOf(field.Value, tried)
	case namesPartOf(text, tried):
		return true
	case !isContainer(tried.Value) || len(path) == 0:
		return false
	case text != "" && reason == "" && !holdsPartOf(field.Value, tried) && !namesKeyOf(text, tried):
		return false // It is the template's own text, which the value only switches on.
	case slices.ContainsFunc(origin.Guards, isTried) && (tried.Origin == values.Guessed || isAbsence || !field.Set() || holdsPartOf(field.Value, tried)):
		return true // It is written in a loop over the value.
	case reason == apiserver.InvalidValue:
		return holdsText(tried.Value, text)
	}
	name := path[len(path)-1]
	isOwnName := reason == apiserver.UnknownField && tried.Origin == values.Guessed || reason == "" && strings.Contains(name, "-")
	return isOwnName && len(origin.Values)+len(origin.Guards) > 0 && hasKey(tried.Value, name)
}

// mistyped lists the settings that give a field a value of the wrong type. An object that cannot be decoded is not
// validated, so they hide its other faults.
func (t *trial) mistyped(v Variant, r *evaluate.Result) (found []values.Assignment) {
	for _, f := range r.Findings {
		if s := (&suspect{trial: t, Latent: Latent{Result: r, Finding: f}, variant: v}); f.Item != nil && s.reason() == apiserver.WrongType {
			if tried := s.triedValueAtFault(); tried != nil {
				found = append(found, tried.Assignment)
			}
		}
	}
	return found
}

func holdsPartOf(value any, tried values.Assignment) bool {
	if _, isSwitch := tried.Value.(bool); isSwitch {
		return false
	}
	texts := values.Assignment{Value: value}.Texts()
	slices.Sort(texts)
	return slices.ContainsFunc(slices.Compact(texts), func(text string) bool {
		return holdsText(tried.Value, text) || namesPartOf(text, tried) || hasKey(tried.Value, text)
	})
}

// namesPartOf leaves out short texts, which may stand in another by chance.
func namesPartOf(text string, tried values.Assignment) bool {
	const longestByChance = 7
	return len(text) > longestByChance && hasText(tried.Value, func(part string) bool { return len(part) > longestByChance && strings.Contains(text, part) })
}

func namesKeyOf(text string, tried values.Assignment) bool {
	entries, _ := tried.Value.(map[string]any)
	return slices.ContainsFunc(model.SortedKeys(entries), func(name string) bool { return strings.Contains(text, name) })
}

// failsWithAnyValidValue reports whether a field that holds a tried value would be refused with any sound one.
func (s *suspect) failsWithAnyValidValue(reason apiserver.Reason, path model.Path, tried values.Assignment) bool {
	isSound := tried.Origin == values.Example || tried.Origin == values.Typed
	switch key := s.solver.Outline.Values.Find(tried.Path); reason {
	case apiserver.RepeatedKey:
		return true
	case apiserver.WrongType:
		// What is dumped as it is has the types that it was given.
		// That does not hold for a documented block in a field that takes only a text.
		isBlockForText := tried.Origin == values.Example && isContainer(tried.Value) && len(path) == 2 && solve.LandsIn(key, path[1])
		return isSound && (!key.Has(outline.Dumped) || isMisplaced(key, path) || isBlockForText)
	case apiserver.InvalidName:
		return isSound && key != nil && solve.FieldNamedBy(key.Name) == "annotations" && slices.Contains(path, "labels")
	case apiserver.UnknownField:
		name, _, _ := strings.Cut(path[len(path)-1], ".")
		return !hasKey(tried.Value, path[len(path)-1]) && !hasKey(tried.Value, name) || isSound && isMisplaced(key, path) ||
			tried.Origin == values.Example && goesIntoSeveralKinds(key)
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

// goesIntoSeveralKinds reports whether a key is printed into objects of different kinds, of which its example may suit only one.
func goesIntoSeveralKinds(key *outline.Key) bool {
	return key != nil && slices.ContainsFunc(key.Fields, func(field outline.Field) bool { return field.Kind != key.Fields[0].Kind })
}

// hasKey reports whether a value has a key at any depth, also within a text of YAML.
func hasKey(value any, name string) bool {
	switch value := value.(type) {
	case map[string]any:
		for key, entry := range value {
			if key == name || hasKey(entry, name) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return hasKey(item, name) })
	case string:
		return strings.Contains(value, name+":")
	}
	return false
}

func holdsText(value any, text string) bool {
	return text != "" && hasText(value, func(part string) bool { return part == text })
}

// hasText reports whether a value holds a text or a whole number that passes a test, at any depth.
func hasText(value any, test func(string) bool) bool {
	switch value := value.(type) {
	case map[string]any:
		for _, entry := range value {
			if hasText(entry, test) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return hasText(item, test) })
	case int64:
		return test(strconv.FormatInt(value, 10))
	case string:
		return test(value)
	}
	return false
}
