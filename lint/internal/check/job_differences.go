package check

import (
	"fmt"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/analyze"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// noteDifferences compares what each declared Helm does with a scenario with what the next does.
func (c *checker) noteDifferences(outcomes []*outcome) error {
	for i := 1; i < len(outcomes); i++ {
		from, to := outcomes[i-1], outcomes[i]
		if from.plan == to.plan || from.failed() || to.failed() {
			continue
		}
		if err := c.noteManifests(from, to); err != nil {
			return err
		}
		if item, configuration := analyze.NewlyIntercepted(from.plan, to.plan); item != nil {
			difference := facts.Difference{
				Kind: "order", Object: []facts.Ref{item.Ref()}, Path: model.Path{"kind"}, From: from.helm.String(), To: to.helm.String(),
				Detail: fmt.Sprintf("%s %q is applied before %s %q, which intercepts it,", item.Kind, item.Name, configuration.Kind, configuration.Name),
			}
			if err := c.enterDifference(to, difference, rangesWith(helmver.WebhooksBeforeCustomKinds, to.helm)); err != nil {
				return err
			}
		}
	}
	return nil
}

// rangesWith lists the releases that are on the same side of a change as helm.
func rangesWith(trait helmver.Traits, helm helmver.Version) []string {
	return helmver.Ranges(func(other helmver.Version) bool { return other.Agrees(helm, trait) })
}

func (c *checker) noteManifests(from, to *outcome) error {
	item, path := firstDifference(from, to)
	if item == nil {
		return nil
	}
	trait, found, err := c.blame(to.scenario, from, to, func(o *outcome) bool {
		differing, _ := firstDifference(from, o)
		return differing != nil
	})
	if err != nil {
		return err
	}
	difference := facts.Difference{
		Kind: "manifest", Object: []facts.Ref{item.Ref()}, Path: path, From: from.helm.String(), To: to.helm.String(),
		Detail: fmt.Sprintf("%s %q", item.Kind, item.Name), Cause: "the chart depends on the release's version, or on several changes at once",
	}
	if len(path) > 0 {
		difference.Detail = path.Field() + " of " + difference.Detail
	}
	releases := []string{to.helm.String()}
	if found {
		difference.Cause, releases = causeOf(trait, "").Message, rangesWith(trait, to.helm)
	}
	if to.plan.Item(item.Ref().ID) != item {
		to = from
	}
	return c.enterDifference(to, difference, releases)
}

// firstDifference returns an item that one outcome's declared steps have and the other's have not, or not alike.
func firstDifference(from, to *outcome) (*timeline.Item, model.Path) {
	if from.rendering == to.rendering {
		return nil, nil
	}
	declared := func(o *outcome) []*timeline.Item {
		return slices.DeleteFunc(slices.Clone(o.plan.Items()), func(item *timeline.Item) bool { return !o.steps[item.Step].Declared })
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
		twins := others[placeOf(item)]
		if len(twins) == 0 {
			return item, nil
		}
		others[placeOf(item)] = twins[1:]
		if twins[0].Object != item.Object {
			if path, differs := manifest.FirstDifference(item.Body, item.Body, twins[0].Body); differs {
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
