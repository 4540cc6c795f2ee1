// Package worker runs tasks in child processes that are held to limits on time and memory.
//
// Helm's libraries cannot be interrupted, and some charts make them end the process.
// A [Pool] starts this program again, which then calls [Serve]. They talk through pipes, never the network.
package worker

import "time"

// request goes to a worker's stdin. The next is sent only after the last report on this one.
type request struct {
	Task   []byte
	Memory int64
	// Timeout bounds one step, and Overall the task, by the workClock.
	Timeout, Overall time.Duration
	// Pulse is how often the worker looks at its progress and its memory.
	Pulse time.Duration
}

type event int

const (
	progressed event = iota
	answered
	failed
	outOfMemory
	stalled
	overdue
)

// report comes from a worker's stdout. Any event but progressed is the last on its task.
type report struct {
	Event event
	// Step is the last that the task began.
	Step   string
	Answer []byte
	Error  string
}
