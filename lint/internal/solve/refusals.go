package solve

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
)

// answer is the truth of a condition, which the values may not decide.
type answer uint8

const (
	no answer = iota
	maybe
	yes
)

func answerOf(holds bool) answer {
	if holds {
		return yes
	}
	return no
}

// holds evaluates a condition, and changes nothing.
func (s *search) holds(c *outline.Condition, a attempt) answer {
	s.steps, s.answers = 0, map[*outline.Condition]answer{}
	return s.evaluate(c, a)
}

// evaluate works out each condition once, since many share their parts.
func (s *search) evaluate(c *outline.Condition, a attempt) answer {
	got, known := s.answers[c]
	if !known {
		got = s.evaluateParts(c, a)
		s.answers[c] = got
	}
	return got
}

func (s *search) evaluateParts(c *outline.Condition, a attempt) answer {
	switch s.steps++; {
	case c.Test == outline.Unknown || s.steps > maxSteps:
		return maybe
	case c.Test == outline.Not:
		return yes - s.evaluate(c.Parts[0], a)
	case c.Test == outline.Serves:
		return answerOf(s.serves(c.Value.(string), a))
	case c.Key != nil:
		var value any
		if path, found := s.pathOf(c.Key, a); found {
			value = s.roughlyAt(path, a)
		}
		return answerOf(passes(c, value))
	}
	decisive := answerOf(c.Test == outline.Any)
	result := yes - decisive
	for _, part := range c.Parts {
		if got := s.evaluate(part, a); got == decisive {
			return got
		} else if got == maybe {
			result = maybe
		}
	}
	return result
}

// refusalsOn returns the conditions under which the chart stops that depend on a key.
func (s *Solver) refusalsOn(path model.Path) []*outline.Condition {
	if s.refusals == nil {
		s.indexRefusals()
	}
	var found []*outline.Condition
	for key := s.Outline.Values.Find(path); key != nil; key = key.Parent {
		found = append(found, s.refusals[key]...)
	}
	return found
}

func (s *Solver) indexRefusals() {
	s.refusals = map[*outline.Key][]*outline.Condition{}
	base := &search{Draft: s.NewDraft()}
	for _, refusal := range s.Outline.Refusals {
		// The base renders, so a refusal that seems to hold for it has been misread.
		if base.holds(refusal.When, attempt{}) == yes {
			continue
		}
		seen := map[*outline.Condition]bool{}
		for open := []*outline.Condition{refusal.When}; len(open) > 0; {
			c := open[len(open)-1]
			if open = open[:len(open)-1]; seen[c] {
				continue
			}
			if seen[c], open = true, append(open, c.Parts...); c.Key != nil && !slices.Contains(s.refusals[c.Key], refusal.When) {
				s.refusals[c.Key] = append(s.refusals[c.Key], refusal.When)
			}
		}
	}
}
