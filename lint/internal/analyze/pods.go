package analyze

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/lazy"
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
		Containers: w.Containers, Strategy: item.StrategyType(), Replaced: item.ReplacesPods(), ExpiresAfter: -1,
		HostNetwork: w.Spec.Get("hostNetwork").True(),
	}
	if item.Kind == "Job" {
		pod.Suspended, pod.ExpiresAfter = item.Get("spec", "suspend").True(), item.Get("spec", "ttlSecondsAfterFinished").Int(-1)
		pod.AwaitsOthers = !item.IsHook() && slices.ContainsFunc(item.Run.Items, func(other *timeline.Item) bool {
			return other != item && other.Workload != nil && other.Phase == timeline.PhaseRegular && other.ReadyBy != 0 && !other.Unchanged()
		})
	}
	if w.RunsToCompletion {
		pod.Injection, pod.Containers = injectionMarks(w), slices.Clone(w.Containers)
		for i := range pod.Containers {
			process := a.Process(item, i)
			pod.Containers[i].Script, pod.Containers[i].Endless = a.commandWithScripts(item, i), process.Endless
		}
	}
	for _, service := range a.selectedBy[item] {
		pod.ServicePorts = append(pod.ServicePorts, portsOf(service)...)
	}
	a.found.Pods = append(a.found.Pods, pod)
}

var copyCommand = lazy.Regexp(`\bcp\b`)

// commandWithScripts returns a container's command followed by the .sh files of the pod's ConfigMaps that it names.
// It takes nothing from a Secret, and so may go into a fact.
func (a *analyzer) commandWithScripts(item *timeline.Item, container int) string {
	command, scripts := item.Workload.Scripts[container].Command, map[string]string{}
	for _, reference := range item.Workload.References {
		if reference.Kind != "ConfigMap" || reference.Key != "" {
			continue
		}
		if source := a.InTimeFor(item, timeline.BuiltInKey(reference.Kind, item.Namespace, reference.Name)); source != nil {
			for key, entry := range source.Data() {
				if strings.HasSuffix(key, ".sh") && manifest.HasWord(command, key) && !copyCommand().MatchString(command) {
					scripts[key] = entry.Text
				}
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(scripts)) {
		command += "\n" + scripts[key]
	}
	return command
}
