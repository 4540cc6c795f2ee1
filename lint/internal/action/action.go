// Package action finds the actions of a Go template in its text. Unlike text/template/parse, it says where each one
// ends, and it also reads a text that does not parse.
package action

import (
	"strings"
	"unicode"
)

// Action is a part of a template from its opening braces to its closing ones.
type Action struct {
	// Start and End are offsets in the text. End is past the closing braces, or at the text's end if there are none.
	Start, End int
	// Code is what stands between the braces, without the marks for trimming and the space around it. It begins at CodeAt.
	Code   string
	CodeAt int
}

// Scan returns the actions of a text in order, with its comments.
func Scan(text string) (actions []Action) {
	for at := 0; ; {
		open := strings.Index(text[at:], "{{")
		if open < 0 {
			return actions
		}
		start := at + open
		inside := text[start+len("{{"):]
		if len(inside) > 1 && inside[0] == '-' && unicode.IsSpace(rune(inside[1])) {
			inside = inside[1:]
		}
		inside = strings.TrimLeft(inside, spaces)
		codeAt, length := len(text)-len(inside), lengthOfCode(inside)
		code := inside[:length]
		if trimmed, isMarked := strings.CutSuffix(code, "-"); isMarked && strings.TrimRight(trimmed, spaces) != trimmed {
			code = trimmed
		}
		at = min(codeAt+length+len("}}"), len(text))
		actions = append(actions, Action{Start: start, End: at, Code: strings.TrimRight(code, spaces), CodeAt: codeAt})
	}
}

const spaces = " \t\r\n"

// lengthOfCode returns the offset of the first closing braces that are in no string and no comment.
func lengthOfCode(text string) int {
	var quote byte
	from := 0
	if strings.HasPrefix(text, "/*") {
		from = max(strings.Index(text, "*/"), 0)
	}
	for i := from; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			if c == '\\' && quote != '`' {
				i++
			}
		case c == '"' || c == '`' || c == '\'':
			quote = c
		case c == '}' && strings.HasPrefix(text[i:], "}}"):
			return i
		}
	}
	return len(text)
}

// Keyword returns the word with which the code starts, or "" if it starts with anything else.
func (a Action) Keyword() string {
	if end := strings.IndexFunc(a.Code, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }); end >= 0 {
		return a.Code[:end]
	}
	return a.Code
}

// IsComment reports whether the action is a comment.
func (a Action) IsComment() bool { return strings.HasPrefix(a.Code, "/*") }

// Opens reports whether the action needs an `end`.
func (a Action) Opens() bool {
	switch a.Keyword() {
	case "if", "with", "range", "define", "block":
		return true
	}
	return false
}

// Blanked returns the code with a space for each byte inside its strings, so that a search finds only code.
func (a Action) Blanked() string {
	code, quote := []byte(a.Code), byte(0)
	for i := 0; i < len(code); i++ {
		switch c := code[i]; {
		case quote == 0 && (c == '"' || c == '`' || c == '\''):
			quote = c
		case c == quote:
			quote = 0
		case quote != 0:
			if code[i] = ' '; c == '\\' && quote != '`' && i+1 < len(code) {
				i++
				code[i] = ' '
			}
		}
	}
	return string(code)
}

// Body is the text between an action that opens a block, or an `else`, and the next `else` or `end` of that block.
type Body struct{ Start, End int }

// Bodies returns those of some actions, in the order of their starts. One that is never closed ends at its start.
func Bodies(actions []Action) (bodies []Body) {
	var open []int
	for _, a := range actions {
		keyword := a.Keyword()
		if (keyword == "else" || keyword == "end") && len(open) > 0 {
			bodies[open[len(open)-1]].End, open = a.Start, open[:len(open)-1]
		}
		if keyword == "else" || a.Opens() {
			open, bodies = append(open, len(bodies)), append(bodies, Body{a.End, a.End})
		}
	}
	return bodies
}
