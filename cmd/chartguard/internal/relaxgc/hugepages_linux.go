package relaxgc

import (
	"os"
	"runtime/debug"
	"syscall"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/spawn"
)

// A run touches most of its heap only once, and a fault for each small page of it costs a fifth of the time.
// Linux gives huge pages only to memory that asks, so the heap's first part is claimed, marked and handed back untouched.
func init() {
	// Only a worker does enough for that to pay.
	if len(os.Args) != 2 || os.Args[1] != spawn.WorkerArgument {
		return
	}
	const size = 384 << 20
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // Without them it is only slower.
	debug.FreeOSMemory()
}
