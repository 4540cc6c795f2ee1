package output

import (
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/chartguard/chartguard/lint"
)

const noChanges = "No manifest changes."

// DiffFormats lists the formats of a comparison.
func DiffFormats() []Format { return []Format{Text, Markdown, JSON} }

// Diff writes what lint.Diff returns, as text that no terminal or CI runner acts on.
func Diff(w io.Writer, text []byte) error {
	p := newPage(w)
	if len(text) == 0 {
		p.line(noChanges)
	}
	tints := map[byte]color.Attribute{'+': color.FgGreen, '-': color.FgRed, '@': color.Faint, '#': color.Bold}
	for line := range strings.Lines(string(text)) {
		if !strings.Contains("+-@ ", line[:1]) {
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

// Comparison writes one as Markdown or as JSON.
func Comparison(w io.Writer, format Format, c *lint.Comparison) error {
	if format == JSON {
		return writeJSON(w, c)
	}
	_, err := io.WriteString(w, diffMarkdown(c, "##", maxMarkdownBytes))
	return err
}
