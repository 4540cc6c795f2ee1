package evaluate

import (
	"reflect"
	"slices"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/analyze"
	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/reuse"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// analysis is a cluster that has had some steps, and the facts about their objects.
type analysis struct {
	state *cluster.State
	facts facts.Input
	// questions holds, for each step, what was asked of its chart besides its objects.
	questions []*watched
}

// recentAnalyses keeps the latest analyses of lone charts. Many values change nothing that is rendered, as under a
// feature that is off, and their cases then share one.
type recentAnalyses struct {
	mutex sync.Mutex
	// kept is replaced, never changed.
	kept []*analysis
}

const maxRecentAnalyses = 8

// analyze plays the steps of a rendering on a cluster, unless the same have been played lately.
func (e *Evaluator) analyze(c *Case, r *rendering, helm helmver.Version) *analysis {
	a := &analysis{state: e.newState(c, helm)}
	steps := make([]*timeline.Step, len(r.Steps))
	for i, step := range r.Steps {
		steps[i] = step.applied()
	}
	isShared := !c.Concurrent && !reuse.IsOff()
	if isShared {
		if known := e.analyses.find(a.state.Case, steps); known != nil {
			return known
		}
		a.questions = watch(steps)
	}
	a.state.Play(steps...)
	a.facts = analyze.Facts(a.state)
	a.facts.Objects = analyze.Objects(a.state.Items(), e.options.Rules.ObjectFilter())
	a.facts.OtherHooks = analyze.Objects(a.state.OtherHooks, nil)
	if isShared {
		e.analyses.putFirst(a)
	}
	return a
}

func (r *recentAnalyses) find(c timeline.Case, steps []*timeline.Step) *analysis {
	r.mutex.Lock()
	kept := r.kept
	r.mutex.Unlock()
	at := slices.IndexFunc(kept, func(known *analysis) bool { return known.holdsFor(c, steps) })
	if at < 0 {
		return nil
	}
	r.putFirst(kept[at])
	return kept[at]
}

func (r *recentAnalyses) putFirst(a *analysis) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	others := slices.DeleteFunc(slices.Clone(r.kept), func(known *analysis) bool { return known == a })
	r.kept = append([]*analysis{a}, others[:min(len(others), maxRecentAnalyses-1)]...)
}

// holdsFor reports whether some steps would come out the same.
func (a *analysis) holdsFor(c timeline.Case, steps []*timeline.Step) bool {
	if !c.Helm.Agrees(a.state.Helm, a.state.Noted) || len(a.questions) != len(steps) {
		return false
	}
	for i, step := range steps {
		if !isSameStep(*a.state.Runs()[i].Step, *step) || !a.questions[i].isAnsweredAlikeBy(step.Unrendered) {
			return false
		}
	}
	c.Helm = a.state.Helm
	return reflect.DeepEqual(a.state.Case, c)
}

// isSameStep compares all that the cluster gets of two steps.
func isSameStep(a, b timeline.Step) bool {
	if !slices.EqualFunc(a.Files, b.Files, isSameFile) || !slices.EqualFunc(a.CRDs, b.CRDs, isSameFile) ||
		!slices.EqualFunc(a.Next, b.Next, isSameFile) || !slices.EqualFunc(a.Redrawn, b.Redrawn, isSameFile) {
		return false
	}
	for _, step := range []*timeline.Step{&a, &b} {
		step.Files, step.CRDs, step.Next, step.Redrawn, step.Unrendered, step.Release.Values = nil, nil, nil, nil, nil, model.Values{}
	}
	return reflect.DeepEqual(a, b)
}

// isSameFile counts on the parser, which gives equal documents the same content.
func isSameFile(a, b timeline.File) bool {
	return a.Name == b.Name && a.Path == b.Path && a.Random == b.Random && a.LooksUp == b.LooksUp && a.Varies == b.Varies && a.Source == b.Source &&
		len(a.Patched)+len(b.Patched) == 0 && slices.Equal(a.Documents, b.Documents)
}

// watched passes questions on to a chart, and keeps each with its answer.
type watched struct {
	chart timeline.Unrendered
	asked []question
}

type question struct {
	ask    func(timeline.Unrendered) bool
	answer bool
}

// watch puts a watched in the place of each step's chart.
func watch(steps []*timeline.Step) []*watched {
	all := make([]*watched, len(steps))
	for i, step := range steps {
		all[i] = &watched{chart: step.Unrendered}
		if step.Unrendered != nil {
			step.Unrendered = all[i]
		}
	}
	return all
}

func (w *watched) ask(ask func(timeline.Unrendered) bool) bool {
	answer := ask(w.chart)
	w.asked = append(w.asked, question{ask, answer})
	return answer
}

func (w *watched) isAnsweredAlikeBy(chart timeline.Unrendered) bool {
	return (chart == nil) == (w.chart == nil) && !slices.ContainsFunc(w.asked, func(q question) bool { return q.ask(chart) != q.answer })
}

func (w *watched) Defines(group, kind string) bool {
	return w.ask(func(chart timeline.Unrendered) bool { return chart.Defines(group, kind) })
}

func (w *watched) LeavesToUser(name string, kinds ...string) bool {
	return w.ask(func(chart timeline.Unrendered) bool { return chart.LeavesToUser(name, kinds...) })
}

func (w *watched) SpellsOut(name string) bool {
	return w.ask(func(chart timeline.Unrendered) bool { return chart.SpellsOut(name) })
}

func (w *watched) ExpectsFromOther(name string) bool {
	return w.ask(func(chart timeline.Unrendered) bool { return chart.ExpectsFromOther(name) })
}

func (w *watched) HasText(test func(key, text string) bool) bool {
	return w.ask(func(chart timeline.Unrendered) bool { return chart.HasText(test) })
}
