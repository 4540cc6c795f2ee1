package script

import (
	"io"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

func (s *state) get(name string) string {
	if value, known := s.vars[name]; known {
		return value
	}
	return Unknown
}

// expander turns the words of one command into text. That runs the commands in $(...), and so moves the state on.
type expander struct {
	runner *runner
	state  *state
	// status is that of the last $(...), which an assignment passes on.
	status Status
}

func (r *runner) expander(s *state) *expander {
	return &expander{runner: r, state: s, status: Succeeds}
}

func (x *expander) config() *expand.Config { return &expand.Config{Env: x, CmdSubst: x.substitute} }

// Get implements [expand.Environ].
func (x *expander) Get(name string) expand.Variable {
	value := x.state.get(name)
	switch position, err := strconv.Atoi(name); {
	case name == "@" || name == "*":
		return expand.Variable{Set: true, Kind: expand.Indexed, List: append([]string{}, x.state.params...)}
	case name == "?":
		value = x.state.status
	case name == "IFS" && !IsKnown(value), err == nil && position > len(x.state.params):
		return expand.Variable{}
	case err == nil && position > 0:
		value = x.state.params[position-1]
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: value}
}

// Each implements [expand.Environ].
func (x *expander) Each(func(string, expand.Variable) bool) {}

func (x *expander) substitute(w io.Writer, substitution *syntax.CmdSubst) error {
	before := x.state
	e := inChild(before, x.runner.condition(before.with(func(s *state) { s.out = "" }), substitution.Stmts...))
	after := merge(e[succeeded], e[failed])
	switch {
	case after == nil:
		after, x.status = before.print(Unknown), Fails
	case e[failed] == nil:
		x.status = Succeeds
	case e[succeeded] == nil:
		x.status = Fails
	default:
		x.status = Undecided
	}
	x.state = after.with(func(s *state) { s.out = before.out })
	_, err := io.WriteString(w, after.out)
	return err
}

// computes reports whether a word does more with a value than pass it on, which would lose the mark of what is unknown.
func computes(word *syntax.Word) (found bool) {
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			return false
		case *syntax.ArithmExp, *syntax.ProcSubst:
			found = true
		case *syntax.ParamExp:
			found = found || node.Length || node.Excl || node.Slice != nil || node.Index != nil || node.Repl != nil
		}
		return !found
	})
	return found
}

// expanded returns what an expansion makes of a word, or Unknown.
func (x *expander) expanded(word *syntax.Word, expansion func(*expand.Config, *syntax.Word) (string, error)) string {
	if word == nil {
		return ""
	}
	if !computes(word) {
		if text, err := expansion(x.config(), word); err == nil {
			return limited(text)
		}
	}
	x.state = forgetArithmetic(x.state, word)
	return Unknown
}

func (x *expander) text(word *syntax.Word) string { return x.expanded(word, expand.Literal) }

func (x *expander) fields(words ...*syntax.Word) (fields []string) {
	for _, word := range words {
		if !computes(word) {
			if more, err := expand.Fields(x.config(), word); err == nil {
				fields = append(fields, more...)
				continue
			}
		}
		fields, x.state = append(fields, Unknown), forgetArithmetic(x.state, word)
	}
	return fields
}

func (x *expander) assign(assign *syntax.Assign) {
	if assign.Name == nil || assign.Naked {
		return
	}
	value := x.text(assign.Value)
	if assign.Append || assign.Array != nil || assign.Index != nil {
		value = Unknown
	}
	x.state = x.state.set(assign.Name.Value, value)
}

// forgetArithmetic makes each variable unknown that arithmetic within a node may change.
func forgetArithmetic(s *state, node syntax.Node) *state {
	syntax.Walk(node, func(node syntax.Node) bool {
		if word, isWord := node.(*syntax.Word); isWord {
			name, _, _ := strings.Cut(word.Lit(), "=")
			if _, isVariable := s.vars[name]; isVariable {
				s = s.set(name, Unknown)
			}
		}
		return true
	})
	return s
}

// redirected runs a statement with its input and output connected.
func (r *runner) redirected(s *state, statement *syntax.Stmt) endings {
	if len(statement.Redirs) == 0 {
		return r.compound(s, statement.Cmd)
	}
	x, in, file, printsErrors := r.expander(s), s.in, "", false
	var socket *Call
	for _, redirect := range statement.Redirs {
		target := x.text(redirect.Word)
		if address, isSocket := strings.CutPrefix(target, "/dev/tcp/"); isSocket {
			socket = &Call{ID: target, Connections: connectionTo(strings.Replace(address, "/", ":", 1), "")}
		}
		switch op := redirect.Op; {
		case op == syntax.Hdoc || op == syntax.DashHdoc:
			in = x.expanded(redirect.Hdoc, expand.Document)
		case op == syntax.WordHdoc:
			in = target
		case op == syntax.RdrIn:
			in = r.read(x.state, target)
		case redirect.N != nil && redirect.N.Value != "1":
			printsErrors = printsErrors || target == "1"
		case op == syntax.AppOut:
			file, x.state = "/dev/null", x.state.set(fileKey(target), Unknown)
		default:
			file = target
		}
	}
	e := endings{succeeded: x.state}
	if socket != nil {
		e = r.call(x.state, socket, "")
	}
	if opened := e.take(succeeded); opened != nil {
		e.addAll(r.compound(opened.with(func(inner *state) { inner.in, inner.out, inner.status = in, "", s.status }), statement.Cmd))
	}
	return e.each(func(after *state) *state {
		printed := after.out
		after = after.with(func(after *state) { after.in, after.out = s.in, s.out })
		switch {
		case file != "":
			return after.set(fileKey(file), printed)
		case printsErrors:
			return after.print(Unknown)
		}
		return after.print(printed)
	})
}

// read returns a file that the script has written or the pod has mounted, or Unknown.
func (r *runner) read(s *state, name string) string {
	if content, written := s.vars[fileKey(name)]; written {
		return content
	}
	if content, mounted := r.container.Files[name]; mounted {
		return content
	}
	return Unknown
}
