package check

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// declaredPass checks the declared cases under the declared Helm versions.
type declaredPass struct {
	*session
	// coverage gets the branches that the cases take, unless it is nil.
	coverage *emulator.Coverage
	// base is the first install that renders, from which exploring starts.
	base *evaluate.Result
	// baseUpgrade is the upgrade with the same values, if there is one.
	baseUpgrade *evaluate.Result
	// upgraded is set once an upgrade from a previous chart has been checked.
	upgraded bool
	// previousLacksInput is set if that chart did not render for lack of a dependency or a value.
	previousLacksInput bool
	// releases has an entry for each of the job's.
	releases []releaseState
	// listedSkipped holds the charts whose skipped templates have been listed.
	listedSkipped map[string]bool
	// hasRefusedValues holds the cases that were checked in spite of their schema. No user starts from those.
	hasRefusedValues map[*evaluate.Case]bool
}

// run clears each case from the list once it is done, which frees its renders.
func (p *declaredPass) run(cases []*evaluate.Case) error {
	for _, c := range cases {
		if err := p.RenderAhead(c, p.helms); err != nil {
			return err
		}
		if err := p.SupplyPlaceholders(c, p.newestHelm()); err != nil {
			return err
		}
	}
	if p.job.Revision == nil {
		if err := p.CheckEmulator(cases[0], p.helms); err != nil {
			return err
		}
	}
	var bareDefaults []*evaluate.Result
	// The first goes alone, so that the others can build on it.
	for _, batch := range slices.AppendSeq([][]*evaluate.Case{cases[:1]}, slices.Chunk(cases[1:], batchSize)) {
		results := make([][]*evaluate.Result, len(batch))
		if err := evaluate.InParallel(len(batch), func(i int) (err error) {
			if p.base != nil && len(p.base.Facts.Changes) == 0 {
				batch[i].SkipsNextVersion = p.base.HasImmutablesOf
			}
			results[i], err = p.evaluateAll(batch[i])
			return err
		}); err != nil {
			return err
		}
		for i := range batch {
			var err error
			if results[i], err = p.pastSchema(results[i]); err != nil {
				return err
			}
			if results[i], err = p.withMissingInput(results[i]); err != nil {
				return err
			}
			if newest := results[i][len(p.helms)-1]; newest.NeedsValues() {
				bareDefaults = append(bareDefaults, newest)
			} else if err := p.enter(results[i]); err != nil {
				return err
			}
			if !p.job.Stack && batch[i].Installed == 0 {
				p.witnesses = append(p.witnesses, results[i][0].Case.Clone())
			}
			batch[i] = nil
		}
	}
	for _, r := range bareDefaults {
		if err := p.enterBareDefaults(r); err != nil {
			return err
		}
	}
	return nil
}

// pastSchema enters what a lone chart's schema refuses, or that Helm refuses the schema itself. It then returns the
// results without the schema, since that hides all other faults.
func (p *declaredPass) pastSchema(results []*evaluate.Result) ([]*evaluate.Result, error) {
	newest := results[len(results)-1]
	faults := newest.Steps[0].Faults
	isBroken := func(fault render.Fault) bool { return fault.Kind == model.FaultBadSchema }
	if p.job.Stack || len(newest.Case.Releases) > 1 || len(faults) == 0 || newest.NeedsValues() ||
		slices.ContainsFunc(faults, func(fault render.Fault) bool {
			return !isBroken(fault) && (fault.Kind != model.FaultSchema || fault.Unset)
		}) {
		return results, nil
	}
	c := newest.Case.Clone()
	c.Last().SkipsSchema, p.hasRefusedValues[c] = true, !slices.ContainsFunc(faults, isBroken)
	if err := p.SupplyPlaceholders(c, p.newestHelm()); err != nil {
		return nil, err
	}
	past, err := p.evaluateAll(c)
	// A template that fails on a refused value says the same again.
	if err != nil || past[len(past)-1].Failed() && p.hasRefusedValues[c] {
		return results, err
	}
	for _, r := range results {
		for _, f := range r.Findings {
			if r.Failed() && !f.Unknown {
				p.found.addDeclared(r, f)
			}
		}
	}
	return past, nil
}

