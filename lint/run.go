package lint

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/config"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/source"
	"github.com/chartguard/chartguard/lint/internal/triage"
)

// ErrRefused marks an error as Helm's refusal of a chart or of its values.
var ErrRefused = errors.New("refused by Helm")

// Run checks all that the request names and returns the findings in a stable order.
// A chart that Helm would refuse is a finding. An error means that the run could not be made or
// completed; the report is then nil, or holds the findings of the charts that were completed.
// Run is safe for concurrent use.
func Run(ctx context.Context, request Request) (*Report, error) {
	s, err := newSettings(request, model.TaskLint)
	if err != nil {
		return nil, err
	}
	baseline, err := s.readBaseline()
	if err != nil {
		return nil, err
	}
	var revision *source.Revision
	if request.ChangedSince != "" {
		if revision, err = source.OpenRevision(ctx, request.ChangedSince, s.limits); err != nil {
			return nil, err
		}
		defer revision.Close()
	}
	targets, err := s.selectTargets(ctx, revision)
	if err != nil {
		return nil, err
	}
	results := performAll(ctx, targets, request)
	if revision != nil {
		for i := range results {
			relabel(&results[i], revision.Relabel)
		}
	}
	report, err := s.report(targets, results, baseline)
	if ctx.Err() != nil {
		return report, ctx.Err()
	}
	return report, err
}

// performAll returns a result for each target, in their order.
func performAll(ctx context.Context, targets []source.Target, request Request) []model.Result {
	results := make([]model.Result, len(targets))
	var progress sync.Mutex
	done := 0
	tell := func(more int) {
		progress.Lock()
		defer progress.Unlock()
		if done += more; request.Progress != nil {
			request.Progress(done, len(targets))
		}
	}
	tell(0)
	queue := make(chan int)
	var running sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(targets)) {
		running.Go(func() {
			for i := range queue {
				if err := ctx.Err(); err != nil {
					results[i].Failure = err.Error()
				} else if len(targets[i].Job.Releases) > 0 {
					results[i] = dispatch(ctx, targets[i].Job, request.Worker)
				}
				tell(1)
			}
		})
	}
	for i := range targets {
		queue <- i
	}
	close(queue)
	running.Wait()
	return results
}

// Render returns what `helm template` prints for the request's one chart and one Helm version.
// If Helm would refuse the chart, the error wraps [ErrRefused].
func Render(ctx context.Context, request Request, options RenderOptions) ([]byte, error) {
	job, err := onlyJob(request, model.TaskRender)
	if err != nil {
		return nil, err
	}
	if job.Stack || job.Releases[0].Chart == "" {
		return nil, fmt.Errorf("only a chart can be rendered, not %s", job.Name)
	}
	if options.Diff != "" {
		if err := checkOneHelm([]string{options.Diff}); err != nil {
			return nil, err
		}
	}
	job.Render = options
	return output(ctx, job, request.Worker)
}

// Inspect returns, as JSON, the input that the rules get for the request's one chart,
// file of manifests or stack. If Helm would refuse a chart, the error wraps [ErrRefused].
func Inspect(ctx context.Context, request Request) ([]byte, error) {
	job, err := onlyJob(request, model.TaskInspect)
	if err != nil {
		return nil, err
	}
	return output(ctx, job, request.Worker)
}

func onlyJob(request Request, task model.Task) (model.Job, error) {
	s, err := newSettings(request, task)
	if err != nil {
		return model.Job{}, err
	}
	targets, err := s.namedTargets()
	if err != nil {
		return model.Job{}, err
	}
	// The config may list one chart several times.
	targets = slices.CompactFunc(targets, func(a, b source.Target) bool { return a.Job.Name == b.Job.Name })
	if len(targets) != 1 {
		return model.Job{}, fmt.Errorf("%s takes one chart, but %d were found: name one", task, len(targets))
	}
	if len(targets[0].Job.Releases) == 0 {
		return model.Job{}, nothingChecked(targets[0].Skipped)
	}
	return targets[0].Job, nil
}

func output(ctx context.Context, job model.Job, worker Worker) ([]byte, error) {
	result := dispatch(ctx, job, worker)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case result.Failure != "":
		return nil, jobFailure(job, result)
	case result.Refusal != "":
		return nil, fmt.Errorf("%s: %w: %s", job.Name, ErrRefused, result.Refusal)
	}
	return result.Output, nil
}

func jobFailure(job model.Job, result model.Result) error {
	return fmt.Errorf("%s: %s", job.Name, strings.TrimPrefix(result.Failure, job.Name+": "))
}

// Rules describes the built-in rules and those of the config file, sorted by ID.
// An empty path stands for the config file found from the working folder upwards, if any.
func Rules(configPath string) ([]Rule, error) {
	c, err := config.Load(configPath)
	if err != nil {
		return nil, err
	}
	policies, err := c.ReadPolicies(c.Limits.WithDefaults().FileSize)
	if err != nil {
		return nil, err
	}
	rules, err := policy.Catalog(policies)
	if err != nil {
		return nil, err
	}
	rules = slices.Concat(rules, []Rule{triage.UnusedIgnore})
	slices.SortFunc(rules, func(a, b Rule) int { return strings.Compare(a.ID, b.ID) })
	return rules, nil
}
