package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/explore"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// withMissingInput returns the results of bare defaults with placeholders for the blank keys that they fail without.
// One finding names those keys, in place of all the errors that they cause.
func (p *declaredPass) withMissingInput(results []*evaluate.Result) ([]*evaluate.Result, error) {
	const mostRounds = 12
	var first *evaluate.Result
	var all []explore.Input
	defer func() { p.found.addMissingInput(first, all) }()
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
			if c.Last().Assignments = append(slices.Clip(c.Last().Assignments), input.Placeholder); input.IsChartsFault {
				p.found.addDeclared(bare, input.Finding)
			} else {
				first, all = cmp.Or(first, bare), append(all, input)
			}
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

// addMissingInput enters the first error that some blank keys cause, as a finding about those keys.
func (c *collector) addMissingInput(r *evaluate.Result, inputs []explore.Input) {
	if len(inputs) == 0 || c.byIdentity[inputs[0].Finding.Identity] != nil {
		return
	}
	var keys []string
	for _, input := range inputs {
		keys = append(keys, input.Placeholder.Path.Key())
	}
	m := c.addDeclared(r, inputs[0].Finding)
	m.excuse, m.neededKeys = model.WantsValues, keys
}

// askForInput rewords a finding as one about the keys that it needs.
func (m *merged) askForInput() {
	list := strings.Join(m.neededKeys, ", ")
	m.Finding.Finding = new(*m.Finding.Finding)
	m.Message, m.Value = "the chart needs a value for "+list+"; without one, "+m.Message, m.neededKeys[0]
	m.Fix = "Give " + list + " a value. To tell the chart's users so, wrap it in `required` where the template reads it."
}
