package output

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"

	"github.com/chartguard/chartguard/lint"
)

const (
	proseWidth   = 96
	maxRuleLines = 80
)

// Rules lists rules as JSON or, in any other format, as a table.
func Rules(w io.Writer, format Format, rules []lint.Rule) error {
	if format == JSON {
		return writeJSON(w, list(rules))
	}
	width := 0
	for _, rule := range rules {
		width = max(width, len(OneLine(rule.ID)))
	}
	p := newPage(w)
	for _, rule := range rules {
		severity := fmt.Sprintf("%-*s", len(lint.Warning), OneLine(string(rule.Severity)))
		p.line(fmt.Sprintf("%-*s  %s  %s", width, OneLine(rule.ID), p.paintAs(rule.Severity, severity), OneLine(rule.Title)))
	}
	return p.flush(w)
}

// Explain writes all that is known of a rule.
func Explain(w io.Writer, rule lint.Rule) error {
	p := newPage(w)
	p.line(p.paint(OneLine(rule.ID)+": "+OneLine(rule.Title), color.Bold))
	p.line("Gravest severity: " + p.paintAs(rule.Severity, OneLine(string(rule.Severity))))
	for _, section := range ruleSections(rule) {
		p.heading(section.label)
		for _, line := range section.lines {
			p.line(strings.TrimRight("  "+line, " "))
		}
	}
	return p.flush(w)
}

func ruleSections(rule lint.Rule) []detail {
	evidence := map[string]string{
		"proved":   "Proved: this rule's fixtures fail on a real control plane.",
		"reasoned": "Reasoned: only a real kubelet or a cloud could show this failure, so it was not reproduced.",
	}
	return nonEmpty([]detail{
		{"What happens", wrap(rule.Description)},
		{"Symptom", boundedLines(rule.Symptom, maxRuleLines)},
		{"This fails", boundedLines(rule.Example, maxRuleLines)},
		{"Fix", wrap(rule.Fix)},
		{"This works", boundedLines(rule.Cure, maxRuleLines)},
		{"Evidence", wrap(evidence[rule.Evidence])},
	})
}

// wrap breaks the lines of prose that are too long to read.
func wrap(text string) []string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		column := 0
		for word := range strings.SplitAfterSeq(line, " ") {
			length := utf8.RuneCountInString(word)
			if column > 0 && column+length > proseWidth {
				out.WriteByte('\n')
				column = 0
			}
			out.WriteString(word)
			column += length
		}
	}
	return boundedLines(out.String(), maxRuleLines)
}
