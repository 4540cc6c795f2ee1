// Package fetch downloads charts from chart repositories and OCI registries into chartguard's cache.
//
// It is the only user of the network, and never runs in a worker. It reads Helm's and Docker's settings, runs the
// credential helpers that those name, and writes only to the cache.
//
// It does without Helm's getter and repo packages, which link kubectl and Kustomize, and without Helm's registry
// client, in favor of the ORAS client below it. None of the three can be canceled or bounds what it reads.
package fetch

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Result is the outcome for one chart.
type Result struct {
	// Version is the one that is now in the cache.
	Version string
	Err     error
}

// Charts puts each chart's archive into the cache, and returns one result for each ref, in order.
// progress may be nil, and its calls do not overlap.
func Charts(ctx context.Context, refs []model.ChartRef, progress func(done, total int)) []Result {
	return newFetcher(defaultLimits).charts(ctx, refs, progress)
}

// limits bounds what a server can cost. docs/fetching.md lists the defaults.
type limits struct {
	parallel, attempts, tagPages         int
	firstPause, longestPause             time.Duration
	stall, attemptTime                   time.Duration
	indexSize, archiveSize, unpackedSize int64
}

var defaultLimits = limits{
	parallel: 8, attempts: 4, tagPages: 1000,
	firstPause: 500 * time.Millisecond, longestPause: 30 * time.Second,
	stall: 30 * time.Second, attemptTime: 10 * time.Minute,
	indexSize: 256 << 20, archiveSize: 100 << 20, unpackedSize: 256 << 20,
}

// fetcher holds what the downloads of one run share.
type fetcher struct {
	limits
	slots        chan struct{}
	pause        func(context.Context, time.Duration)
	repositories func() ([]helmRepository, error)
	// parsing lets one index be parsed at a time, since that takes many times its size in memory.
	parsing sync.Mutex

	sources  once[place, *source]
	indexes  once[*source, index]
	tagLists once[chartAt, []string]
	archives once[versionAt, string]
}

type chartAt struct {
	source *source
	name   string
}

type versionAt struct {
	chartAt
	version string
}

func newFetcher(limits limits) *fetcher {
	return &fetcher{
		limits: limits, slots: make(chan struct{}, limits.parallel),
		pause: sleep, repositories: sync.OnceValues(readHelmRepositories),
	}
}

func (f *fetcher) charts(ctx context.Context, refs []model.ChartRef, progress func(done, total int)) []Result {
	// Ending the context closes the connections.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results, finished := make([]Result, len(refs)), make(chan struct{}, len(refs))
	for i, ref := range refs {
		go func() {
			if version, err := f.chart(ctx, ref); err != nil {
				results[i].Err = fmt.Errorf("cannot fetch %s: %w", ref, err)
			} else {
				results[i].Version = version
			}
			finished <- struct{}{}
		}()
	}
	for done := range refs {
		<-finished
		if progress != nil {
			progress(done+1, len(refs))
		}
	}
	return results
}

func (f *fetcher) chart(ctx context.Context, ref model.ChartRef) (string, error) {
	if version, found := cachedVersion(ref); found {
		return version, nil
	}
	from, err := f.source(ctx, place{ref.Repository, ref.PlainHTTP})
	if err != nil {
		return "", err
	}
	if from.isRegistry() {
		return f.fromRegistry(ctx, from, ref)
	}
	return f.fromRepository(ctx, from, ref)
}
