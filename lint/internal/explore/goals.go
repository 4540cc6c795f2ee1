package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/review"
	"github.com/chartguard/chartguard/lint/internal/solve"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// goal is something for a full variant to do: to take a branch, or to change a key where a template reads it.
type goal struct {
	branch *outline.Branch
	key    *outline.Key
	change solve.Change
	// fills is set if it gives an empty key its first value.
	fills bool
	// unmet holds the places that have yet to read the filled key, and left those that the latest draft misses.
	unmet, left []outline.Reading
	tries       int
	done        bool
	// isPartial is set for an override that not all of its readers have seen.
	isPartial bool
	// isPossible is set once it is known that the goal can be met alone.
	isPossible bool
}

const (
	maxTries        = 2
	maxFullVariants = 14
	// halves is the number of full variants that fill only every other key, since some faults need one key
	// to be filled and another to be empty.
	halves = 2
)

func (e *Explorer) listGoals() []*goal {
	var goals, second []*goal
	for i := range e.solver.Outline.Branches {
		if branch := &e.solver.Outline.Branches[i]; e.chart.IsOwnFile(branch.File) {
			goals = append(goals, &goal{branch: branch})
		}
	}
	e.solver.Outline.Values.Walk(func(key *outline.Key) {
		if !key.Has(outline.Whole|outline.Ranged) || !e.solver.Manual.Offers(key) {
			return
		}
		var current any
		if path, found := solve.PathOf(key, e.solver.Base); found {
			current, _ = path.Lookup(e.solver.Base)
		}
		if isBlank(current) {
			goals = append(goals, &goal{key: key, fills: true, unmet: key.Reads, change: func(path model.Path, current any) (values.Assignment, bool) {
				if !isBlank(current) {
					return values.Assignment{}, false
				}
				return e.solver.Sample(key, path), true
			}})
		}
		if change := e.secondChange(key, current); change != nil {
			second = append(second, &goal{key: key, change: change})
		}
	})
	return append(goals, second...)
}

// isBlank reports whether a value is not given. False and 0 are values.
func isBlank(value any) bool {
	return value == nil || value == "" || isContainer(value) && values.IsEmpty(value)
}

// secondChange returns a change to a value that templates often get wrong, or nil: a zero, a second item, another
// port, or a text that needs quotes.
func (e *Explorer) secondChange(key *outline.Key, current any) solve.Change {
	to := func(value any, origin values.Origin) solve.Change {
		return func(path model.Path, _ any) (values.Assignment, bool) {
			return values.Assignment{Path: path, Value: value, Origin: origin}, true
		}
	}
	items, _ := current.([]any)
	entries, _ := current.(map[string]any)
	port, isNumber := current.(float64)
	switch field := solve.FieldNamedBy(key.Name); {
	case review.ZeroMatters(key) && current != 0.0:
		return to(int64(0), values.Offered)
	case len(items) == 1 && key.Item != nil && !strings.Contains(fmt.Sprint(items), "{{"):
		item := values.AsSet(items[0])
		return to([]any{item, solve.Varied(item, true)}, values.Example)
	case len(entries) == 1 && key.Item != nil && len(key.Item.Children) > 0 && !strings.Contains(fmt.Sprint(entries), "{{"):
		name := model.SortedKeys(entries)[0]
		item := values.AsSet(entries[name])
		return to(map[string]any{name: item, name + "2": solve.Varied(item, true)}, values.Example)
	case (field == "port" || solve.LandsIn(key, "port") || solve.LandsIn(key, "targetPort")) && isNumber && port > 0 && port < 30000:
		// Ports that agree now still agree afterwards.
		return to(int64(port)+1111, values.OtherForm)
	case e.solver.Manual.Of(key).Example == nil || !key.Has(outline.Printed|outline.Ranged) || key.Has(outline.Dumped):
		return nil
	case slices.Contains([]string{"annotations", "labels", "nodeselector", "schedule", "password", "hostnames", "tls"}, field):
		return func(path model.Path, _ any) (values.Assignment, bool) {
			sample, found := e.solver.TypedSample(key, path)
			return sample, found && sample.Origin == values.Typed
		}
	}
	return nil
}

