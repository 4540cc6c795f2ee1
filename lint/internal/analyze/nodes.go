package analyze

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

const (
	hostnameLabel = "kubernetes.io/hostname"
	zoneLabel     = "topology.kubernetes.io/zone"
)

// The ways in which the nodes of two workloads compare.
const (
	sameNodes     = "same"
	disjointNodes = "disjoint"
	unknownNodes  = "unknown"
)

// nodeTerms returns the terms of a workload's required node affinity. A node must match one of them.
func nodeTerms(item *timeline.Item) []manifest.Field {
	return item.Workload.Spec.Get("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms").Items()
}

// pinnedTo returns the one node on which a workload's pods can run, or "".
func pinnedTo(item *timeline.Item) string {
	spec := item.Workload.Spec
	if node := cmp.Or(spec.Get("nodeName").Text(), spec.Get("nodeSelector", hostnameLabel).Text()); node != "" {
		return node
	}
	terms := nodeTerms(item)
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

func pinnedTogether(a, b *timeline.Item) bool {
	node := pinnedTo(a)
	return node != "" && node == pinnedTo(b)
}

// nodeRequirement is a condition on one label of a node.
type nodeRequirement struct {
	key, operator string
	values        []string
}

// excludes reports whether no node can satisfy both requirements. Callers try both orders.
func (d nodeRequirement) excludes(other nodeRequirement) bool {
	if d.key != other.key {
		return false
	}
	listed := func(value string) bool { return slices.Contains(other.values, value) }
	switch [2]string{d.operator, other.operator} {
	case [2]string{"In", "In"}:
		return !slices.ContainsFunc(d.values, listed)
	case [2]string{"In", "NotIn"}:
		return !slices.ContainsFunc(d.values, func(value string) bool { return !listed(value) })
	case [2]string{"In", "DoesNotExist"}, [2]string{"Exists", "DoesNotExist"}:
		return true
	}
	return false
}

// nodeRequirements returns a workload's nodeSelector and node affinity as alternatives. A node must satisfy every
// requirement of one alternative.
func nodeRequirements(item *timeline.Item) [][]nodeRequirement {
	var selected []nodeRequirement
	for key, value := range item.Workload.Spec.Get("nodeSelector").Texts() {
		selected = append(selected, nodeRequirement{key, "In", []string{value}})
	}
	var alternatives [][]nodeRequirement
	for _, term := range nodeTerms(item) {
		all := slices.Clone(selected)
		for _, match := range term.Get("matchExpressions").Items() {
			all = append(all, nodeRequirement{match.Get("key").Text(), match.Get("operator").Text(), match.Get("values").List()})
		}
		alternatives = append(alternatives, all)
	}
	if len(alternatives) == 0 {
		return [][]nodeRequirement{selected}
	}
	return alternatives
}

// couldShareNode reports whether some node could suit both workloads.
func couldShareNode(a, b *timeline.Item) bool {
	for _, left := range nodeRequirements(a) {
		for _, right := range nodeRequirements(b) {
			if !slices.ContainsFunc(left, func(l nodeRequirement) bool {
				return slices.ContainsFunc(right, func(r nodeRequirement) bool { return l.excludes(r) || r.excludes(l) })
			}) {
				return true
			}
		}
	}
	return false
}

// toleratesMoreThan reports whether a workload tolerates a taint that a DaemonSet does not, and so may run on a node
// without that DaemonSet's pod.
func toleratesMoreThan(item, daemons *timeline.Item) bool {
	theirs := daemons.Workload.Spec.Get("tolerations").Items()
	return item.Kind != "DaemonSet" && daemons.Kind == "DaemonSet" && slices.ContainsFunc(item.Workload.Spec.Get("tolerations").Items(), func(own manifest.Field) bool {
		return !slices.ContainsFunc(theirs, func(their manifest.Field) bool {
			return their.Get("key").Text() == "" || their.Get("key").Text() == own.Get("key").Text()
		})
	})
}

// compareNodes says whether two workloads ask for the same nodes.
func compareNodes(a, b *timeline.Item) string {
	switch {
	case !couldShareNode(a, b), pinnedTo(a) != "" && pinnedTo(b) != "" && pinnedTo(a) != pinnedTo(b):
		return disjointNodes
	case pinnedTogether(a, b):
		return sameNodes
	case toleratesMoreThan(a, b), toleratesMoreThan(b, a):
		return unknownNodes
	}
	left, right := a.Workload.Spec, b.Workload.Spec
	leftLabels, rightLabels := left.Get("nodeSelector").Texts(), right.Get("nodeSelector").Texts()
	// Nearly every node runs Linux, so asking for it tells no two workloads apart.
	for _, asked := range []map[string]string{leftLabels, rightLabels} {
		if asked["kubernetes.io/os"] == "linux" {
			delete(asked, "kubernetes.io/os")
		}
	}
	if maps.Equal(leftLabels, rightLabels) && reflect.DeepEqual(left.Get("affinity", "nodeAffinity").Value, right.Get("affinity", "nodeAffinity").Value) {
		return sameNodes
	}
	return unknownNodes
}
