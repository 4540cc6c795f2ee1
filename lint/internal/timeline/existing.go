package timeline

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// layOutExisting places what the cluster has already before all steps. Others can find those objects, but they are
// none of the timeline's Items.
func (t *Timeline) layOutExisting() {
	if len(t.Existing) == 0 {
		return
	}
	run := &Run{Step: &Step{Release: model.Release{Namespace: t.Steps[0].Release.Namespace}}, timeline: t, Index: -1, Begin: t.tick()}
	for _, item := range run.NewItems(t.Existing, PhaseExisting, isCRD) {
		t.define(item)
	}
	for _, item := range run.NewItems(t.Existing, PhaseExisting, standsAlone) {
		if item.AppliedAt = run.Begin; len(t.versions[item.Key()]) == 0 {
			t.index(item)
		}
	}
	run.End = t.tick()
}

// standsAlone is false for the pods and ReplicaSets of another workload, which stands for them, and for webhooks,
// which are taken to answer.
func standsAlone(o *manifest.Object) bool {
	controlled := slices.ContainsFunc(o.Get("metadata", "ownerReferences").Items(), func(owner manifest.Field) bool { return owner.Get("controller").True() })
	return o.Name != "" && (o.Workload == nil || !controlled) && !o.Is("MutatingWebhookConfiguration") && !o.Is("ValidatingWebhookConfiguration")
}

// The metadata by which Helm knows an object's release.
const (
	releaseNameAnnotation      = "meta.helm.sh/release-name"
	releaseNamespaceAnnotation = "meta.helm.sh/release-namespace"
	managedByLabel             = "app.kubernetes.io/managed-by"
)

// adopts reports whether the run takes over an object that it did not apply. Helm does only if that is marked as its
// release's.
func (run *Run) adopts(o *manifest.Object) bool {
	return run.Release.Deployer != model.Helm || o.Labels[managedByLabel] == "Helm" &&
		o.Annotations[releaseNameAnnotation] == run.Release.Name && o.Annotations[releaseNamespaceAnnotation] == run.Release.Namespace
}
