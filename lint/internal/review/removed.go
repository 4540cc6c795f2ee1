package review

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// canCompare reports whether the keys that two versions of the chart read are all known.
func (r *reviewer) canCompare() bool {
	return r.previous != nil && len(r.rendered.Skipped)+len(r.prepared.Chart.Unvendored())+len(r.previous.Unvendored()) == 0
}

// noteRemoved tells an unread key that the previous version reads, and gives it its likely new name.
func (r *reviewer) noteRemoved(problem *facts.ValueProblem, key model.Path) {
	if r.previous == nil {
		return
	}
	if old := r.previous.OutlineFor(key).Values.Find(key); old != nil {
		if problem.Removed = true; problem.Meant == "" {
			problem.Meant = r.newName(old).Key()
		}
	}
}

// checkLostSubchartKeys finds what the chart's values.yaml sets for another's subchart, which no longer reads it.
func (r *reviewer) checkLostSubchartKeys() {
	if !r.canCompare() {
		return
	}
	for _, key := range r.unusedIn(r.prepared.DefaultsFiles()[0]) {
		value, _ := key.Lookup(r.prepared.Values)
		if r.prepared.Chart.IsForeignKey(key) && value != nil && !asksForNothing(value) && r.previous.OutlineFor(key).Values.Find(key) != nil {
			problem := r.add("unread", key, "")
			problem.ByUser = true
			r.noteRemoved(problem, key)
		}
	}
}

// checkRemoved finds the highest keys that the previous version documents and reads, and that this one does not read.
func (r *reviewer) checkRemoved() {
	if !r.canCompare() {
		return
	}
	var search func(parent *outline.Key)
	search = func(parent *outline.Key) {
		for _, old := range parent.Sorted() {
			key := old.Path()
			_, isGiven := key.Lookup(r.prepared.Given)
			switch {
			case isGiven && !r.prepared.MayRead(key), !r.previous.Manual().Of(old).Documented:
			case r.prepared.MayRead(key) || r.uses().wasRead(key):
				search(old)
			case hadEffect(old):
				meant := r.newName(old)
				at := key
				if meant != nil {
					at = meant
				}
				problem := r.add("removed", at, "")
				problem.Key, problem.Meant, problem.Removed = key.Key(), meant.Key(), true
			}
		}
	}
	search(r.previous.Outline().Values)
}

// hadEffect reports whether a key, or one below it, did more than bring about a warning in NOTES.txt or a test.
func hadEffect(key *outline.Key) bool {
	found := key.Has(outline.Enabling)
	visit := func(k *outline.Key) {
		found = found || slices.ContainsFunc(k.Reads, func(reading outline.Reading) bool {
			file := reading.Site.Location().File
			return !strings.HasSuffix(file, "NOTES.txt") && !strings.Contains(file, "/templates/tests/")
		})
	}
	visit(key)
	key.Walk(visit)
	return found
}

// newName returns the key that only this version reads and that is most like a removed one, or nil unless one stands out.
func (r *reviewer) newName(old *outline.Key) model.Path {
	before := r.previous.OutlineFor(old.Path()).Values
	var best []*outline.Key
	most := 1
	r.prepared.Chart.OutlineFor(old.Path()).Values.Walk(func(key *outline.Key) {
		if key.IsInItem() || before.Find(key.Path()) != nil {
			return
		}
		switch points := likeness(old, key); {
		case points > most:
			best, most = []*outline.Key{key}, points
		case points == most && best != nil:
			best = append(best, key)
		}
	})
	if len(best) != 1 {
		return nil
	}
	return best[0].Path()
}

// likeness counts the signs that one key has taken the place of another. One sign is not enough.
func likeness(old, key *outline.Key) (points int) {
	count := func(weight int, sign bool) {
		if sign {
			points += weight
		}
	}
	shared := 0
	for name := range old.Children {
		if key.Children[name] != nil && !isCommonName(name) {
			shared++
		}
	}
	a, b := differing(old.Path(), key.Path())
	count(3, areAlike(old.Path(), key.Path()))
	count(2, shared > 0 && 2*shared >= len(old.Children))
	count(2, old.Name == key.Name && !isCommonName(old.Name) || len(b) == 1 && nearestName(b[0], a) != "" || len(b) == 1 && nearestName(a[0], b) != "")
	count(1, slices.ContainsFunc(old.Fields, func(field outline.Field) bool { return slices.Contains(key.Fields, field) }))
	count(1, points > 0 && len(a) == 1)
	return points
}

// checkNewlyRefused tries what the previous version offers for each key against this one's schema: its default, its
// example and its choices.
func (r *reviewer) checkNewlyRefused() {
	if !r.canCompare() || r.prepared.Chart.Schemas() == r.previous.Schemas() {
		return
	}
	// A round gives each key its next value, all at once.
	var rounds [][]values.Assignment
	r.previous.Outline().Values.Walk(func(key *outline.Key) {
		entry := r.previous.Manual().Of(key)
		if key.IsInItem() || len(key.Children) > 0 || !entry.Documented {
			return
		}
		for i, value := range append([]any{entry.Example}, entry.Choices...) {
			if len(rounds) == i {
				rounds = append(rounds, nil)
			}
			if value != nil {
				rounds[i] = append(rounds[i], values.Assignment{Path: key.Path(), Value: value})
			}
		}
	})
	for _, round := range rounds {
		for _, fault := range r.prepared.Chart.Prepare(r.prepared.Overrides.With(round...), r.prepared.Helm).Faults {
			for _, tried := range round {
				// A key that is missing is asked for by another, and one that is no longer read has its finding.
				_, isAtFault := fault.Value.Below(tried.Path)
				if _, isBelow := tried.Path.Below(fault.Value); fault.Kind == model.FaultSchema && !fault.Unset && len(fault.Value) > 0 && (isAtFault || isBelow && !r.prepared.MayRead(fault.Value)) {
					r.addNewlyRefused(tried, fault.Value)
				}
			}
		}
	}
}

// addNewlyRefused adds a problem if the one assignment is enough to be refused, and the previous version takes it.
func (r *reviewer) addNewlyRefused(tried values.Assignment, refused model.Path) {
	if slices.ContainsFunc(r.found, func(p facts.ValueProblem) bool {
		_, isCovered := refused.Below(model.ParseKey(p.Key))
		return p.Removed && isCovered
	}) {
		return
	}
	alone := r.prepared.Overrides.With(tried)
	isAbout := func(fault render.Fault) bool { return slices.Equal(fault.Value, refused) }
	faults := r.prepared.Chart.Prepare(alone, r.prepared.Helm).Faults
	if at := slices.IndexFunc(faults, isAbout); at >= 0 && !slices.ContainsFunc(r.previous.Prepare(alone, r.prepared.Helm).Faults, isAbout) {
		r.found = append(r.found, facts.ValueProblem{
			Problem: "newly-refused", Key: refused.Key(), Place: facts.Place{File: faults[at].Location.File}, Detail: faults[at].Cause, Removed: true,
		})
	}
}
