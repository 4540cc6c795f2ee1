package script

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var shells = []string{"sh", "bash", "ash", "dash"}

// wrappers run the command that follows their own options. Each has the options that take a value.
var wrappers = map[string]string{
	"env": "-u", "nohup": "", "sudo": "-u", "time": "", "nice": "-n", "tini": "", "dumb-init": "", "busybox": "",
	"timeout": "-s -k -t --signal --kill-after", "xargs": "-n -I -P -L -d",
}

// filters print nothing if they read nothing.
var filters = []string{"awk", "base64", "cut", "head", "jq", "sed", "sort", "tail", "tee", "tr", "uniq"}

func (r *runner) simple(s *state, call *syntax.CallExpr) endings {
	x := r.expander(s)
	args := x.fields(call.Args...)
	for _, assign := range call.Assigns {
		x.assign(assign)
	}
	if len(args) == 0 {
		return endingWith(x.status, x.state)
	}
	return r.command(x.state, args).each(func(after *state) *state {
		// A variable before a command is set for that command alone.
		for _, assign := range call.Assigns {
			after = after.set(assign.Name.Value, s.get(assign.Name.Value))
		}
		return after
	})
}

// command runs a command whose words are expanded.
func (r *runner) command(s *state, args []string) endings {
	if len(args) == 0 {
		return endingWith(Undecided, s)
	}
	if body, isFunction := r.functions[args[0]]; isFunction {
		return r.function(s, body, args[1:])
	}
	if e, isBuiltin := r.builtin(s, args[0], args[1:]); isBuiltin {
		return e
	}
	if text := r.read(s, args[0]); text != Unknown && isShellScript(args[0], text) {
		line, _, _ := strings.Cut(text, "\n")
		return r.shell(s, text, args[1:], strings.HasPrefix(line, "#!") && strings.Contains(line, " -e"))
	}
	return r.program(s, path.Base(args[0]), args[1:])
}

func isShellScript(name, text string) bool {
	if line, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(line, "#!") {
		return slices.ContainsFunc(strings.Fields(line), func(word string) bool { return slices.Contains(shells, path.Base(word)) })
	}
	return strings.HasSuffix(name, ".sh")
}

// builtin runs a command that changes the shell itself.
func (r *runner) builtin(s *state, name string, args []string) (e endings, isBuiltin bool) {
	switch name {
	case "exit", "return":
		e = endingWith(equal(append(args, s.status)[0], "0"), s)
		if name == "exit" {
			return endings{exitedSuccess: e[succeeded], exitedFailure: e[failed]}, true
		}
		return endings{returnedSuccess: e[succeeded], returnedFailure: e[failed]}, true
	case "break", "continue":
		r.lost = r.lost || len(args) > 0 && args[0] != "1"
		e[map[string]ending{"break": broke, "continue": continued}[name]] = s
	case "exec":
		if len(args) == 0 {
			return endings{succeeded: s}, true
		}
		e = r.command(s, args).asProcess()
		return endings{exitedSuccess: e[succeeded], exitedFailure: e[failed]}, true
	case "set":
		e[succeeded] = s.with(func(s *state) { s.setOptions(args) })
	case "shift":
		count, _ := strconv.Atoi(append(args, "1")[0])
		e[succeeded] = s.with(func(s *state) { s.params = s.params[min(max(count, 0), len(s.params)):] })
	case "read", "unset", "getopts", "mapfile", "readarray":
		for _, variable := range args {
			s = s.set(variable, Unknown)
		}
		e = endingWith(Undecided, s)
	case "eval":
		e = r.sourceIfKnown(s, strings.Join(args, " "))
	case "source", ".":
		e = r.sourceIfKnown(s, r.read(s, append(args, "")[0]))
		e.add(succeeded, e.take(returnedSuccess))
		e.add(failed, e.take(returnedFailure))
	case "trap":
		// A handler that exits decides the status, whatever led there.
		r.lost = r.lost || len(args) > 1 && (strings.Contains(args[0], "exit 0") || r.functions[args[0]] != nil && slices.Contains(args, "ERR"))
		e[succeeded] = s
	case "kill":
		e = endings{succeeded: s, failed: s, exitedSuccess: s}
	default:
		return e, false
	}
	return e, true
}

func (r *runner) sourceIfKnown(s *state, text string) endings {
	if text == Unknown {
		return endingWith(Undecided, s.print(Unknown))
	}
	return r.source(s, text)
}

// setOptions takes the options of set, or of a shell, and returns the arguments after them.
func (s *state) setOptions(args []string) []string {
	for len(args) > 0 && len(args[0]) > 1 && strings.ContainsAny(args[0][:1], "-+") {
		option, on := args[0], args[0][0] == '-'
		if args = args[1:]; option == "--" {
			s.params = args
			break
		} else if strings.HasPrefix(option, "--") {
			continue
		}
		long := ""
		if strings.Contains(option, "o") && len(args) > 0 {
			long, args = args[0], args[1:]
		}
		if strings.Contains(option, "e") || long == "errexit" {
			s.errexit = on
		}
		if long == "pipefail" {
			s.pipefail = on
		}
	}
	return args
}

// shell runs a text in a new shell.
func (r *runner) shell(s *state, text string, params []string, errexit bool) endings {
	outer := r.tested
	r.tested = 0
	defer func() { r.tested = outer }()
	return inChild(s, r.sourceIfKnown(s.with(func(s *state) { s.params, s.errexit, s.status = params, errexit, "0" }), text))
}

