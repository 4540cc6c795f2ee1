package timeline

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/manifest"
)

// Uninstall follows `helm uninstall` after all steps: the pre-delete hooks, the regular objects, and the post-delete
// hooks. last is the release's last run. The new run is none of [Timeline.Runs], nor are its items among [Timeline.Items].
func (t *Timeline) Uninstall(last *Run) *Run {
	declared := last
	for !declared.Declared && declared.Earlier != nil {
		declared = declared.Earlier
	}
	step := *declared.Step
	step.Declared = false
	run := &Run{Step: &step, timeline: t, Index: len(t.runs), step: declared.step, Earlier: last, Info: StepFacts(&step, t.Helm), after: maps.Clone(last.after)}
	for _, earlier := range t.runs {
		run.after[earlier.Index] = true
	}
	run.Info.Action, run.Begin = "uninstall", t.Tick()
	hooks := run.NewItems(run.Files, PhaseRegular, isDeleteHook)
	hooks = t.inKindOrder(slices.DeleteFunc(hooks, func(hook *Item) bool { return hook.Document.Hook == nil || hook.Document.Hook.Unknown != nil }))
	sortHooks(hooks)
	t.runHooks(hooks, "pre-delete")
	for _, item := range t.sorted(slices.Clone(last.Items), manifest.UninstallRankOf) {
		if item.Phase != PhaseRegular || isKept(item) {
			continue
		}
		if live := t.live(item.Key()); live != nil {
			t.cluster.Delete(Deletion{Item: live, Run: run, At: t.Tick(), Cause: Uninstalled, Awaited: run.Info.Wait != WaitNone})
		}
	}
	t.runHooks(hooks, "post-delete")
	run.End = t.Tick()
	return run
}

func isDeleteHook(o *manifest.Object) bool {
	return strings.Contains(o.Annotations["helm.sh/hook"], "-delete")
}
