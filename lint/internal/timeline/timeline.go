// Package timeline lays a case out in time: when each object is applied and deleted, and what
// the deployer waits for in between.
package timeline

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"
	"strconv"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Case is some releases that one Helm applies to one cluster.
type Case struct {
	Helm    helmver.Version
	Cluster model.Cluster
	Kube    kube.Version
	// APIVersions are served besides those of Kubernetes itself.
	APIVersions []string
	Steps       []*Step
	// Concurrent says that only Release.After orders the steps.
	Concurrent bool
}

// Step is one install or upgrade.
type Step struct {
	Release model.Release
	Upgrade bool
	// Declared is false for the upgrade that is bound to follow some day, when all has settled.
	Declared    bool
	Files, CRDs []File
	// Next holds some of the files as the chart's next version renders them, sorted by name.
	Next []File
	// Partial is set if some of the chart could not be rendered.
	Partial bool
	// Values are the coalesced values.
	Values map[string]any
}

// File is a rendered file.
type File struct {
	// Name is Helm's name for it, and Path the one to report.
	Name, Path string
	Documents  []manifest.Document
}

// Item is an object at one step.
type Item struct {
	*manifest.Object
	// Step is the index of the step.
	Step     int
	File     *File
	Document *manifest.Document
	// Namespace is where the object ends up; empty if it is cluster-scoped.
	Namespace string

	Run *Run
	// ordinal is its position among the objects of its file.
	ordinal int
	Phase   string
	// AppliedAt is the moment at which it is applied, and DeletedAt that at which it is deleted, or 0.
	AppliedAt, DeletedAt Moment
	// ReadyBy is the moment that comes only once the item is ready, or 0 if nothing waits for it.
	ReadyBy Moment
	// awaited says how much of a workload must be ready.
	awaited facts.AwaitedPods
	// Previous is the version that it updates, and Next the one that updates it.
	Previous, Next *Item
	id             string
}

// Moment is a position on the timeline, from 1.
type Moment int

// The phases that are not a hook's event.
const (
	PhaseCRDs    = "crds"
	PhaseRegular = "regular"
)

// Run is a Step with its place on the timeline.
type Run struct {
	*Step
	timeline *Timeline
	Index    int
	Info     facts.Step
	// KindsResolvedAt is the moment at which Helm asks the cluster for the kinds of the regular objects.
	Begin, KindsResolvedAt, End Moment
	Items                       []*Item
	// after holds the indexes of all steps that end before this one begins.
	after map[int]bool
}

// OfKind returns the items of a built-in kind that the step applies.
func (s *Run) OfKind(kind string) []*Item {
	all := s.timeline.byKind[kind]
	from := sort.Search(len(all), func(i int) bool { return all[i].Step >= s.Index })
	return all[from:sort.Search(len(all), func(i int) bool { return all[i].Step > s.Index })]
}

// ObjectKey is what makes two objects one in the cluster.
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

// Ref names the item for the rules.
func (i *Item) Ref() facts.Ref {
	if i.id == "" {
		i.id = strconv.Itoa(i.Step) + " " + i.Phase + " " + i.File.Name + " " + strconv.Itoa(i.ordinal)
		i.Run.timeline.byID[i.id] = i
	}
	return facts.Ref{ID: i.id, Kind: i.Kind, Namespace: i.Namespace, Name: i.Name, Release: i.Run.Release.Name, Phase: i.Phase}
}

// Unchanged reports whether the item is what its release has applied before, unchanged.
func (i *Item) Unchanged() bool { return i.Previous != nil && i.Previous.Object == i.Object }

