package policy

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
)

// This file tests whether an input meets a trigger.

// bindings holds the value of each variable of a trigger.
type bindings []ast.Value

var spareBindings = sync.Pool{New: func() any { return new(bindings) }}

func (t *trigger) holds(input ast.Value) bool {
	known := spareBindings.Get().(*bindings)
	defer spareBindings.Put(known)
	known.bind(0, input)
	return known.meet(t, nil)
}

func (b *bindings) bind(name variable, value ast.Value) {
	for int(name) >= len(*b) {
		*b = append(*b, nil)
	}
	(*b)[name] = value
}

// meet reports whether a trigger holds, and after it some more.
func (b *bindings) meet(t *trigger, rest []trigger) bool {
	var holds bool
	switch {
	case t.Some != 0:
		return b.hasAt(t.At, func(value ast.Value) bool {
			b.bind(t.Some, value)
			return value != nil && b.meetAll(rest)
		})
	case t.Every != 0:
		holds = !b.hasAt(t.At, func(value ast.Value) bool {
			b.bind(t.Every, value)
			return value != nil && value != unknown && !b.meetAll(t.All)
		})
	case t.At != nil:
		holds = b.hasAt(t.At, func(value ast.Value) bool { return value == unknown || (value != nil && b.pass(t, value)) != t.Negated })
	case t.Any != nil:
		for i := 0; i < len(t.Any) && !holds; i++ {
			holds = b.meet(&t.Any[i], nil)
		}
	default:
		holds = b.meetAll(t.All)
	}
	return holds && b.meetAll(rest)
}

func (b *bindings) meetAll(all []trigger) bool { return len(all) == 0 || b.meet(&all[0], all[1:]) }

// hasAt reports whether one of the values at a place passes a test, which gets nil for a key that is missing.
func (b *bindings) hasAt(at *place, test func(ast.Value) bool) bool {
	return hasBelow((*b)[at.From], at.Path, test)
}

func hasBelow(value ast.Value, path []literal, test func(ast.Value) bool) bool {
	if len(path) == 0 || value == unknown {
		return test(value)
	}
	if keys, isChoice := path[0].Value.(*ast.Array); isChoice {
		return keys.Until(func(key *ast.Term) bool { return hasBelow(fieldOf(value, key), path[1:], test) })
	}
	switch path[0].Value {
	case podPart:
		return slices.ContainsFunc(podPaths, func(keys ast.Ref) bool {
			pod := value
			for _, key := range keys {
				pod = fieldOf(pod, key)
			}
			// The helper has an empty pod for a workload that lacks one.
			return hasBelow(cmp.Or[ast.Value](pod, ast.Null{}), path[1:], test)
		})
	case anyItem:
		switch items := value.(type) {
		case *ast.Array:
			return items.Until(func(item *ast.Term) bool { return hasBelow(item.Value, path[1:], test) })
		case ast.Object:
			return slices.ContainsFunc(items.Keys(), func(key *ast.Term) bool { return hasBelow(items.Get(key).Value, path[1:], test) })
		}
		return false
	}
	return hasBelow(fieldOf(value, path[0].Term), path[1:], test)
}

// fieldOf returns nil unless a value is an object with the key.
func fieldOf(value ast.Value, key *ast.Term) ast.Value {
	if object, isObject := value.(ast.Object); isObject {
		if field := object.Get(key); field != nil {
			return field.Value
		}
	}
	return nil
}

// pass reports whether a value passes the test of a trigger, before that is negated.
func (b *bindings) pass(t *trigger, value ast.Value) bool {
	text, isText := value.(ast.String)
	switch t.Test {
	case testTrue:
		return value != ast.Boolean(false)
	case testLonger:
		least, _ := t.Values[0].Value.(ast.Number).Int()
		sized, hasSize := value.(interface{ Len() int })
		return len(text) > least || hasSize && sized.Len() > least
	case ast.IsString.Name:
		return isText
	case ast.Contains.Name:
		return isText && strings.Contains(string(text), string(t.Values[0].Value.(ast.String)))
	case ast.RegexMatch.Name:
		return isText && patternOf(string(t.Values[0].Value.(ast.String))).MatchString(string(text))
	}
	isInOrder := comparisons[t.Test]
	if t.Other == nil {
		return slices.ContainsFunc(t.Values, func(other literal) bool { return isInOrder(value.Compare(other.Value)) })
	}
	return b.hasAt(t.Other, func(other ast.Value) bool {
		if other == unknown {
			return !t.Negated
		}
		return other != nil && isInOrder(value.Compare(other))
	})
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
