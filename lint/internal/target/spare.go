package target

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/deployer"
)

// markSpareCharts finds the charts that a GitOps repository keeps and does not deploy. A repository counts as one if it
// has at least as many releases as such charts, so that one sample beside a collection of charts changes nothing.
// Where a deployment cannot be followed, any chart may be its own.
func (s *Selector) markSpareCharts(charts, stacks []Target) {
	isUnfollowed := func(spot deployer.BlindSpot) bool {
		return spot.Kind != deployer.Stray && spot.Kind != deployer.SwitchedOff
	}
	releases, isUsed := 0, map[string]bool{}
	for _, t := range stacks {
		releases += len(t.Releases)
		for _, release := range t.Job.Releases {
			isUsed[release.Chart] = true
		}
	}
	var spare []*Target
	for i, t := range charts {
		mayBeDeployed := func(spot deployer.BlindSpot) bool { return isUnfollowed(spot) && spot.MayRead(s.files.Abs(t.Path)) }
		isHidden := slices.ContainsFunc(s.found.BlindSpots, mayBeDeployed) ||
			slices.ContainsFunc(stacks, func(stack Target) bool { return slices.ContainsFunc(stack.visibility.BlindSpots, mayBeDeployed) })
		if t.IsFound && !isUsed[t.Path] && !isHidden && len(t.Job.ValueSets) == 0 && !slices.Contains(s.found.EntryCharts, t.Path) {
			spare = append(spare, &charts[i])
		}
	}
	for _, t := range spare {
		t.IsSpare = releases >= len(spare)
	}
}
