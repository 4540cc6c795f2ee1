package emulator

import (
	"math/rand/v2"
	"slices"
	"sync"
	"text/template/parse"
	"unsafe"

	"github.com/chartguard/chartguard/lint/internal/helmver"
)

// machine is the state of one render.
type machine struct {
	set          *Set
	request      Request
	capabilities any
	steps        int64
	written      int64

	// tracked maps each input map that has been handed out to its place among the inputs.
	tracked map[unsafe.Pointer]*input
	states  []inputState
	// render is this render's tick. writeTick changes with each write to an input.
	render, writeTick uint64
	// untracked is set once a write has made the recorded reads unreliable for the rest of the render.
	untracked bool
	// hasStoredMap is set once a map of the inputs has been written into them, and hasReplacedMap once one has been overwritten.
	hasStoredMap, hasReplacedMap bool
	argumentMaps                 []argumentMap
	// hasCycle is set once a template has written to an input so that it contains itself.
	hasCycle bool

	output *Output
	part   part
	// These go into the output when the file ends.
	reads    []read
	hints    []rawHint
	branches []*branch
	// taken holds, by the id of each branch, the tick of the last part that took it.
	taken []uint64
	// impure counts the uses of what an include's record does not cover, such as .Template, lookup or a random draw.
	impure int
	// aliased is set if the file reached an input map by a second path.
	aliased bool
	random  *rand.Rand
	trace   *trace
	out     []byte

	frames []frame
	dot    operand
	// slots holds the variables of all frames, and base is where those of the current one begin.
	slots []operand
	base  int
	stack []any
	// sources holds the input from which each value on stack came.
	sources []*input
	// source is the input from which the value just evaluated came, if it is known.
	source *input
	// node is what is being evaluated, for errors and notes.
	node parse.Node
	// calling is the function that is running, if any.
	calling string
	// tpls are the strings that tpl is running, innermost last.
	tpls []tplCall
}

// operand is a value with the input from which it came.
type operand struct {
	value  any
	source *input
}

// frame is a template that is running.
type frame struct {
	definition *definition
	// caller is the node in the frame before that called it.
	caller parse.Node
}

var machines = sync.Pool{New: func() any {
	return &machine{tracked: map[unsafe.Pointer]*input{}}
}}

func newMachine(set *Set, request Request) *machine {
	m := machines.Get().(*machine)
	*m = machine{
		set: set, request: request, capabilities: request.Capabilities.forHelm(request.Helm, request.CustomAPIs),
		steps: maxSteps(set.library.limits), render: ticks.Add(1), writeTick: ticks.Add(1),
		tracked: m.tracked, taken: m.taken, states: m.states, reads: m.reads, hints: m.hints, branches: m.branches, out: m.out,
		argumentMaps: m.argumentMaps[:0], frames: m.frames, slots: m.slots, stack: m.stack, sources: m.sources,
	}
	return m
}

func (m *machine) returnToPool() {
	clear(m.tracked)
	machines.Put(m)
}

func (m *machine) begin(f *file, traced bool) *Output {
	m.output = &Output{Name: f.name, Path: f.path, set: m.set, helm: m.request.Helm, seed: m.request.Seed, customAPIs: m.request.CustomAPIs}
	m.aliased, m.random, m.trace = false, nil, nil
	m.hints, m.branches = m.hints[:0], m.branches[:0]
	m.reads, m.out, m.frames, m.slots = m.reads[:0], m.out[:0], m.frames[:0], m.slots[:0]
	m.stack, m.sources = m.stack[:0], m.sources[:0]
	m.beginPart()
	if traced {
		m.trace = &trace{lines: make([]Origin, 1)}
	}
	return m.output
}

// call runs a template with its own dot and variables.
func (m *machine) call(d *definition, dot any, source *input, caller parse.Node) {
	m.step(1)
	if len(m.frames) >= maxDepth {
		m.exceedDepth()
	}
	if d.file != nil {
		m.recordCallee(d)
	}
	b := d.body
	b.once.Do(func() { compileBody(b, m.set.library) })
	outerDot, outerBase := m.dot, m.base
	m.frames = append(m.frames, frame{d, caller})
	m.base = len(m.slots)
	m.slots = slices.Grow(m.slots, b.slots)[:m.base+b.slots]
	m.dot = operand{dot, source}
	m.slots[m.base] = m.dot
	m.calling = ""
	b.run(m)
	m.slots = m.slots[:m.base]
	m.frames = m.frames[:len(m.frames)-1]
	m.dot, m.base, m.node = outerDot, outerBase, caller
}

// capture runs a template and returns what it wrote.
func (m *machine) capture(d *definition, dot any, source *input) string {
	start := len(m.out)
	var unnest func(string)
	if m.trace != nil {
		unnest = m.trace.nest()
	}
	m.call(d, dot, source, m.node)
	text := string(m.out[start:])
	m.out = m.out[:start]
	if unnest != nil {
		unnest(text)
	}
	return text
}

func (m *machine) write(text string) {
	m.out = append(m.out, text...)
	if int64(len(m.out)) > m.set.library.limits.RenderedSize {
		m.exceedSize()
	}
}

// has reports whether this Helm has the trait, and notes that the file depends on that.
func (m *machine) has(trait helmver.Traits) bool {
	if !m.output.Noted.Has(trait) {
		m.output.Noted |= trait
		m.output.Notes = append(m.output.Notes, Note{trait, m.site()})
	}
	return m.request.Helm.Has(trait)
}

// site is the line of the node being evaluated or, within a string given to tpl, of that call.
func (m *machine) site() Site {
	node := m.node
	for _, f := range slices.Backward(m.frames) {
		if file := f.definition.file; file != nil {
			if node == nil {
				return Site{Path: file.path}
			}
			return Site{file.path, file.parsed.line(node.Position())}
		}
		node = f.caller
	}
	return Site{Path: m.output.Path}
}
