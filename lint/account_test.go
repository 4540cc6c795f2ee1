package lint

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// statusesOf returns the verdict of a run, and the status of each of its changed files.
func statusesOf(t *testing.T, request Request) (string, *Report) {
	t.Helper()
	if !request.ChangedFiles {
		request.ChangedSince = "main"
	}
	report := runQuickly(t, request)
	text := report.Summary.Verdict
	for _, c := range report.Changes {
		text += fmt.Sprintf(", %s %s", c.File, c.Status)
		if c.Reason == "" {
			t.Errorf("%s has no reason", c.File)
		}
	}
	return text, report
}

// withChart returns some files beside the chart c, whose port is a value.
func withChart(files testfiles.Files) testfiles.Files {
	all := testfiles.Files{
		"c/Chart.yaml": chartFile, "c/values.yaml": "port: 80", "c/templates/a.yaml": proxy + "          ports: [{containerPort: {{ .Values.port }}}]\n",
	}
	maps.Copy(all, files)
	return all
}

func TestEachChangedFileHasAStatus(t *testing.T) {
	t.Parallel()
	const terraform = `resource "helm_release" "shop" {
  name   = "shop"
  chart  = "./c"
  values = [file("${path.module}/prod.yaml")]
}
`
	app := application("shop", "source: {repoURL: 'https://example.com/ops', path: c, helm: {valueFiles: [/env/now/values.yaml]}}")
	plugin := application("shop", "source: {repoURL: 'https://example.com/ops', path: built, plugin: {name: own}}")
	remote := func(values string) string {
		return strings.Replace(helmRelease("db", "db, version: 1.0.0", values), "GitRepository", "HelmRepository", 1)
	}
	wrapper := testfiles.Chart("wrapper") + "dependencies: [{name: db, version: 1.0.0, repository: 'oci://example.com/a'}]"
	for name, c := range map[string]struct {
		before, after testfiles.Files
		want          string
	}{
		"documents and code": {
			testfiles.Files{"main.tf": terraform, "a.yaml": plugin, "built/a": "1"},
			testfiles.Files{"built/README.md": "Words.", "c/README.md": "Words.", "main.go": "package main"},
			"passed, built/README.md unaffected, c/README.md unaffected, main.go unaffected",
		},
		"a template":            {nil, testfiles.Files{"c/templates/b.yaml": fmt.Sprintf(configMap, "a", "b")}, "passed, c/templates/b.yaml checked"},
		"values that none uses": {nil, testfiles.Files{"c/values-prod.yaml": "port: 70000"}, "passed, c/values-prod.yaml unaffected"},
		"Terraform":             {testfiles.Files{"prod.yaml": ""}, testfiles.Files{"main.tf": terraform}, "passed, main.tf checked"},
		"Terraform in JSON":     {nil, testfiles.Files{"main.tf.json": `{"resource": {"helm_release": {}}}`}, "incomplete, main.tf.json not-checked"},
		"Terraform's values":    {testfiles.Files{"main.tf": terraform, "prod.yaml": ""}, testfiles.Files{"prod.yaml": "port: 1"}, "passed, prod.yaml checked"},
		"a workspace's values": {
			testfiles.Files{"main.tf": strings.Replace(terraform, "prod", "v-${terraform.workspace}", 1)}, testfiles.Files{"v-a.yaml": "port: 1"}, "incomplete, v-a.yaml not-checked",
		},
		"Terragrunt's inputs": {
			testfiles.Files{"main.tf": terraform, "prod.yaml": ""}, testfiles.Files{"terragrunt.hcl": "inputs = {}"}, "incomplete, terragrunt.hcl not-checked",
		},
		"their removal": {
			testfiles.Files{"main.tf": terraform, "prod.yaml": "", "terragrunt.hcl": "inputs = {}"}, testfiles.Files{"terragrunt.hcl": ""}, "incomplete, terragrunt.hcl not-checked",
		},
		"an overlay of Fleet": {
			testfiles.Files{"b/fleet.yaml": "", "b/a.yaml": fmt.Sprintf(configMap, "a", "b")}, testfiles.Files{"b/overlays/p/a.yaml": "a: b"}, "incomplete, b/overlays/p/a.yaml not-checked",
		},
		"other Terraform":        {testfiles.Files{"main.tf": terraform, "prod.yaml": ""}, testfiles.Files{"main.tf": terraform + `resource "a" "b" {}`}, "passed, main.tf unaffected"},
		"what a plugin builds":   {testfiles.Files{"a.yaml": plugin, "built/a": "1"}, testfiles.Files{"built/a": "2"}, "incomplete, built/a not-checked"},
		"an excluded deployment": {testfiles.Files{".chartguard.yaml": "exclude: [old]"}, testfiles.Files{"old/main.tf": terraform}, "passed, old/main.tf unaffected"},
		"a hidden folder":        {nil, testfiles.Files{".argocd/a.yaml": app}, "incomplete, .argocd/a.yaml not-checked"},
		"a chart not at hand":    {testfiles.Files{"db.yaml": remote("")}, testfiles.Files{"db.yaml": remote("  values: {a: b}")}, "incomplete, db.yaml not-checked"},
		"its removal":            {testfiles.Files{"db.yaml": remote("")}, testfiles.Files{"db.yaml": ""}, "incomplete, db.yaml not-checked"},
		"a comment beside it":    {testfiles.Files{"db.yaml": remote("")}, testfiles.Files{"db.yaml": "# Ours.\n" + remote("")}, "passed, db.yaml unaffected"},
		"the values of a missing dependency": {
			testfiles.Files{"w/Chart.yaml": wrapper, "w/templates/a.yaml": proxy, "w/values.yaml": "db: {a: 1}"},
			testfiles.Files{"w/values.yaml": "db: {a: 2}"}, "incomplete, w/values.yaml not-checked",
		},
		"other values beside one": {
			testfiles.Files{"w/Chart.yaml": wrapper, "w/templates/a.yaml": proxy, "w/values.yaml": "db: {a: 1}"},
			testfiles.Files{"w/values.yaml": "db: {a: 1}\nown: 1"}, "passed, w/values.yaml checked",
		},
		"a file that .sourceignore takes back": {
			testfiles.Files{
				".sourceignore": "/prod/own/\n!/prod/own/map.yaml", "prod/root.yaml": fluxKustomization("root", "path: prod"),
				"prod/own/map.yaml": fmt.Sprintf(configMap, "a", "b"), "prod/own/other.yaml": "apiVersion: [",
			},
			testfiles.Files{"prod/own/map.yaml": fmt.Sprintf(configMap, "a", "b") + "stray text\n"}, "failed, prod/own/map.yaml not-checked",
		},
		"the chart of a release that only guessed values declare": {
			testfiles.Files{
				"boot/Chart.yaml":       testfiles.Chart("boot"),
				"boot/templates/a.yaml": application("shop", "source: {repoURL: 'https://example.com/ops', path: c, helm: {valueFiles: ['values-{{ .Values.stage }}.yaml']}}"),
			},
			testfiles.Files{"c/values.yaml": "port: 81"}, "passed, c/values.yaml checked",
		},
		"values that a fault has kept a release from reading": {
			testfiles.Files{"helmfile.yaml": "releases: [{name: a, chart: ./c, values: [made-later.yaml, 'env/{{ .Release.Name }}.yaml']}]", "env/a.yaml": "port: 81"},
			testfiles.Files{"env/a.yaml": "port: 82"}, "incomplete, env/a.yaml not-checked",
		},
		"the target of a link": {
			testfiles.Files{"a.yaml": app, "env/now": "-> 1", "env/1/values.yaml": "port: 81"},
			testfiles.Files{"env/1/values.yaml": "port: 70000"}, "failed, env/1/values.yaml checked",
		},
		"a file that a template names": {
			testfiles.Files{"c/templates/b.yaml": fmt.Sprintf(configMap, `{{ .Files.Get "name.txt" }}`, "b"), "c/name.txt": "good"},
			testfiles.Files{"c/name.txt": "Bad"}, "failed, c/name.txt checked",
		},
		"a deleted helper of a dependency": {
			testfiles.Files{
				"c/Chart.yaml": testfiles.Chart("c", "../kit"), "c/templates/b.yaml": fmt.Sprintf(configMap, `{{ include "kit.name" . }}`, "b"),
				"kit/Chart.yaml": testfiles.Chart("kit") + "type: library", "kit/templates/_name.tpl": `{{ define "kit.name" }}a{{ end }}`,
			},
			testfiles.Files{"kit/templates/_name.tpl": ""}, "failed, kit/templates/_name.tpl not-checked",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			change(t, withChart(c.before), c.after)
			got, _ := statusesOf(t, Request{})
			want(t, got, c.want)
		})
	}
}

