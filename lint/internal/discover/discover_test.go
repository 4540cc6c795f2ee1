package discover

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestMain(m *testing.M) { testfiles.Main(m) }

// search returns the releases, the flaws and the skipped lines of a repository that also has the chart "chart".
func search(t *testing.T, files testfiles.Files) (releases, flaws, skipped []string) {
	t.Helper()
	all := testfiles.Files{"chart/Chart.yaml": testfiles.Chart("chart")}
	maps.Copy(all, files)
	testfiles.Make(t, all)
	found := Run(t.Context(), Request{Folders: []string{"."}, Namespace: "default", Limits: model.Limits{}.WithDefaults(), View: testfiles.View(t)}, func(string) {})
	testfiles.Equal(t, "", found.Failure)
	for _, stack := range found.Stacks {
		for _, d := range stack.Declared {
			releases = append(releases, fmt.Sprintf("%s: %s/%s after %v", d.Cluster, d.Namespace, d.Name, d.After))
		}
		for _, flaw := range stack.Flaws {
			flaws = append(flaws, fmt.Sprintf("%s:%d: %s %v", flaw.At.File, flaw.At.Line, flaw.Cause, flaw.Names))
		}
		for _, line := range stack.Skipped {
			skipped = append(skipped, line.Reason)
		}
	}
	return releases, flaws, skipped
}

func object(apiVersion, kind, name, spec string) string {
	return fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata: {name: %s, namespace: web}\nspec: {%s}\n", apiVersion, kind, name, spec)
}

func helmRelease(name, more string) string {
	return object("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, "chart: {spec: {chart: chart, sourceRef: {kind: GitRepository, name: own}}}, "+more)
}

func layer(name, path, more string) string {
	return object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, "sourceRef: {kind: GitRepository, name: own}, path: "+path+", "+more)
}

// cluster returns a cluster that deploys itself, and the folder apps with some settings.
func cluster(settings string, more testfiles.Files) testfiles.Files {
	more["clusters/prod/sync.yaml"] = object("source.toolkit.fluxcd.io/v1", "GitRepository", "own", "url: 'https://git.example.test/ops'") +
		layer("root", "clusters/prod", "") + layer("apps", "apps", settings)
	return more
}

func application(name, source string) string {
	return object("argoproj.io/v1alpha1", "Application", name, "destination: {namespace: web}, source: {repoURL: 'https://git.example.test/ops', "+source+"}")
}

func instance(version string) string {
	return object("fluxcd.controlplane.io/v1", "FluxInstance", "flux", "distribution: {version: "+version+"}")
}

const (
	usesDomain = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: web}\ndata: {host: '${DOMIAN}'}\n"
	withDomain = "postBuild: {substitute: {DOMAIN: a}}"
)

