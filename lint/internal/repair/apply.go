package repair

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/chartguard/chartguard/lint/internal/action"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
)

// Apply returns a file with some edits made, and all else as it was: its encoding, its byte order mark and the ends of
// its lines. The edits count lines and columns in the text as it is, and must not overlap.
func Apply(data []byte, edits []model.TextEdit) ([]byte, error) {
	text, encode := textfile.Open(data)
	lineEnd := "\n"
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		lineEnd = "\r\n"
	}
	var edited strings.Builder
	done := 0
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), byStart) {
		start, end := offsetOf(text, edit.Line, edit.Column), offsetOf(text, edit.EndLine, edit.EndColumn)
		if start < done || end < start {
			return nil, fmt.Errorf("%s:%d: the edit does not fit the file", edit.File, edit.Line)
		}
		edited.WriteString(text[done:start] + strings.ReplaceAll(edit.Text, "\n", lineEnd))
		done = end
	}
	if !bytes.Equal(encode(text), data) {
		return nil, fmt.Errorf("%s is not valid UTF-16, and so cannot be edited", edits[0].File)
	}
	return encode(edited.String() + text[done:]), nil
}

func byStart(a, b model.TextEdit) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) }

// offsetOf returns -1 for a place that the text lacks.
func offsetOf(text string, line, column int) (offset int) {
	for ; line > 1; line-- {
		length := strings.IndexByte(text[offset:], '\n')
		if length < 0 {
			return -1
		}
		offset += length + 1
	}
	for ; column > 1; column-- {
		letter, size := utf8.DecodeRuneInString(text[offset:])
		if size == 0 || letter == '\n' {
			return -1
		}
		offset += size
	}
	return offset
}

// Touch reports whether two edits have a line of one file in common.
func Touch(a, b model.TextEdit) bool {
	return a.File == b.File && a.Line <= b.EndLine && b.Line <= a.EndLine
}

// Diff returns a unified diff of two states of a file. It has no context, since the lines around may hold secrets.
// If the changed lines may too, it hides what follows their keys.
func Diff(path string, old, edited []byte, isPrivate bool) string {
	lines := func(data []byte) []string {
		text, _ := textfile.Open(data)
		return slices.Collect(strings.Lines(text))
	}
	before, after := lines(old), lines(edited)
	var diff strings.Builder
	write := func(sign string, lines []string) {
		for _, line := range lines {
			if key, _, isField := strings.Cut(line, ": "); isPrivate && isField {
				line = key + ": " + hidden + "\n"
			} else if isPrivate && len(action.Scan(line)) == 0 && !strings.HasSuffix(strings.TrimSpace(line), ":") {
				line = hidden + "\n"
			}
			if !strings.HasSuffix(line, "\n") {
				line += "\n\\ No newline at end of file\n"
			}
			diff.WriteString(sign + line)
		}
	}
	fmt.Fprintf(&diff, "--- a/%s\n+++ b/%[1]s\n", path)
	for _, change := range difflib.NewMatcherWithJunk(before, after, false, nil).GetOpCodes() {
		if change.Tag != 'e' {
			fmt.Fprintf(&diff, "@@ -%s +%s @@\n", hunkRange(change.I1, change.I2), hunkRange(change.J1, change.J2))
			write("-", before[change.I1:change.I2])
			write("+", after[change.J1:change.J2])
		}
	}
	return diff.String()
}

const hidden = "[redacted]"

// hunkRange names an empty range by the line before it.
func hunkRange(from, to int) string { return fmt.Sprintf("%d,%d", min(from+1, to), to-from) }
