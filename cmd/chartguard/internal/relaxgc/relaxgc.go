// Package relaxgc sets the heap up for a short run. The program collects garbage rarely, from before its large dependencies
// are initialised: two collections there cost an eighth of its start. Go initialises packages
// in the order of their paths once their imports are done, so this one must import nothing large.
package relaxgc

import "runtime/debug"

func init() {
	useHugePages()
	debug.SetGCPercent(400)
}
