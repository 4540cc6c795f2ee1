package analyze

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// addRollout describes a workload whose old and new pods may not fit side by side, because of a host port,
// anti-affinity or a claim.
func (a *analyzer) addRollout(item *timeline.Item) {
	w := item.Workload
	if w.RunsToCompletion || item.Kind == "Pod" || !item.StartsPods() {
		return
	}
	rollout := facts.Rollout{
		HostPorts: w.HostPorts, HeldPorts: w.HostPorts, Claims: a.exclusiveClaims(item),
		AntiAffinity: selfAntiAffinity(item, hostnameLabel), ZoneAntiAffinity: selfAntiAffinity(item, zoneLabel),
	}
	// Pods that must run beside others stay on the node of those, and of their volume.
	if len(w.Spec.Get("affinity", "podAffinity", "requiredDuringSchedulingIgnoredDuringExecution").Items()) > 0 {
		rollout.Claims = slices.DeleteFunc(rollout.Claims, func(claim facts.MountedClaim) bool { return claim.Mode == "ReadWriteOnce" })
	}
	if len(rollout.HostPorts)+len(rollout.AntiAffinity)+len(rollout.ZoneAntiAffinity)+len(rollout.Claims) == 0 {
		return
	}
	rollout.Object, rollout.Step, rollout.AwaitedPods = item.Ref(), item.Run.Info, item.AwaitedPods()
	rollout.Replicas, rollout.Surges, rollout.Pinned = item.Replicas(), item.Surges(), pinnedTo(item) != ""
	rollout.Changed, rollout.Last = item.ReplacesPods(), item.Next == nil || !item.Next.Run.Declared
	if rollout.Changed {
		rollout.HeldPorts = slices.DeleteFunc(slices.Clone(w.HostPorts), func(port facts.HostPort) bool { return !holdsPort(item.Previous, port) })
	}
	for _, configuration := range a.webhookConfigurations() {
		for _, webhook := range a.webhooksOf(configuration) {
			rollout.ServesWebhook = rollout.ServesWebhook || webhook.failsClosed && slices.Contains(webhook.servers, item)
		}
	}
	a.found.Rollouts = append(a.found.Rollouts, rollout)
}

func holdsPort(item *timeline.Item, wanted facts.HostPort) bool {
	return item.Workload != nil && slices.ContainsFunc(item.Workload.HostPorts, func(held facts.HostPort) bool {
		return held.Port == wanted.Port && held.Protocol == wanted.Protocol && (held.HostIP == wanted.HostIP || held.HostIP == "" || wanted.HostIP == "")
	})
}

// addSwitchToRecreate adds a Deployment whose strategy becomes Recreate while the live object has a rollingUpdate
// that the API server filled in as a default.
func (a *analyzer) addSwitchToRecreate(item *timeline.Item) {
	if item.Kind != "Deployment" || item.Previous == nil {
		return
	}
	before, after := item.Previous.Get("spec", "strategy"), item.Get("spec", "strategy")
	if after.Get("type").Text() == "Recreate" && before.Get("type").Text() != "Recreate" && !slices.Contains(before.Keys(), "rollingUpdate") {
		a.found.SwitchesToRecreate = append(a.found.SwitchesToRecreate, facts.SwitchToRecreate{Object: item.Ref(), Step: item.Run.Info})
	}
}
