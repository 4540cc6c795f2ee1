package emulator

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"text/template/parse"

	"github.com/chartguard/chartguard/lint/internal/helmver"
)

// compileAndOr compiles `or` if decisive is true, else `and`.
func compileAndOr(decisive bool, call *call, arguments []expression) expression {
	return func(m *machine) any {
		var last operand
		if call.piped != nil {
			last.value = call.piped(m)
			last.source = m.source
		}
		for i, argument := range arguments {
			value := nullToNil(argument(m))
			source := m.source
			if m.test(value, source) == decisive {
				for j := i + 1; j < len(arguments); j++ {
					m.evaluateEagerly(call.arguments[j], arguments[j])
				}
				m.source = source
				return value
			}
			if call.piped == nil {
				last = operand{value, source}
			}
		}
		m.source = last.source
		return last.value
	}
}

// evaluateEagerly deals with an argument that cannot change the result of `and` or `or`.
// Old Helm versions evaluate it anyway, which matters if it fails.
func (m *machine) evaluateEagerly(node parse.Node, argument expression) {
	switch node := node.(type) {
	case *parse.StringNode, *parse.BoolNode, *parse.NumberNode, *parse.DotNode:
		return
	case *parse.VariableNode:
		if len(node.Ident) == 1 {
			return
		}
	}
	// No place is noted: it is a cause only if it fails, and then the error names it.
	m.output.Noted |= helmver.ShortCircuit
	if !m.request.Helm.Has(helmver.ShortCircuit) {
		argument(m)
	}
}

func builtinEq(m *machine, arguments []any) any {
	if len(arguments) < 2 {
		panic(errors.New("missing argument for comparison"))
	}
	for i := 1; i < len(arguments); i++ {
		m.hintComparison(arguments, 0, i)
		m.hintComparison(arguments, i, 0)
	}
	m.source = nil
	for _, other := range arguments[1:] {
		if m.equal(arguments[0], other) {
			return true
		}
	}
	return false
}

// hintComparison leaves a hint if one argument is a key of the values and the other a fixed text.
func (m *machine) hintComparison(arguments []any, key, literal int) {
	if text, ok := arguments[literal].(string); ok && m.sourceOf(arguments, literal) == nil {
		if source := m.sourceOf(arguments, key); source != nil {
			m.hint(Compared, source, text)
		}
	}
}

// class groups the types that can be compared with each other.
type class uint8

const (
	classOther class = iota
	classBool
	classInteger
	classFloat
	classString
)

func classOf(value reflect.Value) class {
	switch {
	case value.Kind() == reflect.Bool:
		return classBool
	case value.Kind() == reflect.String:
		return classString
	case value.CanInt(), value.CanUint():
		return classInteger
	case value.CanFloat():
		return classFloat
	}
	return classOther
}

func (m *machine) equal(left, right any) bool {
	a, b := reflect.ValueOf(left), reflect.ValueOf(right)
	switch classA, classB := classOf(a), classOf(b); {
	case classA == classOther && classB == classOther:
		return m.equalComposites(a, b)
	case left == nil || right == nil:
		if !m.has(helmver.EqMissing) {
			panic(errors.New("invalid type for comparison"))
		}
		return false
	case classA != classB:
		panic(fmt.Errorf("incompatible types for comparison: %T and %T", left, right))
	case classA == classBool:
		return a.Bool() == b.Bool()
	}
	return order(a, b) == 0
}

func (m *machine) equalComposites(a, b reflect.Value) bool {
	absent := func(v reflect.Value) bool { return !v.IsValid() || nilable(v.Type()) && v.IsNil() }
	switch {
	case !a.IsValid() && !b.IsValid():
		return true
	case a.IsValid() && b.IsValid() && a.Kind() != b.Kind():
		panic(fmt.Errorf("non-comparable types %s and %s", a.Type(), b.Type()))
	case absent(a) || absent(b):
		if !m.has(helmver.EqMapNil) {
			panic(errors.New("invalid type for comparison"))
		}
		return absent(a) == absent(b)
	case !b.Type().Comparable():
		panic(fmt.Errorf("non-comparable type %s", b.Type()))
	}
	return a.Interface() == b.Interface()
}

// order compares two numbers or two strings of one class.
func order(a, b reflect.Value) int {
	switch {
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.CanInt() && b.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanInt() && a.Int() < 0:
		return -1
	case b.CanInt() && b.Int() < 0:
		return 1
	}
	unsigned := reflect.TypeFor[uint64]()
	return cmp.Compare(a.Convert(unsigned).Uint(), b.Convert(unsigned).Uint())
}

// ordering makes lt, le, gt or ge from a test of the sign that order returns.
func ordering(holds func(sign int) bool) func(*machine, []any) any {
	return func(m *machine, arguments []any) any {
		a, b := reflect.ValueOf(arguments[0]), reflect.ValueOf(arguments[1])
		switch classA, classB := classOf(a), classOf(b); {
		case classA == classOther || classB == classOther || classA == classBool && classB == classBool:
			panic(errors.New("invalid type for comparison"))
		case classA != classB:
			panic(fmt.Errorf("incompatible types for comparison: %s and %s", a.Type(), b.Type()))
		}
		m.source = nil
		return holds(order(a, b))
	}
}

func builtinIndex(m *machine, arguments []any) any {
	item := arguments[0]
	if item == nil {
		panic(errors.New("index of untyped nil"))
	}
	for _, key := range arguments[1:] {
		if item == nil {
			panic(errors.New("index of nil pointer"))
		}
		item = m.indexOnce(item, key)
	}
	return item
}

func (m *machine) indexOnce(item, key any) any {
	if entries, ok := asMap(item); ok {
		name, ok := key.(string)
		if key == nil {
			panic(errors.New("value is nil; should be of type string"))
		} else if !ok {
			panic(fmt.Errorf("value has type %T; should be string", key))
		}
		value, _ := m.entry(entries, name)
		return value
	}
	container, index := reflect.Indirect(reflect.ValueOf(item)), reflect.ValueOf(key)
	switch container.Kind() {
	case reflect.Slice, reflect.Array, reflect.String:
		if classOf(index) != classInteger {
			panic(fmt.Errorf("cannot index slice/array with type %T", key))
		}
		position := index.Convert(reflect.TypeFor[int]()).Interface().(int)
		if position < 0 || position >= container.Len() {
			panic(fmt.Errorf("index out of range: %d", position))
		}
		return container.Index(position).Interface()
	case reflect.Map:
		if !index.IsValid() || !index.Type().AssignableTo(container.Type().Key()) {
			panic(fmt.Errorf("value has type %T; should be %s", key, container.Type().Key()))
		}
		if entry := container.MapIndex(index); entry.IsValid() {
			return entry.Interface()
		}
		return reflect.Zero(container.Type().Elem()).Interface()
	}
	panic(fmt.Errorf("can't index item of type %T", item))
}

func builtinLen(m *machine, arguments []any) any {
	if entries, ok := asMap(arguments[0]); ok {
		m.readKeys(entries)
	}
	switch item := reflect.Indirect(reflect.ValueOf(arguments[0])); item.Kind() {
	case reflect.Slice, reflect.Array, reflect.Map, reflect.String:
		return item.Len()
	case reflect.Invalid:
		panic(errors.New("len of nil pointer"))
	}
	panic(fmt.Errorf("len of type %T", arguments[0]))
}
