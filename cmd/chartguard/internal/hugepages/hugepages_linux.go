package hugepages

import (
	"runtime"
	"syscall"
)

// Go has no setting for this, so a block is marked and freed. The heap then grows into it.
func init() {
	const size = 256 << 20
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // Small pages work too.
	runtime.GC()
}
