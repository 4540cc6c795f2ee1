package run

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/check"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestAJobsResultDoesNotDependOnTheJobsBeforeIt(t *testing.T) {
	// The emulator's .Files has a type of its own, so Helm's engine disagrees with it if odd is set.
	const template = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}{{ if and .Values.odd (eq (typeOf .Files) \"engine.files\") }}-Bad{{ end }}\n"
	release := func(name, chart string, isOdd bool) string {
		return fmt.Sprintf("---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: %s, namespace: web}\n"+
			"spec:\n  chart: {spec: {chart: %s, sourceRef: {kind: GitRepository, name: own}}}\n  values: {odd: %t}\n", name, chart, isOdd)
	}
	for _, isOdd := range [][2]bool{{true, false}, {false, true}, {true, true}} {
		t.Run(fmt.Sprint(isOdd), func(t *testing.T) {
			files := testfiles.Files{"c/Chart.yaml": testfiles.Chart("c"), "c/templates/a.yaml": template, "d/Chart.yaml": testfiles.Chart("d"), "d/templates/a.yaml": template}
			for i, cluster := range []string{"one", "two"} {
				files["clusters/"+cluster+"/all.yaml"] = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: root, namespace: web}\n" +
					"spec: {interval: 1m, prune: true, path: clusters/" + cluster + ", sourceRef: {kind: GitRepository, name: own}}\n" +
					release("shop", "c", isOdd[i]) + release("shared", "d", false)
			}
			testfiles.Enter(t, files)
			jobs := slices.DeleteFunc(recordedJobs(t, target.Request{}), func(job model.Job) bool { return !job.Stack })
			testfiles.Equal(t, 2, len(jobs))
			together, alone := check.Jobs(t.Context(), jobs, func(string) {})[1], check.Jobs(t.Context(), jobs[1:], func(string) {})[0]
			testfiles.Equal(t, alone.Skipped, together.Skipped)
			testfiles.Equal(t, alone.Findings, together.Findings)
		})
	}
}
