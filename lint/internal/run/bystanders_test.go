package run

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// enterCluster commits a cluster with a release of each of some charts, and has a whole run fill the store.
func enterCluster(t *testing.T) {
	t.Helper()
	const definition = testfiles.WidgetCRDHead + `  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`
	configMap := func(name string) string { return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n" }
	files := testfiles.Files{
		"clusters/one/root.yaml": "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: root, namespace: web}\n" +
			"spec: {interval: 1m, prune: true, path: clusters/one, sourceRef: {kind: GitRepository, name: own}}\n",
		"crds/templates/a.yaml":   "{{ if not .Values.skip }}\n" + definition + "{{ end }}",
		"shop/templates/a.yaml":   configMap(`{{ .Values.name | default "shop" }}`),
		"other/templates/a.yaml":  configMap("other"),
		"asking/templates/a.yaml": configMap(`{{ if .Capabilities.APIVersions.Has "example.com/v1" }}with{{ else }}without{{ end }}`),
		"broken/templates/a.yaml": `{{ fail "no" }}`,
	}
	for _, chart := range []string{"crds", "shop", "other", "asking", "broken"} {
		files[chart+"/Chart.yaml"], files["clusters/one/"+chart+".yaml"] = testfiles.Chart(chart), releaseOfChart(chart, "{}")
	}
	testfiles.Enter(t, files)
	testfiles.Git(t, "init -b main", "add .", "commit -m one")
	t.Setenv("CHARTGUARD_CACHE", t.TempDir())
	_, loaded := chartsLoaded(t, target.Request{}, true)
	testfiles.Equal(t, []string{"asking", "broken", "crds", "other", "shop"}, loaded)
}

func releaseOfChart(chart, values string) string {
	return fmt.Sprintf("apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: %s, namespace: web}\n"+
		"spec:\n  chart: {spec: {chart: %[1]s, sourceRef: {kind: GitRepository, name: own}}}\n  values: %s\n", chart, values)
}

// chartsLoaded returns the report of a run, and the charts that its clusters' jobs have begun to load or to render.
func chartsLoaded(t *testing.T, request target.Request, storesResults bool) (*model.Report, []string) {
	t.Helper()
	var mutex sync.Mutex
	charts := map[string]bool{}
	report, err := Lint(t.Context(), request, Options{StoresResults: storesResults, Worker: func(ctx context.Context, encoded []byte, _ model.Limits) ([]byte, error) {
		isCluster := slices.ContainsFunc(jobsIn(t, encoded), func(job model.Job) bool { return job.Stack })
		return Work(ctx, encoded, func(step string) {
			mutex.Lock()
			defer mutex.Unlock()
			if isCluster && !strings.ContainsAny(step, "/ ") {
				charts[step] = true
			}
		})
	}})
	if report == nil {
		t.Fatal(err)
	}
	return report, slices.Sorted(maps.Keys(charts))
}

func TestAChangedReleaseDoesNotRenderTheOthersAgain(t *testing.T) {
	for name, test := range map[string]struct {
		request target.Request
		edits   testfiles.Files
		loaded  string
		finding string
	}{
		"other values": {target.Request{ChangedSince: "main"}, testfiles.Files{"clusters/one/shop.yaml": releaseOfChart("shop", "{name: new}")}, "shop", ""},
		"a finding of its own, and the base": {
			target.Request{ChangedSince: "main", NewOnly: true}, testfiles.Files{"clusters/one/shop.yaml": releaseOfChart("shop", "{name: Bad}")}, "shop", "name/invalid",
		},
		"a finding that points at another": {
			target.Request{ChangedSince: "main"}, testfiles.Files{"clusters/one/shop.yaml": releaseOfChart("shop", "{name: other}")}, "other shop", "name/shared",
		},
		"another is given an API that it asks for": {
			target.Request{ChangedSince: "main"}, testfiles.Files{"clusters/one/crds.yaml": releaseOfChart("crds", "{skip: false}")}, "asking crds", "",
		},
		"another's chart is edited and not named": {
			target.Request{ChangedFiles: true, Paths: []string{"clusters/one/shop.yaml"}},
			testfiles.Files{"clusters/one/shop.yaml": releaseOfChart("shop", "{name: new}"), "other/templates/b.yaml": "# b"}, "other shop", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			enterCluster(t)
			testfiles.Write(t, test.edits)
			with, loaded := chartsLoaded(t, test.request, true)
			without, _ := chartsLoaded(t, test.request, false)
			testfiles.Equal(t, without, with)
			testfiles.Equal(t, test.loaded, strings.Join(loaded, " "))
			var rules []string
			for _, f := range with.Findings {
				rules = append(rules, f.Rule)
			}
			testfiles.Equal(t, test.finding, strings.Join(rules, " "))
		})
	}
}
