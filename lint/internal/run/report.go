package run

import (
	"errors"
	"fmt"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
	"github.com/chartguard/chartguard/lint/internal/triage"
)

const reportVersion = 1

// reporter joins the results of a run.
type reporter struct {
	*target.Selector
	options Options
	// before holds the result of each target in the base, in a run on a change.
	before                  []model.Result
	isNewOnly, showsDropped bool
}

// report joins the results of all targets. baseline may be nil.
func (r *reporter) report(targets []target.Target, results []model.Result, baseline *triage.Baseline) (*model.Report, error) {
	report := &model.Report{Version: reportVersion, Skipped: []model.Skipped{}}
	var problems []error
	excuseSharedValues(targets, results)
	filter := triage.NewFilter(r.Config)
	shown, siftFailure := r.sift(filter, targets, results, baseline, &report.Summary)
	var charts []string
	for i, result := range results {
		charts = append(charts, result.Charts...)
		report.Skipped = append(append(report.Skipped, targets[i].Skipped...), result.Skipped...)
		report.Printed = append(report.Printed, result.Printed...)
		report.Unreached = append(report.Unreached, result.Unreached...)
		report.NeededCRDs = append(report.NeededCRDs, result.NeededCRDs...)
		add(&report.Summary, result.Summary)
		if result.Failure != "" {
			problems = append(problems, jobFailure(targets[i].Job, result))
		}
	}

	report.NeededCRDs = slices.Compact(slices.Sorted(slices.Values(report.NeededCRDs)))
	report.Summary.Charts = len(withoutRepeats(charts))
	report.Skipped = withoutRepeats(append(report.Skipped, r.PassedOver...))
	gaps := r.listReleases(report, targets, results)
	report.Changes, report.Inputs = r.listChanges(targets, results), r.listInputs(results)

	problems = append(problems, siftFailure)
	findings := triage.ForDeployers(shown)
	foundNothing := !slices.ContainsFunc(results, func(result model.Result) bool { return len(result.Findings) > 0 || result.Failure != "" })
	isExplained := len(gaps)+len(gapsAmong(report.Skipped)) > 0
	if report.Summary.Charts+report.Summary.ValueSets == 0 && foundNothing && !isExplained && !r.IsPartial() {
		problems = append(problems, nothingChecked(report.Skipped))
	} else {
		unused, err := r.unusedIgnores(filter, targets, results)
		if problems = append(problems, err); !r.LeavesOut(triage.UnusedIgnore.ID) {
			findings = append(findings, unused...)
		}
	}

	report.Findings = triage.Order(findings)
	for i := range report.Findings {
		fillLists(&report.Findings[i].When)
	}
	for _, f := range report.Findings {
		if f.Repair != nil {
			report.Repairs = append(report.Repairs, f.Repair)
		}
	}
	report.Summary.Ignored = countIgnored(filter.Dropped, report.Findings)
	report.Findings = triage.Join(report.Findings)
	if r.showsDropped {
		report.Dropped = listDropped(filter.Dropped)
	}
	for _, note := range r.Notes {
		report.Skipped = append(report.Skipped, model.Skipped{Reason: note, Code: model.SkipNotModelled})
	}
	return report, r.conclude(report, gaps, errors.Join(problems...))
}

func withoutRepeats[T comparable](list []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(list, func(item T) (isRepeat bool) {
		isRepeat, seen[item] = seen[item], true
		return isRepeat
	})
}

func add(total *model.Summary, part model.Summary) {
	total.ValueSets += part.ValueSets
	total.Renders += part.Renders
	total.Branches += part.Branches
	total.BranchesReached += part.BranchesReached
}

// orEmpty keeps a list from being null in JSON.
func orEmpty(list []string) []string {
	if list == nil {
		return []string{}
	}
	return list
}

func nothingChecked(skipped []model.Skipped) error {
	if len(skipped) == 0 {
		return errors.New("nothing was checked: no chart and no manifest was found")
	}
	return fmt.Errorf("nothing was checked: %s: %s", skipped[0].Chart, skipped[0].Reason)
}

func (r *reporter) unusedIgnores(filter *triage.Filter, targets []target.Target, results []model.Result) ([]model.Finding, error) {
	coverage := r.coverage(targets, results)
	findings := filter.UnusedIgnores(coverage)
	if !slices.ContainsFunc(results, func(result model.Result) bool { return len(result.Directives) > 0 }) {
		return findings, nil
	}
	ids, err := r.RuleIDs()
	if err != nil {
		return findings, err
	}
	for i, result := range results {
		findings = append(findings, filter.UnusedComments(targets[i].Job.Name, result.Directives, ids, coverage)...)
	}
	return findings, nil
}

// coverage says which ignores this run could have used.
func (r *reporter) coverage(targets []target.Target, results []model.Result) (coverage triage.Coverage) {
	if r.FlagsDigest() != "" || r.SkipsExploring() || r.PicksRules() || slices.ContainsFunc(results, func(result model.Result) bool { return result.Failure != "" || result.Partial }) {
		return coverage
	}
	coverage.Whole = r.IsWhole()
	// A stack that this run left out might use a chart's ignores.
	if len(r.Config.Stacks)+len(r.Config.Files) > 0 {
		return coverage
	}
	for i, target := range targets {
		if !target.Job.Stack && (len(results[i].Charts) > 0 || len(results[i].Releases) > 0 && results[i].Releases[0].Checked) {
			coverage.Charts = append(coverage.Charts, target.Job.Name)
		}
	}
	return coverage
}

// IsEveryHelm reports whether some ranges of versions are all that are known.
func IsEveryHelm(ranges []string) bool {
	return slices.Equal(ranges, helmver.Ranges(func(helmver.Version) bool { return true }))
}
