package worker

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"sync"
	"time"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/spawn"
	"github.com/chartguard/chartguard/lint"
)

const (
	pulse = 20 * time.Millisecond
	// timeoutsPerTask bounds a task that makes progress for ever.
	timeoutsPerTask = 60
)

// process is a worker, as its parent sees it.
type process struct {
	// state says how it has ended, once it has.
	state    *os.ProcessState
	requests *gob.Encoder
	// reports is closed when the worker has gone.
	reports chan report
	crash   crashLog
	// end kills the worker and waits for it.
	end func()
}

func start(argument string) (*process, error) {
	child, err := spawn.Start(argument)
	if err != nil {
		return nil, err
	}
	p := &process{requests: gob.NewEncoder(child.Stdin), reports: make(chan report)}
	ended, logged := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(logged)
		_, _ = io.Copy(&p.crash, child.Stderr) // What came before an error is all there is to say.
	}()
	p.end = sync.OnceFunc(func() {
		close(ended)
		_ = child.Kill() // It may have ended already.
		p.state, _ = child.Wait()
		<-logged
		child.Close()
	})
	go p.relay(gob.NewDecoder(child.Stdout), ended)
	return p, nil
}

func (p *process) relay(decoder *gob.Decoder, ended <-chan struct{}) {
	defer close(p.reports)
	for {
		var next report
		if decoder.Decode(&next) != nil {
			return
		}
		select {
		case p.reports <- next:
		case <-ended:
			return
		}
	}
}

// do hands over a task and waits for its answer. After an error the worker is of no more use.
func (p *process) do(ctx context.Context, task []byte, limits lint.Limits) ([]byte, error) {
	overall := min(limits.Timeout, math.MaxInt64/timeoutsPerTask) * timeoutsPerTask
	go func() {
		// This blocks until the worker reads. If it fails, the worker has gone, which reports shows.
		_ = p.requests.Encode(request{Task: task, Memory: limits.Memory, Timeout: limits.Timeout, Overall: overall, Pulse: max(min(pulse, limits.Timeout/4), time.Millisecond)})
	}()
	// The worker keeps its own time. This is for one that can no longer even do that.
	longestSilence := max(overall, time.Minute)
	silence := time.NewTimer(longestSilence)
	defer silence.Stop()
	stall := fmt.Sprintf("hit the limit of %s for one step (raise it with --timeout)", limits.Timeout)

	var step string
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-silence.C:
			return nil, during(step, stall)
		case next, alive := <-p.reports:
			step = cmp.Or(next.Step, step)
			switch {
			case !alive:
				p.end()
				return nil, during(step, p.crash.cause(p.state, limits))
			case next.Event == answered:
				return next.Answer, nil
			case next.Event == failed:
				return nil, errors.New(next.Error)
			case next.Event == outOfMemory:
				return nil, during(step, memoryLimitHit(limits))
			case next.Event == stalled:
				return nil, during(step, stall)
			case next.Event == overdue:
				return nil, during(step, fmt.Sprintf("hit the limit of %s in all (raise it with --timeout, of which it is %d times)", overall, timeoutsPerTask))
			}
			silence.Reset(longestSilence)
		}
	}
}

func during(step, cause string) error {
	if step == "" {
		return errors.New(cause)
	}
	return fmt.Errorf("%s; last seen at: %.200s", cause, step)
}
