package check

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/analyze"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/review"
	"github.com/chartguard/chartguard/lint/internal/timeline"
	"github.com/chartguard/chartguard/lint/internal/triage"
)

// outcome is a scenario under one Helm, judged. It holds for all releases that agree on noted.
type outcome struct {
	scenario *scenario
	helm     helmver.Version
	noted    helmver.Traits
	// verified is set if Helm's engine had the last word on every render.
	verified bool
	*rendering
	plan  *timeline.Timeline
	facts *facts.Input
	hits  []hit
}

// hit is a verdict with what it points at.
type hit struct {
	*policy.Finding
	identity triage.Identity
	// item is nil if the verdict points at a place.
	item *timeline.Item
	step int
}

func (o *outcome) find(identity triage.Identity) *hit {
	var gravest *hit
	for i, h := range o.hits {
		if h.identity == identity && (gravest == nil || h.Severity.Rank() > gravest.Severity.Rank()) {
			gravest = &o.hits[i]
		}
	}
	return gravest
}

// evaluate renders, plans and judges a scenario, unless an earlier release's outcome holds for this one.
func (c *checker) evaluate(s *scenario, helm helmver.Version) (*outcome, error) {
	verified := c.distrusted[helm.Major] && helm.Current()
	for _, known := range s.outcomes {
		if helm.Agrees(known.helm, known.noted) && (!verified || known.verified && known.helm.Traits == helm.Traits) {
			return known.as(helm), nil
		}
	}
	r, err := c.render(s, helm)
	if err != nil {
		return nil, err
	}
	o := &outcome{scenario: s, helm: helm, verified: verified, rendering: r}
	o.plan, o.facts = c.establish(s, r, helm)
	o.noted = r.noted | o.plan.Noted
	if c.rules.WantsObjects() {
		// A user's rule may read the version.
		o.noted |= helmver.ExactVersion
	}
	if o.hits, err = c.judge(o, o.facts); err != nil {
		return nil, err
	}
	s.outcomes = append(s.outcomes, o)
	return o, nil
}

// as returns the outcome under the name of another release for which it holds.
func (o *outcome) as(helm helmver.Version) *outcome {
	same := *o
	same.helm = helm
	return &same
}

// establish gathers the facts of a rendered scenario.
func (c *checker) establish(s *scenario, r *rendering, helm helmver.Version) (*timeline.Timeline, *facts.Input) {
	described := timeline.Case{Helm: helm, Cluster: c.job.Cluster, Kube: c.cluster.Version, APIVersions: c.job.APIVersions, Concurrent: c.job.Concurrent}
	incomplete := r.failed()
	for _, step := range r.steps {
		applied := step.Step
		if applied.Partial = applied.Partial || incomplete && step.Declared && c.job.Stack; len(step.faults) > 0 && step.Release.Deployer != model.Kubectl {
			applied.Files, applied.CRDs = nil, nil
		}
		described.Steps = append(described.Steps, &applied)
	}
	p := timeline.Build(described)
	input := analyze.Facts(p)
	if c.rules.WantsObjects() || c.job.Task == model.TaskInspect {
		input.Objects = analyze.Objects(p)
	}
	for _, step := range r.steps[s.given:] {
		for _, fault := range step.faults {
			input.Faults = append(input.Faults, c.faultFact(step, fault, helm))
		}
		if step.Declared && step.rendered != nil && len(step.rendered.Faults) == 0 {
			if step.settings == nil {
				step.settings = append([]facts.ValueProblem{}, review.Settings(step.rendered, step.Files, s.scope, &c.locator)...)
				if s.weighed && step.Release.Deployer == model.Helm {
					step.oversized = step.rendered.Oversized()
				}
			}
			for _, fault := range step.oversized {
				input.Faults = append(input.Faults, c.faultFact(step, fault, helm))
			}
			input.Settings = append(input.Settings, step.settings...)
		}
	}
	return p, &input
}

func (c *checker) faultFact(step *renderedStep, fault render.Fault, helm helmver.Version) facts.Fault {
	if fault.Kind == model.FaultSchema {
		if given := c.locator.Value(step.rendered.Prepared, fault.Value).Location; given.File != "" {
			fault.Location = given
		}
	}
	fact := facts.Fault{
		Kind: string(fault.Kind), Step: timeline.StepFacts(&step.Step, helm), Cause: fault.Cause, Expression: fault.Expression,
		Place: facts.Place{File: fault.Location.File, Line: fault.Location.Line}, Symptom: fault.Symptom, Value: fault.Value.Key(),
	}
	fact.AfterLookup = fault.Kind.Deliberate() && step.refusesAfterLookup()
	if fault.Lacks != 0 {
		fact.Releases = helmver.SpanOf(fault.Lacks, true)
	}
	return fact
}

// judge runs the rules on facts about an outcome.
func (c *checker) judge(o *outcome, input *facts.Input) ([]hit, error) {
	c.at("the rules")
	verdicts, err := c.rules.Judge(c.ctx, input)
	if err != nil {
		return nil, err
	}
	var hits []hit
	for i := range verdicts {
		h := hit{Finding: &verdicts[i], item: o.plan.Item(verdicts[i].Object.ID)}
		if h.item != nil {
			h.step = h.item.Step
		} else {
			h.step = o.stepOf(h.Place)
		}
		if h.step >= o.scenario.given {
			h.identity = o.scenario.identify(h, o.steps[h.step].deployment)
			hits = append(hits, h)
		}
	}
	return hits, nil
}

// stepOf finds the step to which a place belongs, from among those that are judged.
func (o *outcome) stepOf(place facts.Place) int {
	belongs := []func(*renderedStep) bool{
		func(step *renderedStep) bool {
			return slices.ContainsFunc(slices.Concat(step.faults, step.oversized), func(f render.Fault) bool { return f.Location.File == place.File || f.Kind == model.FaultSchema })
		},
		func(step *renderedStep) bool {
			return slices.ContainsFunc(step.settings, func(s facts.ValueProblem) bool { return s.Place == place })
		},
	}
	for _, test := range belongs {
		if at := slices.IndexFunc(o.steps[o.scenario.given:], test); at >= 0 {
			return o.scenario.given + at
		}
	}
	return o.scenario.given
}

func (s *scenario) identify(h hit, d *deployment) triage.Identity {
	identity := triage.Identity{Rule: h.Rule, Chart: d.label(), Key: h.Key}
	if slices.ContainsFunc(s.deployments, func(other deployment) bool {
		return other.label() == d.label() && (other.Name != d.Name || other.Namespace != d.Namespace)
	}) {
		identity.Release = d.Namespace + "/" + d.Name
	}
	switch {
	case h.ChartWide:
	case h.item == nil:
		identity.File = h.Place.File
	default:
		identity.File, identity.Kind = h.item.File.Name, h.item.Kind
		if d.Deployer == model.Kubectl || h.item.Siblings() > 0 {
			name := h.item.Object.Namespace + "/" + h.item.Name
			if d.Deployer != model.Kubectl {
				name = strings.Replace(h.item.Name, d.Name, "", 1)
			}
			identity.Name = name
		}
	}
	return identity
}
