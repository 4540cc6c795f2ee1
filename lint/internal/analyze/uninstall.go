package analyze

import (
	"math"
	"slices"
	"sort"

	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// uninstallMayFail is a quick test for what can stand in an uninstall's way: a hook of its own, a webhook that is asked
// about deletions, or a hook that has mounted a claim.
func (a *analyzer) uninstallMayFail() bool {
	hasHook := slices.ContainsFunc(a.Runs(), func(run *timeline.Run) bool { return run.HasDeleteHooks })
	return hasHook || len(a.OfKind(claimKind)) > 0 && slices.ContainsFunc(a.Workloads(), (*timeline.Item).IsHook) ||
		slices.ContainsFunc(a.webhookConfigurations(), func(configuration *timeline.Item) bool {
			return configuration.Words()["DELETE"] || configuration.Words()["*"]
		})
}

// addUninstall adds what its hooks lack, and what keeps its objects from going.
func (a *analyzer) addUninstall(run *timeline.Run) {
	for _, hook := range run.Items {
		if hook.Workload != nil {
			a.addHook(hook)
		}
	}
	for _, deletion := range a.deletionsBy(run) {
		a.addDeletion(deletion)
	}
	a.addUninstallAdmissions(run)
}

func (a *analyzer) deletionsBy(run *timeline.Run) []timeline.Deletion {
	since := func(at timeline.Moment) int {
		return sort.Search(len(a.Deletions), func(i int) bool { return a.Deletions[i].At >= at })
	}
	return a.Deletions[since(run.Begin):since(run.End)]
}

// addOrphans adds the workloads of other releases that need what a change deletes for good.
func (a *analyzer) addOrphans(d timeline.Deletion) {
	gone := d.Item
	if d.Run.Release.Change == "" || gone.IsHook() || gone.Namespace == "" || d.By != nil || a.LiveAt(gone.Key(), math.MaxInt) != nil {
		return
	}
	for _, workload := range a.Workloads() {
		if workload.Namespace != gone.Namespace || workload.AppliedAt > d.At || !workload.IsLiveAt(math.MaxInt) || workload.Is("Job") || workload.Run.SameRelease(d.Run) || !workload.StartsPods() {
			continue
		}
		at := slices.IndexFunc(workload.Workload.References, func(r manifest.Reference) bool { return r.Kind == gone.Kind && r.Name == gone.Name })
		if at < 0 || a.creatorOf(workload, workload.Workload.References[at]) != nil || a.operatorMayMake(gone.Name) {
			continue
		}
		a.found.Needs = append(a.found.Needs, facts.Need{
			Object: d.Run.Mention(workload).Ref(), Step: d.Run.Info, Path: workload.Workload.References[at].Path, Kind: gone.Kind, Name: gone.Name,
			State: needDeleted, Detail: string(d.Cause), Provider: refs(gone), Running: true, AwaitedPods: workload.AwaitedPods(),
		})
	}
}

// addUninstallAdmissions adds, for each webhook, the first request of an uninstall that reaches it after its Service is gone.
func (a *analyzer) addUninstallAdmissions(run *timeline.Run) {
	deletions := a.deletionsBy(run)
	for _, configuration := range a.webhookConfigurations() {
		if !configuration.IsLiveAt(run.Begin) || !configuration.Run.SameRelease(run) {
			continue
		}
		for _, w := range a.webhooksOf(configuration) {
			if len(w.servers) == 0 || a.LiveAt(w.service, run.Begin) == nil {
				continue
			}
			reaches := func(item *timeline.Item, operation string, at timeline.Moment) bool {
				if !w.watchesGroup(item.Group) || !configuration.IsLiveAt(at) || a.LiveAt(w.service, at) != nil {
					return false
				}
				r, _ := a.objectRequest(item)
				r.operation, r.at = operation, at
				if isWebhookConfiguration(item) || !a.intercepts(w, r) {
					return false
				}
				r.item = run.Mention(item)
				a.addAdmission(w, r, run, w.servers[0], "uninstalled")
				return true
			}
			_ = slices.ContainsFunc(deletions, func(d timeline.Deletion) bool { return reaches(d.Item, "DELETE", d.At) }) ||
				slices.ContainsFunc(run.Items, func(hook *timeline.Item) bool { return reaches(hook, "CREATE", hook.AppliedAt) })
		}
	}
}

// addFinalized adds a custom resource whose own release has the controller that takes its finalizer away. Helm deletes
// workloads before custom resources, so only a hook could delete it in time.
func (a *analyzer) addFinalized(item *timeline.Item) {
	run := item.Run
	if item.Phase != timeline.PhaseRegular || !run.Declared || run.Release.Deployer != model.Helm || run.HasDeleteHooks ||
		item.HasKeepPolicy() || len(a.CRDs(item.Group, item.Kind)) == 0 {
		return
	}
	// One object is enough to tell of a controller that is only likely to hold them.
	isStated := len(item.Get("metadata", "finalizers").Items()) > 0
	if !isStated && len(a.found.Finalized) > 0 {
		return
	}
	access := cluster.Access{Verbs: []string{"update", "patch"}, Group: item.Group, Resource: a.resource(item), Namespace: item.Namespace, Name: item.Name}
	named := access.Resource + "/finalizers"
	if isStated {
		named = ""
	}
	if controllers := a.Controllers(run, access, "resources", named); len(controllers) > 0 {
		a.found.Finalized = append(a.found.Finalized, facts.Finalized{Object: item.Ref(), Controller: controllers[0].Ref(), Stated: isStated})
	}
}
