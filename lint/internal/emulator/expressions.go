package emulator

import (
	"strings"
	"text/template/parse"
)

// expression evaluates to a value, and leaves in machine.source the input from which that came.
//
// text/template tells two kinds of nothing apart, and so do the expressions. A missing or null
// entry of a map is null: asking it for a field is an error. It becomes nil at the end of a
// pipeline's command, and any field of nil is nil.
type expression func(*machine) any

type null struct{}

func nullToNil(value any) any {
	if _, isNull := value.(null); isNull {
		return nil
	}
	return value
}

func (c *compiler) pipeline(pipe *parse.PipeNode) expression {
	var evaluate expression
	for _, command := range pipe.Cmds {
		evaluate = c.command(command, evaluate)
	}
	for _, variable := range pipe.Decl {
		slot := c.slot(variable.Ident[0])
		if !pipe.IsAssign {
			slot = c.declare(variable.Ident[0])
		}
		if slot < 0 {
			return failing(variable, "undefined variable: "+variable.Ident[0])
		}
		compute := evaluate
		evaluate = func(m *machine) any {
			value := compute(m)
			m.slots[m.base+slot] = operand{value, m.source}
			return value
		}
	}
	return evaluate
}

// command compiles one stage of a pipeline. piped is the stage before, if there is one.
func (c *compiler) command(command *parse.CommandNode, piped expression) expression {
	call := &call{node: command, arguments: command.Args[1:], piped: piped}
	var evaluate expression
	switch first := command.Args[0].(type) {
	case *parse.IdentifierNode:
		return c.function(first.Ident, call)
	case *parse.NilNode:
		return failing(first, "nil is not a command")
	default:
		evaluate = c.operand(first, call)
	}
	return func(m *machine) any { return nullToNil(evaluate(m)) }
}

// operand compiles anything but a function with arguments. Only a method can take those of call.
func (c *compiler) operand(node parse.Node, call *call) expression {
	switch node := node.(type) {
	case *parse.FieldNode:
		return c.fields(node, dot, node.Ident, call)
	case *parse.ChainNode:
		return c.fields(node, c.operand(node.Node, nil), node.Field, call)
	case *parse.VariableNode:
		if len(node.Ident) > 1 {
			return c.fields(node, c.variable(node), node.Ident[1:], call)
		}
	}
	if call.hasArguments() {
		return failing(node, "can't give argument to non-function "+node.String())
	}
	switch node := node.(type) {
	case *parse.VariableNode:
		return c.variable(node)
	case *parse.DotNode:
		return dot
	case *parse.PipeNode:
		return c.pipeline(node)
	case *parse.IdentifierNode:
		return c.function(node.Ident, bareCall(node))
	case *parse.StringNode:
		return constant(node.Text)
	case *parse.BoolNode:
		return constant(node.True)
	case *parse.NumberNode:
		return number(node)
	}
	return constant(nil)
}

func dot(m *machine) any { return m.load(m.dot) }

func (m *machine) load(from operand) any {
	m.source = from.source
	if m.trace != nil && from.source != nil {
		m.trace.read(from.source)
	}
	return from.value
}

func (c *compiler) variable(node *parse.VariableNode) expression {
	slot := c.slot(node.Ident[0])
	if slot < 0 {
		return failing(node, "undefined variable: "+node.Ident[0])
	}
	return func(m *machine) any { return m.load(m.slots[m.base+slot]) }
}

func constant(value any) expression {
	return func(m *machine) any {
		m.source = nil
		return value
	}
}

func failing(node parse.Node, cause string) expression {
	return func(m *machine) any {
		m.failf(node, "%s", cause)
		return nil
	}
}

// number gives an untyped constant the type that its spelling suggests.
func number(node *parse.NumberNode) expression {
	digits := strings.ToLower(node.Text)
	hexOrRune := strings.HasPrefix(digits, "'") || strings.HasPrefix(digits, "0x") && !strings.Contains(digits, "p")
	switch {
	case node.IsComplex:
		return constant(node.Complex128)
	case node.IsFloat && !hexOrRune && strings.ContainsAny(digits, ".ep"):
		return constant(node.Float64)
	case node.IsInt:
		return constant(int(node.Int64))
	}
	return failing(node, node.Text+" overflows int")
}