func (e *Explorer) isOpen(g *goal) bool {
	return !g.done && g.tries < maxTries && (g.branch == nil || !e.coverage.Has(g.branch.Node, g.branch.Then))
}

// nextFull returns up to count variants that each reach as many of the open goals as go together.
func (e *Explorer) nextFull(count int) []Variant {
	var variants []Variant
	// planned holds the branches and the changes that an earlier one of these variants is to reach.
	type side struct {
		node any
		then bool
	}
	planned := map[side]bool{}
	sideOf := func(g *goal) side {
		if g.branch != nil {
			return side{g.branch.Node, g.branch.Then}
		}
		return side{node: g}
	}
	for len(variants) < count && e.fullVariants < maxFullVariants {
		allOn, draft := e.fullVariants == 0, e.solver.NewDraft()
		if e.fullVariants++; allOn {
			draft.Takes = e.switchesOn
		}
		var reached []*goal
		for _, g := range e.goals {
			isLeftForLater := allOn && g.branch == nil && !g.fills
			switch {
			case !e.isOpen(g) || planned[sideOf(g)] || isLeftForLater:
			case g.addTo(draft):
				planned[sideOf(g)], reached = true, append(reached, g)
				g.tries++
				if len(g.left) > 0 && g.key.Has(outline.Tested) && !g.key.Has(outline.Dumped|outline.Ranged) {
					g.unmet, g.isPartial = g.left, true
				}
			case !allOn && !g.isPossible:
				// What cannot be met alone is not worth trying with others again.
				g.isPossible = g.addTo(e.solver.NewDraft())
				g.done = !g.isPossible
			}
		}
		if v := variantOf(draft); len(v.settings)+len(v.apis) > 0 {
			v.goals, v.allOn = reached, allOn
			variants = append(variants, v)
		} else if len(reached) == 0 && !allOn {
			if e.fullVariants--; len(variants) == 0 {
				e.fullVariants = maxFullVariants
			}
			break
		}
	}
	for len(variants) < count && e.fullVariants >= maxFullVariants && e.fullVariants < maxFullVariants+halves {
		variants = append(variants, e.half(e.fullVariants%halves))
		e.fullVariants++
	}
	return variants
}

// switchesOn reports whether an assignment adds something that the chart offers, and takes nothing away.
func (e *Explorer) switchesOn(key *outline.Key, a values.Assignment) bool {
	return !values.IsEmpty(a.Value) && !existingObject().MatchString(a.Path.Key()) && e.solver.Manual.Offers(key)
}

// half fills every other empty map and list.
func (e *Explorer) half(which int) Variant {
	draft := e.solver.NewDraft()
	draft.Takes = e.switchesOn
	count := 0
	for _, g := range e.goals {
		if g.fills && g.key.Has(outline.Dumped|outline.Ranged) {
			if count++; count%halves == which {
				g.addTo(draft)
			}
		}
	}
	return variantOf(draft)
}

func (g *goal) addTo(draft *solve.Draft) bool {
	if g.branch != nil {
		return draft.Meet(g.branch.When, nil, nil)
	}
	if !g.fills {
		return slices.ContainsFunc(g.key.Reads, func(reading outline.Reading) bool { return draft.Meet(reading.When, g.key, g.change) })
	}
	// Each file that prints the key may do so in its own way.
	g.left = slices.DeleteFunc(slices.Clone(g.unmet), func(reading outline.Reading) bool { return draft.Meet(reading.When, g.key, g.change) })
	return len(g.left) < len(g.unmet)
}

// markDone closes the changes that a variant has made and rendered.
func (e *Explorer) markDone(v Variant) {
	set := map[*outline.Key]bool{}
	for _, s := range v.settings {
		for key := e.solver.Outline.Values.Find(s.Path); key != nil; key = key.Parent {
			set[key] = true
		}
	}
	for _, g := range v.goals {
		g.done = g.key != nil && !g.isPartial && (set[g.key] || v.sets(g.key.Path()))
	}
}