// enterBareDefaults passes over defaults that need values, if another value set has checked the chart.
func (p *declaredPass) enterBareDefaults(r *evaluate.Result) error {
	if step := r.Steps[0]; p.base != nil {
		p.result.Skip(model.SkipUnknownValues, step.Source.Label(), "its bare defaults were not checked, since the chart wants values at %s", step.Faults[0].Location.File)
		return nil
	}
	// Nothing else was checked. The chart works as it should, so its refusal is a note, and the run is incomplete.
	c := r.Case.Clone()
	c.Last().Assignments, c.Last().TakesPlaceholders = nil, false
	results, err := p.evaluateAll(c)
	if err != nil {
		return err
	}
	err = p.enter(results)
	excuse := model.WantsValues
	for _, m := range p.found.findings {
		if m.result.Case == c && asksForValues(m.result.Steps[0]) && isAtFault(m) {
			// One finding says it.
			m.excuse, excuse = excuse, model.Superseded
		}
	}
	return err
}

// isAtFault reports whether a finding is about the failure of its render, and not one from reading the templates.
func isAtFault(m *merged) bool {
	return !slices.ContainsFunc(m.result.Facts.Settings, func(p facts.ValueProblem) bool { return p.Place == m.Place })
}

// asksForValues reports whether a chart stops only on purpose.
func asksForValues(step *evaluate.Step) bool {
	return len(step.Faults) > 0 && !slices.ContainsFunc(step.Faults, func(fault render.Fault) bool {
		return fault.Kind != model.FaultRequired && fault.Kind != model.FaultFail && !fault.Unset && !step.LacksBlock(fault)
	})
}

// enter collects the findings of one case under each declared Helm version.
func (p *declaredPass) enter(results []*evaluate.Result) error {
	newest := results[len(results)-1]
	c, installs := newest.Case, len(newest.Steps[0].Faults) == 0
	if p.job.Stack {
		p.noteUpgrades(newest)
	} else if c.Installed > 0 && !p.enterUpgrade(newest) {
		return nil
	}
	if err := p.notePrinted(newest); err != nil {
		return err
	}
	p.noteChange(newest)
	p.noteNeededCRDs(newest)
	if p.base == nil && c.FollowUp && !c.Concurrent && installs && !p.hasRefusedValues[c] {
		p.base = newest
	}
	for _, release := range c.Releases[c.Installed:] {
		if len(release.Assignments) > 0 {
			var keys []string
			for _, placeholder := range release.Assignments {
				keys = append(keys, placeholder.Path.Key())
			}
			p.result.Skip(model.SkipUnknownValues, release.Label(), "the chart needs values that were not given, and was checked with placeholders for %s", strings.Join(keys, ", "))
		}
	}
	for _, r := range results {
		p.noteUnread(r)
		for _, f := range r.Findings {
			if f.Unknown {
				p.found.addUnseen(r, f)
			} else if !p.breaksOnPurpose(r, f) {
				p.found.addDeclared(r, f)
			} else if p.found.byIdentity[f.Identity] == nil {
				p.found.addDeclared(r, f).excuse = model.NewMajor
			}
		}
		p.noteRendered(r)
		p.result.Partial = p.result.Partial || r.LacksObjects()
		if len(r.RulesLeftOut) > 0 {
			p.result.Skip(model.SkipDroppedFindings, c.Last().Label(), "these rules need every object, and were not run where a part did not render: %s", strings.Join(r.RulesLeftOut, ", "))
		}
		for _, step := range r.Steps[c.Installed:] {
			if step.Rendered != nil && step.Release.Change != model.Removed {
				p.noteSkipped(step, r.Helm)
				p.noteBranches(step)
			}
		}
	}
	if results[0].Failed() && !newest.Failed() && newest == p.base {
		if err := addOldestVersion(p.session, newest); err != nil {
			return err
		}
	}
	return compareDeclaredVersions(p.session, results)
}

// noteUnread keeps the keys that each release of a deployer does not read, for the run to compare.
func (p *declaredPass) noteUnread(r *evaluate.Result) {
	if r.Case.Concurrent && p.result.Unread == nil {
		p.result.Unread = map[int][]string{}
		for _, step := range r.Steps[r.Case.Installed:len(r.Case.Releases)] {
			p.result.Unread[step.Source.Index] = step.UnreadKeys()
		}
	}
}

func (p *declaredPass) noteBranches(step *evaluate.Step) {
	if p.coverage == nil {
		return
	}
	for _, output := range step.Rendered.Outputs {
		p.coverage.Add(output)
	}
}

// noteNeededCRDs lists the kinds that the cluster must serve already, unless a part that was not seen may bring them.
func (p *declaredPass) noteNeededCRDs(r *evaluate.Result) {
	for _, unserved := range r.Facts.Unserved {
		if unserved.Reason == "no-crd" && unserved.Meant == "" && len(r.Case.Unseen) == 0 {
			p.result.NeededCRDs = append(p.result.NeededCRDs, unserved.Object.Kind+"."+kube.Group(unserved.APIVersion))
		}
	}
}
