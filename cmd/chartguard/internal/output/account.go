package output

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint"
)

const (
	settingsChangedCode = "settings-changed"
	settingsHeading     = "The change alters how it is judged"
)

// settingsChanged returns a line for each config, rule, baseline or ignore comment that the change brings along.
func (o Outcome) settingsChanged() (lines []string) {
	for _, skipped := range o.Report.Skipped {
		if skipped.Code == settingsChangedCode {
			lines = append(lines, skippedLine(skipped))
		}
	}
	return lines
}

// otherSkipped returns the rest of what is listed as skipped.
func (o Outcome) otherSkipped() []lint.Skipped {
	return slices.DeleteFunc(slices.Clone(o.Report.Skipped), func(skipped lint.Skipped) bool { return skipped.Code == settingsChangedCode })
}

func changeLine(change lint.Change) string {
	return joined(": ", OneLine(change.File), OneLine(change.Reason))
}

// uncheckedChanges returns a line for each changed file that was not checked.
func uncheckedChanges(changes []lint.Change) (lines []string) {
	for _, change := range changes {
		if change.Status == lint.NotChecked {
			lines = append(lines, changeLine(change))
		}
	}
	return lines
}

// changes names the changed files that were not checked. The reasons are under skipped.
func (p *page) changes(changes []lint.Change) {
	var names []string
	for _, change := range changes {
		if change.Status == lint.NotChecked {
			names = append(names, OneLine(change.File))
		}
	}
	if len(names) == 0 {
		return
	}
	p.heading("Changed, and not checked:")
	for _, name := range names[:min(len(names), maxEntries)] {
		p.line("  " + name)
	}
	if rest := len(names) - maxEntries; rest > 0 {
		p.line(fmt.Sprintf("  ... and %d more, which --format json lists", rest))
	}
}

// countChanges says how many changed files there are of each status, or nothing if there are none.
func countChanges(changes []lint.Change) string {
	counts := map[lint.ChangeStatus]int{}
	for _, change := range changes {
		counts[change.Status]++
	}
	var parts []string
	for _, status := range []lint.ChangeStatus{lint.Checked, lint.Unaffected, lint.NotChecked} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], strings.ReplaceAll(string(status), "-", " ")))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return fmt.Sprintf(" Of %s: %s.", count(len(changes), "changed file"), strings.Join(parts, ", "))
}

func (p *page) dropped(all []lint.Dropped) {
	if len(all) > 0 {
		p.heading("Dropped or lowered:")
	}
	for _, d := range all {
		p.gap()
		p.droppedFinding(d)
	}
}

func (p *page) droppedFinding(d lint.Dropped) {
	label := "dropped"
	if d.Lowered {
		label = "lowered"
	}
	p.firstLine(d.Finding)
	p.details([]detail{{label, []string{fmt.Sprintf("%s [%s]", OneLine(d.Explanation), OneLine(d.Reason))}}})
}

// otherValues warns of the latent errors that do not fail the run, if there are any.
func (o Outcome) otherValues() string {
	errors, charts := 0, map[string]bool{}
	for _, f := range o.Report.Findings {
		if f.Latent && f.Severity == lint.Error && !o.FailCriteria.Fails(f) {
			errors, charts[f.Chart] = errors+1, true
		}
	}
	switch len(charts) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("Other values break the chart: it has %s, on which --strict would fail.", count(errors, "latent error"))
	}
	return fmt.Sprintf("Other values break %d charts: they have %s, on which --strict would fail.", len(charts), count(errors, "latent error"))
}
