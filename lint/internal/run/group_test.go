package run

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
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

func TestEditingOneClustersValuesLeavesTheOthersResultsStored(t *testing.T) {
	const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: "
	for template, want := range map[string]int{
		`{{ .Values.a | quote }}`:                                  1,
		`{{ .Files.Get "values-one.yaml" | quote }}`:               2,
		`{{ .Files.Get (print "values-" "one" ".yaml") | quote }}`: 2,
		`{{ tpl .Values.a . | quote }}`:                            2,
	} {
		t.Run(template, func(t *testing.T) {
			files := testfiles.Files{"c/Chart.yaml": testfiles.Chart("c"), "c/templates/a.yaml": configMap + template, "c/values-one.yaml": "a: one", "c/values-two.yaml": "a: two"}
			if strings.Contains(template, "tpl") {
				files["c/values-two.yaml"] = `a: '{{ .Files.Get "values-one.yaml" }}'`
			}
			for _, cluster := range []string{"one", "two"} {
				files["clusters/"+cluster+"/all.yaml"] = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: root, namespace: web}\n" +
					"spec: {interval: 1m, prune: true, path: clusters/" + cluster + ", sourceRef: {kind: GitRepository, name: own}}\n" +
					"---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: shop, namespace: web}\n" +
					"spec:\n  chart: {spec: {chart: c, valuesFiles: [c/values-" + cluster + ".yaml], sourceRef: {kind: GitRepository, name: own}}}\n"
			}
			testfiles.Enter(t, files)
			t.Setenv("CHARTGUARD_CACHE", t.TempDir())
			testfiles.Equal(t, 2, clustersChecked(t))
			testfiles.Equal(t, 0, clustersChecked(t))
			testfiles.Write(t, testfiles.Files{"c/values-one.yaml": "a: edited"})
			testfiles.Equal(t, want, clustersChecked(t))
		})
	}
}

// jobsIn returns those of a task that a worker is handed.
func jobsIn(t *testing.T, encoded []byte) []model.Job {
	t.Helper()
	var handed task
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&handed); err != nil {
		t.Error(err)
	}
	return handed.Jobs
}

// clustersChecked counts the clusters for which a run has no stored result.
func clustersChecked(t *testing.T) int {
	t.Helper()
	var count atomic.Int64
	_, err := Lint(t.Context(), target.Request{}, Options{StoresResults: true, Worker: func(ctx context.Context, encoded []byte, _ model.Limits) ([]byte, error) {
		count.Add(int64(len(slices.DeleteFunc(jobsIn(t, encoded), func(job model.Job) bool { return !job.Stack }))))
		return Work(ctx, encoded, func(string) {})
	}})
	testfiles.Must(t, err)
	return int(count.Load())
}
