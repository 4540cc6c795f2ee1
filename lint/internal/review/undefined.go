package review

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/manual"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/values"
)

var (
	// isHarmless matches a line that is a comment, or that has a fallback.
	isHarmless = lazy.Regexp(`^\s*#|\b(coalesce|default|or) `)
	// fillsField matches a line whose field only becomes null without the key, which may well be meant.
	fillsField = lazy.Regexp(`^[ -]*[\w./-]+: +"?\{\{[^{}]*\}\}"?\s*$`)
)

// hasNamesake reports whether the defaults give a value to a key of the same name in another map, which no template reads.
func (r *reviewer) hasNamesake(key *outline.Key) (found bool) {
	model.Walk(r.prepared.Values, func(path model.Path, value any) {
		found = found || len(path) > 0 && path[len(path)-1] == key.Name && !values.IsEmpty(value) && !r.prepared.MayRead(path)
	})
	return found
}

// checkUndefinedReads finds the keys that templates print without a test or a fallback, and of which the chart tells
// its users nothing. What they print there is always empty.
func (r *reviewer) checkUndefinedReads() {
	chart := r.prepared.Chart
	if len(chart.Unvendored()) > 0 {
		return
	}
	for _, key := range r.undefinedReads() {
		if len(key.Reads) == 0 || !key.Has(outline.Printed) || key.Has(outline.Tested|outline.Inspected|outline.Dumped|outline.Ranged) || chart.Manual().Offers(key) || chart.IsForeignKey(key.Path()) {
			continue
		}
		at := slices.IndexFunc(key.Reads, func(reading outline.Reading) bool {
			file, line := reading.Site.Location().File, reading.Site.Line()
			return chart.IsOwnFile(file) && !chart.IsLibraryFile(file) && !strings.HasSuffix(file, ".txt") && strings.Contains(line, ".Values.") &&
				!isHarmless().MatchString(line) && (!fillsField().MatchString(line) || r.hasNamesake(key))
		})
		if at >= 0 && !r.hasProblem(key.Path()) {
			r.found = append(r.found, facts.ValueProblem{Problem: "undefined-read", Key: key.Path().Key(), Place: placeOf(key.Reads[at].Site)})
		}
	}
}

// checkUndefinedGates finds a documented switch that only works while another key is set, which the chart never mentions.
func (r *reviewer) checkUndefinedGates() {
	chart := r.prepared.Chart
	for _, gate := range r.undefinedReads() {
		if len(gate.Reads) == 0 || gate.Uses != outline.Tested || len(gate.Children) > 0 || chart.Manual().Offers(gate) || chart.IsForeignKey(gate.Path()) ||
			r.hasProblem(gate.Path()) {
			continue
		}
		var gated *outline.Key
		chart.Outline().Values.Walk(func(key *outline.Key) {
			if _, isDefault := r.prepared.Default(key.Path()); gated == nil && isDefault && len(key.Reads) > 0 && r.isOnlyReadByName(key) &&
				!slices.ContainsFunc(key.Reads, func(reading outline.Reading) bool { return !reading.When.Needs(gate) }) {
				gated = key
			}
		})
		if place := placeOf(gate.Reads[0].Site); gated != nil && chart.IsOwnFile(place.File) && !chart.IsLibraryFile(place.File) {
			detail := "it is read only if " + gate.Path().Key() + " is set, which the chart neither defines nor documents"
			r.found = append(r.found, facts.ValueProblem{Problem: noEffect, Key: gated.Path().Key(), Place: place, Detail: detail})
		}
	}
}

// checkOtherCase finds a key that differs only in case from a documented one beside it, even if templates read both.
func (r *reviewer) checkOtherCase() {
	chart := r.prepared.Chart
	chart.Outline().Values.Walk(func(key *outline.Key) {
		block, _ := key.Parent.Path().Lookup(r.prepared.Values)
		entries, _ := block.(map[string]any)
		if _, isSet := entries[key.Name]; isSet {
			return
		}
		names := slices.DeleteFunc(model.SortedKeys(entries), func(name string) bool { return !strings.EqualFold(name, key.Name) })
		if len(names) == 0 || key.Has(outline.Written) || chart.Manual().Of(key).Documented {
			return
		}
		site := firstSite(key)
		// A line that reads both takes the one as an older spelling of the other.
		if place := placeOf(site); chart.IsOwnFile(place.File) && !chart.IsLibraryFile(place.File) && !r.isRefusal(site.Location()) && !strings.Contains(site.Line(), "."+names[0]) &&
			!r.hasProblem(key.Path()) {
			r.found = append(r.found, facts.ValueProblem{Problem: "misspelt-read", Key: key.Path().Key(), Meant: key.Parent.Path().With(names[0]).Key(), Place: place})
		}
	})
}

// checkFieldsOfScalars finds a read into a key whose default is no map, with no test of that key before it.
func (r *reviewer) checkFieldsOfScalars() {
	chart := r.prepared.Chart
	chart.Outline().Values.Walk(func(key *outline.Key) {
		value, _ := r.prepared.Default(key.Parent.Path())
		if shape := manual.ShapeOf(value); key.IsItem() || shape == manual.AnyShape || shape == manual.Map || shape == manual.List || key.Parent.Has(outline.Written) {
			return
		}
		for _, reading := range key.Reads {
			if place := placeOf(reading.Site); chart.IsOwnFile(place.File) && strings.Contains(reading.Site.Line(), ".Values."+key.Path().Key()) && !reading.When.Needs(key.Parent) && !reading.When.AsksKind(key.Parent) {
				r.found = append(r.found, facts.ValueProblem{Problem: "field-of-scalar", Key: key.Path().Key(), Detail: key.Parent.Path().Key(), Place: place})
				return
			}
		}
	})
}
