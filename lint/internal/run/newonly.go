package run

import (
	"context"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
	"github.com/chartguard/chartguard/lint/internal/triage"
)

// checkBase returns the result that each target had before the change. It is empty for a new one. Unless only new
// findings are asked for, the base is checked only where a latent error may be new.
func (r *reporter) checkBase(ctx context.Context, targets []target.Target, results []model.Result) []model.Result {
	before, filter := make([]target.Target, len(targets)), triage.NewFilter(r.Config)
	for i, t := range targets {
		if t.Before == nil || !r.isNewOnly && !slices.ContainsFunc(filter.Apply(results[i]), failsChangeIfNew) {
			continue
		}
		before[i] = target.Target{Job: *t.Before, IsDeployed: t.IsDeployed, IsSpare: t.IsSpare}
		for _, f := range results[i].Findings {
			if f.Finding.Latent && !triage.Drops(f.Excuse) {
				before[i].Job.Reproducers = append(before[i].Job.Reproducers, f.Finding.When)
			}
		}
	}
	options := r.options
	if !r.isNewOnly {
		options.Progress = nil
	}
	earlier := performAll(ctx, before, options)
	excuseDefaults(before, earlier)
	return earlier
}

// failsChangeIfNew reports whether a graded finding is a latent error that a change may not bring. The releases
// of a deployed chart speak for it, so a fault of its bare defaults alone is none.
func failsChangeIfNew(f model.Sourced) bool {
	return f.Finding.Latent && f.Finding.Severity == model.Error && f.Excuse != model.NeverInstalled
}

// noteUncheckedBase says that the findings which a job shows could not be told from old ones. That keeps the change
// from passing if its verdict hangs on whether one of them is new.
func noteUncheckedBase(result *model.Result, job model.Job, before model.Result, shown []model.Sourced) {
	if before.Failure == "" || len(shown) == 0 {
		return
	}
	result.AddSkipped(model.Skipped{
		Chart: job.Name, Code: model.SkipLimit, Incomplete: slices.ContainsFunc(shown, failsChangeIfNew),
		Reason: "it is not known which of its findings are new, since the base of the change could not be checked: " + strings.TrimPrefix(before.Failure, job.Name+": "),
	})
}

// compareWithBase sorts a target's findings into new, old and mended ones. It marks the latent errors that are new.
func (r *reporter) compareWithBase(t target.Target, before, result model.Result, kept []model.Sourced) (fresh, old, mended []model.Sourced) {
	now := triage.Side{Findings: kept, ValueSets: result.ValueSets, Has: func(f model.Sourced) bool {
		if f.FullIdentity.Kind == "" {
			return r.Files().Has(f.FullIdentity.Path)
		}
		return result.Written[f.FullIdentity.Object()]
	}}
	then := triage.Side{Findings: triage.NewFilter(r.Config).Apply(before), ValueSets: before.ValueSets}
	fresh, old, then.Findings = triage.Compare(then, now)
	// A base that does not render, or that hit a limit, has not shown all that is wrong with it.
	isKnown := t.Before != nil && before.Failure == "" && (len(t.Before.Releases) == 0 || len(before.Charts) > 0)
	for i, f := range fresh {
		fresh[i].Finding.New = isKnown && failsChangeIfNew(f)
	}
	// What was not checked, or is now ignored, is not mended.
	if result.Failure != "" || len(t.Job.Releases) == 0 || result.Partial && !t.Job.Stack {
		return fresh, old, nil
	}
	now.Findings = slices.DeleteFunc(slices.Clone(result.Findings), func(f model.Sourced) bool {
		return f.Finding.Latent && triage.Drops(f.Excuse) || slices.ContainsFunc(kept, func(other model.Sourced) bool { return other.FullIdentity == f.FullIdentity })
	})
	_, _, mended = triage.Compare(then, now)
	// The base has not been explored.
	return fresh, old, slices.DeleteFunc(mended, func(f model.Sourced) bool { return f.Finding.Latent })
}
