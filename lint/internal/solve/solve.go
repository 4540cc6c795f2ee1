// Package solve finds values under which a condition of the templates holds. It fills keys as users would: from the
// chart's own examples, else with a valid value of the Kubernetes field that the key stands for, else from what the
// templates read of it.
package solve

import (
	"slices"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/manual"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// Solver holds what all searches for one chart share.
type Solver struct {
	Outline *outline.Outline
	Manual  *manual.Manual
	// Base is the coalesced values from which each search starts.
	Base map[string]any
	// Serves tells whether the cluster has an API.
	Serves func(api string) bool
	// MaySet tells whether a key may be given a value.
	MaySet func(path model.Path) bool

	// samples holds those that have been made, by their key.
	samples sync.Map
	// refusals holds, by key, the conditions on it under which the chart stops.
	refusals map[*outline.Key][]*outline.Condition
	// banned holds the sets of assignments that are known not to render, by the key of each.
	banned map[string][][]values.Assignment
}

// Ban keeps later drafts from holding all of some assignments. It is not safe for concurrent use.
func (s *Solver) Ban(assignments []values.Assignment) {
	if s.banned == nil {
		s.banned = map[string][][]values.Assignment{}
	}
	for _, a := range assignments {
		s.banned[nameOf(a.Path)] = append(s.banned[nameOf(a.Path)], assignments)
	}
}

// attempt is a draft with some changes that may yet be dropped. It is never changed in place.
type attempt struct {
	added []values.Assignment
	apis  []string
	pins  []pin
	cost  int
}

// The costs by which a search prefers one way to meet a condition over another.
const (
	costAPI, costSwitchOn, costFill, costSwitchOff = 1, 2, 3, 4
	costUnknown, costUndocumented, costEmptying    = 5, 6, 8
)

// maxSteps bounds the search for one condition.
const maxSteps = 1500

// search meets one condition.
type search struct {
	*Draft
	steps int
	// bound is the cost of the best way that has been found, which no other need exceed.
	bound int
	// onlyFills is set if no key that has a value may change.
	onlyFills bool
	answers   map[*outline.Condition]answer
}

// meet makes a condition come out as wanted. It picks the cheapest of several ways, and does not come back on that.
func (s *search) meet(c *outline.Condition, wanted bool, a attempt) (attempt, bool) {
	if s.steps++; s.steps > maxSteps || s.bound > 0 && a.cost >= s.bound {
		return a, false
	}
	switch {
	case c.Test == outline.Unknown:
		a.cost += costUnknown
		return a, !s.onlyFills
	case c.Test == outline.Not:
		return s.meet(c.Parts[0], !wanted, a)
	case c.Test == outline.Serves:
		api := c.Value.(string)
		if s.serves(api, a) == wanted {
			return a, true
		}
		a.apis, a.cost = append(slices.Clip(a.apis), api), a.cost+costAPI
		return a, wanted && !s.onlyFills && isCustomAPI(api)
	case c.Key != nil:
		return s.meetTest(c, wanted, a)
	case (c.Test == outline.All) == wanted:
		parts := flatten(c, nil)
		met, ok := s.meetAll(parts, wanted, a)
		if !ok && len(parts) > 1 && len(met.added) > len(a.added) {
			// An early choice may have ruled out a later part.
			slices.Reverse(parts)
			return s.meetAll(parts, wanted, a)
		}
		return met, ok
	}
	return s.meetOne(c.Parts, wanted, a)
}

func (s *search) meetOne(parts []*outline.Condition, wanted bool, a attempt) (best attempt, found bool) {
	defer func(outer int) { s.bound = outer }(s.bound)
	for _, part := range parts {
		if met, ok := s.meet(part, wanted, a); ok && (!found || met.cost < best.cost) {
			if best, found, s.bound = met, true, met.cost; met.cost == a.cost {
				break
			}
		}
	}
	return best, found
}

// meetAll returns how far it has come, if it fails.
func (s *search) meetAll(parts []*outline.Condition, wanted bool, a attempt) (attempt, bool) {
	for _, part := range parts {
		met, ok := s.meet(part, wanted, a)
		if !ok {
			return a, false
		}
		a = met
	}
	return a, true
}

// flatten lists the parts of a condition, and those of the parts that join theirs in the same way.
func flatten(c *outline.Condition, parts []*outline.Condition) []*outline.Condition {
	for _, part := range c.Parts {
		if part.Test == c.Test && len(parts) < maxSteps {
			parts = flatten(part, parts)
		} else {
			parts = append(parts, part)
		}
	}
	return parts
}

func (s *search) serves(api string, a attempt) bool {
	return s.solver.Serves(api) || slices.Contains(s.APIs, api) || slices.Contains(a.apis, api)
}

func (s *search) meetTest(c *outline.Condition, wanted bool, a attempt) (attempt, bool) {
	path, found := s.pathOf(c.Key, a)
	if !found {
		// The list that would hold the key is empty.
		return a, passes(c, nil) == wanted
	}
	if passes(c, s.roughlyAt(path, a)) != wanted {
		change, possible := s.solver.valueFor(c, wanted, path, s.at(path, a))
		if !possible || !passes(c, change.Value) == wanted {
			return a, false
		}
		if a, possible = s.assign(c.Key, change, a); !possible {
			return a, false
		}
	}
	a.pins = append(slices.Clip(a.pins), pin{path, c, wanted})
	return a, true
}

// assign fails if the change would undo what has been met before.
func (s *search) assign(key *outline.Key, change values.Assignment, a attempt) (attempt, bool) {
	current := s.roughlyAt(change.Path, a)
	if s.onlyFills && (current == false || !values.IsEmpty(current)) || !s.solver.MaySet(change.Path) || s.Takes != nil && !s.Takes(key, change) {
		return a, false
	}
	// Helpers that take any map seem to read blocks even of the labels.
	if key.Parent == nil || !s.solver.Manual.HasRoomFor(key) || isInTexts(key) && !s.solver.Manual.Of(key).Documented {
		return a, false
	}
	a.added = slices.Clip(a.added)
	for end := 1; end < len(change.Path); end++ {
		// Helm replaces a list as a whole, so a change to an item needs the rest of it too.
		above := manual.ShapeOf(s.roughlyAt(change.Path[:end], a))
		if above == manual.List && !s.covers(change.Path[:end], a) {
			a.added = append(a.added, values.Assignment{Path: change.Path[:end], Value: values.AsSet(s.at(change.Path[:end], a))})
		} else if isScalar(above) && above != manual.AnyShape {
			return a, false
		}
	}
	a.added = append(a.added, change)
	switch {
	case change.Value == false:
		a.cost += costSwitchOff
	case values.IsEmpty(change.Value):
		a.cost += costEmptying
	case change.Origin == values.Offered:
		a.cost += costSwitchOn
	default:
		a.cost += costFill
	}
	if !s.solver.Manual.Offers(key) {
		a.cost += costUndocumented
	}
	return a, s.keepsPins(change.Path, a) && !s.isBanned(change, a)
}

// covers reports whether an assignment sets a path or something above it.
func (s *search) covers(path model.Path, a attempt) bool {
	sets := func(other values.Assignment) bool {
		rest, below := path.Below(other.Path)
		_, has := rest.Lookup(other.Value)
		return below && has
	}
	return slices.ContainsFunc(a.added, sets) || slices.ContainsFunc(s.Assignments, sets)
}

func (s *search) isBanned(change values.Assignment, a attempt) bool {
	return slices.ContainsFunc(s.solver.banned[nameOf(change.Path)], func(set []values.Assignment) bool {
		return !slices.ContainsFunc(set, func(member values.Assignment) bool {
			return !slices.ContainsFunc(a.added, member.Equal) && !slices.ContainsFunc(s.Assignments, member.Equal)
		})
	})
}

// at returns the value at a path, with an attempt's changes.
func (s *search) at(path model.Path, a attempt) any {
	value, _ := path.Lookup(s.values)
	for _, change := range a.added {
		value = change.Effect(path, value)
	}
	return value
}

// roughlyAt is enough for a test, and spares the copy that at makes of a map with changes below it.
func (s *search) roughlyAt(path model.Path, a attempt) any {
	value, _ := path.Lookup(s.values)
	for _, change := range a.added {
		if len(change.Path) <= len(path) {
			value = change.Effect(path, value)
		} else if _, below := change.Path.Below(path); below && values.IsEmpty(value) {
			value = filledMap
		}
	}
	return value
}

func (s *search) pathOf(key *outline.Key, a attempt) (model.Path, bool) {
	return pathOf(key, func(path model.Path) any {
		if len(path) == 0 {
			return s.values // No attempt adds to the entries that a loop over all values meets.
		}
		return s.at(path, a)
	})
}
