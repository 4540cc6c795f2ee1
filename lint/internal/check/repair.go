package check

import (
	"cmp"

	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/mend"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// addRepair gives a finding the edit that mends it, and the place of the mistake.
func addRepair(sourced *model.Sourced, mender *mend.Mender, m *merged) error {
	outcome, err := mender.Mend(m.result, m.Finding)
	finding := &sourced.Finding
	finding.Repair, finding.Fix, sourced.Blamed = outcome.Repair, cmp.Or(outcome.Advice, finding.Fix), outcome.Blamed
	return err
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
