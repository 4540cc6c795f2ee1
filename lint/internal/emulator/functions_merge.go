package emulator

import (
	"maps"
	"reflect"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/helmver"
)

func (t functionTable) addMerges() {
	t.wrap("merge mustMerge", func(m *machine, a []any, inner runner) any {
		return m.mergeEach(a, inner, func(_, source map[string]any) map[string]any { return source })
	})
	t.wrap("mergeOverwrite mustMergeOverwrite", func(m *machine, a []any, inner runner) any {
		return m.mergeEach(a, inner, m.withoutSkippedEntries)
	})
}

// mergeEach merges one source at a time, since a merge leaves maps of its source in the
// destination, and the next may then write to those.
func (m *machine) mergeEach(arguments []any, merge runner, prepare func(destination, source map[string]any) map[string]any) any {
	result := arguments[0]
	for _, source := range arguments[1:] {
		destination, ok := result.(map[string]any)
		if !ok {
			break
		}
		source := prepare(destination, source.(map[string]any))
		exposed := m.writableInputs(destination, source, nil, 0)
		result = merge(m, []any{destination, source})
		for _, before := range exposed {
			for key, value := range before.entries {
				if old, had := before.copied[key]; !had || !same(old, value) {
					m.recordWrite(before.entries, key)
				}
			}
		}
	}
	return result
}

// snapshot is an input map with a shallow copy of it.
type snapshot struct{ entries, copied map[string]any }

// writableInputs lists the maps of inputs and of includes' arguments to which a merge of source into destination could write.
func (m *machine) writableInputs(destination, source map[string]any, found []snapshot, nesting int) []snapshot {
	if nesting > maxNesting {
		m.exceedNesting()
	}
	isArgument := slices.ContainsFunc(m.argumentMaps, func(given argumentMap) bool { return given.identity == identity(destination) })
	if isArgument || m.tracked[identity(destination)] != nil {
		found = append(found, snapshot{destination, maps.Clone(destination)})
	}
	for key, value := range source {
		from, _ := asMap(value)
		if into, _ := asMap(destination[key]); into != nil && from != nil {
			found = m.writableInputs(into, from, found, nesting+1)
		}
	}
	return found
}

func same(a, b any) bool {
	left, isMap := asMap(a)
	if right, _ := asMap(b); isMap {
		return identity(left) == identity(right)
	}
	return reflect.DeepEqual(a, b)
}

// withoutSkippedEntries returns source without the entries that this Helm version's mergeOverwrite would skip.
func (m *machine) withoutSkippedEntries(destination, source map[string]any) map[string]any {
	kept, copied := source, false
	change := func() map[string]any {
		if !copied {
			kept, copied = maps.Clone(source), true
		}
		return kept
	}
	for key, value := range source {
		from, fromMap := asMap(value)
		into, intoMap := asMap(destination[key])
		switch {
		case value == nil:
			if !m.has(helmver.NullOverwrites) {
				delete(change(), key)
			}
		case fromMap && intoMap:
			if nested := m.withoutSkippedEntries(into, from); identity(nested) != identity(from) {
				change()[key] = nested
			}
		case fromMap && m.truth(destination[key]):
			if !m.has(helmver.MapOverwritesScalar) {
				delete(change(), key)
			}
		}
	}
	return kept
}

// addDeepCopy spares sprig's copy by reflection, which takes milliseconds for a dot with the chart's files in it.
// No template can change those, nor anything else but maps and lists.
func (t functionTable) addDeepCopy() {
	t.wrap("deepCopy mustDeepCopy", func(m *machine, a []any, inner runner) any {
		if _, isMap := asMap(a[0]); !isMap {
			return inner(m, a)
		}
		return deepCopy(a[0])
	})
}

func deepCopy(value any) any {
	if items, isList := value.([]any); isList && items != nil {
		copied := make([]any, len(items))
		for i, item := range items {
			copied[i] = deepCopy(item)
		}
		return copied
	}
	entries, _ := asMap(value)
	if entries == nil {
		return value
	}
	copied := make(map[string]any, len(entries))
	for key, entry := range entries {
		copied[key] = deepCopy(entry)
	}
	return withTypeOf(value, copied)
}
