package check

import (
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/policy"
)

// printInput writes what the rules get for a case under the newest declared Helm version.
func (s *session) printInput(c *evaluate.Case) error {
	if err := s.SupplyPlaceholders(c, s.newestHelm()); err != nil {
		return err
	}
	if err := s.CheckEmulator(c, s.helms); err != nil {
		return err
	}
	input, refused, err := s.Input(c, s.newestHelm())
	switch {
	case err != nil:
		return err
	case refused != nil:
		s.result.Refusal = refusalOf(refused.Rendered, refused.Faults)
		return nil
	}
	s.result.Output, err = policy.Describe(input)
	return err
}
