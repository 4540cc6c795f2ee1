package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/explore"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// exploringPass looks for latent findings: under the Helm versions and the values that were not declared.
type exploringPass struct {
	*session
	base     *evaluate.Result
	coverage *emulator.Coverage
	explorer *explore.Explorer
	// failing holds the rules that the base breaks with an error.
	failing map[string]bool
}

// run goes on until the job's budget of renders is spent, or nothing is left to try.
func (p *exploringPass) run(job model.Job) error {
	p.failing = map[string]bool{}
	for _, f := range p.base.Findings {
		p.failing[f.Rule] = p.failing[f.Rule] || f.Severity == model.Error
	}
	if err := p.tryOtherVersions(); err != nil {
		return err
	}
	p.explorer = explore.New(p.base, p.coverage)
	limit := p.Renders() + cmp.Or(job.Budget, explore.DefaultBudget)
	for p.Renders() < limit {
		variants := p.explorer.Next(min(limit-p.Renders(), batchSize))
		if len(variants) == 0 {
			break
		}
		if err := p.tryBatch(variants); err != nil {
			return err
		}
	}
	p.countBranches(job.ListUnreached)
	return nil
}

// isNew reports whether a finding is worth adding. More of what already fails the chart can wait until that is mended.
func (p *exploringPass) isNew(f evaluate.Finding) bool { return !p.failing[f.Rule] && p.found.isNew(f) }

// tryOtherVersions checks the base under the Helm versions that were not declared.
func (p *exploringPass) tryOtherVersions() error {
	c := p.base.Case.WithoutFollowUp()
	results, err := underEveryVersion(p.Evaluator, c)
	if err != nil {
		return err
	}
	all := helmver.All()
	oldest := slices.IndexFunc(all, func(helm helmver.Version) bool { return !results[helm].Failed() })
	for _, helm := range slices.Backward(all[max(oldest, 0):]) {
		// What a later patch has mended is Helm's fault, and another major version is another decision.
		if !helm.LastPatch() || helm.Major > p.newestHelm().Major || helm.Major < p.helms[0].Major {
			continue
		}
		if err := p.enterOtherVersion(results[helm]); err != nil {
			return err
		}
	}
	if oldest <= 0 {
		return nil
	}
	difference, err := oldestVersion(p.Evaluator, results[all[oldest-1]], results[all[oldest]])
	if err != nil {
		return err
	}
	return addDifference(p.session, p.base, difference, helmver.Ranges(func(helm helmver.Version) bool { return slices.Index(all, helm) < oldest }))
}

// enterOtherVersion collects the new findings of the base's install under another Helm version.
func (p *exploringPass) enterOtherVersion(install *evaluate.Result) error {
	enter := func(r *evaluate.Result, whole bool) {
		for _, f := range r.Findings {
			if f.Whole == whole && p.isNew(f) && explore.IsChartFault(explore.Variant{}, r, f) {
				p.found.addLatent(r, f)
			}
		}
	}
	if enter(install, false); !p.HasWholeRules() {
		return nil
	}
	withFollowUp, err := p.Evaluate(p.base.Case, install.Helm)
	if err == nil {
		enter(withFollowUp, true)
	}
	return err
}

func (p *exploringPass) tryBatch(variants []explore.Variant) error {
	results := make([][]*evaluate.Result, len(variants))
	if err := inParallel(len(variants), func(i int) (err error) {
		results[i], err = p.try(&variants[i])
		return err
	}); err != nil {
		return err
	}
	for i, variant := range variants {
		p.result.Summary.ValueSets++
		p.explorer.Observe(variant, results[i][len(p.helms)-1])
		for _, r := range results[i] {
			if err := p.enter(variant, r); err != nil {
				return err
			}
		}
	}
	return nil
}

// maxPlaceholderRounds bounds what a variant adds to get past `required`, since a reproducer must stay short.
const maxPlaceholderRounds = 2

// try evaluates a variant, to which it adds placeholders if the chart then asks for values.
func (p *exploringPass) try(variant *explore.Variant) ([]*evaluate.Result, error) {
	for round := 0; ; round++ {
		c := p.explorer.Case(*variant)
		faults, err := p.Faults(c, p.newestHelm())
		if err != nil {
			return nil, err
		}
		more, changed := evaluate.WithPlaceholders(variant.Assignments, faults)
		if !changed || round == maxPlaceholderRounds {
			return p.evaluateAll(c)
		}
		variant.Assignments = more
	}
}

// enter collects the new findings of a variant, each with the fewest assignments that give it.
func (p *exploringPass) enter(variant explore.Variant, r *evaluate.Result) error {
	byRule := map[string]*merged{}
	for _, f := range r.Findings {
		if !p.isNew(f) || !explore.IsChartFault(variant, r, f) {
			continue
		}
		// A release name that is too long is one cause, however many names it spoils.
		if first := byRule[f.Rule]; first != nil && f.Item != nil && (variant.ReleaseName != "" || sameCause(first.Finding, f)) {
			p.found.addRelated(first, f)
			continue
		}
		reduced, found, err := p.reduce(variant, r, f)
		if err != nil {
			return err
		}
		byRule[f.Rule] = p.found.addLatent(reduced, found)
		byRule[f.Rule].releaseName = variant.ReleaseName
	}
	return nil
}

// reduce returns the result, and the finding in it, of the fewest assignments that still give a finding.
func (p *exploringPass) reduce(variant explore.Variant, r *evaluate.Result, f evaluate.Finding) (reduced *evaluate.Result, again evaluate.Finding, failure error) {
	reduced, again = r, f
	explore.Reduce(variant, r, f, func(fewer []values.Assignment) bool {
		c := p.explorer.Case(explore.Variant{Assignments: fewer})
		if f.Step == 0 && !f.Whole {
			c = c.WithoutFollowUp()
		}
		tried, err := p.Evaluate(c, r.Helm)
		if failure = cmp.Or(failure, err); err != nil {
			return false
		}
		found := tried.Find(f.Identity)
		if found == nil || found.Severity != f.Severity {
			return false
		}
		reduced, again = tried, *found
		return true
	})
	return reduced, again, failure
}

// sameCause reports whether two findings of one rule and one variant are about the same field, or the same object.
func sameCause(a, b evaluate.Finding) bool {
	tail := func(key string) string { return key[strings.LastIndex(key, "spec.")+1:] }
	return (tail(a.Key) == tail(b.Key) || a.Object == b.Object) && a.Severity == b.Severity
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
