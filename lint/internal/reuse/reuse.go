// Package reuse holds the switch that turns off every reuse of earlier work within a process. Reuse must never change
// a result, and a test that runs all fixtures both ways holds it to that.
package reuse

import "sync/atomic"

var isOff atomic.Bool

// IsOff reports whether a result must be worked out again although it is known.
func IsOff() bool { return isOff.Load() }

// SetOff turns reuse off, or on again. It is for tests.
func SetOff(off bool) { isOff.Store(off) }
