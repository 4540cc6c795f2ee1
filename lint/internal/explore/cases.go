package explore

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/review"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// Case returns the case that tries a variant.
func (e *Explorer) Case(variant Variant) *evaluate.Case {
	c := e.base.Case.Clone()
	c.Review, c.ChecksSize, c.SkipsNextVersion = review.Templates, false, e.base.HasImmutablesOf
	release := c.Last()
	release.Assignments, release.Name = slices.Concat(release.Assignments, variant.Assignments), cmp.Or(variant.ReleaseName, release.Name)
	return c
}

// IsChartFault reports whether a finding under a variant is the chart's fault, and not that of the values tried.
func IsChartFault(variant Variant, r *evaluate.Result, f evaluate.Finding) bool {
	if f.Severity == model.Note || f.Unknown {
		return false
	}
	if faults := r.Steps[f.Step].Faults; f.Item == nil && len(faults) > 0 {
		guessed := slices.ContainsFunc(variant.Assignments, func(a values.Assignment) bool { return a.Guessed })
		return !guessed && !slices.ContainsFunc(faults, func(fault render.Fault) bool { return fault.Kind.Deliberate() })
	}
	return !f.DeclaredOnly
}
