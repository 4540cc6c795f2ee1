package evaluate

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// Result is a case as one Helm version applies it, with its findings.
type Result struct {
	Case *Case
	Helm helmver.Version
	// Noted are the traits on which it depends. It holds for all versions that agree on those.
	Noted helmver.Traits
	*rendering
	Cluster  *cluster.State
	Facts    *facts.Input
	Findings []Finding
	// RulesLeftOut names the rules that were not run, since they could fire for lack of what did not render.
	RulesLeftOut []string

	// verified is set if Helm's own engine had the last word on every render.
	verified bool
	// involved holds the indexes of the steps that have a part in a finding.
	involved map[int]bool
	gravest  map[model.Identity]*Finding
}

// Finding is what a rule reported, with the object that it points at.
type Finding struct {
	*policy.Finding
	Identity model.Identity
	// Item is nil if the rule points at a place in a file.
	Item *timeline.Item
	// Step is an index into the result's Steps.
	Step int
	// Unknown is set if it may be due to what was not seen, or to a placeholder. It must then not be reported.
	Unknown bool
	// suspects are the unknown keys that make it so, if nothing else does.
	suspects []model.Path
}

// Find returns the gravest finding with an identity, or nil.
func (r *Result) Find(identity model.Identity) *Finding {
	return r.gravest[identity]
}

func (r *Result) indexFindings() {
	r.gravest = make(map[model.Identity]*Finding, len(r.Findings))
	for i, f := range r.Findings {
		if known := r.gravest[f.Identity]; !f.Unknown && (known == nil || f.Severity.Rank() > known.Severity.Rank()) {
			r.gravest[f.Identity] = &r.Findings[i]
		}
	}
}

// LacksObjects reports whether a release, or a part of one, did not render.
func (r *Result) LacksObjects() bool {
	return len(r.Case.Unseen) > 0 || slices.ContainsFunc(r.Steps, func(step *Step) bool { return step.Declared && step.lacksObjects() })
}

// SharesRender reports whether two results come from the very same rendered text.
func (r *Result) SharesRender(other *Result) bool { return r.rendering == other.rendering }

// attach finds the object and the step of what the rules reported. It drops what is about an installed release.
func (e *Evaluator) attach(r *Result, reported []policy.Finding) []Finding {
	var findings []Finding
	for i := range reported {
		f := Finding{Finding: &reported[i], Item: r.Cluster.Item(reported[i].Object.ID)}
		if f.Item != nil {
			f.Step = f.Item.Step
		} else {
			f.Step = r.stepOf(f.Place)
		}
		if f.Step >= r.Case.Installed {
			f.Identity = r.identify(f)
			f.Unknown, f.suspects = e.restsOnUnknown(r, f)
			findings = append(findings, f)
		}
	}
	return findings
}

// stepOf finds the step to which a place belongs, from among those that get findings.
func (r *Result) stepOf(place facts.Place) int {
	belongs := []func(*Step) bool{
		func(step *Step) bool { return place.Release != "" && place.Release == step.Source.id() },
		func(step *Step) bool {
			return slices.ContainsFunc(slices.Concat(step.Faults, step.oversized), func(f render.Fault) bool {
				return f.Location.File == place.File || f.Kind == model.FaultSchema
			})
		},
		func(step *Step) bool {
			return slices.ContainsFunc(step.valueProblems, func(p facts.ValueProblem) bool { return p.Place == place })
		},
	}
	for _, test := range belongs {
		if at := slices.IndexFunc(r.Steps[r.Case.Installed:], test); at >= 0 {
			return r.Case.Installed + at
		}
	}
	return r.Case.Installed
}

// StepsBehind lists, in order, the declared steps that have the objects of a finding, or that its steps repeat.
func (r *Result) StepsBehind(f Finding) []int {
	steps := []int{f.Step}
	for _, related := range f.Related {
		if item := r.Cluster.Item(related.Object.ID); item != nil && item.Step >= 0 {
			steps = append(steps, item.Step)
		}
	}
	for i, index := range steps {
		if !r.Steps[index].Declared {
			steps[i] = r.Steps[index].follows
		}
	}
	slices.Sort(steps)
	return slices.Compact(steps)
}

// FullIdentity is a finding's identity with the names of its object and its release, whether it needs them or not.
func (r *Result) FullIdentity(f Finding) model.Identity {
	release := r.Steps[f.Step].Source
	identity := model.Identity{Rule: f.Rule, Chart: release.Label(), Key: f.Key, Release: release.Namespace + "/" + release.Name}
	if release.IsPlain() && f.Item != nil {
		identity.Chart = f.Item.File.Path
	}
	switch {
	case f.ChartWide:
	case f.Item == nil:
		identity.Path = f.Place.File
	case release.IsPlain():
		identity.Path, identity.Kind, identity.Name = f.Item.File.Path, f.Item.Kind, f.Item.Object.Namespace+"/"+f.Item.Name
	default:
		identity.Template, identity.Kind, identity.Name = f.Item.File.Name, f.Item.Kind, strings.Replace(f.Item.Name, release.Name, "", 1)
	}
	return identity
}

// Written lists the objects of the steps that get findings, as their findings' full identities have them.
func (r *Result) Written() (objects []model.Identity) {
	for _, item := range r.Cluster.Items() {
		if item.Step >= r.Case.Installed && r.Steps[item.Step].Release.Change != model.Removed {
			objects = append(objects, r.FullIdentity(Finding{Finding: &policy.Finding{}, Item: item, Step: item.Step}).Object())
		}
	}
	return objects
}

// identify keeps only the names that tell a finding from another, so that it survives a renaming.
func (r *Result) identify(f Finding) model.Identity {
	identity, release := r.FullIdentity(f), r.Steps[f.Step].Source
	if !release.SharesChart {
		identity.Release = ""
	}
	if identity.Template != "" && !f.Item.HasSiblings() {
		identity.Name = ""
	}
	return identity
}