func TestWhatASearchFinds(t *testing.T) {
	for name, c := range map[string]struct {
		files                    testfiles.Files
		releases, flaws, skipped []string
	}{
		"a field that is not modelled is named, if it is in use": {
			files:    testfiles.Files{"a.yaml": helmRelease("a", "suspend: true, upgrade: {force: false}")},
			releases: []string{"web/a"}, skipped: []string{"suspend is not modelled"},
		},
		"a misspelt field": {
			files: testfiles.Files{"a.yaml": helmRelease("a", "dependOn: []")}, releases: []string{"web/a"}, flaws: []string{"a.yaml:5: spec.dependOn [spec.dependsOn]"},
		},
		"the repository's own CRD decides on an unknown field": {
			files: cluster("", testfiles.Files{
				"apps/a.yaml":            helmRelease("a", "newer: true"),
				"clusters/prod/crd.yaml": object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "r", "group: helm.toolkit.fluxcd.io, names: {kind: HelmRelease}"),
			}),
			releases: []string{"web/a"}, skipped: []string{"spec.newer is not modelled"},
		},
		"a ResourceSet makes a release of each input": {
			files: cluster("", testfiles.Files{"apps/set.yaml": object("fluxcd.controlplane.io/v1", "ResourceSet", "set",
				fmt.Sprintf("inputs: [{team: Red Tea}, {team: blue}], resourcesTemplate: %q", helmRelease("<< inputs.team | slugify >>", "")))}),
			releases: []string{"prod: web/red-tea", "prod: web/blue"},
		},
		"a ResourceSet whose inputs come from a service": {
			files:   cluster("", testfiles.Files{"apps/set.yaml": object("fluxcd.controlplane.io/v1", "ResourceSet", "set", "inputsFrom: [{name: branches}]")}),
			skipped: []string{"not all of its inputs are in the repository"},
		},
		"the values of the operator's chart say where a cluster starts": {
			files: testfiles.Files{
				"setup/values.yaml":  "instance:\n  sync: {url: 'https://git.example.test/ops', path: clusters/eu}\n",
				"clusters/eu/a.yaml": helmRelease("a", ""), "attic/b.yaml": helmRelease("b", ""),
			},
			releases: []string{"eu: web/a"},
		},
		"a new Flux refuses a variable without a value": {
			files: cluster(withDomain, testfiles.Files{"apps/a.yaml": usesDomain, "clusters/prod/flux.yaml": instance("2.9.x")}),
			flaws: []string{"apps/a.yaml:4: a ConfigMap uses the variable DOMIAN, which has neither a value nor a default; did you mean DOMAIN?"},
		},
		"a Flux of any version may not": {files: cluster(withDomain, testfiles.Files{"apps/a.yaml": usesDomain, "clusters/prod/flux.yaml": instance("2.x")})},
		"a misspelt source": {
			files:    cluster("", testfiles.Files{"apps/a.yaml": strings.Replace(helmRelease("a", ""), "own", "onw", 1)}),
			releases: []string{"web/a"}, flaws: []string{"GitRepository [web/onw web/own]"},
		},
		"a file that is no object, in a folder without a kustomization": {
			files: cluster("", testfiles.Files{"apps/values.yaml": "size: 1", "apps/old/values.yaml": "size: 1", "apps/old/.sourceignore": "*.yaml"}),
			flaws: []string{"takes apps/values.yaml too"},
		},
		"an Application beside the kustomization that it deploys": {
			files: testfiles.Files{
				"a/application.yaml": application("a", "path: chart"), "a/kustomization.yaml": "resources: []",
				"b/application.yaml": application("b", "path: chart"), "b/kustomization.yaml": "resources: []\n# - application.yaml\n",
			},
			releases: []string{"web/a"},
		},
		"a plugin that only runs kustomize": {
			files: testfiles.Files{
				"a.yaml":                 application("a", "path: app, plugin: {name: build}") + application("b", "path: app, plugin: {name: script}"),
				"app/kustomization.yaml": "helmGlobals: {chartHome: ..}\nhelmCharts: [{name: chart, releaseName: inflated}]",
				"argocd/values.yaml": "cmp:\n  build: {generate: {command: [sh, -c], args: [kustomize build --enable-helm]}}\n" +
					"  script: {generate: {command: [sh, -c], args: [kustomize build | envsubst]}}\n",
			},
			releases: []string{"web/inflated"}, skipped: []string{"plugins are not run"},
		},
		"the files of helmfile.d have no order, and listed ones have": {
			files: testfiles.Files{
				"helmfile.d/1.yaml": "releases: [{name: a, chart: ../chart}]", "helmfile.d/2.yaml": "helmfiles: [../more/*.yaml]",
				"more/1.yaml": "releases: [{name: b, chart: ../chart}]", "more/2.yaml": "releases: [{name: c, chart: ../chart}]",
			},
			releases: []string{"default/a after []", "default/b after []", "default/c after [default/b]"},
		},
		"helmfiles that list each other": {
			files: testfiles.Files{"helmfile.yaml": "helmfiles: ['*.yaml']", "more.yaml": "helmfiles: ['*.yaml']"},
			flaws: []string{"it lists itself"}, skipped: []string{"it lists itself"},
		},
		"a helmfile for version 0 reads its own environment": {
			files:    testfiles.Files{"helmfile.yaml": "environments:\n  default:\n    values: [{name: old}]\nreleases:\n  - name: {{ .Values.name }}\n    chart: ./chart\n"},
			releases: []string{"default/old"}, skipped: []string{"as helmfile 0.x does"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			releases, flaws, skipped := search(t, c.files)
			testfiles.Holds(t, c.releases, releases)
			testfiles.Holds(t, c.flaws, flaws)
			testfiles.Holds(t, c.skipped, skipped)
		})
	}
}

func TestNoFieldIsInTwoLists(t *testing.T) {
	for _, format := range Formats() {
		all := deployer.Paths(format.Followed)
		for _, list := range slices.AppendSeq([]string{format.NoEffect}, maps.Keys(format.NotModelled)) {
			all = append(all, deployer.Paths(list)...)
		}
		if fields := format.Fields(); len(all) != len(fields) || len(fields) == 0 {
			t.Errorf("%s%s lists %d fields, of which %d differ", format.Name, format.Kind.Name, len(all), len(fields))
		}
	}
}
