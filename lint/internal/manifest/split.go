package manifest

import (
	"strings"
	"unicode"

	"github.com/chartguard/chartguard/lint/internal/helmver"
)

// Piece is one document of a file.
type Piece struct {
	Text string
	// Offset is the number of the file's lines that precede it.
	Offset int
}

// Split cuts a file into documents as a version of Helm does: at each line that begins with "---".
func Split(text string, helm helmver.Version) []Piece {
	var pieces []Piece
	strict := helm.Has(helmver.KeepsSpaceBeforeSeparator)
	offset, counted := 0, 0
	add := func(start, end int, last bool) {
		content := strings.TrimLeftFunc(text[start:end], unicode.IsSpace)
		start = end - len(content)
		if !strict && (!last || !helm.Has(helmver.KeepsTrailingSpace)) {
			content = strings.TrimRightFunc(content, unicode.IsSpace)
		}
		if content != "" {
			offset, counted = offset+strings.Count(text[counted:start], "\n"), start
			pieces = append(pieces, Piece{content, offset})
		}
	}
	// Before the stricter splitter, a separator swallowed the line break that the next one needed.
	skip := func(from int) int {
		if strict {
			return from
		}
		return len(text) - len(strings.TrimLeft(text[from:], " \t\r\n\f"))
	}
	start := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	if strings.HasPrefix(text[start:], "---") {
		start = skip(start + len("---"))
	}
	for {
		next := strings.Index(text[start:], "\n---")
		if next < 0 {
			add(start, len(text), true)
			return pieces
		}
		add(start, start+next+1, false)
		start = skip(start + next + len("\n---"))
	}
}
