package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/store"
	"github.com/chartguard/chartguard/lint/internal/target"
)

// perform does a target's job. If a stack fails as a whole, each release is tried as a task of its own, under
// its own limits, and the stack is judged without those that fail there too. So they cost the others nothing.
func perform(ctx context.Context, t target.Target, worker Worker) model.Result {
	whole := dispatch(ctx, t.Job, worker)
	if whole.Failure == "" || len(t.Job.Releases) < 2 || ctx.Err() != nil {
		return whole
	}
	rest := t.Job
	rest.Releases = slices.Clone(rest.Releases)
	var failed model.Result
	var causes []string
	hasLeftOut := false
	for i, release := range t.Job.Releases {
		alone := t.Job
		alone.Releases = []model.Release{release}
		alone.Releases[0].After, alone.Releases[0].Change, alone.Flaws, alone.Base = nil, "", nil, nil
		if cause := dispatch(ctx, alone, worker).Failure; cause != "" {
			rest.Releases[i].LeftOut = true
			failed.Skip(model.SkipLimit, release.Chart, "release %q was not checked: %s", release.Name, cause)
			if hasLeftOut = true; release.Change != model.Running {
				causes = append(causes, fmt.Sprintf("release %q: %s", release.Name, cause))
			}
		}
	}
	if !hasLeftOut || len(causes) == len(rest.Releases) {
		return whole
	}
	result := dispatch(ctx, rest, worker)
	if result.Failure != "" {
		causes = append(causes, result.Failure)
	}
	result.Failure, result.Skipped = strings.Join(causes, "\n"), append(result.Skipped, failed.Skipped...)
	return result
}

// groupsOf returns the indexes of the targets, those of clusters that share a release together.
func groupsOf(targets []target.Target) [][]int {
	// leader holds an earlier member of each target's group, or the target itself.
	leader, firstWith := make([]int, len(targets)), map[string]int{}
	first := func(i int) int {
		for leader[i] != i {
			i = leader[i]
		}
		return i
	}
	for i, t := range targets {
		leader[i] = i
		for _, release := range t.Job.Releases {
			if other, isShared := firstWith[release.Digest]; isShared && release.Digest != "" {
				a, b := first(i), first(other)
				leader[max(a, b)] = min(a, b)
			} else {
				firstWith[release.Digest] = i
			}
		}
	}
	groups := make([][]int, len(targets))
	for i := range targets {
		groups[first(i)] = append(groups[first(i)], i)
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return group == nil })
}

// performGroup fills in the results of a group of targets. One worker does them all, so that it renders a release
// that they share once. A target that fails there is tried by itself.
func performGroup(ctx context.Context, targets []target.Target, group []int, results []model.Result, worker Worker) {
	var together answer
	if len(group) > 1 && ctx.Err() == nil {
		var jobs []model.Job
		for _, i := range group {
			jobs = append(jobs, targets[i].Job)
		}
		together, _ = hand(ctx, task{Jobs: jobs}, jobs[0].Limits, worker)
	}
	for at, i := range group {
		switch job := targets[i].Job; {
		case at < len(together.Results) && together.Results[at].Failure == "":
			results[i] = together.Results[at]
		case ctx.Err() != nil:
			results[i].Failure = ctx.Err().Error()
		case len(job.Releases)+len(job.Flaws) > 0 || job.Base != nil:
			results[i] = perform(ctx, targets[i], worker)
		}
	}
}

// reuseOrPerform is performGroup for those targets of a group whose results are not stored.
func reuseOrPerform(ctx context.Context, stored *store.Store, targets []target.Target, group []int, results []model.Result, worker Worker) {
	missing := slices.DeleteFunc(slices.Clone(group), func(i int) (isStored bool) {
		results[i], isStored = stored.Load(targets[i].Job)
		return isStored
	})
	for _, i := range missing {
		targets[i].Job = stored.WithRenders(targets[i].Job)
	}
	performGroup(ctx, targets, missing, results, worker)
	for _, i := range missing {
		stored.Save(targets[i].Job, results[i])
		targets[i].Job.Renders, results[i].Renders = nil, nil
	}
}
