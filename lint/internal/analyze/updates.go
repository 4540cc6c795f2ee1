package analyze

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// MayHaveImmutableVersion reports whether an object has an immutable field in which charts tend to put their version,
// such as a selector. Only then is it worth rendering the chart's next version to compare.
func MayHaveImmutableVersion(o *manifest.Object) bool {
	// A hook of Argo CD is made anew at each sync, and its chart is not meant for `helm upgrade`.
	return o.Workload != nil && o.Kind != "CronJob" && !o.Get("metadata", "annotations", "argocd.argoproj.io/hook").Set() || o.Body["immutable"] == true
}

// MayBeChangedByOthers reports whether an object may fail an upgrade that changes nothing, since the cluster or a
// controller writes to it too.
func MayBeChangedByOthers(o *manifest.Object) bool {
	_, isBlank := cluster.BlankEntry(o)
	return isBlank || cluster.HasNullData(o) || apiserver.IsFilledIn(o) || o.Body["aggregationRule"] != nil || o.Body["webhooks"] != nil ||
		o.Kind == "HorizontalPodAutoscaler" || o.Kind == "ScaledObject" || o.Kind == "APIService"
}

// addRefusedUpdate adds what the server refuses when an upgrade updates an object, or when the chart's next version would.
func (a *analyzer) addRefusedUpdate(item, previous *timeline.Item) {
	changes, leftovers := a.refusedUpdate(item, previous)
	a.found.Changes = append(a.found.Changes, changes...)
	for _, v := range leftovers {
		// That one is in SwitchesToRecreate.
		if !item.Is("Deployment") || v.Path.Field() != "spec.strategy.rollingUpdate" {
			a.addViolation(item, v)
		}
	}
}

func (a *analyzer) refusedUpdate(item, previous *timeline.Item) (changes []facts.Change, leftovers []apiserver.Violation) {
	// An object that is rendered twice has no one version to compare.
	if previous == nil || item.IsRecreated() || item.Next != nil && item.Next.Run == item.Run {
		return nil, nil
	}
	updated, isReplaced := nextVersionOf(item), item.IsReplaced()
	isUndone := isReplaced || item.Run.Release.Deployer == model.Helm && !item.Run.Info.ServerSide && apiserver.BlanksFilledField(item.Object)
	// A hook may delete the object first, which is the usual way around an immutable field.
	if updated == nil || updated == previous.Object && !isUndone || a.MayHave(item.Key(), item.Run.Begin, item.AppliedAt, "delete", "replace") {
		return nil, nil
	}
	expires := previous.Get("spec", "ttlSecondsAfterFinished").Set()
	refusal := a.Server.Update(previous.Object, updated, a.definitionOf(item), updateMethod(item, previous))
	if isReplaced && apiserver.IsFilledIn(item.Object) && len(refusal.Changes) == 0 {
		if whole := a.Server.Update(previous.Object, updated, nil, apiserver.Replace); len(whole.Changes)+len(whole.Leftovers) > 0 {
			return []facts.Change{{Object: item.Ref(), Step: item.Run.Info, Path: model.Path{"kind"}, Immutable: "spec", Field: "spec", Expires: expires, Replaced: true}}, nil
		}
	}
	for _, c := range refusal.Changes {
		if !item.KeepsLiveValue(c.At) {
			changes = append(changes, facts.Change{
				Object: item.Ref(), Step: item.Run.Info, Path: c.At, Immutable: c.Field.Field(), Field: c.At.Field(), Detail: c.Detail, Expires: expires,
			})
		}
	}
	if isReplaced {
		return changes, nil
	}
	return changes, refusal.Leftovers
}

func updateMethod(item, previous *timeline.Item) apiserver.Method {
	switch {
	case previous.Phase != timeline.PhaseRegular && !item.IsHook(), item.Phase == timeline.PhaseCRDs:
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

// addReset adds a Secret or a ConfigMap that an upgrade blanks again, after a controller of its release has filled it.
func (a *analyzer) addReset(item *timeline.Item) {
	if item.Previous == nil || item.Phase != timeline.PhaseRegular || item.File.LooksUp || item.Run.Release.Deployer == model.Kubectl || item.Data() == nil {
		return
	}
	blank, isBlank := cluster.BlankEntry(item.Object)
	isServerSide := item.StepFacts().ServerSide
	// Without force, a server-side apply has a conflict instead. It takes a null for no statement at all.
	if isBlank = isBlank && (!isServerSide || item.Run.Release.ForcesConflicts); !isBlank {
		blank = item.Get("data")
		isBlank = cluster.HasNullData(item.Object) && !isServerSide || item.IsReplaced() && len(item.Data()) == 0
	}
	if !isBlank || item.KeepsLiveValue(blank.Path) {
		return
	}
	if filler := a.Filler(item); filler != nil {
		a.found.Resets = append(a.found.Resets, facts.Conflict{
			Object: item.Ref(), Step: item.Run.Info, Path: blank.Path, Field: blank.Path.Field(), Manager: "controller", By: refs(filler),
		})
	}
}
