package emulator

import (
	"fmt"
	"reflect"
	"text/template/parse"

	"github.com/chartguard/chartguard/lint/internal/helmver"
)

// function is what a template can call.
type function struct {
	// parameters ends with the type of the further arguments, if the function is variadic.
	parameters []reflect.Type
	variadic   bool
	// run gets arguments of the parameters' types. It reports an error by a panic.
	run func(m *machine, arguments []any) any
	// tracks is set if run itself records what it reads of the maps that it is given.
	tracks bool
	// since is the trait of the Helm versions that have the function, if some do not.
	since helmver.Traits
}

// call is a command with its arguments, and the stage of the pipeline that supplies the last one.
type call struct {
	node      parse.Node
	arguments []parse.Node
	piped     expression
}

func bareCall(node parse.Node) *call { return &call{node: node} }

func (c *call) hasArguments() bool { return c != nil && (len(c.arguments) > 0 || c.piped != nil) }

var (
	anyType    = reflect.TypeFor[any]()
	stringType = reflect.TypeFor[string]()
)

func (c *compiler) function(name string, call *call) expression {
	arguments := make([]expression, len(call.arguments))
	for i, argument := range call.arguments {
		arguments[i] = c.operand(argument, nil)
	}
	if (name == "and" || name == "or") && call.hasArguments() {
		return compileAndOr(name == "or", call, arguments)
	}
	return call.bind(name, c.library.functions[name], arguments)
}

func (f *function) parameter(index int) reflect.Type {
	return f.parameters[min(index, len(f.parameters)-1)]
}

func (c *call) bind(name string, f *function, given []expression) expression {
	count := len(given)
	if c.piped != nil {
		count++
	}
	if f.variadic && count < len(f.parameters)-1 {
		return failing(c.node, fmt.Sprintf("wrong number of args for %s: want at least %d got %d", name, len(f.parameters)-1, len(given)))
	}
	if !f.variadic && count != len(f.parameters) {
		return failing(c.node, fmt.Sprintf("wrong number of args for %s: want %d got %d", name, len(f.parameters), count))
	}
	arguments := make([]expression, len(given))
	for i, argument := range given {
		arguments[i] = typed(c.arguments[i], argument, f.parameter(i))
	}
	piped, node := c.piped, c.node
	return func(m *machine) any {
		var last operand
		if piped != nil {
			last.value = piped(m)
			last.source = m.source
		}
		base := len(m.stack)
		for _, argument := range arguments {
			value := argument(m)
			m.stack, m.sources = append(m.stack, value), append(m.sources, m.source)
		}
		if piped != nil {
			value := m.convertArgument(node, last.value, f.parameter(count-1))
			m.stack, m.sources = append(m.stack, value), append(m.sources, last.source)
		}
		result := m.apply(name, f, node, base)
		m.stack, m.sources = m.stack[:base], m.sources[:base]
		return result
	}
}

func (m *machine) apply(name string, f *function, node parse.Node, base int) any {
	arguments := m.stack[base:len(m.stack):len(m.stack)]
	m.node, m.calling = node, name
	// A result is taken to stem from the last argument that is a key of the values.
	m.source = nil
	for i, argument := range arguments {
		if source := m.sources[base+i]; source != nil {
			m.source = source
		}
		if !f.tracks {
			m.readArgument(name, argument)
		}
	}
	result := f.run(m, arguments)
	if text, ok := result.(string); ok && len(text) > 1<<12 {
		m.reserve(float64(len(text)))
	}
	return result
}

// sourceOf returns the input from which an argument of the running function came.
func (m *machine) sourceOf(arguments []any, index int) *input {
	return m.sources[len(m.sources)-len(arguments)+index]
}

// typed makes an argument fit its parameter, as text/template does.
func typed(node parse.Node, evaluate expression, want reflect.Type) expression {
	switch literal := node.(type) {
	case *parse.NilNode:
		if !nilable(want) {
			return failing(node, fmt.Sprintf("cannot assign nil to %s", want))
		}
		return constant(reflect.Zero(want).Interface())
	case *parse.NumberNode:
		if converted, ok := convertNumber(literal, want); ok {
			return constant(converted)
		}
	case *parse.StringNode:
		if want == stringType {
			return evaluate
		}
	}
	if want == anyType {
		return func(m *machine) any { return nullToNil(evaluate(m)) }
	}
	return func(m *machine) any { return m.convertArgument(node, evaluate(m), want) }
}

