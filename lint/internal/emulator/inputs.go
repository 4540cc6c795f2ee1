package emulator

import (
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// input is a place in what templates are given, such as .Values.image.tag or .Release.Name.
// It has no value of its own: the same places serve every render of a library.
type input struct {
	tree   *inputTree
	id     int
	parent *input
	key    string
	// context is set for the dot of a chart or a subchart.
	context bool
	// inValues is set at and below .Values, where path and setKey name the key.
	inValues bool
	path     model.Path
	setKey   string
	// shared is set for a subchart's values, which its own context holds too.
	shared   atomic.Bool
	children atomic.Pointer[map[string]*input]
}

type inputTree struct {
	root  *input
	mutex sync.Mutex
	count int
}

func newInputTree() *inputTree {
	tree := &inputTree{count: 1}
	tree.root = &input{tree: tree, context: true}
	return tree
}

func (in *input) child(key string) *input {
	if children := in.children.Load(); children != nil {
		if child := (*children)[key]; child != nil {
			return child
		}
	}
	return in.addChild(key, nil)
}

// childAfter returns the same as child. A caller that always asks for one key may pass last, which keeps the previous
// answer so that it need not be looked up again.
func (in *input) childAfter(key string, last *atomic.Pointer[input]) *input {
	if last == nil {
		return in.child(key)
	}
	child := last.Load()
	if child == nil || child.parent != in {
		child = in.child(key)
		last.Store(child)
	}
	return child
}

// addChild makes child, or a new input if that is nil, the one under key, unless there is one already.
func (in *input) addChild(key string, child *input) *input {
	in.tree.mutex.Lock()
	defer in.tree.mutex.Unlock()
	children := map[string]*input{}
	if known := in.children.Load(); known != nil {
		if (*known)[key] != nil {
			return (*known)[key]
		}
		children = maps.Clone(*known)
	}
	if child == nil {
		child = &input{tree: in.tree, id: in.tree.count, parent: in, key: key}
		in.tree.count++
		child.context = in.key == "Subcharts" && in.parent.context
		child.inValues = in.inValues || in.context && key == "Values"
		if in.inValues {
			child.path = in.path.With(key)
			child.setKey = child.path.Key()
		}
	}
	children[key] = child
	in.children.Store(&children)
	return child
}

// subchart returns the context of a subchart, whose .Values and .Release are places of its parent.
func (in *input) subchart(name string) *input {
	context := in.child("Subcharts").child(name)
	context.addChild("Values", in.child("Values").child(name)).shared.Store(true)
	context.addChild("Release", in.child("Release"))
	return context
}

// depth says how much of an input a file depends on.
type depth uint8

const (
	// readValue covers a scalar or a list. Of a map it covers only that it is one.
	readValue depth = iota
	readKeys
	readAll
	depths
)

// read is one dependency of a file: it holds while the input has the same hash.
type read struct {
	input *input
	depth depth
	hash  uint64
}

// inputState is what one render knows of an input. A field is valid only if the tick stored with it is the current one.
type inputState struct {
	value    any
	present  bool
	resolved uint64
	// isConstant is set if value is a map that no render has copied, so that it and all below it never change.
	isConstant bool
	// constantParent is such a map, if value was found in one. foundFor is the input of that search: libraries share machines.
	constantParent map[string]any
	foundFor       *input
	hashes         [depths]uint64
	hashed         [depths]uint64
	recorded       [depths]uint64
	tested         uint64
	// owned is the tick of the render that has its own copy of all below the input.
	owned uint64
	// mapTracked is the tick of the render in which a template got hold of a map here.
	mapTracked uint64
}

// ticks numbers the renders, the files and includes that run and the writes. A number is never used twice,
// so the states of a pooled machine need no clearing.
var ticks atomic.Uint64

// readWithParent marks a map that was reached only through a read of all that lies above it.
// Like all maps below it, it belongs to the render.
var readWithParent = &input{}

func (m *machine) state(in *input) *inputState {
	if in.id >= len(m.states) {
		m.states = append(m.states, make([]inputState, in.id+64-len(m.states))...)
	}
	return &m.states[in.id]
}

func identity(entries map[string]any) unsafe.Pointer {
	return reflect.ValueOf(entries).UnsafePointer()
}

// entry returns what a map holds under a key that was computed, and records the read.
func (m *machine) entry(entries map[string]any, key string) (any, bool) {
	if key == "Chart" {
		m.noteChartObject()
	}
	return m.member(entries, key, nil)
}

// member returns the value of a key in a map, and records the read. It passes last, which may be nil, on to childAfter.
func (m *machine) member(entries map[string]any, key string, last *atomic.Pointer[input]) (any, bool) {
	value, present := entries[key]
	m.source = nil
	at := m.tracked[identity(entries)]
	if at == nil || at == readWithParent {
		return value, present
	}
	if at.context {
		switch key {
		case "Chart", "Files", "Capabilities", "Template":
			// These are the same in all renders that share a variant.
			if key == "Template" {
				m.impure++
			}
			if chart, ok := value.(map[string]any); ok {
				m.tracked[identity(chart)] = readWithParent
			}
			return value, present
		case "Subcharts":
			m.has(helmver.SubchartsObject)
		}
	}
	in := at.childAfter(key, last)
	m.record(in, readValue, value, present)
	if nested, isMap := asMap(value); isMap && nested != nil {
		switch known := m.tracked[identity(nested)]; known {
		case nil:
			nested = maps.Clone(nested)
			value = withTypeOf(value, nested)
			entries[key], m.tracked[identity(nested)] = value, in
		case readWithParent:
			m.tracked[identity(nested)] = in
		case in:
		default:
			m.aliased = true
		}
		m.state(in).mapTracked = m.render
	} else if _, isList := value.([]any); isList && m.state(in).owned != m.render {
		m.state(in).owned = m.render
		value = m.takeOwnership(value, true, 0)
		entries[key] = value
	}
	if in.inValues {
		m.source = in
		if m.trace != nil {
			m.trace.read(in)
		}
	}
	return value, present
}

func (m *machine) readKeys(entries map[string]any) {
	if at := m.tracked[identity(entries)]; at != nil && at != readWithParent {
		m.record(at, readKeys, entries, true)
	}
}

func (m *machine) record(in *input, depth depth, value any, present bool) {
	if state := m.state(in); state.recorded[depth] != m.part.tick {
		state.recorded[depth] = m.part.tick
		m.reads = append(m.reads, read{in, depth, m.hashInput(in, depth, value, present)})
	}
}

// recordFullRead records that all of a value is read, with every input map that it holds.
func (m *machine) recordFullRead(value any) { m.recordFullReadAt(value, 0) }

func (m *machine) recordFullReadAt(value any, nesting int) {
	if nesting > maxNesting {
		m.exceedNesting()
	}
	switch value := value.(type) {
	case string, bool, float64, int, nil:
		return
	case []any:
		m.step(len(value))
		for _, item := range value {
			m.recordFullReadAt(item, nesting+1)
		}
		return
	case *capabilities, *earlyCapabilities:
		if nesting == 0 {
			m.output.readsAllAPIs = true
			m.impure++
			m.has(helmver.ExactVersion)
		}
		return
	}
	entries, ok := asMap(value)
	if !ok {
		return
	}
	if at := m.tracked[identity(entries)]; at != nil && at != readWithParent {
		if at.context || at.key == "Subcharts" {
			m.noteChartObject()
			m.impure++
		}
		m.record(at, readAll, entries, true)
		if state := m.state(at); state.owned != m.render {
			state.owned = m.render
			m.takeOwnership(entries, true, 0)
		}
		if !m.output.Writes {
			return
		}
	}
	m.step(len(entries))
	for _, item := range entries {
		m.recordFullReadAt(item, nesting+1)
	}
}

// withTypeOf returns entries as a chartutil.Values if original is one, since templates can tell the two types apart.
func withTypeOf(original any, entries map[string]any) any {
	if _, named := original.(chartutil.Values); named {
		return chartutil.Values(entries)
	}
	return entries
}

// takeOwnership makes all maps in a value inputs of this render. Renders share the values that they are given,
// and templates may write to them. So a render copies each map when a template first gets hold of it.
// Without copying, the maps that are not inputs yet are taken to be ones that a template has made.
func (m *machine) takeOwnership(value any, copying bool, nesting int) any {
	if nesting > maxNesting {
		m.exceedNesting()
	}
	if list, isList := value.([]any); isList {
		m.step(len(list))
		if copying {
			list = slices.Clone(list)
		}
		for i, item := range list {
			list[i] = m.takeOwnership(item, copying, nesting+1)
		}
		return list
	}
	entries, _ := asMap(value)
	if entries == nil {
		return value
	}
	switch at := m.tracked[identity(entries)]; {
	case at == readWithParent:
		return value
	case at != nil && !copying:
		m.hasStoredMap = true
		return value
	case at == nil && copying:
		entries = maps.Clone(entries)
		fallthrough
	case at == nil:
		m.tracked[identity(entries)] = readWithParent
	}
	m.step(len(entries))
	for key, item := range entries {
		entries[key] = m.takeOwnership(item, copying, nesting+1)
	}
	return withTypeOf(value, entries)
}

// recordWrite records that a map's entry has been changed.
func (m *machine) recordWrite(entries map[string]any, key string) {
	at := m.tracked[identity(entries)]
	if at == nil {
		m.recordArgumentWrite(entries)
		return
	}
	m.takeOwnership(entries[key], false, 0)
	m.hasCycle = m.hasCycle || m.containsItself(entries[key], map[unsafe.Pointer]bool{})
	m.output.Writes = true
	m.writeTick = ticks.Add(1)
	switch {
	case at == readWithParent:
		// .Chart of Helm 4 is among these, and its reads are not recorded.
		m.untracked = m.untracked || entries["IsRoot"] != nil
	case at.context:
		m.untracked = m.untracked || contextMembers[key]
	default:
		in := at.child(key)
		now, _ := asMap(entries[key])
		m.hasReplacedMap = m.hasReplacedMap || m.state(in).mapTracked == m.render && m.tracked[identity(now)] != in
		m.untracked = m.untracked || in.shared.Load()
	}
	// Reads of a map that has moved would be recorded for its old place.
	m.untracked = m.untracked || m.hasReplacedMap && m.hasStoredMap
}

var contextMembers = map[string]bool{
	"Values": true, "Release": true, "Chart": true, "Files": true, "Capabilities": true, "Template": true, "Subcharts": true,
}

// resolve finds the value that an input has now.
func (m *machine) resolve(in *input) (value any, present bool) {
	state := m.state(in)
	if in.parent == nil {
		return state.value, true
	}
	if state.resolved != m.writeTick {
		parent, _ := m.resolve(in.parent)
		entries, _ := asMap(parent)
		inConstant := m.state(in.parent).isConstant
		if state = m.state(in); inConstant && state.foundFor == in && identity(state.constantParent) == identity(entries) {
			// Renders share most of their values, so what an earlier one has found and hashed here still holds.
			for depth, tick := range state.hashed {
				if tick == state.resolved {
					state.hashed[depth] = m.writeTick
				}
			}
		} else {
			state.value, state.present = entries[in.key]
			nested, _ := asMap(state.value)
			state.isConstant = nested != nil && (inConstant || m.tracked[identity(nested)] == nil)
			state.foundFor, state.constantParent = nil, nil
			if inConstant {
				state.foundFor, state.constantParent = in, entries
			}
		}
		state.resolved = m.writeTick
	}
	return state.value, state.present
}
