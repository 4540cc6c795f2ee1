package timeline

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// AfterExisting is a moment at which the cluster has only what it had before the first step.
const AfterExisting Moment = 2

// layOutExisting places what the cluster has already before all steps. Others can find those objects, but they are
// none of the timeline's Items.
func (t *Timeline) layOutExisting() {
	run := &Run{Step: &Step{Release: model.Release{Namespace: t.Namespace}}, timeline: t, Index: -1, step: -1, Begin: t.Tick()}
	for _, item := range run.NewItems(t.Existing, PhaseExisting, isCRD) {
		t.define(item)
	}
	for _, item := range run.NewItems(t.Existing, PhaseExisting, standsAlone) {
		if item.AppliedAt = run.Begin; t.live(item.Key()) == nil {
			t.cluster.Apply(item)
		}
	}
	run.End = t.Tick()
}

// standsAlone is false for the pods and ReplicaSets of another workload, which stands for them, and for webhooks,
// which are taken to answer.
func standsAlone(o *manifest.Object) bool {
	controlled := slices.ContainsFunc(o.Get("metadata", "ownerReferences").Items(), func(owner manifest.Field) bool { return owner.Get("controller").True() })
	return o.Name != "" && (o.Workload == nil || !controlled) && !o.Is("MutatingWebhookConfiguration") && !o.Is("ValidatingWebhookConfiguration")
}
