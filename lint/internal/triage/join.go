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

// Join makes each finding a related object of the first that has the same cause on the same line.
// It comes after ignores and baselines, so that hiding one object hides no other.
func Join(findings []model.Finding) []model.Finding {
	joined := []model.Finding{}
	firstAt := map[sharedLine]int{}
	for _, f := range findings {
		line := sharedLine{f.Rule, f.Chart, f.Release, "", f.Severity, f.Latent, f.New, f.Location}
		if !f.Latent {
			line.message = strings.NewReplacer(f.Object.Kind, "", `"`+f.Object.Name+`"`, "").Replace(f.Message)
		}
		at, known := firstAt[line]
		if !known || f.Location.Line == 0 || f.Object.Kind == "" {
			firstAt[line] = len(joined)
			joined = append(joined, f)
		} else if first := &joined[at]; first.Object != f.Object {
			first.Related = append(slices.Clip(first.Related), model.Related{Object: f.Object, Location: model.Location{File: f.Location.File}, Note: SameFault})
		}
	}
	return joined
}
