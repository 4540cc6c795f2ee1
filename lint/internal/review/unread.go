package review

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// unread lists the highest keys of a tree that no template has read and none could.
func (r *reviewer) unread(tree any, path model.Path) []model.Path {
	var unread []model.Path
	switch tree := tree.(type) {
	case []any:
		if key := r.prepared.Chart.OutlineFor(path).Values.Find(path); key != nil && key.Item != nil {
			for i, item := range tree {
				unread = append(unread, r.unread(item, path.At(i))...)
			}
		}
	case map[string]any:
		for _, name := range model.SortedKeys(tree) {
			switch key := path.With(name); {
			case name == "global" && len(path) > 0:
			case name == "global" || r.prepared.MayRead(key) || r.uses().asked[key.Key()]:
				unread = append(unread, r.unread(tree[name], key)...)
			case !r.uses().wasReadWhole(path):
				unread = append(unread, key)
			}
		}
	}
	return unread
}

// setAside matches the names under which people keep anchors and notes, which a tool may have copied without the anchor.
var setAside = lazy.Regexp(`^(_|x-|\.)`)

// checkUnread finds the user's keys that no template reads.
func (r *reviewer) checkUnread() {
	if len(r.rendered.Skipped) > 0 {
		return
	}
	// Each guess compares a key with all that are beside it. Past so many, the values are for another chart.
	const mostGuesses = 100
	for i, key := range r.unread(r.prepared.Given, nil) {
		anchored := len(key) == 1 && setAside().MatchString(key[0]) || slices.ContainsFunc(r.prepared.Overrides.Files(), func(file model.File) bool {
			place := r.locator.Tree(file.Data).Find(key)
			return place.Depth == len(key) && place.Anchored
		})
		var meant model.Path
		var resembles string
		if i < mostGuesses {
			meant, resembles = r.intendedKey(key)
		}
		value, _ := key.Lookup(r.prepared.Given)
		_, documented := r.prepared.Default(key)
		// Global values are shared with other charts, and an anchor is read through its aliases.
		if anchored || (key[0] == "global" || r.uses().hashed) && meant == nil || value == nil || asksForNothing(value) && !documented {
			continue
		}
		problem := r.add("unread", key, "")
		problem.Meant, problem.Resembles, problem.Documented = meant.Key(), resembles, documented
		r.noteRemoved(problem, key)
	}
}

// asksForNothing reports whether a value is an empty map or list.
func asksForNothing(value any) bool {
	switch value.(type) {
	case map[string]any, []any:
		return values.IsEmpty(value)
	}
	return false
}
