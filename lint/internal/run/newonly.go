package run

import (
	"context"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
	"github.com/chartguard/chartguard/lint/internal/triage"
)

// checkBase returns the result that each target had before the change. It is empty for a new one.
func checkBase(ctx context.Context, targets []target.Target, results []model.Result, options Options) []model.Result {
	before := make([]target.Target, len(targets))
	for i, t := range targets {
		if t.Before != nil {
			before[i] = target.Target{Job: *t.Before, IsDeployed: t.IsDeployed}
			for _, f := range results[i].Findings {
				if f.Finding.Latent {
					before[i].Job.Reproducers = append(before[i].Job.Reproducers, f.Finding.When)
				}
			}
		}
	}
	earlier := performAll(ctx, before, options)
	excuseDefaults(before, earlier)
	return earlier
}

// hideOld leaves only the new findings in kept. It counts the old and the mended ones as a report would show them.
func (r *reporter) hideOld(targets []target.Target, results []model.Result, kept [][]model.Sourced, baseline *triage.Baseline) (old, mended int) {
	var olds, gone []model.Sourced
	for i, before := range r.before {
		fresh, same, lost := triage.Compare(triage.NewFilter(r.Config).Apply(before), kept[i])
		// What was not checked, or is now ignored, is not mended.
		if results[i].Failure == "" && len(targets[i].Job.Releases) > 0 && (!results[i].Partial || targets[i].Job.Stack) {
			_, _, lost = triage.Compare(lost, slices.DeleteFunc(slices.Clone(results[i].Findings), func(f model.Sourced) bool {
				return slices.ContainsFunc(kept[i], func(other model.Sourced) bool { return other.FullIdentity == f.FullIdentity })
			}))
			// The base has not been explored.
			gone = append(gone, slices.DeleteFunc(lost, func(f model.Sourced) bool { return f.Finding.Latent })...)
		}
		kept[i], olds = fresh, append(olds, same...)
	}
	count := func(findings []model.Sourced) int {
		if baseline != nil {
			findings = baseline.Hide(findings, map[string]bool{})
		}
		return len(triage.Join(triage.Order(triage.ForDeployers(findings))))
	}
	return count(olds), count(gone)
}
