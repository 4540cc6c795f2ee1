package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/output"
	"github.com/chartguard/chartguard/lint"
)

func newFetchCommand(l linter) *cobra.Command {
	var req lint.Request
	cmd := &cobra.Command{
		Use:   "fetch [PATH...]",
		Short: "Download the dependencies and charts that lint needs",
		Long: `Put every dependency and every release's chart that lint would need into chartguard's cache,
unless it is among your own files. Nothing is written into a chart. The paths are those of lint.

Exit status: 0 all are there; 2 one could not be fetched.`,
		Example: `  chartguard fetch && chartguard lint
  chartguard fetch --changed-since origin/main`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			req.Paths, req.Stdin = paths, cmd.InOrStdin()
			progress := output.StartProgress(cmd.ErrOrStderr())
			req.FetchProgress = progress.UpdateFetching
			charts, err := l.fetch(cmd.Context(), req)
			progress.Stop()
			if err != nil && len(charts) == 0 {
				return err
			}
			return errors.Join(output.Fetched(cmd.OutOrStdout(), charts), err)
		},
	}
	cmd.Flags().SortFlags = false
	addRemoteFlags(cmd, &req)
	cmd.Flags().StringVar(&req.ChangedSince, "changed-since", "", "only for what changed since this git `REF`, on both sides")
	complete(cmd, "changed-since")
	addConfigFlag(cmd, &req.Config)
	return cmd
}
