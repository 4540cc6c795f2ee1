package output

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/fatih/color"
	"golang.org/x/text/width"

	"github.com/chartguard/chartguard/lint"
)

const maxSnippetRunes = 160

// continued stands before the further lines of a message.
const continued = "    "

func writeText(w io.Writer, o Outcome) error {
	p := newPage(w)
	p.report(o)
	return p.flush(w)
}

// report has what breaks first, and then what is worth knowing. With several charts it ends with a tally of them, and
// gives each finding that does not fail the run one line.
func (p *page) report(o Outcome) {
	var failing, breaking, notes []lint.Finding
	for _, f := range o.Report.Findings {
		switch {
		case o.FailCriteria.Fails(f):
			failing = append(failing, f)
		case f.Severity == lint.Note:
			notes = append(notes, f)
		default:
			breaking = append(breaking, f)
		}
	}
	p.fixed(o.Report.Fixed)
	if lines := o.settingsChanged(); len(lines) > 0 {
		p.heading(settingsHeading + ":")
		for _, line := range lines {
			p.line("  " + line)
		}
	}
	heading := "What fails the run:"
	if p.Len() == 0 && (o.Quiet || len(breaking)+len(notes)+len(o.Report.Skipped) == 0) {
		heading = ""
	}
	p.section(heading, failing, p.finding)
	if !o.Quiet {
		p.passing(o, breaking, notes)
		p.dropped(o.Report.Dropped)
		p.unreached(o.Report.Unreached)
		p.changes(o.Report.Changes)
		p.skipped(o.otherSkipped())
		p.charts(o)
	}
	p.conclusion(o)
}

