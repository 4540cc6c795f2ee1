package run

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"

	"github.com/chartguard/chartguard/lint/internal/check"
	"github.com/chartguard/chartguard/lint/internal/discover"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
)

// Worker hands a task to Work in another process. It is documented as lint.Worker.
type Worker func(ctx context.Context, task []byte, limits model.Limits) (answer []byte, err error)

// task is some jobs, or else a search for releases.
type task struct {
	Jobs   []model.Job
	Search *discover.Request
}

type answer struct {
	Results []model.Result
	Found   discover.Found
}

func (t task) do(ctx context.Context, at func(step string)) answer {
	if t.Search != nil {
		return answer{Found: discover.Run(ctx, *t.Search, at)}
	}
	return answer{Results: check.Jobs(ctx, t.Jobs, at)}
}

// Work does a task that was handed to a [Worker], and returns the answer to hand back.
// It calls at, from any goroutine, with the file or the step that it begins. So a
// supervisor can tell progress from a stall, and say where a chart hit a limit.
func Work(ctx context.Context, encoded []byte, at func(step string)) ([]byte, error) {
	var t task
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&t); err != nil {
		return nil, fmt.Errorf("reading the task: %w", err)
	}
	var written bytes.Buffer
	if err := gob.NewEncoder(&written).Encode(t.do(ctx, at)); err != nil {
		return nil, fmt.Errorf("writing the answer: %w", err)
	}
	return written.Bytes(), nil
}

// hand does a task through the worker or, without one, here.
func hand(ctx context.Context, t task, limits model.Limits, worker Worker) (a answer, err error) {
	if worker == nil {
		return t.do(ctx, func(string) {}), nil
	}
	var written bytes.Buffer
	if err := gob.NewEncoder(&written).Encode(t); err != nil {
		return a, fmt.Errorf("writing the task: %w", err)
	}
	encoded, err := worker(ctx, written.Bytes(), limits)
	if err != nil {
		return a, err
	}
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&a); err != nil {
		return a, fmt.Errorf("reading the worker's answer: %w", err)
	}
	return a, nil
}

// dispatch performs one job.
func dispatch(ctx context.Context, job model.Job, worker Worker) model.Result {
	a, err := hand(ctx, task{Jobs: []model.Job{job}}, job.Limits, worker)
	if err != nil {
		return model.Result{Failure: err.Error()}
	}
	return a.Results[0]
}

// newSelector returns a selector that has a worker search for releases.
func newSelector(ctx context.Context, request target.Request, kind model.Task, worker Worker) (*target.Selector, error) {
	selector, err := target.New(ctx, request, kind)
	if err != nil {
		return nil, err
	}
	selector.Discover = func(search discover.Request) discover.Found {
		a, err := hand(ctx, task{Search: &search}, search.Limits, worker)
		if err != nil {
			a.Found.Failure = "reading the files of releases: " + err.Error()
		}
		return a.Found
	}
	return selector, nil
}
