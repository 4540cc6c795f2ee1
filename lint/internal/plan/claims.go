package plan

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
)

// mounting returns the workloads, of any step, that mount a claim.
func (p *Plan) mounting(claim *Item) []*Item {
	var workloads []*Item
	for _, workload := range p.workloads {
		if workload.Namespace == claim.Namespace && refersTo(workload, manifest.Reference{Kind: claim.Kind, Name: claim.Name}) {
			workloads = append(workloads, workload)
		}
	}
	return workloads
}

func (p *Plan) establishClaim(item *Item) {
	if item.previous != nil {
		return
	}
	claim := p.describeClaim(item, item.Get())
	claim.Awaited = item.step.facts.Wait == waitHealth || item.gate != 0
	deadline := cmp.Or(item.gate, item.step.end)
	for _, workload := range p.mounting(item) {
		switch {
		case workload.repeats():
		case p.starts(workload) && (workload.at < deadline || workload.step.unordered(item.step)):
			claim.Running = append(claim.Running, workload.Ref())
		default:
			claim.Idle = append(claim.Idle, workload.Ref())
		}
	}
	claim.InUseBy = p.usersAtDeletion(item)
	// An operator's pods mount the claims that its custom resource names.
	for _, other := range item.step.items {
		if len(claim.Running) == 0 && !other.BuiltIn() && other.Words()[item.Name] {
			claim.Running = append(claim.Running, other.Ref())
		}
	}
	p.Facts.Claims = append(p.Facts.Claims, claim)
}

func (p *Plan) usersAtDeletion(claim *Item) []facts.Ref {
	if claim.phase == phaseRegular || claim.step.facts.Deployer != "helm" || !claim.deletes(manifest.BeforeCreation) {
		return nil
	}
	// The deletion has the moment just before the creation.
	if p.liveAt(claim.identity(), claim.at-1) == nil {
		return nil
	}
	var users []facts.Ref
	for _, workload := range p.mounting(claim) {
		if !workload.Workload.Ends && p.starts(workload) && workload.current(claim.at) {
			users = append(users, workload.Ref())
		}
	}
	return users
}

func (p *Plan) establishClaimTemplates(item *Item) {
	if item.Kind != "StatefulSet" || item.previous != nil || !p.starts(item) {
		return
	}
	for _, template := range item.Get("spec", "volumeClaimTemplates").Items() {
		claim := p.describeClaim(item, template)
		claim.Running = []facts.Ref{item.Ref()}
		p.Facts.Claims = append(p.Facts.Claims, claim)
	}
}

func (p *Plan) describeClaim(item *Item, body manifest.Field) facts.Claim {
	claim := facts.Claim{Object: item.Ref(), Step: item.step.facts, Path: body.Get("spec").Path, Class: "default"}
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
	for _, other := range slices.Concat(p.byKind["PersistentVolume"], p.byKind["StorageClass"]) {
		switch {
		case other.at > item.step.end:
		case other.Is("PersistentVolume") && other.Get("spec", "storageClassName").Text() == class.Text():
			claim.Class = "static"
		case other.Is("StorageClass") && (other.Name == class.Text() || !class.Set() && other.Annotations["storageclass.kubernetes.io/is-default-class"] == "true"):
			claim.Binding = cmp.Or(other.Get("volumeBindingMode").Text(), "Immediate")
		}
	}
	return claim
}
