package timeline

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// wave is a group of objects that Argo CD applies together, and then waits for.
type wave struct{ phase, number int }

func (w wave) compare(other wave) int {
	return cmp.Or(w.phase-other.phase, cmp.Compare(w.number, other.number))
}

var (
	syncPhases = []string{"PreSync", PhaseRegular, "PostSync"}
	// phaseOfHook holds an index into syncPhases for Argo CD's hooks and for Helm's. Others do not run in a sync.
	phaseOfHook = map[string]int{
		"presync": 0, "sync": 1, "postsync": 2,
		"pre-install": 0, "pre-upgrade": 0, "post-install": 2, "post-upgrade": 2, "crd-install": 1,
	}
)

// wavesOf returns the waves in which Argo CD applies an object: one for each phase that its hook annotation names.
func wavesOf(object *manifest.Object) []wave {
	number, err := strconv.Atoi(strings.TrimSpace(object.Annotations["argocd.argoproj.io/sync-wave"]))
	if err != nil {
		number, _ = strconv.Atoi(object.Annotations["helm.sh/hook-weight"])
	}
	var waves []wave
	for _, hook := range manifest.CommaList(cmp.Or(object.Annotations["argocd.argoproj.io/hook"], object.Annotations["helm.sh/hook"], "sync")) {
		if phase, runs := phaseOfHook[hook]; runs && !slices.Contains(waves, wave{phase, number}) {
			waves = append(waves, wave{phase, number})
		}
	}
	return waves
}

// layOutSync is Argo CD's timeline: phases, then waves, each healthy before the next begins.
func (t *Timeline) layOutSync(run *Run) {
	items := inToolOrder(slices.Concat(run.NewItems(run.CRDs, PhaseRegular, anyObject), run.NewItems(run.Files, PhaseRegular, anyObject)))
	members, firstUse := map[wave][]*Item{}, firstUses(items)
	for _, item := range items {
		for _, w := range wavesOf(item.Object) {
			// A Namespace or a CRD moves ahead to the first object that needs it.
			if first, isUsed := firstUse[providedBy(item)]; isUsed && first.compare(w) < 0 {
				w = first
			}
			member := new(*item)
			member.Phase = syncPhases[w.phase]
			members[w] = append(members[w], member)
		}
	}
	waves := slices.SortedFunc(maps.Keys(members), wave.compare)
	for i, w := range waves {
		for _, item := range members[w] {
			if live := t.live(item.Key()); live != nil && item.IsHook() {
				t.cluster.Delete(Deletion{Item: live, Run: run, At: t.Tick(), Cause: BeforeHookCreation, By: item, Awaited: true})
			}
			if t.apply(item); item.IsHook() && (item.Is("Job") || item.Is("Pod")) {
				t.cluster.Execute(item)
			}
		}
		t.await(members[w], i+1 < len(waves) || run.Release.Wait != model.WaitFalse)
	}
	t.prune(run)
}

// firstUses returns the first wave with an object in each namespace, and with one of each kind.
func firstUses(items []*Item) map[ObjectKey]wave {
	first := map[ObjectKey]wave{}
	for _, item := range items {
		for _, w := range wavesOf(item.Object) {
			for _, key := range []ObjectKey{{Namespace: item.Namespace}, {Group: item.Group, Kind: item.Kind}} {
				if known, isKnown := first[key]; key != (ObjectKey{}) && (!isKnown || w.compare(known) < 0) {
					first[key] = w
				}
			}
		}
	}
	return first
}

// providedBy returns the namespace that a Namespace makes or the kind that a CRD defines, as firstUses has them.
func providedBy(item *Item) ObjectKey {
	if item.Is("Namespace") {
		return ObjectKey{Namespace: item.Name}
	}
	if isCRD(item.Object) {
		return ObjectKey{Group: item.Get("spec", "group").Text(), Kind: item.Get("spec", "names", "kind").Text()}
	}
	return ObjectKey{}
}

func (i *Item) hasSyncOption(option string) bool {
	return slices.ContainsFunc(manifest.CommaList(i.Annotations["argocd.argoproj.io/sync-options"]), func(own string) bool { return strings.EqualFold(own, option) })
}

// IsRecreated reports whether the tool deletes and creates the item's object if the server refuses to update it.
func (i *Item) IsRecreated() bool {
	const fluxForce = "kustomize.toolkit.fluxcd.io/force"
	release := i.Run.Release
	return release.Recreates || release.Deployer == model.ArgoCD && i.hasSyncOption("Force=true") ||
		release.Deployer == model.Kubectl && release.Tool == model.Flux && (strings.EqualFold(i.Annotations[fluxForce], "enabled") || strings.EqualFold(i.Labels[fluxForce], "enabled"))
}

// Apply says how Argo CD applies the item, whose own sync options win over those of its Application.
func (i *Item) Apply() model.Apply {
	has := i.hasSyncOption
	switch apply := i.Run.Release.Apply; {
	case apply == model.Replace || has("Replace=true"):
		return model.Replace
	case !has("ServerSideApply=false") && (apply == model.ServerSide || has("ServerSideApply=true")):
		return model.ServerSide
	}
	return model.ClientSide
}
