package source

import (
	"strings"
	"testing"
)

// fluxRelease returns a HelmRelease of charts/a. more goes into its spec, from line 7.
func fluxRelease(name, more string) string {
	return "---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: " + name + ", namespace: apps}\nspec:\n" +
		"  chart: {spec: {chart: ./charts/a, sourceRef: {kind: GitRepository, name: repo}}}\n  " + strings.ReplaceAll(more, "\n", "\n  ") + "\n"
}

func TestFlux(t *testing.T) {
	with := func(more string, others ...string) []string {
		return []string{fluxRelease("a", more) + strings.Join(others, "")}
	}
	edited := func(old, replacement string, others ...string) []string {
		return []string{strings.ReplaceAll(fluxRelease("a", ""), old, replacement) + strings.Join(others, "")}
	}
	const (
		inGit     = "chart: ./charts/a, sourceRef: {kind: GitRepository"
		configMap = "---\nkind: ConfigMap\nmetadata: {name: v}\ndata:\n  values.yaml: |\n    from: map\n  count: '3'\n  word: \"'3'\"\n"
		secret    = "---\nkind: Secret\nmetadata: {name: v, namespace: apps}\ndata: {values.yaml: YTogYg==}\nstringData: {password: 'p,w'}\n"
	)
	runReleaseTests(t, map[string]releaseTest{
		"defaults":         {texts: with(""), releases: []string{"apps/a charts/a wait=true jobs=true"}},
		"a beta":           {texts: edited("/v2", "/v2beta1"), releases: []string{"apps/a"}},
		"no wait":          {texts: with("install: {disableWait: true}"), releases: []string{"wait=false jobs=false"}},
		"no wait for jobs": {texts: with("install: {disableWaitForJobs: true}"), releases: []string{"wait=true jobs=false"}},
		"legacy wait":      {texts: with("waitStrategy: {name: legacy}"), releases: []string{"wait=legacy"}},
		"target namespace": {texts: with("targetNamespace: web"), releases: []string{"web/web-a "}},
		"own name":         {texts: with("targetNamespace: web\nreleaseName: own"), releases: []string{"web/own "}},
		"long name":        {texts: with("targetNamespace: " + strings.Repeat("n", 52)), releases: []string{"/" + strings.Repeat("n", 40) + "-ae3ba9e5dfc3 "}},

		"need in another namespace": {
			texts:    with("dependsOn: [{name: b, namespace: web}]", fluxRelease("b", "")),
			releases: []string{"apps/a", "apps/b"}, skipped: []string{"it needs web/b"},
		},
		"need whose namespace Kustomize sets": {
			texts:    with("dependsOn: [{name: b, namespace: web}]", strings.ReplaceAll(fluxRelease("b", ""), ", namespace: apps", "")),
			releases: []string{"default/b", "after=[0]"},
		},

		"remote chart":  {texts: edited(inGit, "chart: db, version: 2.0.0, sourceRef: {kind: HelmRepository"), skipped: []string{`map "repo/db" to a copy`}},
		"local copy":    {texts: edited(inGit, "chart: db, version: 1.0.0, sourceRef: {kind: HelmRepository"), releases: []string{"vendor/db"}},
		"missing chart": {texts: edited("./charts/a", "charts/absent"), skipped: []string{"there is no chart at charts/absent"}},
		"copy by URL": {
			texts:    edited(inGit, "chart: cache, sourceRef: {kind: HelmRepository", "---\nkind: HelmRepository\nmetadata: {name: repo}\nspec: {url: 'https://example.com/'}"),
			releases: []string{"vendor/db"},
		},
		"chartRef": {
			texts: edited("  chart: {spec:", "  chartRef: {kind: HelmChart, name: c}\n  unused: {spec:",
				"---\nkind: HelmChart\nmetadata: {name: c}\nspec: {chart: charts/a, sourceRef: {kind: GitRepository}}"),
			releases: []string{"charts/a"},
		},
		"a patch":        {texts: edited("  chart: {spec:", "  unused: {spec:"), skipped: []string{"it names no chart"}},
		"post-renderers": {texts: with("postRenderers: [{kustomize: {}}]"), releases: []string{"apps/a"}, skipped: []string{"postRenderers were not applied"}},

		"inline values keep their lines": {texts: with("values:\n  a: yes\n  b: 2\ninterval: 1m"), releases: []string{" 0.yaml+7(a: yes b: 2) set"}},
		"aliases are written out":        {texts: with("x: &x {a: yes, b: 'no'}\nvalues:\n  c: *x"), releases: []string{"0.yaml+?(c: {a: yes, b: 'no'})"}},
		"an alias that holds itself":     {texts: with("values: &x\n  c: *x"), err: "aliases expand to too much"},
		"values files": {
			texts:    edited("chart: ./charts/a,", "chart: charts/a, valuesFiles: [charts/a/values.yaml, env/prod.yaml],"),
			releases: []string{"after=[] env/prod.yaml+0(from: env) set"},
		},
		"a values file outside": {texts: edited("chart: ./charts/a,", "chart: charts/a, valuesFiles: [../secret.yaml],"), err: "outside the repository"},
		"ConfigMap, then Secret, then inline": {
			texts:    with("valuesFrom: [{kind: ConfigMap, name: v}, {kind: Secret, name: v}]\nvalues: {c: d}", configMap, secret),
			releases: []string{"0.yaml+13(from: map) 0.yaml+?(a: b) 0.yaml+7({c: d})"},
		},
		"a ConfigMap in another file": {
			texts:    append(with("valuesFrom: [{kind: ConfigMap, name: v}]"), configMap),
			releases: []string{"deployer=kubectl", "1.yaml+5(from: map)"},
		},
		"target paths": {
			texts: with("valuesFrom:\n- {kind: ConfigMap, name: v, valuesKey: count, targetPath: n}\n- {kind: ConfigMap, name: v, valuesKey: word, targetPath: w}\n"+
				"- {kind: Secret, name: v, valuesKey: password, targetPath: db.password}", configMap, secret),
			releases: []string{"set=[n=3] string=[] w<3 db.password<p,w"},
		},
		"a missing Secret":    {texts: with("valuesFrom: [{kind: Secret, name: v}]"), releases: []string{"partial=true"}, skipped: []string{`Secret "v", which is not among`}},
		"an encrypted Secret": {texts: with("valuesFrom: [{kind: Secret, name: v}]", secret+"sops: {version: 3}"), releases: []string{"partial=true"}, skipped: []string{"encrypted"}},
		"a missing key":       {texts: with("valuesFrom: [{kind: Secret, name: v, valuesKey: k}]", secret), err: `0.yaml:2: HelmRelease "a": Secret "v" in 0.yaml has no key "k"`},
		"variables": {
			texts:    with("values:\n  n: ${count}\n  m: ${size:=2}\n  host: a.${domain}\n  script: echo $${HOME}"),
			releases: []string{"+?(m: 2 host: a.placeholder script: echo ${HOME})"}, skipped: []string{"the variables count, domain"},
		},
	})
}