func TestK3sLooksForASecretOnlyInTheRepository(t *testing.T) {
	t.Parallel()
	const (
		helmChart = "apiVersion: helm.cattle.io/v1\nkind: HelmChart\nmetadata: {name: a}\nspec: {chart: repo/c, valuesSecrets: [{name: own}, {name: more}]}\n"
		secret    = "apiVersion: v1\nkind: Secret\nmetadata: {name: own}\n"
	)
	for name, c := range map[string]struct {
		after testfiles.Files
		want  string
	}{
		"an edited Secret":  {testfiles.Files{"own.yaml": secret + "stringData: {a: b}"}, "incomplete, own.yaml not-checked"},
		"a deleted Secret":  {testfiles.Files{"own.yaml": ""}, "incomplete, own.yaml not-checked"},
		"a link to outside": {testfiles.Files{"../outside": secret, "link": "-> ../outside"}, "passed, link unaffected"},
		"another file":      {testfiles.Files{"notes.txt": "Words.", "c/values.yaml": "port: 81"}, "passed, c/values.yaml checked, notes.txt unaffected"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			change(t, withChart(testfiles.Files{".chartguard.yaml": "localCharts: {repo/c: c}", "a.yaml": helmChart, "own.yaml": secret}), c.after)
			got, _ := statusesOf(t, Request{})
			want(t, got, c.want)
		})
	}
}

