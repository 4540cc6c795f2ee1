package output

import (
	"fmt"
	"io"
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

func (p *page) report(o Outcome) {
	declared, latent := o.split()
	for _, f := range declared {
		p.gap()
		p.finding(f)
	}
	if len(latent) > 0 {
		p.heading(latentHeading(o.FailCriteria))
	}
	for _, f := range latent {
		p.gap()
		if o.FailCriteria.Fails(f) {
			p.finding(f)
		} else {
			p.firstLine(f)
			p.details(briefDetails(f))
		}
	}
	if len(o.Report.Skipped) > 0 {
		p.heading("Skipped:")
	}
	for _, skipped := range o.Report.Skipped {
		p.line("  " + skippedLine(skipped))
	}
	if len(o.Report.Unreached) > 0 {
		p.heading("Branches that no render took:")
	}
	for _, branch := range o.Report.Unreached {
		p.line("  " + joined("  ", place(branch.Location)+": "+OneLine(branch.Side), cut(OneLine(branch.Location.Snippet), maxSnippetRunes)))
	}
	verdict, severity := o.verdict()
	p.gap()
	p.line(p.paintAs(severity, verdict+":") + " " + o.found() + ".")
	p.line(p.paint(o.checked(), color.Faint))
}

func latentHeading(criteria lint.FailCriteria) string {
	if criteria.Strict {
		return "Latent, with other values, release names or Helm versions:"
	}
	return "Latent, with other values, release names or Helm versions (these fail only --strict):"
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
