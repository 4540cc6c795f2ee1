package solve

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// Draft is a value set that grows. What it has been made to meet stays met.
type Draft struct {
	Assignments []values.Assignment
	// Reasons holds, for each assignment, the keys that decide whether a template reads it.
	Reasons [][]model.Path
	// APIs are those that the cluster must have besides its own.
	APIs []string
	// Takes, if set, tells which assignments the draft may hold.
	Takes func(*outline.Key, values.Assignment) bool

	solver *Solver
	values map[string]any
	// pinsAt holds the pins by their key, and pinsBelow by each key above that.
	pinsAt, pinsBelow map[string][]pin
}

// pin is the outcome of a test on which some met condition rests.
type pin struct {
	path   model.Path
	test   *outline.Condition
	wanted bool
}

func nameOf(path model.Path) string { return strings.Join(path, "\x00") }

// NewDraft starts with no assignment.
func (s *Solver) NewDraft() *Draft {
	return &Draft{solver: s, values: s.Base, pinsAt: map[string][]pin{}, pinsBelow: map[string][]pin{}}
}

// Change returns the assignment to make for a key, given its place and its value. It may report false.
type Change func(path model.Path, current any) (values.Assignment, bool)

// Meet makes a condition hold and then, if change is not nil, changes a key. It also gives what the chart would
// otherwise stop for. If any of that is impossible, it reports false and the draft stays as it was.
func (d *Draft) Meet(when *outline.Condition, key *outline.Key, change Change) bool {
	s := &search{Draft: d}
	a, ok := s.meet(when, true, attempt{})
	if ok && change != nil {
		path, found := s.pathOf(key, a)
		if !found {
			return false
		}
		if assignment, wanted := change(path, s.at(path, a)); wanted {
			a, ok = s.assign(key, assignment, a)
			a.pins = append(slices.Clip(a.pins), pinOf(assignment))
		}
	}
	for i := 0; ok && i < len(a.added); i++ {
		for _, refusal := range d.solver.refusalsOn(a.added[i].Path) {
			if ok && s.holds(refusal, a) == yes {
				s.steps = 0
				a, ok = s.meet(refusal, false, a)
			}
		}
	}
	if ok {
		d.commit(a)
	}
	return ok
}

func pinOf(a values.Assignment) pin {
	if text, isText := a.Value.(string); isText && text != "" {
		return pin{a.Path, &outline.Condition{Test: outline.Equals, Value: text}, true}
	}
	return pin{a.Path, &outline.Condition{Test: outline.IsSet}, !values.IsEmpty(a.Value)}
}

// Avoid fills empty keys so that a condition does not hold, and reports whether that took any.
func (d *Draft) Avoid(c *outline.Condition) bool {
	a, ok := (&search{Draft: d, onlyFills: true}).meet(c, false, attempt{})
	if ok {
		d.commit(a)
	}
	return ok && len(a.added) > 0
}

// Values returns the coalesced values with the assignments made.
func (d *Draft) Values() map[string]any { return d.values }

func (d *Draft) commit(a attempt) {
	reasons := make([]model.Path, 0, len(a.pins))
	for _, p := range a.pins {
		reasons = append(reasons, p.path)
		name := nameOf(p.path)
		if slices.ContainsFunc(d.pinsAt[name], func(known pin) bool {
			return known.wanted == p.wanted && known.test.Test == p.test.Test && known.test.Value == p.test.Value
		}) {
			continue
		}
		d.pinsAt[name] = append(d.pinsAt[name], p)
		for end := 1; end < len(p.path); end++ {
			above := nameOf(p.path[:end])
			d.pinsBelow[above] = append(d.pinsBelow[above], p)
		}
	}
	for _, added := range a.added {
		d.Assignments, d.Reasons, d.values = append(d.Assignments, added), append(d.Reasons, reasons), added.Apply(d.values)
	}
	d.APIs = append(d.APIs, a.apis...)
}

// keepsPins reports whether all that has been met still is, after a change at a path.
func (s *search) keepsPins(changed model.Path, a attempt) bool {
	breaks := func(p pin) bool {
		if _, isAbove := changed.Below(p.path); isAbove && len(p.path) < len(changed) {
			// What holds a changed key is a map or a list that is not empty.
			return passes(p.test, filledMap) != p.wanted && (p.test.Test != outline.IsKind || p.test.Value == "invalid")
		}
		_, isBelow := p.path.Below(changed)
		return isBelow && passes(p.test, s.roughlyAt(p.path, a)) != p.wanted
	}
	for end := range changed {
		if slices.ContainsFunc(s.pinsAt[nameOf(changed[:end+1])], breaks) {
			return false
		}
	}
	return !slices.ContainsFunc(s.pinsBelow[nameOf(changed)], breaks) && !slices.ContainsFunc(a.pins, breaks)
}

var filledMap = map[string]any{"": nil}
