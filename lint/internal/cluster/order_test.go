package cluster

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/quick"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

func hook(kind, name, event, more string) string {
	return object(kind, fmt.Sprintf("%s, annotations: {helm.sh/hook: '%s', %s}", name, event, more), "")
}

func upgrade(t *testing.T, documents ...string) *timeline.Step {
	t.Helper()
	step := install(t, documents...)
	step.Upgrade = true
	return step
}

func names(items []*timeline.Item) string {
	var all []string
	for _, item := range items {
		all = append(all, item.Name)
	}
	return strings.Join(all, " ")
}

// named returns the first item of a name.
func named(state *State, name string) *timeline.Item {
	return state.Items()[slices.IndexFunc(state.Items(), func(item *timeline.Item) bool { return item.Name == name })]
}

// liveAtEnd names the objects that exist when the last step has ended.
func liveAtEnd(state *State) string {
	end := state.Runs()[len(state.Runs())-1].End
	return names(slices.DeleteFunc(slices.Clone(state.Items()), func(item *timeline.Item) bool { return !item.IsLiveAt(end) }))
}

func TestHelmAppliesCRDsThenHooksThenKindsInOrder(t *testing.T) {
	documents := []string{
		hook("Job", "after", "post-install,post-upgrade", ""), object("Widget", "widget", ""), object("Deployment", "api", ""),
		object("Service", "service", ""), object("Secret", "secret", ""), hook("Job", "before", "pre-install", ""),
		hook("Pod", "test", "test", ""), hook("Job", "typo", "pre-instal", ""),
	}
	first, second := install(t, documents...), upgrade(t, documents...)
	first.CRDs = files(t, object("CustomResourceDefinition", "crd", ""))
	second.CRDs, second.Declared = files(t, object("CustomResourceDefinition", "new-crd", "")), false
	state := build(first, second)
	expect(t, "the install", names(state.Runs()[0].Items), "crd before secret service api widget after")
	expect(t, "the upgrade", names(state.Runs()[1].Items), "secret service api widget after")
	expect(t, "dropped hooks", names(state.DroppedHooks), "typo")
}

func TestKubectlKeepsTheFilesOrderAndWaitsForNothing(t *testing.T) {
	step := install(t, object("Deployment", "api", ""), hook("Job", "job", "pre-install", ""), object("Secret", "secret", ""))
	step.Release.Deployer = model.Kubectl
	state := build(step)
	expect(t, "order", names(state.Items()), "api job secret")
	expect(t, "the wait for the Job", named(state, "job").ReadyBy, 0)
}

func TestArgoCDWaitsForEachWave(t *testing.T) {
	inWave := func(kind, name, wave string) string {
		return object(kind, name+", annotations: {argocd.argoproj.io/sync-wave: '"+wave+"'}", "")
	}
	step := install(t, inWave("Secret", "late", "1"), object("Deployment", "api", ""), object("Secret", "secret", ""), inWave("Deployment", "db", "-1"),
		hook("Job", "migrate", "pre-install,pre-upgrade", ""), hook("Job", "notify", "post-install", "helm.sh/hook-weight: '-9'"), hook("Job", "cleanup", "pre-delete", ""))
	step.Release.Deployer = model.ArgoCD
	state := build(step)
	expect(t, "order", names(state.Items()), "migrate db secret api late notify")
	expect(t, "the phase of a pre-install hook", named(state, "migrate").Phase, "PreSync")
	api := named(state, "api")
	expect(t, "a Secret of the same wave is in time", api.GetsInTime(named(state, "secret")), true)
	expect(t, "a Secret of the next wave is in time", api.GetsInTime(named(state, "late")), false)
}

func TestWhatAWorkloadGetsInTime(t *testing.T) {
	documents := []string{
		hook("Secret", "early", "pre-install", "helm.sh/hook-weight: '-1', helm.sh/hook-delete-policy: hook-succeeded"),
		hook("Job", "job", "pre-install", ""), object("Secret", "regular", ""), object("Deployment", "api", ""), hook("Secret", "late", "post-install", ""),
	}
	for _, c := range []struct {
		workload string
		wait     model.Wait
		want     string
	}{
		{"job", model.WaitFalse, "early"},
		{"api", model.WaitLegacy, "regular"},
		{"api", model.WaitFalse, "regular late"},
	} {
		step := install(t, documents...)
		step.Release.Wait = c.wait
		state := build(step)
		inTime := slices.DeleteFunc(slices.Clone(state.OfKind("Secret")), func(secret *timeline.Item) bool { return !named(state, c.workload).GetsInTime(secret) })
		expect(t, fmt.Sprintf("%s with the wait %v", c.workload, c.wait), names(inTime), c.want)
	}
}

func TestAnUpgradeDeletesWhatItNoLongerRenders(t *testing.T) {
	same := object("Secret", "same", "")
	other := install(t, object("Secret", "foreign", ""))
	other.Release.Name = "other"
	state := build(other,
		install(t, same, object("Secret", "dropped", ""), object("Secret", "kept, annotations: {helm.sh/resource-policy: keep}", ""), hook("Secret", "hook", "pre-install", "")),
		upgrade(t, same))
	expect(t, "what is left", liveAtEnd(state), "foreign hook kept same")
	versions := state.Versions(timeline.BuiltInKey("Secret", "web", "same"))
	expect(t, "the update's previous version", versions[1].Previous, versions[0])
	expect(t, "the update is unchanged", versions[1].Unchanged(), true)
}

