// Package evaluate takes one case and one Helm version, and returns the findings: it renders the
// releases, plays them on a cluster, gathers the facts and runs the rules.
//
// It gets its charts loaded and opens no file. It knows nothing of other cases, of exploring or of the report.
package evaluate

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/reuse"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// Options are what all cases of an Evaluator share.
type Options struct {
	Cluster model.Cluster
	// APIVersions are served besides those of Kubernetes itself.
	APIVersions []string
	// Existing holds the objects that the cluster has already.
	Existing []timeline.File
	Rules    *policy.Engine
	Parser   *manifest.Parser
	// FailingLevels holds, by rule, the levels of the config that are graver than a note.
	FailingLevels map[string]model.Severity
	// IsIgnored tells whether an ignore names a key of the values, which then gets a finding of its own.
	IsIgnored func(model.ValueSource) bool
	// At is told each file or step that begins, from any goroutine.
	At func(step string)
}

// Evaluator evaluates cases.
// Evaluate, FirstStep and Renders are safe for concurrent use, and the other methods are not.
type Evaluator struct {
	Locator locate.Locator

	ctx     context.Context
	options Options
	// clusters holds what charts are told of the cluster, and servers its API server, by its version.
	clusters, servers       sync.Map
	scripts                 cluster.Scripts
	renders, partialRenders atomic.Int64
	shared                  sharedSteps
	recent                  recentValues
	analyses                recentAnalyses
	// cures holds, by its cureKey, whether values that were not seen could cure a finding.
	cures sync.Map
	// involved holds the digests of the bystanders that have a part in a finding.
	involved sync.Map
	// confirming guards the three maps below.
	confirming sync.Mutex
	// distrusted holds, for each major version of Helm whose engine has contradicted the emulator, the chart that showed it.
	distrusted map[int]string
	// confirmed and confirmedOutputs say whether Helm's engine has agreed with a render, and with a file of one.
	confirmed        map[confirmation]bool
	confirmedOutputs map[confirmedOutput]bool
	// confirmedCharts holds the charts of deployers' releases of which Helm's engine has repeated a render.
	confirmedCharts map[*render.Chart]bool
}

// New returns an Evaluator that stops when ctx ends.
func New(ctx context.Context, options Options) *Evaluator {
	return &Evaluator{
		ctx: ctx, options: options, shared: sharedSteps{known: map[stepKey][]knownStep{}},
		distrusted: map[int]string{}, confirmed: map[confirmation]bool{}, confirmedOutputs: map[confirmedOutput]bool{}, confirmedCharts: map[*render.Chart]bool{},
	}
}

func (e *Evaluator) clusterOf(c *Case) render.Cluster {
	known, ok := e.clusters.Load(c.Kube)
	if !ok {
		known, _ = e.clusters.LoadOrStore(c.Kube, render.NewCluster(c.Kube, e.options.APIVersions))
	}
	return known.(render.Cluster)
}

func (e *Evaluator) serverOf(c *Case) *apiserver.Server {
	known, _ := e.servers.LoadOrStore(c.Kube.Minor, apiserver.New(c.Kube))
	return known.(*apiserver.Server)
}

// Renders counts the renders so far.
func (e *Evaluator) Renders() int { return int(e.renders.Load()) }

// Work counts the renders so far, those of a few files as a fraction of one.
func (e *Evaluator) Work() int {
	const partialsForOne = 4
	return e.Renders() - int(e.partialRenders.Load())*(partialsForOne-1)/partialsForOne
}

// Evaluate returns the result of a case under a Helm version. A chart that Helm would refuse
// gives findings; an error is a limit that was hit, or a faulty rule.
func (e *Evaluator) Evaluate(c *Case, helm helmver.Version) (*Result, error) {
	verified := e.needsHelmsEngine(helm)
	for _, known := range c.results {
		if mayShare(helm, known.Helm, known.Noted) && (!verified || known.verified && known.Helm.Traits == helm.Traits) {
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
	r.Cluster, r.Facts = e.gather(c, rendered, helm, false)
	r.Noted = rendered.noted | r.Cluster.Noted
	if e.options.Rules.Reads(policy.HelmVersionPart) {
		r.Noted |= helmver.ExactVersion
	}
	if r.Findings, r.RulesLeftOut, err = e.judge(r, r.Facts, r.Facts); err != nil {
		return nil, err
	}
	if e.noteInvolved(r) {
		c.renderings = nil
		return e.Evaluate(c, helm)
	}
	if err := e.keepIncurable(r); err != nil {
		return nil, err
	}
	r.indexFindings()
	c.results = append(c.results, r)
	return r, nil
}

// mayShare reports whether what was worked out for one Helm version holds for another, given the traits that it depends on.
func mayShare(helm, known helmver.Version, noted helmver.Traits) bool {
	return helm == known || helm.Agrees(known, noted) && !reuse.IsOff()
}

// JudgeDifference returns the findings that a difference from another Helm version adds to a result.
func (e *Evaluator) JudgeDifference(r *Result, difference facts.Difference) ([]Finding, error) {
	whole := *r.Facts
	whole.Differences = []facts.Difference{difference}
	findings, _, err := e.judge(r, &facts.Input{Helm: whole.Helm, Cluster: whole.Cluster, Differences: whole.Differences}, &whole)
	return slices.DeleteFunc(findings, func(f Finding) bool { return r.Find(f.Identity) != nil }), err
}

// JudgeFlaws returns the findings for the faults in a deployer's own files.
func (e *Evaluator) JudgeFlaws(flaws []model.Flaw) ([]Finding, error) {
	var findings []Finding
	for _, flaw := range flaws {
		reported, err := e.options.Rules.JudgeItems(e.ctx, &facts.Input{Faults: []facts.Fault{{
			Kind: string(flaw.Kind), Place: facts.Place{File: flaw.At.File, Line: flaw.At.Line}, Subject: flaw.Subject, Cause: flaw.Cause, Names: flaw.Names,
			Step: facts.Step{Action: "install", Declared: true, Tool: string(flaw.Tool)},
		}}})
		if err != nil {
			return nil, err
		}
		for i, f := range reported {
			findings = append(findings, Finding{Finding: &reported[i], Identity: model.Identity{Rule: f.Rule, Chart: flaw.At.File, Path: flaw.At.File, Key: f.Key}})
		}
	}
	return findings, nil
}

// judge runs the rules that judge single items on items, and the others on whole.
func (e *Evaluator) judge(r *Result, items, whole *facts.Input) (findings []Finding, leftOut []string, err error) {
	e.options.At("the rules")
	reported, err := e.options.Rules.JudgeItems(e.ctx, items)
	if err != nil || r.Case.abridged {
		return e.attach(r, reported), nil, err
	}
	more, leftOut, err := e.options.Rules.JudgeWhole(e.ctx, whole, r.LacksObjects())
	return e.attach(r, append(reported, more...)), leftOut, err
}

// Parser returns the one that has read the steps' objects.
func (e *Evaluator) Parser() *manifest.Parser { return e.options.Parser }
