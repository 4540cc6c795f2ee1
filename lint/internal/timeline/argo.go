package timeline

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// wave is a group of objects that Argo CD applies together, and then waits for.
type wave struct{ phase, number int }

var (
	syncPhases = []string{"PreSync", PhaseRegular, "PostSync"}
	// phaseOfHook holds an index into syncPhases for Argo CD's hooks and for Helm's. Others do not run in a sync.
	phaseOfHook = map[string]int{
		"presync": 0, "sync": 1, "postsync": 2,
		"pre-install": 0, "pre-upgrade": 0, "post-install": 2, "post-upgrade": 2, "crd-install": 1,
	}
)

// wavesOf returns the waves in which Argo CD applies an object: one for each phase that its hook annotation names.
func wavesOf(object *manifest.Object) []wave {
	number, err := strconv.Atoi(strings.TrimSpace(object.Annotations["argocd.argoproj.io/sync-wave"]))
	if err != nil {
		number, _ = strconv.Atoi(object.Annotations["helm.sh/hook-weight"])
	}
	var waves []wave
	for _, hook := range manifest.CommaList(cmp.Or(object.Annotations["argocd.argoproj.io/hook"], object.Annotations["helm.sh/hook"], "sync")) {
		if phase, runs := phaseOfHook[hook]; runs && !slices.Contains(waves, wave{phase, number}) {
			waves = append(waves, wave{phase, number})
		}
	}
	return waves
}

// layOutSync is Argo CD's timeline: phases, then waves, each healthy before the next begins.
func (t *Timeline) layOutSync(run *Run) {
	members := map[wave][]*Item{}
	for _, item := range t.inKindOrder(slices.Concat(run.NewItems(run.CRDs, PhaseRegular, anyObject), run.NewItems(run.Files, PhaseRegular, anyObject))) {
		for _, w := range wavesOf(item.Object) {
			member := new(*item)
			member.Phase = syncPhases[w.phase]
			members[w] = append(members[w], member)
		}
	}
	waves := slices.SortedFunc(maps.Keys(members), func(a, b wave) int { return cmp.Or(a.phase-b.phase, cmp.Compare(a.number, b.number)) })
	for i, w := range waves {
		for _, item := range members[w] {
			if live := t.live(item.Key()); live != nil && item.IsHook() {
				t.cluster.Delete(Deletion{Item: live, Run: run, At: t.Tick(), Cause: BeforeHookCreation, By: item, Awaited: true})
			}
			if t.apply(item); item.IsHook() && (item.Is("Job") || item.Is("Pod")) {
				t.cluster.Execute(item)
			}
		}
		t.await(members[w], i+1 < len(waves) || run.Release.Wait != model.WaitFalse)
	}
	t.prune(run)
}
