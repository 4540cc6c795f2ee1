package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// Slip is a key that a template reads, beside one of the defaults whose name is one slip away from it.
type Slip struct {
	Read *outline.Key
	// Default is the name in the values.
	Default string
	// IsInValues is set if that name is the misspelt one.
	IsInValues bool
	// IsInDoubt is set if that name looks misspelt, and yet the chart has told its users to set it.
	IsInDoubt bool
}

// Slips returns those of a chart. One of the two names stands nowhere else in it, so they are no two settings.
func Slips(prepared *render.Prepared) (slips []Slip) {
	chart, own := prepared.Chart, prepared.DefaultsFiles()[0].Values
	var search func(parent *outline.Key, values, own any)
	search = func(parent *outline.Key, values, own any) {
		entries, _ := values.(map[string]any)
		ownEntries, _ := own.(map[string]any)
		for name, key := range parent.Children {
			if _, isOwn := ownEntries[name]; !isOwn && !key.Has(outline.Written) {
				_, isDefault := prepared.Default(key.Path())
				slips = append(slips, slipsOf(chart, key, isDefault, entries, ownEntries)...)
			}
			search(key, entries[name], ownEntries[name])
		}
	}
	search(chart.Outline().Values, model.Overlay(own, prepared.Values), own)
	slices.SortFunc(slips, func(a, b Slip) int {
		return cmp.Or(slices.Compare(a.Read.Path(), b.Read.Path()), strings.Compare(a.Default, b.Default))
	})
	return slips
}

// slipsOf compares a key that the chart's values.yaml lacks with the entries of its map. isDefault is set if a subchart has it.
func slipsOf(chart *render.Chart, key *outline.Key, isDefault bool, entries, ownEntries map[string]any) (slips []Slip) {
	slipTo := func(name string) model.Slip { return min(model.SlipOf(key.Name, name), model.SlipOf(name, key.Name)) }
	likeliest := model.StrayLetter
	for name := range entries {
		likeliest = min(likeliest, slipTo(name))
	}
	for name := range entries {
		if slipTo(name) != likeliest || !chart.IsOwnFile(placeOf(firstSite(key)).File) {
			continue
		}
		words := chart.Vocabulary()
		_, isOwn := ownEntries[name]
		isLoneRead := !isDefault && words.IsLone(key.Name, name) && !readsAsFallback(key, name)
		if isLoneDefault := isOwn && words.IsLone(name, key.Name); isLoneRead || isLoneDefault {
			isInValues := isLoneDefault && words.Compare(key.Name, name) > 0
			slips = append(slips, Slip{key, name, isInValues, !isInValues && !words.IsInTemplates(name) && words.IsOdder(name, key.Name)})
		}
	}
	return slips
}

// readsAsFallback reports whether the line that reads a key chooses between it and one beside it, as for an older name.
func readsAsFallback(key *outline.Key, other string) bool {
	line := firstSite(key).Line()
	return isHarmless().MatchString(line) && manifest.HasWord(strings.ReplaceAll(line, ".", " "), other) && strings.Contains(line, key.Parent.Name+"."+other)
}

// checkSlips reports each slip at the line that reads the key.
func (r *reviewer) checkSlips() {
	for _, slip := range Slips(r.prepared) {
		path, site := slip.Read.Path(), firstSite(slip.Read)
		if r.isRefusal(site.Location()) || r.prepared.Chart.IsLibraryFile(site.Location().File) {
			continue
		}
		r.found = append(r.found, facts.ValueProblem{
			Problem: "misspelt-read", Key: path.Key(), Meant: slip.Read.Parent.Path().With(slip.Default).Key(), Place: placeOf(site), Reached: r.uses().asked[path.Key()],
		})
	}
}

// isMeantByRead reports whether a template has been found to misspell a key.
func (r *reviewer) isMeantByRead(key model.Path) bool {
	return slices.ContainsFunc(r.found, func(p facts.ValueProblem) bool { return p.Problem == "misspelt-read" && p.Meant == key.Key() })
}
