package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/output"
	"github.com/chartguard/chartguard/lint"
)

func newTestCommand() *cobra.Command {
	var config string
	cmd := &cobra.Command{
		Use:   "test",
		Short: "Run the tests of your own rules",
		Long: `Run the tests of the rules that the config file lists under policies. A test is a rule named test_...
in a file named RULE_test.rego beside them. What print writes in a test or a rule is shown.

Exit status: 0 all pass; 1 one fails; 2 there is none, or a file does not compile.`,
		Example:           "  chartguard test",
		Args:              arguments(0, 0, "no argument"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			tests, err := lint.TestRules(cmd.Context(), config)
			if err == nil {
				err = output.RuleTests(cmd.OutOrStdout(), tests)
			}
			if err == nil && slices.ContainsFunc(tests, func(test lint.RuleTest) bool { return test.Failure != "" }) {
				return errFindings
			}
			return err
		},
	}
	addConfigFlag(cmd, &config)
	return cmd
}