func TestAChangedFileThatCannotBeReadIsNotChecked(t *testing.T) {
	t.Parallel()
	padding, release := "\n#"+strings.Repeat(" ", 5000), helmRelease("shop", "c", "")
	for name, c := range map[string]struct {
		before, after testfiles.Files
		want          string
	}{
		"a new file":           {nil, testfiles.Files{"a.yaml": release + padding}, "incomplete, a.yaml not-checked"},
		"one that has grown":   {testfiles.Files{"a.yaml": release}, testfiles.Files{"a.yaml": release + padding}, "incomplete, a.yaml not-checked"},
		"one that was removed": {testfiles.Files{"a.yaml": release + padding}, testfiles.Files{"a.yaml": ""}, "incomplete, a.yaml not-checked"},
		"other formats": {
			nil, testfiles.Files{".ci/a.json": padding, "a.toml": padding, "main.tf": padding, "terragrunt.hcl": padding},
			"incomplete, .ci/a.json not-checked, a.toml not-checked, main.tf not-checked, terragrunt.hcl not-checked",
		},
		"a link to outside": {nil, testfiles.Files{"../outside.yaml": release, "a.yaml": "-> ../outside.yaml"}, "incomplete, a.yaml not-checked"},
		"what deploys nothing": {
			testfiles.Files{".chartguard.yaml": "exclude: [old]", "unchanged.yaml": padding},
			testfiles.Files{"a.png": padding, "a.zip": padding, "old/a.yaml": padding, "testdata/a.yaml": padding},
			"passed, a.png unaffected, a.zip unaffected, old/a.yaml unaffected, testdata/a.yaml unaffected",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			change(t, withChart(c.before), c.after)
			got, _ := statusesOf(t, Request{Limits: Limits{FileSize: 4096}})
			want(t, got, c.want)
		})
	}
}

