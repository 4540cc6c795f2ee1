package review

import (
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// intendedKey returns the key that the chart reads and that an unread one was most likely meant to be, and how they
// differ, as a value of facts.ValueProblem.Resembles.
func (r *reviewer) intendedKey(key model.Path) (meant model.Path, how string) {
	parent, name := key[:len(key)-1], key[len(key)-1]
	known := func(candidate model.Path) bool {
		_, documented := r.prepared.Default(candidate)
		return r.uses().asked[candidate.Key()] || documented && r.prepared.MayRead(candidate)
	}
	var siblings []string
	if above := r.prepared.Chart.OutlineFor(key).Values.Find(parent); above != nil {
		siblings = slices.Collect(maps.Keys(above.Children))
	}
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
	// A common name one level away is another setting, and may switch much more than was meant.
	if isCommonName(name) {
		return nil, ""
	}
	if len(parent) > 0 && name != parent[len(parent)-1] && known(parent[:len(parent)-1].With(name)) {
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

// nearestName returns the candidate of which name is most likely a misspelling or the start, or "".
func nearestName(name string, candidates []string) string {
	if at := slices.IndexFunc(candidates, func(candidate string) bool { return isMisspelling(name, candidate) }); at >= 0 {
		return candidates[at]
	}
	const leastStem = 6
	stem := strings.TrimSuffix(strings.ToLower(name), "s")
	longer := slices.DeleteFunc(slices.Clone(candidates), func(candidate string) bool { return !strings.HasPrefix(strings.ToLower(candidate), stem) })
	if len(stem) >= leastStem && len(longer) == 1 {
		return longer[0]
	}
	return ""
}

// isMisspelling reports whether two names differ by a slip: a letter, or two in a long name, and no other number.
func isMisspelling(name, other string) bool {
	name, other = strings.ToLower(name), strings.ToLower(other)
	distance := levenshtein.ComputeDistance(name, other)
	if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(name))), slices.Sorted(slices.Values([]rune(other)))) {
		distance = 1 // Two letters are swapped.
	}
	return min(len(name), len(other)) > 2 && distance <= min(max(len(name)/4, 1), 2) && digits().ReplaceAllString(name, "") != digits().ReplaceAllString(other, "") || distance == 0
}

var digits = lazy.Regexp(`\d`)