// Timeline is a Case laid out in time.
type Timeline struct {
	// Noted are the traits of Helm on which the layout depends.
	Noted helmver.Traits
	// DroppedHooks are the objects of declared steps that Helm leaves out, because it does not know their hook's event.
	DroppedHooks []*Item
	// Collisions are in the order in which they happen.
	Collisions []Collision

	Case
	runs []*Run
	// items are in the order of applying, and workloads are those of them that make pods.
	items, workloads []*Item
	// versions holds each object's items in that order.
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

// Build lays a case out.
func Build(c Case) *Timeline {
	t := &Timeline{
		Case: c, Noted: helmver.ServerSideApply | helmver.StatusWatcher,
		versions: map[ObjectKey][]*Item{}, byID: map[string]*Item{}, byKind: map[string][]*Item{}, definitions: map[[2]string][]*Item{},
	}
	for index, given := range c.Steps {
		t.addStep(index, given)
	}
	for _, s := range t.runs {
		t.layOut(s)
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

// StepFacts describes a step to the rules.
func StepFacts(s *Step, helm helmver.Version) facts.Step {
	described := facts.Step{Action: "install", Declared: s.Declared, Deployer: cmp.Or(string(s.Release.Deployer), "helm"), Wait: WaitLegacy}
	if s.Upgrade {
		described.Action = "upgrade"
	}
	switch {
	case s.Release.Deployer == model.ArgoCD:
		described.Wait = WaitHealth
	case s.Release.Deployer == model.Kubectl, s.Release.Wait == model.WaitFalse:
		described.Wait = WaitNone
	case s.Release.Wait != model.WaitLegacy && helm.Has(helmver.StatusWatcher):
		described.Wait = WaitWatcher
	}
	return described
}

func (t *Timeline) addStep(index int, given *Step) {
	s := &Run{Step: given, timeline: t, Index: index, Info: StepFacts(given, t.Helm), after: map[int]bool{}}
	for _, earlier := range t.runs {
		if !t.Concurrent || slices.Contains(given.Release.After, earlier.Index) {
			s.after[earlier.Index] = true
			maps.Copy(s.after, earlier.after)
		}
	}
	t.runs = append(t.runs, s)
	for _, item := range slices.Concat(s.NewItems(given.CRDs, PhaseCRDs, isCRD), s.NewItems(given.Files, PhaseRegular, isCRD)) {
		key := [2]string{item.Get("spec", "group").Text(), item.Get("spec", "names", "kind").Text()}
		t.definitions[key] = append(t.definitions[key], item)
	}
}

func isCRD(o *manifest.Object) bool { return o.Is("CustomResourceDefinition") }

func everyObject(*manifest.Object) bool { return true }

// UnorderedWith reports whether either step may run first.
func (s *Run) UnorderedWith(other *Run) bool {
	return s != other && !s.after[other.Index] && !other.after[s.Index]
}

func (s *Run) SameRelease(other *Run) bool {
	return s.Release.Name == other.Release.Name && s.Release.Namespace == other.Release.Namespace
}

// NewItems makes items, not yet on the timeline, of the wanted objects in files.
func (s *Run) NewItems(files []File, phase string, wanted func(*manifest.Object) bool) []*Item {
	var items []*Item
	for f := range files {
		ordinal := 0
		for d := range files[f].Documents {
			for _, object := range files[f].Documents[d].Objects {
				if ordinal++; wanted(object) {
					items = append(items, &Item{
						Object: object, Step: s.Index, File: &files[f], Document: &files[f].Documents[d],
						Namespace: s.namespaceOf(object), Run: s, ordinal: ordinal, Phase: phase,
					})
				}
			}
		}
	}
	return items
}

func (s *Run) namespaceOf(object *manifest.Object) string {
	if object.BuiltIn() && kube.ClusterScoped(object.Kind) {
		return ""
	}
	if known := s.timeline.definitions[[2]string{object.Group, object.Kind}]; len(known) > 0 && known[0].Get("spec", "scope").Text() == "Cluster" {
		return ""
	}
	return cmp.Or(object.Namespace, s.Release.Namespace)
}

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

// IsLiveAt reports whether an item is the live version of its object just before a moment.
func (i *Item) IsLiveAt(when Moment) bool {
	return i.AppliedAt < when && (i.DeletedAt == 0 || i.DeletedAt >= when) && (i.Next == nil || i.Next.AppliedAt >= when)
}

// Siblings counts the other objects of the item's kind in its file.
func (i *Item) Siblings() int {
	count := -1
	for _, document := range i.File.Documents {
		for _, object := range document.Objects {
			if object.Kind == i.Kind {
				count++
			}
		}
	}
	return count
}

// Deadline is the moment before which a workload's needs must be met.
func (i *Item) Deadline() Moment { return cmp.Or(i.ReadyBy, math.MaxInt) }

// GetsInTime reports whether a provider exists at some moment between the start of the item's pods and its deadline.
func (i *Item) GetsInTime(provider *Item) bool {
	if provider.Run.UnorderedWith(i.Run) {
		return true
	}
	replaced := provider.Next != nil && provider.Next.AppliedAt < i.AppliedAt
	return provider.AppliedAt < i.Deadline() && !replaced && (provider.DeletedAt == 0 || provider.DeletedAt > i.AppliedAt)
}

// Outlasts reports whether the item is there when a step ends, or is first applied by a later one.
func (i *Item) Outlasts(s *Run) bool {
	return i.IsLiveAt(s.End) || i.AppliedAt > s.End && i.Previous == nil && i.Run.Declared
}
