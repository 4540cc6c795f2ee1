package lint

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/source"
	"github.com/chartguard/chartguard/lint/internal/triage"
)

const reportVersion = 1

// report joins the results of all targets. baseline may be nil.
func (s *settings) report(targets []source.Target, results []model.Result, baseline *triage.Baseline) (*Report, error) {
	report := &Report{Version: reportVersion, Skipped: []Skipped{}}
	var problems []error
	for i, result := range results {
		report.Skipped = appendNew(report.Skipped, slices.Concat(targets[i].Skipped, result.Skipped))
		report.Unreached = append(report.Unreached, result.Unreached...)
		add(&report.Summary, result.Summary)
		if result.Failure != "" {
			problems = append(problems, jobFailure(targets[i].Job, result))
		}
	}

	filter := triage.NewFilter(s.config)
	kept := make([][]Finding, len(results))
	for i, result := range results {
		kept[i] = filter.Apply(result)
	}
	if baseline != nil && s.request.UpdateBaseline {
		problems = append(problems, s.updateBaseline(baseline, targets, results, kept))
	}
	findings := slices.Concat(kept...)
	if baseline != nil {
		findings = baseline.Hide(findings, filter.Hidden)
	}
	foundNothing := !slices.ContainsFunc(results, func(r model.Result) bool { return len(r.Findings) > 0 || r.Failure != "" })
	if report.Summary.Charts == 0 && foundNothing && !s.isPartial() {
		problems = append(problems, nothingChecked(report.Skipped))
	} else {
		unused, err := s.unusedIgnores(filter, targets, results)
		findings, problems = append(findings, unused...), append(problems, err)
	}

	report.Findings = triage.Order(findings)
	for i := range report.Findings {
		when := &report.Findings[i].When
		when.Helm, when.ValueSets, when.Set = orEmpty(when.Helm), orEmpty(when.ValueSets), orEmpty(when.Set)
		delete(filter.Hidden, report.Findings[i].Fingerprint)
	}
	report.Findings, report.Summary.Ignored = triage.Join(report.Findings), len(filter.Hidden)
	for _, note := range s.notes {
		report.Skipped = append(report.Skipped, Skipped{Reason: note})
	}
	return report, errors.Join(problems...)
}

func appendNew(list, more []Skipped) []Skipped {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func add(total *Summary, part Summary) {
	total.Charts += part.Charts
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

func nothingChecked(skipped []Skipped) error {
	if len(skipped) == 0 {
		return errors.New("nothing was checked: no chart and no manifest was found")
	}
	return fmt.Errorf("nothing was checked: %s: %s", skipped[0].Chart, skipped[0].Reason)
}

func (s *settings) unusedIgnores(filter *triage.Filter, targets []source.Target, results []model.Result) ([]Finding, error) {
	coverage := s.coverage(targets, results)
	findings := filter.UnusedIgnores(coverage)
	if !slices.ContainsFunc(results, func(r model.Result) bool { return len(r.Directives) > 0 }) {
		return findings, nil
	}
	ids, err := s.ruleIDs()
	if err != nil {
		return findings, err
	}
	for i, result := range results {
		findings = append(findings, filter.UnusedComments(targets[i].Job.Name, result.Directives, ids, coverage)...)
	}
	return findings, nil
}

// coverage says which ignores this run could have used.
func (s *settings) coverage(targets []source.Target, results []model.Result) (coverage triage.Coverage) {
	if s.overridesConfig() || slices.ContainsFunc(results, func(r model.Result) bool { return r.Failure != "" }) {
		return coverage
	}
	coverage.Whole = s.isWhole()
	// A stack that this run left out might use a chart's ignores.
	if len(s.config.Stacks)+len(s.config.Files) > 0 {
		return coverage
	}
	for i, target := range targets {
		if !target.Job.Stack && results[i].Summary.Charts > 0 {
			coverage.Charts = append(coverage.Charts, target.Job.Name)
		}
	}
	return coverage
}

func (s *settings) baselinePath() string { return cmp.Or(s.request.Baseline, s.config.Baseline.Name) }

// readBaseline returns nil if the run has none.
func (s *settings) readBaseline() (*triage.Baseline, error) {
	path := s.baselinePath()
	if path == "" {
		if s.request.UpdateBaseline {
			return nil, errors.New("there is no baseline to update: name one with --baseline or in the config")
		}
		return nil, nil
	}
	baseline, err := triage.ReadBaseline(path)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return baseline, err
	case s.request.UpdateBaseline:
		return &triage.Baseline{}, nil
	}
	return nil, fmt.Errorf("the baseline %s does not exist: --update-baseline writes it", path)
}

// updateBaseline replaces the entries of the targets that were completed.
// Only a whole run can tell that a target is gone, and drop its entries.
func (s *settings) updateBaseline(baseline *triage.Baseline, targets []source.Target, results []model.Result, kept [][]Finding) error {
	checked, failed := map[string]bool{}, map[string]bool{}
	for i, target := range targets {
		checked[target.Job.Name] = true
		failed[target.Job.Name] = failed[target.Job.Name] || results[i].Failure != ""
	}
	whole := s.isWhole()
	baseline.Forget(func(target string) bool { return (whole || checked[target]) && !failed[target] })
	for i, target := range targets {
		baseline.Add(target.Job.Name, kept[i])
	}
	return baseline.Write(s.baselinePath())
}

// relabel rewrites the texts of a result that may hold the path of a temporary file.
func relabel(result *model.Result, rewrite func(string) string) {
	texts := []*string{&result.Failure}
	for i := range result.Skipped {
		texts = append(texts, &result.Skipped[i].Chart, &result.Skipped[i].Reason)
	}
	for i := range result.Findings {
		f := &result.Findings[i].Finding
		texts = append(texts, &f.Chart, &f.Message, &f.Symptom, &f.Fix, &f.Location.File, &f.Value.Location.File)
		for j := range f.Related {
			texts = append(texts, &f.Related[j].Location.File)
		}
		for j := range f.Causes {
			texts = append(texts, &f.Causes[j].Location.File)
		}
	}
	// An ignore comment of the old chart is nobody's to remove.
	result.Directives = slices.DeleteFunc(result.Directives, func(d model.Directive) bool {
		return rewrite(d.Location.File) != d.Location.File
	})
	for _, text := range texts {
		*text = rewrite(*text)
	}
}
