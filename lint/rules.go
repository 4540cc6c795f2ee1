package lint

import (
	"context"
	"errors"
	"io/fs"

	"github.com/chartguard/chartguard/lint/internal/fixture"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/run"
)

// Rule describes a rule, from its METADATA.
type Rule struct {
	// ID is FAMILY/NAME, such as "rollout/host-port".
	ID    string `json:"id"`
	Title string `json:"title"`
	// Description gives the mechanism.
	Description string `json:"description"`
	// Severity is the gravest that the rule gives.
	Severity Severity `json:"severity"`
	// Symptom is the error that Helm would print.
	Symptom string `json:"symptom,omitempty"`
	Fix     string `json:"fix"`
	// Evidence is "proved" if the fixtures fail on a real control plane, and "reasoned" if only
	// a real kubelet or a cloud could show it. It is empty if the rule claims no failure.
	Evidence string `json:"evidence,omitempty"`
	// Example is text that fails.
	Example string `json:"example,omitempty"`
	// Cure is the example mended or, for a built-in rule, the lines that change.
	Cure string `json:"cure,omitempty"`
}

// Rules describes the built-in rules and those of the config file, sorted by ID.
// An empty path stands for the config file found from the working folder upwards, if any.
func Rules(configPath string) ([]Rule, error) {
	rules, err := run.Rules(configPath)
	return each(rules, publicRule), err
}

// WithExample returns a built-in rule with its Example and Cure, which [Rules] leaves out.
// Any other rule is returned as it is.
func WithExample(rule Rule) (Rule, error) {
	f, err := fixture.Load(rule.ID)
	if errors.Is(err, fs.ErrNotExist) {
		return rule, nil
	} else if err != nil {
		return rule, err
	}
	rule.Example, rule.Cure, err = f.Example()
	return rule, err
}

// RuleTest is the outcome of one test of a user's rules.
type RuleTest struct {
	Name     string
	Location Location
	// Failure says why it fails, and is empty if it passes.
	Failure string
	// Printed holds what `print` has written during it, each line with its place.
	Printed []string
}

// TestRules runs the tests of the config file's rules: the rules named test_... in the files named *_test.rego beside
// them. To find none is an error. The path is as for [Rules].
func TestRules(ctx context.Context, configPath string) ([]RuleTest, error) {
	tests, err := run.TestRules(ctx, configPath)
	return each(tests, func(t model.RuleTest) RuleTest { return RuleTest{t.Name, Location(t.Location), t.Failure, t.Printed} }), err
}
