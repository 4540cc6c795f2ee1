// Package triage decides which findings are shown, at what level and in what order.
// It reads and writes the baseline through workspace, and opens no other file.
package triage

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Order keeps one finding for each fingerprint and sorts them for the report. Of those that
// several jobs found, it keeps a declared one before a latent one, and then the gravest.
func Order(findings []model.Finding) []model.Finding {
	ordered := append([]model.Finding{}, findings...)
	slices.SortStableFunc(ordered, func(a, b model.Finding) int {
		return cmp.Or(cmp.Compare(a.Fingerprint, b.Fingerprint), byWeight(a, b), byPlace(a, b))
	})
	ordered = slices.CompactFunc(ordered, func(a, b model.Finding) bool {
		return a.Fingerprint != "" && a.Fingerprint == b.Fingerprint
	})
	slices.SortStableFunc(ordered, func(a, b model.Finding) int { return cmp.Or(declaredFirst(a, b), byPlace(a, b)) })
	return ordered
}

func declaredFirst(a, b model.Finding) int {
	switch {
	case a.Latent == b.Latent:
		return 0
	case b.Latent:
		return -1
	}
	return 1
}

func byWeight(a, b model.Finding) int {
	return cmp.Or(declaredFirst(a, b), cmp.Compare(b.Severity.Rank(), a.Severity.Rank()))
}

func byPlace(a, b model.Finding) int {
	return cmp.Or(
		cmp.Compare(a.Chart, b.Chart),
		cmp.Compare(a.Location.File, b.Location.File),
		cmp.Compare(a.Location.Line, b.Location.Line),
		cmp.Compare(a.Rule, b.Rule),
		cmp.Compare(a.Message, b.Message),
		cmp.Compare(a.Release, b.Release),
	)
}
