package check

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/analyze"
	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
	"github.com/chartguard/chartguard/lint/internal/triage"
)

// ledger merges the hits of all cases: one cause is one entry.
type ledger struct {
	entries    []*entry
	byIdentity map[triage.Identity]*entry
	// causes holds the gravest severity's rank for each cause, whatever the object's name.
	causes map[triage.Identity]int
	// failing holds the rules that the base breaks with an error.
	failing map[string]bool
	// base is the first declared set that renders, from which exploring starts.
	base     *outcome
	coverage *emulator.Coverage
	// installs holds, for some scenarios, the same without the upgrade that follows.
	installs map[*scenario]*scenario
}

// entry is a cause with the first case that shows it at its gravest.
type entry struct {
	outcome   *outcome
	hit       hit
	latent    bool
	valueSets []string
	// others are further objects with the same cause.
	others []hit
	// releases is set for a finding that compares releases, and so is not looked for in each.
	releases []string
}

func (l *ledger) note(e *entry) {
	if l.byIdentity == nil {
		l.byIdentity, l.causes = map[triage.Identity]*entry{}, map[triage.Identity]int{}
	}
	cause := e.hit.identity.Cause()
	l.causes[cause] = max(l.causes[cause], e.hit.Severity.Rank())
	l.byIdentity[e.hit.identity] = e
}

// declare enters a hit of a declared case.
func (l *ledger) declare(o *outcome, h hit) {
	e := l.byIdentity[h.identity]
	if e == nil {
		e = &entry{outcome: o, hit: h}
		l.entries = append(l.entries, e)
	}
	// Helm's own engine can confirm only what a current release shows.
	if graver := h.Severity.Rank() - e.hit.Severity.Rank(); graver > 0 || graver == 0 && o.helm.Current() && !e.outcome.helm.Current() {
		e.outcome, e.hit = o, h
	}
	if !slices.Contains(e.valueSets, o.scenario.name) {
		e.valueSets = append(e.valueSets, o.scenario.name)
	}
	l.note(e)
}

// isNew reports whether exploring has found something that is not known at this severity yet.
func (l *ledger) isNew(h hit) bool {
	known := l.causes[h.identity.Cause()]
	// More of what already fails the chart can wait until that is mended.
	if e := l.byIdentity[h.identity]; e != nil && !e.latent || l.failing[h.Rule] {
		return false
	}
	return known == 0 || known < h.Severity.Rank() && l.byIdentity[h.identity] != nil
}

// discover enters a latent hit, in place of a milder one of the same identity.
func (l *ledger) discover(o *outcome, h hit) *entry {
	e := l.byIdentity[h.identity]
	if e == nil {
		e = &entry{latent: true, valueSets: []string{o.scenario.name}}
		l.entries = append(l.entries, e)
	}
	e.outcome, e.hit = o, h
	l.note(e)
	return e
}

// sameAsBase reports whether the base has an object in the same file with the same immutable fields.
func (l *ledger) sameAsBase(file string, object *manifest.Object) bool {
	files := l.base.steps[0].Files
	at, found := slices.BinarySearchFunc(files, file, func(f timeline.File, name string) int { return strings.Compare(f.Name, name) })
	return found && slices.ContainsFunc(files[at].Documents, func(document manifest.Document) bool {
		return slices.ContainsFunc(document.Objects, func(other *manifest.Object) bool {
			return other.Kind == object.Kind && other.Name == object.Name && analyze.SameImmutableFields(other, object)
		})
	})
}

// installOnly returns a scenario without its follow-up, with the installs that have been rendered already.
func (l *ledger) installOnly(s *scenario) *scenario {
	if l.installs[s] == nil {
		install := s.fresh()
		install.followUp, install.deployments = false, s.deployments
		for _, r := range s.renderings {
			install.renderings = append(install.renderings, &rendering{helm: r.helm, noted: r.noted, steps: r.steps[:len(s.deployments)]})
		}
		if l.installs == nil {
			l.installs = map[*scenario]*scenario{}
		}
		l.installs[s] = install
	}
	return l.installs[s]
}
