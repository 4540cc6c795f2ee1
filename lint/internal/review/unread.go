package review

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// unread lists the keys of a tree that no template read and none could. It looks only into
// the maps of which the render asked for some key: any other may be free-form.
func (r *reviewer) unread(tree map[string]any, path model.Path) []model.Path {
	if len(tree) == 0 {
		return nil
	}
	u := r.uses()
	if key := path.Key(); u.whole[key] || len(path) > 0 && !u.entered[key] {
		return nil
	}
	var unread []model.Path
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		key := path.With(name)
		if name == "global" && len(path) > 0 {
			continue
		}
		if nested, isMap := tree[name].(map[string]any); u.asked[key.Key()] {
			if isMap {
				unread = append(unread, r.unread(nested, key)...)
			}
		} else if tree[name] != nil && name != "global" && !r.prepared.Mentioned(key) {
			unread = append(unread, key)
		}
	}
	return unread
}

// allMentioned reports whether the templates' text mentions every key of a tree. That settles the usual case without
// building the usage.
func (r *reviewer) allMentioned(tree map[string]any, path model.Path) bool {
	for name, value := range tree {
		nested, _ := value.(map[string]any)
		if key := path.With(name); !r.prepared.Mentioned(key) || !r.allMentioned(nested, key) {
			return false
		}
	}
	return true
}

// checkUnread finds the user's keys that no template reads.
func (r *reviewer) checkUnread() {
	if len(r.rendered.Skipped) > 0 || r.allMentioned(r.prepared.Given, nil) {
		return
	}
	for _, key := range r.unread(r.prepared.Given, nil) {
		anchored := slices.ContainsFunc(r.prepared.Overrides.Files(), func(file model.File) bool {
			place := r.locator.Tree(file.Data).Find(key)
			return place.Depth == len(key) && place.Anchored
		})
		meant, resembles := r.intendedKey(key)
		// Global values are shared with other charts, and an anchor is read through its aliases.
		if anchored || (key[0] == "global" || r.uses().hashed) && meant == nil {
			continue
		}
		problem := r.add("unread", key, "")
		problem.Meant, problem.Resembles = meant.Key(), resembles
		_, problem.Documented = r.prepared.Default(key)
	}
}

// checkUnusedDefaults reports the keys of the chart's own values.yaml that no template reads, as one problem.
func (r *reviewer) checkUnusedDefaults(own render.DefaultsFile, isIgnored func(model.ValueSource) bool) {
	if len(r.prepared.Chart.Unvendored()) > 0 {
		return
	}
	unused := slices.DeleteFunc(r.unread(own.Values, nil), func(key model.Path) bool {
		_, given := key.Lookup(r.prepared.Given)
		return given || key[0] == "global" || r.locator.Tree(own.File.Data).Find(key).Anchored
	})
	// An ignore of one key must neither hide the others nor leave that key among them.
	unused = slices.DeleteFunc(unused, func(key model.Path) bool {
		if !isIgnored(r.locator.Value(r.prepared, key)) {
			return false
		}
		problem := r.add("unread", key, "")
		problem.Documented, problem.Ignored = true, true
		return true
	})
	if len(unused) == 0 {
		return
	}
	const listed = 8
	var others []string
	for _, key := range unused[1:min(len(unused), listed)] {
		others = append(others, key.Key())
	}
	if len(unused) > listed {
		others = append(others, fmt.Sprintf("%d more", len(unused)-listed))
	}
	r.add("unread", unused[0], strings.Join(others, ", ")).Documented = true
}
