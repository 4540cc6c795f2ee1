package analyze

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// MayHaveImmutableVersion reports whether an object has an immutable field in which charts tend to put their version,
// such as a selector. Only then is it worth rendering the chart's next version to compare.
func MayHaveImmutableVersion(o *manifest.Object) bool {
	// A hook of Argo CD is made anew at each sync, and its chart is not meant for `helm upgrade`.
	return o.Workload != nil && o.Kind != "CronJob" && !o.Get("metadata", "annotations", "argocd.argoproj.io/hook").Set() || o.Body["immutable"] == true
}

// addRefusedUpdate adds what the server refuses when an upgrade updates an object, or when the chart's next version would.
func (a *analyzer) addRefusedUpdate(item *timeline.Item) {
	// An object that is rendered twice has no one version to compare.
	if item.Previous == nil || item.IsRecreated() || item.Next != nil && item.Next.Run == item.Run {
		return
	}
	updated := nextVersionOf(item)
	// A hook may delete the object first, which is the usual way around an immutable field.
	if updated == nil || updated == item.Previous.Object || a.MayHave(item.Key(), item.Run.Begin, item.AppliedAt, "delete", "replace") {
		return
	}
	refusal := a.Server.Update(item.Previous.Object, updated, a.definitionOf(item), a.updateMethod(item))
	for _, c := range refusal.Changes {
		if item.KeepsLiveValue(c.At) {
			continue
		}
		a.found.Changes = append(a.found.Changes, facts.Change{
			Object: item.Ref(), Step: item.Run.Info, Path: c.At, Immutable: c.Field.Field(), Field: c.At.Field(), Detail: c.Detail,
			Expires: item.Previous.Get("spec", "ttlSecondsAfterFinished").Set(),
		})
	}
	for _, v := range refusal.Leftovers {
		// That one is in SwitchesToRecreate.
		if !item.Is("Deployment") || v.Path.Field() != "spec.strategy.rollingUpdate" {
			a.addViolation(item, v)
		}
	}
}

func (a *analyzer) updateMethod(item *timeline.Item) apiserver.Method {
	switch {
	case item.Previous.Phase != timeline.PhaseRegular, item.Phase == timeline.PhaseCRDs:
		return apiserver.Adopt
	// In what the added upgrade can change the two ways agree, and a patch is cheaper to work out.
	case item.Run.Declared && item.StepFacts().ServerSide:
		return apiserver.Apply
	}
	return apiserver.Patch
}

// nextVersionOf returns the item's object as the chart's next version renders it, if that was tried, or else as it is.
// It returns nil if the next version gives it another name, and so makes another object.
func nextVersionOf(item *timeline.Item) *manifest.Object {
	at, rendered := slices.BinarySearchFunc(item.Run.Next, item.File.Name, func(f timeline.File, name string) int { return strings.Compare(f.Name, name) })
	if !rendered || !MayHaveImmutableVersion(item.Object) {
		return item.Object
	}
	next := item.Run.NewItems(item.Run.Next[at:at+1], timeline.PhaseRegular, func(o *manifest.Object) bool {
		return o.Kind == item.Kind && o.Name == item.Name && o.Namespace == item.Object.Namespace
	})
	if len(next) == 0 {
		return nil
	}
	return next[0].Object
}

// addConflicts adds the fields for which a server-side apply is refused, since another manager has them.
func (a *analyzer) addConflicts(item *timeline.Item) {
	if item.Phase != timeline.PhaseRegular || item.Run.Release.ForcesConflicts || !item.Run.Info.ServerSide {
		return
	}
	for _, taken := range a.TakenFields(item) {
		a.found.Conflicts = append(a.found.Conflicts, facts.Conflict{
			Object: item.Ref(), Step: item.Run.Info, Path: taken.Path, Field: taken.Path.Field(), Manager: taken.Manager, By: refs(taken.By), Certain: taken.Certain,
		})
	}
}
