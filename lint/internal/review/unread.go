package review

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// usage is what a render asked of the values, by keys as --set writes them.
type usage struct {
	asked, whole map[string]bool
	// entered holds the maps of which some key was asked for.
	entered   map[string]bool
	subcharts []render.Subchart
	// hashed is set if a checksum alone reads the values as a whole, so that any key can restart pods.
	hashed bool
}

func (r *reviewer) uses() *usage {
	if r.usage != nil {
		return r.usage
	}
	u := &usage{asked: map[string]bool{}, whole: map[string]bool{}, entered: map[string]bool{}, subcharts: r.prepared.Subcharts()}
	note := func(read emulator.Read) {
		// Every chart reads the same global values.
		if global := slices.Index(read.Path, "global"); global > 0 {
			read.Path = read.Path[global:]
			read.Key = read.Path.Key()
		}
		if read.Whole {
			u.whole[read.Key] = true
		}
		if !u.asked[read.Key] && len(read.Path) > 0 {
			u.asked[read.Key], u.entered[read.Path[:len(read.Path)-1].Key()] = true, true
		}
	}
	for _, output := range r.rendered.Outputs {
		output.Reads(note)
	}
	if u.hashed = u.whole[""] && r.prepared.OnlyHashesValues(); u.hashed {
		delete(u.whole, "")
	}
	for _, subchart := range u.subcharts {
		for _, key := range slices.Concat(subchart.Switches, []model.Path{subchart.Prefix}) {
			for end := range key {
				u.asked[key[:end+1].Key()] = true
			}
		}
		if subchart.Imported || !subchart.Enabled {
			u.whole[subchart.Prefix.Key()] = true
		}
	}
	// Only a parent that is not in the case could read these.
	u.asked["exports"], u.whole["exports"] = true, true
	r.usage = u
	return u
}

// reaches reports whether a key was read, by itself or as a part of what is above it.
func (u *usage) reaches(key model.Path) bool {
	for end := range len(key) + 1 {
		if u.whole[key[:end].Key()] || end < len(key) && isIndex(key[end]) && u.asked[key[:end].Key()] {
			return true
		}
	}
	return u.asked[key.Key()]
}

func isIndex(name string) bool { return name != "" && strings.Trim(name, "0123456789") == "" }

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

// allMentioned settles the usual case without a list of all that the render read.
func (r *reviewer) allMentioned(tree map[string]any, path model.Path) bool {
	for name, value := range tree {
		nested, _ := value.(map[string]any)
		if key := path.With(name); !r.prepared.Mentioned(key) || !r.allMentioned(nested, key) {
			return false
		}
	}
	return true
}

func (r *reviewer) unreadKeys() {
	if len(r.rendered.Skipped) > 0 || r.allMentioned(r.prepared.Given, nil) {
		return
	}
	for _, key := range r.unread(r.prepared.Given, nil) {
		anchored := slices.ContainsFunc(r.prepared.Overrides.Files(), func(file model.File) bool {
			place := r.locator.Tree(file.Data).Find(key)
			return place.Depth == len(key) && place.Anchored
		})
		meant, resembles := r.resembling(key)
		// Global values are shared with other charts, and an anchor is read through its aliases.
		if anchored || (key[0] == "global" || r.uses().hashed) && meant == nil {
			continue
		}
		setting := r.add("unread", key, "")
		setting.Meant, setting.Resembles = meant.Key(), resembles
		_, setting.Documented = r.prepared.Default(key)
	}
}

func (r *reviewer) unusedDefaults(own render.DefaultsFile) {
	if len(r.prepared.Chart.Unvendored()) > 0 {
		return
	}
	unused := slices.DeleteFunc(r.unread(own.Values, nil), func(key model.Path) bool {
		_, given := key.Lookup(r.prepared.Given)
		return given || key[0] == "global" || r.locator.Tree(own.File.Data).Find(key).Anchored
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

// resembling returns the key that the chart reads and that an unread one was most likely meant to be.
func (r *reviewer) resembling(key model.Path) (meant model.Path, how string) {
	parent, name := key[:len(key)-1], key[len(key)-1]
	known := func(candidate model.Path) bool {
		_, documented := r.prepared.Default(candidate)
		return r.uses().asked[candidate.Key()] || documented && r.prepared.Mentioned(candidate)
	}
	siblings := r.prepared.MentionedBeside(key)
	current, _ := parent.Lookup(r.prepared.Values)
	if entries, isMap := current.(map[string]any); isMap {
		siblings = slices.AppendSeq(siblings, maps.Keys(entries))
	}
	siblings = slices.DeleteFunc(siblings, func(sibling string) bool { return sibling == name || !known(parent.With(sibling)) })
	slices.Sort(siblings)
	siblings = slices.Compact(siblings)
	if at := slices.IndexFunc(siblings, func(sibling string) bool { return strings.EqualFold(sibling, name) }); at >= 0 {
		return parent.With(siblings[at]), "case"
	}
	if nested := parent.With(strings.Split(name, ".")...); len(nested) > len(key) && known(nested[:len(key)]) {
		return nested, "dotted"
	}
	for _, subchart := range r.uses().subcharts {
		if above := subchart.Prefix[:len(subchart.Prefix)-1]; slices.Equal(above, parent) {
			if subchart.Name == name {
				return subchart.Prefix, "subchart"
			} else if known(subchart.Prefix.With(name)) {
				return subchart.Prefix.With(name), "subchart"
			}
		}
	}
	if nearest := nearestName(name, siblings); nearest != "" {
		return parent.With(nearest), "spelling"
	}
	if inner := r.unwrapped(key, known); inner != nil {
		return inner, "wrapped"
	}
	if len(parent) > 0 && known(parent[:len(parent)-1].With(name)) {
		return parent[:len(parent)-1].With(name), "nesting"
	}
	deeper := slices.DeleteFunc(siblings, func(sibling string) bool { return !known(parent.With(sibling, name)) })
	if len(deeper) == 1 {
		return parent.With(deeper[0], name), "nesting"
	}
	return nil, ""
}

// unwrapped returns a key inside an unread map that the chart reads beside that map.
func (r *reviewer) unwrapped(key model.Path, known func(model.Path) bool) model.Path {
	value, _ := key.Lookup(r.prepared.Given)
	entries, _ := value.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if outside := key[:len(key)-1].With(name); name != "enabled" && known(outside) {
			return outside
		}
	}
	return nil
}

func nearestName(name string, candidates []string) string {
	nearest, least := "", min(max(len(name)/4, 1), 2)+1
	stem := strings.TrimSuffix(strings.ToLower(name), "s")
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(name))), slices.Sorted(slices.Values([]rune(candidate)))) {
			distance = 1 // Two letters are swapped.
		}
		if distance < least && len(name) > 2 || nearest == "" && len(stem) >= 6 && strings.HasPrefix(strings.ToLower(candidate), stem) {
			nearest, least = candidate, min(distance, least)
		}
	}
	return nearest
}
