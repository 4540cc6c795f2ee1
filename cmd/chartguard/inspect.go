package main

import (
	"github.com/spf13/cobra"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/output"
	"github.com/chartguard/chartguard/lint"
)

func newInspectCommand(l linter) *cobra.Command {
	req := lint.Request{Worker: l.worker}
	cmd := &cobra.Command{
		Use:   "inspect [PATH]",
		Short: "Print the input that the rules get, as JSON",
		Long: `Print, as JSON, the input that the rules get for one chart, file of manifests or stack.
Use it to write a rule of your own, or to see why a rule fires. In a repository of Flux,
Argo CD or helmfile it prints the clusters, their releases and the order: as a tree on a
terminal, and else as JSON. Secrets are hidden.

Exit status: 0 printed; 1 Helm would refuse the chart or its values; 2 the run could not be completed.`,
		Example: `  chartguard inspect charts/edge --helm 3 --set hostNetwork=true > input.json`,
		Args:    cobra.MatchAll(rejectDetachedValue, arguments(0, 1, "one path")),
		RunE: func(cmd *cobra.Command, paths []string) error {
			req.Paths, req.Stdin = paths, cmd.InOrStdin()
			input, err := l.inspect(cmd.Context(), req)
			if err != nil {
				return err
			}
			return output.Inspection(cmd.OutOrStdout(), input)
		},
	}
	addChartFlags(cmd, &req, "one Helm `VERSION`, such as 3, 3.14 or 3.4.2")
	addDeployFlags(cmd, &req)
	addShowSecrets(cmd, &req)
	addLimitFlags(cmd, &req.Limits)
	return cmd
}
