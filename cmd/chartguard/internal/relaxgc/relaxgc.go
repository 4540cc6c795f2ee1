// Package relaxgc puts the first collection of garbage off past the end of a short run. It acts before the large
// dependencies are initialised: two collections there cost an eighth of the start. Go initialises packages
// in the order of their paths once their imports are done, so this one must import nothing large.
package relaxgc

import (
	"runtime"
	"runtime/debug"
)

// The first collection comes at 4 MiB for each 100 percent.
func init() { debug.SetGCPercent(1000) }

// UntilFirstCollection has the later ones come more often, so that a long run does not take much memory.
func UntilFirstCollection() {
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, 400)
}
