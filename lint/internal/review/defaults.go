package review

import (
	"slices"
	"strings"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/manual"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/solve"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// checkUnusedDefaults reports the keys that the chart and its own subcharts document, and that no template reads:
// as one problem for each file, but for those that a template seems to misspell.
func (r *reviewer) checkUnusedDefaults(isIgnored func(model.ValueSource) bool) {
	chart := r.prepared.Chart
	if len(chart.Unvendored()) > 0 || len(chart.Templates()) == 0 {
		return
	}
	for _, file := range r.prepared.DefaultsFiles() {
		if chart.IsForeignKey(file.Prefix) || !chart.HasObjectsAt(file.Prefix) {
			continue
		}
		unused := slices.DeleteFunc(r.unusedIn(file), r.isMeantByRead)
		unused = slices.DeleteFunc(unused, r.checkMisspeltReads(unused))
		lines := sync.OnceValue(func() []string { return strings.Split(textfile.Decode(file.File.Data), "\n") })
		unused = slices.DeleteFunc(unused, func(key model.Path) bool { return r.isLeftover(key, lines()) })
		// An ignore of one key must neither hide the others nor leave that key among them.
		unused = slices.DeleteFunc(unused, func(key model.Path) bool {
			if !isIgnored(r.locator.Value(r.prepared, key)) {
				return false
			}
			problem := r.add("unread", key, "")
			problem.Documented, problem.Ignored = true, true
			return true
		})
		if len(unused) > 0 {
			r.add("unread", unused[0], listOf(unused[1:])).Documented = true
		}
	}
	r.checkReadme()
}

func (r *reviewer) unusedIn(file render.DefaultsFile) []model.Path {
	return slices.DeleteFunc(r.unread(file.Values, file.Prefix), func(key model.Path) bool {
		_, given := key.Lookup(r.prepared.Given)
		within := key[len(file.Prefix):]
		isReported := r.previous != nil && slices.ContainsFunc(r.found, func(p facts.ValueProblem) bool { return p.Removed && p.Key == key.Key() }) ||
			slices.ContainsFunc(r.found, func(p facts.ValueProblem) bool { return p.Problem == "dead-condition" && p.Key == key.Key() })
		// A library's uncalled helpers may read it for another chart's sake.
		return given || isReported || len(within) == 1 && r.prepared.Chart.LibraryMentions(within[0]) || within[0] == "global" || within[0] == "$schema" || r.locator.Tree(file.File.Data).Find(within).Anchored
	})
}

// isLeftover reports whether nothing invites users to set an unread default: it is no switch, no block and no field of
// Kubernetes to fill in, has no comment and no word in the README, and no template has its name in another place.
func (r *reviewer) isLeftover(key model.Path, lines []string) bool {
	chart, name := r.prepared.Chart, key[len(key)-1]
	value, _ := key.Lookup(r.prepared.Values)
	if values.IsEmpty(value) && solve.FieldNamedBy(name) != "" || solve.IsToggle(name) || manual.ShapeOf(value) == manual.Map && !values.IsEmpty(value) {
		return false
	}
	at := r.locator.Value(r.prepared, key).Location.Line
	if at < 2 || at > len(lines) || strings.Contains(lines[at-1], " #") || strings.HasPrefix(strings.TrimSpace(lines[at-2]), "#") {
		return false
	}
	if manifest.HasWord(textfile.Decode(chart.Readme().Data), name) {
		return false
	}
	return !chart.Vocabulary().IsKeyInTemplates(name)
}

func listOf(keys []model.Path) string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.Field()
	}
	return strings.Join(names, ", ")
}

// checkReadme reports the keys that only the README's table has.
func (r *reviewer) checkReadme() {
	readme, top := r.prepared.Chart.Readme(), r.prepared.Chart.Outline().Values
	rows := manual.Rows(textfile.Decode(readme.Data))
	unread := slices.DeleteFunc(slices.Clone(rows), func(row manual.Row) bool {
		return r.isInDefaults(row.Path) || row.Path[0] == "global" || r.prepared.Chart.IsForeignKey(row.Path) || mayReadInItems(top, row.Path) || r.uses().wasReadWhole(row.Path)
	})
	// A table of which much is unread is about something else, or leaves the start of its keys out.
	const leastRowsForEach = 5
	if len(unread) == 0 || len(unread)*leastRowsForEach > len(rows) {
		return
	}
	var others []model.Path
	for _, row := range unread[1:] {
		others = append(others, row.Path)
	}
	r.found = append(r.found, facts.ValueProblem{
		Problem: "unread", Key: unread[0].Path.Key(), Place: facts.Place{File: readme.Path, Line: unread[0].Line}, Documented: true, Detail: listOf(others),
	})
}

// mayReadInItems is MayRead for a path that leaves out the indices of lists.
func mayReadInItems(key *outline.Key, path model.Path) bool {
	if key == nil || key.MayRead(path) {
		return key != nil
	}
	return mayReadInItems(key.Children[path[0]], path[1:]) || mayReadInItems(key.Item, path)
}

// isInDefaults reports whether values.yaml has a key, or an unread one above it.
func (r *reviewer) isInDefaults(key model.Path) bool {
	for end := range key {
		if _, has := r.prepared.Default(key[:end+1]); has && (end == len(key)-1 || !r.prepared.MayRead(key[:end+1])) {
			return true
		}
	}
	return false
}
