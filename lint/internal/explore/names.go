package explore

import (
	"slices"
	"sort"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// longReleaseName is built from a team and a stage, as pipelines do. Few release names are longer.
const longReleaseName = "platform-services-preview"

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
			return f.Item == nil || f.Severity == model.Note || f.Unknown || f.DeclaredOnly || !isNew(f) || e.chart.IsForeignFile(f.Item.File.Path)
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
	return &Latent{Result: r, Finding: found[0], LongestName: longest}, found[1:], t.err
}
