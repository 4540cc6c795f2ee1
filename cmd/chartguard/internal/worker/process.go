package worker

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/chartguard/chartguard/lint"
)

const (
	pulse = 20 * time.Millisecond
	// timeoutsPerTask bounds a task that makes progress for ever.
	timeoutsPerTask = 60
)

// process is a worker, as its parent sees it.
type process struct {
	cmd      *exec.Cmd
	requests *gob.Encoder
	// reports is closed when the worker has gone.
	reports chan report
	crash   crashLog
	// end kills the worker and waits for it.
	end func()
}

func start(args []string) (*process, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{cmd: exec.Command(program, args...), reports: make(chan report)}
	p.cmd.Env = append(os.Environ(),
		"GOTRACEBACK=none",
		"MALLOC_ARENA_MAX=1") // Else glibc reserves 64 MiB of the capped address space for each thread.
	p.cmd.Stderr = &p.crash
	stdin, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	p.requests = gob.NewEncoder(stdin)

	ended := make(chan struct{})
	p.end = sync.OnceFunc(func() {
		close(ended)
		_ = p.cmd.Process.Kill() // It may have ended already.
		_ = p.cmd.Wait()         // ProcessState says how.
	})
	go p.relay(gob.NewDecoder(stdout), ended)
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
	go func() {
		// This blocks until the worker reads. If it fails, the worker has gone, which reports shows.
		_ = p.requests.Encode(request{Task: task, Memory: limits.Memory, Pulse: max(min(pulse, limits.Timeout/4), time.Millisecond)})
	}()
	overall := min(limits.Timeout, math.MaxInt64/timeoutsPerTask) * timeoutsPerTask
	stalled, overdue := time.NewTimer(limits.Timeout), time.NewTimer(overall)
	defer stalled.Stop()
	defer overdue.Stop()

	var step string
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-stalled.C:
			return nil, during(step, fmt.Sprintf("hit the limit of %s for one step (raise it with --timeout)", limits.Timeout))
		case <-overdue.C:
			return nil, during(step, fmt.Sprintf("hit the limit of %s in all (raise it with --timeout, of which it is %d times)", overall, timeoutsPerTask))
		case next, alive := <-p.reports:
			step = cmp.Or(next.Step, step)
			switch {
			case !alive:
				p.end()
				return nil, during(step, p.crash.cause(p.cmd.ProcessState, limits))
			case next.Event == answered:
				return next.Answer, nil
			case next.Event == failed:
				return nil, errors.New(next.Error)
			case next.Event == outOfMemory:
				return nil, during(step, memoryLimitHit(limits))
			}
			stalled.Reset(limits.Timeout)
		}
	}
}

func during(step, cause string) error {
	if step == "" {
		return errors.New(cause)
	}
	return fmt.Errorf("%s; last seen at: %.200s", cause, step)
}
