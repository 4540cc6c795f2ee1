package run

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/fetch"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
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
	selector.Caches.PrefersPublished = all
	targets, err := choose()
	if err != nil || !all {
		return targets, err
	}
	// What could not be fetched is listed with its cause as skipped.
	return downloadWanted(ctx, selector, targets, options, choose, func([]string, error) {})
}

// downloadWanted fetches what some targets want, and chooses them again until they want nothing new: a chart may
// declare further releases. It tells got the outcome of each round.
func downloadWanted(ctx context.Context, selector *target.Selector, targets []target.Target, options Options, choose func() ([]target.Target, error), got func([]string, error)) (_ []target.Target, err error) {
	tried := map[model.ChartRef]bool{}
	for err == nil {
		wanted := slices.DeleteFunc(selector.WantedBy(targets), func(ref model.ChartRef) bool { return tried[ref] })
		if len(wanted) == 0 {
			break
		}
		for _, ref := range wanted {
			tried[ref] = true
		}
		got(download(ctx, selector, wanted, options))
		targets, err = choose()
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
		outcome := chart.Fetched{Version: result.Version, IsAbsent: errors.Is(result.Err, fetch.ErrAbsent)}
		if result.Err != nil {
			outcome.Problem = result.Err.Error()
		}
		selector.Caches.NoteFetched(refs[i], outcome)
		if result.Version == "" {
			failures = append(failures, result.Err)
		} else {
			cached = append(cached, model.ChartRef{Repository: refs[i].Repository, Name: refs[i].Name, Version: result.Version}.String())
		}
	}
	slices.Sort(cached)
	return slices.Compact(cached), errors.Join(failures...)
}

// Fetch puts every chart that a request's targets want into the cache, and names those that are there.
func Fetch(ctx context.Context, request target.Request, options Options) (_ []string, err error) {
	defer concealError(&err)
	selector, err := newSelector(ctx, request, model.TaskLint, options.Worker)
	if err != nil {
		return nil, err
	}
	choose := func() ([]target.Target, error) { return selector.Targets(ctx) }
	targets, err := selectTargets(ctx, selector, false, options, choose)
	if err != nil {
		return nil, err
	}
	var cached []string
	var problems []error
	targets, err = downloadWanted(ctx, selector, targets, options, choose, func(more []string, err error) {
		cached, problems = append(cached, more...), append(problems, err)
	})
	problems = append(problems, err)
	for _, t := range targets {
		for _, d := range t.Job.Dependencies {
			if d.Path == "" && !d.CanFetch {
				problems = append(problems, fmt.Errorf("%s: the dependency %s cannot be fetched: %s", selector.Files().Display(d.Of), d.Title, d.Problem))
			}
		}
	}
	return cached, errors.Join(problems...)
}
