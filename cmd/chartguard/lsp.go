package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/lsp"
	"github.com/chartguard/chartguard/lint"
)

func newLSPCommand(l linter) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Show findings in an editor as you type",
		Long: `Serve the Language Server Protocol on the standard streams. It shows the findings of unsaved templates,
values and deployers' files, and offers their repairs as quick fixes. It never uses the network.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return lsp.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), func(ctx context.Context, request lint.Request, isUrgent bool) (*lint.Report, error) {
				if request.Worker = l.worker; isUrgent {
					request.Worker = l.spareWorker
				}
				return l.run(ctx, request)
			})
		},
	}
	// Some clients pass this to every server.
	cmd.Flags().Bool("stdio", true, "use the standard streams, which is the only way")
	return cmd
}
