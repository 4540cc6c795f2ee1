package argo_test

import (
	"testing"

	"github.com/chartguard/chartguard/lint/internal/deployer/deployertest"
)

func TestArgoCD(t *testing.T) {
	withHelm := func(helm string) []string {
		return []string{deployertest.ArgoApplication("a", "", "path: charts/a, helm: {"+helm+"}")}
	}
	inWave := func(name, wave string) string { return deployertest.ArgoApplication(name, wave, "path: charts/a") }
	deployertest.Run(t, map[string]deployertest.Case{
		"defaults": {Texts: withHelm(""), Releases: []string{"0.yaml: apps/a charts/a wait=false jobs=false after=[] set=[] string=[] partial=false deployer=argocd"}},
		"own name": {Texts: withHelm("releaseName: own, namespace: web"), Releases: []string{"web/own"}},
		"waves": {
			Texts:    []string{inWave("late", "5") + inWave("b", "") + inWave("c", "0") + inWave("early", "-1")},
			Releases: []string{"early charts/a wait=false jobs=false after=[]", "/b charts/a wait=false jobs=false after=[0]", "after=[0] ", "after=[0 1 2]"},
		},
		"a bad wave": {Texts: []string{inWave("a", "first")}, Err: `sync wave "first"`},
		"a health check for Applications": {
			Texts:    []string{inWave("a", "") + "---\nkind: ConfigMap\nmetadata: {name: argocd-cm}\ndata: {" + "resource.customizations.health.argoproj.io_Application" + ": lua}"},
			Releases: []string{"wait=true"},
		},
		"values in their order": {
			Texts:    withHelm("values: 'c: d', valueFiles: [prod.yaml, /env/prod.yaml]"),
			Releases: []string{"charts/a/prod.yaml+0(from: chart) env/prod.yaml+0(from: env) 0.yaml+?(c: d)"},
		},
		"valuesObject replaces values": {Texts: withHelm("values: 'c: d', valuesObject: {e: f}"), Releases: []string{"after=[] 0.yaml+?({e: f}) set"}},
		"a missing values file":        {Texts: withHelm("valueFiles: [absent.yaml]"), Err: `0.yaml:2: Application "a": charts/a/absent.yaml`},
		"an optional values file":      {Texts: withHelm("valueFiles: [absent.yaml], ignoreMissingValueFiles: true"), Releases: []string{"after=[] set"}},
		"a remote values file":         {Texts: withHelm("valueFiles: ['https://example.com/v']"), Releases: []string{"partial=true"}, Skipped: []string{"not fetched"}},
		"parameters": {
			Texts: withHelm("parameters: [{name: a, value: 'x,y'}, {name: b, value: '{x,y}'}, {name: c, value: $ARGOCD_APP_NAME, forceString: true}, " +
				"{name: d, value: $ARGOCD_APP_REVISION}], fileParameters: [{name: f, path: prod.yaml}]"),
			Releases: []string{`set=[a=x\,y b={x,y}] string=[c=a] f<from: chart`}, Skipped: []string{`parameter "d"`},
		},
		"several sources": {
			Texts: []string{deployertest.ArgoApplication("a", "", "") + "  sources:\n  - {repoURL: git, ref: env}\n" +
				"  - {repoURL: 'https://example.com', chart: cache, helm: {valueFiles: [$env/env/prod.yaml]}}"},
			Releases: []string{"vendor/db wait=false jobs=false after=[] env/prod.yaml+0"},
		},
		"a remote chart": {Texts: []string{deployertest.ArgoApplication("a", "", "repoURL: r, chart: c")}, Skipped: []string{`its chart c (newest) from oci://r`}},
		"no chart":       {Texts: []string{deployertest.ArgoApplication("a", "", "path: env")}, Skipped: []string{"there is no chart at env"}},
		"a plugin":       {Texts: []string{deployertest.ArgoApplication("a", "", "path: charts/a, plugin: {name: p}")}, Skipped: []string{"plugins are not run"}},
		"a set":          {Texts: []string{"apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet"}, Skipped: []string{"generators are not run"}},
	})
}
