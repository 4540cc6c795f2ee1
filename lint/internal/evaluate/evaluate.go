// Package evaluate takes one case and one Helm version, and returns the findings: it renders the
// releases, lays them on the timeline, gathers the facts and runs the rules.
//
// It gets its charts loaded and opens no file. It knows nothing of other cases, of exploring or of the report.
package evaluate

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// Options are what all cases of an Evaluator share.
type Options struct {
	Cluster model.Cluster
	// APIVersions are served besides those of Kubernetes itself.
	APIVersions []string
	Rules       *policy.Engine
	Parser      *manifest.Parser
	// IsIgnored tells whether an ignore names a key of the values, which then gets a finding of its own.
	IsIgnored func(model.ValueSource) bool
	// At is told each file or step that begins, from any goroutine.
	At func(step string)
}

// Evaluator evaluates cases.
// Evaluate, Faults and Renders are safe for concurrent use, and the other methods are not.
type Evaluator struct {
	Locator locate.Locator

	ctx     context.Context
	options Options
	// clusters holds what charts are told of the cluster, by its version.
	clusters sync.Map
	renders  atomic.Int64
	// distrusted holds, for each major version of Helm whose engine has contradicted the emulator, the chart that showed it.
	distrusted map[int]string
	confirmed  map[confirmation]bool
}

// New returns an Evaluator that stops when ctx ends.
func New(ctx context.Context, options Options) *Evaluator {
	return &Evaluator{ctx: ctx, options: options, distrusted: map[int]string{}, confirmed: map[confirmation]bool{}}
}

func (e *Evaluator) clusterOf(c *Case) render.Cluster {
	known, ok := e.clusters.Load(c.Kube)
	if !ok {
		served := slices.Concat(kube.Served(c.Kube), e.options.APIVersions)
		known, _ = e.clusters.LoadOrStore(c.Kube, render.Cluster{Version: c.Kube, APIVersions: served, ID: c.Kube.String()})
	}
	return known.(render.Cluster)
}

// Renders counts the renders so far.
func (e *Evaluator) Renders() int { return int(e.renders.Load()) }

// Evaluate returns the result of a case under a Helm version. A chart that Helm would refuse
// gives findings; an error is a limit that was hit, or a faulty rule.
func (e *Evaluator) Evaluate(c *Case, helm helmver.Version) (*Result, error) {
	verified := e.needsHelmsEngine(helm)
	for _, known := range c.results {
		if helm.Agrees(known.Helm, known.Noted) && (!verified || known.verified && known.Helm.Traits == helm.Traits) {
			same := *known
			same.Helm = helm
			return &same, nil
		}
	}
	rendered, err := e.render(c, helm)
	if err != nil {
		return nil, err
	}
	r := &Result{Case: c, Helm: helm, verified: verified, rendering: rendered}
	r.Timeline, r.Facts = e.gather(c, rendered, helm, e.options.Rules.WantsObjects())
	r.Noted = rendered.noted | r.Timeline.Noted
	if e.options.Rules.WantsObjects() {
		// A user's rule may read the version.
		r.Noted |= helmver.ExactVersion
	}
	if r.Findings, err = e.judge(r, r.Facts); err != nil {
		return nil, err
	}
	c.results = append(c.results, r)
	return r, nil
}

// JudgeDifference returns the findings about a difference between a result and that of another Helm version.
func (e *Evaluator) JudgeDifference(r *Result, difference facts.Difference) ([]Finding, error) {
	return e.judge(r, &facts.Input{Version: facts.Version, Helm: r.Facts.Helm, Cluster: r.Facts.Cluster, Differences: []facts.Difference{difference}})
}

func (e *Evaluator) judge(r *Result, input *facts.Input) ([]Finding, error) {
	e.options.At("the rules")
	reported, err := e.options.Rules.Judge(e.ctx, input)
	return r.attach(reported), err
}

// Input returns all that a rule could read of a case or, if Helm would refuse a release, that release's step.
func (e *Evaluator) Input(c *Case, helm helmver.Version) (input *facts.Input, refused *Step, err error) {
	rendered, err := e.render(c, helm)
	if err != nil {
		return nil, nil, err
	}
	for _, step := range rendered.Steps {
		if step.Declared && len(step.Faults) > 0 {
			return nil, step, nil
		}
	}
	_, input = e.gather(c, rendered, helm, true)
	return input, nil, nil
}
