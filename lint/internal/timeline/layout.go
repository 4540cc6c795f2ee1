package timeline

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// tick advances the clock, and returns the new moment.
func (t *Timeline) tick() Moment {
	t.now++
	return t.now
}

func (t *Timeline) layOut(run *Run) {
	run.Begin = t.tick()
	t.pauses = append(t.pauses, run.Begin)
	switch run.Release.Deployer {
	case model.ArgoCD:
		t.layOutSync(run)
	case model.Kubectl:
		for _, item := range run.NewItems(run.Files, PhaseRegular, anyObject) {
			t.apply(item)
		}
	default:
		t.layOutHelm(run)
	}
	run.End = t.tick()
}

// inKindOrder sorts items into Helm's install order, and keeps the order within a kind.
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

// apply places an item on the timeline at the next moment.
func (t *Timeline) apply(item *Item) {
	item.AppliedAt = t.tick()
	if live := t.LiveAt(item.Key(), item.AppliedAt); live != nil {
		t.applyOver(item, live)
	}
	t.items, item.Run.Items = append(t.items, item), append(item.Run.Items, item)
	t.index(item)
}

func (t *Timeline) index(item *Item) {
	if item.Name != "" {
		t.versions[item.Key()] = append(t.versions[item.Key()], item)
	}
	if item.Workload != nil {
		t.workloads = append(t.workloads, item)
	}
	if item.BuiltIn() {
		t.byKind[item.Kind] = append(t.byKind[item.Kind], item)
	}
}

// applyOver records that an item is applied while its object exists: as an update if both are regular objects of
// successive steps of one release, and otherwise as a collision.
func (t *Timeline) applyOver(item, live *Item) {
	live.Next = item
	own := item.Run.SameRelease(live.Run)
	if item.Phase == PhaseRegular && (own && live.Run != item.Run && live.Phase == PhaseRegular || live.Phase == PhaseExisting && item.Run.adopts(live.Object)) {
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
func (t *Timeline) prune(run *Run) {
	now := t.tick()
	for _, earlier := range t.runs[:run.Index] {
		if !earlier.SameRelease(run) {
			continue
		}
		for _, item := range earlier.Items {
			if item.Phase == PhaseRegular && item.IsLiveAt(now) && item.Annotations["helm.sh/resource-policy"] != "keep" {
				item.DeletedAt = now
			}
		}
	}
}

// await records a wait for items to become ready. If blocks is false the deployer only watches them, and goes on.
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