func TestAChangedFileThatMayNotBeOpenedIsNotChecked(t *testing.T) {
	t.Parallel()
	change(t, withChart(nil), testfiles.Files{"a.yaml": helmRelease("shop", "c", "")})
	testfiles.Must(t, os.Chmod(testfiles.Path(t, "a.yaml"), 0))
	if _, err := os.ReadFile(testfiles.Path(t, "a.yaml")); err == nil {
		t.Skip("this user may read every file")
	}
	got, _ := statusesOf(t, Request{})
	want(t, got, "incomplete, a.yaml not-checked")
}

func TestAReleaseOfAnotherToolIsNotChecked(t *testing.T) {
	t.Parallel()
	const (
		helmsman = "apps:\n  db: {namespace: data, enabled: true, chart: repo/db, version: 1.0.0, valuesFile: db.yaml}\n"
		inTOML   = "[apps.db]\nnamespace = 'data'\nchart = 'repo/db'\nversion = '1.0.0'\nvaluesFile = 'db.yaml'\n"
		ansible  = "- name: Install\n  kubernetes.core.helm: {name: db, chart_ref: db, values_files: [db.yaml]}\n"
		pulumi   = "resources:\n  db: {type: 'kubernetes:helm.sh/v3:Release', properties: {chart: db, repositoryOpts: {repo: 'https://example.com'}, values: {a: 1}}}\n"
		argo     = `{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": "db"},
			"spec": {"source": {"chart": "db", "targetRevision": "1.0.0", "helm": {"valueFiles": ["db.yaml"]}}}}`
		inJSON = `{"resource": {"helm_release": {"db": {"chart": "db", "version": "1.0.0", "values": ["${file(\"${path.module}/db.yaml\")}"]}}}}`
		remote = "module \"db\" {\nsource = \"example/db/aws\"\nvalues = [file(\"${path.module}/db.yaml\")]\n}\n"
		byName = "variable \"pin\" {}\nlocals {\ntext = file(\"db.yaml\")\n}\nmodule \"db\" {\nsource = \"example/release/helm\"\npin = var.pin\ntext = local.text\n}\n"
	)
	bumped := func(text string) string { return strings.Replace(text, "1.0.0", "2.0.0", 1) }
	newValues := testfiles.Files{"db.yaml": "a: 2"}
	for name, c := range map[string]struct {
		before, after testfiles.Files
		want          string
	}{
		"Helmsman":                {nil, testfiles.Files{"a.yaml": helmsman}, "incomplete, a.yaml not-checked"},
		"Helmsman's values":       {testfiles.Files{"a.yaml": helmsman}, newValues, "incomplete, db.yaml not-checked"},
		"its removal":             {testfiles.Files{"a.yaml": helmsman}, testfiles.Files{"a.yaml": ""}, "incomplete, a.yaml not-checked"},
		"a comment beside it":     {testfiles.Files{"a.yaml": helmsman}, testfiles.Files{"a.yaml": "# Ours.\n" + helmsman}, "passed, a.yaml unaffected"},
		"TOML":                    {testfiles.Files{"a.toml": inTOML}, testfiles.Files{"a.toml": bumped(inTOML)}, "incomplete, a.toml not-checked"},
		"values that TOML names":  {testfiles.Files{"a.toml": inTOML}, newValues, "incomplete, db.yaml not-checked"},
		"Ansible":                 {nil, testfiles.Files{"tasks/main.yml": ansible}, "incomplete, tasks/main.yml not-checked"},
		"Pulumi":                  {nil, testfiles.Files{"Pulumi.yaml": pulumi}, "incomplete, Pulumi.yaml not-checked"},
		"in a chart's folder":     {nil, testfiles.Files{"c/deploy/a.yaml": helmsman}, "incomplete, c/deploy/a.yaml not-checked"},
		"an Application in JSON":  {testfiles.Files{"a.json": argo}, testfiles.Files{"a.json": bumped(argo)}, "incomplete, a.json not-checked"},
		"its values":              {testfiles.Files{"a.json": argo}, newValues, "incomplete, db.yaml not-checked"},
		"Terraform in JSON":       {testfiles.Files{"a.tf.json": inJSON}, testfiles.Files{"a.tf.json": bumped(inJSON)}, "incomplete, a.tf.json not-checked"},
		"the values that it has":  {testfiles.Files{"a.tf.json": inJSON}, newValues, "incomplete, db.yaml not-checked"},
		"a remote module's file":  {testfiles.Files{"main.tf": remote}, newValues, "incomplete, db.yaml not-checked"},
		"a file by way of a name": {testfiles.Files{"main.tf": byName}, newValues, "incomplete, db.yaml not-checked"},
		"a remote module's call":  {nil, testfiles.Files{"main.tf": byName}, "incomplete, main.tf not-checked"},
		"a variable that it gets": {
			testfiles.Files{"main.tf": byName, "prod.tfvars": "pin = 1"}, testfiles.Files{"prod.tfvars": "pin = 2"}, "incomplete, prod.tfvars not-checked",
		},
		"what lies beside that call": {
			testfiles.Files{"main.tf": byName, "prod.tfvars": "pin = 1"}, testfiles.Files{"main.tf": byName + `resource "a" "b" {}`, "prod.tfvars": "pin = 1\nsize = 2"},
			"passed, main.tf unaffected, prod.tfvars unaffected",
		},
		"a module that waits for a caller": {
			testfiles.Files{
				"live/main.tf": "provider \"helm\" {}\nresource \"helm_release\" \"a\" {\nname = \"a\"\nchart = \"../c\"\n}",
				"main.tf":      "resource \"helm_release\" \"db\" {\nvalues = [file(\"db.yaml\")]\n}",
			},
			newValues, "incomplete, db.yaml not-checked",
		},
		"a remote module without charts": {
			testfiles.Files{"main.tf": strings.Replace(remote, "values", "user_data", 1)}, newValues, "passed, db.yaml unaffected",
		},
		"a stack of the config": {
			nil, testfiles.Files{".chartguard.yaml": "stacks: {a: [{release: a, chart: ./c, namespace: web}]}"}, "passed, .chartguard.yaml checked",
		},
		"values that list releases": {
			testfiles.Files{
				"helmfile.yaml": "releases: [{name: a, chart: ./c, values: [own.yaml]}]", "own.yaml": helmsman,
				"c/templates/b.yaml": fmt.Sprintf(configMap, "a", "{{ toJson .Values.apps | quote }}"),
			},
			testfiles.Files{"own.yaml": bumped(helmsman), "c/values-prod.yaml": helmsman}, "passed, c/values-prod.yaml unaffected, own.yaml checked",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before := withChart(c.before)
			before["db.yaml"] = "a: 1"
			change(t, before, c.after)
			got, _ := statusesOf(t, Request{})
			want(t, got, c.want)
		})
	}
}

