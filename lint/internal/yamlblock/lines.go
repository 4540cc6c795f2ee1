package yamlblock

import (
	"iter"
	"slices"
	"strings"
)

// content is a line that is neither blank nor a comment.
type content struct {
	// start is where the line begins. indent is -1 if there is no such line.
	start, indent int
	text          string
}

// contentOf returns the first such line of a text.
func contentOf(text string) content {
	start := 0
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimLeft(line, " "); trimmed != "" && trimmed[0] != '\n' && trimmed[0] != '#' {
			return content{start, len(line) - len(trimmed), trimmed}
		}
		start += len(line)
	}
	return content{indent: -1}
}

func isWordStart(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_'
}

// startsKey is false for a tag, a flow collection and all else that could be the value of the line before.
func startsKey(text string) bool {
	return text != "" && (isWordStart(text[0]) || text[0] == '"' || text[0] == '\'')
}

func startsItem(text string) bool { return strings.HasPrefix(text, "- ") }

// hasAnchor reports whether a text may have one. The library's limit on aliases is for a whole document.
func hasAnchor(text string) bool {
	for {
		at := strings.IndexByte(text, '&')
		if at < 0 || at == len(text)-1 {
			return false
		}
		if isWordStart(text[at+1]) && (at == 0 || strings.IndexByte(" \n[{,", text[at-1]) >= 0) {
			return true
		}
		text = text[at+1:]
	}
}

// hasOtherBreaks reports whether something may end the document, or a line where this package sees none.
func hasOtherBreaks(text string) bool {
	return slices.ContainsFunc([]string{"\n---", "\n...", "\n%", "\r", "\u0085", "\u2028", "\u2029"}, func(mark string) bool { return strings.Contains(text, mark) })
}

// entriesAt cuts a text before each line but the first that has an indentation and passes a test.
func entriesAt(text string, indent int, starts func(string) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		from, first := 0, contentOf(text).start
		for at := first; ; {
			length := strings.IndexByte(text[at:], '\n')
			if at += length + 1; length < 0 || at+indent >= len(text) {
				yield(text[from:])
				return
			}
			if text[at+indent] != ' ' && starts(text[at+indent:]) && strings.TrimLeft(text[at:at+indent], " ") == "" {
				if !yield(text[from:at]) {
					return
				}
				from = at
			}
		}
	}
}

// blocks yields each large entry of a map or a list by itself, and the small ones between them in runs.
func blocks(text string, indent int, starts func(string) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		from, at := 0, 0
		flush := func() bool {
			block := text[from:at]
			from = at
			return block == "" || yield(block)
		}
		for entry := range entriesAt(text, indent, starts) {
			if len(entry) >= smallBlock && !flush() {
				return
			}
			if at += len(entry); at-from >= smallBlock && !flush() {
				return
			}
		}
		flush()
	}
}
