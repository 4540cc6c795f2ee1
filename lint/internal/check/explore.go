package check

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/explore"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/review"
)

// exploringPass looks for latent findings: under the values and the release names that were not declared.
type exploringPass struct {
	*session
	base *evaluate.Result
	// baseUpgrade is the upgrade with the values of base, if there is one.
	baseUpgrade *evaluate.Result
	coverage    *emulator.Coverage
	explorer    *explore.Explorer
}

// run goes on until the job's budget of renders is spent, or nothing is left to try.
func (p *exploringPass) run(job model.Job) error {
	p.explorer = explore.New(p.Evaluator, p.base, p.coverage)
	usualBudget := explore.DefaultBudget(p.base)
	p.explorer.Limit = p.Work() + cmp.Or(job.Budget, usualBudget)
	p.explorer.IsThorough, p.explorer.KeepsRejections = job.Budget > usualBudget, job.KeepsDropped
	if err := cmp.Or(p.excuseMissingInput(), p.tryLongNames(), p.trySecondRelease()); err != nil {
		return err
	}
	if job.Revision != nil {
		return p.reproduce(job.Reproducers)
	}
	for p.Work() < p.explorer.Limit {
		variants := p.explorer.Next(batchSize/2, p.explorer.Limit-p.Work())
		if len(variants) == 0 {
			break
		}
		if err := p.tryBatch(variants); err != nil {
			return err
		}
	}
	p.enterRejections(max(job.Budget, usualBudget))
	p.countBranches(job.ListUnreached)
	if job.Base != nil && p.baseUpgrade != nil {
		releases := p.baseUpgrade.Case.Releases
		_, added := touchedLines(releases[0].Loaded.Chart, releases[1].Loaded.Chart)
		p.noteUnreached(unreachedLines(releases[1].Loaded.Chart, p.coverage, added))
	}
	return nil
}

// enterRejections counts the findings that a budget has left unjudged, and enters those that the job is to list as dropped.
func (p *exploringPass) enterRejections(budget int) {
	unjudged := 0
	for _, rejection := range p.explorer.Rejections() {
		if !p.found.isNew(rejection.Finding) {
			continue
		}
		if rejection.Excuse == model.NotJudged {
			unjudged++
		}
		if p.job.KeepsDropped {
			p.found.addRejected(rejection)
		}
	}
	if unjudged > 0 {
		p.result.Skip(model.SkipDroppedFindings, p.job.Name, "findings that exploring did not judge are left out; a --budget above %d judges more, and --show-dropped lists them: %d", budget, unjudged)
	}
}

// reproduce enters all that goes wrong under some conditions.
func (p *exploringPass) reproduce(conditions []model.When) error {
	results := make([][]*evaluate.Result, len(conditions))
	err := evaluate.InParallel(len(conditions), func(i int) (err error) {
		c := p.base.Case.Clone()
		c.Review, c.IsThorough, c.APIVersions = review.Templates, false, conditions[i].APIVersions
		c.Last().Overrides = c.Last().Overrides.WithFlags(conditions[i].Set, conditions[i].SetJSON)
		// The flags have the placeholders too.
		c.Last().Assignments = nil
		results[i], err = p.evaluateAll(c)
		return err
	})
	for i := range results {
		for _, r := range results[i] {
			for _, f := range r.Findings {
				if p.found.isNew(f) || p.found.isAtAnotherLine(r, f) {
					p.found.addLatent(explore.Latent{Result: r, Finding: f}).asked = &conditions[i]
				}
			}
		}
	}
	return err
}

// excuseMissingInput makes a note of an object that bare defaults lack only until the user gives a value.
func (p *exploringPass) excuseMissingInput() error {
	for _, m := range p.found.findings {
		if m.excuse != "" || m.Absence == "" || !m.DeclaredOnly || m.Item == nil || !m.result.Case.Last().TakesPlaceholders {
			continue
		}
		waits, err := p.explorer.WaitsForInput(m.Finding)
		if err != nil {
			return err
		}
		m.excuse = excuseIf(waits, model.WantsValues)
	}
	return nil
}

// tryLongNames enters one finding, however many names a long release name spoils.
func (p *exploringPass) tryLongNames() error {
	latent, others, err := p.explorer.TryLongNames(p.found.isNew)
	if p.result.Summary.ValueSets++; latent != nil {
		p.found.addForLongName(*latent, others)
	}
	return err
}

// trySecondRelease enters one finding for the objects that keep a chart from being installed twice.
func (p *exploringPass) trySecondRelease() error {
	r, found, err := p.explorer.TrySecondRelease()
	if len(found) > 0 {
		m := newLatent(r, found[0])
		m.excuse, m.others = model.SecondRelease, found[1:]
		m.preface = "the chart names most objects after the release, yet if it is installed twice in a namespace, "
		p.found.findings = append(p.found.findings, m)
	}
	return err
}

