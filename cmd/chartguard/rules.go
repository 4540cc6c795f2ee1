package main

import (
	"github.com/spf13/cobra"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/output"
)

func newRulesCommand(l linter) *cobra.Command {
	var config string
	format := output.Text
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "List the rules",
		Long:  "List the built-in rules and those of the config file, each with the gravest severity that it gives.",
		Example: `  chartguard rules
  chartguard rules --format json`,
		Args:              arguments(0, 0, "no argument"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			rules, err := l.rules(config)
			if err != nil {
				return err
			}
			return output.Rules(cmd.OutOrStdout(), format, rules)
		},
	}
	addChoice(cmd, &format, "format", "FORMAT", []output.Format{output.Text, output.JSON}, "what to print")
	addConfigFlag(cmd, &config)
	return cmd
}