func TestASucceededHookIsDeletedByName(t *testing.T) {
	first := hook("Secret", "s", "pre-install", "helm.sh/hook-delete-policy: hook-succeeded")
	second := hook("Secret", "s", "pre-install", "helm.sh/hook-weight: '1'")
	state := build(install(t, first, second))
	expect(t, "the first is gone before the second", state.Items()[0].IsLiveAt(state.Items()[1].AppliedAt), false)
	expect(t, "what is left", liveAtEnd(state), "")
}

func TestCollisions(t *testing.T) {
	regular := object("Secret", "s", "")
	replaced, left := hook("Secret", "s", "pre-install,pre-upgrade", ""), hook("Secret", "s", "pre-install,pre-upgrade", "helm.sh/hook-delete-policy: hook-failed")
	other := install(t, regular)
	other.Release.Name = "other"
	for name, c := range map[string]struct {
		steps []*timeline.Step
		want  int
	}{
		"an update":                    {[]*timeline.Step{install(t, regular), upgrade(t, regular)}, 0},
		"rendered twice":               {[]*timeline.Step{install(t, regular, regular)}, 1},
		"in two namespaces":            {[]*timeline.Step{install(t, regular, object("Secret", "s, namespace: db", ""))}, 0},
		"cluster-scoped":               {[]*timeline.Step{install(t, object("Namespace", "n1", ""), object("Namespace", "n1, namespace: db", ""))}, 1},
		"in two releases":              {[]*timeline.Step{install(t, regular), other}, 1},
		"a hook that is deleted first": {[]*timeline.Step{install(t, replaced), upgrade(t, replaced)}, 0},
		"a hook that is left":          {[]*timeline.Step{install(t, left), upgrade(t, left)}, 1},
		"a hook that becomes no hook":  {[]*timeline.Step{install(t, replaced), upgrade(t, regular)}, 1},
	} {
		expect(t, name, len(build(c.steps...).Collisions), c.want)
	}
}

func TestOnlyAfterOrdersConcurrentSteps(t *testing.T) {
	steps := []*timeline.Step{install(t), install(t), install(t), install(t)}
	steps[1].Release.After, steps[2].Release.After = []int{0}, []int{1}
	runs := play(timeline.Case{Helm: helm3, Concurrent: true}, steps...).Runs()
	expect(t, "through another step", runs[0].UnorderedWith(runs[2]), false)
	expect(t, "with no dependency", runs[0].UnorderedWith(runs[3]), true)
	runs = build(steps...).Runs()
	expect(t, "in a sequence", runs[0].UnorderedWith(runs[3]), false)
}

func TestAnItemIsFoundByItsRef(t *testing.T) {
	both := hook("Job", "job", "pre-install,post-install", "")
	state := build(install(t, both, object("Secret", "s", "")), upgrade(t, object("Secret", "s", "")))
	expect(t, "items", names(state.Items()), "job s job s")
	var ids []string
	for _, item := range state.Items() {
		ids = append(ids, item.Ref().ID)
	}
	for i, id := range ids {
		expect(t, id, state.Item(id), state.Items()[i])
	}
}

// checkProperty tries a property on a fixed series of random sources.
func checkProperty(t *testing.T, holds func(*rand.Rand) bool) {
	t.Helper()
	seed := uint64(0)
	if err := quick.Check(func() bool { seed++; return holds(rand.New(rand.NewPCG(seed, 0))) }, &quick.Config{MaxCount: 200}); err != nil {
		t.Errorf("seed %d: %v", seed, err)
	}
}

func TestHooksRunOneAtATimeByWeightThenName(t *testing.T) {
	checkProperty(t, func(random *rand.Rand) bool {
		var documents []string
		for _, n := range random.Perm(2 + random.IntN(6)) {
			kind := []string{"Job", "Secret", "Pod"}[random.IntN(3)]
			documents = append(documents, hook(kind, fmt.Sprint("h", n), "pre-install", fmt.Sprintf("helm.sh/hook-weight: '%d'", random.IntN(5)*5-10)))
		}
		items := build(install(t, documents...)).Items()
		for i, item := range items[1:] {
			before := items[i]
			if cmp.Or(before.Document.Hook.Weight-item.Document.Hook.Weight, strings.Compare(before.Name, item.Name)) >= 0 ||
				before.ReadyBy >= item.AppliedAt || (before.ReadyBy > before.AppliedAt) != (before.Kind != "Secret") {
				return false
			}
		}
		return len(items) == len(documents)
	})
}

func TestAtMostOneVersionOfAnObjectIsLive(t *testing.T) {
	checkProperty(t, func(random *rand.Rand) bool {
		var steps []*timeline.Step
		for i := range 3 {
			var documents []string
			for range random.IntN(5) {
				name := fmt.Sprint("s", random.IntN(3))
				policy := []string{"before-hook-creation", "hook-succeeded", "hook-failed"}[random.IntN(3)]
				event := []string{"pre-install,pre-upgrade", "post-install,post-upgrade"}[random.IntN(2)]
				documents = append(documents, []string{object("Secret", name, ""), hook("Secret", name, event, "helm.sh/hook-delete-policy: "+policy)}[random.IntN(2)])
			}
			steps = append(steps, install(t, documents...))
			steps[i].Upgrade = i > 0
		}
		state := build(steps...)
		for when := range state.Runs()[2].End + 2 {
			for _, item := range state.Items() {
				if item.IsLiveAt(when) != (state.LiveAt(item.Key(), when) == item) {
					return false
				}
			}
		}
		return true
	})
}
