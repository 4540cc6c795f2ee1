package cluster

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// Collision is an object that is applied while one of its name exists, and that is no update of it by the same release.
type Collision struct {
	Item, Existing *timeline.Item
	// InEarlierRevision is set if Item is no hook, and an earlier step of its release has applied the object too.
	InEarlierRevision bool
	// Refused is set if Helm stops before it applies anything, because the object is not marked as the release's.
	Refused bool
}

// Owner is a release of Helm.
type Owner struct{ Name, Namespace string }

// OwnerOf returns the release whose marks an object bears, or none. Helm marks only regular objects.
func OwnerOf(item *timeline.Item) Owner {
	if item.Phase == timeline.PhaseRegular && item.Run.Release.Deployer == model.Helm {
		return Owner{item.Run.Release.Name, item.Run.Release.Namespace}
	}
	if item.Labels[manifest.ManagedByLabel] != "Helm" {
		return Owner{}
	}
	return Owner{item.Annotations[manifest.ReleaseNameAnnotation], item.Annotations[manifest.ReleaseNamespaceAnnotation]}
}

// applyOver records that an item is applied while its object exists, as an update or as a collision.
func (s *State) applyOver(item, live *timeline.Item) {
	live.Next = item
	if item.Phase == timeline.PhaseCRDs {
		item.Previous = live
		return
	}
	collision := Collision{Item: item, Existing: live}
	if run := item.Run; item.Phase == timeline.PhaseRegular {
		collision.InEarlierRevision = slices.ContainsFunc(s.versions[item.Key()], func(earlier *timeline.Item) bool {
			return earlier.Run != run && earlier.Phase == timeline.PhaseRegular && run.SameRelease(earlier.Run)
		})
		isOwn := collision.InEarlierRevision && live.Run != run && !live.IsHook() && (live.Phase == timeline.PhaseCRDs || run.SameRelease(live.Run))
		isOwn = isOwn || live.Run.IsRunning() && !run.IsRunning() && !live.IsHook() && run.Release.SharesApplication(&live.Run.Release)
		// Helm checks the owners of the objects that are new to the release once, before the first hook.
		checked := s.LiveAt(item.Key(), run.KindsResolvedAt)
		if isOwn || live.Run != run && (isAppliedByHand(run) || isAppliedByHand(live.Run) && run.Release.Deployer != model.Helm) ||
			(live == checked || live.Phase == timeline.PhaseExisting) && adopts(run, live) {
			item.Previous = live
			return
		}
		collision.Refused = checked != nil && !collision.InEarlierRevision && !adopts(run, checked)
	}
	s.Collisions = append(s.Collisions, collision)
}

// isAppliedByHand reports whether a run stands for the objects beside a tool's first ones. Someone applies those once,
// and the tool may well deploy them too from then on.
func isAppliedByHand(run *timeline.Run) bool {
	return run.Release.Tool != "" && run.Release.IsPlain() && run.Release.Name == ""
}

// adopts reports whether a run takes over an object that its release has not applied as a regular one.
// Two releases that take an object from each other still collide.
func adopts(run *timeline.Run, live *timeline.Item) bool {
	mayBeGivenUp := live.Run.IsRunning() && live.Run.Later != nil
	if run.Release.Deployer != model.Helm || run.Release.TakesOwnership && (live.Phase != timeline.PhaseRegular || live.Run.Release.IsPlain() || mayBeGivenUp) {
		return true
	}
	return OwnerOf(live) == Owner{run.Release.Name, run.Release.Namespace}
}
