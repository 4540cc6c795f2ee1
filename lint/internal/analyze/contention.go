package analyze

import (
	"fmt"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// addContention adds the conflicts between a workload and others that keep running: over a host port, a claim or a
// node.
func (a *analyzer) addContention(item *timeline.Item) {
	if !item.StartsPods() {
		return
	}
	if len(item.Workload.HostPorts) > 0 {
		a.addPortClashes(item)
	}
	for _, mounted := range a.exclusiveClaims(item) {
		a.addSharedClaim(item, mounted)
	}
	a.addAntiAffinityGroup(item)
}

// runningAlongside returns those of the given workloads whose pods keep running while the item's pods must start.
func (a *analyzer) runningAlongside(item *timeline.Item, among []*timeline.Item) []*timeline.Item {
	return slices.DeleteFunc(slices.Clone(among), func(other *timeline.Item) bool {
		switch {
		case other.Key() == item.Key() || other.Workload.RunsToCompletion || !other.StartsPods():
			return true
		case item.Phase != timeline.PhaseRegular && item.ReadyBy != 0:
			return !other.IsLiveAt(item.ReadyBy) || scaledBefore(item, other)
		}
		// A workload that this step updates later is compared when its own turn comes, in its new form.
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

// addPortClashes compares a workload with the largest of each group of others that have its port and are placed alike.
func (a *analyzer) addPortClashes(item *timeline.Item) {
	type group struct {
		port  int
		place string
	}
	firstOf := map[group]int{}
	for _, other := range a.runningAlongside(item, a.withHostPorts) {
		at := slices.IndexFunc(item.Workload.HostPorts, func(port facts.HostPort) bool { return holdsPort(other, port) })
		if at < 0 {
			continue
		}
		if a.placements[other] == "" {
			spec := other.Workload.Spec
			a.placements[other] = fmt.Sprint(other.Kind, spec.Get("nodeName").Value, spec.Get("nodeSelector").Value, spec.Get("affinity").Value, spec.Get("tolerations").Value)
		}
		pods := item.Replicas() + other.Replicas()
		if known, isKnown := firstOf[group{at, a.placements[other]}]; isKnown {
			if clash := &a.found.PortClashes[known]; pods > clash.Pods {
				clash.Other, clash.Pods = other.Ref(), pods
			}
			continue
		}
		firstOf[group{at, a.placements[other]}] = len(a.found.PortClashes)
		a.found.PortClashes = append(a.found.PortClashes, facts.PortClash{
			Object: item.Ref(), Step: item.Run.Info, Other: other.Ref(), Port: item.Workload.HostPorts[at],
			Pods: pods, Nodes: compareNodes(item, other), Pinned: pinnedTogether(item, other),
		})
	}
}

func (a *analyzer) addSharedClaim(item *timeline.Item, mounted facts.MountedClaim) {
	shared := facts.SharedClaim{Object: item.Ref(), Step: item.Run.Info, AwaitedPods: item.AwaitedPods(), Mounted: mounted}
	claim := a.Item(mounted.Claim.ID)
	if others := a.runningAlongside(item, a.WorkloadsMounting(claim)); len(others) > 0 {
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
	hasPodAffinity := func(one *timeline.Item) bool {
		return one.Workload.Spec.Get("affinity", "podAffinity", "requiredDuringSchedulingIgnoredDuringExecution").Set()
	}
	switch {
	case pinnedTogether(item, other), hasPodAffinity(item), hasPodAffinity(other):
		return "together"
	case avoidsNodeOf(item, other), avoidsNodeOf(other, item), compareNodes(item, other) == disjointNodes, item == other && needsNodePerPod(item):
		return "apart"
	}
	return "free"
}
