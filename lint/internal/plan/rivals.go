package plan

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
)

// establishRivalries finds what a workload wants and others have taken for good: a host port, a claim or a node.
func (p *Plan) establishRivalries(item *Item) {
	if !p.starts(item) {
		return
	}
	if len(item.Workload.HostPorts) > 0 {
		p.establishPortClashes(item)
	}
	for _, mounted := range p.exclusiveClaims(item) {
		p.establishSharing(item, mounted)
	}
	p.establishRepulsion(item)
}

// rivals returns those of some workloads that run on while the item's pods must start.
func (p *Plan) rivals(item *Item, among []*Item) []*Item {
	return slices.DeleteFunc(slices.Clone(among), func(other *Item) bool {
		switch {
		case other.identity() == item.identity() || other.Workload.Ends || !p.starts(other):
			return true
		case item.phase != phaseRegular && item.gate != 0:
			return !other.current(item.gate) || scaledBefore(item, other)
		}
		// A workload that the step updates later is compared then, as it will be.
		return !other.current(item.step.end) || other.at > item.at && !other.repeats()
	})
}

// scaledBefore reports whether an earlier hook of the same event seems to scale a workload, and so may have stopped it.
func scaledBefore(hook, workload *Item) bool {
	return slices.ContainsFunc(hook.step.ofKind("Job"), func(job *Item) bool {
		return job.phase == hook.phase && job.at < hook.at && slices.ContainsFunc(job.Workload.Scripts, func(script manifest.Script) bool {
			return manifest.HasWord(script.Command, "scale") && manifest.HasWord(script.Command, workload.Name)
		})
	})
}

func (p *Plan) establishPortClashes(item *Item) {
	for _, other := range p.rivals(item, p.workloads) {
		if at := slices.IndexFunc(item.Workload.HostPorts, func(port facts.HostPort) bool { return holdsPort(other, port) }); at >= 0 {
			p.Facts.PortClashes = append(p.Facts.PortClashes, facts.PortClash{
				Object: item.Ref(), Step: item.step.facts, Other: other.Ref(), Port: item.Workload.HostPorts[at],
				Pods: p.replicas(item) + p.replicas(other), Nodes: compareNodes(item, other),
				Pinned: pinnedTogether(item, other),
			})
		}
	}
}

func (p *Plan) establishSharing(item *Item, mounted facts.MountedClaim) {
	shared := facts.SharedClaim{Object: item.Ref(), Step: item.step.facts, Gate: item.gateFacts(), Mounted: mounted}
	claim := p.Item(mounted.Claim.ID)
	if others := p.rivals(item, p.mounting(claim)); len(others) > 0 {
		shared.Other, shared.Placement = []facts.Ref{others[0].Ref()}, placement(item, others[0])
	} else if item.Kind == "DaemonSet" || p.replicas(item) > 1 {
		shared.Placement = placement(item, item)
	} else {
		return
	}
	shared.Static = p.describeClaim(claim, claim.Get()).Class == "static"
	p.Facts.SharedClaims = append(p.Facts.SharedClaims, shared)
}

// placement says whether the pods of two workloads, or of one, end up on one node.
func placement(item, other *Item) string {
	attracted := func(one *Item) bool {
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
func spreads(item *Item) bool {
	return item.Kind == "DaemonSet" || len(item.Workload.HostPorts) > 0 || repels(item, item)
}

func repels(item, other *Item) bool { return len(repellingTerms(item, other)) > 0 }

// repellingTerms leaves out the terms that their label keys may narrow to other pods.
func repellingTerms(item, other *Item) []manifest.Field {
	return slices.DeleteFunc(termsAgainst(item, other, hostnameLabel), func(term manifest.Field) bool {
		return item != other && term.Get("matchLabelKeys").Set() || term.Get("mismatchLabelKeys").Set()
	})
}

// largestGroup bounds the work. A part of a group needs no more nodes than the whole.
const largestGroup = 16

// establishRepulsion gathers the rivals that can share a node neither with the item nor with each other.
func (p *Plan) establishRepulsion(item *Item) {
	candidates := p.repelling
	if slices.Contains(candidates, item) {
		candidates = p.workloads
	}
	var repulsion facts.Repulsion
	group := []*Item{item}
	for _, other := range p.rivals(item, candidates) {
		if len(group) == largestGroup || slices.ContainsFunc(group, func(member *Item) bool { return !repels(member, other) && !repels(other, member) }) {
			continue
		}
		group = append(group, other)
		repulsion.Others = append(repulsion.Others, other.Ref())
		repulsion.Nodes += p.nodesNeeded(other)
		repulsion.Cornered = repulsion.Cornered || compareNodes(item, other) == sameNodes &&
			(item.Kind == "DaemonSet" || other.Kind == "DaemonSet" || pinnedTo(item) != "")
	}
	if len(group) == 1 {
		return
	}
	repulsion.Object, repulsion.Step, repulsion.Gate = item.Ref(), item.step.facts, item.gateFacts()
	repulsion.Nodes += p.nodesNeeded(item)
	if terms := repellingTerms(item, group[1]); len(terms) > 0 {
		repulsion.Owner, repulsion.Path = item.Ref(), terms[0].Path
	} else {
		repulsion.Owner, repulsion.Path = group[1].Ref(), repellingTerms(group[1], item)[0].Path
	}
	p.Facts.Repulsions = append(p.Facts.Repulsions, repulsion)
}

func (p *Plan) nodesNeeded(item *Item) int {
	if spreads(item) {
		return p.replicas(item)
	}
	return 1
}
