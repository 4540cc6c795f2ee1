//go:build proof && linux

package proof

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	goyaml "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/deployer/kustomize"
	"github.com/chartguard/chartguard/lint/internal/discover"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// objectSet holds objects by their kinds and names.
type objectSet map[string]map[string]any

func objectsIn(t *testing.T, texts ...[]byte) objectSet {
	t.Helper()
	objects := objectSet{}
	for _, text := range texts {
		for decoder := goyaml.NewDecoder(bytes.NewReader(text)); ; {
			var node goyaml.Node
			if decoder.Decode(&node) != nil {
				break
			}
			var object map[string]any
			one, err := goyaml.Marshal(&node)
			must(t, cmp.Or(err, yaml.Unmarshal(one, &object)))
			if metadata, hasName := object["metadata"].(map[string]any); hasName {
				id := fmt.Sprint(object["kind"], " ", metadata["namespace"], "/", metadata["name"])
				// Two groups may have a kind of one name.
				if object["kind"] != "Kustomization" {
					id += fmt.Sprint(" ", object["apiVersion"])
				}
				objects[id] = object
			}
		}
	}
	return objects
}

// withoutEmptyLines hides those that kustomize's printer adds to a folded text.
var withoutEmptyLines = gocmp.Comparer(func(a, b string) bool {
	return emptyLines.ReplaceAllString(a, "\n") == emptyLines.ReplaceAllString(b, "\n")
})

var emptyLines = regexp.MustCompile(`\n+`)

// output runs a program that gets neither a cluster nor the user's settings.
func output(t *testing.T, name string, arguments ...string) ([]byte, error) {
	t.Helper()
	command, log, home := exec.CommandContext(t.Context(), name, arguments...), &bytes.Buffer{}, t.TempDir()
	command.Env, command.Stderr = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "KUBECONFIG=" + filepath.Join(home, "none")}, log
	text, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, log)
	}
	return text, nil
}

// inEachRepository runs a test in each case of testdata/repositories.yaml or, if PROOF_REPOSITORIES is set, in each
// of the checkouts that it lists. The test returns how many builds it has compared.
func inEachRepository(t *testing.T, test func(t *testing.T) int) {
	t.Helper()
	text, err := os.ReadFile("testdata/repositories.yaml")
	must(t, err)
	var cases map[string]testfiles.Files
	must(t, yaml.Unmarshal(text, &cases))
	compared := 0
	for _, folder := range filepath.SplitList(os.Getenv("PROOF_REPOSITORIES")) {
		clear(cases)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Chdir(folder)
			compared += test(t)
		})
	}
	for name, files := range cases {
		t.Run(name, func(t *testing.T) {
			testfiles.Enter(t, files)
			compared += test(t)
		})
	}
	if t.Logf("compared %d builds", compared); compared == 0 {
		t.Error("nothing was compared")
	}
}

// TestKubectlKustomize holds that each kustomization builds to what kubectl builds, with the objects of its helmCharts.
func TestKubectlKustomize(t *testing.T) {
	inEachRepository(t, func(t *testing.T) (compared int) {
		t.Helper()
		builder := &kustomize.Builder{Files: workspace.New(model.View{}), FileSize: model.Limits{}.WithDefaults().FileSize}
		must(t, filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !kustomize.IsFileName(path) {
				return err
			}
			built, ownErr := builder.Build(filepath.Dir(path), kustomize.Overlay{})
			// Only what lies in the repository is built, so that kubectl downloads nothing.
			if len(built.Unknown) > 0 || slices.ContainsFunc(built.Charts, isRemoteChart) {
				return nil
			}
			text, err := output(t, "kubectl", "kustomize", "--load-restrictor=LoadRestrictionsNone", "--enable-helm", "--helm-command=helm3", filepath.Dir(path))
			// Flux builds a folder whose kustomization is empty.
			if err != nil && ownErr == nil && len(built.Resources) == 0 {
				return nil
			}
			if compared++; (err == nil) != (ownErr == nil) {
				t.Errorf("%s: kubectl says %v, and chartguard %v", path, err, ownErr)
			} else if diff := gocmp.Diff(objectsIn(t, text), objectsIn(t, textsOf(t, built)...), withoutEmptyLines); err == nil && diff != "" {
				t.Errorf("%s: -kubectl +chartguard:\n%s", path, diff)
			}
			return nil
		}))
		return compared
	})
}

func isRemoteChart(chart kustomize.Chart) bool {
	var entry struct{ Repo string }
	return chart.Entry.Root.Decode(&entry) != nil || entry.Repo != ""
}

