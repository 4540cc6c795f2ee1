package timeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

func (t *Timeline) tick() Moment {
	t.now++
	return t.now
}

func (t *Timeline) layOut(s *Run) {
	s.Begin = t.tick()
	t.pauses = append(t.pauses, s.Begin)
	switch s.Release.Deployer {
	case model.ArgoCD:
		t.layOutSync(s)
	case model.Kubectl:
		for _, item := range s.NewItems(s.Files, PhaseRegular, everyObject) {
			t.apply(item)
		}
	default:
		t.layOutHelm(s)
	}
	s.End = t.tick()
}

func (t *Timeline) layOutHelm(s *Run) {
	if !s.Upgrade {
		for _, item := range s.NewItems(s.CRDs, PhaseCRDs, everyObject) {
			// Helm leaves an object from crds/ alone if it exists.
			if t.LiveAt(item.Key(), t.now+1) == nil {
				t.apply(item)
			}
		}
	}
	s.KindsResolvedAt = t.tick()
	var regular, hooks []*Item
	for _, item := range t.inKindOrder(s.NewItems(s.Files, PhaseRegular, everyObject)) {
		switch hook := item.Document.Hook; {
		case hook == nil:
			regular = append(regular, item)
		case hook.Unknown == nil:
			hooks = append(hooks, item)
		case s.Declared:
			t.DroppedHooks = append(t.DroppedHooks, item)
		}
	}
	slices.SortStableFunc(hooks, func(a, b *Item) int {
		return cmp.Or(cmp.Compare(a.Document.Hook.Weight, b.Document.Hook.Weight), strings.Compare(a.Document.Name, b.Document.Name))
	})
	t.runHooks(hooks, "pre-"+s.Info.Action)
	for _, item := range regular {
		t.apply(item)
	}
	t.prune(s)
	if s.Info.Wait != WaitNone {
		t.await(regular, true)
	}
	t.runHooks(hooks, "post-"+s.Info.Action)
}

func (t *Timeline) inKindOrder(items []*Item) []*Item {
	type ranked struct {
		rank manifest.Rank
		item *Item
	}
	sorted := make([]ranked, len(items))
	for i, item := range items {
		t.Noted |= manifest.OrderedSince[item.Document.Kind]
		sorted[i] = ranked{manifest.RankOf(item.Document.Kind, t.Helm), item}
	}
	slices.SortStableFunc(sorted, func(a, b ranked) int { return a.rank.Compare(b.rank) })
	for i := range sorted {
		items[i] = sorted[i].item
	}
	return items
}

// runHooks applies the hooks of one event one at a time. Those to be deleted on success stay until the last has run.
func (t *Timeline) runHooks(hooks []*Item, event string) {
	var ran []*Item
	for _, hook := range hooks {
		if !slices.Contains(hook.Document.Hook.Events, event) {
			continue
		}
		item := new(*hook)
		item.Phase = event
		if live := t.LiveAt(item.Key(), t.now+1); live != nil && item.HasDeletePolicy(manifest.BeforeCreation) {
			live.DeletedAt = t.tick()
		}
		t.apply(item)
		if item.Is("Job") || item.Is("Pod") {
			item.ReadyBy, item.awaited = t.tick(), facts.AwaitedPods{Awaited: awaitedAll, Pods: 1}
			t.pauses = append(t.pauses, item.ReadyBy)
		}
		ran = append(ran, item)
	}
	end := t.tick()
	for _, item := range ran {
		if item.HasDeletePolicy(manifest.OnSuccess) {
			item.DeletedAt = end
		}
	}
}

// HasDeletePolicy reports whether a hook has a delete policy. Helm never deletes a CRD.
func (i *Item) HasDeletePolicy(policy string) bool {
	return slices.Contains(i.Document.Hook.DeletePolicies, policy) && !isCRD(i.Object)
}

func (t *Timeline) apply(item *Item) {
	item.AppliedAt = t.tick()
	if item.Name != "" {
		id := item.Key()
		if live := t.LiveAt(id, item.AppliedAt); live != nil {
			t.meet(item, live)
		}
		t.versions[id] = append(t.versions[id], item)
	}
	t.items, item.Run.Items = append(t.items, item), append(item.Run.Items, item)
	if item.Workload != nil {
		t.workloads = append(t.workloads, item)
	}
	if item.BuiltIn() {
		t.byKind[item.Kind] = append(t.byKind[item.Kind], item)
	}
}

// meet settles what happens when an item is applied while an object of its name exists.
func (t *Timeline) meet(item, live *Item) {
	live.Next = item
	own := item.Run.SameRelease(live.Run)
	if own && live.Run != item.Run && item.Phase == PhaseRegular && live.Phase == PhaseRegular {
		item.Previous = live
		return
	}
	existed := false
	for _, earlier := range t.versions[item.Key()] {
		existed = existed || earlier.Run != item.Run && earlier.Phase == PhaseRegular && item.Run.SameRelease(earlier.Run)
	}
	t.Collisions = append(t.Collisions, Collision{Item: item, Existing: live, InEarlierRevision: existed && item.Phase == PhaseRegular})
}

// prune deletes what the release's earlier steps applied and this one does not.
func (t *Timeline) prune(s *Run) {
	now := t.tick()
	for _, earlier := range t.runs[:s.Index] {
		if !earlier.SameRelease(s) {
			continue
		}
		for _, item := range earlier.Items {
			if item.Phase == PhaseRegular && item.IsLiveAt(now) && item.Annotations["helm.sh/resource-policy"] != "keep" {
				item.DeletedAt = now
			}
		}
	}
}

// await watches items until they are ready. Unless it blocks, nothing that follows depends on that.
func (t *Timeline) await(items []*Item, blocks bool) {
	readyBy := t.tick()
	for _, item := range items {
		if item.Workload != nil {
			if item.awaited = t.awaitedPods(item); item.awaited.Awaited == awaitedNone {
				continue
			}
			if blocks {
				t.pauses = append(t.pauses, readyBy)
			}
		}
		if blocks {
			item.ReadyBy = readyBy
		}
	}
}
