package analyze

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// controllerLabels are set on pods by their controllers, so no template shows them.
var controllerLabels = map[string]bool{
	"statefulset.kubernetes.io/pod-name": true, "apps.kubernetes.io/pod-index": true, "controller-revision-hash": true,
	"pod-template-hash": true, "job-name": true, "batch.kubernetes.io/job-name": true,
}

func specOf(item *timeline.Item) map[string]any {
	spec, _ := item.Body["spec"].(map[string]any)
	return spec
}

func selectorOf(service *timeline.Item) map[string]any {
	selector, _ := specOf(service)["selector"].(map[string]any)
	return selector
}

func selects(service, workload *timeline.Item) bool {
	selector := selectorOf(service)
	if len(selector) == 0 || service.Namespace != workload.Namespace {
		return false
	}
	for key, wanted := range selector {
		value, has := workload.Workload.Labels[key]
		text := manifest.Field{Value: wanted}.Text()
		if key == "statefulset.kubernetes.io/pod-name" && !strings.HasPrefix(text, workload.Name+"-") ||
			!controllerLabels[key] && (!has || value != text) {
			return false
		}
	}
	return true
}

type podLabel struct{ key, value string }

// selectedWorkloads returns the workloads, of any step, that a Service selects.
func (a *analyzer) selectedWorkloads(service *timeline.Item) []*timeline.Item {
	candidates := a.Workloads()
	for key, value := range selectorOf(service) {
		if having := a.byPodLabel[podLabel{key, manifest.Field{Value: value}.Text()}]; !controllerLabels[key] && len(having) < len(candidates) {
			candidates = having
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(workload *timeline.Item) bool { return !selects(service, workload) })
}

func (a *analyzer) linkServices() {
	for _, service := range a.OfKind("Service") {
		for _, workload := range a.selectedWorkloads(service) {
			if workload.Run == service.Run {
				a.selectedBy[workload] = append(a.selectedBy[workload], service)
			}
		}
	}
}

// nearMisses compares the selector of a Service that selects nothing with the pod labels of each workload of its
// chart.
func (a *analyzer) nearMisses(service *timeline.Item, ports []facts.ServicePort) []facts.NearMiss {
	var misses []facts.NearMiss
	selector := service.Get("spec", "selector")
	keys, wanted := slices.DeleteFunc(selector.Keys(), func(key string) bool { return controllerLabels[key] }), selector.Texts()
	// pattern has a byte for each key, and one for each further trait that a rule goes by.
	alike, pattern, chart := map[string]int{}, []byte(nil), chartOf(service.File)
	for _, workload := range service.Run.Items {
		if workload.Workload == nil || workload.Workload.RunsToCompletion || workload.Namespace != service.Namespace || workload.File != service.File && chartOf(workload.File) != chart {
			continue
		}
		pattern = pattern[:0]
		for _, key := range keys {
			value, has := workload.Workload.Labels[key]
			pattern = append(pattern, bit(has)+bit(has && value == wanted[key]))
		}
		hasPorts, selected := declaresPorts(workload, ports), len(a.selectedBy[workload]) > 0
		if pattern = append(pattern, bit(hasPorts), bit(selected), bit(workload.Name == service.Name)); alike[string(pattern)] >= 2 {
			continue
		}
		alike[string(pattern)]++
		miss := facts.NearMiss{Object: workload.Ref(), HasPorts: hasPorts, Selected: selected}
		for i, key := range keys {
			list := []*[]string{&miss.Missing, &miss.Differing, &miss.Matching}[pattern[i]]
			*list = append(*list, key)
		}
		misses = append(misses, miss)
	}
	return misses
}

func bit(isSet bool) byte {
	if isSet {
		return 1
	}
	return 0
}

// declaresPorts reports whether a workload has each of a Service's target ports, of which there is one at least.
func declaresPorts(workload *timeline.Item, ports []facts.ServicePort) bool {
	return len(ports) > 0 && !slices.ContainsFunc(ports, func(port facts.ServicePort) bool {
		return !slices.ContainsFunc(workload.Workload.Containers, func(container facts.Container) bool {
			return slices.ContainsFunc(container.Ports, func(declared facts.ContainerPort) bool {
				return declared.Number == port.Target || port.TargetName != "" && declared.Name == port.TargetName
			})
		})
	})
}

// onlyBackend returns the first version of the workload behind a Service, or nil unless there is exactly one
// workload.
func (a *analyzer) onlyBackend(service *timeline.Item) *timeline.Item {
	servers := a.selectedWorkloads(service)
	if len(servers) == 0 || slices.ContainsFunc(servers, func(other *timeline.Item) bool { return other.Key() != servers[0].Key() }) {
		return nil
	}
	return servers[0]
}
