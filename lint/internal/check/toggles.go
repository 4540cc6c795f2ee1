package check

import (
	"cmp"
	"path"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/compare"
	"github.com/chartguard/chartguard/lint/internal/conceal"
	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/explore"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/review"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// This file shows the changes to a chart that its declared values do not reach. It has the explorer propose values,
// upgrades a release that has them, and keeps the fewest that show something new.

// trial is some values beyond the declared ones.
type trial struct {
	assignments []values.Assignment
	apis        []string
}

func (p *changePass) compareBehindToggles() error {
	previous, own := p.upgrade.Case.Releases[0], p.upgrade.Case.Releases[1]
	removed, added := touchedLines(previous.Loaded.Chart, own.Loaded.Chart)
	hasOtherDefaults := !slices.EqualFunc(previous.Loaded.ValuesFiles(), own.Loaded.ValuesFiles(), func(a, b model.File) bool { return string(a.Data) == string(b.Data) })
	p.concealer = conceal.New(p.Evaluator, p.upgrade, false)
	if p.job.Explore && (len(removed)+len(added) > 0 || hasOtherDefaults) {
		if err := p.exploreSide(own); err != nil {
			return err
		}
	}
	// Only the old chart knows the toggle of what the change removes.
	if p.job.Explore && len(unreachedLines(previous.Loaded.Chart, p.coverage, removed)) > 0 {
		if err := p.exploreSide(previous); err != nil {
			return err
		}
	}
	unreached := unreachedLines(own.Loaded.Chart, p.coverage, added)
	for file, lines := range unreachedLines(previous.Loaded.Chart, p.coverage, removed) {
		if unreached[path.Join(own.Loaded.Path, nameIn(previous.Loaded.Chart, file))] == nil {
			unreached[file] = lines
		}
	}
	p.noteUnreached(unreached)
	return nil
}

// exploreSide compares both charts under the values that exploring one of them proposes.
func (p *changePass) exploreSide(release evaluate.Release) error {
	install := p.upgrade.Case.Clone()
	release.Replaces = nil
	install.Releases, install.Installed, install.Review = []evaluate.Release{release}, 0, review.Templates
	base, err := p.Evaluate(install, p.newestHelm())
	if err != nil || base.Failed() {
		return err
	}
	coverage := emulator.NewCoverage()
	for _, output := range base.Steps[0].Rendered.Outputs {
		coverage.Add(output)
	}
	explorer := explore.New(p.Evaluator, base, coverage)
	for left := cmp.Or(p.job.Budget, explore.DefaultBudget(base)); left > 0; {
		variants, before := explorer.Next(batchSize/2, left), p.Work()
		outcomes := make([]explore.Outcome, len(variants))
		if err := evaluate.InParallel(len(variants), func(i int) (err error) {
			outcomes[i], err = explorer.Try(variants[i], p.newestHelm())
			return err
		}); err != nil || len(variants) == 0 {
			return err
		}
		left -= p.Work() - before
		for _, outcome := range outcomes {
			if explorer.Observe(outcome); outcome.Result != nil {
				c := outcome.Result.Case
				if err := p.showUnder(trial{c.Last().Assignments[len(release.Assignments):], c.APIVersions}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// changesUnder returns the upgrade of a release with further values, and its changes. It has none if a side does not render.
func (p *changePass) changesUnder(t trial) (*evaluate.Case, []*evaluate.Step, []*compare.Change, error) {
	c := p.upgrade.Case.Clone()
	c.APIVersions, c.Review = t.apis, review.Templates
	for i := range c.Releases {
		c.Releases[i].Assignments, c.Releases[i].Replaces = slices.Concat(c.Releases[i].Assignments, t.assignments), nil
	}
	steps, err := p.Steps(c, p.newestHelm())
	// The old chart may refuse a key that is new. Its users then add the key with the upgrade.
	if err == nil && len(steps[0].Faults) > 0 {
		c = c.Clone()
		c.Releases[0].Assignments = p.upgrade.Case.Releases[0].Assignments
		c.Releases[0].Assignments = slices.Concat(c.Releases[0].Assignments, slices.DeleteFunc(slices.Clone(t.assignments), func(a values.Assignment) bool {
			return !p.upgrade.Steps[0].Rendered.Prepared.MayRead(a.Path)
		}))
		steps, err = p.Steps(c, p.newestHelm())
	}
	if err != nil || len(steps[0].Faults)+len(steps[1].Faults) > 0 {
		return c, nil, nil, err
	}
	defer p.concealer.Forget()
	changes, err := compare.Changes(p.Evaluator, p.concealer, steps, p.newestHelm(), p.options)
	return c, steps, changes, err
}

// showUnder adds a section for each object that changes in a new way under some values.
func (p *changePass) showUnder(t trial) error {
	_, steps, changes, err := p.changesUnder(t)
	p.noteCovered(steps)
	for _, change := range changes {
		if sites := p.shown.Unseen(change); len(sites) > 0 && err == nil {
			outputs := slices.DeleteFunc(slices.Concat(steps[0].Rendered.Outputs, steps[1].Rendered.Outputs), func(output *emulator.Output) bool {
				return !slices.Contains(change.Files(), output.Name)
			})
			err = p.showFewest(t, evaluate.ReadBy(t.assignments, outputs), sites)
		}
	}
	return err
}

// showFewest reduces some values to those that it takes to show some sites, and adds their section. It first tries
// whether the likely ones are enough.
func (p *changePass) showFewest(t trial, likely []values.Assignment, sites []string) (err error) {
	takeIfEnough := func(fewer trial) {
		_, _, changes, failure := p.changesUnder(fewer)
		var shown []string
		for _, change := range changes {
			shown = append(shown, p.shown.Unseen(change)...)
		}
		isEnough := !slices.ContainsFunc(sites, func(site string) bool { return !slices.Contains(shown, site) })
		if err = cmp.Or(err, failure); isEnough {
			t = fewer
		}
	}
	takeIfEnough(trial{likely, t.apis})
	for size := (len(t.assignments) + 1) / 2; size > 0 && err == nil; size /= 2 {
		for end := len(t.assignments); end > 0; end -= size {
			takeIfEnough(trial{slices.Delete(slices.Clone(t.assignments), max(end-size, 0), end), t.apis})
		}
	}
	for i := len(t.apis) - 1; i >= 0; i-- {
		takeIfEnough(trial{t.assignments, slices.Delete(slices.Clone(t.apis), i, i+1)})
	}
	if err != nil {
		return err
	}
	return p.addSection(t)
}

// confirmedChangesUnder is changesUnder once Helm's own engine has had the last word on both sides.
func (p *changePass) confirmedChangesUnder(t trial) (*evaluate.Case, []*compare.Change, error) {
	c, _, changes, err := p.changesUnder(t)
	if err != nil || len(p.Distrusted()) > 0 {
		return c, changes, err
	}
	if err := p.CheckEmulatorOnBothSides(c, p.newestHelm()); err != nil || len(p.Distrusted()) == 0 {
		return c, changes, err
	}
	c, _, changes, err = p.changesUnder(t)
	return c, changes, err
}

func (p *changePass) addSection(t trial) error {
	c, changes, err := p.confirmedChangesUnder(t)
	if err != nil {
		return err
	}
	r, err := p.Evaluate(c, p.newestHelm())
	if err != nil {
		return err
	}
	section := p.headOf(r, 1)
	section.Latent, section.APIVersions = true, t.apis
	section.Set, section.SetJSON = p.concealer.Reproducer(t.assignments)
	p.add(section, r, 1, p.noteShown(changes, true))
	return nil
}
