package analyze

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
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
