package evaluate

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// A twin is a step that is rendered again with one thing changed: its secrets, or its random draws. What the two
// differ in comes from that thing.

// Twin returns a step with another render of its chart. With a nil render it returns a copy.
func (e *Evaluator) Twin(step *Step, helm helmver.Version, again func(*render.Rendered) (*render.Rendered, error)) (_ *Step, err error) {
	twin := &Step{Step: step.Step, Source: step.Source, follows: step.follows, Rendered: step.Rendered, Values: step.Values, Faults: step.Faults, derived: &derived{}}
	if again == nil || step.Rendered == nil {
		return twin, nil
	}
	r := &rendering{helm: helm}
	if twin.Rendered, err = again(step.Rendered); err != nil {
		return nil, err
	}
	e.readRender(r, twin)
	if step.nextVersion != nil {
		if twin.nextVersion, err = again(step.nextVersion); err != nil {
			return nil, err
		}
		twin.Next = e.parseFiles(r, twin.nextVersion)
	}
	return twin, nil
}

// EditObjects gives a twin other bodies for its objects. edit must not change the one that it gets.
func (s *Step) EditObjects(edit func(body map[string]any) (edited map[string]any, isChanged bool)) {
	for _, files := range []*[]timeline.File{&s.Files, &s.Next} {
		*files = slices.Clone(*files)
		for i, file := range *files {
			(*files)[i].Documents = make([]manifest.Document, len(file.Documents))
			for j, document := range file.Documents {
				(*files)[i].Documents[j] = document.Edited(edit)
			}
		}
	}
}

// EvaluateTwins returns the result of a case with a twin in place of each step. Its findings only serve to be compared.
func (e *Evaluator) EvaluateTwins(c *Case, helm helmver.Version, twins []*Step) (_ *Result, err error) {
	r := &Result{Case: c, Helm: helm, rendering: &rendering{helm: helm, source: c, Steps: twins}}
	r.Cluster, r.Facts = e.gather(c, r.rendering, helm, false)
	r.Findings, _, err = e.judge(r, r.Facts, r.Facts)
	return r, err
}

// Input returns all that a rule could read of a case with some steps.
func (e *Evaluator) Input(c *Case, helm helmver.Version, steps []*Step) *facts.Input {
	_, input := e.gather(c, &rendering{helm: helm, source: c, Steps: steps}, helm, true)
	return input
}
