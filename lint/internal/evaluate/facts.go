package evaluate

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/analyze"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/review"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// gather lays a rendered case on the timeline, and collects the rules' input. It may leave out the parts that are not wanted.
func (e *Evaluator) gather(c *Case, r *rendering, helm helmver.Version, wanted func(part string) bool) (*timeline.Timeline, *facts.Input) {
	described := timeline.Case{Helm: helm, Cluster: e.options.Cluster, Kube: c.Kube, APIVersions: e.options.APIVersions, Existing: e.options.Existing, Concurrent: c.Concurrent}
	for _, step := range r.Steps {
		applied := step.Step
		if len(step.Faults) > 0 && step.Release.Deployer != model.Kubectl {
			applied.Files, applied.CRDs = nil, nil
		}
		described.Steps = append(described.Steps, &applied)
	}
	laidOut := timeline.Build(described)
	input := analyze.Facts(laidOut, e.serverOf(c))
	if wanted(policy.ObjectsPart) {
		input.Objects = analyze.Objects(laidOut.Items())
	}
	if wanted(policy.OtherHooksPart) {
		input.OtherHooks = analyze.Objects(laidOut.OtherHooks)
	}
	if wanted(policy.ReleasesPart) {
		input.Releases = releaseFacts(r.Steps, helm)
	}
	for _, step := range r.Steps[c.Installed:] {
		if step.Declared && step.Rendered != nil && len(step.Rendered.Faults) == 0 {
			e.review(c, step)
		}
		for _, fault := range slices.Concat(step.Faults, step.oversized) {
			input.Faults = append(input.Faults, e.faultFact(step, fault, helm))
		}
		input.Settings = append(input.Settings, step.valueProblems...)
	}
	return laidOut, &input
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
	if step.reviewed {
		return
	}
	step.reviewed, step.valueProblems = true, review.Values(step.Rendered, step.Files, c.Review, &e.Locator, e.options.IsIgnored)
	if c.ChecksSize && step.Release.Deployer == model.Helm {
		step.oversized = step.Rendered.Oversized()
	}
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
	fact.AfterLookup = fault.Kind.Deliberate() && step.failsAfterLookup()
	if fault.Lacks != 0 {
		fact.Releases = helmver.SpanOf(fault.Lacks, true)
	}
	return fact
}
