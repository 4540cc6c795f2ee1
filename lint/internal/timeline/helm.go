package timeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// layOutHelm follows `helm install` and `helm upgrade`: crds/, the pre hooks, the regular objects, the deletion of
// those that are no longer rendered, the wait, and the post hooks.
func (t *Timeline) layOutHelm(run *Run) {
	updates := run.Release.CRDs == model.UpdateCRDs
	if creates := !run.Upgrade || updates || run.Release.CRDs == model.CreateCRDs; creates || run.Declared {
		for _, item := range run.NewItems(run.CRDs, PhaseCRDs, anyObject) {
			// Helm 3 and Flux leave an object from crds/ alone if it exists.
			if creates && (t.live(item.Key()) == nil || updates || run.Info.ServerSide && run.Release.Tool != model.Flux) {
				t.apply(item)
			} else if run.Upgrade && run.Declared && isCRD(item.Object) {
				t.SkippedCRDs = append(t.SkippedCRDs, item)
			}
		}
	}
	run.KindsResolvedAt = t.Tick()
	var regular, hooks []*Item
	for _, item := range t.inKindOrder(run.NewItems(run.Files, PhaseRegular, anyObject)) {
		switch hook := item.Document.Hook; {
		case hook == nil:
			regular = append(regular, item)
		case hook.Unknown == nil:
			hooks = append(hooks, item)
			run.HasDeleteHooks = run.HasDeleteHooks || isDeleteHook(item.Object)
			run.HasRollbackHooks = run.HasRollbackHooks || strings.Contains(item.Annotations["helm.sh/hook"], "-rollback")
		case run.Declared:
			t.DroppedHooks = append(t.DroppedHooks, item)
		}
	}
	sortHooks(hooks)
	event := run.Info.Action
	if event == "reinstall" {
		event = "install"
	}
	t.runHooks(hooks, "pre-"+event)
	for _, item := range regular {
		t.apply(item)
	}
	t.prune(run)
	run.prunedAt = t.now
	if run.Info.Wait != WaitNone {
		t.await(regular, true)
	}
	t.runHooks(hooks, "post-"+event)
	for _, hook := range hooks {
		if events := hook.Document.Hook.Events; run.Declared && !slices.ContainsFunc(events, func(event string) bool { return otherActions[event] == "" }) {
			hook.Phase, hook.AppliedAt = events[0], t.now+1
			t.OtherHooks = append(t.OtherHooks, hook)
		}
	}
}

func sortHooks(hooks []*Item) {
	slices.SortStableFunc(hooks, func(a, b *Item) int {
		return cmp.Or(cmp.Compare(a.Document.Hook.Weight, b.Document.Hook.Weight), strings.Compare(a.Document.Name, b.Document.Name))
	})
}

// otherActions holds the command that runs each event, other than an install or an upgrade.
var otherActions = map[string]string{
	"test": "test", "test-success": "test", "pre-delete": "uninstall", "post-delete": "uninstall", "pre-rollback": "rollback", "post-rollback": "rollback",
}

// StepFacts describes the command that applies the item.
func (i *Item) StepFacts() facts.Step {
	step := i.Run.Info
	step.Action = cmp.Or(otherActions[i.Phase], step.Action)
	if i.Run.Release.Deployer == model.ArgoCD {
		step.ServerSide = i.Apply() == model.ServerSide
	}
	return step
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
		if live := t.live(item.Key()); live != nil && item.HasDeletePolicy(manifest.BeforeCreation) {
			t.deleteHook(live, item, BeforeHookCreation)
		}
		t.apply(item)
		if item.Is("Job") || item.Is("Pod") {
			t.cluster.Execute(item)
			item.ReadyBy, item.awaited = t.Tick(), facts.AwaitedPods{Awaited: awaitedAll, Pods: 1}
			t.pauses = append(t.pauses, item.ReadyBy)
		}
		ran = append(ran, item)
	}
	for _, item := range slices.Backward(ran) {
		if !item.HasDeletePolicy(manifest.OnSuccess) {
			continue
		}
		// Helm deletes by name, so what goes may be a later hook of the same name.
		if live := t.live(item.Key()); live != nil || item.Name == "" {
			t.deleteHook(cmp.Or(live, item), item, HookSucceeded)
		}
	}
}

// deleteHook deletes the object that has a hook's name. Helm 4 waits for that only with --wait.
func (t *Timeline) deleteHook(live, hook *Item, cause Cause) {
	awaited := hook.Run.Info.Wait != WaitNone || !t.Helm.Has(helmver.StatusWatcher)
	t.cluster.Delete(Deletion{Item: live, Run: hook.Run, At: t.Tick(), Cause: cause, By: hook, Awaited: awaited})
}

// HasDeletePolicy reports whether Helm acts on a delete policy of a hook. Helm never deletes a CRD.
func (i *Item) HasDeletePolicy(policy string) bool {
	return slices.Contains(i.Document.Hook.DeletePolicies, policy) && !isCRD(i.Object)
}
