package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/compare"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
)

// Diff is [Compare] as a text.
func Diff(ctx context.Context, request target.Request, options Options) ([]byte, error) {
	comparison, err := Compare(ctx, request, options)
	if comparison == nil {
		return nil, err
	}
	return compare.Text(comparison), err
}

// Compare returns what changes in the manifests since the request's revision. With an error, it is nil or holds what
// was completed.
func Compare(ctx context.Context, request target.Request, options Options) (_ *model.Comparison, err error) {
	defer concealError(&err)
	if request.ChangedSince == "" {
		return nil, errors.New("a diff needs a revision to compare with")
	}
	selector, err := newSelector(ctx, request, model.TaskDiff, options.Worker)
	if err != nil {
		return nil, err
	}
	targets, err := selectTargets(ctx, selector, options.Fetch, options, func() ([]target.Target, error) { return selector.Targets(ctx) })
	if err != nil {
		return nil, err
	}
	if selector.LacksBase {
		// What is running would be shown as created.
		return nil, incompleteError(gapsAmong(selector.PassedOver))
	}
	comparison, lines := &model.Comparison{}, slices.Concat(selector.PassedOver, removedCharts(selector, targets))
	var problems []error
	results := performAll(ctx, targets, options)
	leaveToReleases(targets, results)
	for i, result := range results {
		if result.Failure != "" {
			problems = append(problems, jobFailure(targets[i].Job, result))
			lines = append(lines, model.Skipped{Chart: targets[i].Job.Name, Code: model.SkipLimit, Reason: result.Failure})
		} else if result.Refusal != "" {
			problems = append(problems, fmt.Errorf("%w: %s", ErrRefused, result.Refusal))
		}
		comparison.Releases, lines = append(comparison.Releases, result.Compared...), append(lines, notCompared(targets[i], result)...)
	}
	comparison.Releases = joinAlike(comparison.Releases)
	for _, line := range lines {
		if line.Code != model.SkipSettingsChanged && !slices.Contains(comparison.NotCompared, line) {
			comparison.NotCompared = append(comparison.NotCompared, line)
		}
	}
	concealSkipped(comparison.NotCompared)
	if gaps := gapsAmong(comparison.NotCompared); len(problems) == 0 && len(gaps) > 0 && !options.allowsIncomplete(selector) {
		return comparison, incompleteError(gaps)
	}
	return comparison, cmp.Or(ctx.Err(), errors.Join(problems...))
}

// leaveToReleases keeps, of the comparison of a chart that the repository deploys, only the objects with a change that none
// of its releases shows. It then clears the sites, in which releases that change alike may differ.
func leaveToReleases(targets []target.Target, results []model.Result) {
	isShown := map[string]bool{}
	for i, result := range results {
		for _, release := range result.Compared {
			for _, object := range release.Objects {
				for _, site := range object.Sites {
					isShown[site] = isShown[site] || targets[i].Job.Stack
				}
			}
		}
	}
	for i, result := range results {
		var kept []model.ComparedRelease
		for _, release := range result.Compared {
			release.Objects = slices.DeleteFunc(release.Objects, func(object model.ComparedObject) bool {
				return targets[i].IsDeployed && len(object.Sites) > 0 && !slices.ContainsFunc(object.Sites, func(site string) bool { return !isShown[site] })
			})
			for j := range release.Objects {
				release.Objects[j].Sites = nil
			}
			if len(release.Objects) > 0 {
				kept = append(kept, release)
			}
		}
		results[i].Compared = kept
	}
}

// removedCharts lists the charts that a change deletes, unless it only moves them. Nobody says what becomes of their releases.
func removedCharts(selector *target.Selector, targets []target.Target) (lines []model.Skipped) {
	for _, file := range selector.Changes {
		folder := path.Dir(file.File)
		hasMoved := slices.ContainsFunc(targets, func(t target.Target) bool { return t.Job.UpgradeFrom == folder })
		if path.Base(file.File) == "Chart.yaml" && file.Status == model.Unaffected && !hasMoved && !selector.Files().Has(file.File) && !strings.Contains(folder, "/charts/") {
			lines = append(lines, model.Skipped{Chart: folder, Code: model.SkipNotRendered, Reason: "the change removes this chart"})
		}
	}
	return lines
}

// notCompared lists what a change to a target may alter beyond its result.
func notCompared(t target.Target, result model.Result) (lines []model.Skipped) {
	for _, flaw := range t.Job.Flaws {
		if flaw.Kind == model.FaultDeclaration {
			lines = append(lines, model.Skipped{Chart: flaw.At.File, Code: model.SkipNotRendered, Reason: flaw.Subject + ": " + flaw.Cause, Incomplete: true})
		}
	}
	if !t.IsUnaffected {
		lines = slices.Concat(lines, t.Skipped, result.Skipped)
	}
	for _, release := range t.Releases {
		if release.Changed && release.Index < 0 {
			lines = slices.DeleteFunc(lines, func(line model.Skipped) bool { return slices.Contains(release.Skipped, line) })
			reason := fmt.Sprintf("the changed release %q was not compared%s", release.Name, reasonOf(release))
			lines = append(lines, model.Skipped{Chart: release.Location.File, Code: model.SkipMissingChart, Reason: reason, Incomplete: true})
		}
	}
	return slices.DeleteFunc(lines, func(line model.Skipped) bool { return line.Code == model.SkipNothingToCheck })
}

// joinAlike makes one of the releases that change alike on several clusters or under several value sets, and puts the declared ones first.
func joinAlike(releases []model.ComparedRelease) (joined []model.ComparedRelease) {
	for _, release := range releases {
		at := slices.IndexFunc(joined, func(other model.ComparedRelease) bool {
			other.Clusters, other.ValueSets = release.Clusters, release.ValueSets
			return reflect.DeepEqual(other, release)
		})
		if at < 0 {
			joined = append(joined, release)
		} else {
			joined[at].Clusters = withoutRepeats(slices.Concat(joined[at].Clusters, release.Clusters))
			joined[at].ValueSets = withoutRepeats(slices.Concat(joined[at].ValueSets, release.ValueSets))
		}
	}
	var declared, latent []model.ComparedRelease
	for _, release := range joined {
		for i := range release.Clusters {
			withoutLogins(&release.Clusters[i])
		}
		release.Title = release.FullTitle()
		if release.Latent {
			latent = append(latent, release)
		} else {
			declared = append(declared, release)
		}
	}
	return append(declared, latent...)
}
