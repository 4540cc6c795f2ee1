package policy

import (
	"reflect"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/chartguard/chartguard/lint/internal/facts"
)

// stepReaders says which rules could report on the objects of one step. Most rules leave out the steps that
// chartguard adds, and those have half of all objects.
type stepReaders struct {
	step facts.Step
	// groups has an entry for each of the library's groups.
	groups []bool
	// kinds are those that some rule gets, unless one gets all.
	kinds       map[string]bool
	hasAllKinds bool
}

// readersOf returns those of a step. last is tried first, since a list has the objects of one step in a row.
func (e *Engine) readersOf(step facts.Step, last *stepReaders) *stepReaders {
	if last != nil && last.step == step {
		return last
	}
	known, isKnown := e.readers.Load(step)
	if !isKnown {
		known, _ = e.readers.LoadOrStore(step, e.findReaders(step))
	}
	return known.(*stepReaders)
}

func (e *Engine) findReaders(step facts.Step) *stepReaders {
	readers := &stepReaders{step: step, groups: make([]bool, len(e.library.groups)), kinds: map[string]bool{}}
	addKinds := func(kinds []string) {
		readers.hasAllKinds = readers.hasAllKinds || len(kinds) == 0
		for _, kind := range kinds {
			readers.kinds[kind] = true
		}
	}
	field := func(name string, value ast.Value) [2]*ast.Term {
		return ast.Item(ast.StringTerm(name), ast.NewTerm(value))
	}
	object := ast.ObjectTerm(field("step", toAST(reflect.ValueOf(step)).Value), field("object", unknown), field("body", unknown))
	input := ast.NewObject(field(ObjectsPart, ast.NewArray(object)), field("helm", unknown), field("cluster", unknown))
	for i, group := range e.library.groups {
		readers.groups[i] = group.list == ObjectsPart &&
			slices.ContainsFunc(group.rules, func(rule *source) bool { return mayReport(rule.trigger, input) })
		if readers.groups[i] {
			addKinds(group.kinds)
		}
	}
	for _, rule := range e.whole {
		if rule.reads.has(ObjectsPart) && (step.Declared || len(rule.onlyWith) == 0) {
			addKinds(rule.kinds)
		}
	}
	return readers
}

// ObjectFilter returns a test of whether some rule could report on an object, or on another one because of it.
// The others need not be in the input. One goroutine at a time may use the test.
func (e *Engine) ObjectFilter() func(kind string, step facts.Step) bool {
	var readers *stepReaders
	return func(kind string, step facts.Step) bool {
		readers = e.readersOf(step, readers)
		return readers.hasAllKinds || readers.kinds[kind]
	}
}
