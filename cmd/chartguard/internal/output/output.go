// Package output writes reports and rules for people and for CI systems.
//
// Most text in a report comes from a chart, and so from a stranger. No format lets it
// become a terminal escape, a command to a CI runner, markup or a link.
//
// It writes only to the writer that it is given, and uses no network. It looks at the disk only to
// find the root of the repository and to resolve links in the paths of findings.
package output

import (
	"fmt"
	"io"

	"github.com/chartguard/chartguard/lint"
)

// Format is a way to write a report.
type Format string

// The formats that other packages name.
const (
	Text     Format = "text"
	JSON     Format = "json"
	SARIF    Format = "sarif"
	Markdown Format = "markdown"
)

var formats = []struct {
	name  Format
	write func(io.Writer, Outcome) error
}{
	{Text, writeText},
	{JSON, writeReportJSON},
	{"github", writeGitHub},
	{SARIF, writeSARIF},
	{"junit", writeJUnit},
	{"gitlab", writeGitLab},
	{Markdown, writeMarkdown},
	{"counts", writeCounts},
}

// Formats lists all formats.
func Formats() []Format {
	var names []Format
	for _, format := range formats {
		names = append(names, format.name)
	}
	return names
}

// Outcome is a report, with what the formats need to know of its run.
type Outcome struct {
	Report *lint.Report
	// Failure is why the run was not completed, if it was not.
	Failure      error
	FailCriteria lint.FailCriteria
	// Quiet leaves out of the text all that does not decide the verdict.
	Quiet bool
	// Verbose has the text show all findings in full, however many charts have some.
	Verbose bool
	// Comparison, if set, is the diff of the change, which the Markdown has after the findings.
	Comparison *lint.Comparison
	// MaxMarkdownBytes, if set, is for a place with less room than a job summary.
	MaxMarkdownBytes int
	// Rules and Version describe the tool in SARIF.
	Rules   []lint.Rule
	Version string
}

// Write writes an outcome in a format. Text is in colour if w is a terminal.
func Write(w io.Writer, name Format, outcome Outcome) error {
	for _, format := range formats {
		if format.name == name {
			return format.write(w, outcome)
		}
	}
	return fmt.Errorf("unknown format %q", name)
}
