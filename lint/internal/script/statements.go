package script

import (
	"maps"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A script past one of these limits is not followed further, and may succeed.
const (
	maxSteps = 20000
	maxDepth = 16
	// maxUnrolled is the longest list over which a for loop is followed item by item.
	maxUnrolled = 32
)

// runner follows one run of a container.
type runner struct {
	container *Container
	statusOf  func(*Call) Status
	calls     []*Call
	programs  []string
	functions map[string]*syntax.Stmt
	// locals are the variables that the running function has declared as its own.
	locals []string
	// tested counts the conditions around the statement. Within one, set -e does nothing.
	tested, loops, depth, steps int
	// lost is set once the script does what cannot be followed.
	lost, hangs, background bool
}

// source runs a text in the current shell.
func (r *runner) source(s *state, text string) endings {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if r.depth++; err != nil || r.depth > maxDepth {
		r.lost = true
		return endings{}
	}
	defer func() { r.depth-- }()
	return r.list(s, file.Stmts)
}

func (r *runner) list(s *state, statements []*syntax.Stmt) endings {
	e := endings{succeeded: s}
	for i, statement := range statements {
		if i > 0 {
			s = e.next()
		} else {
			e = endings{}
		}
		e.addAll(r.statement(s, statement))
	}
	return e
}

// condition runs statements whose failure is tested, and so does not end the shell.
func (r *runner) condition(s *state, statements ...*syntax.Stmt) endings {
	r.tested++
	defer func() { r.tested-- }()
	return r.list(s, statements)
}

func (r *runner) statement(s *state, statement *syntax.Stmt) endings {
	if r.steps++; r.steps > maxSteps {
		r.lost = true
	}
	if s == nil || r.lost {
		return endings{}
	}
	switch {
	case statement.Background:
		r.background = true
		r.redirected(s, statement)
		return endings{succeeded: s}
	case statement.Negated:
		r.tested++
		e := r.redirected(s, statement)
		r.tested--
		e[succeeded], e[failed] = e[failed], e[succeeded]
		return e
	}
	e := r.redirected(s, statement)
	if failure := e[failed]; failure != nil && failure.errexit && r.tested == 0 && obeysErrexit(statement.Cmd) {
		e.add(exitedFailure, e.take(failed))
	}
	return e
}

// obeysErrexit is false for a compound command, which set -e ends only through a command inside it.
func obeysErrexit(command syntax.Command) bool {
	switch command := command.(type) {
	case *syntax.CallExpr, *syntax.Subshell, *syntax.TestClause:
		return true
	case *syntax.BinaryCmd:
		return command.Op == syntax.Pipe || command.Op == syntax.PipeAll
	}
	return false
}

func (r *runner) compound(s *state, command syntax.Command) endings {
	switch command := command.(type) {
	case *syntax.CallExpr:
		return r.simple(s, command)
	case *syntax.Block:
		return r.list(s, command.Stmts)
	case *syntax.Subshell:
		return inChild(s, r.list(s, command.Stmts))
	case *syntax.BinaryCmd:
		return r.binary(s, command)
	case *syntax.IfClause:
		return r.branch(s, command)
	case *syntax.CaseClause:
		return r.choose(s, command)
	case *syntax.WhileClause:
		return r.loop(s, command.Do, func(s *state) endings {
			e := r.condition(s, command.Cond...)
			if command.Until {
				e[succeeded], e[failed] = e[failed], e[succeeded]
			}
			return e
		})
	case *syntax.ForClause:
		return r.iterate(s, command)
	case *syntax.TestClause:
		x := r.expander(s)
		status := x.test(command.X)
		return endingWith(status, x.state)
	case *syntax.DeclClause:
		return r.declare(s, command)
	case *syntax.FuncDecl:
		if r.functions == nil {
			r.functions = map[string]*syntax.Stmt{}
		}
		if command.Name != nil {
			r.functions[command.Name.Value] = command.Body
		}
		return endings{succeeded: s}
	case *syntax.TimeClause:
		if command.Stmt != nil {
			return r.statement(s, command.Stmt)
		}
	case nil:
		return endings{succeeded: s}
	}
	return endingWith(Undecided, forgetArithmetic(s, command))
}

// inChild returns the endings of a child process, which leaves its parent only its output and its files.
func inChild(parent *state, e endings) endings {
	return e.asProcess().each(func(child *state) *state {
		after := parent.with(func(s *state) { s.out, s.ran = child.out, child.ran })
		for name, content := range child.vars {
			if strings.HasPrefix(name, fileKey("")) && parent.vars[name] != content {
				after = after.set(name, content)
			}
		}
		return after
	})
}

func (r *runner) binary(s *state, command *syntax.BinaryCmd) endings {
	if command.Op == syntax.Pipe || command.Op == syntax.PipeAll {
		return r.pipe(s, command)
	}
	e, goesOn := r.condition(s, command.X), succeeded
	if command.Op == syntax.OrStmt {
		goesOn = failed
	}
	e.addAll(r.statement(e.take(goesOn), command.Y))
	return e
}

func (r *runner) pipe(s *state, command *syntax.BinaryCmd) (e endings) {
	first := inChild(s, r.condition(s.with(func(s *state) { s.out = "" }), command.X))
	written := merge(first[succeeded], first[failed])
	// A writer that never ends is stopped when its reader does.
	if written == nil {
		written = s.print(Unknown)
	}
	reader := written.with(func(reader *state) { reader.in, reader.out = written.out, s.out })
	if command.Op == syntax.PipeAll {
		reader.in = Unknown
	}
	e = inChild(s, r.condition(reader, command.Y))
	if s.pipefail && first[failed] != nil {
		if e.add(failed, e[succeeded]); first[succeeded] == nil {
			e[succeeded] = nil
		}
	}
	return e
}

func (r *runner) branch(s *state, clause *syntax.IfClause) endings {
	if clause == nil {
		return endings{succeeded: s}
	}
	e := r.condition(s, clause.Cond...)
	yes, no := e.take(succeeded), e.take(failed)
	if yes != nil {
		e.addAll(r.list(yes, clause.Then))
	}
	if no != nil {
		e.addAll(r.branch(no, clause.Else))
	}
	return e
}

func (r *runner) choose(s *state, clause *syntax.CaseClause) (e endings) {
	x := r.expander(s)
	word := x.text(clause.Word)
	for _, item := range clause.Items {
		status := Fails
		for _, pattern := range item.Patterns {
			status = either(status, matches(word, x.text(pattern)))
		}
		if status != Fails {
			e.addAll(r.list(x.state, item.Stmts))
		}
		if status == Succeeds && item.Op == syntax.Break {
			return e
		}
	}
	e.add(succeeded, x.state)
	return e
}

// loop repeats a body until a further round would show nothing new. goesOn succeeds if there is another round.
func (r *runner) loop(s *state, body []*syntax.Stmt, goesOn func(*state) endings) (e endings) {
	r.loops++
	for round := 0; s != nil && !r.lost; round++ {
		now := goesOn(s)
		entered := now.take(succeeded)
		e.add(succeeded, now.take(failed))
		if entered != nil {
			now.addAll(r.list(entered, body))
		}
		again := merge(now.next(), now.take(continued))
		e.add(succeeded, now.take(broke))
		e.addAll(now)
		// The second round may find what the first has made.
		if again == nil || round > 0 && maps.Equal(merge(s, again).vars, s.vars) {
			r.hangs = r.hangs || again != nil && e[succeeded] == nil
			break
		}
		s = merge(s, again)
	}
	r.loops--
	return e
}

func (r *runner) iterate(s *state, clause *syntax.ForClause) (e endings) {
	list, overWords := clause.Loop.(*syntax.WordIter)
	if !overWords {
		return r.loop(forgetArithmetic(s, clause.Loop), clause.Do, func(s *state) endings { return endingWith(Undecided, s) })
	}
	x, items := r.expander(s), s.params
	if list.InPos.IsValid() {
		items = x.fields(list.Items...)
	}
	if s = x.state; len(items) > maxUnrolled || !IsKnown(strings.Join(items, "")) || strings.ContainsAny(strings.Join(items, ""), "*?") {
		return r.loop(s.set(list.Name.Value, Unknown), clause.Do, func(s *state) endings { return endingWith(Undecided, s) })
	}
	if len(items) > 1 {
		r.loops++
		defer func() { r.loops-- }()
	}
	e[succeeded] = s
	var left *state
	for _, item := range items {
		if s = merge(e.next(), e.take(continued)); s != nil {
			e.addAll(r.list(s.set(list.Name.Value, item), clause.Do))
		}
		left = merge(left, e.take(broke))
	}
	e.add(succeeded, merge(left, e.take(continued)))
	return e
}

// function runs one of the script's own functions.
func (r *runner) function(s *state, body *syntax.Stmt, args []string) endings {
	if r.depth++; r.depth > maxDepth {
		r.lost = true
	}
	outer := r.locals
	r.locals = nil
	e := r.statement(s.with(func(s *state) { s.params = args }), body)
	e.add(succeeded, e.take(returnedSuccess))
	e.add(failed, e.take(returnedFailure))
	e = e.each(func(after *state) *state {
		for _, name := range r.locals {
			after = after.set(name, s.get(name))
		}
		return after.with(func(after *state) { after.params = s.params })
	})
	r.depth, r.locals = r.depth-1, outer
	return e
}

func (r *runner) declare(s *state, clause *syntax.DeclClause) endings {
	x := r.expander(s)
	for _, assign := range clause.Args {
		if assign.Name != nil && clause.Variant.Value == "local" {
			r.locals = append(r.locals, assign.Name.Value)
		}
		x.assign(assign)
	}
	return endings{succeeded: x.state}
}
