package cluster

import (
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// Delete removes an object. If something holds it, it counts as gone all the same: see [State.Holders].
func (s *State) Delete(d timeline.Deletion) {
	d.Item.DeletedAt, d.Item.DeletedFor = d.At, d.Cause
	s.Deletions = append(s.Deletions, d)
}

// Holders returns the workloads whose pods keep a deleted claim from going. A pod that has ended does so too.
func (s *State) Holders(d timeline.Deletion) []*timeline.Item {
	if !d.Item.Is("PersistentVolumeClaim") {
		return nil
	}
	until := d.At + 1
	switch {
	case d.Cause == timeline.LeftManifest, d.Cause == timeline.Uninstalled:
		until = d.Run.End
	case d.Cause == timeline.Scripted && !d.Awaited:
		until = max(until, d.By.ReadyBy)
	}
	var holders []*timeline.Item
	for _, workload := range s.WorkloadsMounting(d.Item) {
		if workload.IsLiveAt(until) && workload.StartsPods() && !workload.Get("spec", "ttlSecondsAfterFinished").Set() && !s.mayHaveStopped(workload, until) {
			holders = append(holders, workload)
		}
	}
	return holders
}

// Contents returns what goes with a deleted Namespace or CRD, as far as the case has it.
func (s *State) Contents(d timeline.Deletion) []*timeline.Item {
	if !d.Item.Is("Namespace") && !d.Item.Is("CustomResourceDefinition") {
		return nil
	}
	var contents []*timeline.Item
	group, kind := d.Item.Get("spec", "group").Text(), d.Item.Get("spec", "names", "kind").Text()
	for _, item := range s.Items() {
		if item.IsLiveAt(d.At) && (d.Item.Is("Namespace") && item.Namespace == d.Item.Name ||
			d.Item.Is("CustomResourceDefinition") && item.Group == group && item.Kind == kind) {
			contents = append(contents, item)
		}
	}
	return contents
}
