package plan

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
)

const hostnameLabel = "kubernetes.io/hostname"

func (p *Plan) establishPod(item *Item) {
	w := item.Workload
	if p.judgedBefore(item) {
		return
	}
	pod := facts.Pod{
		Object: item.Ref(), Step: item.step.facts, Gate: item.gateFacts(), Starts: p.replicas(item) > 0, Paused: item.paused(),
		RestartPolicy: w.Spec.Get("restartPolicy").Text(), SharesPIDs: w.Spec.Get("shareProcessNamespace").True(),
		Containers: w.Containers,
	}
	for _, service := range item.selectedBy {
		pod.ServicePorts = append(pod.ServicePorts, portsOf(service)...)
	}
	p.Facts.Pods = append(p.Facts.Pods, pod)
}

func (p *Plan) establishRollout(item *Item) {
	w := item.Workload
	if w.Ends || item.Kind == "Pod" || !p.starts(item) {
		return
	}
	rollout := facts.Rollout{HostPorts: w.HostPorts, HeldPorts: w.HostPorts, AntiAffinity: selfAntiAffinity(item), Claims: p.exclusiveClaims(item)}
	if len(rollout.HostPorts)+len(rollout.AntiAffinity)+len(rollout.Claims) == 0 {
		return
	}
	rollout.Object, rollout.Step, rollout.Gate = item.Ref(), item.step.facts, item.gateFacts()
	rollout.Replicas, rollout.Surges, rollout.Pinned = p.replicas(item), p.surges(item), pinnedTo(item) != ""
	rollout.Changed, rollout.Last = item.replacesPods(), item.next == nil || !item.next.step.Declared
	if rollout.Changed {
		rollout.HeldPorts = slices.DeleteFunc(slices.Clone(w.HostPorts), func(port facts.HostPort) bool { return !holdsPort(item.previous, port) })
	}
	for _, configuration := range p.webhookConfigurations() {
		for _, webhook := range p.webhooksOf(configuration) {
			rollout.ServesWebhook = rollout.ServesWebhook || webhook.failsClosed && slices.Contains(webhook.servers, item)
		}
	}
	p.Facts.Rollouts = append(p.Facts.Rollouts, rollout)
}

func holdsPort(item *Item, wanted facts.HostPort) bool {
	return item.Workload != nil && slices.ContainsFunc(item.Workload.HostPorts, func(held facts.HostPort) bool {
		return held.Port == wanted.Port && held.Protocol == wanted.Protocol && (held.HostIP == wanted.HostIP || held.HostIP == "" || wanted.HostIP == "")
	})
}

func selfAntiAffinity(item *Item) []facts.AntiAffinity {
	var terms []facts.AntiAffinity
	for _, term := range item.Workload.Spec.Get("affinity", "podAntiAffinity", "requiredDuringSchedulingIgnoredDuringExecution").Items() {
		namespaces, selector := term.Get("namespaces").List(), term.Get("labelSelector")
		if term.Get("topologyKey").Text() == hostnameLabel && selector.Set() &&
			(len(namespaces) == 0 || slices.Contains(namespaces, item.Namespace)) &&
			manifest.Selector(selector).Matches(labels.Set(item.Workload.Labels)) {
			perRevision := slices.Contains(term.Get("matchLabelKeys").List(), "pod-template-hash") ||
				item.replacesPods() && !manifest.Selector(selector).Matches(labels.Set(item.previous.Workload.Labels))
			terms = append(terms, facts.AntiAffinity{Path: term.Path, PerRevision: perRevision})
		}
	}
	return terms
}

func (p *Plan) exclusiveClaims(item *Item) []facts.MountedClaim {
	var mounted []facts.MountedClaim
	for _, reference := range item.Workload.References {
		if reference.Kind != "PersistentVolumeClaim" {
			continue
		}
		if claim := p.liveAt(identity{"", reference.Kind, item.Namespace, reference.Name}, item.step.end); claim != nil {
			if modes := claim.Get("spec", "accessModes").List(); len(modes) == 1 && (modes[0] == "ReadWriteOnce" || modes[0] == "ReadWriteOncePod") {
				mounted = append(mounted, facts.MountedClaim{Claim: claim.Ref(), Path: reference.Path, Mode: modes[0]})
			}
		}
	}
	return mounted
}

// pinnedTo returns the one node on which a workload's pods can run, or "".
func pinnedTo(item *Item) string {
	spec := item.Workload.Spec
	if node := cmp.Or(spec.Get("nodeName").Text(), spec.Get("nodeSelector", hostnameLabel).Text()); node != "" {
		return node
	}
	terms := spec.Get("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms").Items()
	if len(terms) != 1 {
		return ""
	}
	for _, match := range slices.Concat(terms[0].Get("matchExpressions").Items(), terms[0].Get("matchFields").Items()) {
		key, nodes := match.Get("key").Text(), match.Get("values").List()
		if (key == hostnameLabel || key == "metadata.name") && match.Get("operator").Text() == "In" && len(nodes) == 1 {
			return nodes[0]
		}
	}
	return ""
}

func (p *Plan) establishPortClashes(item *Item) {
	if len(item.Workload.HostPorts) == 0 || item.Workload.Ends || !p.starts(item) {
		return
	}
	for _, other := range p.workloads {
		// A workload that the step updates later is compared then, as it will be.
		if other == item || other.Workload.Ends || !p.starts(other) || !other.current(item.step.end) || other.at > item.at && !other.repeats() {
			continue
		}
		if at := slices.IndexFunc(item.Workload.HostPorts, func(port facts.HostPort) bool { return holdsPort(other, port) }); at >= 0 {
			p.Facts.PortClashes = append(p.Facts.PortClashes, facts.PortClash{
				Object: item.Ref(), Step: item.step.facts, Other: other.Ref(), Port: item.Workload.HostPorts[at],
				Pods: p.replicas(item) + p.replicas(other), Nodes: compareNodes(item, other),
				Pinned: pinnedTo(item) != "" && pinnedTo(item) == pinnedTo(other),
			})
		}
	}
}

// compareNodes says whether two workloads ask for the same nodes.
func compareNodes(a, b *Item) string {
	left, right := a.Workload.Spec, b.Workload.Spec
	leftLabels, rightLabels := left.Get("nodeSelector").Texts(), right.Get("nodeSelector").Texts()
	for key, value := range leftLabels {
		if other, asked := rightLabels[key]; asked && other != value {
			return "disjoint"
		}
	}
	if pinnedTo(a) != "" && pinnedTo(b) != "" {
		if pinnedTo(a) == pinnedTo(b) {
			return "same"
		}
		return "disjoint"
	}
	// Nearly every node runs Linux, so asking for it tells no two workloads apart.
	for _, asked := range []map[string]string{leftLabels, rightLabels} {
		if asked["kubernetes.io/os"] == "linux" {
			delete(asked, "kubernetes.io/os")
		}
	}
	if maps.Equal(leftLabels, rightLabels) && reflect.DeepEqual(left.Get("affinity", "nodeAffinity").Value, right.Get("affinity", "nodeAffinity").Value) {
		return "same"
	}
	return "unknown"
}
