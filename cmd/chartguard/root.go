package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/chartguard/chartguard/lint"
)

// linter is what the commands call in package lint.
type linter struct {
	// spareWorker is a second pool, for an editor's most urgent checks.
	worker, spareWorker lint.Worker
	run                 func(context.Context, lint.Request) (*lint.Report, error)
	render              func(context.Context, lint.Request, lint.RenderOptions) ([]byte, error)
	inspect             func(context.Context, lint.Request) ([]byte, error)
	diff                func(context.Context, lint.Request) ([]byte, error)
	compare             func(context.Context, lint.Request) (*lint.Comparison, error)
	fetch               func(context.Context, lint.Request) ([]string, error)
	rules               func(config string) ([]lint.Rule, error)
}

func newRootCommand(l linter) *cobra.Command {
	root := &cobra.Command{
		Use:   "chartguard",
		Short: "Find what makes a Helm install or upgrade hang or fail",
		Long: `chartguard tells you, without a cluster, that helm install or helm upgrade will hang or fail:
where, with which values and Helm versions, and what to change.`,
		Example: `  chartguard lint charts/edge
  chartguard explain rollout/host-port
  chartguard render charts/edge --helm 3 --diff 4`,
		Version:       currentVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		// Without a command nothing is checked, and that must not pass for success.
		RunE: func(cmd *cobra.Command, _ []string) error {
			cmd.PrintErrln(cmd.UsageString())
			return usageError(cmd, fmt.Errorf("name a command, such as %q", "lint"))
		},
	}
	root.SetVersionTemplate("chartguard {{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	root.AddCommand(newLintCommand(l), newDiffCommand(l), newFetchCommand(l), newRenderCommand(l), newInspectCommand(l),
		newRulesCommand(l), newExplainCommand(l), newTestCommand(), newLSPCommand(l), newVersionCommand(), newCompletionCommand())
	return root
}
