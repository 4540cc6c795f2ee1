package run

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/config"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/triage"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// Rules describes the built-in rules and those of the config file, sorted by ID.
// An empty path stands for the config file found from the working folder upwards, if any.
func Rules(configPath string) ([]model.Rule, error) {
	_, policies, err := loadPolicies(configPath)
	if err != nil {
		return nil, err
	}
	rules, err := policy.Catalog(policies)
	if err != nil {
		return nil, err
	}
	rules = slices.Concat(rules, []model.Rule{triage.UnusedIgnore})
	slices.SortFunc(rules, func(a, b model.Rule) int { return strings.Compare(a.ID, b.ID) })
	return rules, nil
}

// TestRules runs the tests of the config file's rules. To find none is an error.
func TestRules(ctx context.Context, configPath string) ([]model.RuleTest, error) {
	c, policies, err := loadPolicies(configPath)
	if err != nil {
		return nil, err
	}
	limits := c.Limits.WithDefaults()
	files, err := c.ReadPolicyTests(limits.FileSize)
	if err != nil {
		return nil, err
	}
	tests, err := policy.RunTests(ctx, policies, files, limits.Timeout)
	if err == nil && len(tests) == 0 {
		err = errors.New("no test was found: list your rules under policies in the config, and put rules named test_... into RULE_test.rego beside them")
	}
	return tests, err
}

func loadPolicies(configPath string) (*config.Config, []model.File, error) {
	view, err := workspace.NewView("", nil)
	if err != nil {
		return nil, nil, err
	}
	c, err := config.Load(workspace.New(view), configPath)
	if err != nil {
		return nil, nil, err
	}
	policies, err := c.ReadPolicies(c.Limits.WithDefaults().FileSize)
	return c, policies, err
}
