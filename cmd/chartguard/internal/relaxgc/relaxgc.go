// Package relaxgc makes the program collect garbage rarely, from before its large dependencies
// are initialised: two collections there cost an eighth of its start. Go initialises packages
// in the order of their paths once their imports are done, so this one must import nothing large.
package relaxgc

import "runtime/debug"

func init() { debug.SetGCPercent(400) }
