package analyze

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

func antiAffinityOf(item *timeline.Item) []manifest.Field {
	return item.Workload.Spec.Get("affinity", "podAntiAffinity", "requiredDuringSchedulingIgnoredDuringExecution").Items()
}

// termsAgainst returns the item's required anti-affinity terms for a topology key that match the other's pods. The
// other may be the item itself.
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

// avoidsNodeOf reports whether the item's required anti-affinity keeps its pods off the nodes of the other's.
func avoidsNodeOf(item, other *timeline.Item) bool {
	return len(nodeAntiAffinityTerms(item, other)) > 0
}

// nodeAntiAffinityTerms returns the terms behind avoidsNodeOf. It leaves out those with matchLabelKeys or
// mismatchLabelKeys, which may narrow them to other pods.
func nodeAntiAffinityTerms(item, other *timeline.Item) []manifest.Field {
	return slices.DeleteFunc(termsAgainst(item, other, hostnameLabel), func(term manifest.Field) bool {
		return item != other && term.Get("matchLabelKeys").Set() || term.Get("mismatchLabelKeys").Set()
	})
}

// needsNodePerPod reports whether no two of a workload's pods can run on one node.
func needsNodePerPod(item *timeline.Item) bool {
	return item.Kind == "DaemonSet" || len(item.Workload.HostPorts) > 0 || avoidsNodeOf(item, item)
}

// maxGroupSize bounds the search. Stopping early can only underestimate the nodes that a group needs.
const maxGroupSize = 16

// addAntiAffinityGroup adds a group of running workloads, the item among them, of which no two can share a node.
func (a *analyzer) addAntiAffinityGroup(item *timeline.Item) {
	candidates := a.withAntiAffinity
	if slices.Contains(candidates, item) {
		candidates = a.Workloads()
	}
	var fact facts.AntiAffinityGroup
	group := []*timeline.Item{item}
	for _, other := range a.runningAlongside(item, candidates) {
		if len(group) == maxGroupSize || slices.ContainsFunc(group, func(member *timeline.Item) bool { return !avoidsNodeOf(member, other) && !avoidsNodeOf(other, member) }) {
			continue
		}
		group = append(group, other)
		fact.Others = append(fact.Others, other.Ref())
		fact.Nodes += a.nodesNeeded(other)
		fact.Unsatisfiable = fact.Unsatisfiable || compareNodes(item, other) == sameNodes &&
			(item.Kind == "DaemonSet" || other.Kind == "DaemonSet" || pinnedTo(item) != "")
	}
	if len(group) == 1 {
		return
	}
	fact.Object, fact.Step, fact.AwaitedPods = item.Ref(), item.Run.Info, item.AwaitedPods()
	fact.Nodes += a.nodesNeeded(item)
	if terms := nodeAntiAffinityTerms(item, group[1]); len(terms) > 0 {
		fact.Owner, fact.Path = item.Ref(), terms[0].Path
	} else {
		fact.Owner, fact.Path = group[1].Ref(), nodeAntiAffinityTerms(group[1], item)[0].Path
	}
	a.found.AntiAffinityGroups = append(a.found.AntiAffinityGroups, fact)
}

func (a *analyzer) nodesNeeded(item *timeline.Item) int {
	if needsNodePerPod(item) {
		return item.Replicas()
	}
	return 1
}
