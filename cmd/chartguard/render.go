package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/output"
	"github.com/chartguard/chartguard/lint"
)

func newRenderCommand(l linter) *cobra.Command {
	var options lint.RenderOptions
	req := lint.Request{Worker: l.worker}
	cmd := &cobra.Command{
		Use:   "render CHART",
		Short: "Print a chart's manifests as one Helm version renders them",
		Long: `Print a chart's manifests as helm template of one Helm version does, or what differs under another.

Exit status: 0 rendered; 1 Helm would refuse the chart or its values; 2 the run could not be completed.`,
		Example: `  chartguard render charts/edge --helm 3.4.2 -f prod.yaml

  # What changes with the move from Helm 3 to Helm 4, and why
  chartguard render charts/edge --helm 3 --diff 4`,
		Args: arguments(1, 1, "one chart"),
		RunE: func(cmd *cobra.Command, paths []string) error {
			req.Paths, req.Stdin = paths, cmd.InOrStdin()
			manifests, err := l.render(cmd.Context(), req, options)
			if err != nil && !options.Debug {
				return err
			}
			return errors.Join(output.Manifests(cmd.OutOrStdout(), manifests), err)
		},
	}
	addChartFlags(cmd, &req, "one Helm `VERSION`, such as 3, 3.14 or 3.4.2")
	cmd.Flags().StringVar(&options.Diff, "diff", "", "print what differs under this Helm `VERSION`, and why")
	complete(cmd, "diff", "3", "4")
	cmd.Flags().BoolVar(&options.IsUpgrade, "is-upgrade", false, "set .Release.IsUpgrade instead of .Release.IsInstall")
	cmd.Flags().BoolVar(&options.IncludeCRDs, "include-crds", false, "print the files of crds/ too")
	cmd.Flags().StringArrayVarP(&options.ShowOnly, "show-only", "s", nil, "print only this `TEMPLATE`, such as templates/service.yaml (repeatable)")
	cmd.Flags().BoolVar(&options.Debug, "debug", false, "print the text also if it is not valid YAML")
	addLimitFlags(cmd, &req.Limits)
	return cmd
}
