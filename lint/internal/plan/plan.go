// Package plan lays a case out on a timeline: when each object is applied and deleted, and what
// the deployer waits for in between. From that it establishes the facts that the rules judge.
package plan

import (
	"cmp"
	"maps"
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

	step *step
	// ordinal is its position among the objects of its file.
	ordinal int
	phase   string
	// at is the moment at which it is applied, and gone that at which it is deleted, or 0.
	at, gone moment
	// gate is the moment that comes only once the item is ready, or 0 if nothing waits for it.
	gate moment
	// awaited says how much of a workload must be ready.
	awaited facts.AwaitedPods
	// previous is the version that it updates, and next the one that updates it.
	previous, next *Item
	// selectedBy holds the Services of its step that select a workload.
	selectedBy []*Item
	id         string
}

// moment is a position on the timeline, from 1.
type moment int

// The phases that are not a hook's event.
const (
	phaseCRDs    = "crds"
	phaseRegular = "regular"
)

type step struct {
	*Step
	plan  *Plan
	index int
	facts facts.Step
	// built is the moment at which Helm asks the cluster for the kinds of the regular objects.
	begin, built, end moment
	items             []*Item
	// after holds the indexes of all steps that end before this one begins.
	after map[int]bool
}

// ofKind returns the items of a built-in kind that the step applies.
func (s *step) ofKind(kind string) []*Item {
	all := s.plan.byKind[kind]
	from := sort.Search(len(all), func(i int) bool { return all[i].Step >= s.index })
	return all[from:sort.Search(len(all), func(i int) bool { return all[i].Step > s.index })]
}

// identity is what makes two objects one in the cluster.
type identity struct{ group, kind, namespace, name string }

func (i *Item) identity() identity {
	// A built-in kind is the same object in each group that has served it.
	if i.BuiltIn() {
		return identity{"", i.Kind, i.Namespace, i.Name}
	}
	return identity{i.Group, i.Kind, i.Namespace, i.Name}
}

// Ref names the item for the rules.
func (i *Item) Ref() facts.Ref {
	if i.id == "" {
		i.id = strconv.Itoa(i.Step) + " " + i.phase + " " + i.File.Name + " " + strconv.Itoa(i.ordinal)
		i.step.plan.byID[i.id] = i
	}
	return facts.Ref{ID: i.id, Kind: i.Kind, Namespace: i.Namespace, Name: i.Name, Release: i.step.Release.Name, Phase: i.phase}
}

// repeats reports whether the item is what its release has applied before, unchanged.
func (i *Item) repeats() bool { return i.previous != nil && i.previous.Object == i.Object }

// Plan is a case on its timeline, with the facts about it.
type Plan struct {
	Facts facts.Input
	// Noted are the traits on which the facts depend.
	Noted helmver.Traits

	Case
	steps []*step
	// items are in the order of applying, and workloads are those of them that make pods.
	items, workloads []*Item
	// repelling holds the workloads with a required anti-affinity.
	repelling []*Item
	// versions holds each object's items in that order.
	versions map[identity][]*Item
	// byKind holds the built-in items by their kind, and labelled the workloads by each label of their pods.
	byKind   map[string][]*Item
	labelled map[podLabel][]*Item
	byID     map[string]*Item
	// definitions holds the CRDs by group and kind, with those that are never applied.
	definitions map[[2]string][]*Item
	// pauses are the moments at which the deployer waited for pods, or began a command.
	pauses []moment
	now    moment
}

// Build lays a case out. With bodies, the facts include the objects themselves.
func Build(c Case, bodies bool) *Plan {
	p := &Plan{
		Case: c, Noted: helmver.ServerSideApply | helmver.StatusWatcher,
		versions: map[identity][]*Item{}, byID: map[string]*Item{}, byKind: map[string][]*Item{}, labelled: map[podLabel][]*Item{},
		definitions: map[[2]string][]*Item{},
	}
	p.Facts = facts.Input{
		Version: facts.Version,
		Helm:    facts.Helm{Version: c.Helm.String(), ServerSideApply: c.Helm.Has(helmver.ServerSideApply)},
		Cluster: facts.Cluster{
			KubeMinor: c.Kube.Minor, Nodes: c.Cluster.Nodes,
			LoadBalancer:   cmp.Or(string(c.Cluster.LoadBalancer), "unknown"),
			StorageBinding: cmp.Or(string(c.Cluster.StorageBinding), "unknown"),
		},
	}
	for index, given := range c.Steps {
		p.addStep(index, given)
	}
	for _, s := range p.steps {
		p.layOut(s)
	}
	p.linkServices()
	for _, item := range p.items {
		if bodies {
			p.Facts.Objects = append(p.Facts.Objects, facts.Object{Object: item.Ref(), Step: item.step.facts, Body: item.Body})
		}
		p.establish(item)
	}
	p.establishWebhooks()
	return p
}

