package timeline

import (
	"cmp"
	"math"
	"strconv"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Item is an object at one step.
type Item struct {
	*manifest.Object
	// Step is the index of the item's step, or -1 in PhaseExisting. RenderedAt differs from it only after [Run.Mention].
	Step, RenderedAt int
	File             *File
	Document         *manifest.Document
	// Namespace is where the object ends up; empty if it is cluster-scoped.
	Namespace string

	// Run is the step that applies the item.
	Run *Run
	// ordinal is its position among the objects of its file.
	ordinal int
	// Phase is PhaseCRDs, PhaseRegular, a Helm hook's event, or that of Argo CD's hook: PreSync, Sync or PostSync.
	Phase string
	// AppliedAt is the moment at which it is applied, and DeletedAt that at which it is deleted, or 0.
	AppliedAt, DeletedAt Moment
	// DeletedFor says why, if it is deleted.
	DeletedFor Cause
	// ReadyBy is the moment that the deployer does not pass until the item is ready, or 0 if nothing waits for it.
	ReadyBy Moment
	// startsAt is set if its pods are slower than something that the deployer does after applying it.
	startsAt Moment
	// awaited says how much of a workload must be ready.
	awaited facts.AwaitedPods
	// Previous is the item of the same release that this one updates. Next is the item applied over this one.
	Previous, Next *Item
	id             string
	replicas       *int
}

// The phases that are not a hook's event.
const (
	PhaseCRDs    = "crds"
	PhaseRegular = "regular"
	// PhaseExisting is that of an object which the cluster has before the first step.
	PhaseExisting = "existing"
)

// ObjectKey identifies an object in the cluster. Group is empty for Kubernetes' own kinds.
type ObjectKey struct{ Group, Kind, Namespace, Name string }

// BuiltInKey returns the key of an object of one of Kubernetes' own kinds.
func BuiltInKey(kind, namespace, name string) ObjectKey {
	return ObjectKey{Kind: kind, Namespace: namespace, Name: name}
}

// Key returns the key of the item's object.
func (i *Item) Key() ObjectKey {
	// A built-in kind is the same object in each group that has served it.
	if i.BuiltIn() {
		return ObjectKey{"", i.Kind, i.Namespace, i.Name}
	}
	return ObjectKey{i.Group, i.Kind, i.Namespace, i.Name}
}

// Ref names the item for the rules. [Timeline.Item] finds the item again by the Ref's ID.
func (i *Item) Ref() facts.Ref {
	if i.id == "" {
		i.id = strconv.Itoa(i.Step) + " " + i.Phase + " " + i.File.Name + " " + strconv.Itoa(i.ordinal)
		i.Run.timeline.byID[i.id] = i
	}
	release := i.Run.Release.Name
	if i.Phase == PhaseExisting {
		release = i.Annotations[manifest.ReleaseNameAnnotation]
	}
	return facts.Ref{ID: i.id, Kind: i.Kind, Namespace: i.Namespace, Name: i.Name, Release: release, Phase: i.Phase}
}

// Unchanged reports whether the item updates its object with exactly the manifest that its release applied before.
func (i *Item) Unchanged() bool { return i.Previous != nil && i.Previous.Object == i.Object }

// HasSiblings reports whether the item's file has another object of its kind.
func (i *Item) HasSiblings() bool {
	count := 0
	for _, document := range i.File.Documents {
		for _, object := range document.Objects {
			if object.Kind != i.Kind {
				continue
			}
			if count++; count > 1 {
				return true
			}
		}
	}
	return false
}

// IsLiveAt reports whether the item is the version of its object that exists just before a moment.
func (i *Item) IsLiveAt(when Moment) bool {
	return i.AppliedAt < when && (i.DeletedAt == 0 || i.DeletedAt >= when) && (i.Next == nil || i.Next.AppliedAt >= when)
}

// Deadline is the moment before which everything that a workload's pods need must exist. It is the end of time if
// nothing waits for the workload.
func (i *Item) Deadline() Moment { return cmp.Or(i.ReadyBy, math.MaxInt) }

// GetsInTime reports whether provider exists at some moment between the start of the item's pods and its Deadline. If
// the two steps are unordered it may, so the answer is true.
func (i *Item) GetsInTime(provider *Item) bool {
	// Without a health check, Argo CD goes on to the next Application while this one waits.
	isLeftWaiting := provider.Run != i.Run && i.Run.Release.Deployer == model.ArgoCD && i.Run.Release.Wait == model.WaitFalse && !provider.Run.SameRelease(i.Run)
	if provider.Run.UnorderedWith(i.Run) || i.Run.CountsOn(provider.Run) || isLeftWaiting {
		return true
	}
	// No declared step can count on an upgrade that chartguard has added.
	if i.Run.Declared && !provider.Run.Declared && provider.AppliedAt > i.AppliedAt {
		return false
	}
	replaced := provider.Next != nil && provider.Next.AppliedAt < i.AppliedAt
	return provider.AppliedAt < i.Deadline() && !replaced && (provider.DeletedAt == 0 || provider.DeletedAt > i.PodsStartAt())
}

// PodsStartAt is the moment from which a workload's pods use what they need. Helm has applied and deleted all regular
// objects before the first pod starts.
func (i *Item) PodsStartAt() Moment {
	if i.Phase == PhaseRegular {
		return max(i.AppliedAt, i.startsAt, i.Run.prunedAt)
	}
	return i.AppliedAt
}

// IsHook reports whether the item is applied as a hook, of Helm or of Argo CD.
func (i *Item) IsHook() bool {
	return i.Phase != PhaseRegular && i.Phase != PhaseCRDs && i.Phase != PhaseExisting
}

// Outlasts reports whether the item exists when a run ends, or is first created by a later declared step.
func (i *Item) Outlasts(s *Run) bool {
	return i.IsLiveAt(s.End) || i.AppliedAt > s.End && i.Previous == nil && i.Run.Declared
}
