package check

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/review"
)

// stackCase returns the one case of a stack. In a change, it starts with what is running and what is removed.
func (l *loader) stackCase() ([]*evaluate.Case, error) {
	stack := &evaluate.Case{ValueSet: l.job.Name, Unseen: slices.Clone(l.job.Unseen), Concurrent: l.job.Concurrent, FollowUp: l.job.Concurrent, Review: review.Given, IsThorough: true}
	// holders has the releases of each chart.
	holders := map[string]map[model.ReleaseKey]bool{}
	for _, release := range l.job.Releases {
		if holders[release.Chart] == nil {
			holders[release.Chart] = map[model.ReleaseKey]bool{}
		}
		holders[release.Chart][model.ReleaseKey{Namespace: release.Namespace, Name: release.Name}] = true
	}
	l.loadAll(slices.DeleteFunc(slices.Clone(l.job.Releases), l.isStored))
	running, err := l.addRunning(stack)
	if err != nil {
		return nil, err
	}
	// positions maps the job's index of each release that can be checked to its index in the case.
	positions := map[int]int{}
	for index, declared := range l.job.Releases {
		if declared.LeftOut {
			stack.Unseen = append(stack.Unseen, declared.Namespace)
		}
		if declared.LeftOut || declared.Change == model.Running {
			continue
		}
		release, checkable, err := l.release(index)
		if err != nil {
			return nil, err
		}
		if !checkable {
			continue
		}
		release.After, release.SharesChart = nil, len(holders[release.Chart]) > 1 && !release.IsPlain()
		if old := running[release.Key()]; old != release.Loaded.Chart {
			release.Replaces = old
		}
		for _, earlier := range declared.After {
			if position, kept := positions[earlier]; kept {
				release.After = append(release.After, position)
			}
		}
		positions[index] = len(stack.Releases)
		stack.Releases = append(stack.Releases, release)
	}
	if len(stack.Releases) == stack.Installed {
		return nil, nil
	}
	l.result.Summary.ValueSets = 1
	return []*evaluate.Case{stack}, nil
}

// addRunning starts a case with the releases that the cluster has before a change, and then uninstalls those that
// the change removes. It returns the chart of each.
func (l *loader) addRunning(stack *evaluate.Case) (map[model.ReleaseKey]*render.Chart, error) {
	if l.job.Base == nil {
		return nil, nil
	}
	l.loadAll(l.job.Base.Releases)
	charts := map[model.ReleaseKey]*render.Chart{}
	var removed []evaluate.Release
	for i, declared := range slices.Concat(l.job.Base.Releases, l.job.Releases) {
		isInBase := i < len(l.job.Base.Releases)
		if !isInBase && (declared.Change != model.Running || declared.LeftOut) {
			continue
		}
		release, checkable, err := l.quiet().prepare(declared)
		switch {
		case err != nil && isInBase:
			return nil, err
		case err != nil:
			stack.Unseen = append(stack.Unseen, declared.Namespace)
			continue
		case !checkable:
			continue
		}
		if release.After = nil; release.Change == model.Removed {
			removed = append(removed, release)
		}
		release.Change, charts[release.Key()] = model.Running, release.Loaded.Chart
		stack.Releases = append(stack.Releases, release)
	}
	stack.Installed, stack.Releases = len(stack.Releases), append(stack.Releases, removed...)
	return charts, nil
}
