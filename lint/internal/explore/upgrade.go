package explore

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// upgradeOf returns the case in which a release that has a variant's values gets the new chart.
func upgradeOf(declared *evaluate.Case, v Variant) *evaluate.Case {
	c := declared.Clone()
	c.APIVersions = v.apis
	for i := range c.Releases {
		c.Releases[i].Assignments = slices.Concat(c.Releases[i].Assignments, v.assignments())
	}
	return c
}

// TryUpgrade returns what goes wrong only when a release with a variant's values is upgraded, each with its fewest
// settings. declared is the upgrade with the first declared values. It is safe for concurrent use.
func (e *Explorer) TryUpgrade(outcome Outcome, declared *evaluate.Result, isNew func(evaluate.Finding) bool) ([]Latent, error) {
	t, old := &trial{Explorer: e, helm: declared.Helm}, declared.Case.Releases[0].Loaded
	// Nobody has set a key that the old chart does not know.
	v := outcome.Variant.keep(func(_ int, s setting) bool {
		return s.Origin == values.Placeholder || old.OutlineFor(s.Path).Values.MayRead(s.Path)
	})
	if outcome.Result == nil || len(v.settings) == 0 {
		return nil, nil
	}
	r := t.evaluate(upgradeOf(declared.Case, v))
	if r.Failed() || t.err != nil {
		return nil, t.err
	}
	// The install has been judged with more care for whose fault a finding is.
	install := outcome.Result
	if len(v.settings) < len(outcome.Variant.settings) {
		install = t.evaluate(e.caseOf(v))
	}
	isInInstall := func(f evaluate.Finding) bool {
		return slices.ContainsFunc(install.Findings, func(other evaluate.Finding) bool {
			// Of two objects that clash, an install blames the later and an upgrade both.
			return other.Identity == f.Identity || other.Rule == f.Rule && slices.ContainsFunc(other.Related, func(related policy.Related) bool {
				return related.Object.Kind == f.Object.Kind && related.Object.Name == f.Object.Name
			})
		})
	}
	var found []Latent
	for _, f := range r.Findings {
		if f.Item == nil || f.Unknown || e.evaluator.StaysNote(f) || !isNew(f) || isInInstall(f) {
			continue
		}
		latent := Latent{Result: r, Finding: f}
		reproduces := func(fewer Variant) bool {
			again := t.evaluate(upgradeOf(declared.Case, fewer))
			same := again.Find(f.Identity)
			if same != nil && !again.Failed() {
				latent = Latent{Result: again, Finding: *same}
			}
			return same != nil && !again.Failed()
		}
		outputs := outputsOf(r.Steps[f.Item.RenderedAt], f.Item.File.Path)
		if _, isShort := shortest(narrow(v, nil, outputs, reproduces), reproduces); isShort {
			found = append(found, latent)
		}
	}
	return found, t.err
}
