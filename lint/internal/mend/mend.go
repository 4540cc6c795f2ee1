// Package mend finds the edit that mends a finding, and with that the place of the mistake. It asks package repair for
// the edits that the lines behind the finding allow, and evaluates the finding's case with each. An edit counts only if
// the finding goes and no other comes, and if no rival does the same with other objects.
//
// It edits in memory, and reads a file only to learn where a span lies in it.
package mend

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/repair"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// maxTrials bounds the proposals that are tried for one job.
const maxTrials = 400

// A search looks at all objects of its case. So past leastSearches, a job's searches times its objects stay below maxLooks.
// A fix gets to the other findings in its next rounds.
const (
	leastSearches = 20
	maxLooks      = 20_000
)

// Mender mends the findings of one job. It is not safe for concurrent use.
type Mender struct {
	evaluator *evaluate.Evaluator
	files     workspace.Workspace
	limits    model.Limits
	// witnesses are the cases that a safe repair must leave as they are.
	witnesses []*evaluate.Case
	sources   map[sourceKey]*repair.Source
	trials    map[trialKey]*trial
	// narrowed holds the part of a stack that some of its steps are, by their indices.
	narrowed map[string]*evaluate.Case
	searches int
}

// New returns a Mender. The witnesses stand for all values with which the job's chart works.
func New(evaluator *evaluate.Evaluator, files workspace.Workspace, limits model.Limits, witnesses []*evaluate.Case) *Mender {
	return &Mender{evaluator, files, limits, witnesses, map[sourceKey]*repair.Source{}, map[trialKey]*trial{}, map[string]*evaluate.Case{}, 0}
}

// Outcome is what has been learnt of a finding. Each field may be empty.
type Outcome struct {
	// Repair is set if one edit is evident.
	Repair *model.Repair
	// Advice names that edit or, failing that, the name that was meant.
	Advice string
	// Blamed is the span of the mistake.
	Blamed model.Location
	// IsSlip is set if the edit undoes a misspelling or broken YAML, which no value of a user's is meant to make up for.
	IsSlip bool
}

// Mend looks for the repair of a finding of a result.
func (m *Mender) Mend(r *evaluate.Result, f evaluate.Finding) (Outcome, error) {
	if f.Item != nil && f.Severity != model.Note {
		if m.searches++; m.searches > leastSearches && m.searches*len(f.Item.Run.Items) > maxLooks {
			return Outcome{}, nil
		}
	}
	s := &search{Mender: m, before: r, finding: f, step: r.Steps[f.Step]}
	proposals := s.proposals()
	if len(proposals) == 0 {
		return Outcome{}, nil
	}
	for i, proposal := range proposals {
		if file := proposal.Edits[0].Source.Path; proposal.Evidence != repair.NearName && strings.HasPrefix(path.Base(file), "_") {
			proposals[i].Evidence += repair.InHelper
		}
	}
	slices.SortStableFunc(proposals, func(a, b repair.Proposal) int { return cmp.Compare(a.Evidence, b.Evidence) })
	best, err := s.bestOf(proposals)
	if err != nil {
		return Outcome{}, err
	}
	if len(best) == 0 {
		// A name that is one slip away is worth saying, even if it is not all that is wrong.
		if first := proposals[0]; first.Evidence == repair.NearName && s.isMisspelling {
			return Outcome{Advice: first.Advice, Blamed: m.placeOf(first.At)}, nil
		}
		return Outcome{}, nil
	}
	first := best[0]
	isRival := func(other *trial) bool { return !other.hasObjectsOf(first) || s.isOnlyByLayout && other != first }
	if slices.ContainsFunc(best, isRival) {
		if slices.ContainsFunc(best, func(other *trial) bool { return other.At != first.At }) {
			return Outcome{}, nil
		}
		return Outcome{Blamed: m.placeOf(first.At)}, nil
	}
	outcome := Outcome{Advice: first.Advice, Blamed: m.placeOf(first.At), Repair: m.inFiles(first.Edits, s.step.Source)}
	outcome.IsSlip = first.Evidence == repair.NearName || s.fault() != nil && s.fault().Kind == model.FaultYAML
	if outcome.Repair != nil {
		outcome.Repair.Safe, err = s.isSafe(first)
	}
	return outcome, err
}

// search is that for the repair of one finding.
type search struct {
	*Mender
	before  *evaluate.Result
	finding evaluate.Finding
	step    *evaluate.Step
	// isMisspelling is set if the finding is about a name that does not exist.
	isMisspelling bool
	// stopsRender is set if the mistake lets no render pass that reaches it.
	stopsRender bool
	// isOnlyByLayout is set if two edits may differ under other values although they give the same objects here.
	isOnlyByLayout bool
}

// bestOf returns the trials that pass with the best evidence, and that leave the fewest findings.
func (s *search) bestOf(proposals []repair.Proposal) (best []*trial, err error) {
	if err := s.narrow(); err != nil || s.before.Find(s.finding.Identity) == nil {
		return nil, err
	}
	for _, proposal := range proposals {
		if len(best) > 0 && proposal.Evidence > best[0].Evidence {
			break
		}
		t, err := s.try(proposal)
		if err != nil {
			return nil, err
		}
		switch {
		case t == nil || slices.Contains(best, t) || !s.passes(t):
		case len(best) == 0 || t.weight() < best[0].weight():
			best = []*trial{t}
		case t.weight() == best[0].weight():
			best = append(best, t)
		}
	}
	return best, nil
}

// narrow leaves out of a deployer's stack the releases that have no part in the finding.
func (s *search) narrow() error {
	if !s.before.Case.Concurrent {
		return nil
	}
	behind := s.before.StepsBehind(s.finding)
	key := fmt.Sprintf("%p %v", s.before.Case, behind)
	if s.narrowed[key] == nil {
		s.narrowed[key] = s.before.Case.Narrow(behind)
	}
	narrow, err := s.evaluator.Evaluate(s.narrowed[key], s.before.Helm)
	if err == nil {
		s.before = narrow
	}
	return err
}
