package explore

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// trial tries variants under one Helm version. After an error, which it keeps, every variant seems to be sound.
type trial struct {
	*Explorer
	helm helmver.Version
	err  error
}

func (t *trial) render(c *evaluate.Case) *evaluate.Step {
	step, err := t.evaluator.FirstStep(c, t.helm)
	if t.err = cmp.Or(t.err, err); t.err != nil {
		return t.base.Steps[0]
	}
	return step
}

func (t *trial) evaluate(c *evaluate.Case) *evaluate.Result {
	result, err := t.evaluator.Evaluate(c, t.helm)
	if t.err = cmp.Or(t.err, err); t.err != nil {
		return t.base
	}
	return result
}

// Outcome is what became of a variant.
type Outcome struct {
	// Variant is what is left of it without the settings that do not render, and Result is nil if nothing is.
	Variant Variant
	Result  *evaluate.Result
	// Broken holds the fewest settings for each fault that the chart does not stop for on purpose.
	Broken []Broken

	// refused holds the sets of assignments that do not render.
	refused [][]values.Assignment
	outputs []*emulator.Output
	// explained holds the faults for which a large variant has been searched.
	explained []faultPlace
}

// faultPlace tells the faults of a chart apart, whatever values bring them about.
type faultPlace struct {
	kind     model.FaultKind
	location model.Location
}

// Broken is a variant that does not render, with the result of the file that fails.
type Broken struct {
	Variant Variant
	Result  *evaluate.Result
}

// maxRounds bounds the times that a variant is mended and rendered again.
const maxRounds = 16

// Try evaluates a variant. One setting that does not render hides what all others do, so it is taken out, and the
// rest is tried again. Try is safe for concurrent use.
func (e *Explorer) Try(v Variant, helm helmver.Version) (Outcome, error) {
	t, outcome := &trial{Explorer: e, helm: helm}, Outcome{}
	supplied := map[string]bool{}
	for range maxRounds {
		c, before := e.caseOf(v), v
		step := t.render(c)
		outcome.outputs = append(outcome.outputs, step.Rendered.Outputs...)
		if more := v.withRequired(step); len(more.settings) > len(v.settings) && !supplied[more.settings[len(v.settings)].Path.Key()] {
			v, supplied[more.settings[len(v.settings)].Path.Key()] = more, true
			continue
		}
		if len(step.Faults) > 0 {
			v = t.withoutCulprits(v, step, &outcome)
		} else {
			isFirst := outcome.Result == nil
			if outcome.Variant, outcome.Result = v, t.evaluate(c); isFirst && len(v.goals) > 0 {
				for _, wrong := range t.mistyped(v, outcome.Result) {
					v, outcome.refused = v.without(wrong.Path), append(outcome.refused, []values.Assignment{wrong})
				}
			}
		}
		if len(v.settings) == 0 || len(v.settings) == len(before.settings) && len(v.apis) == len(before.apis) {
			break
		}
	}
	return outcome, t.err
}

// withoutCulprits drops a setting for each fault of a step, and enters the faults in an outcome.
func (t *trial) withoutCulprits(all Variant, step *evaluate.Step, outcome *Outcome) Variant {
	rest, isLarge := all, len(all.settings) > fewSettings
	var dropped []values.Assignment
	for _, fault := range step.Faults {
		// One setting often breaks many files. If this one has a fault of its own, the next round shows that.
		if len(evaluate.ReadBy(dropped, outputsOf(step, fault.Template))) > 0 {
			continue
		}
		place := faultPlace{fault.Kind, fault.Location}
		isKnown := isLarge && (t.explained[place] || slices.Contains(outcome.explained, place))
		isReported := !fault.Kind.Deliberate() && !isKnown
		culprits, main := t.culpritsOf(all, step, fault, isReported)
		if len(culprits.settings) == 0 {
			rest.apis = nil
		} else {
			outcome.refused = append(outcome.refused, culprits.assignments())
			rest, dropped = rest.without(main), append(dropped, values.Assignment{Path: main})
		}
		if isLarge {
			outcome.explained = append(outcome.explained, place)
		}
		if isReported && len(culprits.settings) <= maxReproducer {
			outcome.Broken = append(outcome.Broken, Broken{culprits, t.evaluate(t.caseWithin(culprits, step, fault.Template))})
		}
	}
	return rest
}

// withRequired adds the placeholders for which a step has stopped.
func (v Variant) withRequired(step *evaluate.Step) Variant {
	v.settings = slices.Clip(v.settings)
	more, _ := evaluate.WithPlaceholders(v.assignments(), step)
	for _, placeholder := range more[len(v.settings):] {
		v.settings = append(v.settings, setting{Assignment: placeholder, reasons: lastReads(step.Rendered.Failed, v)})
	}
	return v
}

// outputsOf returns what the emulator recorded of some files, whether they failed or not.
func outputsOf(step *evaluate.Step, paths ...string) []*emulator.Output {
	return slices.DeleteFunc(slices.Concat(step.Rendered.Failed, step.Rendered.Outputs), func(output *emulator.Output) bool {
		return !slices.Contains(paths, output.Path)
	})
}
