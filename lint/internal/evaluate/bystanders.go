package evaluate

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/reuse"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// A bystander is a deployer's release that only runs beside a change. Nothing but its objects matters, unless a finding
// points at one of those. So what an earlier run has rendered can take its place, and its chart is not even loaded.

// Stored is what is known of a bystander from an earlier run.
type Stored struct {
	*Renders
	// Load returns its chart, should that be needed after all. It is called from any goroutine.
	Load func() (Chart, error)
}

// StandsBy reports whether the step at an index is a bystander's, and has no part in any of the findings.
func (r *Result) StandsBy(index int) bool {
	step := r.Steps[index]
	return r.Case.Concurrent && step.Release.Change == model.Running && !step.Release.IsPlain() && !r.involved[index] &&
		!slices.ContainsFunc(r.Steps, func(other *Step) bool { return other != step && other.Release.Is(&step.Release) })
}

// noteInvolved notes the steps that have a part in a result's findings. It reports whether one of those is a stored
// one, which is rendered from then on.
func (e *Evaluator) noteInvolved(r *Result) (lacksRender bool) {
	r.involved = map[int]bool{}
	for _, f := range r.Findings {
		for _, index := range r.StepsBehind(f) {
			r.involved[index] = true
			if step := r.Steps[index]; step.isStored {
				e.involved.Store(step.Release.Digest, true)
				lacksRender = true
			}
		}
	}
	return lacksRender
}

// storedStep returns the step of a bystander after those of r, or nil if none of its stored renders holds there.
func (e *Evaluator) storedStep(r *rendering, release *Release) *Step {
	if _, isInvolved := e.involved.Load(release.Digest); isInvolved || len(release.Assignments) > 0 || e.needsHelmsEngine(r.helm) || reuse.IsOff() {
		return nil
	}
	for _, known := range release.Stored.Variants {
		if known.Kube != r.source.Kube || !r.helm.Agrees(known.Helm, known.Noted) {
			continue
		}
		step := &Step{
			Step: timeline.Step{
				Release: release.Release, Declared: true, Partial: known.Partial,
				Files: release.Stored.filesOf(known.Files, e.options.Parser), CRDs: release.Stored.filesOf(known.CRDs, e.options.Parser),
			},
			Source: release, assumedAPIs: known.AssumedAPIs, isStored: true, derived: &derived{},
		}
		if known.Failed {
			// Nobody is told why a bystander does not render.
			step.Faults = []render.Fault{{}}
		}
		if known.Learnt.holdsFor(e.requestFor(r, step)) {
			r.noted |= known.Noted
			return step
		}
	}
	return nil
}

// loaded returns a bystander with its chart.
func (r Release) loaded() (_ *Release, err error) {
	r.Loaded, err = r.Stored.Load()
	r.Stored = nil
	return &r, err
}
