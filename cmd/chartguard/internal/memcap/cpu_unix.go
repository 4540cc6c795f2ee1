//go:build unix

package memcap

import (
	"syscall"
	"time"
)

// CPUTime returns the time that this process has spent on all cores.
func CPUTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for wrong arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
