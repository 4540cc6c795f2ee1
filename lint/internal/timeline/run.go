package timeline

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Run is a Step with its place on the timeline.
type Run struct {
	*Step
	timeline *Timeline
	Index    int
	// Earlier is the release's last run before this one that Helm did not refuse, or nil.
	Earlier *Run
	// Later is the release's next run, or nil.
	Later *Run
	// step is the index of the Step. An uninstall has that of the release's last declared one.
	step int
	// Info describes the step to the rules.
	Info facts.Step
	// Begin and End enclose all of the run's moments. At KindsResolvedAt, Helm looks up the kinds of all regular objects,
	// so their CRDs must exist by then.
	Begin, KindsResolvedAt, End Moment
	// Items are in the order of applying.
	Items  []*Item
	byKind map[string][]*Item
	// HasDeleteHooks is set if an uninstall would run one of its hooks, and HasRollbackHooks if a rollback to it would.
	HasDeleteHooks, HasRollbackHooks bool
	// prunedAt is the moment by which Helm has deleted what left the manifest.
	prunedAt Moment
	// after has a bit for each step of a concurrent case that ends before this one begins.
	after big.Int
}

func (t *Timeline) addRun(given *Step) {
	run := &Run{Step: given, timeline: t, Index: len(t.runs), step: len(t.runs), Info: StepFacts(given, t.Helm)}
	if last := t.lastOf[given.Release.Key()]; last != nil {
		if last.Later, run.Earlier = run, last; last.Failed {
			run.Earlier = last.Earlier
		} else if last.Release.Change == model.Removed {
			run.Earlier = nil
		}
	}
	for _, index := range slices.Backward(given.Release.After) {
		if t.Concurrent && run.after.Bit(index) == 0 {
			run.after.Or(&run.after, &t.runs[index].after).SetBit(&run.after, index, 1)
		}
	}
	t.runs, t.lastOf[given.Release.Key()] = append(t.runs, run), run
	if given.Release.Change == model.Removed {
		return
	}
	for _, item := range slices.Concat(run.NewItems(given.CRDs, PhaseCRDs, isCRD), run.NewItems(given.Files, PhaseRegular, isCRD)) {
		t.define(item)
	}
}

func (t *Timeline) define(crd *Item) {
	key := [2]string{crd.Get("spec", "group").Text(), crd.Get("spec", "names", "kind").Text()}
	t.definitions[key] = append(t.definitions[key], crd)
}

// OfKind returns the items of a built-in kind that the step applies.
func (run *Run) OfKind(kind string) []*Item { return run.byKind[kind] }

// UnorderedWith reports whether the two runs may happen in either order.
func (run *Run) UnorderedWith(other *Run) bool {
	first, second := run, other
	if first.Index > second.Index {
		first, second = second, first
	}
	// What exists comes before all steps, and those that chartguard adds after them.
	isAtAnEnd := first.Index < 0 || first.IsRunning() || first.Release.IsReplaced || !second.Declared
	return run.timeline.Concurrent && run != other && !isAtAnEnd && second.after.Bit(first.Index) == 0
}

// IsRunning reports whether the run only stands for a release that the cluster has already.
func (run *Run) IsRunning() bool { return run.Release.Change == model.Running }

// CountsOn reports whether a run finds what another brings, whatever the moments say: that one was running before
// all others, or one Application deploys both.
func (run *Run) CountsOn(other *Run) bool {
	own, others := run.Release.Within, other.Release.Within
	shared := min(len(own), len(others))
	return !run.SameRelease(other) && !other.IsRunning() && (other.Release.Bootstrapped || shared > 0 && own[shared-1] == others[shared-1])
}

// Deploys reports whether a run's Application makes that of another run, or one above it.
func (run *Run) Deploys(other *Run) bool {
	own, others := run.Release.Within, other.Release.Within
	return len(own) > 0 && len(own) < len(others) && slices.Equal(own, others[:len(own)])
}

// SameRelease reports whether both runs install or upgrade the same release.
func (run *Run) SameRelease(other *Run) bool {
	return run.Release.Is(&other.Release)
}

// NewItems wraps the wanted objects of some files as items of the run, without placing them on the timeline.
func (run *Run) NewItems(files []File, phase string, wanted func(*manifest.Object) bool) []*Item {
	var items []*Item
	for f := range files {
		ordinal := 0
		for d := range files[f].Documents {
			for _, object := range files[f].Documents[d].Objects {
				if ordinal++; wanted(object) {
					items = append(items, &Item{
						Object: object, Step: run.step, RenderedAt: run.step, File: &files[f], Document: &files[f].Documents[d],
						Namespace: run.namespaceOf(object), Run: run, ordinal: ordinal, Phase: phase,
					})
				}
			}
		}
	}
	return items
}

// Mention returns an item of an earlier step as a part of this one, so that a finding about it counts for this step.
func (run *Run) Mention(item *Item) *Item {
	mentioned := new(*item)
	mentioned.Step, mentioned.id = run.step, item.Ref().ID+" at "+strconv.Itoa(run.step)
	run.timeline.byID[mentioned.id] = mentioned
	return mentioned
}

// namespaceOf returns the namespace in which an object ends up, or "" if its kind is cluster-scoped.
func (run *Run) namespaceOf(object *manifest.Object) string {
	if object.BuiltIn() && kube.ClusterScoped(object.Kind) {
		return ""
	}
	if known := run.timeline.definitions[[2]string{object.Group, object.Kind}]; len(known) > 0 && known[0].Get("spec", "scope").Text() == "Cluster" {
		return ""
	}
	return cmp.Or(object.Namespace, run.Release.Namespace)
}

func isCRD(o *manifest.Object) bool { return o.Is("CustomResourceDefinition") }

func anyObject(*manifest.Object) bool { return true }
