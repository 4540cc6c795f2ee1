package check

import (
	"context"
	"maps"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// session is what the passes over a job's cases share.
type session struct {
	*evaluate.Evaluator
	// helms are the declared versions, from the oldest.
	helms []helmver.Version
	// severalKubes is set if more than one Kubernetes version is declared.
	severalKubes bool
	found        collector
	result       *model.Result
	job          model.Job
	ctx          context.Context
	files        workspace.Workspace
	// witnesses are the declared cases of a lone chart and some that exploring has tried, with nothing rendered.
	witnesses []*evaluate.Case
	partials  map[fileOfCase]*evaluate.Case
}

func (s *session) newestHelm() helmver.Version { return s.helms[len(s.helms)-1] }

// evaluateAll returns a case's result under each declared Helm version.
func (s *session) evaluateAll(c *evaluate.Case) ([]*evaluate.Result, error) {
	results := make([]*evaluate.Result, len(s.helms))
	for i, helm := range s.helms {
		var err error
		if results[i], err = s.Evaluate(c, helm); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// close enters what only the evaluator knows into the result. It had made some renders before.
func (s *session) close(earlierRenders int) {
	s.result.Summary.Renders = s.Renders() - earlierRenders
	// Clusters share their renders, and a job's result must not depend on the others. So each release counts once.
	if s.job.Concurrent {
		s.result.Summary.Renders = len(slices.DeleteFunc(slices.Clone(s.job.Releases), func(r model.Release) bool { return r.IsPlain() || r.Change == model.Running }))
	}
	distrusted := s.Distrusted()
	for _, major := range slices.Sorted(maps.Keys(distrusted)) {
		s.result.Skip(model.SkipNotModelled, distrusted[major], "Helm %d's engine renders the chart differently from the emulator, so it was used in its place; results for older versions may be inexact", major)
	}
}

// batchSize is the number of cases that are evaluated side by side. It is fixed,
// so that the results, and what exploring tries next, do not depend on the machine.
const batchSize = 16
