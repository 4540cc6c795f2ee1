package lint

import (
	"errors"
	"io/fs"

	"github.com/chartguard/chartguard/lint/internal/fixture"
)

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
