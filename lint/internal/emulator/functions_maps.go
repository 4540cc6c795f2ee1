package emulator

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// trackMaps makes the functions that pass maps along, or read few of their keys, record only
// what they read. Any other function counts as reading all of its arguments.
func (t functionTable) trackMaps() {
	blind := "dict list tuple ternary kindIs kindOf typeIs typeIsLike typeOf append push mustAppend mustPush " +
		"prepend mustPrepend concat first mustFirst last mustLast"
	own := "default empty coalesce get hasKey dig pluck set unset keys values has mustHas"
	for name := range strings.FieldsSeq(blind + " " + own) {
		t[name].tracks = true
	}
	t["list"].run = func(_ *machine, a []any) any { return append([]any{}, a...) }
	t["dict"].run = dict
	t.wrap("kindIs kindOf typeIs typeIsLike typeOf", func(m *machine, a []any, inner runner) any {
		if m.source != nil {
			m.hint(Inspected, m.source, "")
		}
		m.source = nil
		return inner(m, a)
	})
	t.wrap("ternary", func(m *machine, a []any, _ runner) any {
		chosen := 1
		if m.test(a[2], m.sourceOf(a, 2)) {
			chosen = 0
		}
		m.source = m.sourceOf(a, chosen)
		return a[chosen]
	})
	t.wrap("has mustHas", func(m *machine, a []any, inner runner) any {
		m.recordFullRead(a)
		if choices, ok := a[1].([]any); ok && m.sourceOf(a, 0) != nil && m.sourceOf(a, 1) == nil {
			for _, choice := range choices {
				if text, ok := choice.(string); ok {
					m.hint(Compared, m.sourceOf(a, 0), text)
				}
			}
		}
		m.source = nil
		return inner(m, a)
	})
	t.trackEmptiness()
	t.trackEntries()
}

func dict(m *machine, arguments []any) any {
	m.source = nil
	entries := make(map[string]any, len(arguments)/2)
	for i := 0; i < len(arguments); i += 2 {
		key, isText := arguments[i].(string)
		if !isText {
			key = m.keyFor(arguments[i])
		}
		if entries[key] = ""; i+1 < len(arguments) {
			entries[key] = arguments[i+1]
		}
	}
	return entries
}

// keyFor prints what stands in a key's place. A dot gets there by mistake, as in `dict "a" 1 $`. Printing
// it would take seconds, with every file of the chart in it, for a key that no template could ask for.
func (m *machine) keyFor(value any) string {
	if entries, isMap := asMap(value); isMap && entries["Files"] != nil && entries["Release"] != nil {
		return "map[...]"
	}
	m.recordFullRead(value)
	return fmt.Sprint(value)
}

func (t functionTable) trackEmptiness() {
	sprigEmpty := t["empty"].run
	empty := func(m *machine, arguments []any, index int) bool {
		switch value := arguments[index]; value.(type) {
		case nil, bool, string, float64, int, int64, []any, map[string]any:
			return !m.test(value, m.sourceOf(arguments, index))
		}
		m.test(arguments[index], m.sourceOf(arguments, index))
		return sprigEmpty(m, arguments[index:index+1]).(bool)
	}
	t["empty"].run = func(m *machine, a []any) any { return empty(m, a, 0) }
	t["default"].run = func(m *machine, a []any) any {
		if len(a) > 1 && !empty(m, a, 1) {
			return a[1]
		}
		if len(a) > 1 {
			m.hintSwallowed(operand{a[1], m.sourceOf(a, 1)}, operand{a[0], m.sourceOf(a, 0)})
		}
		return a[0]
	}
	t["coalesce"].run = func(m *machine, a []any) any {
		for i := range a {
			if !empty(m, a, i) {
				// Among keys alone, coalesce is a way to write `or`.
				for before := 0; before < i && m.sourceOf(a, len(a)-1) == nil; before++ {
					m.hintSwallowed(operand{a[before], m.sourceOf(a, before)}, operand{a[i], m.sourceOf(a, i)})
				}
				m.source = m.sourceOf(a, i)
				return a[i]
			}
		}
		return nil
	}
}

func (t functionTable) trackEntries() {
	entries := func(argument any) map[string]any { return argument.(map[string]any) }
	t["get"].run = func(m *machine, a []any) any {
		if value, present := m.entry(entries(a[0]), a[1].(string)); present {
			return value
		}
		return ""
	}
	t["hasKey"].run = func(m *machine, a []any) any {
		_, present := m.entry(entries(a[0]), a[1].(string))
		m.source = nil
		return present
	}
	t["pluck"].run = func(m *machine, a []any) any {
		plucked := []any{}
		for _, from := range a[1:] {
			if value, present := m.entry(entries(from), a[0].(string)); present {
				plucked = append(plucked, value)
			}
		}
		return plucked
	}
	t["dig"].run = dig
	t.wrap("set unset", func(m *machine, a []any, inner runner) any {
		defer m.recordWrite(entries(a[0]), a[1].(string))
		return inner(m, a)
	})
	t["keys"].run = func(m *machine, a []any) any {
		keys := []string{}
		for _, from := range a {
			keys = append(keys, m.shuffledKeys(entries(from))...)
		}
		return keys
	}
	t["values"].run = func(m *machine, a []any) any {
		values := []any{}
		for _, key := range m.shuffledKeys(entries(a[0])) {
			value, _ := m.entry(entries(a[0]), key)
			values = append(values, value)
		}
		return values
	}
}

// shuffledKeys stands for Go's random order of a map: each seed has its own.
func (m *machine) shuffledKeys(entries map[string]any) []string {
	m.readKeys(entries)
	keys := slices.Sorted(maps.Keys(entries))
	if len(keys) > 1 {
		m.output.Random = true
		m.impure++
		if m.request.Seed%2 == 1 {
			keys = append(keys[1:], keys[0])
		}
	}
	return keys
}

func dig(m *machine, arguments []any) any {
	if len(arguments) < 3 {
		panic(errors.New("dig needs at least three arguments"))
	}
	keys, fallback, value := arguments[:len(arguments)-2], arguments[len(arguments)-2], arguments[len(arguments)-1]
	for _, key := range keys {
		entries, isMap := value.(map[string]any)
		if !isMap {
			panic(fmt.Errorf("interface conversion: interface {} is %T, not map[string]interface {}", value))
		}
		var present bool
		if value, present = m.entry(entries, key.(string)); !present {
			return fallback
		}
	}
	return value
}
