package analyze

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// addDrift adds an object that Argo CD renders otherwise each time, although nothing has changed.
func (a *analyzer) addDrift(item *timeline.Item) {
	if item.Run.Declared || item.Run.Release.Deployer != model.ArgoCD || item.Phase != timeline.PhaseRegular || item.Previous == nil || item.Unchanged() {
		return
	}
	path, differs := manifest.FirstDifference(item.Previous.Body, item.Previous.Body, item.Body)
	stored := slices.Clone(path)
	if differs && stored[0] == "stringData" {
		stored[0] = "data"
	}
	if differs && !item.IsIgnored(path) && !item.IsIgnored(stored) {
		a.found.Drifts = append(a.found.Drifts, facts.Drift{Object: item.Ref(), Cause: "random", Path: path, Field: path.Field()})
	}
}

// addUnsynced adds the first hook of each Application that has only hooks, and that nobody syncs by hand.
func (a *analyzer) addUnsynced() {
	for _, run := range a.Runs() {
		if !run.Release.SyncsByItself || run.Release.HasOtherSources || !run.Declared || run.IsRunning() || run.Partial || len(run.Items) == 0 {
			continue
		}
		if !slices.ContainsFunc(run.Items, func(item *timeline.Item) bool { return !item.IsHook() }) {
			a.found.Drifts = append(a.found.Drifts, facts.Drift{Object: run.Items[0].Ref(), Cause: "only-hooks", Path: model.Path{"metadata", "annotations"}})
		}
	}
}
