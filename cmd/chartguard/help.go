package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagGroups gives, in the order of their declaration, the first flag of each group in the help of lint.
var flagGroups = map[string]string{
	"values": "Values and release", "kube-version": "Versions", "repo": "Remote charts and config", "wait": "How it is deployed", "nodes": "The cluster",
	"explore": "What is explored", "changed-files": "Changes and baselines", "fix": "Repairs", "only": "The verdict", "format": "Output", "timeout": "Limits",
}

// groupFlags has a command's help list its flags under headings.
func groupFlags(cmd *cobra.Command) {
	cmd.SetUsageFunc(func(cmd *cobra.Command) error {
		var headings []string
		var groups []*pflag.FlagSet
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if heading, starts := flagGroups[flag.Name]; starts || groups == nil {
				headings, groups = append(headings, heading), append(groups, &pflag.FlagSet{})
			}
			groups[len(groups)-1].AddFlag(flag)
		})
		text := fmt.Sprintf("Usage:\n  %s\n\nExamples:\n%s\n", cmd.UseLine(), cmd.Example)
		for i, group := range groups {
			// Nobody gives a plain switch a value.
			const columns, optionalValue = 110, "[=true|false]"
			text += fmt.Sprintf("\n%s:\n%s", headings[i], strings.ReplaceAll(group.FlagUsagesWrapped(columns), optionalValue, strings.Repeat(" ", len(optionalValue))))
		}
		_, err := io.WriteString(cmd.OutOrStderr(), text)
		return err
	})
}
