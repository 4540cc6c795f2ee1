package analyze

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// addControllerNeed adds the controller of a custom resource, if Helm 4 waits for it to write a status and it comes only
// after that wait. Helm does so if the CRD starts each object with an observedGeneration that is behind.
func (a *analyzer) addControllerNeed(item *timeline.Item) {
	if item.ReadyBy == 0 || item.Run.Info.Wait != timeline.WaitWatcher || !startsUnobserved(item, a.definitionOf(item)) {
		return
	}
	access := cluster.Access{Verbs: []string{"update", "patch"}, Group: item.Group, Resource: a.resource(item) + "/status", Namespace: item.Namespace, Name: item.Name}
	var controllers, others []*timeline.Item
	for _, workload := range a.Workloads() {
		if workload.Workload.RunsToCompletion {
			continue
		}
		if others = append(others, workload); len(a.Grants(workload, access)) > 0 {
			controllers = append(controllers, workload)
		}
	}
	if len(controllers) == 0 && len(a.Runs()) <= 2 && a.CRDs(item.Group, item.Kind)[0].Run.SameRelease(item.Run) {
		controllers = others
	}
	if need := missed(item, controllers); need.State == needLate {
		need.Object, need.Step, need.AwaitedPods = item.Ref(), item.Run.Info, facts.AwaitedPods{Awaited: "all", Pods: 1}
		need.Path, need.Inferred = []string{"kind"}, "it is the controller that writes the status for which Helm 4 waits"
		a.found.Needs = append(a.found.Needs, need)
	}
}

func startsUnobserved(item *timeline.Item, crd *manifest.Object) bool {
	return crd != nil && slices.ContainsFunc(crd.Get("spec", "versions").Items(), func(version manifest.Field) bool {
		observed := version.Get("schema", "openAPIV3Schema", "properties", "status", "default", "observedGeneration")
		return strings.HasSuffix(item.APIVersion, "/"+version.Get("name").Text()) && observed.Int(1) < 1
	})
}
