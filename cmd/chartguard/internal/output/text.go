package output

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/chartguard/chartguard/lint"
)

const maxSnippetRunes = 160

func writeText(w io.Writer, o Outcome) error {
	p := newPage(w)
	p.report(o)
	return p.flush(w)
}

// report puts what fails the run last, where a terminal or a log leaves the reader.
func (p *page) report(o Outcome) {
	var passing, latent, failing []lint.Finding
	for _, f := range o.Report.Findings {
		switch {
		case o.FailCriteria.Fails(f):
			failing = append(failing, f)
		case f.Latent:
			latent = append(latent, f)
		default:
			passing = append(passing, f)
		}
	}
	if !o.Quiet {
		p.unreached(o.Report.Unreached)
		p.changes(o.Report.Changes)
		p.skipped(o.otherSkipped())
		p.dropped(o.Report.Dropped)
		p.section("Worth knowing:", passing, p.brief)
		p.section(latentHeading(o.FailCriteria)+":", latent, p.brief)
	}
	if lines := o.settingsChanged(); len(lines) > 0 {
		p.heading(settingsHeading + ":")
		for _, line := range lines {
			p.line("  " + line)
		}
	}
	heading := "What fails the run:"
	if p.Len() == 0 {
		heading = ""
	}
	p.section(heading, failing, p.finding)
	verdict, severity := o.verdict()
	p.gap()
	p.line(p.paintAs(severity, verdict+":") + " " + o.found() + ".")
	p.line(p.paint(o.checked(), color.Faint))
	if needed := o.neededCRDs(); needed != "" {
		p.line(p.paint(needed, color.Faint))
	}
	if warning := o.otherValues(); warning != "" {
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
	if at := f.Location; at.Line > 0 && strings.TrimSpace(at.Snippet) != "" {
		snippet := excerpt(strings.TrimRight(at.Snippet, " \t\r\n"), maxSnippetRunes)
		p.line(p.paint(fmt.Sprintf("%6d |", at.Line), color.FgBlue) + " " + snippet)
	}
	p.details(details(f))
}

func (p *page) firstLine(f lint.Finding) {
	severity := OneLine(string(f.Severity))
	if f.Latent {
		severity = "latent " + severity
	}
	if f.New {
		severity = "new " + severity
	}
	p.line(fmt.Sprintf("%s %s %s %s", p.paint(place(site(f))+":", color.Bold), p.paintAs(f.Severity, severity+":"),
		OneLine(f.Message), p.paint("["+OneLine(f.Rule)+"]", color.Faint)))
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
			p.line(strings.TrimRight("  "+margin+line, " "))
			margin = strings.Repeat(" ", labelWidth)
		}
	}
}
