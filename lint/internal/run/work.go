package run

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"

	"github.com/chartguard/chartguard/lint/internal/check"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Worker hands a task to Work in another process. It is documented as lint.Worker.
type Worker func(ctx context.Context, task []byte, limits model.Limits) (answer []byte, err error)

// Work does a task that was handed to a [Worker], and returns the answer to hand back.
// It calls at, from any goroutine, with the file or the step that it begins. So a
// supervisor can tell progress from a stall, and say where a chart hit a limit.
func Work(ctx context.Context, task []byte, at func(step string)) (answer []byte, err error) {
	var job model.Job
	if err := gob.NewDecoder(bytes.NewReader(task)).Decode(&job); err != nil {
		return nil, fmt.Errorf("reading the task: %w", err)
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(check.Job(ctx, job, at)); err != nil {
		return nil, fmt.Errorf("writing the answer: %w", err)
	}
	return encoded.Bytes(), nil
}

// dispatch performs a job through the worker or, without one, here.
func dispatch(ctx context.Context, job model.Job, worker Worker) model.Result {
	if worker == nil {
		return check.Job(ctx, job, func(string) {})
	}
	var task bytes.Buffer
	if err := gob.NewEncoder(&task).Encode(job); err != nil {
		return model.Result{Failure: "writing the task: " + err.Error()}
	}
	answer, err := worker(ctx, task.Bytes(), job.Limits)
	if err != nil {
		return model.Result{Failure: err.Error()}
	}
	var result model.Result
	if err := gob.NewDecoder(bytes.NewReader(answer)).Decode(&result); err != nil {
		return model.Result{Failure: "reading the worker's answer: " + err.Error()}
	}
	return result
}
