package helmfile_test

import (
	"fmt"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/deployer/deployertest"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

func TestHelmfile(t *testing.T) {
	with := func(head, more string) []string {
		return []string{head + "\nreleases:\n- name: a\n  chart: ./charts/a\n  " + more + "\n"}
	}
	deployertest.Run(t, map[string]deployertest.Case{
		"defaults":                     {Texts: with("", ""), Releases: []string{"default/a charts/a wait=false jobs=false"}},
		"helmDefaults":                 {Texts: with("helmDefaults: {wait: true, waitForJobs: true}", ""), Releases: []string{"wait=true jobs=true"}},
		"the release wins":             {Texts: with("helmDefaults: {wait: true}", "wait: false"), Releases: []string{"wait=false"}},
		"atomic waits":                 {Texts: with("helmDefaults: {atomic: true}", "wait: false"), Releases: []string{"wait=true"}},
		"legacy":                       {Texts: with("helmDefaults: {wait: true}", "trackMode: helm-legacy"), Releases: []string{"wait=legacy"}},
		"a later layer replaces lists": {Texts: with("helmDefaults: {wait: true}\nreleases: [{name: b, chart: charts/a}]\n---", ""), Releases: []string{"/a charts/a wait=true"}},
		"needs": {
			Texts:    with("", "namespace: web\n  needs: [b, apps/b, context/db/b]\n- {name: b, chart: charts/a, namespace: web}\n- {name: b, chart: charts/a, namespace: apps}"),
			Releases: []string{"web/b", "apps/b", "after=[b b]"}, Flaws: []string{"missing-dependency: release [db/b web/b]"},
		},
		"values": {
			Texts:    with("", "values:\n  - env/*.yaml\n  - a: 1\n    b: 2\n  - c: 3"),
			Releases: []string{"env/prod.yaml:1(from: env) 0.yaml:7(a: 1 b: 2) 0.yaml:9(c: 3) set"},
		},
		"the file's namespace reaches only files of values": {
			Files:    testfiles.Files{"v.yaml.gotmpl": "file: {{ .Release.Namespace }}"},
			Texts:    with("namespace: shared", "namespace: own\n  values: [v.yaml.gotmpl]\n  setTemplate: [{name: field, value: '{{ .Release.Namespace }}'}]"),
			Releases: []string{"(file: shared) set=[field=own]"},
		},
		"a pattern for several files": {
			Files: testfiles.Files{"env/test.yaml": "a: b"}, Texts: with("", "values: [env/*.yaml]"), Err: "matches several files",
		},
		"settings": {
			Texts:    with("", "set: [{name: a, value: 'x,y'}, {name: b, values: [1, 2]}, {name: f, file: env/prod.yaml}]\n  setString: [{name: s, value: 1}]"),
			Releases: []string{`set=[a=x\,y b={1,2}] string=[s=1] f<from: env`},
		},
		"a missing file":   {Texts: with("", "values: [absent.yaml]"), Err: `0.yaml:5: release "a": absent.yaml`},
		"an optional file": {Texts: with("", "values: [absent.yaml]\n  missingFileHandler: Warn"), Releases: []string{"after=[] set"}},
		"a file outside":   {Texts: with("", "set: [{name: f, file: ../secret.yaml}]"), Err: "outside the repository"},
		"secrets":          {Texts: with("", "secrets: [s.yaml]"), Releases: []string{"partial=true"}, Skipped: []string{"its secrets"}},
		"not installed":    {Texts: with("", "installed: false")},
		"a condition":      {Texts: with("values: [{a: {enabled: true}}]", "condition: a.enabled"), Releases: []string{"default/a"}},
		"inherit":          {Texts: with("templates: {t: {wait: true, namespace: '{{ .Release.Name }}-ns'}}", "inherit: [{template: t}]"), Releases: []string{"a-ns/a charts/a wait=true"}},
		"nested files": {
			Texts: with("helmfiles: [sub/other.yaml]", ""), Files: testfiles.Files{"sub/other.yaml": "releases: [{name: b, chart: ../charts/a}]"},
			Releases: []string{"default/b", "after=[b]"},
		},
		"bases":                         {Texts: with("bases: [base.yaml]", ""), Files: testfiles.Files{"base.yaml": "helmDefaults: {wait: true}"}, Releases: []string{"wait=true"}},
		"a template without the suffix": {Texts: with("{{ if .Values.a }}\na: b", ""), Err: "unexpected EOF"},
		"environments": {
			Files: testfiles.Files{"helmfile.yaml.gotmpl": "environments:\n  prod: {values: [{size: 3}]}\n  test: {values: [{size: 1}]}\n---\n" +
				"releases:\n- name: a\n  chart: ./charts/a\n  values:\n  - size: {{ .Values.size }}\n"},
			Releases: []string{"helmfile.yaml.gotmpl:9(size: 3) set=[] string=[] partial=false cluster=prod", "(size: 1)"},
		},
		"no releases": {Texts: []string{"releases: []"}, Err: "holds no releases"},
		"remote charts": {
			Texts:    []string{"repositories: [{name: r, url: 'https://example.com'}]\nreleases: [{name: a, chart: r/cache}, {name: b, chart: r/other}]"},
			Releases: []string{"vendor/db"}, Skipped: []string{`its chart other (newest) from https://example.com`},
		},
	})
}

func TestHelmfileBuildOutput(t *testing.T) {
	deployertest.EnterCharts(t)
	origin := "---\n#  Source: " + workspace.New(testfiles.View(t)).Abs("env/prod.yaml") + "\n\nfilepath: prod.yaml\n"
	targets, err := deployertest.ReadTexts(t, origin+"helmDefaults: {wait: true}\nreleases: [{name: a, chart: ../charts/a}]\n"+
		origin+"helmfiles: [{path: sub.yaml}]\nrenderedvalues: {b: {enabled: true}}\nreleases: [{name: b, chart: ../charts/a, condition: b.enabled}]\n")
	testfiles.Must(t, err)
	var releases []string
	for _, release := range targets[0].Job.Releases {
		releases = append(releases, fmt.Sprint(release.Name, " ", release.Chart, " ", release.Wait, release.After))
	}
	testfiles.Equal(t, []string{"a charts/a true[]", "b charts/a false[0]"}, releases)
	testfiles.Equal(t, nil, targets[0].Skipped)
}

func TestTemplatesRunNoCommandAndReadNoSecret(t *testing.T) {
	t.Setenv("TOKEN", "hunter2")
	for _, call := range []string{
		`exec "touch" (list "ran")`, `envExec (dict) "touch" (list "ran")`, `env "TOKEN"`, `requiredEnv "TOKEN" | upper`, `expandenv "$TOKEN"`,
		`fetchSecretValue "ref+echo://hunter2"`, `readFile "../secret.yaml" | b64enc`, `genCA "a" 1`,
	} {
		deployertest.Run(t, map[string]deployertest.Case{call: {
			Files:    testfiles.Files{"helmfile.yaml": "releases: [{name: a, chart: ./charts/a, values: [v.yaml.gotmpl]}]", "v.yaml.gotmpl": "token: {{ " + call + " }}\n"},
			Releases: []string{"(token: value-not-known)"}, Skipped: []string{"takes from commands, the environment or secrets"},
		}})
	}
}
