package explore

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/review"
	"github.com/chartguard/chartguard/lint/internal/solve"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// Variant is a value set to try, given by how it differs from the first declared one.
type Variant struct {
	settings    []setting
	apis        []string
	releaseName string

	// singles are those that it joins, and goals those that it is meant to reach.
	singles []*single
	goals   []*goal
	// allOn is set if it switches on all that it can, and nothing off.
	allOn bool
}

// setting is an assignment with the keys that decide whether a template reads it.
type setting struct {
	values.Assignment
	reasons []model.Path
	// leavesOut is set if its value lacks a block on purpose.
	leavesOut bool
}

func variantOf(draft *solve.Draft) Variant {
	v := Variant{apis: draft.APIs}
	for i, assignment := range draft.Assignments {
		v.settings = append(v.settings, setting{Assignment: assignment, reasons: draft.Reasons[i]})
	}
	return v
}

func variantWith(a values.Assignment) Variant { return Variant{settings: []setting{{Assignment: a}}} }

func (v Variant) assignments() []values.Assignment {
	assignments := make([]values.Assignment, len(v.settings))
	for i, s := range v.settings {
		assignments[i] = s.Assignment
	}
	return assignments
}

func (v Variant) has(a values.Assignment) bool {
	return slices.ContainsFunc(v.settings, func(s setting) bool { return s.Equal(a) })
}

// with adds what another variant has and this one lacks.
func (v Variant) with(other Variant) Variant {
	v.settings = slices.Clip(v.settings)
	for _, s := range other.settings {
		if !v.has(s.Assignment) {
			v.settings = append(v.settings, s)
		}
	}
	v.apis = slices.Compact(slices.Sorted(slices.Values(slices.Concat(v.apis, other.apis))))
	return v
}

// keep returns the variant with the settings that pass a test, and the lists of which those set an item.
func (v Variant) keep(test func(index int, s setting) bool) Variant {
	kept := make([]bool, len(v.settings))
	for i, s := range slices.Backward(v.settings) {
		if kept[i] = kept[i] || test(i, s); !kept[i] || !slices.ContainsFunc(s.Path, model.IsIndex) {
			continue
		}
		for j, earlier := range v.settings[:i] {
			rest, below := s.Path.Below(earlier.Path)
			kept[j] = kept[j] || below && slices.ContainsFunc(rest, model.IsIndex)
		}
	}
	all := v.settings
	v.settings = nil
	for i, s := range all {
		if kept[i] {
			v.settings = append(v.settings, s)
		}
	}
	return v
}

// without drops the settings at or below some keys.
func (v Variant) without(keys ...model.Path) Variant {
	v.settings = slices.DeleteFunc(slices.Clone(v.settings), func(s setting) bool {
		return slices.ContainsFunc(keys, func(key model.Path) bool { _, below := s.Path.Below(key); return below })
	})
	return v
}

// overlaps reports whether one of two keys is the other or lies below it.
func overlaps(a, b model.Path) bool {
	shared := min(len(a), len(b))
	return shared > 0 && slices.Equal(a[:shared], b[:shared])
}

// behind keeps the settings of some keys, and those that let the templates read them.
func (v Variant) behind(keys []model.Path) Variant {
	var reasons []model.Path
	isAmong := func(s setting) bool {
		return slices.ContainsFunc(keys, func(key model.Path) bool { return overlaps(s.Path, key) })
	}
	for _, s := range v.settings {
		if isAmong(s) {
			reasons = append(reasons, s.reasons...)
		}
	}
	return v.keep(func(_ int, s setting) bool {
		return isAmong(s) || slices.ContainsFunc(reasons, func(key model.Path) bool { _, below := key.Below(s.Path); return below })
	})
}

// caseWithin returns the case of a variant's install that renders only some files, and those that write to the values.
func (e *Explorer) caseWithin(v Variant, step *evaluate.Step, paths ...string) *evaluate.Case {
	if len(paths) > 0 && paths[0] != "" {
		return e.caseOf(v).Within(step, paths...)
	}
	return e.caseOf(v).WithoutFollowUp()
}

// caseOf returns the case that tries a variant.
func (e *Explorer) caseOf(v Variant) *evaluate.Case {
	c := e.base.Case.Clone()
	c.Review, c.IsThorough, c.SkipsNextVersion, c.APIVersions = review.Templates, false, e.base.HasImmutablesOf, v.apis
	release := c.Last()
	// A schema's wish for a missing value is passed over only if the base needs that too.
	release.TakesPlaceholders = release.TakesPlaceholders && len(e.base.Steps[0].AllFaults()) > 0
	release.Assignments, release.Name = slices.Concat(release.Assignments, v.assignments()), cmp.Or(v.releaseName, release.Name)
	return c
}

// at keeps the settings at, above or below a key.
func (v Variant) at(key model.Path) Variant {
	return v.keep(func(_ int, s setting) bool { return overlaps(s.Path, key) })
}

// leaves drops the settings that are there to let a template read another.
func (v Variant) leaves() Variant {
	leaves := v.keep(func(_ int, s setting) bool {
		return !slices.ContainsFunc(v.settings, func(other setting) bool {
			return !overlaps(other.Path, s.Path) && slices.ContainsFunc(other.reasons, func(key model.Path) bool { return overlaps(key, s.Path) })
		})
	})
	if len(leaves.settings) == 0 {
		return v
	}
	return leaves
}

// IsFull reports whether the variant is one of the few that set many keys at once.
func (v Variant) IsFull() bool { return len(v.singles) == 0 }
