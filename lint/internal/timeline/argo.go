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

const argoHook = "argocd.argoproj.io/hook"

var (
	syncPhases = []string{"PreSync", "Sync", "PostSync"}
	// phaseOfHook holds an index into syncPhases for each of Argo CD's hooks, and phaseOfHelmHook for Helm's.
	// Those with -1 do not run in a sync.
	phaseOfHook     = map[string]int{"PreSync": 0, "Sync": 1, "PostSync": 2, "Skip": -1, "SyncFail": -1, "PreDelete": -1, "PostDelete": -1}
	phaseOfHelmHook = map[string]int{"pre-install": 0, "pre-upgrade": 0, "post-install": 2, "post-upgrade": 2}
)

// wordsOf returns the words of an annotation. Unlike Helm, Argo CD takes them only in their exact spelling.
func wordsOf(object *manifest.Object, annotation string) []string {
	return strings.FieldsFunc(object.Annotations[annotation], func(r rune) bool { return r == ',' || r == ' ' })
}

// isSyncHook reports whether Argo CD takes an object for a hook.
func isSyncHook(object *manifest.Object) bool {
	_, isOwn := object.Annotations[argoHook]
	helms, isHelms := object.Annotations["helm.sh/hook"]
	return isOwn || isHelms && helms != "crd-install"
}

// wavesOf returns the waves in which Argo CD applies an object: one for each phase that its hook annotation names.
func wavesOf(object *manifest.Object) []wave {
	number, err := strconv.Atoi(strings.TrimSpace(object.Annotations["argocd.argoproj.io/sync-wave"]))
	if err != nil {
		number, _ = strconv.Atoi(object.Annotations["helm.sh/hook-weight"])
	}
	if !isSyncHook(object) {
		return []wave{{1, number}}
	}
	hooks, phases := wordsOf(object, argoHook), phaseOfHook
	if !namesArgoHook(object) {
		hooks, phases = wordsOf(object, "helm.sh/hook"), phaseOfHelmHook
	}
	var waves []wave
	for _, hook := range hooks {
		if phase, isKnown := phases[hook]; isKnown && phase >= 0 && !slices.Contains(waves, wave{phase, number}) {
			waves = append(waves, wave{phase, number})
		}
	}
	return waves
}

func namesArgoHook(object *manifest.Object) bool {
	return slices.ContainsFunc(wordsOf(object, argoHook), func(hook string) bool {
		_, isKnown := phaseOfHook[hook]
		return isKnown
	})
}

// UnknownHook returns the annotation and the event for which the deployer leaves out one of [Timeline.DroppedHooks].
func (i *Item) UnknownHook() (annotation, event string) {
	if hook := i.Document.Hook; hook != nil && hook.Unknown != nil && !i.Run.Release.IsPlain() {
		return "helm.sh/hook", *hook.Unknown
	}
	return argoHook, i.Annotations[argoHook]
}

