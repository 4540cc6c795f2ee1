package emulator

import (
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// shallowFunctions hand their arguments on without walking through all of them. So they work on a map
// that contains itself, which a chart makes by putting $ into its values. Printing such a map never ends.
var shallowFunctions = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for name := range strings.FieldsSeq("merge mustMerge mergeOverwrite mustMergeOverwrite list tuple append mustAppend prepend mustPrepend " +
		"concat omit pick pluck values first mustFirst last mustLast rest mustRest initial mustInitial reverse mustReverse dig") {
		names[name] = true
	}
	return names
})

// readArgument records that a function reads all of an argument. That cannot be done for one that contains
// itself, so nothing more of such a render is reused.
func (m *machine) readArgument(function string, argument any) {
	if !m.hasCycle || !shallowFunctions()[function] || !m.containsItself(argument, map[unsafe.Pointer]bool{}) {
		m.recordFullRead(argument)
		return
	}
	m.untracked = true
	m.copyInputs(argument, map[unsafe.Pointer]bool{})
}

// containsItself searches a value. open holds true for the maps on the way to it, and false for those that are done.
func (m *machine) containsItself(value any, open map[unsafe.Pointer]bool) bool {
	if list, isList := value.([]any); isList {
		m.step(len(list))
		return slices.ContainsFunc(list, func(item any) bool { return m.containsItself(item, open) })
	}
	entries, _ := asMap(value)
	if isOpen, seen := open[identity(entries)]; entries == nil || seen {
		return isOpen
	}
	m.step(len(entries))
	open[identity(entries)] = true
	for _, item := range entries {
		if m.containsItself(item, open) {
			return true
		}
	}
	open[identity(entries)] = false
	return false
}

// copyInputs gives this render its own copy of each input map in a value, as takeOwnership does for one without cycles.
func (m *machine) copyInputs(value any, seen map[unsafe.Pointer]bool) {
	if list, isList := value.([]any); isList {
		for _, item := range list {
			m.copyInputs(item, seen)
		}
	}
	entries, _ := asMap(value)
	if entries == nil || seen[identity(entries)] {
		return
	}
	seen[identity(entries)] = true
	m.step(len(entries))
	for key := range entries {
		item, _ := m.member(entries, key, nil)
		m.copyInputs(item, seen)
	}
}
