package lint

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// referenceCase is a change to a repository. before is laid over the files that all cases of a test share.
type referenceCase struct {
	before, after testfiles.Files
	// line is a part of a skipped line. Without it, nothing may be skipped if the change passes.
	want, line string
}

func judgeReferenceCases(t *testing.T, shared testfiles.Files, cases map[string]referenceCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			before := testfiles.Files{"c/Chart.yaml": chartFile, "c/templates/a.yaml": proxy}
			maps.Copy(before, shared)
			maps.Copy(before, c.before)
			change(t, before, c.after)
			got, report := judgeChange(t, Request{NewOnly: true})
			want(t, got, c.want)
			if c.line != "" {
				wantSkipped(t, report, c.line)
			} else if got == "passed" {
				want(t, report.Skipped, "[]")
			}
		})
	}
}

func gitRepository(name string) string {
	return "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {name: " + name + ", namespace: web}\nspec: {interval: 1m, url: 'https://example.com/ops'}\n"
}

func TestAChangeMustLeaveFluxWhatItsObjectsName(t *testing.T) {
	t.Parallel()
	const (
		holder   = "apiVersion: v1\nkind: %s\nmetadata: {name: %s, namespace: web}\ndata: {values.yaml: e30=}\n"
		external = "apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata: {name: vault, namespace: web}\nspec: {target: {name: tuning}}\n"
		lost     = "failed, wait/missing-dependency at apps/a.yaml"
	)
	release := func(name, source, rest string) string {
		return strings.Replace(helmRelease(name, "c", "  interval: 1m\n"+rest), "name: own", "name: "+source, 1)
	}
	cluster := func(sources, apps string) string {
		return fluxKustomization("sources", "interval: 1m, path: sources, "+sources) + fluxKustomization("apps", "interval: 1m, path: apps, prune: true, "+apps)
	}
	withValues := func(rest string) testfiles.Files {
		return testfiles.Files{
			"apps/a.yaml":    release("a", "charts", "  valuesFrom: [{kind: Secret, name: tuning"+rest+"}]"),
			"sources/b.yaml": fmt.Sprintf(holder, "Secret", "tuning"),
		}
	}
	judgeReferenceCases(t, testfiles.Files{
		"prod/all.yaml": cluster("prune: true", ""), "apps/a.yaml": release("a", "charts", ""),
		"sources/a.yaml": gitRepository("charts"), "sources/own.yaml": gitRepository("own"),
	}, map[string]referenceCase{
		"a source that is no longer listed": {
			before: testfiles.Files{"sources/kustomization.yaml": "resources: [a.yaml, own.yaml]"},
			after:  testfiles.Files{"sources/kustomization.yaml": "resources: [own.yaml]"}, want: lost,
		},
		"a removed source": {after: testfiles.Files{"sources/a.yaml": ""}, want: lost},
		"a renamed source": {after: testfiles.Files{"sources/a.yaml": gitRepository("library")}, want: lost},
		"one that nothing prunes": {
			before: testfiles.Files{"prod/all.yaml": cluster("prune: false", "")}, after: testfiles.Files{"sources/a.yaml": ""}, want: lost,
		},
		"renamed on both sides": {after: testfiles.Files{"sources/a.yaml": gitRepository("library"), "apps/a.yaml": release("a", "library", "")}, want: "passed"},
		"a moved source":        {after: testfiles.Files{"sources/a.yaml": "", "apps/source.yaml": gitRepository("charts")}, want: "passed"},
		"one that was never declared": {
			before: testfiles.Files{"apps/a.yaml": release("a", "manual", "")}, after: testfiles.Files{"sources/a.yaml": ""}, want: "passed",
		},
		"a chart may make it now": {
			after: testfiles.Files{"sources/a.yaml": "", "apps/b.yaml": strings.Replace(release("b", "own", ""), "spec:\n", "spec:\n  targetNamespace: other\n", 1)},
			want:  "incomplete", line: "makes it now",
		},
		"removed values":  {before: withValues(""), after: testfiles.Files{"sources/b.yaml": ""}, want: lost},
		"optional values": {before: withValues(", optional: true"), after: testfiles.Files{"sources/b.yaml": ""}, want: "passed", line: "checked without"},
		"values that a controller makes now": {
			before: withValues(""), after: testfiles.Files{"sources/b.yaml": external}, want: "passed", line: "checked without",
		},
		"removed variables": {
			before: testfiles.Files{
				"prod/all.yaml":  cluster("prune: true", "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}"),
				"sources/b.yaml": strings.Replace(fmt.Sprintf(holder, "ConfigMap", "vars"), "values.yaml", "zone", 1),
			},
			after: testfiles.Files{"sources/b.yaml": ""}, want: "failed, wait/missing-dependency at prod/all.yaml",
		},
	})
}

