package evaluate

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// InParallel calls work for each index on all cores, and returns the error of the lowest index that has one.
func InParallel(count int, work func(index int) error) error {
	failures := make([]error, count)
	var next atomic.Int64
	takeTurns := func() {
		for index := int(next.Add(1)) - 1; index < count; index = int(next.Add(1)) - 1 {
			if failures[index] = work(index); failures[index] != nil {
				next.Store(int64(count))
			}
		}
	}
	var running sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count) - 1 {
		running.Go(takeTurns)
	}
	// The caller takes part, since its stack has grown already.
	takeTurns()
	running.Wait()
	return cmp.Or(failures...)
}
