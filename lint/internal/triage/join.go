package triage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// SameFault is the note of a related object that would otherwise have a finding of its own.
const SameFault = "has the same fault"

// sharedCause is what the findings of one entry have in common.
type sharedCause struct {
	rule, chart, release, words string
	severity                    model.Severity
	latent, isNew               bool
	location                    model.Location
}

// causeOf reports false for a finding that shares its entry with no other.
func causeOf(f model.Finding) (cause sharedCause, isShared bool) {
	cause = sharedCause{f.Rule, f.Chart, f.Release, "", f.Severity, f.Latent, f.New, f.Location.WholeLine()}
	isAboutKey := f.Object.Kind == "" && f.Value.Key != ""
	switch {
	case model.AreTestSets(f.When.ValueSets) && !f.Latent && (f.Severity == model.Note || isAboutKey && f.Value.Location.File == f.Location.File):
		// What is stale in one file of test values is mended in one go.
		if cause.words, cause.location = strings.Join(f.When.ValueSets, " "), (model.Location{}); f.Severity == model.Note {
			cause.rule = ""
		}
		return cause, true
	case f.Latent && isAboutKey && strings.HasPrefix(f.Message, f.Value.Key+" "):
		// A chart repeats one habit for each of its components.
		cause.words, cause.location = strings.TrimPrefix(f.Message, f.Value.Key), model.Location{}
		return cause, true
	case !f.Latent:
		cause.words = strings.NewReplacer(f.Object.Kind, "", `"`+f.Object.Name+`"`, "").Replace(f.Message)
		// Warnings that rest on one assumption about the cluster, such as how its storage binds, stand or fall together.
		// A habit that a chart repeats in each file is one note.
		if f.Severity == model.Warning && len(f.Assumes) > 0 || f.Severity == model.Note && f.Release == "" {
			cause.words, cause.location = cause.words+strings.Join(f.Assumes, " "), model.Location{}
		}
	}
	return cause, f.Location.Line > 0 && f.Object.Kind != ""
}

// Join makes each finding a related place of the first that has the same cause.
// It comes after ignores and baselines, so that hiding one object hides no other.
func Join(findings []model.Finding) []model.Finding {
	joined := []model.Finding{}
	firstAt := map[sharedCause]int{}
	for _, f := range byRepair(findings) {
		cause, isShared := causeOf(f)
		at, isKnown := firstAt[cause]
		if !isKnown || !isShared {
			// Its list of related places is added to below, and may be shared.
			f.Related = slices.Clip(f.Related)
			firstAt[cause], joined = len(joined), append(joined, f)
			continue
		}
		first, related := &joined[at], model.Related{Object: f.Object, Location: f.Location, Note: SameFault}
		related.Location = f.Location.WholeLine()
		switch {
		case f.Object.Kind == "" || cause.rule == "":
			related.Note = f.Message
		case related.Location == first.Location.WholeLine() && f.Object == first.Object:
			continue
		case related.Location == first.Location.WholeLine():
			related.Location.Line = 0
		}
		first.Related = append(first.Related, related)
	}
	return joined
}

// byRepair joins the findings that one repair mends, under the gravest of them.
func byRepair(findings []model.Finding) (joined []model.Finding) {
	firstWith := map[string]int{}
	for _, f := range findings {
		edits := ""
		if f.Repair != nil {
			edits = fmt.Sprint(f.Chart, f.Release, f.Latent, f.Repair.Edits)
		}
		at, isKnown := firstWith[edits]
		if f.Repair == nil || !isKnown {
			firstWith[edits], joined = len(joined), append(joined, f)
			continue
		}
		if first := &joined[at]; f.Severity.Rank() > first.Severity.Rank() {
			*first, f = f, *first
		}
		joined[at].Related = append(slices.Clip(joined[at].Related), model.Related{Object: f.Object, Location: f.Location.WholeLine(), Note: f.Message})
	}
	return joined
}
