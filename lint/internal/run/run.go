// Package run takes a request from start to end: it has package target choose the jobs, hands each to
// a worker, and joins the results into one report. It reads and writes only through a workspace,
// and has package fetch use the network only if the request asks for that.
package run

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/store"
	"github.com/chartguard/chartguard/lint/internal/target"
)

// Options say how a run is carried out. The fields are documented in lint.Request.
type Options struct {
	Fetch, UpdateBaseline, StoresResults bool
	Fix                                  model.FixLevel
	DryRun                               bool
	AllowIncomplete                      *bool
	FailCriteria                         model.FailCriteria
	Worker                               Worker
	Progress, FetchProgress              func(done, total int)
	// began is when the run began to read files.
	began time.Time
}

// ErrRefused marks an error as Helm's refusal of a chart or of its values.
var ErrRefused = errors.New("refused by Helm")

// Lint checks all that a request names. With an error, the report is nil or holds what was completed.
func Lint(ctx context.Context, request target.Request, options Options) (_ *model.Report, err error) {
	defer concealError(&err)
	if options.Fix != "" {
		return fix(ctx, request, options)
	}
	if options.DryRun {
		return nil, errors.New("--dry-run needs --fix")
	}
	return lint(ctx, request, options)
}

func lint(ctx context.Context, request target.Request, options Options) (*model.Report, error) {
	options.began = time.Now()
	selector, err := newSelector(ctx, request, model.TaskLint, options.Worker)
	if err != nil {
		return nil, err
	}
	r := &reporter{Selector: selector, options: options, isNewOnly: request.NewOnly, showsDropped: request.ShowDropped}
	baseline, err := readBaseline(selector, options.UpdateBaseline)
	if err != nil {
		return nil, err
	}
	targets, err := selectTargets(ctx, selector, options.Fetch, options, func() ([]target.Target, error) { return selector.Targets(ctx) })
	if err != nil {
		return nil, err
	}
	results := performAll(ctx, targets, options)
	excuseDefaults(targets, results)
	if selector.IsChange() {
		r.before = r.checkBase(ctx, targets, results)
	}
	report, err := r.report(targets, results, baseline)
	if report != nil {
		concealReport(report)
	}
	if ctx.Err() != nil {
		return report, ctx.Err()
	}
	return report, err
}

// performAll returns a result for each target, in their order.
func performAll(ctx context.Context, targets []target.Target, options Options) []model.Result {
	results := make([]model.Result, len(targets))
	var progress sync.Mutex
	done := 0
	tell := func(more int) {
		progress.Lock()
		defer progress.Unlock()
		if done += more; options.Progress != nil {
			options.Progress(done, len(targets))
		}
	}
	tell(0)
	var stored *store.Store
	if options.StoresResults && len(targets) > 0 {
		stored = store.Open(targets[0].Job.View, options.began)
		defer stored.Close()
	}
	queue := make(chan []int)
	var running sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(targets)) {
		running.Go(func() {
			for group := range queue {
				reuseOrPerform(ctx, stored, targets, group, results, options.Worker)
				tell(len(group))
			}
		})
	}
	for _, group := range groupsOf(targets) {
		queue <- group
	}
	close(queue)
	running.Wait()
	return results
}

func jobFailure(job model.Job, result model.Result) error {
	return fmt.Errorf("%s: %s", job.Name, strings.TrimPrefix(result.Failure, job.Name+": "))
}
