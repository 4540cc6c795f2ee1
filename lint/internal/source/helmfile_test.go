package source

import (
	"testing"

	"github.com/chartguard/chartguard/lint/internal/disk"
	"github.com/chartguard/chartguard/lint/internal/disk/disktest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

func TestHelmfile(t *testing.T) {
	with := func(head, more string) []string {
		return []string{head + "\nreleases:\n- name: a\n  chart: ./charts/a\n  " + more + "\n"}
	}
	runReleaseTests(t, map[string]releaseTest{
		"defaults":         {texts: with("", ""), releases: []string{"default/a charts/a wait=false jobs=false"}},
		"helmDefaults":     {texts: with("helmDefaults: {wait: true, waitForJobs: true}", ""), releases: []string{"wait=true jobs=true"}},
		"the release wins": {texts: with("helmDefaults: {wait: true}", "wait: false"), releases: []string{"wait=false"}},
		"atomic waits":     {texts: with("helmDefaults: {atomic: true}", "wait: false"), releases: []string{"wait=true"}},
		"legacy":           {texts: with("helmDefaults: {wait: true}", "trackMode: helm-legacy"), releases: []string{"wait=legacy"}},
		"layers":           {texts: with("helmDefaults: {wait: true}\nreleases: [{name: b, chart: charts/a}]\n---", ""), releases: []string{"/b charts/a wait=true", "/a charts/a wait=true jobs=false after=[]"}},
		"needs": {
			texts:    with("", "namespace: web\n  needs: [b, apps/b, context/db/b]\n- {name: b, chart: charts/a, namespace: web}\n- {name: b, chart: charts/a, namespace: apps}"),
			releases: []string{"web/b", "apps/b", "after=[0 1]"}, skipped: []string{"it needs db/b"},
		},
		"values": {
			texts:    with("", "values:\n  - env/*.yaml\n  - a: 1\n    b: 2\n  - c: 3\n  - x.yaml.gotmpl"),
			releases: []string{"env/prod.yaml+0(from: env) 0.yaml+6(a: 1 b: 2) 0.yaml+8(c: 3) set"}, skipped: []string{"without x.yaml.gotmpl"},
		},
		"settings": {
			texts:    with("", "set: [{name: a, value: 'x,y'}, {name: b, values: [1, 2]}, {name: f, file: env/prod.yaml}]\n  setString: [{name: s, value: 1}]"),
			releases: []string{`set=[a=x\,y b={1,2}] string=[s=1] f<from: env`},
		},
		"a missing file":   {texts: with("", "values: [absent.yaml]"), err: `0.yaml:3: release "a": absent.yaml`},
		"an optional file": {texts: with("", "values: [absent.yaml]\n  missingFileHandler: Warn"), releases: []string{"after=[] set"}},
		"a file outside":   {texts: with("", "set: [{name: f, file: ../secret.yaml}]"), err: "outside the repository"},
		"secrets":          {texts: with("", "secrets: [s.yaml]"), releases: []string{"partial=true"}, skipped: []string{"its secrets"}},
		"not installed":    {texts: with("", "installed: false"), skipped: []string{"not installed"}},
		"a condition":      {texts: with("", "condition: a.enabled"), skipped: []string{"helmfile build"}},
		"inherit":          {texts: with("", "inherit: [{template: t}]"), skipped: []string{"helmfile build"}},
		"nested files":     {texts: with("helmfiles: [other.yaml]", ""), releases: []string{"default/a"}, skipped: []string{"nested files"}},
		"bases":            {texts: with("bases: [base.yaml]", ""), err: "0.yaml:1: bases are not read"},
		"a template":       {texts: with("{{ if .Values.a }}\na: b", ""), err: "helmfile build"},
		"no releases":      {texts: []string{"releases: []"}, err: "holds no releases"},
		"remote charts": {
			texts:    []string{"repositories: [{name: r, url: 'https://example.com'}]\nreleases: [{name: a, chart: r/cache}, {name: b, chart: r/other}]"},
			releases: []string{"vendor/db"}, skipped: []string{`map "r/other"`},
		},
	})
}

func TestHelmfileBuildOutput(t *testing.T) {
	enterCharts(t)
	origin := "---\n#  Source: " + disk.Abs("env/prod.yaml") + "\n\nfilepath: prod.yaml\n"
	targets, err := readTexts(origin + "helmDefaults: {wait: true}\nreleases: [{name: a, chart: ../charts/a}]\n" +
		origin + "helmfiles: [{path: sub.yaml}]\nrenderedvalues: {b: {enabled: true}}\nreleases: [{name: b, chart: ../charts/a, condition: b.enabled}]\n")
	disktest.Must(t, err)
	equal(t, []model.Release{
		{Name: "a", Namespace: "default", Chart: "charts/a", Wait: model.WaitTrue},
		{Name: "b", Namespace: "default", Chart: "charts/a", Wait: model.WaitFalse, After: []int{0}},
	}, targets[0].Job.Releases)
	equal(t, nil, targets[0].Skipped)
}

func TestHelmfileTemplatesAreNeverRead(t *testing.T) {
	_, err := ReadFiles([]model.File{{Path: "helmfile.yaml.gotmpl", Data: []byte("releases: []")}}, Options{})
	disktest.WantError(t, err, "never evaluated")
}
