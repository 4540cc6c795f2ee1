package check

import (
	"encoding/json"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/conceal"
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
	steps, err := s.Steps(c, s.newestHelm())
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(steps, func(step *evaluate.Step) bool { return step.Declared && len(step.Faults) > 0 }); at >= 0 {
		s.result.Refusal, err = conceal.Refusal(steps[at].Rendered, steps[at].Faults)
		return err
	}
	if !s.job.ShowsSecrets {
		s.result.Output, err = conceal.New(s.Evaluator, nil, false).Input(c, s.newestHelm(), steps)
		return err
	}
	input, err := policy.Plain(s.Input(c, s.newestHelm(), steps))
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(input, "", "  ")
	s.result.Output = append(text, '\n')
	return err
}

// notePrinted enters what the user's rules print for a result. They get its input as inspect shows it, so that they
// print no secret.
func (s *session) notePrinted(r *evaluate.Result) error {
	if !policy.Prints(s.job.Policies) || s.job.Revision != nil {
		return nil
	}
	input, err := conceal.New(s.Evaluator, nil, false).Input(r.Case, r.Helm, r.Steps)
	if err != nil {
		return err
	}
	lines, err := policy.Printed(s.ctx, s.job.Policies, input)
	s.result.Printed = append(s.result.Printed, lines...)
	return err
}
