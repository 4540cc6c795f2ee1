package cluster

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

func scriptHook(event, script string) string {
	return object("Job", "task, annotations: {helm.sh/hook: "+event+"}", fmt.Sprintf("spec: {template: {spec: {restartPolicy: Never, containers: [{command: [sh, -ec, %q]}]}}}", script))
}

func TestWhatHelmRefusesToAdopt(t *testing.T) {
	const marks = "meta.helm.sh/release-name: demo, meta.helm.sh/release-namespace: "
	marked := func(namespace string) string {
		return object("Secret", "s, labels: {app.kubernetes.io/managed-by: Helm}, annotations: {helm.sh/hook: pre-install, "+marks+namespace+"}", "")
	}
	regular, kept := object("Secret", "s", ""), object("Secret", "s, annotations: {helm.sh/resource-policy: keep}", "")
	taking := upgrade(t, regular)
	taking.Release.TakesOwnership = true
	for name, c := range map[string]struct {
		steps []*timeline.Step
		want  string
	}{
		"a hook":                       {[]*timeline.Step{install(t, hook("Secret", "s", "pre-install", "")), upgrade(t, regular)}, "[true]"},
		"a hook, taking ownership":     {[]*timeline.Step{install(t, hook("Secret", "s", "pre-install", "")), taking}, "[]"},
		"a hook with the marks":        {[]*timeline.Step{install(t, marked("web")), upgrade(t, regular)}, "[]"},
		"the marks of another release": {[]*timeline.Step{install(t, marked("db")), upgrade(t, regular)}, "[true]"},
		"a hook after the check":       {[]*timeline.Step{install(t, hook("Secret", "s", "pre-install", ""), regular)}, "[false]"},
		"what it has kept":             {[]*timeline.Step{install(t, kept), upgrade(t), upgrade(t, regular)}, "[]"},
	} {
		refused := []bool{}
		for _, collision := range build(c.steps...).Collisions {
			refused = append(refused, collision.Refused)
		}
		expect(t, name, fmt.Sprint(refused), c.want)
	}
}

func TestOnlyHelm4AppliesACRDAgain(t *testing.T) {
	first, second := install(t), install(t)
	first.CRDs, second.CRDs = files(t, object("CustomResourceDefinition", "a", "")), files(t, object("CustomResourceDefinition", "a", "spec: {}"))
	second.Release.Name = "other"
	for helm, want := range map[helmver.Version]string{helm3: "a", helm4: "a a"} {
		state := play(timeline.Case{Helm: helm}, first, second)
		expect(t, helm.String(), names(state.Items()), want)
		expect(t, "collisions", len(state.Collisions), 0)
	}
}

func TestAStepThatFailsOrLacksAPartDeletesNothing(t *testing.T) {
	failed, partial := upgrade(t), upgrade(t)
	failed.Failed, partial.Partial = true, true
	for _, step := range []*timeline.Step{failed, partial} {
		expect(t, "what is left", liveAtEnd(build(install(t, object("Secret", "s", "")), step)), "s")
	}
}

func TestWhoHoldsAClaimThatAScriptDeletes(t *testing.T) {
	running := []string{
		object("PersistentVolumeClaim", "data", ""),
		object("Deployment", "web", "spec: {template: {spec: {volumes: [{persistentVolumeClaim: {claimName: data}}]}}}"),
	}
	for script, want := range map[string]string{
		"kubectl delete pvc data": "[web]",
		"kubectl scale deploy web --replicas=0; kubectl delete pvc data":      "[]",
		"kubectl delete pvc data; kubectl scale deploy web --replicas=0":      "[web]",
		"kubectl delete pvc data --wait=false; kubectl delete deployment web": "[ ]",
		"if test -f /reset; then kubectl delete pvc data; fi":                 "[]",
	} {
		state := build(install(t, running...), upgrade(t, append(running, scriptHook("pre-upgrade", script))...))
		holders := []string{}
		for _, deletion := range state.Deletions {
			holders = append(holders, names(state.Holders(deletion)))
		}
		expect(t, script, fmt.Sprint(holders), want)
	}
}

func TestAScriptLabelsANamespace(t *testing.T) {
	for script, want := range map[string]string{
		"kubectl label ns web level=high": "high", "kubectl label ns db level=high": "low", "kubectl label ns web level-": "",
		"if test -f /x; then kubectl label ns web level=high; fi": "",
	} {
		state := build(install(t, object("Namespace", "web, labels: {level: low}", ""), scriptHook("post-install", script)))
		set, _ := state.NamespaceLabels("web", state.Tick())
		expect(t, script, set["level"], want)
	}
}

func TestAnUninstallLeavesTheStateAsItWas(t *testing.T) {
	checkProperty(t, func(random *rand.Rand) bool {
		var documents []string
		for range 1 + random.IntN(6) {
			name := fmt.Sprint("s", random.IntN(3))
			policy := "helm.sh/hook-delete-policy: " + []string{"before-hook-creation", "hook-succeeded", "hook-failed"}[random.IntN(3)]
			event := []string{"pre-install,pre-delete", "post-delete", "post-install"}[random.IntN(3)]
			documents = append(documents, []string{object("Secret", name, ""), hook("Secret", name, event, policy)}[random.IntN(2)])
		}
		state := build(install(t, documents...))
		describe := func() (text string) {
			for _, item := range state.OfKind("Secret") {
				text += fmt.Sprintf("%s %d %p %p %d, ", item.Name, item.DeletedAt, item.Next, state.LiveAt(item.Key(), 1000), len(state.Versions(item.Key())))
			}
			return fmt.Sprint(text, len(state.Deletions), len(state.Collisions))
		}
		before, runs := describe(), 0
		for _, last := range state.LastRuns() {
			state.Try(state.Uninstall, last, func(*timeline.Run) { state.Try(state.Reinstall, last, func(*timeline.Run) { runs++ }) })
		}
		return runs == 1 && describe() == before
	})
}
