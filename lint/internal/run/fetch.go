package run

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/fetch"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// selectTargets returns what choose does, after fetching the charts that the request names and,
// if all is set, every other chart that those targets want. It is the only caller of package fetch.
func selectTargets(ctx context.Context, selector *target.Selector, all bool, options Options, choose func() ([]target.Target, error)) ([]target.Target, error) {
	named, err := selector.RemoteCharts()
	if err != nil {
		return nil, err
	}
	if _, err := download(ctx, selector, named, options); err != nil {
		return nil, err
	}
	targets, err := choose()
	if wanted := selector.WantedBy(targets); err == nil && all && len(wanted) > 0 {
		// What could not be fetched is listed with its cause as skipped.
		_, _ = download(ctx, selector, wanted, options)
		return choose()
	}
	return targets, err
}

// download returns the charts that are now in the cache, and an error for all others.
func download(ctx context.Context, selector *target.Selector, refs []model.ChartRef, options Options) (cached []string, err error) {
	if len(refs) == 0 {
		return nil, nil
	}
	var failures []error
	for i, result := range fetch.Charts(ctx, refs, options.FetchProgress) {
		selector.Caches.NoteFetched(refs[i], result.Version, result.Err)
		if failures = append(failures, result.Err); result.Err == nil {
			cached = append(cached, model.ChartRef{Repository: refs[i].Repository, Name: refs[i].Name, Version: result.Version}.String())
		}
	}
	slices.Sort(cached)
	return slices.Compact(cached), errors.Join(failures...)
}

// Fetch puts every chart that a request's targets want into the cache, and names those that are there.
func Fetch(ctx context.Context, request target.Request, options Options) ([]string, error) {
	selector, err := target.New(workspace.Disk, request, model.TaskLint)
	if err != nil {
		return nil, err
	}
	targets, err := selectTargets(ctx, selector, false, options, func() ([]target.Target, error) { return selector.Targets(ctx) })
	if err != nil {
		return nil, err
	}
	cached, err := download(ctx, selector, selector.WantedBy(targets), options)
	problems := []error{err}
	for _, t := range targets {
		for _, d := range t.Job.Dependencies {
			if d.Path == "" && !d.CanFetch {
				problems = append(problems, fmt.Errorf("%s: the dependency %s cannot be fetched: %s", workspace.Display(d.Of), d.Title, d.Problem))
			}
		}
	}
	return cached, errors.Join(problems...)
}
