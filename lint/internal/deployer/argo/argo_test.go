package argo_test

import (
	"testing"

	"github.com/chartguard/chartguard/lint/internal/deployer/deployertest"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestArgoCD(t *testing.T) {
	withHelm := func(helm string) []string {
		return []string{deployertest.ArgoApplication("a", "", "path: charts/a, helm: {"+helm+"}")}
	}
	inWave := func(name, wave string) string { return deployertest.ArgoApplication(name, wave, "path: charts/a") }
	deployertest.Run(t, map[string]deployertest.Case{
		"defaults": {Texts: withHelm(""), Releases: []string{"0.yaml: apps/a charts/a wait=false jobs=false after=[] set=[] string=[] partial=false"}},
		"own name": {Texts: withHelm("releaseName: own, namespace: web"), Releases: []string{"web/own"}},
		"waves": {
			Texts:    []string{inWave("late", "5") + inWave("b", "") + inWave("c", "0") + inWave("early", "-1")},
			Releases: []string{"early charts/a wait=false jobs=false after=[]", "/b charts/a wait=false jobs=false after=[early]", "after=[early] ", "after=[early b c]"},
		},
		"a bad wave": {Texts: []string{inWave("a", "first")}, Releases: []string{"apps/a"}, Skipped: []string{`sync wave "first"`}},
		"a health check for Applications": {
			Texts:    []string{inWave("a", "") + "---\nkind: ConfigMap\nmetadata: {name: argocd-cm}\ndata: {" + "resource.customizations.health.argoproj.io_Application" + ": lua}"},
			Releases: []string{"wait=true"},
		},
		"values in their order": {
			Texts:    withHelm("values: 'c: d', valueFiles: [prod.yaml, /env/prod.yaml]"),
			Releases: []string{"charts/a/prod.yaml:1(from: chart) env/prod.yaml:1(from: env) 0.yaml:7(c: d)"},
		},
		"valuesObject replaces values": {Texts: withHelm("values: 'c: d', valuesObject: {e: f}"), Releases: []string{"after=[] 0.yaml:7({e: f}) set"}},
		"a missing values file":        {Texts: withHelm("valueFiles: [absent.yaml]"), Err: `0.yaml:7: Application "a": charts/a/absent.yaml`},
		"an optional values file":      {Texts: withHelm("valueFiles: [absent.yaml], ignoreMissingValueFiles: true"), Releases: []string{"after=[] set"}},
		"a remote values file":         {Texts: withHelm("valueFiles: ['https://example.com/v']"), Releases: []string{"partial=true"}, Skipped: []string{"not fetched"}},
		"parameters": {
			Texts: withHelm("parameters: [{name: a, value: 'x,y'}, {name: b, value: '{x,y}'}, {name: c, value: $ARGOCD_APP_NAME, forceString: true}, " +
				"{name: d, value: $ARGOCD_APP_REVISION}], fileParameters: [{name: f, path: prod.yaml}]"),
			Releases: []string{`set=[a=x\,y b={x,y} d=value-not-known] string=[c=a] f<from: chart`}, Skipped: []string{`parameter "d"`},
		},
		"several sources": {
			Texts: []string{deployertest.ArgoApplication("a", "", "") + "  sources:\n  - {repoURL: git, ref: env}\n" +
				"  - {repoURL: 'https://example.com', chart: cache, helm: {valueFiles: [$env/env/prod.yaml]}}"},
			Releases: []string{"vendor/db wait=false jobs=false after=[] env/prod.yaml:1"},
		},
		"a remote chart": {Texts: []string{deployertest.ArgoApplication("a", "", "repoURL: r, chart: c")}, Skipped: []string{`its chart c (newest) from oci://r`}},
		"no chart":       {Texts: []string{deployertest.ArgoApplication("a", "", "path: gone")}, Skipped: []string{"there is no chart at gone"}},
		"a plugin":       {Texts: []string{deployertest.ArgoApplication("a", "", "path: charts/a, plugin: {name: p}")}, Skipped: []string{"plugins are not run"}},
		"sync options": {
			Texts:    []string{deployertest.ArgoApplication("a", "", "path: charts/a, helm: {skipCrds: true}") + "  syncPolicy: {automated: {}, syncOptions: [ServerSideApply=true]}"},
			Releases: []string{"Apply:server CRDs:skip TakesOwnership:true ForcesConflicts:true SkipsHooks:false SkipsSchema:false"},
		},
		"a pattern across folders": {
			Texts: withHelm("valueFiles: ['/env/**/*.yaml']"), Files: testfiles.Files{"env/eu/west/a.yaml": "from: west"},
			Releases: []string{"env/eu/west/a.yaml:1(from: west) env/prod.yaml:1(from: env) set"},
		},
		"a source's override": {
			Texts: withHelm("parameters: [{name: a, value: old}]"), Files: testfiles.Files{"charts/a/.argocd-source-a.yaml": "helm: {parameters: [{name: a, value: new}]}"},
			Releases: []string{"set=[a=new]"},
		},
		"an app of apps": {
			Files:    testfiles.Files{"root.yaml": deployertest.ArgoApplication("root", "", "path: apps"), "apps/all.yaml": inWave("late", "1") + inWave("early", "")},
			Releases: []string{"apps/early", "apps/late charts/a wait=false jobs=false after=[early]"},
		},
		"a chart of Applications": {
			Files: testfiles.Files{
				"apps/Chart.yaml": testfiles.Chart("apps"), "apps/values.yaml": "names: [x1, x2]",
				"apps/templates/all.yaml": "{{ range .Values.names }}\n" + inWave("{{ . }}", "") + "{{ end }}",
			},
			Releases: []string{"apps/x1", "apps/x2"},
			Skipped:  []string{"x1\": checked without the values with which apps is installed", "x2"},
		},
		"an Application that deploys itself": {
			Files:    testfiles.Files{"apps/all.yaml": deployertest.ArgoApplication("root", "", "path: apps") + inWave("a", "")},
			Releases: []string{"apps/a"},
		},
	})
}

func TestApplicationSets(t *testing.T) {
	set := func(generators, name, more string) []string {
		return []string{"apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: all}\nspec:\n  generators: " + generators + "\n  " + more +
			"\n  template:\n    metadata: {name: '" + name + "'}\n    spec: {destination: {namespace: apps}, source: {path: charts/a}}\n"}
	}
	const list, folders = "{list: {elements: [{id: a, tier: web}, {id: b, tier: db}]}}", "{git: {repoURL: r, directories: [{path: 'teams/*'}, {path: teams/old, exclude: true}]}}"
	teams := testfiles.Files{"teams/blue/team.json": `{"lead": {"name": "one"}}`, "teams/old/x": "", "teams/red/team.json": `[{"lead": {"name": "two"}}]`}
	deployertest.Run(t, map[string]deployertest.Case{
		"list":        {Texts: set("["+list+"]", "{{id}}-{{ tier }}", ""), Releases: []string{"/a-web ", "/b-db "}},
		"Go template": {Texts: set("["+list+"]", `{{ .id | upper | normalize }}`, "goTemplate: true"), Releases: []string{"/a ", "/b "}},
		"selector":    {Texts: set("[{list: {elements: [{id: a}, {id: b}]}, selector: {matchLabels: {id: b}}}]", "{{id}}", ""), Releases: []string{"/b "}},
		"folders":     {Texts: set("["+folders+"]", "{{path.basename}}", ""), Files: teams, Releases: []string{"/blue ", "/red "}},
		"files":       {Texts: set("[{git: {repoURL: r, files: [{path: 'teams/**/team.json'}]}}]", "{{lead.name}}", ""), Files: teams, Releases: []string{"/one ", "/two "}},
		"matrix": {
			Texts: set("[{matrix: {generators: ["+folders+", "+list+"]}}]", "{{path[1]}}-{{id}}", ""), Files: teams,
			Releases: []string{"/blue-a ", "/blue-b ", "/red-a ", "/red-b "},
		},
		"merge": {
			Texts:    set("[{merge: {mergeKeys: [id], generators: ["+list+", {list: {elements: [{id: b, tier: cache}, {id: c, tier: lost}]}}]}}]", "{{id}}-{{tier}}", ""),
			Releases: []string{"/a-web ", "/b-cache "},
		},
		"clusters":      {Texts: set("[{clusters: {}}, "+list+"]", "{{id}}", ""), Releases: []string{"/a ", "/b "}, Skipped: []string{`its generator "clusters"`}},
		"a missing key": {Texts: set("["+list+"]", "{{ .absent }}", "goTemplate: true\n  goTemplateOptions: [missingkey=error]"), Err: `no entry for key "absent"`},
	})
}
