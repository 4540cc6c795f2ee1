package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/analyze"
	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/matrix"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// explore tries older Helm releases, and other values until the budget of renders is spent.
func (c *checker) explore(base *outcome) error {
	c.ledger.failing = map[string]bool{}
	for _, h := range base.hits {
		c.ledger.failing[h.Rule] = c.ledger.failing[h.Rule] || h.Severity == model.Error
	}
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
			outcomes[i], err = c.try(base.scenario, probes[i])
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
	return matrix.Observation{Probe: probe, Rendered: o.steps[0].rendered, Shapes: analyze.FileDigests(o.plan)}
}

// maxProbePlaceholders bounds what a probe adds to get past `required`, since a reproducer must stay short.
const maxProbePlaceholders = 2

// try judges the base scenario with a probe's changes, and with placeholders if the chart then asks for some.
func (c *checker) try(base *scenario, probe matrix.Probe) ([]*outcome, error) {
	for round := 0; ; round++ {
		s := base.with(probe)
		r, err := c.render(s, c.helms[len(c.helms)-1])
		if err != nil {
			return nil, err
		}
		more, changed := matrix.Supply(probe.Settings, r.steps[0].faults)
		if !changed || round == maxProbePlaceholders {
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
		shortest, witness, err := c.shorten(base, o, h)
		if err != nil {
			return err
		}
		byRule[h.Rule] = c.ledger.discover(shortest, witness)
	}
	return nil
}

// shorten finds the fewest of a probe's settings that still give a hit.
func (c *checker) shorten(base *scenario, o *outcome, h hit) (shortest *outcome, witness hit, failure error) {
	shortest, witness = o, h
	reproduces := func(fewer []matrix.Setting) bool {
		s := base.with(matrix.Probe{Settings: fewer})
		s.followUp = h.step > 0
		tried, err := c.evaluate(s, o.helm)
		if failure = cmp.Or(failure, err); err != nil {
			return false
		}
		found := tried.find(h.identity)
		if found == nil || found.Severity != h.Severity {
			return false
		}
		shortest, witness = tried, *found
		return true
	}
	settings := o.scenario.probe.Settings
	if likely := matrix.ReadBy(settings, o.outputsBehind(h)); len(likely) > 0 && len(likely) < len(settings) && reproduces(likely) {
		settings = likely
	}
	matrix.Shortest(settings, reproduces)
	return shortest, witness, failure
}

// outputsBehind returns what the emulator recorded of the files that have a part in a hit.
func (o *outcome) outputsBehind(h hit) []*emulator.Output {
	step := o.steps[h.step]
	var paths []string
	for _, fault := range step.faults {
		paths = append(paths, fault.Template)
	}
	for _, related := range append(slices.Clone(h.Related), policy.Related{Object: h.Object}) {
		if item := o.plan.Item(related.Object.ID); item != nil {
			paths = append(paths, item.File.Path)
		}
	}
	return slices.DeleteFunc(slices.Clone(step.rendered.Outputs), func(output *emulator.Output) bool { return !slices.Contains(paths, output.Path) })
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