func TestOrdinaryFilesThatSpeakOfChartsPass(t *testing.T) {
	t.Parallel()
	change(t, withChart(nil), testfiles.Files{
		"package.json":   `{"name": "shop", "version": "1.0.0", "repository": "a/b", "scripts": {"chart": "node ./chart.js", "release": "np"}, "dependencies": {"chart": "^1.0.0"}}`,
		"dashboard.json": `{"panels": [{"chart": "bar", "namespace": "AWS/EC2", "values": [1, 2]}], "labels": {"chart": "c-1.0.0", "release": "a", "namespace": "web"}}`,
		"renovate.json":  `{"helm-values": {"fileMatch": ["values.yaml"]}, "packageRules": [{"matchDatasources": ["helm"], "groupName": "chart"}]}`,
		"tsconfig.json":  "// The chart: a bundle.\n{}",
		"pyproject.toml": "[tool.plots]\nchart = 'line'\nvalues = [1, 2]\n",
		"vendor.yaml":    "requires: [{chart: repo/db, version: 1.0.0}]",
		"report.json":    `{"findings": [{"chart": "./c", "release": "a"}], "releases": [{"name": "a", "namespace": "web", "chart": "c", "version": "1.0.0"}]}`,
		"docs/a.yaml":    "apps: {db: {namespace: data, chart: repo/db}}",
		".github/workflows/a.yaml": `jobs:
  helm:
    strategy: {matrix: {include: [{chart: ./c, values: c/values.yaml}]}}
    steps: [{uses: example/push@v1, with: {chart: ./c, repository: 'oci://example.com/a', version: 1.0.0}}, {run: helm lint c}]`,
	})
	got, _ := statusesOf(t, Request{})
	want(t, strings.Count(got, " unaffected"), "9")
	want(t, strings.HasPrefix(got, "passed"), "true")
}

