package triage

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// SameFault is the note of a related object that would otherwise have a finding of its own.
const SameFault = "has the same fault"

// sharedLine is a line of a template that writes the same fault into several objects.
type sharedLine struct {
	rule, chart, release, message string
	severity                      model.Severity
	latent, isNew                 bool
	location                      model.Location
}

// Join makes each finding a related object of the first that has the same cause.
// It comes after ignores and baselines, so that hiding one object hides no other.
func Join(findings []model.Finding) []model.Finding {
	joined := []model.Finding{}
	firstAt := map[sharedLine]int{}
	for _, f := range findings {
		line := sharedLine{f.Rule, f.Chart, f.Release, "", f.Severity, f.Latent, f.New, f.Location}
		if !f.Latent {
			line.message = strings.NewReplacer(f.Object.Kind, "", `"`+f.Object.Name+`"`, "").Replace(f.Message)
		}
		// Warnings that rest on one assumption about the cluster, such as how its storage binds, stand or fall together.
		if !f.Latent && f.Severity == model.Warning && len(f.Assumes) > 0 {
			line.message, line.location = line.message+strings.Join(f.Assumes, " "), model.Location{}
		}
		// The stale keys of one file of test values are mended in one go.
		isTestKey := f.Object.Kind == "" && f.Value.Key != "" && f.Value.Location.File == f.Location.File && model.AreTestSets(f.When.ValueSets)
		if isTestKey {
			line.message, line.location = "", model.Location{File: f.Location.File}
		}
		at, known := firstAt[line]
		if known && isTestKey {
			joined[at].Related = append(slices.Clip(joined[at].Related), model.Related{Location: f.Location, Note: f.Message})
		} else if !known || f.Location.Line == 0 || f.Object.Kind == "" {
			firstAt[line] = len(joined)
			joined = append(joined, f)
		} else if first := &joined[at]; first.Object != f.Object {
			place := model.Location{File: f.Location.File}
			if f.Location != first.Location {
				place.Line = f.Location.Line
			}
			first.Related = append(slices.Clip(first.Related), model.Related{Object: f.Object, Location: place, Note: SameFault})
		}
	}
	return joined
}
