package main

import (
	"errors"
	"math"

	"github.com/spf13/cobra"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/output"
	"github.com/chartguard/chartguard/lint"
)

func newDiffCommand(l linter) *cobra.Command {
	req := lint.Request{Worker: l.worker}
	cmd := &cobra.Command{
		Use:   "diff REF [PATH...]",
		Short: "Show what changes in the manifests since a git revision",
		Long: `Show what changes in the manifests since the working tree parted from a git revision, by release
and object. It marks what restarts, is replaced or is deleted, and leaves out random values and
secrets. The paths are those of lint.

Exit status: 0 shown; 1 Helm would refuse a changed chart or its values; 2 not all could be compared.`,
		Example: `  chartguard diff origin/main --fetch
  chartguard diff HEAD charts/edge -f prod.yaml`,
		Args: arguments(1, math.MaxInt, "a git revision"),
		RunE: func(cmd *cobra.Command, args []string) error {
			req.ChangedSince, req.Paths, req.Stdin = args[0], args[1:], cmd.InOrStdin()
			text, err := l.diff(cmd.Context(), req)
			if err != nil && len(text) == 0 {
				return err
			}
			return errors.Join(output.Diff(cmd.OutOrStdout(), text), err)
		},
	}
	addChartFlags(cmd, &req, "one Helm `VERSION`, such as 3, 3.14 or 3.4.2")
	addSwitch(cmd, &req.AllowIncomplete, "allow-incomplete", new(true), new(false), "pass also if something could not be compared")
	addLimitFlags(cmd, &req.Limits)
	return cmd
}
