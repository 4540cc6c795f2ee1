package output

import (
	"io"
	"strings"

	"github.com/fatih/color"
)

// Diff writes what lint.Diff returns, as text that no terminal or CI runner acts on.
func Diff(w io.Writer, text []byte) error {
	p := newPage(w)
	if len(text) == 0 {
		p.line("No manifest changes.")
	}
	tints := map[byte]color.Attribute{'+': color.FgGreen, '-': color.FgRed, '@': color.Faint, '#': color.Bold}
	for line := range strings.Lines(string(text)) {
		if line[0] == '#' {
			p.gap()
		}
		shown := escapeControls(strings.TrimSuffix(line, "\n"))
		if tint, hasTint := tints[line[0]]; hasTint {
			shown = p.paint(shown, tint)
		}
		p.line(shown)
	}
	return p.flush(w)
}