// textsOf returns the objects of a build, and what it makes of those that Helm renders for its charts.
func textsOf(t *testing.T, built kustomize.Built) (texts [][]byte) {
	t.Helper()
	for _, resource := range built.Resources {
		texts = append(texts, resource.Text)
	}
	for _, chart := range built.Charts {
		var entry struct{ Name string }
		must(t, chart.Entry.Root.Decode(&entry))
		rendered, err := output(t, "helm3", "template", "release-name", filepath.Join(chart.Home, entry.Name))
		must(t, err)
		var objects []map[string]any
		for _, object := range objectsIn(t, rendered) {
			objects = append(objects, object)
		}
		patched, err := kustomize.PostRender(objects, chart.PostRenderers)
		must(t, err)
		for _, file := range patched {
			texts = append(texts, file.Data)
		}
	}
	return texts
}

// TestFluxBuild holds that each Kustomization applies what `flux build kustomization` prints.
func TestFluxBuild(t *testing.T) {
	inEachRepository(t, func(t *testing.T) (compared int) {
		t.Helper()
		found := discover.Run(t.Context(), discover.Request{Folders: []string{"."}, Namespace: "default", Limits: model.Limits{}.WithDefaults()}, func(string) {})
		seen := map[string]bool{}
		for _, stack := range found.Stacks {
			all, byOwner := objectSet{}, map[string][][]byte{}
			for _, release := range stack.Releases {
				for i := 0; i < len(release.Manifests) && len(release.Owners) > 0; i++ {
					owner := release.Owners[len(release.Owners)-1].ID
					byOwner[owner] = append(byOwner[owner], release.Manifests[i].Data)
					for id, object := range objectsIn(t, release.Manifests[i].Data) {
						all[id] = object
					}
				}
			}
			for owner, texts := range byOwner {
				// A part that is remote would be downloaded.
				isPartial := slices.ContainsFunc(stack.Visibility.BlindSpots, func(spot deployer.BlindSpot) bool { return strings.Contains(spot.Title, `"`+filepath.Base(owner)+`"`) })
				if key := fmt.Sprint(all[owner]); strings.HasPrefix(owner, "Kustomization ") && all[owner] != nil && !isPartial && !seen[key] {
					seen[key], compared = true, compared+compareWithFlux(t, all[owner], objectsIn(t, texts...))
				}
			}
		}
		return compared
	})
}

// compareWithFlux returns 1 if flux can build a Kustomization without a cluster, and else 0.
func compareWithFlux(t *testing.T, kustomization map[string]any, own objectSet) int {
	t.Helper()
	field := func(keys ...string) any {
		value, _ := model.Path(keys).Lookup(kustomization)
		return value
	}
	folder, _ := field("spec", "path").(string)
	if _, err := os.Stat("./" + folder); err != nil {
		return 0
	}
	// Without a cluster flux has no variables from other objects, so the texts that use any are not compared.
	hasOtherVariables := field("spec", "postBuild", "substituteFrom") != nil
	if kustomization = model.CopyMap(kustomization); hasOtherVariables {
		delete(kustomization["spec"].(map[string]any), "postBuild")
	}
	text, err := yaml.Marshal(kustomization)
	file := filepath.Join(t.TempDir(), "kustomization.yaml")
	must(t, cmp.Or(err, os.WriteFile(file, text, 0o600)))
	name := fmt.Sprint(field("metadata", "name"))
	text, err = output(t, "flux", "build", "kustomization", name, "--namespace", fmt.Sprint(field("metadata", "namespace")), "--dry-run", "--path", "./"+folder, "--kustomization-file", file)
	if err != nil {
		t.Errorf("%s: chartguard builds it, and flux says %v", name, err)
		return 1
	}
	built := objectsIn(t, text)
	for id, object := range built {
		metadata := object["metadata"].(map[string]any)
		labels := metadata["labels"].(map[string]any)
		delete(labels, "kustomize.toolkit.fluxcd.io/name")
		if delete(labels, "kustomize.toolkit.fluxcd.io/namespace"); len(labels) == 0 {
			delete(metadata, "labels")
		}
		// flux masks what SOPS has encrypted.
		if hasOtherVariables && strings.Contains(fmt.Sprint(object), "$") || own[id]["sops"] != nil || object["kind"] == "Secret" && strings.Contains(fmt.Sprint(object), "KipTT1BT") {
			delete(built, id)
			delete(own, id)
		}
	}
	// An object whose name has such a variable has another here.
	if hasOtherVariables && bytes.Contains(text, []byte("${")) {
		maps.DeleteFunc(own, func(id string, _ map[string]any) bool { return built[id] == nil })
	}
	if diff := gocmp.Diff(built, own, withoutEmptyLines); diff != "" {
		t.Errorf("%s: -flux +chartguard:\n%s", name, diff)
	}
	return 1
}
