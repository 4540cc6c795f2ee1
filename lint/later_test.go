package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func settingsMap(data string) string { return object("v1", "ConfigMap", "settings", "data: "+data) }

// upgradeWith checks the upgrade between two charts under some flags, and returns each finding as "severity rule".
func upgradeWith(t *testing.T, old, now testfiles.Files, flags ...HelmFlag) string {
	t.Helper()
	request := Request{Explore: new(false), Paths: []string{"new"}, UpgradeFrom: "old", HelmFlags: map[HelmFlag]bool{}}
	all := testfiles.Files{"old/Chart.yaml": chartFile, "new/Chart.yaml": chartFile}
	for folder, files := range map[string]testfiles.Files{"old/": old, "new/": now} {
		for name, text := range files {
			all[folder+name] = text
		}
	}
	testfiles.Make(t, all)
	for _, flag := range flags {
		request.HelmFlags[flag] = true
	}
	report, err := runIn(t, request)
	testfiles.Must(t, err)
	var found []string
	for _, finding := range report.Findings {
		found = append(found, fmt.Sprint(finding.Severity, " ", finding.Rule))
	}
	return strings.Join(found, ", ")
}

func TestReusedValuesLackTheDefaultsOfANewVersion(t *testing.T) {
	old := testfiles.Files{"templates/a.yaml": settingsMap("{mode: fast}")}
	now := testfiles.Files{"templates/a.yaml": settingsMap("{mode: {{ .Values.sync.mode }} }"), "values.yaml": "sync: {mode: fast}"}
	want(t, upgradeWith(t, old, now), "")
	want(t, upgradeWith(t, old, now, ResetThenReuseValues), "")
	want(t, upgradeWith(t, old, now, ReuseValues, ResetValues), "")
	want(t, upgradeWith(t, old, now, ReuseValues), "error render/template")
}

func TestARollbackRunsTheHooksOfTheRevisionThatItReturnsTo(t *testing.T) {
	hook := fmt.Sprintf(hookJob, "pre-rollback", "envFrom: [{configMapRef: {name: settings}}]")
	old := testfiles.Files{"templates/a.yaml": settingsMap("{mode: fast}") + hook}
	want(t, upgradeWith(t, old, old), "")
	renamed := testfiles.Files{"templates/a.yaml": strings.ReplaceAll(old["templates/a.yaml"], "settings", "options")}
	if found := upgradeWith(t, old, renamed); !strings.HasPrefix(found, "warning wait/") {
		t.Errorf("got %q, want a warning that the hook lacks its ConfigMap", found)
	}
	want(t, upgradeWith(t, old, renamed, NoHooks), "")
}

func TestAnAccountThatOnlyAnUninstallUsesIsNotUnused(t *testing.T) {
	hook := strings.Replace(fmt.Sprintf(hookJob, "pre-delete", "tty: false"), "restartPolicy:", "serviceAccountName: web\n      restartPolicy:", 1)
	web := object("v1", "ServiceAccount", "web", "") + object("apps/v1", "Deployment", "web",
		"spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}}")
	for template, count := range map[string]int{web: 1, web + hook: 0} {
		testfiles.Equal(t, count, len(lintChart(t, testfiles.Files{"templates/a.yaml": template}, Request{OnlyRules: []string{"name/unused-account"}}).Findings))
	}
}

func TestTheLastRevisionMayHaveARemovedAPI(t *testing.T) {
	budget := func(version string) testfiles.Files {
		return testfiles.Files{"templates/a.yaml": object(version, "PodDisruptionBudget", "web", "spec: {maxUnavailable: 1}")}
	}
	want(t, upgradeWith(t, budget("policy/v1beta1"), budget("policy/v1")), "note api/not-served")
	want(t, upgradeWith(t, budget("policy/v1"), budget("policy/v1")), "")
}

func TestACRDThatOnlyHelm2WouldInstallIsMissing(t *testing.T) {
	const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com, annotations: {%s}}}`
	files := testfiles.Files{"templates/a.yaml": fmt.Sprintf(crd, "helm.sh/hook: crd-install")}
	request := Request{OnlyRules: []string{"wait/unknown-hook"}}
	testfiles.Equal(t, 1, len(lintChart(t, files, request).Findings))
	files["crds/a.yaml"] = fmt.Sprintf(crd, "")
	testfiles.Equal(t, 0, len(lintChart(t, files, request).Findings))
}
