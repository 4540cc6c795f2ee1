package evaluate

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// requestFor makes the request for a step that follows those of r, with all that its templates can learn of them.
func (e *Evaluator) requestFor(r *rendering, step *Step) render.Request {
	request := render.Request{
		Helm: r.helm, Name: step.Release.Name, Namespace: step.Release.Namespace, Revision: 1, Cluster: e.clusterOf(r.source), At: e.options.At,
		Only: r.source.OnlyFiles, YAML: &e.options.Parser.Blocks, BuildMetadata: step.Release.BuildMetadata,
	}
	if step.unknown != nil {
		request.ReadsUnknown = func(output *emulator.Output) bool {
			return step.unknown.readBy(output) && !slices.ContainsFunc(step.sureFaults, func(fault render.Fault) bool { return fault.Template == output.Path })
		}
	}
	for _, before := range r.Steps {
		if before.Release.Is(&step.Release) && before.Release.Change == model.Removed {
			step.Upgrade, request.Revision = false, 1
		} else if before.Release.Is(&step.Release) && len(before.Faults) == 0 {
			step.Upgrade = true
			// Each upgrade draws its random values anew.
			request.Revision, request.Seed = request.Revision+1, request.Seed+1
		}
	}
	request.CustomAPIs = e.customAPIs(r, step)
	// Argo CD and kustomize run `helm template`, which knows the cluster's APIs at most.
	if step.Release.Deployer != model.Helm {
		request.Revision = 1
		return request
	}
	if request.IsUpgrade = step.Upgrade; len(r.Steps)+len(e.options.Existing) > 0 {
		earlier := len(r.Steps)
		request.Lookup = func(q emulator.Query) map[string]any {
			state, when := e.stateAfter(r, earlier)
			return state.Lookup(when, q.APIVersion, q.Kind, q.Namespace, q.Name)
		}
	}
	return request
}

// customAPIs returns what CRDs add to the APIs that a step sees: those of the cluster, of the steps that are sure to
// have ended, and of its own crds/, which Helm installs before it renders.
func (e *Evaluator) customAPIs(r *rendering, step *Step) []string {
	apis := slices.Concat(r.source.APIVersions, step.assumedAPIs, cluster.APIsOf(e.options.Existing))
	if step.appliesCRDs() && step.Release.Deployer == model.Helm {
		apis = append(apis, cluster.APIsOf(step.CRDs)...)
	}
	for i, before := range r.Steps {
		if _, isAwaited := slices.BinarySearch(step.Release.After, i); isAwaited || !r.source.Concurrent || !step.Declared || before.Release.Bootstrapped || before.Release.Change == model.Running {
			apis = append(apis, before.addedAPIs()...)
		}
	}
	slices.Sort(apis)
	return slices.Compact(apis)
}

func (s *Step) appliesCRDs() bool { return !s.Upgrade || s.Release.CRDs != model.CRDsAtInstall }

// addedAPIs lists those that the step's CRDs add to the cluster.
func (s *Step) addedAPIs() []string {
	s.list.Do(func() {
		applied := s.applied()
		if s.apis = cluster.APIsOf(applied.Files); s.appliesCRDs() {
			s.apis = append(s.apis, cluster.APIsOf(applied.CRDs)...)
		}
	})
	return s.apis
}

// stateAfter returns a cluster that has had at least the first steps of a rendering, and the moment after those.
func (e *Evaluator) stateAfter(r *rendering, steps int) (*cluster.State, timeline.Moment) {
	if r.state == nil {
		r.state = e.newState(r.source, r.helm)
		r.state.Play()
	}
	for len(r.state.Runs()) < steps {
		r.state.Play(r.Steps[len(r.state.Runs())].applied())
	}
	if steps == 0 {
		return r.state, timeline.AfterExisting
	}
	return r.state, r.state.Runs()[steps-1].End
}

// newState returns a case's cluster before its first step.
func (e *Evaluator) newState(c *Case, helm helmver.Version) *cluster.State {
	return cluster.New(timeline.Case{
		Helm: helm, Cluster: e.options.Cluster, Kube: c.Kube, APIVersions: slices.Concat(e.options.APIVersions, c.APIVersions),
		Existing: e.options.Existing, Namespace: c.Releases[0].Namespace, Concurrent: c.Concurrent,
	}, e.serverOf(c), &e.scripts)
}

// applied returns what a step sends to the cluster.
func (s *Step) applied() *timeline.Step {
	applied := s.Step
	if s.Rendered != nil {
		applied.Unrendered = unrendered{s.Rendered, s.Values}
	}
	if len(s.Faults) > 0 && !s.Release.IsPlain() {
		applied.Files, applied.CRDs, applied.Failed = nil, nil, true
	}
	return &applied
}
