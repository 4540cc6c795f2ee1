// Command chartguard tells, without a cluster, that installing or upgrading a Helm chart will hang or fail.
//
// It reads the flags, calls package lint and writes the reports. It writes or removes only the --output
// files, starts only its own workers and, under pre-commit, git. It uses the network itself only for --comment.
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

	"github.com/spf13/cobra"

	_ "github.com/chartguard/chartguard/cmd/chartguard/internal/hugepages" // It acts before main.
	"github.com/chartguard/chartguard/cmd/chartguard/internal/output"
	"github.com/chartguard/chartguard/cmd/chartguard/internal/relaxgc"
	"github.com/chartguard/chartguard/cmd/chartguard/internal/spawn"
	"github.com/chartguard/chartguard/cmd/chartguard/internal/worker"
	"github.com/chartguard/chartguard/lint"
)

// The exit statuses, which are the same in every format.
const (
	exitPassed     = 0
	exitFindings   = 1
	exitIncomplete = 2
)

// errFindings ends a command whose report has already said why it fails.
var errFindings = errors.New("findings")

var errInterrupted = errors.New("interrupted")

func main() {
	// Helm's libraries log values, which may be secret, through the default loggers.
	slog.SetDefault(slog.New(slog.DiscardHandler))
	log.SetOutput(io.Discard)

	if len(os.Args) == 2 && os.Args[1] == spawn.WorkerArgument {
		os.Exit(exitStatus(os.Stderr, worker.Serve(lint.Work)))
	}
	relaxgc.UntilFirstCollection()
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A read from the terminal cannot be cancelled, so cleaning up gets only a moment.
	defer context.AfterFunc(ctx, func() {
		time.Sleep(time.Second)
		os.Exit(exitStatus(os.Stderr, errors.Join(errInterrupted, removeStaleReports(os.Args[1:]))))
	})()

	workers, spare := worker.NewPool(spawn.WorkerArgument), worker.NewPool(spawn.WorkerArgument)
	defer workers.Close()
	defer spare.Close()

	root := newRootCommand(linter{
		worker: workers.Do, spareWorker: spare.Do, run: lint.Run, render: lint.Render, inspect: lint.Inspect, diff: lint.Diff, compare: lint.Compare,
		fetch: lint.Fetch, rules: lint.Rules,
	})
	return exitStatus(os.Stderr, execute(ctx, root, os.Args[1:]))
}

// execute runs a command line. If that fails before there is a report, no earlier report stays in its place.
func execute(ctx context.Context, root *cobra.Command, args []string) error {
	args, err := markHookFiles(ctx, args)
	if err == nil {
		root.SetArgs(args)
		err = root.ExecuteContext(ctx)
	}
	if ctx.Err() != nil {
		err = errInterrupted
	}
	if _, reported := errors.AsType[reportedError](err); err == nil || reported || errors.Is(err, errFindings) {
		return err
	}
	if staleErr := removeStaleReports(args); staleErr != nil {
		return errors.Join(err, staleErr)
	}
	return err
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
