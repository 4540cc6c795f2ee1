package analyze

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

func (a *analyzer) addPod(item *timeline.Item) {
	w := item.Workload
	if a.isRepeatedHook(item) {
		return
	}
	pod := facts.Pod{
		Object: item.Ref(), Step: item.Run.Info, AwaitedPods: item.AwaitedPods(), Starts: item.Replicas() > 0, Paused: item.Paused(),
		RestartPolicy: w.Spec.Get("restartPolicy").Text(), SharesPIDs: w.Spec.Get("shareProcessNamespace").True(),
		Containers: w.Containers,
	}
	if w.RunsToCompletion {
		pod.Injection, pod.Containers = injectionMarks(w), slices.Clone(w.Containers)
		for i := range pod.Containers {
			pod.Containers[i].Script, _ = a.commandWithScripts(item, i)
		}
	}
	for _, service := range a.selectedBy[item] {
		pod.ServicePorts = append(pod.ServicePorts, portsOf(service)...)
	}
	a.found.Pods = append(a.found.Pods, pod)
}

func isInjectionKey(key string) bool {
	return strings.HasSuffix(key, "inject") || strings.Contains(key, "sidecar") || strings.Contains(key, "pre-populate") || key == "dapr.io/enabled"
}

// injectionMarks returns the labels and annotations by which pods ask for a sidecar, or say how it is to run.
func injectionMarks(w *manifest.Workload) []facts.InjectionMark {
	var marks []facts.InjectionMark
	for _, section := range []string{"annotations", "labels"} {
		entries := w.Template.Get("metadata", section)
		for _, key := range entries.Keys() {
			if isInjectionKey(key) {
				marks = append(marks, facts.InjectionMark{Path: entries.Get(key).Path, Key: key, Value: entries.Get(key).Text()})
			}
		}
	}
	return marks
}
