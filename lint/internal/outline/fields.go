package outline

import (
	"bytes"
	"unicode"

	"github.com/chartguard/chartguard/lint/internal/lazy"
)

var kindLine = lazy.Regexp(`^kind: "?(\w+)`)

// fieldOn returns the name of the field with which a line starts, in a list's item or not, or else nil.
func fieldOn(line []byte) []byte {
	name, rest, found := bytes.Cut(bytes.TrimPrefix(bytes.TrimLeft(line, " -"), []byte(`"`)), []byte(":"))
	name = bytes.TrimSuffix(name, []byte(`"`))
	isOdd := func(r rune) bool { return r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if !found || len(name) == 0 || bytes.ContainsFunc(name, isOdd) || len(rest) > 0 && !unicode.IsSpace(rune(rest[0])) {
		return nil
	}
	return name
}

// passText records a template's literal text.
func (r *reader) passText(text []byte) {
	r.texts = append(r.texts, text)
	if bytes.Contains(text, []byte("kind: ")) {
		if match := kindLine().FindSubmatch(text[bytes.LastIndex(text, []byte("\nkind: "))+1:]); match != nil {
			r.kind = string(match[1])
		}
	}
	trimmed := bytes.TrimSpace(text)
	if r.call.printsSurely = r.call.printsSurely || len(trimmed) > 0; len(trimmed) > 0 && len(r.call.pieces) < maxPieces {
		r.call.emit(constant(string(trimmed)).under(r.when))
	}
}

// fieldName returns the name of the field into which the current action prints, or "" if the text does not show it.
// That is the field on the action's own line or, for a block, the last one that is open at its indentation.
func (r *reader) fieldName() (name string, amongItems bool) {
	indent, isOwnLine, passedContent := r.indent, r.texts != nil && r.texts[len(r.texts)-1] != nil, false
	for line := range r.linesBackward {
		if line == nil {
			passedContent = true
			continue
		}
		margin, depth := len(line)-len(bytes.TrimLeft(line, " ")), len(line)-len(bytes.TrimLeft(line, " -"))
		field, isOpen := fieldOn(line), bytes.HasSuffix(bytes.TrimSpace(line), []byte(":"))
		switch {
		case isOwnLine && field != nil && (isOpen || r.indent < 0):
			return string(field), false
		case isOwnLine && depth < len(line) && r.indent < 0:
			return "", false // It is a part of a longer text.
		case isOwnLine && indent < 0:
			indent = margin
		case margin == len(line) || line[margin] == '#':
		case margin == indent && depth > margin:
			amongItems = true
		case margin > indent:
			passedContent = true
		case field != nil && isOpen && (amongItems || depth < indent || !passedContent):
			return string(field), amongItems
		default:
			return "", amongItems
		}
		isOwnLine = false
	}
	return "", amongItems
}

// linesBackward goes through the last lines of the literal text, from the current one, each up to its first action.
// It yields nil for an action that prints.
func (r *reader) linesBackward(yield func([]byte) bool) {
	const maxLines = 200
	lines := 0
	for i := len(r.texts) - 1; i >= 0; i-- {
		if r.texts[i] == nil && !yield(nil) {
			return
		}
		for text := r.texts[i]; len(text) > 0; lines++ {
			start := bytes.LastIndexByte(text, '\n')
			if start < 0 && i > 0 {
				break
			}
			if lines == maxLines || !yield(text[start+1:]) {
				return
			}
			text = text[:max(start, 0)]
		}
	}
}