// syncedItems returns the objects that a sync gets of a run.
func (t *Timeline) syncedItems(run *Run) []*Item {
	// Of two sources with one object, the later one's counts.
	isOverridden := map[ObjectKey]bool{}
	for _, other := range t.runs {
		if own := other.Release; own.SourceIndex > run.Release.SourceIndex && own.Change != model.Removed && slices.Equal(own.Within, run.Release.Within) {
			for _, item := range other.NewItems(other.Files, PhaseRegular, anyObject) {
				isOverridden[item.Key()] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Concat(run.NewItems(run.CRDs, PhaseRegular, anyObject), run.NewItems(run.Files, PhaseRegular, anyObject)), func(item *Item) bool {
		_, hasOwnHook := item.Annotations[argoHook]
		// `helm template` leaves out a hook that Helm does not know.
		isDropped := item.Document.Hook != nil && item.Document.Hook.Unknown != nil && !run.Release.IsPlain() ||
			hasOwnHook && !namesArgoHook(item.Object) && len(wavesOf(item.Object)) == 0
		if isDropped && run.Declared && !run.IsRunning() {
			t.DroppedHooks = append(t.DroppedHooks, item)
		}
		return isDropped || isOverridden[item.Key()]
	})
}

// layOutSync is Argo CD's timeline: phases, then waves, each healthy before the next begins.
func (t *Timeline) layOutSync(run *Run) {
	items := inToolOrder(t.syncedItems(run))
	members, firstUse := map[wave][]*Item{}, firstUses(items)
	for _, item := range items {
		for _, w := range wavesOf(item.Object) {
			// A Namespace or a CRD moves ahead to the first object that needs it.
			if first, isUsed := firstUse[providedBy(item)]; isUsed && first.compare(w) < 0 {
				w = first
			}
			member := new(*item)
			if isSyncHook(item.Object) || w.phase != 1 {
				member.Phase = syncPhases[w.phase]
			}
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
		// A sync ends once its last wave is applied, unless that has a hook to wait for.
		isLast := i+1 == len(waves)
		endsAtOnce := isLast && !slices.ContainsFunc(members[w], (*Item).IsHook)
		if endsAtOnce && t.deleteSucceededHooks(run) {
			for _, item := range members[w] {
				item.startsAt = t.now
			}
		}
		if t.await(members[w], !isLast || run.Release.Wait != model.WaitFalse); isLast && !endsAtOnce {
			t.deleteSucceededHooks(run)
		}
	}
	t.prune(run)
}

// deleteSucceededHooks deletes the hooks that ask for that at the end of a sync, and reports whether there are any.
func (t *Timeline) deleteSucceededHooks(run *Run) (found bool) {
	for _, item := range run.Items {
		policies := slices.Concat(wordsOf(item.Object, argoHook+"-delete-policy"), wordsOf(item.Object, "helm.sh/hook-delete-policy"))
		if isSyncHook(item.Object) && t.live(item.Key()) == item && (slices.Contains(policies, "HookSucceeded") || slices.Contains(policies, manifest.OnSuccess)) {
			t.cluster.Delete(Deletion{Item: item, Run: run, At: t.Tick(), Cause: HookSucceeded, By: item})
			found = true
		}
	}
	return found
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
	release := i.Run.Release
	return release.Recreates || release.Deployer == model.ArgoCD && i.hasSyncOption("Force=true") || strings.EqualFold(i.fluxSetting("force"), "enabled")
}

// IsReplaced reports whether an update sends the item's object whole, in place of the one that the cluster has.
func (i *Item) IsReplaced() bool {
	if i.Run.Release.Deployer == model.ArgoCD {
		return i.Apply() == model.Replace
	}
	return i.Run.Info.Forces && !i.Run.Info.ServerSide && i.Phase == PhaseRegular
}

// IsDryRun reports whether Argo CD looks the item's kind up before the sync's first wave.
func (i *Item) IsDryRun() bool {
	return i.Run.Release.Deployer == model.ArgoCD && !i.Run.Release.SkipsDryRun && !i.hasSyncOption("SkipDryRunOnMissingResource=true")
}

// KeepsLiveValue reports whether an update of the item leaves a field as the cluster has it.
func (i *Item) KeepsLiveValue(field model.Path) bool {
	return i.Run.Release.KeepsIgnored && i.IsIgnored(field)
}

// IsIgnored reports whether Argo CD looks for no difference in a field of the item.
func (i *Item) IsIgnored(field model.Path) bool {
	leadsToField := func(path model.Path) bool {
		return len(path) <= len(field) && slices.EqualFunc(path, field[:len(path)], func(step, own string) bool { return step == "*" || step == own })
	}
	return slices.ContainsFunc(i.Run.Release.IgnoredFields, func(ignored model.IgnoredFields) bool {
		return ignored.Matches(i.Group, i.Kind, i.Name) && cmp.Or(ignored.Namespace, i.Namespace) == i.Namespace && slices.ContainsFunc(ignored.Paths, leadsToField)
	})
}

// Apply says how Argo CD applies the item, whose own sync options win over those of its Application.
func (i *Item) Apply() model.Apply {
	has := i.hasSyncOption
	switch apply := i.Run.Release.Apply; {
	case apply == model.Replace && !has("Replace=false") || has("Replace=true"):
		return model.Replace
	case !has("ServerSideApply=false") && (apply == model.ServerSide || has("ServerSideApply=true")):
		return model.ServerSide
	}
	return model.ClientSide
}
