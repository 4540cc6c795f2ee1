package output

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint"
)

// manyCharts is the number of charts with findings from which the text leaves the details of the milder ones out.
const manyCharts = 4

// byChart returns the findings of each chart as an outcome of its own, with the gravest first.
func (o Outcome) byChart() (charts []Outcome) {
	at := map[string]int{}
	for _, f := range o.Report.Findings {
		if _, isKnown := at[f.Chart]; !isKnown {
			at[f.Chart], charts = len(charts), append(charts, Outcome{Report: &lint.Report{}, FailCriteria: o.FailCriteria})
		}
		report := charts[at[f.Chart]].Report
		report.Findings = append(report.Findings, f)
	}
	slices.SortStableFunc(charts, func(a, b Outcome) int {
		one, other := a.tally(), b.tally()
		return cmp.Or(other.errors-one.errors, other.warnings-one.warnings, other.latent-one.latent)
	})
	return charts
}

func (o Outcome) isAboutManyCharts() bool { return len(o.byChart()) >= manyCharts }

// charts writes a line for each chart that has findings, if there are several.
func (p *page) charts(o Outcome) {
	const mostLines = 20
	charts := o.byChart()
	if len(charts) < 2 {
		return
	}
	shown, widest := charts, 0
	if !o.Verbose {
		shown = charts[:min(len(charts), mostLines)]
	}
	nameOf := func(chart Outcome) string { return OneLine(chart.Report.Findings[0].Chart) }
	for _, chart := range shown {
		widest = max(widest, widthOf(nameOf(chart)))
	}
	p.heading("By chart:")
	for _, chart := range shown {
		p.line("  " + nameOf(chart) + strings.Repeat(" ", widest-widthOf(nameOf(chart))+2) + chart.found())
	}
	if rest := len(charts) - len(shown); rest > 0 {
		p.line("  ... and " + count(rest, "more chart"))
	}
}
