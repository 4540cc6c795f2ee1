package script

import (
	"errors"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// Slip is a mistake in the text of a shell script.
type Slip struct {
	// Kind is "syntax", "unset" for a variable that nothing sets, or "quoted" for one that single quotes keep as text.
	Kind     string
	Variable string
	Line     int
}

// InlineScript returns the text that a command line gives to a shell, or "". losesRest is set if that is one word, and
// more follow, which the shell keeps as its own arguments.
func InlineScript(line []string) (text string, losesRest bool) {
	for i := 1; i+1 < len(line) && slices.Contains(shells, path.Base(line[0])) && strings.HasPrefix(line[i], "-"); i++ {
		if !strings.HasPrefix(line[i], "--") && strings.Contains(line[i], "c") {
			// The first word after the script only names it.
			for i+2 < len(line) && strings.HasPrefix(line[i+1], "-") {
				i++
			}
			return line[i+1], len(line) > i+2 && !strings.ContainsAny(line[i+1], " \n$")
		}
	}
	return "", false
}

// IsShellFile reports whether a text begins by naming a shell.
func IsShellFile(text string) bool { return shellLine().MatchString(text) }

var shellLine = lazy.Regexp(`^#! ?/\S*(/|env )(ba|a|da)?sh\b`)

// Slips reads a script as Bash does, which takes all that the other shells do.
func Slips(text string) []Slip {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if failure, isSyntax := errors.AsType[syntax.ParseError](err); isSyntax {
		// A shell ends a here-document at the end of the script, and reads the text of an expansion only when it runs.
		if strings.Contains(failure.Text, "here-doc") || !failure.Incomplete && !strings.Contains(failure.Text, "can only") {
			return nil
		}
		return []Slip{{Kind: "syntax", Line: int(failure.Pos.Line())}}
	} else if err != nil {
		return nil
	}
	v := variables{assigned: map[string]bool{}}
	syntax.Walk(file, v.visit)
	return slices.DeleteFunc(v.suspects, func(slip Slip) bool {
		if slip.Kind == "quoted" {
			return !v.assigned[slip.Variable]
		}
		return v.assigned[slip.Variable] || v.setsAny
	})
}

// variables gathers what a script sets and reads.
type variables struct {
	assigned map[string]bool
	suspects []Slip
	// setsAny is set if it runs text that is not at hand.
	setsAny bool
}

// inAddress takes a variable from within a URL, where no later program would expand it.
var inAddress = lazy.Regexp(`^\w+://[\w.:/"-]*\$\{?(\w+)`)

func (v *variables) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Assign:
		if node.Name != nil {
			v.assigned[node.Name.Value] = true
		}
	case *syntax.WordIter:
		v.assigned[node.Name.Value] = true
	case *syntax.BinaryArithm:
		if word, isWord := node.X.(*syntax.Word); isWord {
			v.assigned[word.Lit()] = true
		}
	case *syntax.CallExpr:
		v.noteCall(node)
	case *syntax.ParamExp:
		// By custom the environment's variables are in capitals, and the image may set any of those.
		if node.Param != nil && node.Exp != nil {
			v.assigned[node.Param.Value] = true
		} else if node.Param != nil && ownVariable().MatchString(node.Param.Value) {
			v.suspects = append(v.suspects, Slip{"unset", node.Param.Value, int(node.Pos().Line())})
		}
	case *syntax.SglQuoted:
		if match := inAddress().FindStringSubmatch(node.Value); match != nil {
			v.suspects = append(v.suspects, Slip{"quoted", match[1], int(node.Pos().Line())})
		}
	}
	return true
}

var ownVariable = lazy.Regexp(`^[a-z][a-z0-9_]*$`)

func (v *variables) noteCall(call *syntax.CallExpr) {
	for i, word := range call.Args {
		switch command := call.Args[0].Lit(); {
		case i == 0:
			v.setsAny = v.setsAny || command == "source" || command == "." || command == "eval"
		case slices.Contains([]string{"read", "getopts", "mapfile", "readarray", "printf", "unset"}, command):
			v.assigned[word.Lit()] = true
		}
	}
}
