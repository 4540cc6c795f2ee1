package analyze

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/script"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// waitingContainer is a container that keeps its pod from becoming ready or complete for as long as its script waits.
type waitingContainer struct {
	facts.Container
	process *cluster.Process
	// mustExit is set if the pod waits for the container to exit. Otherwise it waits only for a probe.
	mustExit bool
}

// waitingContainers returns those of a workload's containers whose waits hold the pod back.
func (a *analyzer) waitingContainers(item *timeline.Item) []waitingContainer {
	var found []waitingContainer
	for i, container := range item.Workload.Containers {
		spec := item.Get(container.Path...)
		// With restartPolicy Always, an init container is a sidecar, and nothing waits for it to exit.
		mustExit := (container.Init || item.Workload.RunsToCompletion) && spec.Get("restartPolicy").Text() != "Always"
		if !mustExit && (item.Workload.Scripts[i].Command == "" || !delaysProbe(item.Workload, spec)) {
			continue
		}
		// A server that is started in the background passes its probe while the script waits.
		if process := a.Process(item, i); mustExit || !process.Background {
			found = append(found, waitingContainer{container, process, mustExit})
		}
	}
	return found
}

// delaysProbe reports whether a wait in a long-running container's script would hold the pod back through a probe.
// A startup probe always can. A readiness probe cannot delay a Job, and a liveness probe delays nothing.
func delaysProbe(w *manifest.Workload, container manifest.Field) bool {
	return container.Get("startupProbe").Set() || container.Get("readinessProbe").Set() && !w.RunsToCompletion
}

// failsIf reports whether the script cannot succeed once some calls, by their IDs, turn out in a certain way.
func (w waitingContainer) failsIf(statuses map[string]script.Status) bool {
	return w.process.MaySucceed && !w.process.Run(func(call *script.Call) script.Status { return statuses[call.ID] }).MaySucceed
}

// connections returns those of a call that can hold the pod back. A server may well pass its probe while it lacks an
// address that it was only given.
func (w waitingContainer) connections(call *script.Call) []script.Connection {
	return slices.DeleteFunc(slices.Clone(call.Connections), func(c script.Connection) bool { return c.Guessed && !w.mustExit })
}
