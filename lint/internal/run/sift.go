package run

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
	"github.com/chartguard/chartguard/lint/internal/triage"
)

// sift takes the findings of all targets through each step that may drop one, and returns those that are left.
// baseline may be nil. It counts the old and the mended findings into the summary, and adds a skipped line to each
// result whose base could not be checked.
func (r *reporter) sift(filter *triage.Filter, targets []target.Target, results []model.Result, baseline *triage.Baseline, summary *model.Summary) (shown []model.Sourced, err error) {
	kept := make([][]model.Sourced, len(results))
	for i, result := range results {
		kept[i] = filter.Apply(result)
	}
	run := describeRun(r.Selector, targets, results, kept)
	if baseline != nil && r.options.UpdateBaseline {
		err = baseline.Update(run)
	}
	var allOld, allMended []model.Sourced
	for i, findings := range kept {
		split := func(findings []model.Sourced) (unknown, known []model.Sourced) {
			if baseline == nil {
				return findings, nil
			}
			return baseline.Split(run.Targets[i], findings)
		}
		if r.before != nil {
			fresh, old, mended := r.compareWithBase(targets[i], r.before[i], results[i], findings)
			findings = slices.Concat(fresh, old)
			if r.isNewOnly {
				filter.Drop(model.InBase, old...)
				old, _ = split(old)
				mended, _ = split(mended)
				findings, allOld, allMended = fresh, append(allOld, old...), append(allMended, mended...)
			}
		}
		findings, known := split(findings)
		filter.Drop(model.InBaseline, known...)
		if r.before != nil {
			noteUncheckedBase(&results[i], targets[i].Job, r.before[i], findings)
		}
		shown = append(shown, findings...)
	}
	summary.Old, summary.Mended = countAsShown(allOld), countAsShown(allMended)
	return shown, err
}

// countAsShown counts some findings as a report would show them.
func countAsShown(findings []model.Sourced) int {
	return len(triage.Join(triage.Order(triage.ForDeployers(findings))))
}

// countIgnored counts the findings that an ignore or the baseline hides, and that no other target shows.
func countIgnored(dropped []model.Dropped, shown []model.Finding) int {
	hidden := map[string]bool{}
	for _, d := range dropped {
		if d.Reason == model.Ignored || d.Reason == model.InBaseline {
			hidden[d.Fingerprint] = true
		}
	}
	for _, f := range shown {
		delete(hidden, f.Fingerprint)
	}
	return len(hidden)
}

// listDropped returns each dropped finding once, in a stable order.
func listDropped(all []model.Dropped) []model.Dropped {
	byCause := func(a, b model.Dropped) int {
		return cmp.Or(cmp.Compare(a.Location.File, b.Location.File), cmp.Compare(a.Location.Line, b.Location.Line),
			cmp.Compare(a.Fingerprint, b.Fingerprint), cmp.Compare(a.Reason, b.Reason), slices.Compare(a.When.Clusters, b.When.Clusters))
	}
	dropped := append([]model.Dropped{}, all...)
	slices.SortStableFunc(dropped, byCause)
	for i := range dropped {
		fillLists(&dropped[i].When)
	}
	return slices.CompactFunc(dropped, func(a, b model.Dropped) bool { return byCause(a, b) == 0 })
}

// fillLists keeps the lists that a report always has from being null in JSON.
func fillLists(when *model.When) {
	when.Helm, when.ValueSets, when.Set = orEmpty(when.Helm), orEmpty(when.ValueSets), orEmpty(when.Set)
}
