package triage

import (
	"fmt"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// writtenHere is the note of the template of a finding that points at a deployer's file.
const writtenHere = "is written here"

// deployedCause is what the findings of several clusters and releases share if one edit mends them all.
type deployedCause struct {
	rule, key string
	at        model.Location
	// identity says less if at is a line of the values or of a template, which may break several releases.
	identity model.Identity
}

// ForDeployers moves each finding to the line that can be edited, and joins those of one cause across releases and
// clusters. It comes after ignores and baselines, which know a finding by its template.
func ForDeployers(all []model.Sourced) []model.Finding {
	var findings []model.Finding
	firstOf, taken := map[deployedCause]int{}, map[string]bool{}
	for _, sourced := range all {
		f := atMistake(sourced)
		if sourced.Editable.File == "" && len(f.When.Clusters) == 0 {
			findings = append(findings, f)
			continue
		}
		if written := f.Location; sourced.Editable.File != "" && written.File != sourced.Editable.File {
			written = written.WholeLine()
			f.Location, f.Related = sourced.Editable, slices.Concat([]model.Related{{Object: f.Object, Location: written, Note: writtenHere}}, f.Related)
		}
		cause := deployedCause{f.Rule, sourced.Identity.Key, model.Location{File: f.Location.File, Line: f.Location.Line}, sourced.FullIdentity}
		if f.Location.Line > 0 && f.Location.File == f.Value.Location.File && f.Location.Line == f.Value.Location.Line {
			cause.identity = model.Identity{}
		} else if f.Location.Line > 0 && sourced.Editable.File == "" && f.Release != "" {
			// A line of the repository's own chart is mended once for all its releases.
			cause.identity = model.Identity{Kind: f.Object.Kind}
		}
		if at, isKnown := firstOf[cause]; isKnown {
			merge(&findings[at], f)
			continue
		}
		// Each cluster may have a fault of its own in the same object.
		if taken[f.Fingerprint] {
			sourced.FullIdentity.Key += fmt.Sprint(" ", f.Location.File, f.When.Clusters)
			f.Fingerprint = sourced.FullIdentity.Fingerprint()
		}
		firstOf[cause], taken[f.Fingerprint], findings = len(findings), true, append(findings, f)
	}
	return findings
}

// showsHere is the note of the line at which a mistake that was made elsewhere shows.
const showsHere = "it shows here"

// atMistake returns a finding at the span that its repair has shown to be at fault.
func atMistake(sourced model.Sourced) model.Finding {
	f, shown := sourced.Finding, sourced.Finding.Location.WholeLine()
	if sourced.Blamed.File == "" {
		return f
	}
	if f.Location = sourced.Blamed; shown != f.Location.WholeLine() && shown.Line > 0 && len(f.Rendered) == 0 {
		f.Related = slices.Concat([]model.Related{{Object: f.Object, Location: shown, Note: showsHere}}, f.Related)
	}
	return f
}

func merge(first *model.Finding, other model.Finding) {
	if other.Severity.Rank() > first.Severity.Rank() {
		*first, other = other, *first
	}
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	first.When.Clusters, first.When.ValueSets = union(first.When.Clusters, other.When.Clusters), union(first.When.ValueSets, other.When.ValueSets)
	also := model.Related{Object: other.Object, Location: model.Location{File: other.Location.File}, Note: SameFault}
	if other.Object != first.Object && other.Object.Kind != "" && !slices.Contains(first.Related, also) {
		first.Related = append(slices.Clip(first.Related), also)
	}
}
