//go:build !linux && !windows

package worker

// capAllocations does nothing: macOS has no dependable limit on a process's memory, so the watchdog stands alone.
func capAllocations(int64) {}
