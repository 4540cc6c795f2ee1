package run

import (
	"context"
	"fmt"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
)

// Render returns what `helm template` prints for the request's one chart and one Helm version.
// If Helm would refuse the chart, the error wraps [ErrRefused].
func Render(ctx context.Context, request target.Request, rendering model.RenderOptions, options Options) (_ []byte, err error) {
	defer concealError(&err)
	targets, err := namedTargets(ctx, request, options, model.TaskRender)
	if err != nil {
		return nil, err
	}
	job, err := onlyJob(targets, model.TaskRender)
	if err != nil {
		return nil, err
	}
	if job.Stack || job.Releases[0].Chart == "" {
		return nil, fmt.Errorf("only a chart can be rendered, not %s", job.Name)
	}
	if rendering.Diff != "" {
		if err := target.CheckOneHelm([]string{rendering.Diff}); err != nil {
			return nil, err
		}
	}
	job.Render = rendering
	return output(ctx, job, options.Worker)
}

func onlyJob(targets []target.Target, task model.Task) (model.Job, error) {
	// The config may list one chart several times.
	targets = slices.CompactFunc(slices.Clone(targets), func(a, b target.Target) bool { return a.Job.Name == b.Job.Name })
	if len(targets) != 1 {
		return model.Job{}, fmt.Errorf("%s takes one chart, but %d were found: name one", task, len(targets))
	}
	if len(targets[0].Job.Releases) == 0 {
		return model.Job{}, nothingChecked(targets[0].Skipped)
	}
	return targets[0].Job, nil
}

func namedTargets(ctx context.Context, request target.Request, options Options, task model.Task) ([]target.Target, error) {
	s, err := newSelector(ctx, request, task, options.Worker)
	if err != nil {
		return nil, err
	}
	return selectTargets(ctx, s, options.Fetch, options, s.Named)
}

func output(ctx context.Context, job model.Job, worker Worker) ([]byte, error) {
	result := dispatch(ctx, job, worker)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case result.Failure != "":
		return nil, jobFailure(job, result)
	case result.Refusal != "":
		return result.Output, fmt.Errorf("%s: %w: %s", job.Name, ErrRefused, result.Refusal)
	}
	return result.Output, nil
}
