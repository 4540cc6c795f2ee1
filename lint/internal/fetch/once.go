package fetch

import (
	"context"
	"sync"
)

// once does the work for each key one time, and gives all who ask its result. The zero value is ready.
type once[K comparable, V any] struct {
	lock sync.Mutex
	jobs map[K]*job[V]
}

type job[V any] struct {
	done  chan struct{}
	value V
	err   error
}

// do returns as soon as ctx ends, also during work that cannot be interrupted, such as parsing.
func (o *once[K, V]) do(ctx context.Context, key K, work func() (V, error)) (V, error) {
	o.lock.Lock()
	shared, started := o.jobs[key]
	if !started {
		if o.jobs == nil {
			o.jobs = map[K]*job[V]{}
		}
		shared = &job[V]{done: make(chan struct{})}
		o.jobs[key] = shared
		go func() {
			defer close(shared.done)
			shared.value, shared.err = work()
		}()
	}
	o.lock.Unlock()
	select {
	case <-shared.done:
		return shared.value, shared.err
	case <-ctx.Done():
		var none V
		return none, ctx.Err()
	}
}
