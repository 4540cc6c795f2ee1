package evaluate

import (
	"fmt"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/analyze"
	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/review"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// gather plays a rendered case on a cluster, and collects the rules' input. Unless that must be whole, it
// leaves out what no rule reads.
func (e *Evaluator) gather(c *Case, r *rendering, helm helmver.Version, mustBeWhole bool) (*cluster.State, *facts.Input) {
	a := e.analyze(c, r, helm)
	input := a.facts
	input.Helm.Version = helm.String()
	if mustBeWhole {
		input.Objects = analyze.Objects(a.state.Items(), nil)
	}
	if mustBeWhole || e.options.Rules.Reads(policy.ReleasesPart) {
		input.Releases = releaseFacts(r.Steps, helm)
	}
	for _, step := range r.Steps[c.Installed:] {
		if step.Release.Change == model.Removed {
			continue
		}
		e.review(c, step)
		firstFault, firstSetting := len(input.Faults), len(input.Settings)
		for _, fault := range slices.Concat(step.Faults, step.oversized) {
			input.Faults = append(input.Faults, e.faultFact(step, fault, helm))
		}
		input.Settings = append(input.Settings, step.valueProblems...)
		for i := firstFault; c.Concurrent && i < len(input.Faults); i++ {
			input.Faults[i].Place.Release = step.Source.id()
		}
		for i := firstSetting; c.Concurrent && i < len(input.Settings); i++ {
			input.Settings[i].Place.Release = step.Source.id()
		}
	}
	return a.state, &input
}

func releaseFacts(steps []*Step, helm helmver.Version) []facts.Release {
	var releases []facts.Release
	for _, step := range steps {
		if step.Declared && step.Rendered != nil {
			releases = append(releases, facts.Release{
				Name: step.Release.Name, Namespace: step.Release.Namespace, Step: timeline.StepFacts(&step.Step, helm),
				Chart: step.Source.Loaded.Describe(), Values: step.Values,
			})
		}
	}
	return releases
}

// review looks at a step's values and at its size, once for all Helm versions that share the step.
func (e *Evaluator) review(c *Case, step *Step) {
	if !step.Declared || step.Rendered == nil {
		return
	}
	step.review.Do(func() {
		if len(step.Rendered.Faults) > 0 {
			step.valueProblems = review.Unrendered(step.Rendered, c.Review, &e.Locator)
			return
		}
		step.valueProblems = review.Values(step.Rendered, step.Files, step.Source.Replaces, c.Review, &e.Locator, e.options.IsIgnored)
		if c.IsThorough && step.Release.Deployer == model.Helm {
			step.oversized = step.Rendered.Oversized()
		}
	})
}

func (e *Evaluator) faultFact(step *Step, fault render.Fault, helm helmver.Version) facts.Fault {
	if fault.Kind == model.FaultSchema {
		if given := e.Locator.Value(step.Rendered.Prepared, fault.Value).Location; given.File != "" {
			fault.Location = given
		}
	}
	fact := facts.Fault{
		Kind: string(fault.Kind), Step: timeline.StepFacts(&step.Step, helm), Cause: fault.Cause, Expression: fault.Expression,
		Place: facts.Place{File: fault.Location.File, Line: fault.Location.Line}, Symptom: fault.Symptom, Value: fault.Value.Key(),
	}
	if fault.Kind == model.FaultDeclaration {
		fact.Subject = fmt.Sprintf("release %q", step.Release.Name)
	}
	fact.AfterLookup = fault.Kind.Deliberate() && step.failsAfterLookup()
	if fault.Lacks != 0 {
		fact.Releases = helmver.SpanOf(fault.Lacks, true)
	}
	return fact
}

// UnreadKeys lists the user's keys that the step's chart does not read.
func (s *Step) UnreadKeys() (keys []string) {
	for _, problem := range s.valueProblems {
		if problem.Problem == "unread" {
			keys = append(keys, problem.Key)
		}
	}
	return keys
}
