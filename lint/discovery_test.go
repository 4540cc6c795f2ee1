package lint

import (
	"fmt"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestAChartOfSeveralClustersCountsOnce(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, testfiles.Files{
		"c/Chart.yaml": chartFile, "c/templates/a.yaml": proxy, "base/a.yaml": helmRelease("a", "c", ""), "base/b.yaml": fmt.Sprintf(configMap, "a", "b"),
		"prod/all.yaml": fluxKustomization("base", "path: base"), "test/all.yaml": fluxKustomization("base", "path: base"),
	})
	report, err := runIn(t, Request{})
	testfiles.Must(t, err)
	want(t, []int{report.Summary.Charts, report.Summary.ReleasesChecked}, "[1 2]")
}

func TestAPathOfAnotherRepositoryIsNotTakenFromThisOne(t *testing.T) {
	t.Parallel()
	const own, other = "repoURL: 'https://example.com/ops.git'", "repoURL: 'https://example.com/shop'"
	for source, reason := range map[string]string{
		"source: {" + other + ", path: c}": `its chart at "c" counts as another repository's, since no git remote`,
		"sources: [{" + own + ", path: c, helm: {valueFiles: [$v/prod.yaml]}}, {" + other + ", ref: v}]": "$v/prod.yaml, which is not in this repository",
	} {
		t.Run(reason, func(t *testing.T) {
			change(t, testfiles.Files{
				"c/Chart.yaml": chartFile, "c/templates/a.yaml": proxy, "prod.yaml": "{}",
				"a.yaml": application("a", "source: {"+own+", path: c}") + "---\n" + application("b", source),
			}, nil)
			testfiles.Git(t, "remote add origin https://example.com/ops")
			report, err := runIn(t, Request{})
			testfiles.Must(t, err)
			wantSkipped(t, report, reason)
		})
	}
}

func TestAChartDeclaresReleasesForTheClusterThatIsAskedFor(t *testing.T) {
	t.Parallel()
	const condition = `{{ if and (.Capabilities.APIVersions.Has "example.com/v1") (eq .Capabilities.KubeVersion.Minor "30") }}`
	const source = "source: {repoURL: ops, path: %s}"
	testfiles.Make(t, testfiles.Files{
		"c/Chart.yaml": chartFile, "apps/Chart.yaml": chartFile, "root.yaml": application("root", fmt.Sprintf(source, "apps")),
		"apps/templates/a.yaml": condition + "\n" + application("child", fmt.Sprintf(source, "c")) + "{{ end }}",
	})
	for releases, request := range map[int]Request{1: {}, 2: {KubeVersion: "1.30", APIVersions: []string{"example.com/v1"}}} {
		report, err := runIn(t, request)
		testfiles.Must(t, err)
		testfiles.Equal(t, releases, report.Summary.Releases)
	}
}

func TestAChangeDoesNotPassIfTheReleasesOfItsBaseCannotBeRead(t *testing.T) {
	t.Parallel()
	change(t, testfiles.Files{".chartguard.yaml": "files: [a.yaml]", "a.yaml": helmRelease("a", "c", "bad: [")}, testfiles.Files{".chartguard.yaml": "", "a.yaml": ""})
	got, report := judgeChange(t, Request{})
	want(t, got, "incomplete")
	wantSkipped(t, report, "may remove were not checked")
}
