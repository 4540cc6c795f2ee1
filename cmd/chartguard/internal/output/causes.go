package output

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint"
)

// sameCause is the note of a related place that has a finding of its own in the other formats.
const sameCause = "has the same cause"

// cause is what findings share if one edit, or the same edit in several places, mends them all.
type cause struct {
	rule, chart, release, message, when string
	severity                            lint.Severity
}

// byCause joins the findings that differ only in their object and place, and keeps their order.
func byCause(findings []lint.Finding) []lint.Finding {
	var joined []lint.Finding
	firstOf := map[cause]int{}
	for _, f := range findings {
		message := f.Message
		if f.Object.Name != "" {
			message = strings.Replace(message, objectName(f.Object), "", 1)
		}
		key := cause{f.Rule, f.Chart, f.Release, message, conditions(f.When), f.Severity}
		if at, known := firstOf[key]; known {
			joined[at].Related = append(slices.Clip(joined[at].Related), lint.Related{Object: f.Object, Location: f.Location, Note: sameCause})
		} else {
			firstOf[key], joined = len(joined), append(joined, f)
		}
	}
	return joined
}
