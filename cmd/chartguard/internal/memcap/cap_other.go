//go:build !linux && !windows

package memcap

// Set does nothing: macOS has no dependable limit on a process's memory, so the watchdog stands alone.
func Set(int64) {}
