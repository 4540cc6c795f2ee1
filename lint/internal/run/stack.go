package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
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
	for i, release := range t.Job.Releases {
		alone := t.Job
		alone.Releases = []model.Release{release}
		alone.Releases[0].After = nil
		if cause := dispatch(ctx, alone, worker).Failure; cause != "" {
			rest.Releases[i].LeftOut = true
			causes = append(causes, fmt.Sprintf("release %q: %s", release.Name, cause))
			failed.Skip(model.SkipLimit, release.Chart, "release %q was not checked: %s", release.Name, cause)
		}
	}
	if len(causes) == 0 || len(causes) == len(rest.Releases) {
		return whole
	}
	result := dispatch(ctx, rest, worker)
	if result.Failure != "" {
		causes = append(causes, result.Failure)
	}
	result.Failure, result.Skipped = strings.Join(causes, "\n"), append(result.Skipped, failed.Skipped...)
	return result
}
