package explore

import (
	"slices"
	"sort"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// longReleaseName is built from a team, a stage and a region, as pipelines do. Hardly a release name is longer.
const longReleaseName = "platform-services-production-eu-north1"

// commonNameLength is a length that many release names reach, and unusualNameLength one that few pass.
const (
	commonNameLength  = 25
	unusualNameLength = 30
)

func releaseNameOf(length int) string {
	name := longReleaseName[:length]
	if cut, endsInDash := strings.CutSuffix(name, "-"); endsInDash {
		return cut + "s"
	}
	return name
}

// TryLongNames returns the finding of the shortest release name that is too long for the chart, or nil. It also
// returns the other objects that a long name spoils.
func (e *Explorer) TryLongNames(isNew func(evaluate.Finding) bool) (*Latent, []evaluate.Finding, error) {
	t := &trial{Explorer: e, helm: e.base.Helm}
	spoiled := func(length int) (*evaluate.Result, []evaluate.Finding) {
		r := t.evaluate(e.caseOf(Variant{releaseName: releaseNameOf(length)}).WithoutFollowUp())
		return r, slices.DeleteFunc(slices.Clone(r.Findings), func(f evaluate.Finding) bool {
			return f.Item == nil || e.evaluator.StaysNote(f) || f.Unknown || f.DeclaredOnly || !isNew(f) || e.chart.IsForeignFile(f.Item.File.Path)
		})
	}
	r, found := spoiled(len(longReleaseName))
	if len(found) == 0 {
		return nil, nil, t.err
	}
	known := min(len(e.base.Steps[0].Release.Name), len(longReleaseName)-1)
	longest := known + sort.Search(len(longReleaseName)-known-1, func(more int) bool {
		shorter, fewer := spoiled(known + 1 + more)
		if len(fewer) > 0 {
			r, found = shorter, fewer
		}
		return len(fewer) > 0
	})
	// Whoever has so long a name is told by Helm, unless the fault is a silent one.
	if longest >= unusualNameLength && (found[0].Severity == model.Error || len(found[0].Related) == 0) {
		return nil, nil, t.err
	}
	return &Latent{Result: r, Finding: found[0], IsMinor: longest >= commonNameLength, LongestName: longest}, found[1:], t.err
}

// TrySecondRelease installs the chart once more under another name. It returns the objects that both releases claim, if
// those are so few that the chart is evidently meant to be installed twice.
func (e *Explorer) TrySecondRelease() (*evaluate.Result, []evaluate.Finding, error) {
	const fewestForEach = 4
	first := e.base.Steps[0].Release.Name
	own := slices.DeleteFunc(slices.Clone(e.base.Cluster.Items()), func(item *timeline.Item) bool { return item.Step != 0 || item.Phase != timeline.PhaseRegular })
	fixed := slices.DeleteFunc(slices.Clone(own), func(item *timeline.Item) bool { return strings.Contains(item.Name, first) })
	// A cluster has room for only one of a chart that extends its API or runs on each node.
	if len(fixed) == 0 || len(fixed)*fewestForEach > len(own) || slices.ContainsFunc(e.base.Cluster.Items(), func(item *timeline.Item) bool {
		return slices.Contains([]string{"CustomResourceDefinition", "APIService", "CSIDriver", "DaemonSet", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"}, item.Kind)
	}) {
		return nil, nil, nil
	}
	c := e.caseOf(Variant{})
	second := *c.Last()
	second.Name, c.FollowUp = "other", false
	c.Releases = append(c.Releases, second)
	r, err := e.evaluator.Evaluate(c, e.base.Helm)
	if err != nil {
		return nil, nil, err
	}
	return r, slices.DeleteFunc(slices.Clone(r.Findings), func(f evaluate.Finding) bool {
		if f.Item == nil || f.Step == 0 || f.Unknown || e.chart.IsForeignFile(f.Item.File.Path) ||
			!slices.ContainsFunc(r.Facts.Collisions, func(c facts.Collision) bool { return c.Object == f.Object && c.Owner == "other" }) {
			return true
		}
		// A name that comes from the values is the user's to change.
		origin, _ := e.evaluator.Locator.OriginOf(r.Steps[1].Rendered, f.Item, model.Path{"metadata", "name"})
		return len(origin.Values) > 0 || e.base.Find(f.Identity) != nil
	}), nil
}
