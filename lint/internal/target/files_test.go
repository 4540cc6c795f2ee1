package target_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/deployer/deployertest"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestReadFiles(t *testing.T) {
	a, b := deployertest.FluxRelease("a", ""), deployertest.FluxRelease("b", "dependsOn: [{name: a}]")
	deployertest.Run(t, map[string]deployertest.Case{
		"manifests": {Texts: []string{"kind: Pod"}, Plain: []string{"0.yaml"}},
		"another group's Application": {
			Texts: []string{"apiVersion: app.k8s.io/v1beta1\nkind: Application\nspec: {of: argoproj.io/v1alpha1}"},
			Plain: []string{"0.yaml"},
		},
		"empty":         {Texts: []string{"\n"}, Err: "0.yaml is empty"},
		"values":        {Texts: []string{"replicas: 2"}, Err: "a values file goes after -f"},
		"kustomization": {Files: testfiles.Files{"apps/kustomization.yaml": "namespace: web\nresources: [a.yaml]", "apps/a.yaml": a}, Releases: []string{"web/a"}},
		"UTF-16":        {Texts: []string{testfiles.UTF16(a)}, Releases: []string{"apps/a"}},
		"a list":        {Texts: []string{"kind: List\nitems:\n- " + strings.ReplaceAll(a[4:], "\n", "\n  ")}, Releases: []string{"apps/a"}},
		"one stack from several files": {
			Texts:    []string{b, a},
			Releases: []string{"Flux releases in 0.yaml: apps/a", "Flux releases in 0.yaml: apps/b charts/a wait=true jobs=true after=[a]"},
		},
		"a stack for each deployer": {Texts: []string{a + deployertest.ArgoApplication("a", "", "path: charts/a")}, Releases: []string{"Flux releases", "Argo CD releases"}},
		"a stack for each cluster": {
			Texts:    []string{a + deployertest.FluxRelease("b", "kubeConfig: {secretRef: {name: far}}")},
			Releases: []string{"0.yaml: apps/a", "0.yaml for far: apps/b"},
		},
		"a stack for each environment": {Texts: []string{a, b, a, b}, Releases: []string{"0.yaml: apps/a", "0.yaml: apps/b", "2.yaml: apps/a", "2.yaml: apps/b"}},
		"one name twice":               {Texts: []string{a + deployertest.FluxRelease("b", "releaseName: a")}, Releases: []string{"apps/a"}, Skipped: []string{`also named "a"`}},
		"other objects":                {Texts: []string{a + "---\nkind: Pod\n---\nkind: Namespace"}, Releases: []string{"apps/a"}, Plain: []string{"0.yaml"}},
		"a cycle":                      {Texts: []string{deployertest.FluxRelease("a", "dependsOn: [{name: b}]") + b}, Releases: []string{"apps/b", "apps/a"}, Flaws: []string{`dependency-cycle:  [HelmRelease "a" HelmRelease "b"]`}},
		"bad YAML":                     {Texts: []string{a + "\tvalues: {}"}, Err: "0.yaml:8: YAML is indented with spaces"},
		"a wrong type":                 {Texts: []string{deployertest.FluxRelease("a", "dependsOn: b")}, Err: "0.yaml:7: HelmRelease \"a\": this value has the wrong type"},
	})
}

// TestStacksKeepEveryNeed checks, on random graphs, that After is exactly what a release needs, directly or not.
func TestStacksKeepEveryNeed(t *testing.T) {
	deployertest.EnterCharts(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		const count = 8
		reach := make([][]string, count)
		entries := make([]string, count)
		for i := range count {
			var needs []string
			for j := range i {
				if random.IntN(3) == 0 {
					needs = append(needs, fmt.Sprint("r", j))
					reach[i] = append(append(reach[i], fmt.Sprint("r", j)), reach[j]...)
				}
			}
			chart := []string{"charts/a", "charts/a", "remote/x"}[random.IntN(3)]
			entries[i] = fmt.Sprintf("- {name: r%d, chart: %s, needs: [%s]}\n", i, chart, strings.Join(needs, ","))
		}
		random.Shuffle(count, func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
		targets, err := deployertest.ReadTexts(t, "releases:\n"+strings.Join(entries, ""))
		testfiles.Must(t, err)
		releases := targets[0].Job.Releases
		for i, release := range releases {
			var want []int
			for j, other := range releases {
				if slices.Contains(reach[release.Name[1]-'0'], other.Name) {
					want = append(want, j)
				}
			}
			testfiles.Equal(t, want, release.After)
			if len(want) > 0 && slices.Max(want) >= i {
				t.Fatalf("%s comes before what it needs", release.Name)
			}
		}
	}
}
