package review

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// Scope says whose keys are reviewed.
type Scope uint8

// The scopes, each of which includes those before it.
const (
	// Templates covers only what a template does wrong, whoever set the key.
	Templates Scope = iota
	// Given also covers the keys that the user sets.
	Given
	// Defaults also covers the chart's own values.yaml.
	Defaults
	// Chart also covers what only the chart's maintainer can act on, and no render shows.
	Chart
)

type reviewer struct {
	rendered *render.Rendered
	prepared *render.Prepared
	files    []timeline.File
	previous *render.Chart
	locator  *locate.Locator
	usage    *usage
	found    []facts.ValueProblem
}

// Values returns the problems with the values of a successful render, sorted by problem and key. files are the
// render's parsed files, and previous is the chart that this one replaces, or nil.
// Unused defaults share one problem, but for those that isIgnored picks.
func Values(rendered *render.Rendered, files []timeline.File, previous *render.Chart, scope Scope, locator *locate.Locator, isIgnored func(model.ValueSource) bool) []facts.ValueProblem {
	r := &reviewer{rendered: rendered, prepared: rendered.Prepared, files: files, previous: previous, locator: locator}
	r.checkSwallowed()
	r.checkSwallowedZero(scope >= Given)
	r.checkGoSyntax()
	if scope >= Given {
		for _, file := range r.prepared.Overrides.Files() {
			r.checkRepeated(file, true)
		}
		r.checkGiven(r.prepared.Given, nil)
		r.checkPrinted(r.prepared.Given, true)
		r.checkUnread()
		r.checkLostSubchartKeys()
		r.checkMistakes(scope == Chart)
		r.checkConditions()
	}
	if own := r.prepared.DefaultsFiles()[0]; scope >= Defaults {
		r.checkRepeated(own.File, false)
		r.checkPrinted(r.prepared.Values, false)
	}
	if scope == Chart {
		r.checkSlips()
		r.checkRemoved()
		r.checkNewlyRefused()
		r.checkPullSecrets()
		r.checkOwnNamespace()
		r.checkFixedPorts()
		r.checkClosedMaps()
		r.checkUnusedDefaults(isIgnored)
		r.checkOtherCase()
		r.checkUndefinedReads()
		r.checkFieldsOfScalars()
		r.checkUndefinedGates()
	}
	// That a toggle is unread says less than the line that passes it over.
	passedOver := map[string]bool{}
	for _, p := range r.found {
		passedOver[p.Key] = passedOver[p.Key] || p.Problem == string(outline.BareTest) || p.Problem == "dead-condition"
	}
	r.found = slices.DeleteFunc(r.found, func(p facts.ValueProblem) bool { return p.Problem == "unread" && p.ByUser && passedOver[p.Key] })
	slices.SortStableFunc(r.found, func(a, b facts.ValueProblem) int {
		return cmp.Or(strings.Compare(a.Problem, b.Problem), strings.Compare(a.Key, b.Key))
	})
	return r.found
}

// Unrendered returns what reading the templates shows of a chart that does not render, away from the lines that fail.
func Unrendered(rendered *render.Rendered, scope Scope, locator *locate.Locator) []facts.ValueProblem {
	if scope != Chart || rendered.Prepared == nil || slices.ContainsFunc(rendered.Faults, func(fault render.Fault) bool {
		return fault.Kind != model.FaultExecution && !fault.Kind.Deliberate()
	}) {
		return nil
	}
	r := &reviewer{rendered: rendered, prepared: rendered.Prepared, locator: locator}
	r.checkMistakes(true)
	r.checkSlips()
	if len(r.prepared.Chart.Unvendored()) == 0 {
		own := r.prepared.DefaultsFiles()[0]
		r.checkMisspeltReads(r.unusedIn(own))
	}
	return slices.DeleteFunc(r.found, func(p facts.ValueProblem) bool {
		return slices.ContainsFunc(rendered.Faults, func(fault render.Fault) bool {
			return fault.Location.File == p.Place.File && fault.Location.Line == p.Place.Line
		})
	})
}

// hasProblem reports whether a problem with a key has been found already.
func (r *reviewer) hasProblem(key model.Path) bool {
	name := key.Key()
	return slices.ContainsFunc(r.found, func(p facts.ValueProblem) bool { return p.Key == name })
}

// add records a problem at the place that sets the key or, for a flag, at the chart's values.yaml.
func (r *reviewer) add(problem string, key model.Path, detail string) *facts.ValueProblem {
	location := r.locator.Value(r.prepared, key).Location
	_, byUser := key.Lookup(r.prepared.Given)
	r.found = append(r.found, facts.ValueProblem{
		Problem: problem, Key: key.Key(), ByUser: byUser, Detail: detail,
		Place: facts.Place{File: cmp.Or(location.File, r.prepared.DefaultsFiles()[0].File.Path, r.prepared.Chart.Path), Line: location.Line},
	})
	return &r.found[len(r.found)-1]
}

// checkRepeated finds the keys that a values file has twice, where the later one discards something.
func (r *reviewer) checkRepeated(file model.File, byUser bool) {
	for _, repeat := range r.locator.Tree(file.Data).Repeats() {
		// Who generates values may well repeat a key to override it.
		if repeat.Loses && (file.Origins == nil || file.OriginOf(repeat.Line).Verbatim) {
			first, last := file.Locate(repeat.First), file.Locate(repeat.Line)
			r.found = append(r.found, facts.ValueProblem{
				Problem: "repeated", Key: repeat.Path.Key(), ByUser: byUser,
				Place: facts.Place{File: last.File, Line: last.Line}, Detail: strconv.Itoa(first.Line),
			})
		}
	}
}
