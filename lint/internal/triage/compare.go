package triage

import (
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Side is what one target has found on one side of a change.
type Side struct {
	Findings []model.Sourced
	// ValueSets names all that were declared.
	ValueSets []string
	// Has reports whether the side still has the object, or else the file, that a finding is about.
	Has func(model.Sourced) bool
}

// Reproducer is the same for latent findings that the same values bring about.
func Reproducer(f model.Finding) string {
	return strings.Join(slices.Concat(f.When.Set, f.When.SetJSON, f.When.APIVersions), " ")
}

// likeness gives what two findings must share to be one. If needsGone is set, what the old one was about must be gone.
type likeness struct {
	of        func(i model.Identity, f model.Finding) model.Identity
	needsGone bool
}

// likenesses are in order, from the strictest. A change may move a chart, rename a template or rename an object, and
// leave the fault as it was.
var likenesses = []likeness{
	{of: func(i model.Identity, f model.Finding) model.Identity {
		i.Key += " " + Reproducer(f)
		return i
	}},
	{of: func(i model.Identity, _ model.Finding) model.Identity { return i }},
	{of: func(i model.Identity, _ model.Finding) model.Identity {
		// Without an object or a key, only the file tells one fault from another.
		i.Path = path.Base(i.Path)
		if i.Kind+i.Key != "" {
			i.Path = ""
		}
		i.Chart, i.Template = "", ""
		return i
	}},
	{needsGone: true, of: func(i model.Identity, _ model.Finding) model.Identity {
		i.Path = path.Base(i.Path)
		if i.Kind == "" {
			i.Path = ""
		}
		i.Chart, i.Name = "", ""
		return i
	}},
}

// Compare sorts the findings of one target into those that a change brings, those that it leaves and those that it
// mends. A finding that has become worse is new. Each finding of the base matches at most one of today's.
func Compare(before, after Side) (fresh, old, mended []model.Sourced) {
	fresh, mended = slices.Clone(after.Findings), slices.Clone(before.Findings)
	var worse []model.Sourced
	for _, alike := range likenesses {
		waiting, isTaken := map[model.Identity][]int{}, map[int]bool{}
		for i, f := range mended {
			if key := alike.of(f.FullIdentity, f.Finding); !alike.needsGone || !after.Has(f) {
				waiting[key] = append(waiting[key], i)
			}
		}
		fresh = slices.DeleteFunc(fresh, func(f model.Sourced) bool {
			key := alike.of(f.FullIdentity, f.Finding)
			same := waiting[key]
			if len(same) == 0 {
				return false
			}
			waiting[key], isTaken[same[0]] = same[1:], true
			if isWorse(mended[same[0]], f, before, after) {
				worse = append(worse, f)
			} else {
				old = append(old, f)
			}
			return true
		})
		var left []model.Sourced
		for i, f := range mended {
			if !isTaken[i] {
				left = append(left, f)
			}
		}
		mended = left
	}
	return append(fresh, worse...), old, mended
}

// isWorse reports whether a fault has become graver, or is now met by this change, or by values that were free of it.
func isWorse(old, now model.Sourced, before, after Side) bool {
	was, is := old.Finding, now.Finding
	if is.Severity.Rank() > was.Severity.Rank() {
		return true
	}
	return !is.Latent && (was.Latent || old.IsFuture && !now.IsFuture || hasSpread(was.When.ValueSets, is.When.ValueSets, before, after))
}

// hasSpread reports whether a finding shows under a value set that was free of it. A set that is new may be an old one
// under another name.
func hasSpread(was, is []string, before, after Side) bool {
	renamed := len(slices.DeleteFunc(slices.Clone(was), func(set string) bool { return slices.Contains(after.ValueSets, set) || slices.Contains(is, set) }))
	for _, set := range is {
		switch {
		case slices.Contains(was, set):
		case slices.Contains(before.ValueSets, set):
			return true
		case inherits(set, was):
		default:
			renamed--
		}
	}
	return renamed < 0
}

// inherits reports whether a value set is only a test of the chart, whose defaults are among some that have a fault.
func inherits(set string, faulty []string) bool {
	return strings.HasPrefix(set, model.CISetPrefix) && slices.Contains(faulty, model.DefaultsSet)
}
