// Package memcap has the operating system cap this process's memory, and tell its CPU time. It holds all the code that differs by system,
// and imports nothing of the engine, so that it is quick to check for each.
package memcap
