package triage

import (
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestBaselineHidesAFindingUntilItGetsWorse(t *testing.T) {
	testfiles.Enter(t, nil)
	var written Baseline
	written.Add("chart", []model.Finding{
		{Fingerprint: "declared", Severity: model.Warning}, {Fingerprint: "latent", Severity: model.Error, Latent: true},
	})
	testfiles.Must(t, written.Write("b.json"))
	baseline, err := ReadBaseline("b.json")
	testfiles.Must(t, err)
	for _, test := range []struct {
		finding model.Finding
		hidden  bool
	}{
		{model.Finding{Fingerprint: "declared", Severity: model.Warning, Location: model.Location{Line: 7}}, true},
		{model.Finding{Fingerprint: "declared", Severity: model.Note, Latent: true}, true},
		{model.Finding{Fingerprint: "declared", Severity: model.Error}, false},
		{model.Finding{Fingerprint: "latent", Severity: model.Error, Latent: true}, true},
		{model.Finding{Fingerprint: "latent", Severity: model.Error}, false},
		{model.Finding{Fingerprint: "new", Severity: model.Note}, false},
	} {
		hidden := map[string]bool{}
		kept := baseline.Hide([]model.Finding{test.finding}, hidden)
		if (len(kept) == 0) != test.hidden || hidden[test.finding.Fingerprint] != test.hidden {
			t.Errorf("%+v: kept %d", test.finding, len(kept))
		}
	}
}

func TestReadBaselineRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"<<<<<<< HEAD":   "b.json: not a baseline",
		`{"version": 2}`: "reads version 1 of the baseline, not 2",
		`{"version": 1, "findings": [{"rule": "a/b", "fingerprint": "of a report"}]}`: "lacks its target",
	} {
		testfiles.Enter(t, testfiles.Files{"b.json": text})
		_, err := ReadBaseline("b.json")
		testfiles.WantError(t, err, want)
	}
}
