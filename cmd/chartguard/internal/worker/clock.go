package worker

import (
	"runtime/metrics"
	"time"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/memcap"
)

// workClock counts the time in which this process works, or waits with nothing to do. It stands still while the
// system runs others, so a busy machine makes a task slower and does not end it.
type workClock struct {
	wall time.Time
	cpu  time.Duration
}

func startWorkClock() *workClock { return &workClock{time.Now(), memcap.CPUTime()} }

// advance returns the time that counts since the last call, which was due one pulse ago.
func (c *workClock) advance(pulse time.Duration) time.Duration {
	before := *c
	*c = *startWorkClock()
	goroutines := []metrics.Sample{{Name: "/sched/goroutines/running:goroutines"}, {Name: "/sched/goroutines/runnable:goroutines"}}
	metrics.Read(goroutines)
	spent := c.cpu - before.cpu
	// The one is the caller.
	if goroutines[0].Value.Uint64()+goroutines[1].Value.Uint64() <= 1 {
		spent = max(spent, pulse)
	}
	// Several cores at once are no slower than one.
	return min(spent, c.wall.Sub(before.wall))
}
