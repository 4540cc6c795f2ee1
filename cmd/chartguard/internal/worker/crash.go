package worker

import (
	"fmt"
	"os"
	"strings"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/bytesize"
	"github.com/chartguard/chartguard/lint"
)

const maxCrashBytes = 200

// crashLog is a worker's stderr. It keeps only the start of the line in which Go says why the process dies.
type crashLog struct {
	line   []byte
	reason string
}

func (c *crashLog) Write(text []byte) (int, error) {
	for _, b := range text {
		switch {
		case c.reason != "":
			return len(text), nil
		case b == '\n':
			for _, prefix := range []string{"fatal error: ", "panic: ", "runtime/cgo: "} {
				if reason, ok := strings.CutPrefix(string(c.line), prefix); ok {
					c.reason = reason
				}
			}
			c.line = c.line[:0]
		case len(c.line) < maxCrashBytes:
			c.line = append(c.line, b)
		}
	}
	return len(text), nil
}

// cause says why a worker ended by itself.
func (c *crashLog) cause(state *os.ProcessState, limits lint.Limits) string {
	switch {
	case strings.Contains(c.reason, "out of memory"), strings.Contains(c.reason, "cannot allocate memory"),
		strings.Contains(c.reason, "address space"):
		return memoryLimitHit(limits)
	case strings.Contains(c.reason, "stack overflow"):
		return fmt.Sprintf("hit the fixed limit of %s of stack: a template calls itself without end, or a value contains itself", bytesize.Format(maxStack))
	case c.reason != "":
		return "the worker process crashed: " + c.reason
	}
	return fmt.Sprintf("the worker process ended (%s), perhaps because the system ran short of memory", state)
}

func memoryLimitHit(limits lint.Limits) string {
	return fmt.Sprintf("hit the limit of %s of memory (raise it with --max-memory)", bytesize.Format(limits.Memory))
}
