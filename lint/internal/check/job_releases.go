package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// sweep judges a scenario under every known release. Only those that it is sensitive to cost a render.
func (c *checker) sweep(s *scenario) (map[helmver.Version]*outcome, error) {
	outcomes := map[helmver.Version]*outcome{}
	for _, helm := range slices.Backward(helmver.All()) {
		var err error
		if outcomes[helm], err = c.evaluate(s, helm); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

// blame finds the trait whose change makes one release's outcome into the other's, as far as test can tell.
// It reports false if no single one does.
func (c *checker) blame(s *scenario, from, to *outcome, test func(*outcome) bool) (helmver.Traits, bool, error) {
	suspects := (from.helm.Traits ^ to.helm.Traits) & (from.noted | to.noted)
	if suspects&(suspects-1) == 0 {
		return suspects, suspects != 0, nil
	}
	for trait := range suspects.Each() {
		changed := from.helm
		changed.Traits ^= trait
		o, err := c.evaluate(s, changed)
		if err != nil {
			return 0, false, err
		}
		if test(o) == test(to) {
			return trait, true, nil
		}
	}
	return 0, false, nil
}

// causeOf words what a trait changed, with the place where it mattered to a file, or else to any.
func causeOf(trait helmver.Traits, file string, renders ...*render.Rendered) model.Cause {
	change := helmver.Describe(trait)
	cause := model.Cause{Message: fmt.Sprintf("on Helm %s %s; on %s %s",
		helmver.SpanOf(trait, true), change.With, strings.Replace(helmver.SpanOf(trait, false), "up to", "releases up to", 1), change.Without)}
	for _, rendered := range renders {
		if rendered == nil {
			continue
		}
		for _, output := range rendered.Outputs {
			at := slices.IndexFunc(output.Notes, func(note emulator.Note) bool { return note.Trait == trait })
			if at >= 0 && cause.Location.File == "" && (output.Name == file || file == "") {
				cause.Location = output.Notes[at].Site.Location()
			}
		}
	}
	return cause
}

// releasesOf returns the releases under which an entry holds at its severity, and what sets them apart.
func (c *checker) releasesOf(e *entry) (ranges []string, causes []model.Cause, err error) {
	s := e.outcome.scenario
	if s.followUp && e.hit.step == 0 {
		// The upgrade that follows has no part in it, and would double the work.
		s = c.ledger.installOnly(s)
	}
	outcomes, err := c.sweep(s)
	if err != nil {
		return nil, nil, err
	}
	shows := func(o *outcome) bool {
		found := o.find(e.hit.identity)
		return found != nil && found.Severity.Rank() >= e.hit.Severity.Rank()
	}
	file := ""
	if e.hit.item != nil {
		file = e.hit.item.File.Name
	}
	all := helmver.All()
	for i := 1; i < len(all); i++ {
		older, newer := outcomes[all[i-1]], outcomes[all[i]]
		// A release that cannot render the chart at all says nothing about this finding.
		if shows(older) == shows(newer) || !shows(older) && older.failed() || !shows(newer) && newer.failed() {
			continue
		}
		trait, found, err := c.blame(s, older, newer, shows)
		if err != nil {
			return nil, nil, err
		}
		if cause := causeOf(trait, file, slices.Concat(newer.renders(), older.renders())...); found && !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
	}
	return helmver.Ranges(func(helm helmver.Version) bool { return shows(outcomes[helm]) }), causes, nil
}

// exploreReleases judges the base under the releases that were not declared.
func (c *checker) exploreReleases(base *outcome) error {
	s := c.ledger.installOnly(base.scenario)
	outcomes, err := c.sweep(s)
	if err != nil {
		return err
	}
	all := helmver.All()
	oldest := slices.IndexFunc(all, func(helm helmver.Version) bool { return !outcomes[helm].failed() })
	for _, helm := range slices.Backward(all[max(oldest, 0):]) {
		// What a later patch has mended is Helm's fault, and another major version is another decision.
		if !helm.LastPatch() || helm.Major > c.helms[len(c.helms)-1].Major || helm.Major < c.helms[0].Major {
			continue
		}
		for _, h := range outcomes[helm].hits {
			if c.ledger.isNew(h) && outcomes[helm].worthTelling(h) {
				c.ledger.discover(outcomes[helm], h)
			}
		}
	}
	if oldest <= 0 {
		return nil
	}
	before, first := outcomes[all[oldest-1]], outcomes[all[oldest]]
	fault := before.steps[0].faults[0]
	difference := facts.Difference{
		Kind: "oldest", From: before.helm.String(), To: first.helm.String(),
		Place: facts.Place{File: fault.Location.File, Line: fault.Location.Line},
		Cause: fmt.Sprintf("%s stops at %s", before.helm, fault.Cause),
	}
	trait, found, err := c.blame(s, before, first, func(o *outcome) bool { return o.failed() })
	if err != nil {
		return err
	}
	if found && !strings.HasPrefix(fault.Cause, "function ") {
		difference.Cause = "before that, " + helmver.Describe(trait).Without
	}
	return c.enterDifference(base, difference, helmver.Ranges(func(helm helmver.Version) bool { return slices.Index(all, helm) < oldest }))
}

// enterDifference has the rules judge a fact about two releases.
func (c *checker) enterDifference(o *outcome, difference facts.Difference, releases []string) error {
	input := facts.Input{Version: facts.Version, Helm: o.facts.Helm, Cluster: o.facts.Cluster, Differences: []facts.Difference{difference}}
	hits, err := c.judge(o, &input)
	for _, h := range hits {
		c.ledger.declare(o, h)
		c.ledger.byIdentity[h.identity].releases = releases
	}
	return err
}
