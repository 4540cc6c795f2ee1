package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

// newCompletionCommand replaces cobra's own, which exits 0 and prints its help for an unknown shell.
func newCompletionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print a completion script for bash, zsh, fish or powershell",
		Example: `  source <(chartguard completion bash)
  chartguard completion zsh > "${fpath[1]}/_chartguard"
  chartguard completion fish > ~/.config/fish/completions/chartguard.fish
  chartguard completion powershell | Out-String | Invoke-Expression`,
		Args:      arguments(1, 1, "one shell"),
		ValidArgs: []cobra.Completion{"bash", "zsh", "fish", "powershell"},
		RunE: func(cmd *cobra.Command, args []string) error {
			root, out := cmd.Root(), cmd.OutOrStdout()
			switch args[0] {
			case "bash":
				return root.GenBashCompletionV2(out, true)
			case "zsh":
				return root.GenZshCompletion(out)
			case "fish":
				return root.GenFishCompletion(out, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(out)
			}
			return usageError(cmd, fmt.Errorf("unknown shell %q", args[0]))
		},
	}
}