// passing writes the findings that do not fail the run. The log of a CI job has room for all.
func (p *page) passing(o Outcome, breaking, notes []lint.Finding) {
	declared := slices.DeleteFunc(slices.Clone(breaking), func(f lint.Finding) bool { return f.Latent })
	latent := slices.DeleteFunc(breaking, func(f lint.Finding) bool { return !f.Latent })
	if o.Verbose || !o.isAboutManyCharts() {
		p.section(latentHeading(o.FailCriteria)+":", latent, p.brief)
		p.section("Worth knowing:", slices.Concat(declared, notes), p.brief)
		return
	}
	const mostLines = 20
	slices.SortStableFunc(latent, func(a, b lint.Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
	all := byCause(slices.Concat(declared, latent))
	if len(all) > 0 {
		p.heading("What does not fail the run:")
	}
	for _, f := range all[:min(len(all), mostLines)] {
		p.firstLine(f)
	}
	if rest := len(all) - min(len(all), mostLines); rest+len(notes) > 0 {
		var hidden []string
		if rest > 0 {
			hidden = append(hidden, count(rest, "further finding"))
		}
		if len(notes) > 0 {
			hidden = append(hidden, count(len(notes), "note"))
		}
		p.gap()
		p.line(fmt.Sprintf("Not shown: %s. Name a chart, or give --verbose.", strings.Join(hidden, " and ")))
	}
}

func (p *page) conclusion(o Outcome) {
	verdict, severity := o.verdict()
	p.gap()
	p.line(p.paintAs(severity, verdict+":") + " " + o.found() + ".")
	p.line(p.paint(o.checked(), color.Faint))
	if needed := o.neededCRDs(); needed != "" {
		p.line(p.paint(needed, color.Faint))
	}
	if warning := joined(" ", o.otherValues(), o.mendable()); warning != "" {
		p.line(p.paintAs(lint.Warning, warning))
	}
}

func (p *page) section(heading string, findings []lint.Finding, write func(lint.Finding)) {
	if len(findings) > 0 && heading != "" {
		p.heading(heading)
	}
	for _, f := range byCause(findings) {
		p.gap()
		write(f)
	}
}

func (p *page) brief(f lint.Finding) {
	p.firstLine(f)
	p.source(f.Location)
	p.details(briefDetails(f))
}

func (p *page) skipped(all []lint.Skipped) {
	if len(all) > 0 {
		p.heading("Skipped:")
	}
	count := map[string]int{}
	for _, skipped := range all {
		if count[skipped.Code]++; count[skipped.Code] <= maxEntries {
			p.line("  " + skippedLine(skipped))
		}
	}
	for _, code := range slices.Sorted(maps.Keys(count)) {
		if rest := count[code] - maxEntries; rest > 0 {
			p.line(fmt.Sprintf("  ... and %d more of the kind %s, which --format json lists", rest, OneLine(code)))
		}
	}
}

func (p *page) unreached(branches []lint.Branch) {
	if len(branches) > 0 {
		p.heading("Branches that no render took:")
	}
	for _, branch := range branches {
		p.line("  " + joined("  ", place(branch.Location)+": "+OneLine(branch.Side), cut(OneLine(branch.Location.Snippet), maxSnippetRunes)))
	}
}

func skippedLine(skipped lint.Skipped) string {
	return joined(": ", OneLine(skipped.Chart), OneLine(skipped.Reason))
}

func (p *page) heading(text string) {
	p.gap()
	p.line(p.paint(text, color.Bold, color.Underline))
}

func (p *page) finding(f lint.Finding) {
	p.firstLine(f)
	p.source(f.Location)
	p.details(details(f))
}

// source writes the line of a place, and underlines its span unless that is all of it.
func (p *page) source(at lint.Location) {
	whole := strings.TrimRight(at.Snippet, " \t\r\n")
	if at.Line == 0 || strings.TrimSpace(whole) == "" {
		return
	}
	shown, letters := excerpt(whole, maxSnippetRunes), []rune(whole)
	p.line(p.paint(fmt.Sprintf("%6d |", at.Line), color.FgBlue) + " " + shown)
	// An escape or a cut would move the span.
	if at.Column == 0 || at.EndLine != at.Line || at.EndColumn-1 > len(letters) || shown != strings.ReplaceAll(whole, "\t", " ") {
		return
	}
	if before, span := string(letters[:at.Column-1]), string(letters[at.Column-1:at.EndColumn-1]); span != strings.TrimSpace(whole) {
		p.line(p.paint("       |", color.FgBlue) + " " + strings.Repeat(" ", widthOf(before)) + p.paint(strings.Repeat("^", max(widthOf(span), 1)), color.FgRed))
	}
}

// widthOf returns the number of a terminal's cells that a text fills.
func widthOf(text string) (cells int) {
	for _, letter := range text {
		if kind := width.LookupRune(letter).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			cells++
		}
		cells++
	}
	return cells
}

func (p *page) firstLine(f lint.Finding) {
	severity := OneLine(string(f.Severity))
	if f.Latent {
		severity = "latent " + severity
	}
	if f.New {
		severity = "new " + severity
	}
	at, message := place(site(f)), OneLine(f.Message)
	if f.Location.Column > 0 {
		at += fmt.Sprint(":", f.Location.Column)
	}
	lines := p.wrapped(message, widthOf(at+": "+severity+": "), len(continued))
	lines[0] = p.paint(at+":", color.Bold) + " " + p.paintAs(f.Severity, severity+":") + " " + lines[0]
	lines[len(lines)-1] += " " + p.paint("["+OneLine(f.Rule)+"]", color.Faint)
	p.line(lines[0])
	for _, line := range lines[1:] {
		p.line(continued + line)
	}
}

func (p *page) details(all []detail) {
	const labelWidth = len("assumes: ")
	for _, d := range all {
		tint := color.FgBlue
		if d.label == "fix" {
			tint = color.FgGreen
		}
		margin := p.paint(fmt.Sprintf("%-*s", labelWidth, d.label+":"), tint)
		for _, line := range d.lines {
			parts := []string{line}
			// Flags are there to be pasted, and rendered lines to be compared.
			if d.label != "when" && d.label != renderedLabel {
				parts = p.wrapped(line, len("  ")+labelWidth, len("  ")+labelWidth)
			}
			for _, part := range parts {
				p.line(strings.TrimRight("  "+margin+part, " "))
				margin = strings.Repeat(" ", labelWidth)
			}
		}
	}
}
