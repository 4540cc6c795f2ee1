package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/analyze"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// compareDeclaredVersions compares the result of a case under each declared Helm version with that under the next.
func compareDeclaredVersions(s *session, results []*evaluate.Result) error {
	for i := 1; i < len(results); i++ {
		from, to := results[i-1], results[i]
		if from.Cluster == to.Cluster || from.Failed() || to.Failed() {
			continue
		}
		if err := compareManifests(s, from, to); err != nil {
			return err
		}
		if item, configuration := analyze.NewlyIntercepted(from.Cluster, to.Cluster); item != nil {
			difference := facts.Difference{
				Kind: "order", Object: []facts.Ref{item.Ref()}, Path: model.Path{"kind"}, From: from.Helm.String(), To: to.Helm.String(),
				Detail: fmt.Sprintf("%s %q is applied before %s %q, which intercepts it,", item.Kind, item.Name, configuration.Kind, configuration.Name),
			}
			if err := addDifference(s, to, difference, rangesWith(helmver.WebhooksBeforeCustomKinds, to.Helm)); err != nil {
				return err
			}
		}
	}
	return nil
}

func compareManifests(s *session, from, to *evaluate.Result) error {
	item, path := firstDifference(from, to)
	if item == nil {
		return nil
	}
	trait, err := decidingTrait(s.Evaluator, from, to, func(r *evaluate.Result) bool {
		differing, _ := firstDifference(from, r)
		return differing != nil
	})
	if err != nil {
		return err
	}
	difference := facts.Difference{
		Kind: "manifest", Object: []facts.Ref{item.Ref()}, Path: path, From: from.Helm.String(), To: to.Helm.String(),
		Detail: fmt.Sprintf("%s %q", item.Kind, item.Name), Cause: "the chart depends on Helm's version, or on several changes at once", Code: "version",
	}
	if len(path) > 0 {
		difference.Detail = path.Field() + " of " + difference.Detail
	}
	ranges := []string{to.Helm.String()}
	if trait != 0 {
		difference.Cause, difference.Code, ranges = causeOf(trait, "").Message, helmver.Describe(trait).Code, rangesWith(trait, to.Helm)
	}
	if to.Cluster.Item(item.Ref().ID) != item {
		to = from
	}
	return addDifference(s, to, difference, ranges)
}

// addOldestVersion tells from which Helm version on a case renders, for someone who has declared an older one.
func addOldestVersion(s *session, r *evaluate.Result) error {
	results, err := underEveryVersion(s.Evaluator, r.Case.WithoutFollowUp())
	if err != nil {
		return err
	}
	all := helmver.All()
	oldest := slices.IndexFunc(all, func(helm helmver.Version) bool { return !results[helm].Failed() })
	// A template that does not parse has a finding that names the version already.
	if oldest <= 0 || results[all[oldest-1]].Steps[0].Faults[0].Kind == model.FaultTooNew {
		return nil
	}
	difference, err := oldestVersion(s.Evaluator, results[all[oldest-1]], results[all[oldest]])
	if err != nil {
		return err
	}
	return addDifference(s, r, difference, helmver.Ranges(func(helm helmver.Version) bool { return slices.Index(all, helm) < oldest }))
}

// oldestVersion describes the first Helm version that renders a chart, given the result of the one before it too.
func oldestVersion(e *evaluate.Evaluator, before, first *evaluate.Result) (facts.Difference, error) {
	fault := before.Steps[0].Faults[0]
	difference := facts.Difference{
		Kind: "oldest", From: before.Helm.String(), To: first.Helm.String(),
		Place: facts.Place{File: fault.Location.File, Line: fault.Location.Line},
		Cause: fmt.Sprintf("%s stops at %s", before.Helm, fault.Cause), Code: string(fault.Kind),
	}
	trait, err := decidingTrait(e, before, first, (*evaluate.Result).Failed)
	if trait != 0 && !strings.HasPrefix(fault.Cause, "function ") {
		difference.Cause = "before that, " + helmver.Describe(trait).Without
		difference.Code = helmver.Describe(trait).Code
	}
	return difference, err
}

// addDifference has the rules judge a difference, and collects their findings for some ranges of Helm versions.
func addDifference(s *session, r *evaluate.Result, difference facts.Difference, ranges []string) error {
	findings, err := s.JudgeDifference(r, difference)
	for _, f := range findings {
		s.found.addDeclared(r, f).helmRanges = ranges
	}
	return err
}

// rangesWith lists the versions that are on the same side of a change as helm.
func rangesWith(trait helmver.Traits, helm helmver.Version) []string {
	return helmver.Ranges(func(other helmver.Version) bool { return other.Agrees(helm, trait) })
}

// firstDifference returns an item that one result's declared steps have and the other's have not, or not alike.
func firstDifference(from, to *evaluate.Result) (*timeline.Item, model.Path) {
	if from.SharesRender(to) {
		return nil, nil
	}
	declared := func(r *evaluate.Result) []*timeline.Item {
		return slices.DeleteFunc(slices.Clone(r.Cluster.Items()), func(item *timeline.Item) bool {
			// Helm versions differ in whether they apply a file of crds/ again, but not in its text.
			return !r.Steps[item.Step].Declared || item.Step < r.Case.Installed || item.Phase == timeline.PhaseCRDs
		})
	}
	type place struct {
		step             int
		file, kind, name string
	}
	placeOf := func(item *timeline.Item) place { return place{item.Step, item.File.Name, item.Kind, item.Name} }
	others := map[place][]*timeline.Item{}
	for _, item := range declared(from) {
		others[placeOf(item)] = append(others[placeOf(item)], item)
	}
	for _, item := range declared(to) {
		same := others[placeOf(item)]
		if len(same) == 0 {
			return item, nil
		}
		others[placeOf(item)] = same[1:]
		if same[0].Object != item.Object {
			if path, differs := manifest.FirstDifference(item.Body, item.Body, same[0].Body); differs && !differsHarmlessly(item, same[0], path) {
				return item, path
			}
		}
	}
	for _, item := range declared(from) {
		if len(others[placeOf(item)]) > 0 {
			return item, nil
		}
	}
	return nil, nil
}

// idle matches a checksum, and what a program that reads a file passes over: a key that is null, and the white space at the end.
var idle = lazy.Regexp(`(?m)^[0-9a-f]{64}$|^ *[\w.-]+: null\n`)

// differsHarmlessly reports whether a text of two objects differs only in what is idle.
func differsHarmlessly(a, b *timeline.Item, path model.Path) bool {
	one, other := a.Get(path...).Text(), b.Get(path...).Text()
	isText := a.Is("ConfigMap") && strings.Contains(strings.TrimSpace(one+other), "\n") || checksum().MatchString(one)
	return isText && strings.TrimSpace(idle().ReplaceAllString(one+"\n", "")) == strings.TrimSpace(idle().ReplaceAllString(other+"\n", ""))
}
