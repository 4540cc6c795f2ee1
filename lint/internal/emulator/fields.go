package emulator

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"text/template/parse"

	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartguard/chartguard/lint/internal/helmver"
)

// field is one step of a chain such as .Values.image.tag.
type field struct {
	node parse.Node
	name string
	// next is the name of the following step, if there is one.
	next string
	// shadowed is set if Helm's type for .Values has a method of that name, which wins over a key.
	shadowed bool
	call     *call
	// arguments are those of call, whose types are not known until the method is.
	arguments []expression
	// reached is the input to which it has last led.
	reached atomic.Pointer[input]
}

var valuesMethods = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for method := range reflect.TypeFor[chartutil.Values]().Methods() {
		names[method.Name] = true
	}
	return names
})

func (c *compiler) fields(node parse.Node, start expression, names []string, last *call) expression {
	steps := make([]field, len(names))
	for i, name := range names {
		steps[i].node, steps[i].name = node, name
		if name[0] >= 'A' && name[0] <= 'Z' {
			steps[i].shadowed = valuesMethods()[name]
		}
		if i+1 < len(names) {
			steps[i].next = names[i+1]
		} else if last.hasArguments() {
			steps[i].call = last
			for _, argument := range last.arguments {
				steps[i].arguments = append(steps[i].arguments, c.operand(argument, nil))
			}
		}
	}
	return func(m *machine) any {
		value := start(m)
		for i := range steps {
			value = steps[i].of(m, value)
		}
		return value
	}
}

func (f *field) of(m *machine, receiver any) any {
	switch receiver := receiver.(type) {
	case map[string]any:
		return f.ofMap(m, receiver)
	case chartutil.Values:
		if !f.shadowed {
			return f.ofMap(m, receiver)
		}
		m.recordFullRead(receiver)
	case nil:
		m.source = nil
		return nil
	case null:
		m.failf(f.node, "nil pointer evaluating interface {}.%s", f.name)
	}
	m.node = f.node
	value := f.ofOther(m, receiver)
	m.source = nil
	return value
}

func (f *field) ofMap(m *machine, entries map[string]any) any {
	if f.call != nil {
		m.failf(f.node, "%s is not a method but has arguments", f.name)
	}
	m.node = f.node
	if f.name == "Chart" && !sameInEveryChartObject[f.next] {
		m.noteChartObject()
	}
	value, _ := m.member(entries, f.name, &f.reached)
	if value == nil {
		return null{}
	}
	return value
}

// sameInEveryChartObject holds the fields that do not tell Helm 3's struct from Helm 4's map.
var sameInEveryChartObject = map[string]bool{
	"Name": true, "Version": true, "AppVersion": true, "Description": true, "Home": true,
	"Icon": true, "APIVersion": true, "KubeVersion": true, "Type": true, "Annotations": true,
}

func (m *machine) noteChartObject() {
	m.has(helmver.ChartIsMap)
	m.has(helmver.SubchartsObject)
}

func (f *field) ofOther(m *machine, receiver any) any {
	switch receiver := receiver.(type) {
	case *capabilities, *earlyCapabilities:
		if f.name == "HelmVersion" {
			m.has(helmver.HelmVersionField)
			m.has(helmver.ExactVersion)
		}
		if f.name == "APIVersions" {
			m.output.readsAllAPIs = m.output.readsAllAPIs || f.next != "Has"
			m.impure++
		}
	case APIVersions:
		if f.name == "Has" {
			return m.invoke(adapt(f.name, reflect.ValueOf(func(api string) bool {
				if !slices.Contains(m.output.askedAPIs, api) {
					m.output.askedAPIs = append(m.output.askedAPIs, api)
				}
				return receiver.Has(api)
			})), f)
		}
	case Files:
		if f.name == "Lines" {
			return m.invoke(linesOf(receiver), f)
		}
	}
	reflected := reflect.ValueOf(receiver)
	if method := reflected.MethodByName(f.name); method.IsValid() {
		return m.invoke(adapt(f.name, method), f)
	}
	switch target := reflect.Indirect(reflected); {
	case !target.IsValid():
		m.failf(f.node, "nil pointer evaluating %T.%s", receiver, f.name)
	case target.Kind() == reflect.Struct:
		if member, ok := target.Type().FieldByName(f.name); ok && member.IsExported() {
			if f.call != nil {
				m.failf(f.node, "%s has arguments but cannot be invoked as function", f.name)
			}
			return target.FieldByIndex(member.Index).Interface()
		}
	case target.Kind() == reflect.Map && target.Type().Key() == stringType:
		if f.call != nil {
			m.failf(f.node, "%s is not a method but has arguments", f.name)
		}
		if entry := target.MapIndex(reflect.ValueOf(f.name)); entry.IsValid() {
			return entry.Interface()
		}
		return reflect.Zero(target.Type().Elem()).Interface()
	}
	m.failf(f.node, "can't evaluate field %s in type %T", f.name, receiver)
	return nil
}

// invoke calls a method, whose parameters are known only now.
func (m *machine) invoke(method *function, f *field) any {
	call := f.call
	if call == nil {
		call = bareCall(f.node)
	}
	return call.bind(f.name, method, f.arguments)(m)
}

func asMap(value any) (map[string]any, bool) {
	switch value := value.(type) {
	case map[string]any:
		return value, true
	case chartutil.Values:
		return value, true
	}
	return nil, false
}
