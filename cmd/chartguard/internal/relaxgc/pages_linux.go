package relaxgc

import (
	"runtime/debug"
	"syscall"
)

// useHugePages asks Linux to back the start of the heap with huge pages, which many systems do only on request. A short
// run otherwise spends a fifth of its time on page faults. Go has no setting for this, so a block is marked and freed.
func useHugePages() {
	const size = 256 << 20
	// The block alone would start one more collection.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // Small pages work too.
	debug.FreeOSMemory()
}
