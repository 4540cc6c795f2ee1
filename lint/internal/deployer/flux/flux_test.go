package flux_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/deployer/deployertest"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestFlux(t *testing.T) {
	with := func(more string, others ...string) []string {
		return []string{deployertest.FluxRelease("a", more) + strings.Join(others, "")}
	}
	edited := func(old, replacement string, others ...string) []string {
		return []string{strings.ReplaceAll(deployertest.FluxRelease("a", ""), old, replacement) + strings.Join(others, "")}
	}
	const (
		inGit     = "chart: ./charts/a, sourceRef: {kind: GitRepository"
		configMap = "---\nkind: ConfigMap\nmetadata: {name: v}\ndata:\n  values.yaml: |\n    from: map\n  count: '3'\n  word: \"'3'\"\n"
		secret    = "---\nkind: Secret\nmetadata: {name: v, namespace: apps}\ndata: {values.yaml: YTogYg==}\nstringData: {password: 'p,w'}\n"
	)
	deployertest.Run(t, map[string]deployertest.Case{
		"defaults":         {Texts: with(""), Releases: []string{"apps/a charts/a wait=true jobs=true"}},
		"a beta":           {Texts: edited("/v2", "/v2beta1"), Releases: []string{"apps/a"}},
		"no wait":          {Texts: with("install: {disableWait: true}"), Releases: []string{"wait=false jobs=false"}},
		"no wait for jobs": {Texts: with("install: {disableWaitForJobs: true}"), Releases: []string{"wait=true jobs=false"}},
		"legacy wait":      {Texts: with("waitStrategy: {name: legacy}"), Releases: []string{"wait=legacy"}},
		"target namespace": {Texts: with("targetNamespace: web"), Releases: []string{"web/web-a "}},
		"own name":         {Texts: with("targetNamespace: web\nreleaseName: own"), Releases: []string{"web/own "}},
		"long name":        {Texts: with("targetNamespace: " + strings.Repeat("n", 52)), Releases: []string{"/" + strings.Repeat("n", 40) + "-ae3ba9e5dfc3 "}},

		"need in another namespace": {
			Texts:    with("dependsOn: [{name: b, namespace: web}]", deployertest.FluxRelease("b", "")),
			Releases: []string{"apps/a", "apps/b"}, Skipped: []string{"it needs web/b"},
		},
		"need whose namespace Kustomize sets": {
			Texts:    with("dependsOn: [{name: b, namespace: web}]", strings.ReplaceAll(deployertest.FluxRelease("b", ""), ", namespace: apps", "")),
			Releases: []string{"default/b", "after=[b]"},
		},

		"remote chart":  {Texts: edited(inGit, "chart: db, version: 2.0.0, sourceRef: {kind: HelmRepository"), Skipped: []string{`map "db"`}},
		"local copy":    {Texts: edited(inGit, "chart: db, version: 1.0.0, sourceRef: {kind: HelmRepository"), Releases: []string{"vendor/db"}},
		"missing chart": {Texts: edited("./charts/a", "charts/absent"), Skipped: []string{"there is no chart at charts/absent"}},
		"copy by URL": {
			Texts:    edited(inGit, "chart: cache, sourceRef: {kind: HelmRepository", "---\nkind: HelmRepository\nmetadata: {name: repo}\nspec: {url: 'https://example.com/'}"),
			Releases: []string{"vendor/db"},
		},
		"chartRef": {
			Texts: edited("  chart: {spec:", "  chartRef: {kind: HelmChart, name: c}\n  values: {spec:",
				"---\nkind: HelmChart\nmetadata: {name: c}\nspec: {chart: charts/a, sourceRef: {kind: GitRepository}}"),
			Releases: []string{"charts/a"},
		},
		"a patch":        {Texts: edited("  chart: {spec:", "  values: {spec:"), Skipped: []string{"it names no chart"}},
		"post-renderers": {Texts: with("postRenderers: [{kustomize: {}}]"), Releases: []string{"apps/a"}},

		"inline values keep their lines": {Texts: with("values:\n  a: yes\n  b: 2\ninterval: 1m"), Releases: []string{" 0.yaml:8(a: yes b: 2) set"}},
		"aliases are written out":        {Texts: with("maxHistory: &x {a: yes, b: 'no'}\nvalues:\n  c: *x"), Releases: []string{"0.yaml:7(c: {a: yes, b: 'no'})"}},
		"an alias that holds itself":     {Texts: with("values: &x\n  c: *x"), Err: "aliases expand to too much"},
		"values files": {
			Texts:    edited("chart: ./charts/a,", "chart: charts/a, valuesFiles: [charts/a/values.yaml, env/prod.yaml],"),
			Releases: []string{"after=[] env/prod.yaml:1(from: env) set"},
		},
		"a values file outside": {Texts: edited("chart: ./charts/a,", "chart: charts/a, valuesFiles: [../secret.yaml],"), Err: "outside the repository"},
		"ConfigMap, then Secret, then inline": {
			Texts:    with("valuesFrom: [{kind: ConfigMap, name: v}, {kind: Secret, name: v}]\nvalues: {c: d}", configMap, secret),
			Releases: []string{"0.yaml:14(from: map) 0.yaml:0(a: b) 0.yaml:8({c: d})"},
		},
		"a ConfigMap in another file": {
			Texts:    append(with("valuesFrom: [{kind: ConfigMap, name: v}]"), configMap),
			Releases: []string{"after=[] 1.yaml:6(from: map)"},
		},
		"target paths": {
			Texts: with("valuesFrom:\n- {kind: ConfigMap, name: v, valuesKey: count, targetPath: n}\n- {kind: ConfigMap, name: v, valuesKey: word, targetPath: w}\n"+
				"- {kind: Secret, name: v, valuesKey: password, targetPath: db.password, literal: true}", configMap, secret),
			Releases: []string{`("n": 3)`},
		},
		"a comma needs literal": {Texts: with("valuesFrom: [{kind: Secret, name: v, valuesKey: password, targetPath: p}]", secret), Err: "set literal: true"},
		"a later entry overrides a target path": {
			Texts:    with("valuesFrom: [{kind: ConfigMap, name: v, valuesKey: count, targetPath: from}, {kind: ConfigMap, name: v}]", configMap),
			Releases: []string{"(from: 3) 0.yaml:13(from: map)"},
		},
		"a missing Secret":    {Texts: with("valuesFrom: [{kind: Secret, name: v}]"), Releases: []string{"partial=true"}, Skipped: []string{`Secret "v", which is not in`}},
		"an encrypted Secret": {Texts: with("valuesFrom: [{kind: Secret, name: v}]", secret+"sops: {version: 3}"), Releases: []string{"partial=true"}, Skipped: []string{"encrypted"}},
		"a missing key":       {Texts: with("valuesFrom: [{kind: Secret, name: v, valuesKey: k}]", secret), Err: `0.yaml:2: HelmRelease "a": Secret "v" in 0.yaml has no key "k"`},
		"variables": {
			Texts:    with("values:\n  s1: ${count}\n  m: ${size:=2}\n  host: a.${domain}\n  script: echo $${HOME}"),
			Releases: []string{"(host: a.value-not-known m: 2 s1: value-not-known script: echo ${HOME})"}, Skipped: []string{"the variables count, domain"},
		},
	})
}