func convertNumber(literal *parse.NumberNode, want reflect.Type) (any, bool) {
	value := reflect.New(want).Elem()
	switch {
	case value.CanInt() && literal.IsInt:
		value.SetInt(literal.Int64)
	case value.CanUint() && literal.IsUint:
		value.SetUint(literal.Uint64)
	case value.CanFloat() && literal.IsFloat:
		value.SetFloat(literal.Float64)
	default:
		return nil, false
	}
	return value.Interface(), true
}

func (m *machine) convertArgument(node parse.Node, value any, want reflect.Type) any {
	if want == anyType {
		return value
	}
	switch got := reflect.TypeOf(value); {
	case got == want:
		return value
	case value == nil && nilable(want):
		return reflect.Zero(want).Interface()
	case value == nil:
		m.failf(node, "invalid value; expected %s", want)
	case value == null{}:
		m.failf(node, "wrong type for value; expected %s; got interface {}", want)
	case got.AssignableTo(want):
		return reflect.ValueOf(value).Convert(want).Interface()
	}
	m.failf(node, "wrong type for value; expected %s; got %T", want, value)
	return nil
}

func nilable(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Interface, reflect.Map, reflect.Pointer, reflect.Slice:
		return true
	}
	return false
}

// adapt wraps a Go function. The commonest signatures are called without reflection.
func adapt(name string, implementation reflect.Value) *function {
	signature := implementation.Type()
	f := &function{variadic: signature.IsVariadic()}
	for i := range signature.NumIn() {
		f.parameters = append(f.parameters, signature.In(i))
	}
	if last := len(f.parameters) - 1; f.variadic {
		f.parameters[last] = f.parameters[last].Elem()
	}
	switch direct := implementation.Interface().(type) {
	case func(string) string:
		f.run = func(_ *machine, a []any) any { return direct(a[0].(string)) }
	case func(string) bool:
		f.run = func(_ *machine, a []any) any { return direct(a[0].(string)) }
	case func(any) string:
		f.run = func(_ *machine, a []any) any { return direct(a[0]) }
	case func(...any) string:
		f.run = func(_ *machine, a []any) any { return direct(a...) }
	case func(string, ...any) string:
		f.run = func(_ *machine, a []any) any { return direct(a[0].(string), a[1:]...) }
	case func(int, string) string:
		f.run = func(_ *machine, a []any) any { return direct(a[0].(int), a[1].(string)) }
	case func(string, string) string:
		f.run = func(_ *machine, a []any) any { return direct(a[0].(string), a[1].(string)) }
	case func(string, string) bool:
		f.run = func(_ *machine, a []any) any { return direct(a[0].(string), a[1].(string)) }
	case func(string, string, string) string:
		f.run = func(_ *machine, a []any) any { return direct(a[0].(string), a[1].(string), a[2].(string)) }
	default:
		f.run = func(m *machine, a []any) any { return m.reflectCall(name, f, implementation, a) }
	}
	return f
}

func (m *machine) reflectCall(name string, f *function, implementation reflect.Value, arguments []any) any {
	in := make([]reflect.Value, len(arguments))
	for i, argument := range arguments {
		if in[i] = reflect.ValueOf(argument); argument == nil {
			in[i] = reflect.Zero(f.parameter(i))
		}
	}
	out := implementation.Call(in)
	if len(out) == 2 && !out[1].IsNil() {
		panic(fault{kind: Execution, cause: fmt.Sprintf("error calling %s: %v", name, out[1].Interface()), function: name})
	}
	if list := reflect.ValueOf(out[0].Interface()); list.Kind() == reflect.Slice {
		m.reserve(float64(list.Len()) * float64(list.Type().Elem().Size()))
	}
	return out[0].Interface()
}
