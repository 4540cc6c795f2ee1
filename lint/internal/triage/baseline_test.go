package triage

import (
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

func TestReadBaselineRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"<<<<<<< HEAD":   "b.json: not a baseline",
		`{"version": 3}`: "reads versions 1 to 2 of the baseline, not 3",
		`{"version": 1, "findings": [{"rule": "a/b", "fingerprint": "of a report"}]}`: "lacks its target",
	} {
		testfiles.Enter(t, testfiles.Files{"b.json": text})
		testfiles.WantError(t, NewBaseline(workspace.New(testfiles.View(t)), "b.json", "").Read(), want)
	}
}

func sourced(key string, severity model.Severity, latent bool) model.Sourced {
	return model.Sourced{Identity: model.Identity{Key: key}, Finding: model.Finding{Fingerprint: key, Severity: severity, Latent: latent}}
}

func TestBaselineHidesAFindingUntilItGetsWorse(t *testing.T) {
	testfiles.Enter(t, nil)
	known := []model.Sourced{sourced("declared", model.Warning, false), sourced("latent", model.Error, true)}
	testfiles.Must(t, NewBaseline(workspace.New(testfiles.View(t)), "b.json", "").Update(Run{Targets: []CheckedTarget{{Name: "chart", Findings: known}}}))
	baseline := NewBaseline(workspace.New(testfiles.View(t)), "b.json", "")
	testfiles.Must(t, baseline.Read())
	for _, test := range []struct {
		finding model.Sourced
		hidden  bool
	}{
		{sourced("declared", model.Warning, false), true},
		{sourced("declared", model.Note, true), true},
		{sourced("declared", model.Error, false), false},
		{sourced("latent", model.Error, true), true},
		{sourced("latent", model.Error, false), false},
		{sourced("new", model.Note, false), false},
	} {
		kept, known := baseline.Split(CheckedTarget{Name: "chart"}, []model.Sourced{test.finding})
		if (len(kept) == 0) != test.hidden || len(kept)+len(known) != 1 {
			t.Errorf("%+v: kept %d", test.finding, len(kept))
		}
	}
}
