package script

import (
	"maps"
	"strings"
)

// state is what is known of the shell at one point, on all paths that lead there. It is never modified once shared.
type state struct {
	// vars holds the variables, and the files that the script has written, under fileKey. Any other variable is Unknown.
	vars map[string]string
	// params are $1 and those after it.
	params []string
	// status is $?.
	status string
	// in is the standard input, and out what has been printed.
	in, out           string
	errexit, pipefail bool
	// ran has a bit for each call that has run on all of the paths.
	ran uint64
}

// bit is 0 from the 65th call on, which is then never certain.
func bit(call int) uint64 { return 1 << call }

// nonZero is the exit status of a failure.
const nonZero = Unknown + "!"

// maxText keeps a script that doubles a text from filling the memory.
const maxText = 256 << 10

func limited(text string) string {
	if len(text) > maxText {
		return Unknown
	}
	return text
}

func fileKey(name string) string { return ">" + name }

func (s *state) with(change func(*state)) *state {
	changed := *s
	change(&changed)
	return &changed
}

func (s *state) set(name, value string) *state {
	return s.with(func(s *state) {
		vars := make(map[string]string, len(s.vars)+1)
		maps.Copy(vars, s.vars)
		vars[name], s.vars = limited(value), vars
	})
}

func (s *state) print(text string) *state {
	if text == "" {
		return s
	}
	return s.with(func(s *state) { s.out = limited(s.out + text) })
}

// merge returns what holds in both states, of which nil is one that cannot be reached.
func merge(a, b *state) *state {
	if a == nil || a == b {
		return b
	} else if b == nil {
		return a
	}
	common := func(x, y string) string {
		if x == y {
			return x
		}
		return Unknown
	}
	m := &state{
		vars: a.vars, params: a.params, status: common(a.status, b.status), in: common(a.in, b.in), out: common(a.out, b.out),
		errexit: a.errexit && b.errexit, pipefail: a.pipefail && b.pipefail, ran: a.ran & b.ran,
	}
	if !maps.Equal(a.vars, b.vars) {
		m.vars = map[string]string{}
		for _, vars := range []map[string]string{a.vars, b.vars} {
			for name := range vars {
				m.vars[name] = Unknown
				if x, both := a.vars[name]; both {
					if y, both := b.vars[name]; both {
						m.vars[name] = common(x, y)
					}
				}
			}
		}
	}
	if strings.Join(a.params, "\x00") != strings.Join(b.params, "\x00") {
		m.params = unknownParams
	}
	return m
}

var unknownParams = []string{Unknown, Unknown, Unknown, Unknown}

// ending is a way in which a statement ends.
type ending int

const (
	succeeded ending = iota
	failed
	broke
	continued
	returnedSuccess
	returnedFailure
	exitedSuccess
	exitedFailure
	endingCount
)

// endings holds the state for each way in which a statement may end. One that never ends has none.
type endings [endingCount]*state

func (e *endings) add(how ending, s *state) { e[how] = merge(e[how], s) }

func (e *endings) addAll(other endings) {
	for how, s := range other {
		e.add(ending(how), s)
	}
}

// take removes an ending, and returns its state with $? set.
func (e *endings) take(how ending) *state {
	s := e[how]
	if e[how] = nil; s == nil || how > failed {
		return s
	}
	return s.with(func(s *state) { s.status = [...]string{succeeded: "0", failed: nonZero}[how] })
}

// next removes the endings after which the next statement runs, and returns their state.
func (e *endings) next() *state { return merge(e.take(succeeded), e.take(failed)) }

// asProcess returns the endings as the parent of a process sees them.
func (e endings) asProcess() endings {
	return endings{
		succeeded: merge(merge(merge(e[succeeded], e[returnedSuccess]), e[exitedSuccess]), merge(e[broke], e[continued])),
		failed:    merge(merge(e[failed], e[returnedFailure]), e[exitedFailure]),
	}
}

// each replaces the state of each ending.
func (e endings) each(change func(*state) *state) endings {
	for how, s := range e {
		if s != nil {
			e[how] = change(s)
		}
	}
	return e
}

func endingWith(status Status, s *state) (e endings) {
	if status != Fails {
		e[succeeded] = s
	}
	if status == Fails || status == Undecided {
		e[failed] = s
	}
	return e
}
