package check

import (
	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/mend"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// mend looks for a finding's repair. A finding that only needs a missing value gets none, unless its cause is a
// misspelling or broken YAML. It is then no longer lowered to a note.
func (m *merged) mend(mender *mend.Mender, isWanted bool) (outcome mend.Outcome, err error) {
	if isWanted && m.helmRanges == nil {
		outcome, err = mender.Mend(m.result, m.Finding)
	}
	if m.excuse == model.WantsValues && outcome.IsSlip && outcome.Repair != nil {
		m.excuse = ""
	} else if len(m.neededKeys) > 0 {
		m.askForInput()
		return mend.Outcome{}, err
	}
	return outcome, err
}

// From these sizes of a chart's templates, trying the repairs of its notes and of its latent findings would take much of a run.
const (
	largeChart = 50_000
	hugeChart  = 1_000_000
)

// deservesFullSearch reports whether a finding gets its repairs and all Helm versions tried. One that fails no run
// does not, if its chart is large.
func (m *merged) deservesFullSearch() bool {
	size := 0
	if loaded := m.result.Steps[m.Step].Source.Loaded.Chart; loaded != nil && len(m.neededKeys) == 0 {
		for _, template := range loaded.Templates() {
			size += len(template.Text)
		}
	}
	return size < largeChart || m.Severity != model.Note && m.excuse != model.SecondRelease && (!m.latent || size < hugeChart)
}

// addSpans gives each place of a finding whose text is shown the columns of what the finding is about.
func addSpans(sourced *model.Sourced, m *merged) {
	var subjects []string
	for _, fault := range m.result.Steps[m.Step].Faults {
		if m.Item == nil && fault.Location.Line == m.Place.Line {
			subjects = append(subjects, fault.Expression)
		}
	}
	for _, setting := range m.result.Facts.Settings {
		if m.Item == nil && setting.Place == m.Place {
			subjects = append(subjects, ".Values."+setting.Key, setting.Detail)
		}
	}
	finding := &sourced.Finding
	for _, at := range []*model.Location{&finding.Location, &finding.Value.Location, &sourced.Editable} {
		*at = locate.WithSpan(*at, subjects...)
	}
}
