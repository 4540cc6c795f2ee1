package triage

import (
	"path"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// likenesses give what two findings must share to be one, from the strictest. A change may move a chart, rename a
// template or rename an object, and leave the fault as it was.
var likenesses = []func(f model.Sourced) model.Identity{
	func(f model.Sourced) model.Identity { return f.FullIdentity },
	func(f model.Sourced) model.Identity {
		i := f.FullIdentity
		if i.Chart, i.Template, i.Path = "", "", ""; i.Kind == "" {
			i.Name = f.Finding.Message
		}
		return i
	},
	func(f model.Sourced) model.Identity {
		i := f.FullIdentity
		i.Chart, i.Name, i.Path = "", "", path.Base(i.Path)
		return i
	},
}

// Compare sorts the findings of one target into those that a change brings, those that it leaves and those that it
// mends. A finding that has become worse is new. One of the base stands for one.
func Compare(before, after []model.Sourced) (fresh, old, mended []model.Sourced) {
	fresh, mended = slices.Clone(after), slices.Clone(before)
	var worse []model.Sourced
	for _, likeness := range likenesses {
		waiting, isTaken := map[model.Identity][]int{}, map[int]bool{}
		for i, f := range mended {
			waiting[likeness(f)] = append(waiting[likeness(f)], i)
		}
		fresh = slices.DeleteFunc(fresh, func(f model.Sourced) bool {
			same := waiting[likeness(f)]
			if len(same) == 0 {
				return false
			}
			waiting[likeness(f)], isTaken[same[0]] = same[1:], true
			if isWorse(mended[same[0]].Finding, f.Finding) {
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

// isWorse reports whether a finding has become graver or declared, or has spread from some value sets to more.
func isWorse(was, is model.Finding) bool {
	hasSpread := !slices.Contains(was.When.ValueSets, "defaults") && (slices.Contains(is.When.ValueSets, "defaults") || len(is.When.ValueSets) > len(was.When.ValueSets))
	return is.Severity.Rank() > was.Severity.Rank() || !is.Latent && (was.Latent || hasSpread)
}
