package lint

import (
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestARenamingThatUninstallsLosesData(t *testing.T) {
	t.Parallel()
	const claim = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: '{{ .Release.Name }}'}\n" +
		"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n"
	const lost, kept = "failed, rollout/data-loss", "passed"
	shop, root := helmRelease("shop", "charts/shop", "  install: {disableWait: true}\n  upgrade: {disableWait: true}"), fluxKustomization("root", "path: cluster, prune: true")
	edited := func(old, text string) testfiles.Files {
		return testfiles.Files{"apps/shop.yaml": strings.Replace(shop, old, text, 1)}
	}
	layer := func(name, settings string) string { return root + fluxKustomization(name, "path: apps, "+settings) }
	for name, c := range map[string]struct {
		settings string
		after    testfiles.Files
		want     string
	}{
		"the release":                            {"prune: true", edited("name: shop", "name: store"), lost},
		"the release, where nothing is pruned":   {"prune: false", edited("name: shop", "name: store"), kept},
		"its chart":                              {"prune: false", edited("charts/shop", "charts/store"), lost},
		"its chart, which is updated in place":   {"prune: true", testfiles.Files{"apps/shop.yaml": strings.NewReplacer("charts/shop", "charts/store", "upgrade: {", "upgrade: {chartNameChangeStrategy: InPlaceUpdate, ").Replace(shop)}, kept},
		"the Kustomization":                      {"prune: true", testfiles.Files{"cluster/a.yaml": layer("all", "prune: true")}, lost},
		"a Kustomization that orphans":           {"prune: true, deletionPolicy: Orphan", testfiles.Files{"cluster/a.yaml": layer("all", "prune: true")}, kept},
		"a removal, which is what was asked for": {"prune: true", testfiles.Files{"apps/shop.yaml": "# Gone.\n"}, kept},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			change(t, testfiles.Files{
				"charts/shop/Chart.yaml": testfiles.Chart("shop"), "charts/shop/templates/claim.yaml": claim,
				"charts/store/Chart.yaml": testfiles.Chart("store"), "charts/store/templates/claim.yaml": claim,
				"cluster/a.yaml": layer("apps", c.settings), "apps/shop.yaml": shop,
			}, c.after)
			got, _ := judgeChange(t, Request{})
			got, _, _ = strings.Cut(got, " at ")
			want(t, got, c.want)
		})
	}
}

func TestAChartThatNothingDeploysFailsNoGitOpsRepository(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, testfiles.Files{
		"charts/shop/Chart.yaml": testfiles.Chart("shop"), "apps/shop.yaml": helmRelease("shop", "charts/shop", ""),
		"starter/Chart.yaml": testfiles.Chart("starter"), "starter/templates/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: <NAME>}\n",
	})
	for path, verdict := range map[string]string{".": "passed", "starter": "failed"} {
		report, err := runIn(t, Request{Paths: []string{path}})
		testfiles.Must(t, err)
		want(t, report.Summary.Verdict, verdict)
	}
}

func TestObjectsBesideAnApplicationMayBeItsOwnToo(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, testfiles.Files{
		"argocd/all.yaml": application("argocd", "source: {repoURL: 'https://git.example.test/ops', path: argocd}") +
			"---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, namespace: web}\n",
	})
	report, err := runIn(t, Request{})
	testfiles.Must(t, err)
	want(t, len(report.Findings), "0")
}

func TestHelmfileLeavesServerSideApplyToHelm(t *testing.T) {
	t.Parallel()
	for setting, isRefused := range map[string]bool{"": true, ", serverSide: false": false} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			testfiles.Make(t, testfiles.Files{
				"helmfile.yaml": "releases: [{name: a, chart: ./c" + setting + "}]",
				"c/Chart.yaml":  chartFile, "c/templates/a.yaml": proxy + "          env: [{name: A, value: a}, {name: A, value: b}]",
			})
			report, err := runIn(t, Request{Paths: []string{"helmfile.yaml"}, Helm: []string{"4"}})
			testfiles.Must(t, err)
			testfiles.Equal(t, isRefused, slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Rule == "compat/repeated-item" && f.Severity == Error }))
		})
	}
}
