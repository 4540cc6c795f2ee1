package triage

import (
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartguard/chartguard/lint/internal/model"
)

func TestOrderIsTheSameForAnyInputOrder(t *testing.T) {
	want := []model.Finding{
		{Fingerprint: "5", Chart: "a", Location: model.Location{File: "x", Line: 9}, Rule: "b", Severity: model.Warning},
		{Fingerprint: "4", Chart: "a", Location: model.Location{File: "x", Line: 10}, Rule: "a", Severity: model.Error},
		{Fingerprint: "3", Chart: "a", Location: model.Location{File: "x", Line: 10}, Rule: "b"},
		{Fingerprint: "2", Chart: "b"},
		{Fingerprint: "1", Chart: "a", Latent: true},
	}
	findings := append([]model.Finding{
		{Fingerprint: "5", Severity: model.Error, Latent: true},
		{Fingerprint: "4", Severity: model.Warning},
	}, want...)
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		random.Shuffle(len(findings), func(i, j int) { findings[i], findings[j] = findings[j], findings[i] })
		if diff := cmp.Diff(want, Order(findings)); diff != "" {
			t.Fatal(diff)
		}
	}
}
