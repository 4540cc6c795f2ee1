// Package script works out what a container's command does: what it connects to, what it asks of the API server, and
// whether it can succeed.
//
// Nothing is executed. [Container.Run] follows every path through the shell's syntax tree, and asks its caller how each
// connection and request turns out. So "does this pod wait for that Service?" becomes "can its script succeed while
// that Service is down?", however the loop is written. What is not understood may succeed or fail, and prints [Unknown].
package script

import (
	"fmt"
	"hash/maphash"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// Unknown stands in a text for a part that is known only at run time.
const Unknown = "\uE000"

// IsKnown reports whether all of a text is known.
func IsKnown(text string) bool { return !strings.Contains(text, Unknown) }

// Container is what a container runs.
type Container struct {
	// Image is the last part of the image's name. It stands for the entrypoint if Command is empty.
	Image         string
	Command, Args []string
	// Env holds the variables that are known to be set. The image may set others.
	Env map[string]string
	// Files holds the mounted files by their absolute paths.
	Files map[string]string
}

// Call is a command that reaches beyond its container.
type Call struct {
	Connections []Connection
	Requests    []Request
	// Certain is set if the container cannot succeed without running it, and Repeated if it stands in a loop.
	Certain, Repeated bool
	// ID is the same for the same command in each run of a container.
	ID string
}

// Status is how a command turns out.
type Status int

// The statuses.
const (
	Undecided Status = iota
	Succeeds
	Fails
	// FindsNothing is a success that prints nothing, as that of listing what does not exist.
	FindsNothing
)

// Outcome is what may happen when a container runs.
type Outcome struct {
	// Calls are those that may run, in order. They may hold a Secret's data: never put their text into a fact.
	Calls []*Call
	// Programs are the command lines that may run, other than those of the shell, its usual tools and kubectl.
	Programs   []string
	MaySucceed bool
	// Endless is set if it cannot succeed, and may run for ever.
	Endless bool
	// Background is set if it starts a process that it does not wait for.
	Background bool
}

// Run follows the container's command, and asks statusOf how each call turns out. A nil statusOf leaves all undecided.
func (c *Container) Run(statusOf func(*Call) Status) Outcome {
	r := &runner{container: c, statusOf: statusOf}
	ends := r.command(&state{vars: maps.Clone(c.Env), in: Unknown}, c.commandLine()).asProcess()
	if r.lost {
		return Outcome{Calls: r.calls, Programs: r.programs, MaySucceed: true}
	}
	success := ends[succeeded]
	for i, call := range r.calls {
		call.Certain = success != nil && success.ran&bit(i) != 0
	}
	return Outcome{Calls: r.calls, Programs: r.programs, MaySucceed: success != nil, Endless: success == nil && r.hangs, Background: r.background}
}

var variableReference = lazy.Regexp(`\$\$|\$\(([-.\w]+)\)`)

// Expand replaces $(NAME) as the kubelet does in a command, its arguments and a variable's value.
func Expand(text string, env map[string]string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	return variableReference().ReplaceAllStringFunc(text, func(reference string) string {
		name := strings.Trim(reference, "$()")
		switch value, known := env[name]; {
		case name == "":
			return "$"
		case known:
			return limited(value)
		case name == strings.ToUpper(name):
			// It may come from a Secret that was not seen. A name in lower case is rather a command for the shell.
			return Unknown
		}
		return reference
	})
}

// commandLine returns what the kubelet starts. Without a command that is the image's entrypoint, which is guessed.
func (c *Container) commandLine() []string {
	line := slices.Concat(c.Command, c.Args)
	for i := range line {
		line[i] = Expand(line[i], c.Env)
	}
	if len(c.Command) > 0 || len(line) == 0 {
		return line
	}
	switch first := path.Base(line[0]); {
	case line[0] == "-c", line[0] == "-ec":
		return append([]string{"sh"}, line...)
	case len(line) == 1 && strings.ContainsAny(line[0], " \n"):
		return []string{"sh", "-c", line[0]}
	case slices.Contains(shells, first), slices.Contains(kubectls, first), clients[first] != nil, path.IsAbs(line[0]):
		return line
	case strings.Contains(c.Image, "kubectl"):
		return append([]string{"kubectl"}, line...)
	}
	return append([]string{c.Image}, line...)
}

// Digest is the same for containers whose scripts run alike. It leaves out the variables and files that a command
// cannot be using, since a chart's settings change those far more often than the command.
func (c *Container) Digest(seed maphash.Seed) uint64 {
	text := c.Image + strings.Join(slices.Concat([]string{fmt.Sprint(len(c.Command))}, c.Command, c.Args), "\x00")
	used := text + " KUBECONFIG PGHOST MYSQL_HOST"
	for name, value := range c.Env {
		if strings.Contains(text, name) {
			used += " " + value
		}
	}
	readsFiles := false
	for name := range c.Files {
		readsFiles = readsFiles || strings.Contains(used, path.Base(name)) || strings.Contains(used, path.Dir(name)+"/")
	}
	// A sum does not depend on the order of the entries.
	digest := maphash.String(seed, text)
	for name, value := range c.Env {
		if readsFiles || strings.Contains(used, name) {
			digest += maphash.Comparable(seed, [2]string{name, value})
		}
	}
	for name, content := range c.Files {
		if readsFiles {
			digest += maphash.Comparable(seed, [2]string{name, content})
		}
	}
	return digest
}
