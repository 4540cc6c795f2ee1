package worker

import (
	"runtime/debug"
	"runtime/metrics"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/memcap"
)

// A worker collects no garbage below smallHeap, which most charts never fill, and rarely below comfortableHeap.
const (
	smallHeap       = 192 << 20
	comfortableHeap = 340 << 20
)

// memoryGuard holds this process to a limit on its memory.
type memoryGuard struct {
	limit int64
	// target is the size that the collector works to stay under.
	target int64
}

func (g *memoryGuard) setLimit(limit int64) {
	if limit != g.limit {
		g.limit = limit
		g.retarget(0)
		// The target alone starts a collection.
		debug.SetGCPercent(-1)
		// The backstop is far above the limit, since it also counts what is reserved and not used.
		memcap.Set(2*limit + 1<<30)
	}
}

// retarget lets the target grow with the live heap, or the collector would run all the time.
// It stays below the limit, so that garbage alone does not reach that.
func (g *memoryGuard) retarget(live int64) {
	if target := min(max(smallHeap, min(5*live, comfortableHeap), live+live/2), g.limit-g.limit/5); target != g.target {
		g.target = target
		debug.SetMemoryLimit(target)
	}
}

func (g *memoryGuard) exceeded() bool {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/gc/heap/live:bytes"},
	}
	metrics.Read(samples)
	size := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	g.retarget(size(3))
	return size(0)-size(1)-size(2) > g.limit
}
