package analyze

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

const claimKind = "PersistentVolumeClaim"

// addDeletion adds a deletion by Helm or by a hook that takes data with it, cannot finish, or undoes a hook's work.
func (a *analyzer) addDeletion(d timeline.Deletion) {
	item := d.Item
	// Another deployer's hooks go as a matter of course.
	if d.Run.Release.Deployer != model.Helm && d.By != nil && d.Cause != timeline.Scripted || item.Phase == timeline.PhaseExisting && d.By == nil {
		return
	}
	if item.Is("StatefulSet") && d.Cause == timeline.LeftManifest && len(item.Workload.ClaimTemplates) > 0 {
		if next := successor(item, d.Run); next != nil && len(next.Workload.ClaimTemplates) > 0 {
			a.found.Deletions = append(a.found.Deletions, facts.Deletion{Object: next.Ref(), Step: d.Run.Info, Deleted: item.Ref(), Cause: "unmounted", Replaced: true})
		}
		return
	}
	holders := a.Holders(d)
	holdsData := item.Is(claimKind) || item.Is("Namespace") || item.Is("CustomResourceDefinition")
	// Deleting is what an uninstall, a script and the removal of a manifest are for, unless it cannot finish or takes
	// the objects of others with it.
	contents := a.Contents(d)
	isMeant := d.Cause == timeline.Uninstalled || d.Cause == timeline.Scripted || d.Run.Info.Action == "uninstall" || d.Run.Release.IsPlain()
	if isMeant && d.Run.Release.Change != "" && d.Run.Declared && d.By == nil {
		contents = slices.DeleteFunc(contents, func(lost *timeline.Item) bool {
			left := a.LiveAt(lost.Key(), math.MaxInt)
			return left == nil || left.Phase != timeline.PhaseRegular || left.Run.Later != nil || left.Run.SameRelease(d.Run) && left.Run != d.Run
		})
		isMeant = len(contents) == 0
	}
	isRemoved := d.Run.Release.Change == model.Removed && d.Cause == timeline.Uninstalled
	if isRemoved && (item.Is(claimKind) || d.Run.Release.IsReplaced && len(contents) > 0) {
		isMeant = false
	}
	if isPrunedHook := d.Cause == timeline.LeftManifest && item.IsHook(); len(holders) == 0 && !isPrunedHook && (!holdsData || isMeant) {
		return
	}
	deletion := facts.Deletion{
		Step: d.Run.Info, Deleted: item.Ref(), Cause: string(d.Cause), Awaited: d.Awaited,
		Holders: refs(holders...), Contents: refs(contents...), Retained: item.Is(claimKind) && a.isRetained(item),
		Needed: slices.ContainsFunc(d.Run.Items, func(w *timeline.Item) bool {
			return w.Workload != nil && w.Namespace == item.Namespace && w.StartsPods() && w.PodsStartAt() >= d.At && w.Workload.Refers(item.Kind, item.Name)
		}),
	}
	if d.Run.Release.IsReplaced && d.Cause == timeline.Uninstalled {
		deletion.Cause = "renamed"
	}
	at := d.By
	if d.Cause == timeline.LeftManifest && !item.IsHook() {
		at = successor(item, d.Run)
		deletion.Replaced = at != nil
	}
	if at = cmp.Or(at, item); at.Run != d.Run {
		at = d.Run.Mention(at)
	}
	deletion.Object = at.Ref()
	a.found.Deletions = append(a.found.Deletions, deletion)
}

// successor returns the new object of a run that takes the place of one of the same kind, or nil.
func successor(old *timeline.Item, run *timeline.Run) *timeline.Item {
	if old.Is("CustomResourceDefinition") {
		moved := run.NewItems(run.CRDs, timeline.PhaseCRDs, func(o *manifest.Object) bool { return o.Is(old.Kind) && o.Name == old.Name })
		return append(moved, nil)[0]
	}
	var added []*timeline.Item
	for _, item := range run.OfKind(old.Kind) {
		if item.Previous == nil && item.Phase == timeline.PhaseRegular {
			added = append(added, item)
		}
	}
	if at := slices.IndexFunc(added, func(item *timeline.Item) bool { return item.File.Name == old.File.Name && !item.HasSiblings() }); at >= 0 {
		return added[at]
	}
	if len(added) == 1 {
		return added[0]
	}
	return nil
}

// isRetained reports whether a claim's volume is known to stay when the claim is deleted. One that was made by hand does.
func (a *analyzer) isRetained(claim *timeline.Item) bool {
	class := a.LiveAt(timeline.BuiltInKey("StorageClass", "", claim.Get("spec", "storageClassName").Text()), claim.Run.End)
	return a.describeClaim(claim, claim.Get()).Class == "static" || class != nil && class.Get("reclaimPolicy").Text() == "Retain"
}

// addUnmounted adds a claim that stays, while the new pods get an empty volume where the old ones had it.
func (a *analyzer) addUnmounted(item *timeline.Item) {
	previous := predecessor(item)
	if previous == nil || previous.Workload == nil || item.Workload.RunsToCompletion {
		return
	}
	claimOf := func(volume manifest.Field) timeline.ObjectKey {
		return timeline.BuiltInKey(claimKind, item.Namespace, volume.Get("persistentVolumeClaim", "claimName").Text())
	}
	before, after := volumesByPath(previous), volumesByPath(item)
	for _, path := range slices.Sorted(maps.Keys(before)) {
		old, replacement := claimOf(before[path]), a.LiveAt(claimOf(after[path]), item.Run.End)
		// A path that is mounted, and has no volume of the pod, has a new claim from a template.
		volume, isMounted := after[path]
		isEmpty := slices.Contains(volume.Keys(), "emptyDir") || isMounted && !volume.Set() && len(item.Workload.ClaimTemplates) > 0 ||
			replacement != nil && replacement.Run == item.Run && replacement.Previous == nil && !replacement.Get("spec", "dataSource").Set() && !a.isRetained(replacement)
		isDeleted := a.LiveAt(old, item.Run.Begin) != nil && a.LiveAt(old, item.Run.End) == nil
		if old.Name != "" && old != claimOf(after[path]) && isEmpty && !isDeleted {
			deleted := facts.Ref{Kind: claimKind, Namespace: old.Namespace, Name: old.Name}
			a.found.Deletions = append(a.found.Deletions, facts.Deletion{Object: item.Ref(), Step: item.Run.Info, Deleted: deleted, Cause: "unmounted"})
			return
		}
	}
}

// predecessor returns the last version of a workload, which may be of another kind.
func predecessor(item *timeline.Item) *timeline.Item {
	if earlier := item.Run.Earlier; item.Previous == nil && earlier != nil {
		if at := slices.IndexFunc(earlier.Items, func(old *timeline.Item) bool {
			return old.Workload != nil && old.Name == item.Name && !old.IsLiveAt(item.Run.End)
		}); at >= 0 {
			return earlier.Items[at]
		}
	}
	return item.Previous
}

// volumesByPath returns the volumes of a workload by where its containers mount them.
func volumesByPath(item *timeline.Item) map[string]manifest.Field {
	volumes := map[string]manifest.Field{}
	for _, container := range item.Workload.Spec.Get("containers").Items() {
		for _, mount := range container.Get("volumeMounts").Items() {
			volumes[mount.Get("mountPath").Text()] = item.Workload.Volume(mount.Get("name").Text())
		}
	}
	return volumes
}
