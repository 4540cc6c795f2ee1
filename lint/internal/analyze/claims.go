package analyze

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

func (a *analyzer) addClaim(item *timeline.Item) {
	if item.Previous != nil {
		return
	}
	claim := a.describeClaim(item, item.Get())
	claim.Awaited = item.Run.Info.Wait == timeline.WaitHealth || item.ReadyBy != 0
	deadline := cmp.Or(item.ReadyBy, item.Run.End)
	for _, workload := range a.WorkloadsMounting(item) {
		switch {
		case workload.Unchanged():
		case workload.StartsPods() && (workload.AppliedAt < deadline || workload.Run.UnorderedWith(item.Run)):
			claim.Running = append(claim.Running, workload.Ref())
		default:
			claim.Idle = append(claim.Idle, workload.Ref())
		}
	}
	for _, deletion := range a.Deletions {
		if deletion.By == item && deletion.Cause == timeline.BeforeHookCreation && item.Run.Release.Deployer == model.Helm {
			claim.InUseBy = refs(a.Holders(deletion)...)
		}
	}
	// An operator's pods mount the claims that its custom resource names.
	for _, other := range item.Run.Items {
		if len(claim.Running) == 0 && !other.BuiltIn() && other.Words()[item.Name] {
			claim.Running = append(claim.Running, other.Ref())
		}
	}
	a.found.Claims = append(a.found.Claims, claim)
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
