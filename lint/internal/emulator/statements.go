package emulator

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/chartguard/chartguard/lint/internal/helmver"
)

// flow says how a statement ended.
type flow uint8

const (
	onward flow = iota
	broke
	continued
)

type statement func(*machine) flow

// compiler turns one body into closures, and gives each variable a slot.
type compiler struct {
	library *Library
	parsed  *parsed
	// scope holds the names of the variables by slot.
	scope []string
	slots int
}

func compileBody(b *body, library *Library) {
	c := &compiler{library: library, parsed: b.parsed}
	c.declare("$")
	b.run = c.list(b.root)
	b.slots = c.slots
}

func (c *compiler) declare(name string) int {
	c.scope = append(c.scope, name)
	c.slots = max(c.slots, len(c.scope))
	return len(c.scope) - 1
}

// slot returns -1 for a variable that is out of scope, which the parser allows in an else.
func (c *compiler) slot(name string) int {
	for i, known := range slices.Backward(c.scope) {
		if known == name {
			return i
		}
	}
	return -1
}

func (c *compiler) list(list *parse.ListNode) statement {
	if list == nil {
		return func(*machine) flow { return onward }
	}
	outer := len(c.scope)
	statements := make([]statement, len(list.Nodes))
	for i, node := range list.Nodes {
		statements[i] = c.statement(node)
	}
	c.scope = c.scope[:outer]
	if len(statements) == 1 {
		return statements[0]
	}
	return func(m *machine) flow {
		for _, run := range statements {
			if ended := run(m); ended != onward {
				return ended
			}
		}
		return onward
	}
}

func (c *compiler) statement(node parse.Node) statement {
	switch node := node.(type) {
	case *parse.TextNode:
		text := string(node.Text)
		return func(m *machine) flow {
			if m.trace != nil {
				m.trace.text(m, node, text)
			}
			m.write(text)
			return onward
		}
	case *parse.ActionNode:
		return c.action(node)
	case *parse.IfNode:
		return c.condition(&node.BranchNode, false)
	case *parse.WithNode:
		return c.condition(&node.BranchNode, true)
	case *parse.RangeNode:
		return c.loop(&node.BranchNode)
	case *parse.TemplateNode:
		return c.template(node)
	case *parse.BreakNode:
		return func(*machine) flow { return broke }
	case *parse.ContinueNode:
		return func(*machine) flow { return continued }
	}
	return func(*machine) flow { return onward }
}

func (c *compiler) action(node *parse.ActionNode) statement {
	evaluate := c.pipeline(node.Pipe)
	if len(node.Pipe.Decl) > 0 {
		return func(m *machine) flow {
			evaluate(m)
			return onward
		}
	}
	return func(m *machine) flow {
		if m.trace != nil {
			mark := m.trace.mark()
			text := m.print(evaluate(m))
			m.trace.action(m, node, text, mark)
			m.write(text)
			return onward
		}
		m.write(m.print(evaluate(m)))
		return onward
	}
}

func (m *machine) print(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case nil:
		return noValue
	}
	m.recordFullRead(value)
	m.hintGoSyntax(value)
	if pointer := reflect.ValueOf(value); pointer.Kind() == reflect.Pointer && !pointer.IsNil() {
		if _, prints := value.(fmt.Stringer); !prints {
			value = pointer.Elem().Interface()
		}
	}
	return fmt.Sprint(value)
}

func (c *compiler) template(node *parse.TemplateNode) statement {
	argument := func(*machine) any { return nil }
	if node.Pipe != nil {
		argument = c.pipeline(node.Pipe)
	}
	return func(m *machine) flow {
		m.node = node
		called := m.definition(node.Name)
		if called == nil {
			m.failf(node, "template %q not defined", node.Name)
		}
		dot := argument(m)
		m.call(called, dot, m.source, node)
		return onward
	}
}

func (c *compiler) condition(node *parse.BranchNode, setsDot bool) statement {
	outer := len(c.scope)
	evaluate := c.pipeline(node.Pipe)
	then, otherwise, sides := c.list(node.List), c.list(node.ElseList), c.sidesOf(node)
	c.scope = c.scope[:outer]
	return func(m *machine) flow {
		if m.trace != nil {
			defer m.trace.popGuards(len(m.trace.guards))
		}
		value := m.guard(evaluate)
		source := m.source
		if !m.recordBranch(sides, m.test(value, source)) {
			return otherwise(m)
		}
		if !setsDot {
			return then(m)
		}
		outer := m.dot
		m.dot = operand{value, source}
		ended := then(m)
		m.dot = outer
		return ended
	}
}

