package emulator

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/helmver"
)

// addEngineFunctions adds the functions by which a template reaches Helm itself.
func (t functionTable) addEngineFunctions() {
	t.define("include", false, include, stringType, anyType)
	t.define("tpl", false, tpl, stringType, anyType)
	t.define("required", false, func(m *machine, a []any) any {
		if text, isText := a[1].(string); a[1] == nil || isText && text == "" {
			panic(fault{kind: Required, cause: a[0].(string), value: m.sourceOf(a, 1)})
		}
		return a[1]
	}, stringType, anyType)
	t.define("fail", false, func(m *machine, a []any) any {
		panic(fault{kind: Failed, cause: a[0].(string), value: m.lastEmptyTest()})
	}, stringType)
	t.define("lookup", false, func(m *machine, a []any) any {
		query := Query{a[0].(string), a[1].(string), a[2].(string), a[3].(string)}
		answer := m.lookup(query)
		m.impure++
		m.output.lookups = append(m.output.lookups, lookupRead{query, m.hash(answer, 0)})
		m.source = nil
		return answer
	}, stringType, stringType, stringType, stringType)
	t.add("getHostByName", func(string) string { return "" })
}

// lastEmptyTest returns the key that was last tested, if it is unset: `if not .Values.x` and `fail`
// is the long form of `required`.
func (m *machine) lastEmptyTest() *input {
	m.part = part{}
	m.dropRepeats()
	for _, r := range slices.Backward(m.reads) {
		if r.input.inValues && m.state(r.input).tested == m.part.tick {
			if value, _ := m.resolve(r.input); value == nil || value == "" {
				return r.input
			}
			return nil
		}
	}
	return nil
}

// maxSelfIncludes is how deep Helm lets a template include itself.
const maxSelfIncludes = 1001

func include(m *machine, arguments []any) any {
	name := arguments[0].(string)
	called := m.definition(name)
	if called == nil {
		panic(fmt.Errorf("template: no template %q associated with template \"gotpl\"", name))
	}
	if len(m.frames) > maxSelfIncludes {
		nested := 0
		for _, f := range m.frames {
			if f.definition == called {
				nested++
			}
		}
		if nested >= maxSelfIncludes {
			panic(fmt.Errorf("rendering template has a nested reference name: %s: unable to execute template", name))
		}
	}
	return m.include(called, arguments[1], m.sourceOf(arguments, 1))
}

// tplCall is a string that tpl is running.
type tplCall struct {
	parsed *parsed
	// caller is the name of the file that old Helm versions replace with the string.
	caller string
}

// definition finds a template by name. Within tpl, that depends on the Helm version.
func (m *machine) definition(name string) *definition {
	known := m.set.named[name]
	// Which file calls tpl may matter here.
	m.impure += len(m.tpls)
	for i, call := range slices.Backward(m.tpls) {
		own, innermost := call.parsed.defines[name], i == len(m.tpls)-1
		if own != nil && (known == nil && innermost || m.has(helmver.TplSeesCaller)) {
			return &definition{name: name, body: own}
		}
		if innermost && known != nil && known.file.name == call.caller && !m.has(helmver.TplSeesCaller) {
			return nil
		}
	}
	return known
}

func tpl(m *machine, arguments []any) any {
	text, source := arguments[0].(string), m.sourceOf(arguments, 0)
	context, _ := asMap(arguments[1])
	about, _ := asMap(context["Template"])
	caller, named := about["Name"].(string)
	if (!named || about["BasePath"] == nil) && !m.has(helmver.TplSeesCaller) {
		panic(errors.New("cannot retrieve Template.Basepath from values inside tpl function"))
	}
	if strings.Contains(text, "{{") {
		p := m.set.library.parse(text)
		for _, use := range p.features {
			m.has(use.trait)
		}
		if refused, _ := p.syntaxFaultOn(m.request.Helm); refused != nil {
			panic(fmt.Errorf("cannot parse template: %s", refused.cause))
		}
		if text = ""; len(p.defines) > 0 {
			m.output.definesItself = true
			m.impure++
		}
		if p.main != nil {
			m.tpls = append(m.tpls, tplCall{p, caller})
			text = m.capture(&definition{name: "gotpl", body: p.main}, arguments[1], nil)
			m.tpls = m.tpls[:len(m.tpls)-1]
		}
	}
	m.source = source
	return strings.ReplaceAll(text, noValue, "")
}
