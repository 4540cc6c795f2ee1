package emulator

import (
	"fmt"
	"time"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// maxDepth is above what Helm allows one template by include, so that Helm's own error comes first.
const maxDepth = 4000

// maxNesting bounds the depth of maps and lists. Beyond it, a map is taken to contain itself.
const maxNesting = 1000

// maxSteps turns the timeout into a number of steps, which is the same on every machine.
func maxSteps(limits model.Limits) int64 {
	const stepsPerMillisecond = 2000
	return max(int64(limits.Timeout/time.Millisecond), 1000) * stepsPerMillisecond
}

func (m *machine) step(count int) {
	if m.steps -= int64(count); m.steps < 0 {
		m.exceed(fmt.Sprintf("%d template steps in one render (raise it with --timeout)", maxSteps(m.set.library.limits)))
	}
}

// reserve refuses a string or a list before it is made. The size is a float so that it cannot wrap.
func (m *machine) reserve(bytes float64) {
	if bytes > float64(m.set.library.limits.RenderedSize) {
		m.exceedSize()
	}
	m.step(int(max(bytes, 0)) / 256)
}

func (m *machine) exceedSize() {
	m.exceed(model.FormatSize(m.set.library.limits.RenderedSize) + " of rendered text (raise it with --max-rendered-size)")
}

func (m *machine) exceedDepth() {
	m.exceed(fmt.Sprintf("%d templates calling each other", maxDepth))
}

func (m *machine) exceedNesting() {
	m.exceed(fmt.Sprintf("%d levels of maps and lists: a map may contain itself", maxNesting))
}

func (m *machine) exceed(limit string) {
	panic(&model.LimitError{File: m.output.Path, Limit: limit})
}
