package check

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/matrix"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// batchSize is the number of scenarios that are judged side by side. It is fixed,
// so that the results, and what exploring tries next, do not depend on the machine.
const batchSize = 16

// checkDeclared judges the declared scenarios under the declared Helms.
func (c *checker) checkDeclared(scenarios []*scenario) error {
	for _, s := range scenarios {
		if err := c.supplyPlaceholders(s); err != nil {
			return err
		}
	}
	if err := c.checkEmulator(scenarios[0]); err != nil {
		return err
	}
	c.ledger.coverage = emulator.NewCoverage()
	var postponed []*outcome
	for batch := range slices.Chunk(scenarios, batchSize) {
		outcomes := make([][]*outcome, len(batch))
		if err := inParallel(len(batch), func(i int) (err error) {
			outcomes[i], err = c.evaluateAll(batch[i])
			return err
		}); err != nil {
			return err
		}
		for i, s := range batch {
			if wantsValues(outcomes[i]) {
				postponed = append(postponed, outcomes[i]...)
				continue
			}
			if err := c.enter(s, outcomes[i]); err != nil {
				return err
			}
			// Frees the renders that no entry of the ledger points at.
			batch[i] = nil
		}
	}
	return c.enterPostponed(postponed)
}

func (c *checker) evaluateAll(s *scenario) ([]*outcome, error) {
	outcomes := make([]*outcome, len(c.helms))
	for i, helm := range c.helms {
		var err error
		if outcomes[i], err = c.evaluate(s, helm); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

// wantsValues reports whether a chart's bare defaults stop for want of values that no placeholder could give.
func wantsValues(outcomes []*outcome) bool {
	o := outcomes[len(outcomes)-1]
	return len(o.scenario.deployments) == 1 && o.steps[0].deployment.lenient && slices.ContainsFunc(o.steps[0].faults, func(f render.Fault) bool {
		return f.Kind == model.FaultRequired || f.Kind == model.FaultFail || o.steps[0].mayStemFromGuess(f)
	})
}

// mayStemFromGuess reports whether a placeholder can have had a part in a fault.
func (step *renderedStep) mayStemFromGuess(f render.Fault) bool {
	if !step.deployment.guessed() {
		return false
	}
	failing := slices.DeleteFunc(slices.Concat(step.rendered.Failed, step.rendered.Outputs), func(output *emulator.Output) bool { return output.Path != f.Template })
	return f.Template == "" || len(matrix.ReadBy(step.deployment.settings, failing)) > 0
}

// enterPostponed passes over defaults that want values, if another set has checked the chart.
func (c *checker) enterPostponed(outcomes []*outcome) error {
	if len(outcomes) == 0 {
		return nil
	}
	step := outcomes[len(outcomes)-1].steps[0]
	if c.ledger.base != nil {
		fault := step.faults[0]
		c.skip(step.deployment.label(), "its bare defaults were not checked, since the chart wants values at %s", fault.Location.File)
		return nil
	}
	// Nothing else was checked, so the refusal itself is the finding, without the placeholders' doing.
	s := outcomes[0].scenario.fresh()
	s.last().settings, s.last().lenient = nil, false
	outcomes, err := c.evaluateAll(s)
	if err != nil {
		return err
	}
	return c.enter(s, outcomes)
}

// enter puts the outcomes of a declared scenario into the ledger.
func (c *checker) enter(s *scenario, outcomes []*outcome) error {
	newest := outcomes[len(outcomes)-1]
	if s.given > 0 && len(newest.steps[0].faults) > 0 {
		c.skip(s.last().label(), "the upgrade was not checked with the values %s, since %s does not render with them", s.name, s.deployments[0].label())
		return nil
	}
	c.upgraded = c.upgraded || s.given > 0
	c.notePlaceholders(s)
	for _, o := range outcomes {
		c.noteGaps(o)
		for _, h := range o.hits {
			if !o.excuses(h) {
				c.ledger.declare(o, h)
			}
		}
		if c.ledger.base == nil && s.followUp && len(o.steps[0].faults) == 0 && o == newest {
			c.ledger.base = o
		}
		for _, step := range o.steps {
			if step.rendered != nil && c.job.Explore {
				for _, output := range step.rendered.Outputs {
					c.ledger.coverage.Add(output)
				}
			}
		}
	}
	return c.noteDifferences(outcomes)
}

// noteGaps lists what an outcome could not check.
func (c *checker) noteGaps(o *outcome) {
	for _, step := range o.steps {
		if step.rendered == nil {
			continue
		}
		chart := step.deployment.label()
		for _, reason := range step.rendered.Prepared.Unchecked {
			c.skip(chart, "%s", reason)
		}
		if skipped := step.rendered.Skipped; len(skipped) > 0 {
			const listed = 5
			c.skip(chart, "%d templates need a dependency that is not vendored, and were not checked: %s", len(skipped), strings.Join(skipped[:min(len(skipped), listed)], ", "))
		}
		if step.excusedRefusal() {
			c.skip(chart, "the %s was not checked: the chart refuses it at %s, and that may depend on what only the cluster has", timeline.StepFacts(&step.Step, o.helm).Action, step.faults[0].Location.File)
		}
		for trait := range (step.rendered.Noted & (o.helm.Traits ^ helmver.Newest(o.helm.Major).Traits)).Each() {
			if change := helmver.Describe(trait); change.Inexact {
				c.skip(chart, "the emulation of Helm %s is not exact for this chart, which depends on whether %s", o.helm, change.With)
			}
		}
	}
}

// excusedRefusal reports whether a step stops on purpose for want of what the case cannot give it:
// an object that it looks up, or a value that its deployer keeps elsewhere.
func (step *renderedStep) excusedRefusal() bool {
	if len(step.faults) == 0 || step.faults[0].Kind != model.FaultFail && step.faults[0].Kind != model.FaultRequired {
		return false
	}
	return step.Release.PartialValues || step.refusesAfterLookup()
}

func (step *renderedStep) refusesAfterLookup() bool {
	return step.rendered != nil && len(step.rendered.Failed) > 0 && step.rendered.Failed[0].LooksUp() && !step.faults[0].Unset
}

// excuses reports whether a hit may be no more than the doing of a placeholder, or of the missing cluster.
func (o *outcome) excuses(h hit) bool {
	step := o.steps[h.step]
	if h.item == nil && len(step.faults) > 0 && step.excusedRefusal() {
		return !step.Declared || step.Release.PartialValues
	}
	if !step.deployment.guessed() {
		return false
	}
	if h.item == nil {
		return slices.ContainsFunc(step.deployment.settings, func(s matrix.Setting) bool {
			return s.Guessed && (s.Key == h.Value || isTelling(s.Value) && strings.Contains(h.Message, s.Value))
		})
	}
	value, _ := h.FieldPath().Lookup(h.item.Body)
	text := manifest.Field{Value: value}.Text()
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && h.item.Is("Secret") && slices.Contains(h.FieldPath(), "data") {
		text = string(decoded)
	}
	refused := h.DeclaredOnly || slices.ContainsFunc(h.item.Violations(), func(v manifest.Violation) bool { return slices.Equal(v.Path, h.FieldPath()) })
	return refused && slices.ContainsFunc(step.deployment.settings, func(s matrix.Setting) bool {
		return s.Guessed && (text == s.Value || isTelling(s.Value) && strings.Contains(text, s.Value))
	})
}

// isTelling reports whether a placeholder is too long to stand in a text by chance, as a number may.
func isTelling(placeholder string) bool { return len(placeholder) > len("65535") }