func TestAChangeMustLeaveAnApplicationItsProject(t *testing.T) {
	t.Parallel()
	const (
		repository = "'https://example.com/ops'"
		lost       = "failed, wait/missing-dependency at apps/shop.yaml"
		forbidden  = "failed, api/project at apps/shop.yaml"
	)
	project := func(name, repositories, namespace string) string {
		return fmt.Sprintf("apiVersion: argoproj.io/v1alpha1\nkind: AppProject\nmetadata: {name: %s}\n"+
			"spec: {sourceRepos: [%s], destinations: [{server: '*', namespace: '%s'}]}\n", name, repositories, namespace)
	}
	allowing := func(repositories string) testfiles.Files {
		return testfiles.Files{"apps/project.yaml": project("retail", repositories, "*")}
	}
	shopIn := func(project string) testfiles.Files {
		return testfiles.Files{"apps/shop.yaml": application("shop", "project: "+project+"\n  source: {repoURL: "+repository+", path: c}")}
	}
	shared := testfiles.Files{"root.yaml": application("root", "project: default\n  source: {repoURL: "+repository+", path: apps}\n  syncPolicy: {automated: {prune: true}}")}
	maps.Copy(shared, shopIn("retail"))
	maps.Copy(shared, allowing(repository))
	judgeReferenceCases(t, shared, map[string]referenceCase{
		"a removed project":       {after: testfiles.Files{"apps/project.yaml": ""}, want: lost},
		"one now applied by hand": {after: testfiles.Files{"apps/project.yaml": "", "setup/project.yaml": project("retail", repository, "*")}, want: "passed"},
		"a misspelt project":      {after: shopIn("retial"), want: lost},
		"an unknown project":      {after: shopIn("finance"), want: "incomplete", line: "AppProject finance"},
		"the default project":     {after: shopIn("default"), want: "passed"},
		"a project of another file": {
			before: testfiles.Files{"setup/project.yaml": project("finance", repository, "*")}, after: shopIn("finance"), want: "passed",
		},
		"neither is declared":       {before: shopIn("sales"), after: shopIn("finance"), want: "passed"},
		"a removed repository":      {after: allowing("'https://example.com/other'"), want: forbidden},
		"a refused repository":      {after: allowing("'*', '!https://example.com/o*'"), want: forbidden},
		"a star stops at a slash":   {after: allowing("'https://*'"), want: forbidden},
		"a pattern in its place":    {after: allowing("'https://example.com/*'"), want: "passed"},
		"another spelling":          {after: allowing("'https://Example.com/ops.git'"), want: "passed"},
		"one that was never listed": {before: allowing("a"), after: allowing("b"), want: "passed"},
		"a field that is not modelled": {
			before: testfiles.Files{"apps/project.yaml": project("retail", repository, "web")},
			after:  testfiles.Files{"apps/project.yaml": project("retail", repository, "data")}, want: "passed", line: "destinations is not modelled",
		},
		"the repository of a dependency": {
			before: testfiles.Files{
				"apps/project.yaml": project("retail", "'https://example.com/*'", "*"), "c/charts/kit/Chart.yaml": "apiVersion: v2\nname: kit\nversion: 1.0.0",
				"c/Chart.yaml": chartFile + "dependencies: [{name: kit, version: 1.0.0, repository: 'https://example.com/charts'}]",
			},
			after: allowing(repository), want: "passed", line: "needs credentials",
		},
		"another field beside that": {
			before: testfiles.Files{"apps/project.yaml": project("retail", repository, "web")},
			after:  testfiles.Files{"apps/project.yaml": project("retail", "'*'", "web")}, want: "passed",
		},
	})
}

func TestAnApplicationKeepsItsObjectsInAnotherDestination(t *testing.T) {
	t.Parallel()
	const claim = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: a, namespace: data}\nspec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
	for _, policy := range []string{"{}", "{prune: true}"} {
		app := application("shop", "project: default\n  source: {repoURL: 'https://example.com/ops', path: shop}\n  syncPolicy: {automated: "+policy+"}")
		for name, c := range map[string]struct {
			after    testfiles.Files
			isShared bool
		}{
			"the same Application": {testfiles.Files{"a.yaml": strings.Replace(app, "namespace: web", "namespace: store", 1)}, false},
			"a second one":         {testfiles.Files{"b.yaml": strings.Replace(app, "name: shop", "name: store", 1)}, true},
		} {
			t.Run(name+policy, func(t *testing.T) {
				change(t, testfiles.Files{"a.yaml": app, "shop/claim.yaml": claim}, c.after)
				_, report := judgeChange(t, Request{NewOnly: true})
				found := fmt.Sprint(report.Findings)
				testfiles.Equal(t, []bool{c.isShared, false}, []bool{strings.Contains(found, "name/shared"), strings.Contains(found, "rollout/")})
			})
		}
	}
}

func TestAChartThatFluxDoesNotPackAnewIsNamed(t *testing.T) {
	t.Parallel()
	const values = "c/values.yaml"
	byRevision := strings.Replace(helmRelease("a", "c", ""), "chart: c,", "chart: c, reconcileStrategy: Revision,", 1)
	judgeReferenceCases(t, testfiles.Files{"a.yaml": helmRelease("a", "c", ""), values: "a: 1"}, map[string]referenceCase{
		"the same version": {after: testfiles.Files{values: "a: 2"}, want: "passed", line: "keeps the version 1.0.0"},
		"a new version":    {after: testfiles.Files{values: "a: 2", "c/Chart.yaml": strings.Replace(chartFile, "1.0.0", "1.0.1", 1)}, want: "passed"},
		"each revision":    {before: testfiles.Files{"a.yaml": byRevision}, after: testfiles.Files{values: "a: 2"}, want: "passed"},
		"only the release": {after: testfiles.Files{"a.yaml": helmRelease("a", "c", "  install: {disableWait: true}")}, want: "passed"},
	})
}
