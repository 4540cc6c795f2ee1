package worker

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chartguard/chartguard/lint"
)

const serveArgument = "serve-test-tasks"

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == serveArgument {
		if err := Serve(misbehave); err != nil {
			log.Fatal(err)
		}
		return
	}
	m.Run()
}

var hoard [][]byte

// misbehave does what its task names, and echoes any other task.
func misbehave(_ context.Context, task []byte, at func(string)) ([]byte, error) {
	at("templates/a.yaml")
	switch string(task) {
	case "pid":
		return []byte(strconv.Itoa(os.Getpid())), nil
	case "fail":
		return nil, errors.New("unreadable task")
	case "stall":
		time.Sleep(time.Hour)
	case "nap":
		for range 10 {
			time.Sleep(30 * time.Millisecond)
		}
	case "plod":
		for range 150 {
			at("templates/a.yaml")
			time.Sleep(20 * time.Millisecond)
		}
	case "never end":
		for {
			at("templates/a.yaml")
			time.Sleep(time.Millisecond)
		}
	case "hoard":
		for {
			hoard = append(hoard, bytes.Repeat([]byte("x"), 1<<20))
		}
	case "litter":
		for range 400 {
			hoard = [][]byte{bytes.Repeat([]byte("x"), 1<<20)}
		}
	case "allocate at once":
		hoard = append(hoard, make([]byte, 8<<30))
	case "recurse":
		var recurse func(int) int
		recurse = func(n int) int { return recurse(n+1) + 1 }
		recurse(0)
	case "panic":
		fmt.Fprintln(os.Stderr, strings.Repeat("noise\n", 100_000))
		panic(strings.Repeat("boom", 100_000))
	case "exit":
		os.Exit(7)
	case "print":
		fmt.Println("stray text")
	}
	return task, nil
}

func newTestPool(t *testing.T) *Pool {
	t.Helper()
	pool := NewPool(serveArgument)
	t.Cleanup(pool.Close)
	return pool
}

func mustDo(t *testing.T, pool *Pool, task string, limits lint.Limits) string {
	t.Helper()
	answer, err := pool.Do(t.Context(), []byte(task), limits)
	if err != nil {
		t.Fatalf("task %.20q: %v", task, err)
	}
	return string(answer)
}

func TestAFailedTaskGivesAShortErrorAndCostsTheNextNothing(t *testing.T) {
	for _, test := range []struct {
		task   string
		limits lint.Limits
		want   string
	}{
		{"fail", lint.Limits{}, "unreadable task"},
		{"stall", lint.Limits{Timeout: time.Second}, "hit the limit of 1s for one step (raise it with --timeout); last seen at: templates/a.yaml"},
		{"never end", lint.Limits{Timeout: 30 * time.Millisecond}, "raise it with --timeout"},
		{"hoard", lint.Limits{Memory: 64 << 20}, "hit the limit of 64Mi of memory (raise it with --max-memory)"},
		{"allocate at once", lint.Limits{Memory: 64 << 20}, "64Mi of memory"},
		{"recurse", lint.Limits{}, "hit the fixed limit of 64Mi of stack"},
		{"panic", lint.Limits{}, "crashed: boom"},
		{"exit", lint.Limits{}, "exit status 7"},
	} {
		t.Run(test.task, func(t *testing.T) {
			if test.task == "allocate at once" && runtime.GOOS != "linux" && runtime.GOOS != "windows" {
				t.Skip("this system does not cap allocations")
			}
			t.Parallel()
			pool := newTestPool(t)
			before := mustDo(t, pool, "pid", lint.Limits{})
			_, err := pool.Do(t.Context(), []byte(test.task), test.limits)
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Fatalf("got %v, want an error with %q", err, test.want)
			}
			if text := err.Error(); len(text) > 500 || strings.Contains(text, "\n") {
				t.Errorf("the error is not one short line: %.600s", text)
			}
			if mustDo(t, pool, "pid", lint.Limits{}) == before {
				t.Error("the worker was used again")
			}
		})
	}
}

func TestATaskWithinItsLimitsIsAnswered(t *testing.T) {
	for name, test := range map[string]struct {
		task   string
		limits lint.Limits
	}{
		"steps that together outlast the timeout": {"plod", lint.Limits{Timeout: 2 * time.Second}},
		"more garbage than the limit":             {"litter", lint.Limits{Memory: 128 << 20}},
		"a library that prints":                   {"print", lint.Limits{}},
		"more than a pipe holds":                  {strings.Repeat("x", 4<<20), lint.Limits{}},
		"the longest timeout":                     {"echo", lint.Limits{Timeout: 1<<63 - 1}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pool := newTestPool(t)
			mustDo(t, pool, "pid", lint.Limits{})
			if got := mustDo(t, pool, test.task, test.limits); got != test.task {
				t.Errorf("got the answer %.20q", got)
			}
		})
	}
}

func TestAWorkerIsUsedAgainUntilThePoolIsClosed(t *testing.T) {
	pool := newTestPool(t)
	if first, second := mustDo(t, pool, "pid", lint.Limits{}), mustDo(t, pool, "pid", lint.Limits{}); first != second {
		t.Errorf("two tasks in turn ran in processes %s and %s", first, second)
	}
	worker := pool.idle[0]
	pool.Close()
	if worker.state == nil {
		t.Error("the worker outlived its pool")
	}
}

func TestTasksAtOnceGetTheirOwnAnswers(t *testing.T) {
	pool := newTestPool(t)
	var callers sync.WaitGroup
	for caller := range 3 {
		callers.Go(func() {
			for i := range 20 {
				task := fmt.Sprint(caller, i)
				if answer, err := pool.Do(t.Context(), []byte(task), lint.Limits{}); err != nil || string(answer) != task {
					t.Errorf("task %q got %q, %v", task, answer, err)
				}
			}
		})
	}
	callers.Wait()
}

func TestCancellingEndsTheWorker(t *testing.T) {
	pool := newTestPool(t)
	mustDo(t, pool, "pid", lint.Limits{})
	worker := pool.idle[0]
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(200*time.Millisecond, cancel)
	if _, err := pool.Do(ctx, []byte("stall"), lint.Limits{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
	pool.Close()
	if worker.state == nil {
		t.Error("the worker is still running")
	}
}

func TestABusyWorkerEndsWhenItsParentHasGone(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var stdin bytes.Buffer
	if err := gob.NewEncoder(&stdin).Encode(request{Task: []byte("stall"), Memory: 1 << 30, Pulse: pulse}); err != nil {
		t.Fatal(err)
	}
	worker := exec.CommandContext(ctx, os.Args[0], serveArgument)
	worker.Stdin = &stdin // It ends after the request, as the pipe does when the parent dies.
	if err := worker.Run(); ctx.Err() != nil {
		t.Errorf("the worker had to be killed: %v", err)
	}
}
