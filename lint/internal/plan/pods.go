package plan

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
)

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
	if w.Ends {
		pod.Injection, pod.Containers = injectionMarks(w), slices.Clone(w.Containers)
		for i := range pod.Containers {
			pod.Containers[i].Script, _ = p.withFiles(item, i)
		}
	}
	for _, service := range item.selectedBy {
		pod.ServicePorts = append(pod.ServicePorts, portsOf(service)...)
	}
	p.Facts.Pods = append(p.Facts.Pods, pod)
}

func aboutInjection(key string) bool {
	return strings.HasSuffix(key, "inject") || strings.Contains(key, "sidecar") || strings.Contains(key, "pre-populate") || key == "dapr.io/enabled"
}

// injectionMarks returns the labels and annotations by which pods ask for a sidecar, or say how it is to run.
func injectionMarks(w *manifest.Workload) []facts.Mark {
	var marks []facts.Mark
	for _, section := range []string{"annotations", "labels"} {
		entries := w.Template.Get("metadata", section)
		for _, key := range entries.Keys() {
			if aboutInjection(key) {
				marks = append(marks, facts.Mark{Path: entries.Get(key).Path, Key: key, Value: entries.Get(key).Text()})
			}
		}
	}
	return marks
}
