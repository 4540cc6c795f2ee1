package analyze

import (
	"regexp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// jobListVariable matches a variable in which an entrypoint takes the Jobs to wait for.
var jobListVariable = regexp.MustCompile(`(?i)(WAIT|DEPEND).*JOB`)

// waitingContainer is a container that keeps its pod from becoming ready or complete for as long as its script waits.
// The script and the text may hold a Secret's data: search them, but never put them into a fact.
type waitingContainer struct {
	facts.Container
	script manifest.Script
	// text joins all that can hint at a wait: the name, the image, the command and any list of Jobs.
	text string
	// mustExit is set if the pod waits for the container to exit. Otherwise it waits only for a probe, which a
	// server may well pass while a connection of its own fails.
	mustExit bool
}

// waitingContainers returns those of a workload's containers whose waits hold the pod back, with their scripts expanded.
func (a *analyzer) waitingContainers(item *timeline.Item) []waitingContainer {
	found, known := a.waiting[item]
	if known {
		return found
	}
	for i, container := range item.Workload.Containers {
		// With restartPolicy Always, an init container is a sidecar, and nothing waits for it to exit.
		mustExit := (container.Init || item.Workload.RunsToCompletion) && item.Get(container.Path...).Get("restartPolicy").Text() != "Always"
		if !mustExit && !delaysProbe(item.Workload, i) {
			continue
		}
		script := a.expandScript(item, i)
		text := container.Name + " " + container.Image + " " + script.Command
		for _, variable := range script.Env {
			if jobListVariable.MatchString(variable[0]) {
				text += "\nwait job/" + strings.ReplaceAll(variable[1], ",", " job/")
			}
		}
		found = append(found, waitingContainer{container, script, text, mustExit})
	}
	a.waiting[item] = found
	return found
}

// delaysProbe reports whether a wait in a long-running container's script would hold the pod back through a probe.
// A startup probe always can. A readiness probe cannot delay a Job, and a liveness probe delays nothing.
func delaysProbe(w *manifest.Workload, index int) bool {
	container := w.Containers[index]
	// An application's own script has many loops that are no wait before it listens, so only a plain one counts.
	if !container.Init && !strings.Contains(w.Scripts[index].Command, "kubectl wait") {
		return false
	}
	return slices.ContainsFunc(container.Probes, func(probe facts.Probe) bool {
		return probe.Type == "startupProbe" || probe.Type == "readinessProbe" && !w.RunsToCompletion
	})
}
