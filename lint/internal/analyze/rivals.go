package analyze

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// establishRivalries finds what a workload wants and others have taken for good: a host port, a claim or a node.
func (a *analyzer) establishRivalries(item *timeline.Item) {
	if !item.StartsPods() {
		return
	}
	if len(item.Workload.HostPorts) > 0 {
		a.establishPortClashes(item)
	}
	for _, mounted := range a.exclusiveClaims(item) {
		a.establishSharing(item, mounted)
	}
	a.establishRepulsion(item)
}

// rivals returns those of some workloads that run on while the item's pods must start.
func (a *analyzer) rivals(item *timeline.Item, among []*timeline.Item) []*timeline.Item {
	return slices.DeleteFunc(slices.Clone(among), func(other *timeline.Item) bool {
		switch {
		case other.Key() == item.Key() || other.Workload.Ends || !other.StartsPods():
			return true
		case item.Phase != timeline.PhaseRegular && item.ReadyBy != 0:
			return !other.IsLiveAt(item.ReadyBy) || scaledBefore(item, other)
		}
		// A workload that the step updates later is compared then, as it will be.
		return !other.IsLiveAt(item.Run.End) || other.AppliedAt > item.AppliedAt && !other.Unchanged()
	})
}

// scaledBefore reports whether an earlier hook of the same event seems to scale a workload, and so may have stopped it.
func scaledBefore(hook, workload *timeline.Item) bool {
	return slices.ContainsFunc(hook.Run.OfKind("Job"), func(job *timeline.Item) bool {
		return job.Phase == hook.Phase && job.AppliedAt < hook.AppliedAt && slices.ContainsFunc(job.Workload.Scripts, func(script manifest.Script) bool {
			return manifest.HasWord(script.Command, "scale") && manifest.HasWord(script.Command, workload.Name)
		})
	})
}

func (a *analyzer) establishPortClashes(item *timeline.Item) {
	for _, other := range a.rivals(item, a.Workloads()) {
		if at := slices.IndexFunc(item.Workload.HostPorts, func(port facts.HostPort) bool { return holdsPort(other, port) }); at >= 0 {
			a.found.PortClashes = append(a.found.PortClashes, facts.PortClash{
				Object: item.Ref(), Step: item.Run.Info, Other: other.Ref(), Port: item.Workload.HostPorts[at],
				Pods: item.Replicas() + other.Replicas(), Nodes: compareNodes(item, other),
				Pinned: pinnedTogether(item, other),
			})
		}
	}
}

func (a *analyzer) establishSharing(item *timeline.Item, mounted facts.MountedClaim) {
	shared := facts.SharedClaim{Object: item.Ref(), Step: item.Run.Info, Gate: item.AwaitedPods(), Mounted: mounted}
	claim := a.Item(mounted.Claim.ID)
	if others := a.rivals(item, a.mounting(claim)); len(others) > 0 {
		shared.Other, shared.Placement = []facts.Ref{others[0].Ref()}, placement(item, others[0])
	} else if item.Kind == "DaemonSet" || item.Replicas() > 1 {
		shared.Placement = placement(item, item)
	} else {
		return
	}
	shared.Static = a.describeClaim(claim, claim.Get()).Class == "static"
	a.found.SharedClaims = append(a.found.SharedClaims, shared)
}

// placement says whether the pods of two workloads, or of one, end up on one node.
func placement(item, other *timeline.Item) string {
	attracted := func(one *timeline.Item) bool {
		return one.Workload.Spec.Get("affinity", "podAffinity", "requiredDuringSchedulingIgnoredDuringExecution").Set()
	}
	switch {
	case pinnedTogether(item, other), attracted(item), attracted(other):
		return "together"
	case repels(item, other), repels(other, item), compareNodes(item, other) == disjointNodes, item == other && spreads(item):
		return "apart"
	}
	return "free"
}

// spreads reports whether each of a workload's pods needs a node of its own.
func spreads(item *timeline.Item) bool {
	return item.Kind == "DaemonSet" || len(item.Workload.HostPorts) > 0 || repels(item, item)
}

func repels(item, other *timeline.Item) bool { return len(repellingTerms(item, other)) > 0 }

// repellingTerms leaves out the terms that their label keys may narrow to other pods.
func repellingTerms(item, other *timeline.Item) []manifest.Field {
	return slices.DeleteFunc(termsAgainst(item, other, hostnameLabel), func(term manifest.Field) bool {
		return item != other && term.Get("matchLabelKeys").Set() || term.Get("mismatchLabelKeys").Set()
	})
}

// largestGroup bounds the work. A part of a group needs no more nodes than the whole.
const largestGroup = 16

// establishRepulsion gathers the rivals that can share a node neither with the item nor with each other.
func (a *analyzer) establishRepulsion(item *timeline.Item) {
	candidates := a.repelling
	if slices.Contains(candidates, item) {
		candidates = a.Workloads()
	}
	var repulsion facts.Repulsion
	group := []*timeline.Item{item}
	for _, other := range a.rivals(item, candidates) {
		if len(group) == largestGroup || slices.ContainsFunc(group, func(member *timeline.Item) bool { return !repels(member, other) && !repels(other, member) }) {
			continue
		}
		group = append(group, other)
		repulsion.Others = append(repulsion.Others, other.Ref())
		repulsion.Nodes += a.nodesNeeded(other)
		repulsion.Cornered = repulsion.Cornered || compareNodes(item, other) == sameNodes &&
			(item.Kind == "DaemonSet" || other.Kind == "DaemonSet" || pinnedTo(item) != "")
	}
	if len(group) == 1 {
		return
	}
	repulsion.Object, repulsion.Step, repulsion.Gate = item.Ref(), item.Run.Info, item.AwaitedPods()
	repulsion.Nodes += a.nodesNeeded(item)
	if terms := repellingTerms(item, group[1]); len(terms) > 0 {
		repulsion.Owner, repulsion.Path = item.Ref(), terms[0].Path
	} else {
		repulsion.Owner, repulsion.Path = group[1].Ref(), repellingTerms(group[1], item)[0].Path
	}
	a.found.Repulsions = append(a.found.Repulsions, repulsion)
}

func (a *analyzer) nodesNeeded(item *timeline.Item) int {
	if spreads(item) {
		return item.Replicas()
	}
	return 1
}
