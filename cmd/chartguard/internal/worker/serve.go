package worker

import (
	"context"
	"encoding/gob"
	"errors"
	"os"
	"runtime/debug"
	"sync/atomic"
	"syscall"
	"time"
)

// maxStack ends endless recursion long before it fills the memory.
const maxStack = 64 << 20

var errLimitHit = errors.New("hit a limit")

// Work does a task, and calls at with each step that it begins.
type Work func(ctx context.Context, task []byte, at func(step string)) (answer []byte, err error)

// Serve does the tasks of the Pool that started this process. It returns when the pool has gone,
// even in the middle of a task, and the process must then exit.
func Serve(work Work) error {
	debug.SetMaxStack(maxStack)
	reports := gob.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr // What a library prints must not get among the reports.

	requests := make(chan request)
	ctx, orphaned := context.WithCancel(context.Background())
	go func() {
		// The pipe closes however the parent ends, on every system.
		defer orphaned()
		for decoder := gob.NewDecoder(pollableStdin()); ; {
			var next request
			if decoder.Decode(&next) != nil {
				return
			}
			requests <- next
		}
	}()

	var memory memoryGuard
	for {
		select {
		case <-ctx.Done():
			return nil
		case next := <-requests:
			memory.setLimit(next.Memory)
			if err := perform(ctx, work, next, &memory, reports); err != nil {
				return err
			}
		}
	}
}

// pollableStdin returns the pipe from the pool in a form that Go waits for without a thread. A blocking read would keep
// each task from a machine's only core until the runtime notices, which takes up to 20 ms.
func pollableStdin() *os.File {
	_ = syscall.SetNonblock(syscall.Stdin, true) // A blocking one works too.
	return os.NewFile(uintptr(syscall.Stdin), "stdin")
}

// perform watches one task. After an error the task may still be running.
func perform(ctx context.Context, work Work, req request, memory *memoryGuard, reports *gob.Encoder) error {
	// Each call of at stores a new pointer, so a step that repeats still shows as progress.
	var step atomic.Pointer[string]
	reported := new(string)
	step.Store(reported)

	result := make(chan report, 1)
	go func() {
		answer, err := work(ctx, req.Task, func(name string) { step.Store(&name) })
		if err != nil {
			result <- report{Event: failed, Error: err.Error()}
			return
		}
		result <- report{Event: answered, Answer: answer}
	}()

	pulse := time.NewTicker(req.Pulse)
	defer pulse.Stop()
	clock := startWorkClock()
	var inStep, inAll time.Duration
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case last := <-result:
			return reports.Encode(last)
		case <-pulse.C:
		}
		current, spent, hit := step.Load(), clock.advance(req.Pulse), progressed
		switch inStep, inAll = inStep+spent, inAll+spent; {
		case memory.exceeded():
			hit = outOfMemory
		case current == reported && inStep > req.Timeout:
			hit = stalled
		case inAll > req.Overall:
			hit = overdue
		}
		if hit != progressed {
			_ = reports.Encode(report{Event: hit, Step: *current}) // The process ends either way.
			return errLimitHit
		}
		if current != reported {
			reported, inStep = current, 0
			if err := reports.Encode(report{Event: progressed, Step: *current}); err != nil {
				return err
			}
		}
	}
}
