package check

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/matrix"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
	"github.com/chartguard/chartguard/lint/internal/triage"
)

// report turns the ledger's entries into findings, once Helm's engine has confirmed them.
func (c *checker) report() error {
	for _, e := range c.ledger.entries {
		stands, err := c.confirm(e)
		if err != nil {
			return err
		}
		if !stands {
			continue
		}
		sourced := c.describe(e)
		finding := &sourced.Finding
		if finding.When.Helm = e.releases; e.releases == nil {
			if finding.When.Helm, finding.Causes, err = c.releasesOf(e); err != nil {
				return err
			}
		}
		if err := c.conceal(finding, e.outcome); err != nil {
			return err
		}
		c.result.Findings = append(c.result.Findings, sourced)
	}
	return nil
}

func (c *checker) describe(e *entry) model.Sourced {
	o, h := e.outcome, e.hit
	step := o.steps[h.step]
	finding := model.Finding{
		Rule: h.Rule, Severity: h.Severity, Latent: e.latent, Message: h.Message, Fix: h.Fix, Symptom: *h.Symptom,
		Assumes: slices.Clone(h.Assumes), Steps: slices.Clone(h.Steps), Chart: step.deployment.label(), Release: step.Release.Name,
		Location: model.Location{File: cmp.Or(h.Place.File, step.deployment.label()), Line: h.Place.Line},
		When:     model.When{ValueSets: e.valueSets}, Fingerprint: h.identity.Fingerprint(),
	}
	if step.Release.Deployer == model.Kubectl {
		finding.Release, finding.When.ValueSets = "", nil
	}
	if probe := o.scenario.probe; e.latent {
		finding.When.Set = matrix.Arguments(step.deployment.settings)
		if probe != nil {
			finding.When.ReleaseName = probe.ReleaseName
		}
	}
	template, key := finding.Location.File, model.Path(nil)
	if h.Value != "" {
		key = model.ParseKey(h.Value)
	}
	if h.item != nil {
		var behind model.Path
		template, finding.Object = h.item.File.Path, objectOf(h.item)
		if finding.Location, behind = c.locator.Field(step.rendered, h.item, h.FieldPath()); key == nil {
			key = behind
		}
		if knob := locate.Knob(step.rendered, h.item.File, h.Knob); h.Knob != "" && knob != "" {
			finding.Fix += " The chart sets that under " + knob + "."
		}
	}
	if key != nil && step.rendered != nil {
		finding.Value = c.locator.Value(step.rendered.Prepared, key)
	}
	for _, related := range h.Related {
		if item := o.plan.Item(related.Object.ID); item != nil {
			finding.Related = append(finding.Related, c.related(o, item, model.Path{"kind"}, related.Note))
		}
	}
	for _, other := range e.others {
		finding.Related = append(finding.Related, c.related(o, other.item, other.FieldPath(), triage.SameFault))
	}
	return model.Sourced{Finding: finding, Template: template}
}

func objectOf(item *timeline.Item) model.Object {
	return model.Object{Kind: item.Kind, Namespace: item.Namespace, Name: item.Name}
}

func (c *checker) related(o *outcome, item *timeline.Item, path model.Path, note string) model.Related {
	location, _ := c.locator.Field(o.steps[item.Step].rendered, item, path)
	return model.Related{Object: objectOf(item), Location: location, Note: note}
}
