package analyze

import (
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/script"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// blocker is a container that holds its pod back until a workload is ready or complete.
type blocker struct {
	container facts.Container
	// through is what the container names: the workload itself, or a Service with no other workload behind it.
	through, workload *timeline.Item
}

// blockers lists the waits that a workload's first pod must get past to become ready or complete.
func (a *analyzer) blockers(item *timeline.Item) []blocker {
	found, known := a.waits[item]
	if known || item.Previous != nil || !item.StartsPods() {
		return found
	}
	for _, w := range a.waitingContainers(item) {
		for _, call := range w.process.Calls {
			awaited, status := a.awaitedBy(item, w, call)
			if awaited.workload != nil && w.failsIf(map[string]script.Status{call.ID: status}) {
				found = append(found, awaited)
			}
		}
		for _, versions := range a.listedJobs(item, w) {
			if len(versions) > 0 && versions[0] != item {
				found = append(found, blocker{w.Container, versions[0], versions[0]})
			}
		}
	}
	a.waits[item] = found
	return found
}

// awaitedBy returns the workload on which a call depends, if there is one, and how it turns out until that is ready.
func (a *analyzer) awaitedBy(item *timeline.Item, w waitingContainer, call *script.Call) (blocker, script.Status) {
	for _, connection := range w.connections(call) {
		service := a.InTimeFor(item, a.serviceAt(connection.Host, item.Namespace))
		if service == nil || connection.Guessed && !call.Repeated {
			continue
		}
		if server := a.onlyBackend(service); server != nil && needsReadyPod(item, w, service, server, connection) {
			return blocker{w.Container, service, server}, script.Fails
		}
	}
	for _, request := range call.Requests {
		subjects, _ := a.Subjects(a.Resolve(item, request))
		if len(subjects) == 0 || subjects[0].Workload == nil || subjects[0] == item || subjects[0].Key() != subjects[len(subjects)-1].Key() {
			continue
		}
		switch awaited := (blocker{w.Container, subjects[0], subjects[0]}); {
		case request.Command == "rollout status", request.Command == "wait" && !request.AbsenceIsFine:
			return awaited, script.Fails
		case request.Command == "get" && call.Repeated:
			// A loop that needs the output, and not just the object, is about its status.
			return awaited, script.FindsNothing
		}
	}
	return blocker{}, script.Undecided
}

// needsReadyPod reports whether a connection through a Service succeeds only once a server has got past its own waits.
func needsReadyPod(item *timeline.Item, w waitingContainer, service, server *timeline.Item, connection script.Connection) bool {
	publishesAll := service.Get("spec", "publishNotReadyAddresses").True() || service.Annotations["service.alpha.kubernetes.io/tolerate-unready-endpoints"] == "true"
	// The pods of a StatefulSet that start together may wait for one of them that does not.
	mayHavePeers := server == item && item.Kind == "StatefulSet" && item.Replicas() > 1 && item.Get("spec", "podManagementPolicy").Text() == "Parallel"
	switch {
	case connection.LookupOnly:
		// Names under a headless Service exist only for ready pods.
		return isHeadless(service) && !publishesAll && (server != item || w.Init || !w.mustExit)
	case server == item:
		// A Job may call a container beside it.
		return !mayHavePeers && (w.Init || !w.mustExit && !publishesAll)
	}
	return !publishesAll
}

// circularNeed looks for workloads that wait for each other in a cycle. To report a cycle once, the need has a State
// only if the item is the last of them to be applied.
func (a *analyzer) circularNeed(item *timeline.Item) facts.Need {
	seen := map[*timeline.Item]bool{}
	var pathBack func(from *timeline.Item) []blocker
	pathBack = func(from *timeline.Item) []blocker {
		for _, next := range a.blockers(from) {
			if next.workload == item {
				return []blocker{next}
			}
			if !seen[next.workload] && next.workload.AppliedAt < item.AppliedAt && next.workload.IsLiveAt(item.AppliedAt) {
				seen[next.workload] = true
				if rest := pathBack(next.workload); rest != nil {
					return append([]blocker{next}, rest...)
				}
			}
		}
		return nil
	}
	cycle := pathBack(item)
	if cycle == nil {
		return facts.Need{}
	}
	first := cycle[0]
	need := facts.Need{
		Path: first.container.Path, Kind: first.through.Kind, Name: first.through.Name, State: needCircular,
		Inferred: "container " + first.container.Name + " waits for it",
	}
	for _, link := range cycle {
		need.Provider = append(need.Provider, link.workload.Ref())
	}
	return need
}
