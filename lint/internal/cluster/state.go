// Package cluster keeps what exists after each step of a case: the objects, who owns them, who else writes to them,
// and what is deleted. Package timeline says what the deployer does and when, and this package what comes of it.
//
// Nothing is forgotten, so any question can be asked of any moment.
//
// Helm adopts only an object that is marked as its release's, which a hook and a file of crds/ are not. What leaves the
// manifest is deleted by name unless its policy keeps it, and a claim goes only when no pod has it. An autoscaler, role
// aggregation, a CA injector, a controller whose Role names the object, and kubectl scale each take a field, over which
// Helm 4's apply then conflicts.
package cluster

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// State is a cluster with its history. It is not safe for concurrent use.
type State struct {
	*timeline.Timeline
	Server *apiserver.Server
	// Collisions and Deletions are in the order in which they happen.
	Collisions []Collision
	Deletions  []timeline.Deletion

	// versions holds each object's items, byKind the built-in items, and workloads those that make pods.
	// All are in the order of applying.
	versions  map[timeline.ObjectKey][]*timeline.Item
	byKind    map[string][]*timeline.Item
	workloads []*timeline.Item
	// custom holds the items of other kinds.
	custom []*timeline.Item
	// effects are the requests of hooks' scripts that change something.
	effects []effect
	scripts *Scripts
}

// New returns a cluster before the first step. [timeline.Timeline.Play] applies steps to it.
func New(c timeline.Case, server *apiserver.Server, scripts *Scripts) *State {
	s := &State{Server: server, scripts: scripts, versions: map[timeline.ObjectKey][]*timeline.Item{}, byKind: map[string][]*timeline.Item{}}
	s.Timeline = timeline.New(c, s)
	return s
}

// Apply creates or updates an object.
func (s *State) Apply(item *timeline.Item) {
	if live := s.LiveAt(item.Key(), item.AppliedAt); live != nil {
		s.applyOver(item, live)
	}
	if key := item.Key(); item.Name != "" {
		s.versions[key] = append(s.versions[key], item)
	}
	if item.Workload != nil {
		s.workloads = append(s.workloads, item)
	}
	if item.BuiltIn() {
		s.byKind[item.Kind] = append(s.byKind[item.Kind], item)
	} else {
		s.custom = append(s.custom, item)
	}
}

// Workloads returns the items that make pods, in the order of applying.
func (s *State) Workloads() []*timeline.Item { return s.workloads }

// WorkloadsMounting returns the workloads, of any step, that mount a claim.
func (s *State) WorkloadsMounting(claim *timeline.Item) []*timeline.Item {
	var workloads []*timeline.Item
	for _, workload := range s.workloads {
		if workload.Namespace == claim.Namespace && workload.Workload.Refers(claim.Kind, claim.Name) {
			workloads = append(workloads, workload)
		}
	}
	return workloads
}

// OfKind returns the items of a built-in kind, in the order of applying.
func (s *State) OfKind(kind string) []*timeline.Item { return s.byKind[kind] }

// CustomResources returns the items of all other kinds, in the order of applying.
func (s *State) CustomResources() []*timeline.Item { return s.custom }

// Versions returns each item that applies an object, in the order of applying.
func (s *State) Versions(key timeline.ObjectKey) []*timeline.Item { return s.versions[key] }

// LiveAt returns the version of an object that exists just before a moment, or nil.
func (s *State) LiveAt(key timeline.ObjectKey, when timeline.Moment) *timeline.Item {
	for _, item := range slices.Backward(s.versions[key]) {
		if item.AppliedAt < when {
			if item.DeletedAt != 0 && item.DeletedAt < when {
				return nil
			}
			return item
		}
	}
	return nil
}

// InTimeFor returns the last version of an object that a workload's pods find before the wait for them ends, or nil.
func (s *State) InTimeFor(workload *timeline.Item, key timeline.ObjectKey) (found *timeline.Item) {
	for _, version := range s.versions[key] {
		if workload.GetsInTime(version) && (found == nil || version.AppliedAt < workload.PodsStartAt()) {
			found = version
		}
	}
	return found
}

// ofGroupKind returns the items of any kind. group is empty for a built-in one.
func (s *State) ofGroupKind(group, kind string) []*timeline.Item {
	if group == "" {
		return s.byKind[kind]
	}
	return slices.DeleteFunc(slices.Clone(s.custom), func(item *timeline.Item) bool { return item.Group != group || item.Kind != kind })
}
