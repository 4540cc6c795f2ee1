package policy

import (
	_ "embed"
	"encoding/json"
	"hash/crc32"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
)

// trigger is something that holds of every input for which a rule reports anything. Compiling the rules would take
// longer than all else on a small chart, so only those are compiled whose trigger has held. The zero value always holds.
type trigger struct {
	All []trigger `json:"all,omitempty"`
	Any []trigger `json:"any,omitempty"`
	// Path leads from the top of the input to the values of which one must pass the test. "*" is any item,
	// and "(pod)" is the body of a Pod or the pod template of a workload.
	Path []literal `json:"path,omitempty"`
	// Test is "defined", "true", or the name of OPA's function that compares with Values or finds the one in a text.
	Test    string    `json:"test,omitempty"`
	Values  []literal `json:"values,omitempty"`
	Negated bool      `json:"negated,omitempty"`
}

const (
	anyItem = ast.String("*")
	podPart = ast.String("(pod)")
)

// podPaths lead from a body to each place where `template` of lib/pod.rego may find the pod.
var podPaths = []ast.Ref{
	{},
	{ast.StringTerm("spec"), ast.StringTerm("template")},
	{ast.StringTerm("spec"), ast.StringTerm("jobTemplate"), ast.StringTerm("spec"), ast.StringTerm("template")},
}

// literal is a term that is written as plain JSON.
type literal struct{ *ast.Term }

func (l literal) MarshalJSON() ([]byte, error) { return []byte(l.String()), nil }

func (l *literal) UnmarshalJSON(text []byte) error {
	var value any
	err := json.Unmarshal(text, &value)
	l.Term = toAST(reflect.ValueOf(value))
	return err
}

// derivedTrigger is a trigger with the checksum of the text from which it was derived.
type derivedTrigger struct {
	Checksum uint32  `json:"checksum"`
	Trigger  trigger `json:"trigger"`
}

// triggersText is written by this package's tests, with -update.
//
//go:embed triggers.json
var triggersText []byte

var derivedTriggers = sync.OnceValue(func() (byRule map[string]json.RawMessage) {
	_ = json.Unmarshal(triggersText, &byRule) // Without them every rule runs.
	return byRule
})

// triggerOf returns a trigger that always holds if the rule is new, or has been edited.
func triggerOf(id, text string) trigger {
	var derived derivedTrigger
	if json.Unmarshal(derivedTriggers()[id], &derived) == nil && derived.Checksum == crc32.ChecksumIEEE([]byte(text)) {
		return derived.Trigger
	}
	return trigger{}
}

func (t trigger) holds(input ast.Value) bool {
	return (t.Path == nil || t.holdsBelow(input, t.Path)) &&
		!slices.ContainsFunc(t.All, func(part trigger) bool { return !part.holds(input) }) &&
		(t.Any == nil || slices.ContainsFunc(t.Any, func(part trigger) bool { return part.holds(input) }))
}

func (t trigger) holdsBelow(value ast.Value, path []literal) bool {
	if len(path) == 0 {
		return t.passes(value) != t.Negated
	}
	if path[0].Value == podPart {
		return slices.ContainsFunc(podPaths, func(steps ast.Ref) bool {
			pod, err := value.Find(steps)
			if err != nil {
				pod = ast.Null{}
			}
			return t.holdsBelow(pod, path[1:])
		})
	}
	isAny := path[0].Value == anyItem
	switch container := value.(type) {
	case ast.String:
		// count takes a text for a list of its letters.
		return isAny && len(path) == 1 || t.Negated
	case *ast.Array:
		for i := 0; isAny && i < container.Len(); i++ {
			if t.holdsBelow(container.Elem(i).Value, path[1:]) {
				return true
			}
		}
		return !isAny && t.Negated
	case ast.Object:
		if isAny {
			return t.holdsInAny(container, path[1:])
		}
		if item := container.Get(path[0].Term); item != nil {
			return t.holdsBelow(item.Value, path[1:])
		}
	}
	return t.Negated
}

func (t trigger) holdsInAny(object ast.Object, path []literal) bool {
	return object.Until(func(_, item *ast.Term) bool { return t.holdsBelow(item.Value, path) })
}

func (t trigger) passes(value ast.Value) bool {
	switch t.Test {
	case "defined":
		return true
	case "true":
		return value != ast.Boolean(false)
	case ast.Contains.Name, ast.RegexMatch.Name:
		text, isText := value.(ast.String)
		wanted := string(t.Values[0].Value.(ast.String))
		if t.Test == ast.Contains.Name {
			return isText && strings.Contains(string(text), wanted)
		}
		return isText && patternOf(wanted).MatchString(string(text))
	}
	return slices.ContainsFunc(t.Values, func(other literal) bool { return comparisons[t.Test](value.Compare(other.Value)) })
}

var knownPatterns sync.Map

// patternOf compiles a regular expression of a built-in rule, which that rule's tests have shown to be valid.
func patternOf(text string) *regexp.Regexp {
	known, isKnown := knownPatterns.Load(text)
	if !isKnown {
		known, _ = knownPatterns.LoadOrStore(text, regexp.MustCompile(text))
	}
	return known.(*regexp.Regexp)
}

// comparisons say, by the names of OPA's functions, whether the order of two values passes.
var comparisons = map[string]func(order int) bool{
	ast.Equal.Name:         func(order int) bool { return order == 0 },
	ast.NotEqual.Name:      func(order int) bool { return order != 0 },
	ast.GreaterThan.Name:   func(order int) bool { return order > 0 },
	ast.GreaterThanEq.Name: func(order int) bool { return order >= 0 },
	ast.LessThan.Name:      func(order int) bool { return order < 0 },
}
