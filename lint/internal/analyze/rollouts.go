package analyze

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

func (a *analyzer) establishRollout(item *timeline.Item) {
	w := item.Workload
	if w.Ends || item.Kind == "Pod" || !item.StartsPods() {
		return
	}
	rollout := facts.Rollout{
		HostPorts: w.HostPorts, HeldPorts: w.HostPorts, Claims: a.exclusiveClaims(item),
		AntiAffinity: selfAntiAffinity(item, hostnameLabel), ZoneAntiAffinity: selfAntiAffinity(item, zoneLabel),
	}
	if len(rollout.HostPorts)+len(rollout.AntiAffinity)+len(rollout.ZoneAntiAffinity)+len(rollout.Claims) == 0 {
		return
	}
	rollout.Object, rollout.Step, rollout.Gate = item.Ref(), item.Run.Info, item.AwaitedPods()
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

func antiAffinityOf(item *timeline.Item) []manifest.Field {
	return item.Workload.Spec.Get("affinity", "podAntiAffinity", "requiredDuringSchedulingIgnoredDuringExecution").Items()
}

// termsAgainst returns the required terms by which a workload's pods keep out of the nodes or zones of another's, or of its own.
func termsAgainst(item, other *timeline.Item, topologyKey string) []manifest.Field {
	return slices.DeleteFunc(antiAffinityOf(item), func(term manifest.Field) bool {
		namespaces, selector := term.Get("namespaces").List(), term.Get("labelSelector")
		inScope := slices.Contains(namespaces, other.Namespace) || len(namespaces) == 0 && item.Namespace == other.Namespace
		return term.Get("topologyKey").Text() != topologyKey || !selector.Set() || !inScope ||
			!manifest.Selector(selector).Matches(labels.Set(other.Workload.Labels))
	})
}

func selfAntiAffinity(item *timeline.Item, topologyKey string) []facts.AntiAffinity {
	var terms []facts.AntiAffinity
	for _, term := range termsAgainst(item, item, topologyKey) {
		perRevision := slices.Contains(term.Get("matchLabelKeys").List(), "pod-template-hash") ||
			item.ReplacesPods() && !manifest.Selector(term.Get("labelSelector")).Matches(labels.Set(item.Previous.Workload.Labels))
		terms = append(terms, facts.AntiAffinity{Path: term.Path, PerRevision: perRevision})
	}
	return terms
}

func (a *analyzer) exclusiveClaims(item *timeline.Item) []facts.MountedClaim {
	var mounted []facts.MountedClaim
	for _, reference := range item.Workload.References {
		if reference.Kind != "PersistentVolumeClaim" {
			continue
		}
		if claim := a.LiveAt(timeline.BuiltInKey(reference.Kind, item.Namespace, reference.Name), item.Run.End); claim != nil {
			if modes := claim.Get("spec", "accessModes").List(); len(modes) == 1 && (modes[0] == "ReadWriteOnce" || modes[0] == "ReadWriteOncePod") {
				mounted = append(mounted, facts.MountedClaim{Claim: claim.Ref(), Path: reference.Path, Mode: modes[0]})
			}
		}
	}
	return mounted
}
