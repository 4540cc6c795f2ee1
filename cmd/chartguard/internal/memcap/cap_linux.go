package memcap

import (
	"fmt"
	"os"
	"sync"
	"syscall"
)

// addressSpace is what the process had mapped, and what it was allowed, before its first task.
var addressSpace = sync.OnceValues(func() (mapped uint64, allowed syscall.Rlimit) {
	status, err := os.ReadFile("/proc/self/statm")
	if err != nil || syscall.Getrlimit(syscall.RLIMIT_AS, &allowed) != nil {
		return 0, allowed
	}
	var pages uint64
	if _, err := fmt.Sscan(string(status), &pages); err != nil {
		return 0, allowed
	}
	return pages * uint64(os.Getpagesize()), allowed
})

// Set has the system refuse to let the process grow by more than size, which
// stops one huge allocation before it is filled. If that fails, the watchdog remains.
func Set(size int64) {
	if mapped, limit := addressSpace(); mapped > 0 {
		limit.Cur = min(limit.Cur, mapped+uint64(size))
		_ = syscall.Setrlimit(syscall.RLIMIT_AS, &limit)
	}
}
