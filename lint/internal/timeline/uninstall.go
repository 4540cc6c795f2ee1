package timeline

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// layOutUninstall follows Helm: the pre-delete hooks, the regular objects, and the post-delete hooks.
// Other deployers only delete.
func (t *Timeline) layOutUninstall(run *Run) {
	if run.Earlier == nil {
		return
	}
	hooks := t.inKindOrder(slices.DeleteFunc(run.NewItems(run.Files, PhaseRegular, isDeleteHook), func(hook *Item) bool {
		return hook.Document.Hook == nil || hook.Document.Hook.Unknown != nil || run.Release.Deployer != model.Helm
	}))
	sortHooks(hooks)
	t.runHooks(hooks, "pre-delete")
	for _, item := range t.sorted(slices.Clone(run.Earlier.Items), manifest.UninstallRankOf) {
		// Argo CD leaves CRDs when it deletes an Application.
		if item.Phase != PhaseRegular || t.isKept(item, run) || run.Release.Deployer == model.ArgoCD && isCRD(item.Object) {
			continue
		}
		if live := t.live(item.Key()); live != nil && (run.Release.Deployer == model.Helm || live.Run.SameRelease(run)) {
			t.cluster.Delete(Deletion{Item: live, Run: run, At: t.Tick(), Cause: Uninstalled, Awaited: run.Info.Wait != WaitNone})
		}
	}
	t.runHooks(hooks, "post-delete")
}

func isDeleteHook(o *manifest.Object) bool {
	return strings.Contains(o.Annotations["helm.sh/hook"], "-delete")
}
