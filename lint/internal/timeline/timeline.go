package timeline

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/helmver"
)

// Moment is a position on the timeline. It counts from 1, so 0 can mean "never".
type Moment int

// Timeline is a Case laid out in time. It is not safe for concurrent use, because [Item.Ref] records the IDs it gives
// out.
type Timeline struct {
	// Noted are the traits of Helm that the layout consulted. It holds for every version that agrees on them.
	Noted helmver.Traits
	// DroppedHooks are the objects of declared steps that Helm leaves out, because it does not know their hook's event.
	DroppedHooks []*Item
	// OtherHooks are the hooks of declared steps that only a test, an uninstall or a rollback runs. Their Phase is their
	// first event, and they are applied when their step ends.
	OtherHooks []*Item
	// Collisions are in the order in which they happen.
	Collisions []Collision

	Case
	runs []*Run
	// items are in the order of applying, and workloads are those of them that make pods.
	items, workloads []*Item
	// versions holds each object's items, in the order of applying.
	versions map[ObjectKey][]*Item
	// byKind holds the built-in items by their kind.
	byKind map[string][]*Item
	byID   map[string]*Item
	// definitions holds the CRDs by group and kind, with those that are never applied.
	definitions map[[2]string][]*Item
	// pauses are the moments at which the deployer waited for pods, or began a command.
	pauses []Moment
	now    Moment
}

// Collision is an object that is applied while one of its name exists, and that is no update of it by the same release.
type Collision struct {
	Item, Existing *Item
	// InEarlierRevision is set if Item is no hook, and an earlier step of its release has applied the object too.
	InEarlierRevision bool
}

// Build lays out the steps of a case, in their order.
func Build(c Case) *Timeline {
	t := &Timeline{
		Case: c, Noted: helmver.ServerSideApply | helmver.StatusWatcher,
		versions: map[ObjectKey][]*Item{}, byID: map[string]*Item{}, byKind: map[string][]*Item{}, definitions: map[[2]string][]*Item{},
	}
	t.layOutExisting()
	for index, given := range c.Steps {
		t.addRun(index, given)
	}
	for _, run := range t.runs {
		t.layOut(run)
	}
	return t
}

// Runs returns one Run for each of the case's steps, in their order.
func (t *Timeline) Runs() []*Run { return t.runs }

// Workloads returns the items that make pods, in the order of applying.
func (t *Timeline) Workloads() []*Item { return t.workloads }

// OfKind returns the items of a built-in kind, in the order of applying.
func (t *Timeline) OfKind(kind string) []*Item { return t.byKind[kind] }

// Versions returns each item that applies an object, in the order of applying.
func (t *Timeline) Versions(key ObjectKey) []*Item { return t.versions[key] }

// CRDs returns the definitions of a custom kind, including those that are never applied.
func (t *Timeline) CRDs(group, kind string) []*Item { return t.definitions[[2]string{group, kind}] }

// PausesBetween reports whether the deployer waits for pods, or starts a new command, between two moments.
func (t *Timeline) PausesBetween(from, to Moment) bool {
	return slices.ContainsFunc(t.pauses, func(pause Moment) bool { return from < pause && pause < to })
}

// Item returns the item that a Ref's ID names, or nil.
func (t *Timeline) Item(id string) *Item { return t.byID[id] }

// Items returns the items in the order of applying.
func (t *Timeline) Items() []*Item { return t.items }

// LiveAt returns the version of an object that exists just before a moment, or nil.
func (t *Timeline) LiveAt(id ObjectKey, when Moment) *Item {
	for _, item := range slices.Backward(t.versions[id]) {
		if item.AppliedAt < when {
			if item.DeletedAt != 0 && item.DeletedAt < when {
				return nil
			}
			return item
		}
	}
	return nil
}
