package helmfile_test

import (
	"testing"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/deployer/deployertest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

func TestHelmfile(t *testing.T) {
	with := func(head, more string) []string {
		return []string{head + "\nreleases:\n- name: a\n  chart: ./charts/a\n  " + more + "\n"}
	}
	deployertest.Run(t, map[string]deployertest.Case{
		"defaults":         {Texts: with("", ""), Releases: []string{"default/a charts/a wait=false jobs=false"}},
		"helmDefaults":     {Texts: with("helmDefaults: {wait: true, waitForJobs: true}", ""), Releases: []string{"wait=true jobs=true"}},
		"the release wins": {Texts: with("helmDefaults: {wait: true}", "wait: false"), Releases: []string{"wait=false"}},
		"atomic waits":     {Texts: with("helmDefaults: {atomic: true}", "wait: false"), Releases: []string{"wait=true"}},
		"legacy":           {Texts: with("helmDefaults: {wait: true}", "trackMode: helm-legacy"), Releases: []string{"wait=legacy"}},
		"layers":           {Texts: with("helmDefaults: {wait: true}\nreleases: [{name: b, chart: charts/a}]\n---", ""), Releases: []string{"/b charts/a wait=true", "/a charts/a wait=true jobs=false after=[]"}},
		"needs": {
			Texts:    with("", "namespace: web\n  needs: [b, apps/b, context/db/b]\n- {name: b, chart: charts/a, namespace: web}\n- {name: b, chart: charts/a, namespace: apps}"),
			Releases: []string{"web/b", "apps/b", "after=[0 1]"}, Skipped: []string{"it needs db/b"},
		},
		"values": {
			Texts:    with("", "values:\n  - env/*.yaml\n  - a: 1\n    b: 2\n  - c: 3\n  - x.yaml.gotmpl"),
			Releases: []string{"env/prod.yaml+0(from: env) 0.yaml+6(a: 1 b: 2) 0.yaml+8(c: 3) set"}, Skipped: []string{"without x.yaml.gotmpl"},
		},
		"settings": {
			Texts:    with("", "set: [{name: a, value: 'x,y'}, {name: b, values: [1, 2]}, {name: f, file: env/prod.yaml}]\n  setString: [{name: s, value: 1}]"),
			Releases: []string{`set=[a=x\,y b={1,2}] string=[s=1] f<from: env`},
		},
		"a missing file":   {Texts: with("", "values: [absent.yaml]"), Err: `0.yaml:3: release "a": absent.yaml`},
		"an optional file": {Texts: with("", "values: [absent.yaml]\n  missingFileHandler: Warn"), Releases: []string{"after=[] set"}},
		"a file outside":   {Texts: with("", "set: [{name: f, file: ../secret.yaml}]"), Err: "outside the repository"},
		"secrets":          {Texts: with("", "secrets: [s.yaml]"), Releases: []string{"partial=true"}, Skipped: []string{"its secrets"}},
		"not installed":    {Texts: with("", "installed: false"), Skipped: []string{"not installed"}},
		"a condition":      {Texts: with("", "condition: a.enabled"), Skipped: []string{"helmfile build"}},
		"inherit":          {Texts: with("", "inherit: [{template: t}]"), Skipped: []string{"helmfile build"}},
		"nested files":     {Texts: with("helmfiles: [other.yaml]", ""), Releases: []string{"default/a"}, Skipped: []string{"nested files"}},
		"bases":            {Texts: with("bases: [base.yaml]", ""), Err: "0.yaml:1: bases are not read"},
		"a template":       {Texts: with("{{ if .Values.a }}\na: b", ""), Err: "helmfile build"},
		"no releases":      {Texts: []string{"releases: []"}, Err: "holds no releases"},
		"remote charts": {
			Texts:    []string{"repositories: [{name: r, url: 'https://example.com'}]\nreleases: [{name: a, chart: r/cache}, {name: b, chart: r/other}]"},
			Releases: []string{"vendor/db"}, Skipped: []string{`its chart other (newest) from https://example.com`},
		},
	})
}

func TestHelmfileBuildOutput(t *testing.T) {
	deployertest.EnterCharts(t)
	origin := "---\n#  Source: " + workspace.Abs("env/prod.yaml") + "\n\nfilepath: prod.yaml\n"
	targets, err := deployertest.ReadTexts(origin + "helmDefaults: {wait: true}\nreleases: [{name: a, chart: ../charts/a}]\n" +
		origin + "helmfiles: [{path: sub.yaml}]\nrenderedvalues: {b: {enabled: true}}\nreleases: [{name: b, chart: ../charts/a, condition: b.enabled}]\n")
	testfiles.Must(t, err)
	testfiles.Equal(t, []model.Release{
		{Name: "a", Namespace: "default", Chart: "charts/a", Wait: model.WaitTrue},
		{Name: "b", Namespace: "default", Chart: "charts/a", Wait: model.WaitFalse, After: []int{0}},
	}, targets[0].Job.Releases)
	testfiles.Equal(t, nil, targets[0].Skipped)
}

func TestHelmfileTemplatesAreNeverRead(t *testing.T) {
	_, err := target.ReadFiles([]model.File{{Path: "helmfile.yaml.gotmpl", Data: []byte("releases: []")}}, deployer.Options{})
	testfiles.WantError(t, err, "never evaluated")
}
