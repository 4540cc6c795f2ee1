package source

import "testing"

func argoApplication(name, wave, source string) string {
	return "---\napiVersion: argoproj.io/v1alpha1\nkind: Application\n" +
		"metadata: {name: " + name + ", annotations: {argocd.argoproj.io/sync-wave: '" + wave + "'}}\n" +
		"spec:\n  destination: {name: in-cluster, namespace: apps}\n  source: {" + source + "}\n"
}

func TestArgoCD(t *testing.T) {
	withHelm := func(helm string) []string {
		return []string{argoApplication("a", "", "path: charts/a, helm: {"+helm+"}")}
	}
	inWave := func(name, wave string) string { return argoApplication(name, wave, "path: charts/a") }
	runReleaseTests(t, map[string]releaseTest{
		"defaults": {texts: withHelm(""), releases: []string{"0.yaml: apps/a charts/a wait=false jobs=false after=[] set=[] string=[] partial=false deployer=argocd"}},
		"own name": {texts: withHelm("releaseName: own, namespace: web"), releases: []string{"web/own"}},
		"waves": {
			texts:    []string{inWave("late", "5") + inWave("b", "") + inWave("c", "0") + inWave("early", "-1")},
			releases: []string{"early charts/a wait=false jobs=false after=[]", "/b charts/a wait=false jobs=false after=[0]", "after=[0] ", "after=[0 1 2]"},
		},
		"a bad wave": {texts: []string{inWave("a", "first")}, err: `sync wave "first"`},
		"a health check for Applications": {
			texts:    []string{inWave("a", "") + "---\nkind: ConfigMap\nmetadata: {name: argocd-cm}\ndata: {" + applicationHealth + ": lua}"},
			releases: []string{"wait=true"},
		},
		"values in their order": {
			texts:    withHelm("values: 'c: d', valueFiles: [prod.yaml, /env/prod.yaml]"),
			releases: []string{"charts/a/prod.yaml+0(from: chart) env/prod.yaml+0(from: env) 0.yaml+?(c: d)"},
		},
		"valuesObject replaces values": {texts: withHelm("values: 'c: d', valuesObject: {e: f}"), releases: []string{"after=[] 0.yaml+?({e: f}) set"}},
		"a missing values file":        {texts: withHelm("valueFiles: [absent.yaml]"), err: `0.yaml:2: Application "a": charts/a/absent.yaml`},
		"an optional values file":      {texts: withHelm("valueFiles: [absent.yaml], ignoreMissingValueFiles: true"), releases: []string{"after=[] set"}},
		"a remote values file":         {texts: withHelm("valueFiles: ['https://example.com/v']"), releases: []string{"partial=true"}, skipped: []string{"not fetched"}},
		"parameters": {
			texts: withHelm("parameters: [{name: a, value: 'x,y'}, {name: b, value: '{x,y}'}, {name: c, value: $ARGOCD_APP_NAME, forceString: true}, " +
				"{name: d, value: $ARGOCD_APP_REVISION}], fileParameters: [{name: f, path: prod.yaml}]"),
			releases: []string{`set=[a=x\,y b={x,y}] string=[c=a] f<from: chart`}, skipped: []string{`parameter "d"`},
		},
		"several sources": {
			texts: []string{argoApplication("a", "", "") + "  sources:\n  - {repoURL: git, ref: env}\n" +
				"  - {repoURL: 'https://example.com', chart: cache, helm: {valueFiles: [$env/env/prod.yaml]}}"},
			releases: []string{"vendor/db wait=false jobs=false after=[] env/prod.yaml+0"},
		},
		"a remote chart": {texts: []string{argoApplication("a", "", "repoURL: r, chart: c")}, skipped: []string{`map "r/c"`}},
		"no chart":       {texts: []string{argoApplication("a", "", "path: env")}, skipped: []string{"there is no chart at env"}},
		"a plugin":       {texts: []string{argoApplication("a", "", "path: charts/a, plugin: {name: p}")}, skipped: []string{"plugins are not run"}},
		"a set":          {texts: []string{"apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet"}, skipped: []string{"generators are not run"}},
	})
}
