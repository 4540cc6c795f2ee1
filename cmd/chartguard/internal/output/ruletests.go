package output

import (
	"fmt"
	"io"

	"github.com/chartguard/chartguard/lint"
)

// RuleTests writes the tests that fail or print, and counts all.
func RuleTests(w io.Writer, tests []lint.RuleTest) error {
	p, failed := newPage(w), 0
	for _, test := range tests {
		if test.Failure != "" {
			failed++
			p.line(place(test.Location) + ": " + p.paintAs(lint.Error, OneLine(test.Name)+" fails:") + " " + OneLine(test.Failure))
		} else if len(test.Printed) > 0 {
			p.line(place(test.Location) + ": " + OneLine(test.Name) + " passes")
		}
		for _, line := range test.Printed {
			p.line("  " + OneLine(line))
		}
	}
	p.gap()
	if failed > 0 {
		p.line(fmt.Sprintf("%s %d of %s.", p.paintAs(lint.Error, "Failed:"), failed, count(len(tests), "test")))
	} else {
		p.line(p.paintAs(lint.Note, "Passed:") + " " + count(len(tests), "test") + ".")
	}
	return p.flush(w)
}

// Printed writes what the user's rules have printed.
func Printed(stderr io.Writer, lines []string) {
	p := newPage(stderr)
	for _, line := range lines {
		p.line(OneLine(line))
	}
	_ = p.flush(stderr) // There is nowhere else to say so.
}
