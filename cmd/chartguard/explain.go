package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/output"
	"github.com/chartguard/chartguard/lint"
)

func newExplainCommand(l linter) *cobra.Command {
	var config string
	cmd := &cobra.Command{
		Use:     "explain RULE",
		Short:   "Say why a rule's fault happens, and how to cure it",
		Example: "  chartguard explain wait/load-balancer",
		Args:    arguments(1, 1, "one rule"),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
			rules, err := l.rules(config)
			if err != nil || len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			var ids []cobra.Completion
			for _, rule := range rules {
				ids = append(ids, cobra.CompletionWithDesc(rule.ID, output.OneLine(rule.Title)))
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			rules, err := l.rules(config)
			if err != nil {
				return err
			}
			rule, err := findRule(rules, args[0])
			if err != nil {
				return err
			}
			if rule, err = lint.WithExample(rule); err != nil {
				return err
			}
			return output.Explain(cmd.OutOrStdout(), rule)
		},
	}
	addConfigFlag(cmd, &config)
	return cmd
}

func findRule(rules []lint.Rule, id string) (lint.Rule, error) {
	var ids []string
	for _, rule := range rules {
		if rule.ID == id {
			return rule, nil
		}
		ids = append(ids, rule.ID)
	}
	if near := nearest(id, ids); near != "" {
		return lint.Rule{}, fmt.Errorf("unknown rule %q; did you mean %s?", id, near)
	}
	return lint.Rule{}, fmt.Errorf("unknown rule %q (see 'chartguard rules')", id)
}
