package main

import (
	"context"
	"errors"
	"math"

	"github.com/spf13/cobra"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/output"
	"github.com/chartguard/chartguard/lint"
)

func newDiffCommand(l linter) *cobra.Command {
	req, format := lint.Request{Worker: l.worker}, output.Text
	cmd := &cobra.Command{
		Use:   "diff REF [PATH...]",
		Short: "Show what changes in the manifests since a git revision",
		Long: `Show what changes in the manifests since the working tree parted from a git revision, by release
and object. It begins with what is deleted, replaced or restarted, and leaves out random values
and secrets. For a chart it also shows the changes behind toggles. The paths are those of lint.

Exit status: 0 shown; 1 Helm would refuse a changed chart or its values; 2 not all could be compared.`,
		Example: `  chartguard diff origin/main --fetch
  chartguard diff HEAD charts/edge -f prod.yaml --format markdown`,
		Args: arguments(1, math.MaxInt, "a git revision"),
		RunE: func(cmd *cobra.Command, args []string) error {
			req.ChangedSince, req.Paths, req.Stdin = args[0], args[1:], cmd.InOrStdin()
			if format != output.Text {
				comparison, err := l.compare(cmd.Context(), req)
				if comparison == nil {
					return err
				}
				return errors.Join(output.Comparison(cmd.OutOrStdout(), format, comparison), err)
			}
			text, err := l.diff(cmd.Context(), req)
			if err != nil && len(text) == 0 {
				return err
			}
			return errors.Join(output.Diff(cmd.OutOrStdout(), text), err)
		},
	}
	addChartFlags(cmd, &req, "one Helm `VERSION`, such as 3, 3.14 or 3.4.2")
	addSwitch(cmd, &req.AllowIncomplete, "allow-incomplete", new(true), new(false), "pass also if something could not be compared")
	addChoice(cmd, &format, "format", "FORMAT", output.DiffFormats(), "what to print")
	cmd.Flags().BoolVar(&req.ShowAllLines, "all", false, "also show the lines that only carry a chart's version or a checksum")
	addShowSecrets(cmd, &req)
	addSwitch(cmd, &req.Explore, "explore", new(true), new(false), "also show the changes behind a chart's toggles (by default, unless values are given)")
	addFlag(cmd, &req.Budget, "budget", "N", parseCount, "how many renders that may spend on a chart")
	addLimitFlags(cmd, &req.Limits)
	return cmd
}

func addShowSecrets(cmd *cobra.Command, req *lint.Request) {
	cmd.Flags().BoolVar(&req.ShowSecrets, "show-secrets", false, "print secrets, and do not hide them")
}

// compareForReport returns the diff that goes with a run's report. That has given the verdict, so what keeps the diff
// from being whole is only listed.
func compareForReport(ctx context.Context, l linter, req lint.Request) *lint.Comparison {
	req.Progress, req.FetchProgress = nil, nil
	comparison, err := l.compare(ctx, req)
	if comparison == nil {
		return &lint.Comparison{NotCompared: []lint.Skipped{{Reason: err.Error()}}}
	}
	return comparison
}
