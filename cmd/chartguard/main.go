// Command chartguard tells, without a cluster, that installing or upgrading a Helm chart will hang or fail.
package main

import (
	"context"
	"errors"
	"io"
	"log"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/output"
	_ "github.com/chartguard/chartguard/cmd/chartguard/internal/relaxgc" // It acts before main.
	"github.com/chartguard/chartguard/cmd/chartguard/internal/worker"
	"github.com/chartguard/chartguard/lint"
)

// The exit statuses, which are the same in every format.
const (
	exitPassed     = 0
	exitFindings   = 1
	exitIncomplete = 2
)

// workerArgument makes the program a worker of the process that started it.
const workerArgument = "__worker"

// errFindings ends a command whose report has already said why it fails.
var errFindings = errors.New("findings")

func main() {
	// Helm's libraries log values, which may be secret, through the default loggers.
	slog.SetDefault(slog.New(slog.DiscardHandler))
	log.SetOutput(io.Discard)

	if len(os.Args) == 2 && os.Args[1] == workerArgument {
		os.Exit(exitStatus(os.Stderr, worker.Serve(lint.Work)))
	}
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A read from the terminal cannot be cancelled, so cleaning up gets only a moment.
	defer context.AfterFunc(ctx, func() {
		time.Sleep(time.Second)
		os.Exit(exitIncomplete)
	})()

	workers := worker.NewPool(workerArgument)
	defer workers.Close()

	err := newRootCommand(linter{
		worker: workers.Do, run: lint.Run, render: lint.Render, inspect: lint.Inspect, rules: lint.Rules,
	}).ExecuteContext(ctx)
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	return exitStatus(os.Stderr, err)
}

// exitStatus prints the cause of a failure, unless a report has.
func exitStatus(stderr io.Writer, err error) int {
	switch {
	case err == nil:
		return exitPassed
	case errors.Is(err, errFindings):
		return exitFindings
	}
	output.Failure(stderr, err)
	if errors.Is(err, lint.ErrRefused) {
		return exitFindings
	}
	return exitIncomplete
}
