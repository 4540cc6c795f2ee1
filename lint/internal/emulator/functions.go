package emulator

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/reuse"
)

// functionTable holds the functions by name, while it is being built.
type functionTable map[string]*function

var (
	realFunctions       = sync.OnceValue(func() map[string]*function { return newFunctionTable() })
	repeatableFunctions = sync.OnceValue(func() map[string]*function {
		table := newFunctionTable()
		table.makeRepeatable()
		return table
	})
)

func newFunctionTable() functionTable {
	table := functionTable{}
	table.addBuiltins()
	for name, implementation := range sprig.TxtFuncMap() {
		if name != "env" && name != "expandenv" {
			table.add(name, implementation)
		}
	}
	table.addDeepCopy()
	table.addEncodings()
	table.addDurations()
	table.addEngineFunctions()
	table.trackMaps()
	table.addOlderBehaviour()
	table.addGuards()
	table.watchPrinting()
	for _, name := range strings.Fields("regexMatch mustRegexMatch regexFind mustRegexFind regexReplaceAll mustRegexReplaceAll regexReplaceAllLiteral") {
		table.cacheResults(name)
	}
	for trait, names := range addedFunctions {
		for name := range strings.FieldsSeq(names) {
			table[name].since = trait
		}
	}
	return table
}

var addedFunctions = map[helmver.Traits]string{
	helmver.FuncsDig: `dig all any chunk mustChunk mustFromJson addf add1f subf mulf divf maxf minf randInt
		randBytes bcrypt regexQuoteMeta osBase osClean osDir osExt osIsAbs genCAWithKey
		genSelfSignedCertWithKey genSignedCertWithKey`,
	helmver.FuncsSha512:     "sha512sum",
	helmver.FuncsYamlPretty: "toYamlPretty fromToml",
	helmver.FuncsMustYaml:   "mustToYaml",
	helmver.FuncsMustToml:   "mustToToml",
	helmver.FuncsDuration: `mustToDuration durationRoundTo durationTruncateTo durationNanoseconds
		durationMicroseconds durationMilliseconds durationSeconds durationMinutes durationHours
		durationDays durationWeeks`,
}

type runner = func(m *machine, arguments []any) any

// add takes a Go function, which is given all of its arguments to read.
func (t functionTable) add(name string, implementation any) {
	t[name] = adapt(name, reflect.ValueOf(implementation))
}

// define adds a function that records its own reads.
func (t functionTable) define(name string, variadic bool, run runner, parameters ...reflect.Type) {
	t[name] = &function{parameters: parameters, variadic: variadic, run: run, tracks: true}
}

// wrap changes functions but keeps their parameters. The wrapper is given the function as it was.
func (t functionTable) wrap(names string, wrapper func(m *machine, arguments []any, inner runner) any) {
	for name := range strings.FieldsSeq(names) {
		inner := t[name].run
		t[name].run = func(m *machine, arguments []any) any { return wrapper(m, arguments, inner) }
	}
}

// cacheResults caches the results of a slow function of strings.
func (t functionTable) cacheResults(name string) {
	type callKey struct {
		name      string
		arguments [3]any
	}
	t.wrap(name, func(m *machine, arguments []any, inner runner) any {
		asked := callKey{name: name}
		copy(asked.arguments[:], arguments)
		return m.set.library.cachedResult(asked, func() any { return inner(m, arguments) })
	})
}

func (l *Library) cachedResult(key any, compute func() any) any {
	answer, known := l.results.Load(key)
	if !known || reuse.IsOff() {
		answer = compute()
		l.results.Store(key, answer)
	}
	return answer
}

func (t functionTable) addBuiltins() {
	t.add("print", fmt.Sprint)
	t.add("printf", fmt.Sprintf)
	t.add("println", fmt.Sprintln)
	t.add("html", template.HTMLEscaper)
	t.add("js", template.JSEscaper)
	t.add("urlquery", template.URLQueryEscaper)
	t.add("call", func(callee any, _ ...any) (any, error) { return nil, fmt.Errorf("non-function of type %T", callee) })
	// With arguments, these two are compiled by compileAndOr.
	t.add("and", func(_ any, _ ...any) (any, error) { return nil, errors.New("no arguments") })
	t["or"] = t["and"]
	t.define("not", false, func(m *machine, a []any) any { return !m.test(a[0], m.source) }, anyType)
	t.define("len", false, builtinLen, anyType)
	t.define("index", true, builtinIndex, anyType, anyType)
	t.define("eq", true, builtinEq, anyType, anyType)
	t.define("ne", false, func(m *machine, a []any) any { return !builtinEq(m, a).(bool) }, anyType, anyType)
	t.define("lt", false, ordering(func(sign int) bool { return sign < 0 }), anyType, anyType)
	t.define("le", false, ordering(func(sign int) bool { return sign <= 0 }), anyType, anyType)
	t.define("gt", false, ordering(func(sign int) bool { return sign > 0 }), anyType, anyType)
	t.define("ge", false, ordering(func(sign int) bool { return sign >= 0 }), anyType, anyType)
}

// addGuards refuses what would exhaust memory in a single call.
func (t functionTable) addGuards() {
	const intSize = 8
	number := func(argument any) float64 { return float64(argument.(int)) }
	length := func(argument any) float64 { return float64(len(argument.(string))) }
	guard := func(names string, size func(a []any) float64) {
		t.wrap(names, func(m *machine, a []any, inner runner) any {
			m.reserve(max(size(a), -size(a)))
			return inner(m, a)
		})
	}
	guard("until", func(a []any) float64 { return intSize * number(a[0]) })
	guard("untilStep", func(a []any) float64 {
		return intSize * (number(a[1]) - number(a[0])) / max(number(a[2]), -number(a[2]), 1)
	})
	guard("seq", func(a []any) float64 {
		if len(a) < 2 {
			return intSize * number(append(a, 0)[0])
		}
		return intSize * (number(a[len(a)-1]) - number(a[0]))
	})
	guard("repeat", func(a []any) float64 { return number(a[0]) * length(a[1]) })
	guard("indent nindent", func(a []any) float64 {
		return number(a[0]) * float64(1+strings.Count(a[1].(string), "\n"))
	})
	guard("replace", func(a []any) float64 {
		return length(a[1]) * float64(strings.Count(a[2].(string), a[0].(string)))
	})
	guard("randAlpha randAlphaNum randAscii randNumeric randBytes", func(a []any) float64 { return number(a[0]) })
}
