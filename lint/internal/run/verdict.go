package run

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
)

// ErrIncomplete marks the error of a run that found nothing to fail on, but did not check enough to pass.
var ErrIncomplete = errors.New("the run is incomplete")

// listReleases enters the releases of all stacks into the report. It returns why they keep the run from passing.
func (r *reporter) listReleases(report *model.Report, targets []target.Target, results []model.Result) (gaps []string) {
	report.Releases = []model.ReleaseStatus{}
	var unchecked []target.Release
	for i, t := range targets {
		for _, release := range t.Releases {
			if release.IsLeftAlone {
				continue
			}
			status := release.ReleaseStatus
			if release.Index >= 0 && release.Index < len(results[i].Releases) {
				loaded := results[i].Releases[release.Index]
				status.Chart, status.Version, status.Checked = cmp.Or(loaded.Chart, status.Chart), cmp.Or(loaded.Version, status.Version), loaded.Checked
				status.LacksDependency = loaded.LacksDependency
			}
			switch {
			case status.Checked && status.LacksDependency:
				// Its job has left the run incomplete if the change touches that dependency.
				status.Checked = false
				report.Summary.ReleasesPartlyChecked++
			case status.Checked:
				report.Summary.ReleasesChecked++
			default:
				unchecked = append(unchecked, release)
				if release.Changed {
					gaps = append(gaps, fmt.Sprintf("the changed release %q was not checked%s", status.Name, reasonOf(release)))
				}
			}
			report.Releases = append(report.Releases, status)
		}
	}
	report.Summary.Releases = len(report.Releases)
	if len(unchecked) > 0 && len(unchecked) == len(report.Releases) && !r.IsChange() {
		gaps = append(gaps, fmt.Sprintf("0 of %d releases were checked; for %q%s", len(unchecked), unchecked[0].Name, reasonOf(unchecked[0])))
	}
	return gaps
}

func reasonOf(release target.Release) string {
	return ": " + cmp.Or(release.Reason, "its chart did not fully render, as listed under skipped")
}

// conclude gives the report its verdict. It returns failure or, for a run that would pass but for some gaps, those.
func (r *reporter) conclude(report *model.Report, gaps []string, failure error) error {
	// With --fail-on never, a chart that does not render has its error, and does not also leave the run incomplete.
	isTold := func(skipped model.Skipped) bool {
		return skipped.Code == model.SkipNotRendered && r.options.FailCriteria.FailOn == model.Never &&
			slices.ContainsFunc(report.Findings, func(f model.Finding) bool {
				return f.Chart == skipped.Chart && f.Severity == model.Error && f.Object.Kind == ""
			})
	}
	causes := append(gapsAmong(slices.DeleteFunc(slices.Clone(report.Skipped), isTold)), gaps...)
	switch {
	case failure != nil:
		report.Summary.Verdict = model.VerdictIncomplete
	case slices.ContainsFunc(report.Findings, r.options.FailCriteria.Fails):
		report.Summary.Verdict = model.VerdictFailed
	case len(causes) > 0 && !r.options.allowsIncomplete(r.Selector):
		report.Summary.Verdict = model.VerdictIncomplete
		return incompleteError(causes)
	default:
		report.Summary.Verdict = model.VerdictPassed
	}
	return failure
}

// gapsAmong words the skipped items that keep a run from passing.
func gapsAmong(list []model.Skipped) (gaps []string) {
	for _, skipped := range list {
		if skipped.Incomplete {
			gaps = append(gaps, skipped.Chart+": "+skipped.Reason)
		}
	}
	return gaps
}

func (o Options) allowsIncomplete(selector *target.Selector) bool {
	return *cmp.Or(o.AllowIncomplete, selector.Config.AllowIncomplete, new(false))
}

func incompleteError(causes []string) error {
	const listed = 3
	text := strings.Join(causes[:min(len(causes), listed)], "\n")
	if len(causes) > listed {
		text += fmt.Sprintf("\n... and %d more, listed under skipped", len(causes)-listed)
	}
	return fmt.Errorf("%w:\n%s\n(--allow-incomplete lets it pass as it is)", ErrIncomplete, text)
}
