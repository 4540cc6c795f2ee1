// Package spawn starts this program again, with pipes to it.
//
// Setting up Kubernetes' libraries takes most of a short run, and a worker has to do it too. So the first one starts
// before this process has done that. Go initialises packages in the order of their paths once their imports are done,
// so this one must import nothing large.
package spawn

import (
	"errors"
	"os"
	"sync/atomic"
)

// WorkerArgument makes the program a worker of the process that started it.
const WorkerArgument = "__worker"

// Child is a process with this side of its pipes.
type Child struct {
	*os.Process
	Stdin, Stdout, Stderr *os.File
}

// early ends by itself with this process if nothing takes it.
var early atomic.Pointer[Child]

func init() {
	if len(os.Args) > 1 && os.Args[1] == "lint" {
		child, _ := Start(WorkerArgument) // If it fails, so will the next try, which tells why.
		early.Store(child)
	}
}

// Start runs this program with one argument.
func Start(argument string) (*Child, error) {
	if argument == WorkerArgument {
		if child := early.Swap(nil); child != nil {
			return child, nil
		}
	}
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var child Child
	theirs := make([]*os.File, 3)
	var failures [3]error
	theirs[0], child.Stdin, failures[0] = os.Pipe()
	child.Stdout, theirs[1], failures[1] = os.Pipe()
	child.Stderr, theirs[2], failures[2] = os.Pipe()
	defer closeAll(theirs...)
	if err = errors.Join(failures[:]...); err == nil {
		// The first of a name counts.
		environment := append([]string{
			"GOTRACEBACK=none",
			// Without this, glibc reserves 64 MiB of the capped address space for each thread.
			"MALLOC_ARENA_MAX=1",
			// Pauses harm no worker, and collecting garbage beside its work costs a large chart a tenth more time.
			"GODEBUG=gcstoptheworld=1," + os.Getenv("GODEBUG"),
		}, os.Environ()...)
		child.Process, err = os.StartProcess(program, []string{program, argument}, &os.ProcAttr{Env: environment, Files: theirs})
	}
	if err != nil {
		child.Close()
		return nil, err
	}
	return &child, nil
}

// Close closes the pipes.
func (c *Child) Close() { closeAll(c.Stdin, c.Stdout, c.Stderr) }

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // Nothing is buffered, and a nil file does no harm.
	}
}
