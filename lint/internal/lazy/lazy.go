// Package lazy puts off compiling regular expressions. Each process would otherwise compile hundreds at its start, and
// use few of them.
package lazy

import (
	"regexp"
	"sync"
	"testing"
)

// Regexp returns a function that compiles a pattern when it is first called. A test compiles it at once, so that a
// faulty one cannot go unnoticed.
func Regexp(pattern string) func() *regexp.Regexp {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	if testing.Testing() {
		compiled()
	}
	return compiled
}
