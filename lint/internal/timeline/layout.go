package timeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

func (t *Timeline) layOut(run *Run) {
	run.Begin = t.Tick()
	t.pauses = append(t.pauses, run.Begin)
	switch {
	case run.Release.Change == model.Removed:
		t.layOutUninstall(run)
	case run.Release.Deployer == model.ArgoCD:
		t.layOutSync(run)
	case run.Release.Deployer == model.Kubectl:
		t.layOutPlain(run)
	default:
		t.layOutHelm(run)
	}
	run.End = t.Tick()
	t.items = append(t.items, run.Items...)
}

// layOutPlain applies objects as they come. A tool sorts them by their kinds first, and may wait for them.
func (t *Timeline) layOutPlain(run *Run) {
	items := run.NewItems(slices.Concat(run.CRDs, run.Files), PhaseRegular, anyObject)
	if run.Release.Tool != "" {
		items = inToolOrder(items)
	}
	items = slices.DeleteFunc(items, func(item *Item) bool {
		live, policy := t.live(item.Key()), strings.ToLower(item.fluxSetting("ssa"))
		isIgnored := policy == "ignore" || item.fluxSetting("reconcile") == "disabled"
		// Flux leaves such an object as it is.
		if live != nil && (isIgnored || policy == "ifnotpresent") {
			item.Object = live.Object
		}
		return live == nil && isIgnored
	})
	for _, item := range items {
		t.apply(item)
	}
	if t.prune(run); run.Info.Wait != WaitNone {
		t.await(items, true)
	}
}

// fluxSetting returns one of the annotations or labels by which an object tells Flux how to apply it, if Flux does that.
func (i *Item) fluxSetting(name string) string {
	if release := i.Run.Release; release.Tool != model.Flux || release.Deployer != model.Kubectl {
		return ""
	}
	return cmp.Or(i.Annotations["kustomize.toolkit.fluxcd.io/"+name], i.Labels["kustomize.toolkit.fluxcd.io/"+name])
}

// inKindOrder sorts items into Helm's install order.
func (t *Timeline) inKindOrder(items []*Item) []*Item { return t.sorted(items, manifest.RankOf) }

// inToolOrder sorts items as Argo CD and Flux do, whatever their Helm: much like that, but webhooks have no early place.
func inToolOrder(items []*Item) []*Item {
	helm := helmver.Newest(3)
	helm.Traits &^= helmver.WebhooksBeforeCustomKinds
	return sortedFor(helm, items, manifest.RankOf)
}

// ranking gives a kind its place in an order.
type ranking func(kind string, helm helmver.Version) manifest.Rank

func (t *Timeline) sorted(items []*Item, rankOf ranking) []*Item {
	for _, item := range items {
		t.Noted |= manifest.OrderedSince[item.Document.Kind]
	}
	return sortedFor(t.Helm, items, rankOf)
}

// sortedFor sorts items by their kinds, and keeps the order within a kind.
func sortedFor(helm helmver.Version, items []*Item, rankOf ranking) []*Item {
	type ranked struct {
		rank manifest.Rank
		item *Item
	}
	sorted := make([]ranked, len(items))
	for i, item := range items {
		sorted[i] = ranked{rankOf(item.Document.Kind, helm), item}
	}
	slices.SortStableFunc(sorted, func(a, b ranked) int { return a.rank.Compare(b.rank) })
	for i := range sorted {
		items[i] = sorted[i].item
	}
	return items
}

// live returns the object that has a key now, or nil.
func (t *Timeline) live(key ObjectKey) *Item { return t.cluster.LiveAt(key, t.now+1) }

// apply places an item on the timeline at the next moment.
func (t *Timeline) apply(item *Item) {
	run := item.Run
	item.AppliedAt, run.Items = t.Tick(), append(run.Items, item)
	if run.byKind == nil {
		run.byKind = map[string][]*Item{}
	}
	if item.BuiltIn() {
		run.byKind[item.Kind] = append(run.byKind[item.Kind], item)
	}
	t.cluster.Apply(item)
}

// prune deletes the regular objects of the release's last manifest that this one lacks. It goes by name, so what it
// deletes may be a hook that has just taken that name.
func (t *Timeline) prune(run *Run) {
	if run.Earlier == nil || run.Failed || run.Partial || run.Release.Deployer != model.Helm && !run.Release.Prunes {
		return
	}
	for _, item := range run.Earlier.Items {
		if item.Phase != PhaseRegular || item.Next != nil && item.Next.Run == run && item.Next.Phase == PhaseRegular {
			continue
		}
		if live := t.live(item.Key()); live != nil && live.Run.SameRelease(run) && (live.Run != run || live.Phase != PhaseRegular) && !t.isKept(live, run) {
			t.cluster.Delete(Deletion{Item: live, Run: run, At: t.Tick(), Cause: LeftManifest})
		}
	}
}

// isKept reports whether an object stays although a run no longer has it. A tool that applies objects by itself also
// leaves one that has moved to another of its releases, unless it deletes the old one in the same moment.
func (t *Timeline) isKept(item *Item, run *Run) bool {
	isMarked := item.HasKeepPolicy()
	switch run.Release.Deployer {
	case model.Helm:
		return isMarked
	case model.ArgoCD:
		if run.Release.Change == model.Removed {
			isMarked = isMarked || item.hasSyncOption("Delete=false") || item.hasSyncOption("Delete=confirm")
		} else {
			isMarked = item.hasSyncOption("Prune=false") || item.hasSyncOption("Prune=confirm")
		}
	default:
		isMarked = item.fluxSetting("prune") == "disabled" || item.fluxSetting("reconcile") == "disabled" || strings.EqualFold(item.fluxSetting("ssa"), "ignore")
	}
	return isMarked || slices.ContainsFunc(t.runs[run.Index+1:], func(later *Run) bool {
		if run.Release.IsReplaced && !run.Release.SharesApplication(&later.Release) {
			return false
		}
		return len(later.NewItems(later.Files, PhaseRegular, func(o *manifest.Object) bool {
			return o.Name == item.Name && o.Kind == item.Kind && later.namespaceOf(o) == item.Namespace && later.Release.Change != model.Removed
		})) > 0
	})
}

// await records a wait for items to become ready. If blocks is false the deployer only watches them, and goes on.
func (t *Timeline) await(items []*Item, blocks bool) {
	readyBy := t.Tick()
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