// maxWitnesses is the number of cases up to which exploring adds to those that a safe repair must leave as they are.
const maxWitnesses = 12

func (p *exploringPass) tryBatch(variants []explore.Variant) error {
	outcomes, results := make([]explore.Outcome, len(variants)), make([][]*evaluate.Result, len(variants))
	if err := evaluate.InParallel(len(variants), func(i int) (err error) {
		if outcomes[i], err = p.explorer.Try(variants[i], p.newestHelm()); err != nil || outcomes[i].Result == nil {
			return err
		}
		// What an older Helm adds is how it waits, and the settings that bear on that are tried alone.
		if results[i] = []*evaluate.Result{outcomes[i].Result}; !variants[i].IsFull() {
			results[i], err = p.evaluateAll(outcomes[i].Result.Case)
		}
		return err
	}); err != nil {
		return err
	}
	for i, outcome := range outcomes {
		p.result.Summary.ValueSets++
		p.explorer.Observe(outcome)
		// Those that set much at once reach most branches.
		if outcome.Result != nil && outcome.Variant.IsFull() && len(p.witnesses) < maxWitnesses {
			p.witnesses = append(p.witnesses, outcome.Result.Case.Clone())
		}
		for _, broken := range outcome.Broken {
			if err := p.enter(broken.Variant, broken.Result); err != nil {
				return err
			}
		}
		// The newest Helm refuses most, so its findings are the gravest.
		for _, r := range slices.Backward(results[i]) {
			if err := p.enter(outcome.Variant, r); err != nil {
				return err
			}
		}
	}
	return p.tryUpgrades(outcomes)
}

// tryUpgrades upgrades a release that has each outcome's values. That comes on top of the budget.
func (p *exploringPass) tryUpgrades(outcomes []explore.Outcome) error {
	if p.baseUpgrade == nil {
		return nil
	}
	found, before := make([][]explore.Latent, len(outcomes)), p.Work()
	err := evaluate.InParallel(len(outcomes), func(i int) (err error) {
		found[i], err = p.explorer.TryUpgrade(outcomes[i], p.baseUpgrade, p.found.isNew)
		return err
	})
	p.explorer.Limit += p.Work() - before
	for _, latent := range slices.Concat(found...) {
		if p.found.isNew(latent.Finding) {
			p.found.addLatent(latent).excuse = excuseIf(p.breaksOnPurpose(latent.Result, latent.Finding), model.NewMajor)
		}
	}
	return err
}

// enter collects the new findings of a variant that are the chart's fault.
func (p *exploringPass) enter(variant explore.Variant, r *evaluate.Result) error {
	for _, f := range r.Findings {
		if !p.found.isNew(f) && !p.found.isAtAnotherLine(r, f) {
			continue
		}
		latent, err := p.explorer.Judge(variant, r, f)
		if err != nil {
			return err
		}
		if latent == nil || latent.Finding.Identity != f.Identity && !p.found.isNew(latent.Finding) {
			continue
		}
		first := p.found.addLatent(*latent)
		for _, other := range latent.Result.Findings {
			if other.Item != nil && !other.Unknown && p.found.isNew(other) && p.sameCause(latent.Result, first.Finding, other) {
				p.found.addRelated(first, other)
			}
		}
	}
	return nil
}

// sameCause reports whether two findings of one reproducer are about one object, one line, or one field of a kind.
func (p *exploringPass) sameCause(r *evaluate.Result, a, b evaluate.Finding) bool {
	lineOf := func(f evaluate.Finding) model.Location {
		location, _ := p.Locator.Field(r.Steps[f.Item.RenderedAt].Rendered, f.Item, f.FieldPath())
		return location
	}
	if a.Rule == b.Rule {
		return a.Item != nil && a.Severity == b.Severity && (a.Object == b.Object || a.Item.Kind == b.Item.Kind && a.Key == b.Key || lineOf(a) == lineOf(b))
	}
	// A misplaced field also leaves the right one missing, at most two levels away.
	const leastShared = 4
	shared := max(min(len(a.Path), len(b.Path))-1, leastShared)
	return a.Object == b.Object && a.Severity.Rank() >= b.Severity.Rank() && min(len(a.Path), len(b.Path)) >= shared && slices.Equal(a.Path[:shared], b.Path[:shared]) &&
		a.Traits.IsAboutShape && b.Traits.IsAboutShape && max(len(a.Path), len(b.Path))-shared <= 2
}

func (p *exploringPass) countBranches(listUnreached bool) {
	for _, branch := range p.base.Steps[0].Source.Loaded.Branches(p.coverage) {
		p.result.Summary.Branches++
		if branch.Reached {
			p.result.Summary.BranchesReached++
		} else if listUnreached {
			side := "else"
			if branch.Then {
				side = "then"
			}
			p.result.Unreached = append(p.result.Unreached, model.Branch{Location: branch.Site.Location(), Side: side})
		}
	}
}