func TestAFaultBesideARemotePartIsAFindingAndNoRemoval(t *testing.T) {
	t.Parallel()
	const space = "apiVersion: v1\nkind: Namespace\nmetadata: {name: web}\n"
	change(t, withChart(testfiles.Files{
		"prod/root.yaml": fluxKustomization("root", "path: prod, prune: true"), "prod/far/kustomization.yaml": "resources: ['https://example.com/a.yaml']",
		"prod/space.yaml": space, "prod/shop.yaml": helmRelease("shop", "c", ""),
	}), testfiles.Files{"prod/shop.yaml": helmRelease("shop", "c", "  values:\n    port: 1\n    port: 2")})
	_, report := statusesOf(t, Request{})
	want(t, failing(report), "[render/declaration]")
	want(t, strings.HasSuffix(report.Findings[0].Message, "spec.values.port is written twice"), "true")
}

func TestTheHooksCompareWithTheLastCommit(t *testing.T) {
	t.Parallel()
	before := withChart(testfiles.Files{
		"c/templates/old.yaml": fmt.Sprintf(configMap, "Old", "b"), "main.tf": "resource \"helm_release\" \"a\" {\nname = \"a\"\nchart = \"repo/a\"\n}",
		"db.yaml": strings.Replace(helmRelease("db", "db, version: 1.0.0", ""), "GitRepository", "HelmRepository", 1),
	})
	change(t, before, nil)
	got, report := statusesOf(t, Request{ChangedFiles: true, Paths: []string{"c/values.yaml", "db.yaml", "main.tf"}})
	want(t, got, "passed, c/values.yaml checked, db.yaml unaffected, main.tf unaffected")
	// The old finding is reported, and is latent since this repository does not deploy the chart.
	want(t, only(t, report, "name/invalid").Latent, "true")
	got, _ = statusesOf(t, Request{ChangedFiles: true, Paths: []string{"db.yaml", "main.tf"}})
	want(t, got, "passed, db.yaml unaffected, main.tf unaffected")

	testfiles.Write(t, testfiles.Files{"c/templates/a.yaml": strings.ReplaceAll(before["c/templates/a.yaml"], "app: proxy", "app: other")})
	_, report = statusesOf(t, Request{ChangedFiles: true, Paths: []string{"c/templates/a.yaml"}})
	want(t, failing(report), "[rollout/immutable-field name/invalid]")
	_, report = statusesOf(t, Request{ChangedFiles: true, NewOnly: true, Paths: []string{"c/templates/a.yaml"}})
	want(t, failing(report), "[rollout/immutable-field]")
}

