package check

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/explore"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// withMissingInput returns the results of bare defaults with placeholders for the blank keys that they fail without.
// Each such key gets one finding, in place of all the errors that it causes.
func (p *declaredPass) withMissingInput(results []*evaluate.Result) ([]*evaluate.Result, error) {
	const mostRounds = 6
	for range mostRounds {
		bare := results[len(results)-1]
		if c := bare.Case; p.job.Stack || len(c.Releases) > 1 || !c.Last().TakesPlaceholders {
			break
		}
		inputs, err := explore.MissingInput(p.Evaluator, bare)
		if err != nil || len(inputs) == 0 {
			return results, err
		}
		c := bare.Case.Clone()
		for _, input := range inputs {
			c.Last().Assignments = append(slices.Clip(c.Last().Assignments), input.Placeholder)
			p.found.addMissingInput(bare, input)
		}
		if err := p.SupplyPlaceholders(c, p.newestHelm()); err != nil {
			return nil, err
		}
		if results, err = p.evaluateAll(c); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// addMissingInput enters the first error that a key's being blank causes, as a finding about that key.
func (c *collector) addMissingInput(r *evaluate.Result, input explore.Input) {
	f, key := input.Finding, input.Placeholder.Path.Key()
	if c.byIdentity[f.Identity] != nil {
		return
	}
	f.Finding = new(*f.Finding)
	f.Message, f.Value = "the chart needs a value for "+key+"; without one, "+f.Message, key
	f.Fix = "Give " + key + " a value. To tell the chart's users so, wrap it in `required` where the template reads it."
	c.addDeclared(r, f).excuse = model.WantsValues
}
