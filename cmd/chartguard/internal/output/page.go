package output

import (
	"bytes"
	"io"
	"os"
	"strings"

	"github.com/fatih/color"
	"github.com/mattn/go-colorable"
	"golang.org/x/term"

	"github.com/chartguard/chartguard/lint"
)

// page collects lines for a terminal or a log. What is given to it holds no control
// character but its own colours; page makes sure that no line is a command to a CI runner.
type page struct {
	bytes.Buffer
	coloured bool
	// columns is the width of the terminal, or 0 for a log, whose lines are not wrapped.
	columns int
}

func newPage(w io.Writer) *page {
	p := &page{coloured: isTerminal(w) && os.Getenv("NO_COLOR") == ""}
	if file, isFile := w.(*os.File); isFile {
		p.columns, _, _ = term.GetSize(int(file.Fd())) // What is no terminal has none.
	}
	return p
}

// wrapped breaks a text between its words, for a first line and further ones that each begin at some column.
func (p *page) wrapped(text string, first, further int) []string {
	const narrowest = 60
	if p.columns < narrowest {
		return []string{text}
	}
	lines, room := []string{""}, p.columns-first
	for word := range strings.SplitAfterSeq(text, " ") {
		if last := &lines[len(lines)-1]; widthOf(*last+word) > room && (*last != "" || len(lines) == 1 && first > further) {
			*last, room = strings.TrimRight(*last, " "), p.columns-further
			lines = append(lines, "")
		}
		lines[len(lines)-1] += word
	}
	return lines
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func (p *page) line(text string) {
	p.WriteString(breakLogCommands(text))
	p.WriteByte('\n')
}

// gap sets what follows apart from what came before, if anything did.
func (p *page) gap() {
	if p.Len() > 0 {
		p.WriteByte('\n')
	}
}

func (p *page) paint(text string, attributes ...color.Attribute) string {
	if !p.coloured {
		return text
	}
	brush := color.New(attributes...)
	brush.EnableColor()
	return brush.Sprint(text)
}

func (p *page) paintAs(severity lint.Severity, text string) string {
	switch severity {
	case lint.Error:
		return p.paint(text, color.Bold, color.FgRed)
	case lint.Warning:
		return p.paint(text, color.Bold, color.FgYellow)
	}
	return p.paint(text, color.Bold, color.FgCyan)
}

func (p *page) flush(w io.Writer) error {
	if file, ok := w.(*os.File); ok && p.coloured {
		w = colorable.NewColorable(file) // Older Windows consoles do not read escapes.
	}
	_, err := p.WriteTo(w)
	return err
}
