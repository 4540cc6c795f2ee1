package output

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint"
)

// tally counts a report's findings. Latent ones count under no severity, unless a change brings them.
type tally struct{ errors, warnings, notes, latent, failing int }

func (o Outcome) tally() tally {
	var t tally
	for _, f := range o.Report.Findings {
		switch {
		case f.Latent && !f.New:
			t.latent++
		case f.Severity == lint.Error:
			t.errors++
		case f.Severity == lint.Warning:
			t.warnings++
		default:
			t.notes++
		}
		if o.FailCriteria.Fails(f) {
			t.failing++
		}
	}
	return t
}

// split separates the declared findings from the latent ones, and keeps their order.
func (o Outcome) split() (declared, latent []lint.Finding) {
	for _, f := range o.Report.Findings {
		if f.Latent {
			latent = append(latent, f)
		} else {
			declared = append(declared, f)
		}
	}
	return declared, latent
}

// mostSevereFirst orders the findings so that a format with a limit drops those that matter least.
func (o Outcome) mostSevereFirst() []lint.Finding {
	declared, latent := o.split()
	findings := slices.Concat(declared, latent)
	slices.SortStableFunc(findings, func(a, b lint.Finding) int { return o.level(b).Rank() - o.level(a).Rank() })
	return findings
}

func omittedNote(n int) string {
	return fmt.Sprintf("Left out to stay within the size that is accepted here: %d more. The JSON report has them all.", n)
}

// verdict is one word that agrees with the exit status, and the severity to show it in.
func (o Outcome) verdict() (string, lint.Severity) {
	switch {
	case o.Failure != nil:
		return "Incomplete", lint.Error
	case o.tally().failing > 0:
		return "Failed", lint.Error
	}
	return "Passed", lint.Note
}

// found says how many findings there are of each kind.
func (o Outcome) found() string {
	t := o.tally()
	var parts []string
	for _, kind := range []struct {
		n    int
		noun string
	}{{t.errors, "error"}, {t.warnings, "warning"}, {t.notes, "note"}, {t.latent, "latent finding"}} {
		if kind.n > 0 {
			parts = append(parts, count(kind.n, kind.noun))
		}
	}
	text := strings.Join(parts, ", ")
	if text == "" {
		text = "no findings"
	}
	if ignored := o.Report.Summary.Ignored; ignored > 0 {
		text += fmt.Sprintf(" (%d ignored)", ignored)
	}
	if s := o.Report.Summary; s.Old+s.Mended > 0 {
		text += fmt.Sprintf(" from this change; it mends %d, and leaves %d as they were", s.Mended, s.Old)
	}
	if len(o.settingsChanged()) > 0 {
		text += ", under settings that the change itself alters"
	}
	return text
}

// checked says how much was looked at, and counts what was not.
func (o Outcome) checked() string {
	s, text := o.Report.Summary, "No chart was checked"
	if s.Charts > 0 {
		text = fmt.Sprintf("Checked %s with %s in %s", count(s.Charts, "chart"), count(s.ValueSets, "value set"), count(s.Renders, "render"))
	} else if s.ValueSets > 0 && s.Renders == 0 {
		text = "Checked only plain manifests"
	}
	if s.Charts > 0 && s.Branches > 0 {
		text += fmt.Sprintf(", reaching %d of %d template branches (%d%%)", s.BranchesReached, s.Branches, 100*s.BranchesReached/s.Branches)
	}
	if s.Releases > 0 {
		text += fmt.Sprintf("; %d of %s checked", s.ReleasesChecked, count(s.Releases, "release"))
	}
	if s.ReleasesPartlyChecked > 0 {
		text += fmt.Sprintf(", and %d only in part, for lack of a dependency", s.ReleasesPartlyChecked)
	}
	if skipped := len(o.otherSkipped()); skipped > 0 {
		text += fmt.Sprintf("; %s skipped", count(skipped, "thing"))
	}
	return text + "." + countChanges(o.Report.Changes)
}

// neededCRDs names the kinds that the cluster must serve already, or returns "".
func (o Outcome) neededCRDs() string {
	const most = 8
	kinds := o.Report.NeededCRDs
	if len(kinds) == 0 {
		return ""
	}
	text := "The cluster must have the CRDs of " + strings.Join(kinds[:min(len(kinds), most)], ", ")
	if len(kinds) > most {
		text += fmt.Sprintf(" and %d more", len(kinds)-most)
	}
	return text + "."
}
