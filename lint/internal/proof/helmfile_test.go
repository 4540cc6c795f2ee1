//go:build proof && linux

package proof

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/discover"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// TestHelmfile holds that each environment of some state files gets the releases and values that helmfile renders.
// Each case is a map of files, beside a chart that prints its values.
func TestHelmfile(t *testing.T) {
	for name, files := range casesIn(t, "testdata/helmfiles.yaml") {
		t.Run(name, func(t *testing.T) {
			testfiles.Enter(t, files)
			testfiles.Write(t, testfiles.Files{
				"echo/Chart.yaml":          testfiles.Chart("echo"),
				"echo/templates/echo.yaml": `{{ dict "apiVersion" "v1" "kind" "Echo" "release" (print .Release.Namespace "/" .Release.Name) "values" .Values | toJson }}`,
			})
			found := discover.Run(t.Context(), discover.Request{Folders: []string{"."}, Namespace: "default", Limits: model.Limits{}.WithDefaults()}, func(string) {})
			if found.Failure != "" || len(found.Stacks) == 0 {
				t.Fatalf("found %d stacks: %s", len(found.Stacks), found.Failure)
			}
			for _, stack := range found.Stacks {
				read := map[string]map[string]any{}
				for _, release := range stack.Releases {
					read[release.Namespace+"/"+release.Name] = givenValues(t, release)
				}
				if diff := cmp.Diff(renderedByHelmfile(t, stack.Cluster), read); diff != "" || len(stack.Flaws) > 0 {
					t.Errorf("%s: flaws %v; -helmfile +chartguard:\n%s", stack.Name, stack.Flaws, diff)
				}
			}
		})
	}
}

// casesIn returns the files of each case in a file of cases, by the case's name.
func casesIn(t *testing.T, name string) (cases map[string]testfiles.Files) {
	t.Helper()
	text, err := os.ReadFile(name)
	must(t, err)
	must(t, yaml.Unmarshal(text, &cases))
	return cases
}

// givenValues returns a release's values with the types that they have in JSON.
func givenValues(t *testing.T, release model.Release) (given map[string]any) {
	t.Helper()
	overrides, err := values.New(release.Values)
	must(t, err)
	merged, _, fault := overrides.Merge(helmver.Newest(3))
	if fault != nil {
		t.Fatal(fault)
	}
	text, err := json.Marshal(merged)
	must(t, err)
	must(t, json.Unmarshal(text, &given))
	return given
}

func renderedByHelmfile(t *testing.T, environment string) map[string]map[string]any {
	t.Helper()
	command := exec.CommandContext(t.Context(), "helmfile", "--helm-binary", "helm3", "template", "--skip-deps")
	if environment != "" {
		command.Args = append(command.Args, "--environment", environment)
	}
	var log bytes.Buffer
	home := t.TempDir()
	command.Env, command.Stderr = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "KUBECONFIG=" + filepath.Join(home, "none")}, &log
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &log)
	}
	rendered := map[string]map[string]any{}
	for line := range strings.Lines(string(output)) {
		var echo struct {
			Release string
			Values  map[string]any
		}
		if json.Unmarshal([]byte(line), &echo) == nil {
			rendered[echo.Release] = echo.Values
		}
	}
	return rendered
}
