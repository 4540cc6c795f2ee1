package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// This file finds the lines of a chart's templates that a change touches, and those of them that no render has reached.

// nameIn returns the name of a chart's file in its folder. That of a chart in the working folder is ".", and "main:." in a revision.
func nameIn(chart *render.Chart, file string) string {
	if chart.Path == "." || strings.HasSuffix(chart.Path, ":.") {
		return strings.TrimPrefix(file, strings.TrimSuffix(chart.Path, "."))
	}
	return strings.TrimPrefix(file, chart.Path+"/")
}

// touchedLines returns the numbers of the lines that a change removes from each template, and of those that it adds.
func touchedLines(old, current *render.Chart) (removed, added map[string][]int) {
	removed, added = map[string][]int{}, map[string][]int{}
	sides := map[string]*[2]emulator.Template{}
	for i, chart := range []*render.Chart{old, current} {
		for _, template := range chart.Templates() {
			if name := nameIn(chart, template.Path); !strings.HasSuffix(name, "NOTES.txt") && !chart.IsForeignFile(template.Path) {
				sides[name] = cmp.Or(sides[name], new([2]emulator.Template))
				sides[name][i] = template
			}
		}
	}
	for _, both := range sides {
		if both[0].Text == both[1].Text {
			continue
		}
		for _, change := range difflib.NewMatcher(slices.Collect(strings.Lines(both[0].Text)), slices.Collect(strings.Lines(both[1].Text))).GetOpCodes() {
			for line := change.I1; change.Tag != 'e' && line < change.I2; line++ {
				removed[both[0].Path] = append(removed[both[0].Path], line+1)
			}
			for line := change.J1; change.Tag != 'e' && line < change.J2; line++ {
				added[both[1].Path] = append(added[both[1].Path], line+1)
			}
		}
	}
	return removed, added
}

// unreachedLines lists, by file, the lines of the conditions behind which no render has reached some touched lines.
func unreachedLines(chart *render.Chart, coverage *emulator.Coverage, touched map[string][]int) map[string][]string {
	lines, coveredTo := map[string][]string{}, map[string]int{}
	for _, branch := range chart.Branches(coverage) {
		file := branch.Site.Path
		if !branch.Reached && branch.Last > coveredTo[file] && slices.ContainsFunc(touched[file], func(line int) bool { return line >= branch.First && line <= branch.Last }) {
			lines[file], coveredTo[file] = append(lines[file], fmt.Sprint(branch.Site.Line)), branch.Last
		}
	}
	return lines
}

func (s *session) noteUnreached(lines map[string][]string) {
	for _, file := range slices.Sorted(maps.Keys(lines)) {
		s.result.Skip(model.SkipNotReached, file, "none of the values that were tried reaches what changes below line %s", strings.Join(lines[file], ", "))
	}
}
