// Package deployertest reads deployers' files as a run does, for the tests of each reader.
package deployertest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// EnterCharts makes a repository with the charts that the releases of these tests name.
func EnterCharts(t *testing.T) {
	t.Helper()
	testfiles.Enter(t, testfiles.Files{
		"charts/a/Chart.yaml": "", "charts/a/values.yaml": "", "charts/a/prod.yaml": "from: chart",
		"vendor/db/Chart.yaml": "", "env/prod.yaml": "from: env", "../secret.yaml": "",
	})
}

// ReadTexts reads each text as a file: 0.yaml, 1.yaml and so on.
func ReadTexts(texts ...string) ([]target.Target, error) {
	var given []model.File
	for i, text := range texts {
		given = append(given, model.File{Path: fmt.Sprintf("%d.yaml", i), Data: []byte(text)})
	}
	local := map[string]string{"repo/db@1.0.0": "vendor/db", "https://example.com/cache": "vendor/db"}
	return target.ReadFiles(given, deployer.Options{Files: workspace.Disk, Charts: chart.NewResolver(workspace.Disk, local, chart.NewCaches()), Namespace: "default", FileSize: 1000})
}

// Case gives files, and what is wanted of their stacks.
type Case struct {
	Texts []string
	// Releases holds a part of what describe says of each release, and Skipped a part of each reason.
	Releases, Skipped []string
	// Plain, if set, holds the path of each file whose other objects are applied as they are.
	Plain []string
	Err   string
}

func describe(job model.Job, r model.Release) string {
	text := fmt.Sprintf("%s: %s/%s %s wait=%s jobs=%t after=%v", job.Name, r.Namespace, r.Name, r.Chart, r.Wait, r.WaitForJobs, r.After)
	for _, file := range r.Values.Files {
		place := fmt.Sprint(file.LineOffset)
		if file.Synthetic {
			place = "?"
		}
		text += fmt.Sprintf(" %s+%s(%s)", file.Path, place, strings.Join(strings.Fields(string(file.Data)), " "))
	}
	text += fmt.Sprintf(" set=%v string=%v", r.Values.Set, r.Values.SetString)
	for _, argument := range r.Values.SetFile {
		key, label, _ := strings.Cut(argument, "=")
		text += fmt.Sprintf(" %s<%s", key, r.Values.FileContents[label])
	}
	return text + fmt.Sprintf(" partial=%t deployer=%s", r.PartialValues, r.Deployer)
}

// Run reads the files of each case, and compares the outcome.
func Run(t *testing.T, tests map[string]Case) {
	t.Helper()
	EnterCharts(t)
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			targets, err := ReadTexts(test.Texts...)
			if test.Err != "" {
				testfiles.WantError(t, err, test.Err)
				return
			}
			testfiles.Must(t, err)
			var releases, plain, skipped []string
			for _, target := range targets {
				for _, release := range target.Job.Releases {
					if release.Deployer != model.Kubectl {
						releases = append(releases, describe(target.Job, release))
					} else {
						plain = append(plain, release.Manifests.Path)
					}
				}
				for _, item := range target.Skipped {
					skipped = append(skipped, item.Reason)
				}
			}
			testfiles.Holds(t, test.Releases, releases)
			testfiles.Holds(t, test.Skipped, skipped)
			if test.Plain != nil {
				testfiles.Holds(t, test.Plain, slices.Compact(plain))
			}
		})
	}
}

// FluxRelease returns a HelmRelease of charts/a. more goes into its spec, from line 7.
func FluxRelease(name, more string) string {
	return "---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: " + name + ", namespace: apps}\nspec:\n" +
		"  chart: {spec: {chart: ./charts/a, sourceRef: {kind: GitRepository, name: repo}}}\n  " + strings.ReplaceAll(more, "\n", "\n  ") + "\n"
}

// ArgoApplication returns an Application in a sync wave, with the fields of its source.
func ArgoApplication(name, wave, source string) string {
	return "---\napiVersion: argoproj.io/v1alpha1\nkind: Application\n" +
		"metadata: {name: " + name + ", annotations: {argocd.argoproj.io/sync-wave: '" + wave + "'}}\n" +
		"spec:\n  destination: {name: in-cluster, namespace: apps}\n  source: {" + source + "}\n"
}
