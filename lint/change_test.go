package lint

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// selecting returns a Deployment whose selector has a label.
func selecting(label string) string { return strings.ReplaceAll(proxy, "app: proxy", label) }

// change commits some files and then writes others. An empty text deletes a file or a folder.
func change(t *testing.T, before, after testfiles.Files) {
	t.Helper()
	testfiles.Make(t, before)
	testfiles.Git(t, "init -b main", "add .", "commit -m one")
	for name, text := range after {
		if text == "" {
			testfiles.Remove(t, name)
			delete(after, name)
		}
	}
	testfiles.Write(t, after)
	testfiles.Git(t, "add --all")
}

// judgeChange returns the verdict of the change, and its findings other than notes.
func judgeChange(t *testing.T, request Request) (string, *Report) {
	t.Helper()
	request.ChangedSince = "main"
	report, err := runIn(t, request)
	if !errors.Is(err, ErrIncomplete) {
		testfiles.Must(t, err)
	}
	text := report.Summary.Verdict
	for _, f := range report.Findings {
		if f.Severity != Note {
			text += fmt.Sprintf(", %s at %s%s", f.Rule, f.Location.File, strings.Join(append([]string{""}, f.When.Set...), " with "))
		}
	}
	return text, report
}

func TestAChartIsUpgradedWithWhatItsUsersHave(t *testing.T) {
	t.Parallel()
	const immutable, template = "failed, rollout/immutable-field at c/templates/a.yaml", "c/templates/a.yaml"
	optional := func(text string) string { return "{{ if .Values.enabled }}\n" + text + "{{ end }}" }
	declared := "charts: [{path: c, valueSets: {prod: {values: [prod.yaml]}}}]"
	for name, c := range map[string]struct {
		before, after testfiles.Files
		want          string
	}{
		"a declared set moves on": {
			testfiles.Files{template: selecting("app: {{ .Values.app }}"), ".chartguard.yaml": declared, "prod.yaml": "app: a"},
			testfiles.Files{"prod.yaml": "app: b"}, immutable,
		},
		"a ci file stands for users, who keep theirs": {
			testfiles.Files{template: selecting("app: {{ .Values.app }}"), "c/values.yaml": "app: a", "c/ci/x-values.yaml": "app: b"},
			testfiles.Files{"c/ci/x-values.yaml": "app: c"}, "passed",
		},
		"a new key that is off": {
			testfiles.Files{template: proxy},
			testfiles.Files{template: selecting("app: proxy{{ if .Values.tier }}, tier: x{{ end }}"), "c/values.yaml": "tier: false", "c/ci/x-values.yaml": "tier: true"}, "passed",
		},
		"behind a toggle": {
			testfiles.Files{template: optional(proxy), "c/values.yaml": "enabled: false"},
			testfiles.Files{template: optional(selecting("app: b"))}, immutable + " with enabled=true",
		},
		"a new major version": {
			testfiles.Files{template: proxy, ".chartguard.yaml": "majorMayBreak: true"},
			testfiles.Files{template: selecting("app: b"), "c/Chart.yaml": strings.Replace(chartFile, "1.0.0", "2.0.0", 1)}, "passed",
		},
		"a new minor version": {
			testfiles.Files{template: proxy, ".chartguard.yaml": "majorMayBreak: true"},
			testfiles.Files{template: selecting("app: b"), "c/Chart.yaml": strings.Replace(chartFile, "1.0.0", "1.1.0", 1)}, immutable,
		},
		"a moved chart": {
			testfiles.Files{template: proxy},
			testfiles.Files{"c": "", "d/Chart.yaml": chartFile, "d/templates/a.yaml": selecting("app: b")}, strings.Replace(immutable, "at c/", "at d/", 1),
		},
		"a deleted Chart.yaml": {testfiles.Files{template: proxy}, testfiles.Files{"c/Chart.yaml": ""}, "passed"},
		"a bump without the old dependency": {
			testfiles.Files{template: proxy, "c/Chart.yaml": chartFile + "dependencies: [{name: kit, version: 0.9.0, repository: 'oci://example.com/a'}]"},
			testfiles.Files{"c/Chart.yaml": chartFile + "dependencies: [{name: kit, version: 1.0.0, repository: 'oci://example.com/a'}]", "c/charts/kit/Chart.yaml": "apiVersion: v2\nname: kit\nversion: 1.0.0"},
			"incomplete",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if c.before["c/Chart.yaml"] == "" {
				c.before["c/Chart.yaml"] = chartFile
			}
			change(t, c.before, c.after)
			got, _ := judgeChange(t, Request{})
			want(t, got, c.want)
		})
	}
}

func TestNewOnlyHidesWhatTheBaseHas(t *testing.T) {
	t.Parallel()
	bad := func(name string) string { return fmt.Sprintf(configMap, name, "b") }
	change(t, testfiles.Files{"c/Chart.yaml": chartFile, "c/templates/a.yaml": bad("Kept"), "c/templates/b.yaml": bad("mended") + "colour: red\n"},
		testfiles.Files{"c/templates/a.yaml": "", "c/templates/moved.yaml": bad("Kept"), "c/templates/b.yaml": bad("mended"), "c/templates/c.yaml": bad("New")})
	got, report := judgeChange(t, Request{NewOnly: true})
	want(t, got, "failed, name/invalid at c/templates/c.yaml")
	want(t, []int{report.Summary.Old, report.Summary.Mended}, "[1 1]")

	_, err := runIn(t, Request{NewOnly: true})
	testfiles.WantError(t, err, "--changed-since")
}