// establish adds the facts about one item. What holds of the object itself is said once.
func (p *Plan) establish(item *Item) {
	if item.step.Declared && item.Workload != nil {
		p.establishRollout(item)
	}
	p.establishChanges(item)
	if item.repeats() {
		return
	}
	p.establishObject(item)
	p.establishNamespace(item)
	switch {
	case item.Workload != nil:
		p.establishPod(item)
		p.establishUnstartable(item)
		p.establishRecreation(item)
		p.establishNeeds(item)
		p.establishRivalries(item)
		p.establishClaimTemplates(item)
	case item.Is("Service"), item.Is("Ingress"):
		p.establishService(item)
	case item.Is("PersistentVolumeClaim"):
		p.establishClaim(item)
	}
}

// Item returns the item that a Ref's ID names, or nil.
func (p *Plan) Item(id string) *Item { return p.byID[id] }

// Items returns the items in the order of applying.
func (p *Plan) Items() []*Item { return p.items }

// StepFacts describes a step to the rules.
func StepFacts(s *Step, helm helmver.Version) facts.Step {
	described := facts.Step{Action: "install", Declared: s.Declared, Deployer: cmp.Or(string(s.Release.Deployer), "helm"), Wait: waitLegacy}
	if s.Upgrade {
		described.Action = "upgrade"
	}
	switch {
	case s.Release.Deployer == model.ArgoCD:
		described.Wait = waitHealth
	case s.Release.Deployer == model.Kubectl, s.Release.Wait == model.WaitFalse:
		described.Wait = waitNone
	case s.Release.Wait != model.WaitLegacy && helm.Has(helmver.StatusWatcher):
		described.Wait = waitWatcher
	}
	return described
}

func (p *Plan) addStep(index int, given *Step) {
	s := &step{Step: given, plan: p, index: index, facts: StepFacts(given, p.Helm), after: map[int]bool{}}
	for _, earlier := range p.steps {
		if !p.Concurrent || slices.Contains(given.Release.After, earlier.index) {
			s.after[earlier.index] = true
			maps.Copy(s.after, earlier.after)
		}
	}
	p.steps = append(p.steps, s)
	for _, item := range slices.Concat(s.itemsOf(given.CRDs, phaseCRDs, isCRD), s.itemsOf(given.Files, phaseRegular, isCRD)) {
		key := [2]string{item.Get("spec", "group").Text(), item.Get("spec", "names", "kind").Text()}
		p.definitions[key] = append(p.definitions[key], item)
	}
}

func isCRD(o *manifest.Object) bool { return o.Is("CustomResourceDefinition") }

func everyObject(*manifest.Object) bool { return true }

// unordered reports whether either step may run first.
func (s *step) unordered(other *step) bool {
	return s != other && !s.after[other.index] && !other.after[s.index]
}

func (s *step) sameRelease(other *step) bool {
	return s.Release.Name == other.Release.Name && s.Release.Namespace == other.Release.Namespace
}

// itemsOf makes items, not yet on the timeline, of the wanted objects in files.
func (s *step) itemsOf(files []File, phase string, wanted func(*manifest.Object) bool) []*Item {
	var items []*Item
	for f := range files {
		ordinal := 0
		for d := range files[f].Documents {
			for _, object := range files[f].Documents[d].Objects {
				if ordinal++; wanted(object) {
					items = append(items, &Item{
						Object: object, Step: s.index, File: &files[f], Document: &files[f].Documents[d],
						Namespace: s.namespaceOf(object), step: s, ordinal: ordinal, phase: phase,
					})
				}
			}
		}
	}
	return items
}

func (s *step) namespaceOf(object *manifest.Object) string {
	if object.BuiltIn() && kube.ClusterScoped(object.Kind) {
		return ""
	}
	if known := s.plan.definitions[[2]string{object.Group, object.Kind}]; len(known) > 0 && known[0].Get("spec", "scope").Text() == "Cluster" {
		return ""
	}
	return cmp.Or(object.Namespace, s.Release.Namespace)
}

// liveAt returns the version of an object that exists just before a moment, or nil.
func (p *Plan) liveAt(id identity, when moment) *Item {
	for _, item := range slices.Backward(p.versions[id]) {
		if item.at < when {
			if item.gone != 0 && item.gone < when {
				return nil
			}
			return item
		}
	}
	return nil
}

// current reports whether an item is the live version of its object just before a moment.
func (i *Item) current(when moment) bool {
	return i.at < when && (i.gone == 0 || i.gone >= when) && (i.next == nil || i.next.at >= when)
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
