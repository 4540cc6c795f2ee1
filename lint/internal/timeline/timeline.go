package timeline

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Moment is a position on the timeline. It counts from 1, so 0 can mean "never".
type Moment int

// Cluster is what the deployer acts on.
type Cluster interface {
	// LiveAt returns the version of an object that exists just before a moment, or nil.
	LiveAt(ObjectKey, Moment) *Item
	Apply(*Item)
	Delete(Deletion)
	// Execute runs the containers of a hook to their end.
	Execute(hook *Item)
}

// Deletion is a request to delete an object.
type Deletion struct {
	Item  *Item
	Run   *Run
	At    Moment
	Cause Cause
	// By is the hook that takes the object's place, or whose script deletes it.
	By *Item
	// Awaited is set if the run goes on only once the object has gone.
	Awaited bool
}

// Cause says why an object is deleted.
type Cause string

// The causes. Two are named after a hook's delete policies.
const (
	BeforeHookCreation Cause = "before-hook-creation"
	HookSucceeded      Cause = "hook-succeeded"
	LeftManifest       Cause = "upgrade"
	Uninstalled        Cause = "uninstall"
	Scripted           Cause = "script"
)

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

	// SkippedCRDs are those in the crds/ of a declared upgrade that it does not apply.
	SkippedCRDs []*Item
	Case
	cluster Cluster
	runs    []*Run
	lastOf  map[model.ReleaseKey]*Run
	// items are in the order of applying.
	items []*Item
	byID  map[string]*Item
	// definitions holds the CRDs by group and kind, with those that are never applied.
	definitions map[[2]string][]*Item
	// pauses are the moments at which the deployer waited for pods, or began a command.
	pauses []Moment
	now    Moment
}

// New returns the timeline of a case before its first step.
func New(c Case, cluster Cluster) *Timeline {
	return &Timeline{
		Case: c, cluster: cluster, Noted: helmver.ServerSideApply | helmver.StatusWatcher,
		lastOf: map[model.ReleaseKey]*Run{}, byID: map[string]*Item{}, definitions: map[[2]string][]*Item{},
	}
}

// Play lays out more steps, in their order.
func (t *Timeline) Play(steps ...*Step) {
	played := len(t.runs)
	if t.now == 0 {
		t.layOutExisting()
	}
	for _, step := range steps {
		t.addRun(step)
	}
	for _, run := range t.runs[played:] {
		t.layOut(run)
	}
}

// Tick advances the clock, and returns the new moment.
func (t *Timeline) Tick() Moment {
	t.now++
	return t.now
}

// Runs returns one Run for each step, in their order.
func (t *Timeline) Runs() []*Run { return t.runs }

// CRDs returns the definitions of a custom kind, including those that are never applied.
func (t *Timeline) CRDs(group, kind string) []*Item { return t.definitions[[2]string{group, kind}] }

// PausesBetween reports whether the deployer waits for pods, or starts a new command, between two moments.
func (t *Timeline) PausesBetween(from, to Moment) bool {
	return slices.ContainsFunc(t.pauses, func(pause Moment) bool { return from < pause && pause < to })
}

// Item returns the item that a Ref's ID names, or nil.
func (t *Timeline) Item(id string) *Item { return t.byID[id] }

// Items returns what the steps apply, in that order.
func (t *Timeline) Items() []*Item { return t.items }
