package worker

import (
	"context"
	"fmt"
	"sync"

	"github.com/chartguard/chartguard/lint"
)

// Pool starts workers as they are needed, and keeps them for later tasks.
type Pool struct {
	argument string

	mu   sync.Mutex
	idle []*process
}

// NewPool returns a pool that runs this program with an argument, which must make it call [Serve].
func NewPool(argument string) *Pool { return &Pool{argument: argument} }

// Do is a [lint.Worker]. A worker whose task fails is ended, so the next task gets a fresh one.
func (p *Pool) Do(ctx context.Context, task []byte, limits lint.Limits) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	worker, err := p.take()
	if err != nil {
		return nil, fmt.Errorf("starting a worker process: %w", err)
	}
	answer, err := worker.do(ctx, task, limits.WithDefaults())
	if err != nil {
		worker.end()
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, worker)
	return answer, nil
}

func (p *Pool) take() (*process, error) {
	p.mu.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		defer p.mu.Unlock()
		worker := p.idle[last]
		p.idle = p.idle[:last]
		return worker, nil
	}
	p.mu.Unlock()
	return start(p.argument)
}

// Close ends the workers. No call of Do may be under way.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	var ending sync.WaitGroup
	for _, worker := range p.idle {
		ending.Go(worker.end)
	}
	ending.Wait()
	p.idle = nil
}
