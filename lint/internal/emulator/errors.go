package emulator

import (
	"fmt"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// ErrorKind says why a render stopped.
type ErrorKind string

// The kinds of Error.
const (
	// Syntax is a template that does not parse.
	Syntax ErrorKind = "syntax"
	// Execution is a template that goes wrong.
	Execution ErrorKind = "execution"
	// Required and Failed are a chart's deliberate refusals, by `required` and by `fail`.
	Required ErrorKind = "required"
	Failed   ErrorKind = "fail"
)

// Error is a render that Helm would refuse.
type Error struct {
	Kind ErrorKind
	// Site is the innermost place, and Template the path of the file that was being rendered.
	Site     Site
	Template string
	// Callers are the includes that lead to Site, from the outermost.
	Callers []Site
	Cause   string
	// Expression is the text at which it went wrong.
	Expression string
	// Function is set if a function was called and refused its arguments.
	Function string
	// Lacks is the trait that this Helm lacks, for a Syntax error that newer Helm versions do not have.
	Lacks helmver.Traits
	// Value is the key that `required` was given or, for `fail`, the last one tested, if it is known.
	Value model.Path

	// HelmText is the message in Helm's form.
	HelmText string
}

func (e *Error) Error() string { return e.HelmText }

// syntaxFaultOn says why a Helm version cannot parse the text, and which trait it lacks for that.
func (p *parsed) syntaxFaultOn(helm helmver.Version) (*syntaxFault, helmver.Traits) {
	if p.fault != nil {
		return p.fault, 0
	}
	var first *featureUse
	for i, use := range p.features {
		if !helm.Has(use.trait) && (first == nil || use.pos < first.pos) {
			first = &p.features[i]
		}
	}
	if first == nil {
		return nil, 0
	}
	cause := "function " + strconv.Quote(first.what) + " not defined"
	switch first.what {
	case syntaxElseWith:
		cause = "unexpected <with> in else"
	case syntaxMultiline:
		cause = "unclosed action"
	}
	return &syntaxFault{line: p.line(first.pos), cause: cause}, first.trait
}

func syntaxErrorAt(f *file, fault *syntaxFault, lacks helmver.Traits) *Error {
	err := &Error{
		Kind: Syntax, Site: Site{f.path, fault.line}, Template: f.path, Cause: fault.cause, Lacks: lacks,
		HelmText: fmt.Sprintf("parse error at (%s:%d): %s", f.name, fault.line, fault.cause),
	}
	if fault.unclosed != "" {
		err.Site.Line, err.Cause = fault.unclosedAt, "this `"+fault.unclosed+"` is never closed"
	}
	return err
}

// fault is the panic by which a template stops.
type fault struct {
	kind  ErrorKind
	cause string
	value *input
	// function is set if one was called and returned the error.
	function string
}

func (m *machine) failf(node parse.Node, format string, args ...any) {
	m.node = node
	panic(fault{kind: Execution, cause: fmt.Sprintf(format, args...)})
}

// maxCallers bounds those of an error, which may come from an endless recursion.
const maxCallers = 12

// explain turns a panic into an error. The machine's frames are as the panic left them.
func (m *machine) explain(recovered any) error {
	var stop fault
	switch recovered := recovered.(type) {
	case *model.LimitError:
		return recovered
	case fault:
		stop = recovered
	default:
		// Like text/template, take a function's panic for its error.
		stop = fault{kind: Execution, cause: fmt.Sprintf("error calling %s: %v", m.calling, recovered), function: m.calling}
	}
	err := &Error{Kind: stop.kind, Site: m.site(), Template: m.output.Path, Cause: stop.cause, Function: stop.function}
	if stop.value != nil && stop.value.inValues {
		err.Value = stop.value.path
	}
	for i := 1; i < min(len(m.frames), maxCallers); i++ {
		if from, call := m.frames[i-1].definition.file, m.frames[i].caller; from != nil && call != nil {
			err.Callers = append(err.Callers, Site{from.path, from.parsed.line(call.Position())})
		}
	}
	if m.node != nil {
		err.Expression = m.node.String()
	}
	if stop.kind == Execution {
		inner := m.frames[len(m.frames)-1].definition
		err.HelmText = fmt.Sprintf("template: %s: executing %q at <%s>: %s", inner.position(m.node), inner.name, err.Expression, stop.cause)
		return err
	}
	outer := m.node
	if len(m.frames) > 1 {
		outer = m.frames[1].caller
	}
	err.HelmText = fmt.Sprintf("execution error at (%s): %s", m.frames[0].definition.position(outer), stop.cause)
	return err
}

func (d *definition) position(node parse.Node) string {
	name := d.name
	if d.file != nil {
		name = d.file.name
	}
	if node == nil {
		return name
	}
	before := d.body.parsed.text[:node.Position()]
	return fmt.Sprintf("%s:%d:%d", name, 1+strings.Count(before, "\n"), len(before)-strings.LastIndexByte(before, '\n')-1)
}