// guard evaluates the condition of an if, a with or a range.
func (m *machine) guard(evaluate expression) any {
	if m.trace == nil {
		return evaluate(m)
	}
	mark := m.trace.mark()
	value := evaluate(m)
	m.trace.guards = append(m.trace.guards, m.trace.since(mark))
	return value
}

// test returns the truth of a value, and leaves a hint if it is a key of the values.
func (m *machine) test(value any, source *input) bool {
	if source != nil {
		m.hint(Tested, source, "")
	}
	return m.truth(value)
}

func (m *machine) truth(value any) bool {
	switch value := value.(type) {
	case bool:
		return value
	case string:
		return value != ""
	case nil, null:
		return false
	}
	if entries, ok := asMap(value); ok {
		m.readKeys(entries)
		return len(entries) > 0
	}
	truth, _ := template.IsTrue(value)
	return truth
}

// loop is a range that is being compiled.
type loop struct {
	node            *parse.BranchNode
	index, element  int
	body, otherwise statement
}

func (c *compiler) loop(node *parse.BranchNode) statement {
	outer := len(c.scope)
	evaluate := c.pipeline(node.Pipe)
	l, sides := loop{node: node, index: -1, element: -1}, c.sidesOf(node)
	if declared := node.Pipe.Decl; len(declared) > 0 {
		l.element = c.slot(declared[len(declared)-1].Ident[0])
		if len(declared) > 1 {
			l.index = c.slot(declared[0].Ident[0])
		}
	}
	l.body, l.otherwise = c.list(node.List), c.list(node.ElseList)
	c.scope = c.scope[:outer]
	return func(m *machine) flow {
		if m.trace != nil {
			defer m.trace.popGuards(len(m.trace.guards))
		}
		value := m.guard(evaluate)
		if m.node = node.Pipe; node.Pipe.IsAssign {
			m.has(helmver.RangeAssigns)
		}
		outer := m.dot
		ran := l.over(m, value)
		m.dot = outer
		if !m.recordBranch(sides, ran) && l.otherwise(m) == continued {
			return continued
		}
		return onward
	}
}

// iterate runs the body once, and reports whether the loop goes on.
func (l *loop) iterate(m *machine, index, element any, source *input) bool {
	m.step(1)
	if element == nil {
		element = null{}
	}
	m.dot = operand{element, source}
	if l.element >= 0 {
		m.slots[m.base+l.element] = m.dot
	}
	if l.index >= 0 {
		m.slots[m.base+l.index] = operand{value: index}
	}
	return l.body(m) != broke
}

// over runs the loop, and reports whether there was anything to run it on.
func (l *loop) over(m *machine, value any) bool {
	if entries, ok := asMap(value); ok {
		m.readKeys(entries)
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if element, _ := m.entry(entries, key); !l.iterate(m, key, element, m.source) {
				break
			}
		}
		return len(entries) > 0
	}
	reflected := reflect.Indirect(reflect.ValueOf(value))
	switch kind := reflected.Kind(); {
	case kind == reflect.Invalid:
		return false
	case kind == reflect.Slice || kind == reflect.Array:
		for i := 0; i < reflected.Len() && l.iterate(m, i, reflected.Index(i).Interface(), nil); i++ {
			continue
		}
		return reflected.Len() > 0
	case kind == reflect.Map:
		keys := reflected.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for i := 0; i < len(keys) && l.iterate(m, keys[i].Interface(), reflected.MapIndex(keys[i]).Interface(), nil); i++ {
			continue
		}
		return len(keys) > 0
	case reflected.CanInt() && m.has(helmver.RangeInt):
		if l.index >= 0 {
			m.failf(l.node.Pipe, "can't use %v to iterate over more than one variable", value)
		}
		for count := range reflected.Seq() {
			if !l.iterate(m, nil, count.Interface(), nil) {
				break
			}
		}
		return reflected.Int() > 0
	}
	m.failf(l.node.Pipe, "range can't iterate over %v", value)
	return false
}