func (r *runner) startShell(s *state, args []string) endings {
	options := &state{}
	rest := options.setOptions(args)
	inline := slices.ContainsFunc(args[:len(args)-len(rest)], func(option string) bool {
		return strings.HasPrefix(option, "-") && !strings.HasPrefix(option, "--") && strings.Contains(option, "c")
	})
	child := s.with(func(s *state) { s.pipefail = options.pipefail })
	switch {
	case len(rest) == 0:
		return r.shell(child, s.in, nil, options.errexit)
	case inline:
		// The first argument after the text is $0.
		return r.shell(child, rest[0], rest[min(2, len(rest)):], options.errexit)
	}
	return r.shell(child, r.read(s, rest[0]), rest[1:], options.errexit)
}

// program runs anything but a function, a builtin that changes the shell, or a script.
func (r *runner) program(s *state, name string, args []string) endings {
	if valued, isWrapper := wrappers[name]; isWrapper {
		return r.wrapped(s, name, afterOptions(args, valued))
	}
	if slices.Contains(shells, name) {
		return r.startShell(s, args)
	}
	if e, isLocal := r.local(s, name, args); isLocal {
		return e
	}
	call, output := &Call{ID: name + " " + strings.Join(args, " ")}, Unknown
	switch {
	case !slices.Contains(kubectls, name):
		if !slices.Contains(r.programs, call.ID) {
			r.programs = append(r.programs, call.ID)
		}
		call.Connections, call.Requests = connectionsOf(name, args, s), awaitedBy(name, args)
	case !IsKnown(s.get("KUBECONFIG")):
		call.Requests, output = kubectl(args, func(file string) string {
			if file == "-" {
				call.ID += s.in
				return s.in
			}
			return r.read(s, file)
		})
	}
	if len(call.Connections)+len(call.Requests) == 0 {
		return endingWith(Undecided, s.print(output))
	}
	e := r.call(s, call, output)
	// curl prints the status 000 if there was no answer.
	if failure := e[failed]; failure != nil && strings.Contains(call.ID, "{http_code}") {
		e[failed] = failure.print("000")
	}
	return e
}

func (r *runner) wrapped(s *state, wrapper string, args []string) endings {
	switch wrapper {
	case "env":
		for len(args) > 0 && strings.Contains(args[0], "=") {
			name, value, _ := strings.Cut(args[0], "=")
			s, args = s.set(name, value), args[1:]
		}
	case "timeout":
		if len(args) > 0 && strings.ContainsAny(args[0][:min(1, len(args[0]))], "0123456789") || len(args) > 0 && !IsKnown(args[0]) {
			args = args[1:]
		}
		e := r.command(s, args)
		if e[failed] == nil {
			e[failed] = s.print(Unknown)
		}
		return e
	case "xargs":
		e := endings{succeeded: s}
		if len(args) > 0 && s.in != "" {
			e.addAll(r.command(s, append(slices.Clone(args), Unknown)))
		}
		return e
	}
	return r.command(s, args)
}

// local runs the programs whose result follows from their input.
func (r *runner) local(s *state, name string, args []string) (e endings, isLocal bool) {
	switch text := strings.Join(args, " "); {
	case name == "sleep" && (text == "infinity" || text == "inf"), name == "tail" && strings.EqualFold(text, "-f /dev/null"):
		r.hangs = true
		return e, true
	case name == "true", name == ":", name == "sleep":
		return endings{succeeded: s}, true
	case name == "false":
		return endings{failed: s}, true
	case name == "echo" && !strings.HasPrefix(text, "-"):
		return endings{succeeded: s.print(text + "\n")}, true
	case name == "echo", name == "printf":
		return endings{succeeded: s.print(Unknown)}, true
	case name == "test":
		return endingWith(decide(args), s), true
	case name == "[":
		return endingWith(decide(args[:max(len(args)-1, 0)]), s), true
	case name == "cat" && text == "":
		return endings{succeeded: s.print(s.in)}, true
	case name == "cat":
		return endingWith(Undecided, s.print(r.read(s, text))), true
	case s.in != "":
		return endingWith(Undecided, s.print(Unknown)), name == "grep" || slices.Contains(filters, name)
	case name == "grep" && slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") && strings.Contains(arg, "c") }):
		return endings{failed: s.print("0\n")}, true
	case name == "grep":
		return endings{failed: s}, true
	case name == "wc":
		return endings{succeeded: s.print("0\n")}, true
	}
	return endingWith(Undecided, s), slices.Contains(filters, name)
}

// call asks how a call turns out. It prints output if it succeeds.
func (r *runner) call(s *state, call *Call, output string) endings {
	at := slices.IndexFunc(r.calls, func(known *Call) bool { return known.ID == call.ID })
	if at < 0 {
		at, r.calls = len(r.calls), append(r.calls, call)
	}
	r.calls[at].Repeated = r.calls[at].Repeated || r.loops > 0
	s = s.with(func(s *state) { s.ran |= bit(at) })
	status := Undecided
	if r.statusOf != nil {
		status = r.statusOf(r.calls[at])
	}
	e := endingWith(status, s)
	if e[succeeded] != nil && status != FindsNothing {
		e[succeeded] = s.print(output)
	}
	return e
}
