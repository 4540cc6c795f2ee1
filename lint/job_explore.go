package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/matrix"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/review"
)

// explore tries older Helm releases, and other values until the budget of renders is spent.
func (c *checker) explore(base *outcome) error {
	if err := c.exploreReleases(base); err != nil {
		return err
	}
	explorer := matrix.NewExplorer(observe(base, matrix.Probe{}), c.ledger.coverage)
	limit := c.renders.Load() + int64(cmp.Or(c.job.Budget, matrix.DefaultBudget))
	for left := limit - c.renders.Load(); left > 0; left = limit - c.renders.Load() {
		probes := explorer.Next(int(min(left, batchSize)))
		if len(probes) == 0 {
			break
		}
		outcomes := make([][]*outcome, len(probes))
		if err := inParallel(len(probes), func(i int) (err error) {
			outcomes[i], err = c.try(base.scenario, probes[i], true)
			return err
		}); err != nil {
			return err
		}
		for _, tried := range outcomes {
			c.result.Summary.ValueSets++
			newest := tried[len(tried)-1]
			explorer.Observe(observe(newest, *newest.scenario.probe))
			for _, o := range tried {
				if err := c.discover(base.scenario, o); err != nil {
					return err
				}
			}
		}
	}
	c.countBranches(base.steps[0].deployment.chart.Chart)
	return nil
}

func observe(o *outcome, probe matrix.Probe) matrix.Observation {
	return matrix.Observation{Probe: probe, Rendered: o.steps[0].rendered, Shapes: o.plan.Shapes()}
}

// maxProbePlaceholders bounds what a probe adds to get past `required`, since a reproducer must stay short.
const maxProbePlaceholders = 2

// try judges the base scenario with a probe's changes, and with placeholders if the chart then asks for some.
func (c *checker) try(base *scenario, probe matrix.Probe, supply bool) ([]*outcome, error) {
	for round := 0; ; round++ {
		s := base.fresh()
		s.probe, s.scope = &probe, review.Templates
		d := s.last()
		d.settings, d.Name = slices.Concat(d.settings, probe.Settings), cmp.Or(probe.ReleaseName, d.Name)
		r, err := c.render(s, c.helms[len(c.helms)-1])
		if err != nil {
			return nil, err
		}
		more, changed := matrix.Supply(probe.Settings, r.steps[0].faults)
		if !supply || !changed || round == maxProbePlaceholders {
			return c.evaluateAll(s)
		}
		probe.Settings = more
	}
}

// worthTelling reports whether a hit that exploring made is a fault of the chart, and not of the values tried.
func (o *outcome) worthTelling(h hit) bool {
	step := o.steps[h.step]
	if h.Severity == model.Note || o.excuses(h) {
		return false
	}
	if h.item == nil && len(step.faults) > 0 {
		probeGuessed := o.scenario.probe != nil && slices.ContainsFunc(o.scenario.probe.Settings, func(s matrix.Setting) bool { return s.Guessed })
		return !probeGuessed && !slices.ContainsFunc(step.faults, func(f render.Fault) bool { return f.Kind.Deliberate() })
	}
	return !h.DeclaredOnly
}

// discover enters the new hits of an explored outcome, each with the fewest settings that give it.
func (c *checker) discover(base *scenario, o *outcome) error {
	// A release name that is too long is one cause, however many names it spoils.
	byRule := map[string]*entry{}
	for _, h := range o.hits {
		if !c.ledger.isNew(h) || !o.worthTelling(h) {
			continue
		}
		probe := *o.scenario.probe
		if first := byRule[h.Rule]; first != nil && h.item != nil && (probe.ReleaseName != "" || sameCause(first.hit, h)) {
			if first.hit.Object != h.Object {
				first.others = append(first.others, h)
			}
			c.ledger.note(&entry{hit: h, latent: false})
			continue
		}
		shortest, witness := o, h
		var failure error
		matrix.Shortest(probe.Settings, func(fewer []matrix.Setting) bool {
			tried, err := c.try(base, matrix.Probe{Settings: fewer}, false)
			failure = cmp.Or(failure, err)
			for _, other := range tried {
				if found := other.find(h.identity); found != nil && found.Severity == h.Severity && other.helm == o.helm {
					shortest, witness = other, *found
					return true
				}
			}
			return false
		})
		if failure != nil {
			return failure
		}
		byRule[h.Rule] = c.ledger.discover(shortest, witness)
	}
	return nil
}

// sameCause reports whether two hits of one rule and one probe are about the same field, or the same object.
func sameCause(a, b hit) bool {
	tail := func(key string) string { return key[strings.LastIndex(key, "spec.")+1:] }
	return (tail(a.Key) == tail(b.Key) || a.Object == b.Object) && a.Severity == b.Severity
}

func (c *checker) countBranches(chart *render.Chart) {
	for _, branch := range chart.Branches(c.ledger.coverage) {
		c.result.Summary.Branches++
		if branch.Reached {
			c.result.Summary.BranchesReached++
		} else if c.job.ListUnreached {
			side := "else"
			if branch.Then {
				side = "then"
			}
			c.result.Unreached = append(c.result.Unreached, model.Branch{Location: branch.Site.Location(), Side: side})
		}
	}
}
