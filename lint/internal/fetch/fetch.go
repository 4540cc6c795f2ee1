// Package fetch downloads charts from chart repositories and OCI registries into chartguard's cache.
//
// It is the only user of the network, and never runs in a worker. It reads Helm's and Docker's settings, runs the
// credential helpers that those name, and writes only to the cache.
//
// Helm's getter, repo and registry packages do the work. They cannot be canceled and do not bound what they read, so
// the limits are in the transports below them.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"helm.sh/helm/v3/pkg/repo"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// ErrAbsent marks a repository's answer that it has no such chart or version.
var ErrAbsent = errors.New("not in the repository")

// absentError is such an answer in words.
type absentError struct{ error }

func (absentError) Is(target error) bool { return target == ErrAbsent }

// Result is the outcome for one chart.
type Result struct {
	// Version is the one that is now in the cache. With an error too, it was there before and could not be confirmed.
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
	repositories func() ([]*repo.Entry, error)
	// parsing lets one index be parsed at a time, since that takes many times its size in memory.
	parsing sync.Mutex

	sources  once[place, *source]
	indexes  once[*source, *repo.IndexFile]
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
			version, err := f.chart(ctx, ref)
			results[i].Version = version
			if err != nil {
				results[i] = Result{Err: fmt.Errorf("cannot fetch %s: %w", ref, err)}
			}
			if err != nil && !errors.Is(err, ErrAbsent) && ctx.Err() == nil {
				results[i].Version = cachedVersion(ref)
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
	// Anything but a digest may have been published again.
	if _, pinned := digestIn(ref.Version); pinned && cachedDigest(ref, ref.Version) != "" {
		return ref.Version, nil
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