func TestKustomizations(t *testing.T) {
	release, layer := deployertest.FluxRelease, deployertest.FluxKustomization
	// cluster returns a bootstrapped cluster with some Kustomizations, and the releases a and b in folders of those names.
	cluster := func(layers string, more testfiles.Files) testfiles.Files {
		files := testfiles.Files{
			"clusters/prod/flux-system/sync.yaml": layer("flux-system", "./clusters/prod", ""), "clusters/prod/all.yaml": layers,
			"a/release.yaml": release("a", ""), "b/release.yaml": release("b", ""),
		}
		maps.Copy(files, more)
		return files
	}
	const afterA = "dependsOn: [{name: a}]"
	deployertest.Run(t, map[string]deployertest.Case{
		"only what the root leads to": {Files: cluster(layer("a", "./a", ""), nil), Releases: []string{"cluster=prod"}},
		"two clusters": {
			Files:    cluster(layer("a", "./a", ""), testfiles.Files{"clusters/test/all.yaml": layer("flux-system", "./clusters/test", "") + layer("a", "./a", "")}),
			Releases: []string{"cluster=prod", "cluster=test"},
		},
		"dependsOn without wait": {Files: cluster(layer("a", "./a", "")+layer("b", "./b", afterA), nil), Releases: []string{"apps/a", "after=[]"}},
		"dependsOn with wait":    {Files: cluster(layer("a", "./a", "wait: true")+layer("b", "./b", afterA), nil), Releases: []string{"apps/a", "after=[a]"}},
		"a health check": {
			Files:    cluster(layer("a", "./a", "healthChecks: [{kind: HelmRelease, name: a, namespace: apps}]")+layer("b", "./b", afterA), nil),
			Releases: []string{"apps/a", "after=[a]"},
		},
		"a missing dependency": {
			Files:    cluster(layer("storage", "./a", "")+layer("b", "./b", "dependsOn: [{name: storge}]"), nil),
			Releases: []string{"apps/a", "apps/b"}, Flaws: []string{"all.yaml:16: missing-dependency: Kustomization [flux-system/storge flux-system/storage]"},
		},
		"a dependency that a remote base may bring": {
			Files:    cluster(layer("b", "./b", afterA), testfiles.Files{"b/kustomization.yaml": "resources: [release.yaml, 'https://example.com/base']"}),
			Releases: []string{"apps/b"}, Skipped: []string{"it needs flux-system/a", "https://example.com/base"},
		},
		"an artifact's path": {
			Files: testfiles.Files{"a/release.yaml": release("a", ""), "clusters/prod/all.yaml": strings.Replace(layer("a", "./prod", ""), "GitRepository, name: flux-system", "ExternalArtifact, name: x", 1) +
				"---\n{apiVersion: source.extensions.fluxcd.io/v1beta1, kind: ArtifactGenerator, metadata: {name: g}, spec: {sources: [{alias: s, kind: GitRepository, name: r}], " +
				"artifacts: [{name: x, copy: [{from: '@s/a/**', to: '@artifact/prod/'}]}]}}"},
			Releases: []string{"apps/a"},
		},
		"targetNamespace": {Files: cluster(layer("a", "./a", "targetNamespace: web"), nil), Releases: []string{"web/a "}},
		"a patch keeps its line": {
			Files:    cluster(layer("a", "./a", "patches:\n- target: {kind: HelmRelease}\n  patch: |\n    - op: add\n      path: /spec/values\n      value: {size: 2}"), nil),
			Releases: []string{"clusters/prod/all.yaml:13(size: 2)"},
		},
		"a generator keeps its file": {
			Files: cluster(layer("a", "./a", ""), testfiles.Files{
				"a/release.yaml": release("a", "valuesFrom: [{kind: ConfigMap, name: v}]"), "a/values.yaml": "size: 2\n",
				"a/kustomization.yaml": "resources: [release.yaml]\nconfigMapGenerator: [{name: v, namespace: apps, files: [values.yaml], options: {disableNameSuffixHash: true}}]",
			}),
			Releases: []string{"a/values.yaml:1(size: 2)"},
		},
		"variables": {
			Files: cluster(layer("a", "./a", "postBuild: {substitute: {size: '2'}, substituteFrom: [{kind: ConfigMap, name: v}]}")+
				"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: v, namespace: flux-system}, data: {size: '1', zone: eu}}",
				testfiles.Files{"a/release.yaml": release("a", "values: {size: '${size}', zone: 'in-${zone}', rest: 'x${unset}'}")}),
			Releases: []string{"(rest: x size: 2 zone: in-eu)"},
		},
		"only an object's own annotation turns variables off": {
			Files: cluster(layer("a", "./a", "postBuild: {substitute: {size: '2'}}"), testfiles.Files{
				"a/release.yaml": release("a", "values: {size: '${size}', x: {kustomize.toolkit.fluxcd.io/substitute: disabled}}"),
				"a/second.yaml":  strings.Replace(release("b", "values: {size: '${size}'}"), "metadata: {", "metadata: {annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}, ", 1),
			}),
			Releases: []string{"(size: 2 ", "(size: ${size})"},
		},
		"a Secret's variables are unknown": {
			Files: cluster(layer("a", "./a", "postBuild: {substituteFrom: [{kind: Secret, name: v}]}"),
				testfiles.Files{"a/release.yaml": release("a", "values: {host: '${domain}'}")}),
			Releases: []string{"(host: value-not-known)"}, Skipped: []string{"the variables domain"},
		},
	})
}
