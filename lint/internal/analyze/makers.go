package analyze

import (
	"cmp"
	"math"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// secretCreatedBy returns the name of the Secret that the controller of a well-known custom resource creates for it,
// or "".
func secretCreatedBy(item *timeline.Item) string {
	switch item.Kind {
	case "Certificate":
		return item.Get("spec", "secretName").Text()
	case "ExternalSecret":
		return cmp.Or(item.Get("spec", "target", "name").Text(), item.Name)
	case "SealedSecret":
		return item.Name
	}
	return ""
}

// hasGivenUp reports whether a custom resource from before a run is deleted by its end, or makes another Secret, so
// that nothing keeps the old Secret up. In a change, that may also happen in a later run.
func (a *analyzer) hasGivenUp(maker *timeline.Item, run *timeline.Run) bool {
	when := run.End
	if maker.Run.IsRunning() {
		when = math.MaxInt
	}
	last := a.LiveAt(maker.Key(), when)
	isEarlier := maker.Run.IsRunning() || maker.Run.Index < run.Index && run.Declared
	return isEarlier && !maker.IsHook() && (last == nil || secretCreatedBy(last) != secretCreatedBy(maker))
}

// makerOf returns the first custom resource that has made a Secret of a name, or nil.
func (a *analyzer) makerOf(namespace, name string) *timeline.Item {
	for _, other := range a.CustomResources() {
		if other.Namespace == namespace && secretCreatedBy(other) == name {
			return other
		}
	}
	return nil
}

// formerMaker returns the custom resource that made a workload's Secret before a change, under this name or under the
// one that the workload had in the same place, or nil.
func (a *analyzer) formerMaker(item *timeline.Item, reference manifest.Reference) *timeline.Item {
	if reference.Kind != "Secret" || item.Previous == nil || item.Previous.Workload == nil || !item.Run.Declared || a.operatorMayMake(reference.Name) {
		return nil
	}
	for _, old := range item.Previous.Workload.References {
		isReplaced := slices.Equal(old.Path, reference.Path) && !item.Workload.Refers(old.Kind, old.Name)
		if maker := a.makerOf(item.Namespace, old.Name); maker != nil && old.Kind == reference.Kind && (old.Name == reference.Name || isReplaced) {
			return maker
		}
	}
	return nil
}

// addUnmadeSecrets adds the workloads that a change leaves alone, while it takes away what makes their Secrets.
func (a *analyzer) addUnmadeSecrets() {
	for _, maker := range a.CustomResources() {
		name, run := secretCreatedBy(maker), maker.Run.Later
		if name == "" || run == nil || !run.Declared || !a.hasGivenUp(maker, run) || a.LiveAt(timeline.BuiltInKey("Secret", maker.Namespace, name), math.MaxInt) != nil {
			continue
		}
		for _, workload := range a.Workloads() {
			isLeftAlone := workload.Run.IsRunning() || isDescribedEarlier(workload)
			isLast := workload.Run.Declared && workload.DeletedAt == 0 && (workload.Next == nil || !workload.Next.Run.Declared)
			at := slices.IndexFunc(workload.Workload.References, func(r manifest.Reference) bool { return r.Kind == "Secret" && r.Name == name })
			if at < 0 || !isLeftAlone || workload.Namespace != maker.Namespace || !isLast || workload.Is("Job") ||
				a.creatorOf(workload, workload.Workload.References[at]) != nil || a.operatorMayMake(name) {
				continue
			}
			a.found.Needs = append(a.found.Needs, facts.Need{
				Object: run.Mention(workload).Ref(), Step: run.Info, Path: workload.Workload.References[at].Path, Kind: "Secret", Name: name,
				State: needUnmade, Detail: name, Provider: refs(maker), Running: true, AwaitedPods: workload.AwaitedPods(),
			})
		}
	}
}