// helmRelease declares a release of the chart in a folder of the repository.
func helmRelease(name, chart, rest string) string {
	return fmt.Sprintf("apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: %s, namespace: web}\nspec:\n"+
		"  chart: {spec: {chart: %s, sourceRef: {kind: GitRepository, name: own}}}\n%s\n", name, chart, rest)
}

func TestAChangeToAClusterStartsFromWhatIsRunning(t *testing.T) {
	t.Parallel()
	const crd = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}
`
	shop := func(rest string) string { return helmRelease("shop", "charts/shop", rest) }
	for name, c := range map[string]struct {
		after testfiles.Files
		want  string
	}{
		"a comment":                    {testfiles.Files{"apps/shop.yaml": "# Ours.\n" + shop("")}, "passed 0"},
		"a moved file":                 {testfiles.Files{"apps/shop.yaml": "", "apps/a.yaml": shop("")}, "passed 0"},
		"the race for the CRD is over": {testfiles.Files{"apps/shop.yaml": shop("  values: {app: a}")}, "passed 1"},
		"a selector":                   {testfiles.Files{"apps/shop.yaml": shop("  values: {app: b}")}, "failed, rollout/immutable-field at apps/shop.yaml 1"},
		"a removed user":               {testfiles.Files{"apps/shop.yaml": ""}, "passed 0"},
		"a removed provider": {
			testfiles.Files{"apps/base.yaml": ""},
			"failed, rollout/data-loss at apps/base.yaml, wait/deleted-object at charts/shop/templates/a.yaml 0",
		},
	} {
		t.Run(name, func(t *testing.T) {
			change(t, testfiles.Files{
				"charts/base/Chart.yaml": testfiles.Chart("base"), "charts/base/templates/a.yaml": crd + "---\n" + fmt.Sprintf(configMap, "shared", "b"),
				"charts/shop/Chart.yaml": testfiles.Chart("shop"), "charts/shop/values.yaml": "app: a",
				"charts/shop/templates/a.yaml": selecting("app: {{ .Values.app }}") + "          envFrom: [{configMapRef: {name: shared}}]\n",
				"charts/shop/templates/b.yaml": "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\n",
				"apps/base.yaml":               helmRelease("base", "charts/base", ""), "apps/shop.yaml": shop(""),
			}, c.after)
			got, report := judgeChange(t, Request{})
			want(t, fmt.Sprint(got, " ", report.Summary.Releases), c.want)
		})
	}
}

func TestABumpNamesTheKeysThatItLoses(t *testing.T) {
	t.Parallel()
	files := testfiles.Files{".chartguard.yaml": "localCharts: {db@1.0.0: ../db1, db@2.0.0: ../db2}"}
	for version, key := range map[string]string{"1": "replicaCount", "2": "replicas"} {
		files["../db"+version+"/Chart.yaml"] = "apiVersion: v2\nname: db\nversion: " + version + ".0.0"
		files["../db"+version+"/values.yaml"] = key + ": 1"
		files["../db"+version+"/templates/a.yaml"] = strings.Replace(proxy, "spec:\n", "spec:\n  replicas: {{ .Values."+key+" }}\n", 1)
	}
	release := func(version string) string {
		return strings.Replace(helmRelease("db", "db, version: "+version, "  values: {replicaCount: 3}"), "GitRepository", "HelmRepository", 1)
	}
	t.Run("with both versions", func(t *testing.T) {
		files["db.yaml"] = release("1.0.0")
		change(t, files, testfiles.Files{"db.yaml": release("2.0.0")})
		_, report := judgeChange(t, Request{NewOnly: true})
		want(t, only(t, report, "values/unread").Message, "the chart's new version no longer reads replicaCount, so that setting is lost; the chart reads replicas")
	})
	t.Run("without the old one", func(t *testing.T) {
		files["db.yaml"] = release("0.9.0")
		change(t, files, testfiles.Files{"db.yaml": release("1.0.0")})
		got, report := judgeChange(t, Request{})
		want(t, got, "incomplete")
		wantSkipped(t, report, "db 0.9.0")
	})
}

func TestTheDiffOfAChange(t *testing.T) {
	t.Parallel()
	secret := func(password string) string {
		return "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {drawn: a{{ randAlpha 9 }}, same: unchanged-secret, set: " + password + "}\n"
	}
	hook := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: 'drawn-{{ randAlpha 5 | lower }}'}\n"
	change(t, testfiles.Files{
		"c/Chart.yaml": chartFile, "c/templates/a.yaml": proxy, "c/templates/b.yaml": secret("first-secret"), "c/templates/c.yaml": hook,
		"c/templates/d.yaml": fmt.Sprintf(configMap, "old", "b"), "c/ci/a-values.yaml": "a: b",
	}, testfiles.Files{"c/templates/a.yaml": strings.Replace(proxy, "image: proxy", "image: other", 1), "c/templates/b.yaml": secret("other-secret"), "c/templates/d.yaml": ""})
	text, err := diffIn(t, Request{ChangedSince: "main"})
	testfiles.Must(t, err)
	var changed []string
	for line := range strings.Lines(string(text)) {
		if line[0] == '#' || line[0] == '+' {
			changed = append(changed, strings.TrimSpace(line))
		}
	}
	testfiles.Equal(t, []string{
		"## c with defaults", "# ConfigMap old is deleted", "# Deployment proxy changes, and restarts its pods", "+        image: other",
		"# Secret s changes", "+  set: (hidden, changed)",
	}, changed)
	want(t, strings.Contains(string(text), "-secret"), "false")
}
