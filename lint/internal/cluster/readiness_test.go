package cluster

import (
	"fmt"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

func TestHowManyPodsEachHelmWaitsFor(t *testing.T) {
	for _, c := range []struct{ kind, spec, helm3, helm4 string }{
		{"Deployment", "", "{all 1}", "{all 1}"},
		{"Deployment", "replicas: 3", "{all 3}", "{all 3}"},
		{"Deployment", "replicas: 4", "{some 3}", "{all 4}"},
		{"Deployment", "strategy: {rollingUpdate: {maxUnavailable: 1}}", "{none 0}", "{all 1}"},
		{"Deployment", "replicas: 2, strategy: {rollingUpdate: {maxSurge: 0}}", "{some 1}", "{all 2}"},
		{"Deployment", "replicas: 4, strategy: {type: Recreate}", "{all 4}", "{all 4}"},
		{"Deployment", "replicas: 0", "{none 0}", "{none 0}"},
		{"Deployment", "paused: true", "{none 0}", "{none 0}"},
		{"StatefulSet", "replicas: 2", "{all 2}", "{all 2}"},
		{"StatefulSet", "updateStrategy: {type: OnDelete}", "{none 0}", "{none 0}"},
		{"DaemonSet", "", "{some 2}", "{all 3}"},
		{"DaemonSet", "updateStrategy: {type: OnDelete}", "{none 0}", "{all 3}"},
		{"Job", "", "{none 0}", "{none 0}"},
		{"CronJob", "", "{none 0}", "{none 0}"},
	} {
		for helm, want := range map[helmver.Version]string{helm3: c.helm3, helm4: c.helm4} {
			item := play(timeline.Case{Helm: helm, Cluster: model.Cluster{Nodes: 3}}, install(t, object(c.kind, "a", "spec: {"+c.spec+"}"))).Items()[0]
			what := fmt.Sprintf("Helm %s, %s {%s}", helm, c.kind, c.spec)
			expect(t, what, fmt.Sprint(item.AwaitedPods()), want)
			expect(t, what+" is waited for", item.ReadyBy != 0, want != "{none 0}")
		}
	}
}

func TestWaitForJobs(t *testing.T) {
	step := install(t, object("Job", "a", ""))
	step.Release.WaitForJobs = true
	state := build(step)
	expect(t, "awaited", fmt.Sprint(state.Items()[0].AwaitedPods()), "{all 1}")
	expect(t, "the trait is noted", state.Noted&helmver.WaitsForJobs != 0, true)
}

func TestAnAutoscalerGivesTheReplicasThatAreUnset(t *testing.T) {
	autoscaler := object("HorizontalPodAutoscaler", "h", "spec: {scaleTargetRef: {name: a}, minReplicas: 5}")
	for spec, want := range map[string]int{"": 5, "replicas: 2": 2} {
		expect(t, spec, build(install(t, autoscaler, object("Deployment", "a", "spec: {"+spec+"}"))).Workloads()[0].Replicas(), want)
	}
}

func TestHowAnUpdateReplacesPods(t *testing.T) {
	for _, c := range []struct {
		kind, spec       string
		surges, downtime bool
	}{
		{"Deployment", "replicas: 1", true, false},
		{"Deployment", "replicas: 4", false, false},
		{"Deployment", "strategy: {type: Recreate}", false, true},
		{"Deployment", "strategy: {rollingUpdate: {maxUnavailable: 100%}}", false, true},
		{"StatefulSet", "replicas: 1", false, true},
		{"StatefulSet", "replicas: 2", false, false},
		{"StatefulSet", "updateStrategy: {type: OnDelete}", false, false},
		{"DaemonSet", "updateStrategy: {rollingUpdate: {maxSurge: 1}}", true, false},
	} {
		version := func(image string) string {
			return object(c.kind, "a", "spec: {template: {spec: {containers: [{image: "+image+"}]}}, "+c.spec+"}")
		}
		items := build(install(t, version("old")), upgrade(t, version("new")), upgrade(t, version("new"))).Items()
		what := c.kind + " {" + c.spec + "}"
		expect(t, what+" surges", items[1].Surges(), c.surges)
		expect(t, what+" has downtime", items[1].HasDowntime(), c.downtime)
		expect(t, what+" replaces pods", [3]bool{items[0].ReplacesPods(), items[1].ReplacesPods(), items[2].ReplacesPods()}, [3]bool{false, true, false})
	}
}
