package output

import (
	"io"
	"strings"

	"github.com/chartguard/chartguard/lint"
)

// maxFailureLines leaves a line each for many charts that fail in one run.
const maxFailureLines = 40

// Failure writes why a command failed.
func Failure(stderr io.Writer, err error) {
	p := newPage(stderr)
	margin := p.paintAs(lint.Error, "chartguard:") + " "
	for _, line := range boundedLines(err.Error(), maxFailureLines) {
		p.line(strings.TrimRight(margin+line, " "))
		margin = strings.Repeat(" ", len("chartguard: "))
	}
	_ = p.flush(stderr) // There is nowhere else to say so.
}

func failureText(err error) string {
	return strings.Join(boundedLines(err.Error(), maxFailureLines), "\n")
}

// Warning writes what has gone wrong beside a run, and leaves its verdict as it is.
func Warning(stderr io.Writer, text string) {
	p := newPage(stderr)
	p.line(p.paintAs(lint.Warning, "chartguard:") + " " + OneLine(text))
	_ = p.flush(stderr) // There is nowhere else to say so.
}
