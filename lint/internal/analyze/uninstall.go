package analyze

import (
	"slices"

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
			a.addPod(hook)
			a.addUnstartable(hook)
			a.addNeeds(hook)
		}
	}
	deletions := slices.DeleteFunc(slices.Clone(a.Deletions), func(d timeline.Deletion) bool { return d.Run != run })
	for _, deletion := range deletions {
		a.addDeletion(deletion)
	}
	a.addUninstallAdmissions(run, deletions)
}

// addUninstallAdmissions adds, for each webhook, the first request of an uninstall that reaches it after its Service is gone.
func (a *analyzer) addUninstallAdmissions(run *timeline.Run, deletions []timeline.Deletion) {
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
