// Package deployertest reads deployers' files as a run does, for the tests of each reader.
package deployertest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/discover"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// EnterCharts makes a repository with the charts that the releases of these tests name.
func EnterCharts(t *testing.T) {
	t.Helper()
	testfiles.Enter(t, testfiles.Files{
		".chartguard.yaml":    "localCharts: {repo/db@1.0.0: vendor/db, 'https://example.com/cache': vendor/db}",
		"charts/a/Chart.yaml": testfiles.Chart("a"), "charts/a/values.yaml": "", "charts/a/prod.yaml": "from: chart",
		"vendor/db/Chart.yaml": testfiles.Chart("db"), "env/prod.yaml": "from: env", "../secret.yaml": "",
	})
}

// ReadTexts saves each text as a file, 0.yaml, 1.yaml and so on, and names those. With none, it searches the folder.
func ReadTexts(t *testing.T, texts ...string) ([]target.Target, error) {
	t.Helper()
	var request target.Request
	for i, text := range texts {
		request.Paths = append(request.Paths, fmt.Sprintf("%d.yaml", i))
		testfiles.Write(t, testfiles.Files{request.Paths[i]: text})
	}
	selector, err := target.New(t.Context(), request, model.TaskLint)
	testfiles.Must(t, err)
	selector.Discover = func(search discover.Request) discover.Found {
		return discover.Run(t.Context(), search, func(string) {})
	}
	targets, err := selector.Named()
	if len(targets) > 0 {
		// Most cases share files that only some of them deploy.
		isUndeployed := func(line model.Skipped) bool { return line.Code == model.SkipNotDeployed }
		targets[0].Skipped = append(targets[0].Skipped, slices.DeleteFunc(selector.PassedOver, isUndeployed)...)
	}
	return targets, err
}

// Case gives files, and what is wanted of their stacks.
type Case struct {
	// Texts are named on the command line, and Files only lie in the repository.
	Texts []string
	Files testfiles.Files
	// Releases holds a part of what describe says of each release, Skipped a part of each reason, and Flaws of each flaw.
	Releases, Skipped, Flaws []string
	// Plain, if set, holds the path of each file whose other objects are applied as they are.
	Plain []string
	Err   string
}

func describe(job model.Job, r model.Release) string {
	var after []string
	for _, index := range r.After {
		if earlier := job.Releases[index]; !earlier.IsPlain() {
			after = append(after, earlier.Name)
		}
	}
	text := fmt.Sprintf("%s: %s/%s %s wait=%s jobs=%t after=%v", job.Name, r.Namespace, r.Name, r.Chart, r.Wait, r.WaitForJobs, after)
	for _, file := range r.Values.Files {
		at := file.Locate(1)
		text += fmt.Sprintf(" %s:%d(%s)", at.File, at.Line, strings.Join(strings.Fields(string(file.Data)), " "))
	}
	text += fmt.Sprintf(" set=%v string=%v", r.Values.Set, r.Values.SetString)
	for _, argument := range r.Values.SetFile {
		key, label, _ := strings.Cut(argument, "=")
		text += fmt.Sprintf(" %s<%s", key, r.Values.FileContents[label])
	}
	return text + fmt.Sprintf(" partial=%t cluster=%s running=%t %+v", r.PartialValues, job.ClusterName, r.Bootstrapped, r.Method)
}

// Run reads the files of each case, and compares the outcome.
func Run(t *testing.T, tests map[string]Case) {
	t.Helper()
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			EnterCharts(t)
			testfiles.Write(t, test.Files)
			targets, err := ReadTexts(t, test.Texts...)
			if test.Err != "" {
				testfiles.WantError(t, err, test.Err)
				return
			}
			testfiles.Must(t, err)
			var releases, plain, skipped, flaws []string
			for _, target := range targets {
				for _, release := range target.Job.Releases {
					for _, file := range release.Manifests {
						plain = append(plain, file.Path)
					}
					if target.Job.Stack && !release.IsPlain() {
						releases = append(releases, describe(target.Job, release))
					}
				}
				for _, flaw := range target.Job.Flaws {
					flaws = append(flaws, fmt.Sprintf("%s:%d: %s: %s %v", flaw.At.File, flaw.At.Line, flaw.Kind, flaw.Cause, flaw.Names))
				}
				for _, item := range target.Skipped {
					skipped = append(skipped, item.Reason)
				}
			}
			testfiles.Holds(t, test.Releases, releases)
			testfiles.Holds(t, test.Skipped, skipped)
			testfiles.Holds(t, test.Flaws, flaws)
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

// FluxKustomization returns a Kustomization of a folder of this repository. more goes into its spec, from line 8.
func FluxKustomization(name, path, more string) string {
	return "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: " + name + ", namespace: flux-system}\nspec:\n" +
		"  sourceRef: {kind: GitRepository, name: flux-system}\n  path: " + path + "\n  " + strings.ReplaceAll(more, "\n", "\n  ") + "\n"
}
