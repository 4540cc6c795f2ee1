package analyze

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// workloadsMounting returns the workloads, of any step, that mount a claim.
func (a *analyzer) workloadsMounting(claim *timeline.Item) []*timeline.Item {
	var workloads []*timeline.Item
	for _, workload := range a.Workloads() {
		if workload.Namespace == claim.Namespace && refersTo(workload, manifest.Reference{Kind: claim.Kind, Name: claim.Name}) {
			workloads = append(workloads, workload)
		}
	}
	return workloads
}

func (a *analyzer) addClaim(item *timeline.Item) {
	if item.Previous != nil {
		return
	}
	claim := a.describeClaim(item, item.Get())
	claim.Awaited = item.Run.Info.Wait == timeline.WaitHealth || item.ReadyBy != 0
	deadline := cmp.Or(item.ReadyBy, item.Run.End)
	for _, workload := range a.workloadsMounting(item) {
		switch {
		case workload.Unchanged():
		case workload.StartsPods() && (workload.AppliedAt < deadline || workload.Run.UnorderedWith(item.Run)):
			claim.Running = append(claim.Running, workload.Ref())
		default:
			claim.Idle = append(claim.Idle, workload.Ref())
		}
	}
	claim.InUseBy = a.usersAtDeletion(item)
	// An operator's pods mount the claims that its custom resource names.
	for _, other := range item.Run.Items {
		if len(claim.Running) == 0 && !other.BuiltIn() && other.Words()[item.Name] {
			claim.Running = append(claim.Running, other.Ref())
		}
	}
	a.found.Claims = append(a.found.Claims, claim)
}

// usersAtDeletion returns the workloads that have a claim mounted when Helm deletes it to create it again as a hook.
func (a *analyzer) usersAtDeletion(claim *timeline.Item) []facts.Ref {
	if claim.Phase == timeline.PhaseRegular || claim.Run.Info.Deployer != "helm" || !claim.HasDeletePolicy(manifest.BeforeCreation) {
		return nil
	}
	// The deletion has the moment just before the creation.
	if a.LiveAt(claim.Key(), claim.AppliedAt-1) == nil {
		return nil
	}
	var users []facts.Ref
	for _, workload := range a.workloadsMounting(claim) {
		if !workload.Workload.RunsToCompletion && workload.StartsPods() && workload.IsLiveAt(claim.AppliedAt) {
			users = append(users, workload.Ref())
		}
	}
	return users
}

func (a *analyzer) addClaimTemplates(item *timeline.Item) {
	if item.Kind != "StatefulSet" || item.Previous != nil || !item.StartsPods() {
		return
	}
	for _, template := range item.Get("spec", "volumeClaimTemplates").Items() {
		claim := a.describeClaim(item, template)
		claim.Running = []facts.Ref{item.Ref()}
		a.found.Claims = append(a.found.Claims, claim)
	}
}

func (a *analyzer) describeClaim(item *timeline.Item, body manifest.Field) facts.Claim {
	claim := facts.Claim{Object: item.Ref(), Step: item.Run.Info, Path: body.Get("spec").Path, Class: "default"}
	class := body.Get("spec", "storageClassName")
	if legacy := body.Get("metadata", "annotations", "volume.beta.kubernetes.io/storage-class"); legacy.Set() {
		class = legacy
	}
	if class.Set() {
		claim.Class = "named"
	}
	if class.Value == "" || body.Get("spec", "volumeName").Text() != "" || body.Get("spec", "selector").Set() {
		claim.Class = "static"
	}
	for _, other := range slices.Concat(a.OfKind("PersistentVolume"), a.OfKind("StorageClass")) {
		switch {
		case other.AppliedAt > item.Run.End:
		case other.Is("PersistentVolume") && other.Get("spec", "storageClassName").Text() == class.Text():
			claim.Class = "static"
		case other.Is("StorageClass") && (other.Name == class.Text() || !class.Set() && other.Annotations["storageclass.kubernetes.io/is-default-class"] == "true"):
			claim.Binding = cmp.Or(other.Get("volumeBindingMode").Text(), "Immediate")
		}
	}
	return claim
}

// exclusiveClaims returns the claims of a workload that only one node or one pod may mount.
func (a *analyzer) exclusiveClaims(item *timeline.Item) []facts.MountedClaim {
	var mounted []facts.MountedClaim
	for _, reference := range item.Workload.References {
		if reference.Kind != "PersistentVolumeClaim" {
			continue
		}
		if claim := a.LiveAt(timeline.BuiltInKey(reference.Kind, item.Namespace, reference.Name), item.Run.End); claim != nil {
			if modes := claim.Get("spec", "accessModes").List(); len(modes) == 1 && (modes[0] == "ReadWriteOnce" || modes[0] == "ReadWriteOncePod") {
				mounted = append(mounted, facts.MountedClaim{Claim: claim.Ref(), Path: reference.Path, Mode: modes[0]})
			}
		}
	}
	return mounted
}