func TestOnlyALatentErrorThatTheBaseLacksFailsAChange(t *testing.T) {
	t.Parallel()
	optional := func(text string) string { return "{{ if .Values.enabled }}\n" + text + "{{ end }}" }
	good, bad := optional(fmt.Sprintf(configMap, "a", "b")), optional(fmt.Sprintf(configMap, "a", "b: c"))
	for old, verdict := range map[string]string{good: "failed", bad: "passed"} {
		t.Run(verdict, func(t *testing.T) {
			change(t, withChart(testfiles.Files{"c/values.yaml": "{port: 80, enabled: false}", "c/templates/b.yaml": old}), testfiles.Files{"c/templates/b.yaml": "# Ours.\n" + bad})
			for _, request := range []Request{{ChangedSince: "main"}, {ChangedFiles: true, Paths: []string{"c/templates/b.yaml"}}} {
				report, _ := runIn(t, request)
				want(t, report.Summary.Verdict, verdict)
				want(t, only(t, report, "render/invalid-yaml").New, fmt.Sprint(verdict == "failed"))
			}
		})
	}
}

func TestAChangeSaysHowItAltersWhatJudgesIt(t *testing.T) {
	t.Parallel()
	const rule = "# METADATA\n# title: Ours\npackage chartguard.rules.team.own\n\nreport contains {\"message\": \"a\"} if false\n"
	config := "policies: [policy]\nbaseline: known.json\n"
	for reason, after := range map[string]testfiles.Files{
		"alters limits, rules":              {".chartguard.yaml": config + "rules: {name/invalid: off}\nlimits: {timeout: 1h}"},
		"policy/own.rego the change alters": {"policy/own.rego": rule + "\n# Less.\n"},
		"known.json the change alters":      {"known.json": `{"version": 2, "findings": [] }`},
		"ignore name/invalid":               {"c/templates/b.yaml": "# chartguard:ignore-file name/invalid It is fine.\n" + fmt.Sprintf(configMap, "Bad", "b")},
		"":                                  {".chartguard.yaml": "# Ours.\n" + config},
	} {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			change(t, withChart(testfiles.Files{".chartguard.yaml": config, "policy/own.rego": rule, "known.json": `{"version": 2}`}), after)
			_, report := statusesOf(t, Request{NewOnly: true})
			want(t, slices.ContainsFunc(report.Skipped, func(s Skipped) bool { return s.Code == "settings-changed" }), fmt.Sprint(reason != ""))
			wantSkipped(t, report, reason)
		})
	}
}

func TestAWholeRunNamesWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, withChart(testfiles.Files{
		"prod/all.yaml": fluxKustomization("root", "path: prod") + fluxKustomization("apps", "path: apps"), "apps/a.yaml": helmRelease("a", "c", ""),
		"attic/b.yaml": helmRelease("b", "c", ""), "c/values-prod.yaml": "port: 70000",
	}))
	want(t, outcomeOf(t, Request{}), "passed [] [not-deployed]")
	want(t, outcomeOf(t, Request{Paths: []string{"c/values-prod.yaml"}}), "passed [] [unused-values]")
	want(t, outcomeOf(t, Request{Paths: []string{"c/values.yaml"}}), "passed [] []")
	testfiles.Write(t, testfiles.Files{"apps/a.yaml": strings.Replace(helmRelease("a", "db, version: 1.0.0", ""), "GitRepository", "HelmRepository", 1)})
	want(t, outcomeOf(t, Request{}), "incomplete [] [missing-chart not-deployed]")
}

func TestAReportListsTheFilesThatWereRead(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, withChart(testfiles.Files{"c/report.json": "{}", "c/README.md": "Words.", "prod.yaml": "port: 81", "other.txt": "Words."}))
	var names []string
	for _, input := range runQuickly(t, Request{Paths: []string{"c"}, Values: Values{Files: []string{"prod.yaml"}}}).Inputs {
		names = append(names, filepath.Base(input))
	}
	want(t, names, "[Chart.yaml README.md a.yaml values.yaml prod.yaml]")
}
