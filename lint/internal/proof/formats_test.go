//go:build proof && linux

package proof

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/deployer/deployertest"
	"github.com/chartguard/chartguard/lint/internal/discover"
)

// The modules whose Go types cannot be linked, since they need a newer Go or replace their dependencies.
const (
	argoModule     = "github.com/argoproj/argo-cd/v3@v3.6.2"
	operatorModule = "github.com/controlplaneio-fluxcd/flux-operator@v0.59.0"
	helmfileModule = "github.com/helmfile/helmfile@v1.8.0"
)

// sourceOf downloads a module, and returns its folder.
func sourceOf(t *testing.T, module string) string {
	t.Helper()
	cache, err := exec.CommandContext(t.Context(), "go", "env", "GOMODCACHE").Output()
	must(t, err)
	command, folder := exec.CommandContext(t.Context(), "go", "mod", "download", module), filepath.Join(strings.TrimSpace(string(cache)), module)
	command.Dir = t.TempDir()
	// The command unpacks a module that needs a newer Go too, and then fails.
	log, _ := command.CombinedOutput()
	if _, err := os.Stat(folder); err != nil {
		t.Fatalf("cannot download %s: %s", module, log)
	}
	return folder
}

func formatOf(t *testing.T, name string) *deployer.Format {
	t.Helper()
	formats := discover.Formats()
	at := slices.IndexFunc(formats, func(format *deployer.Format) bool { return format.Name+format.Kind.Name == name })
	if at < 0 {
		t.Fatalf("no format is called %s", name)
	}
	return formats[at]
}

func fieldsOfSchema(schema apiextensionsv1.JSONSchemaProps) (paths []string) {
	if schema.Items != nil {
		return fieldsOfSchema(*schema.Items.Schema)
	}
	for name, property := range schema.Properties {
		inner := fieldsOfSchema(property)
		if len(inner) == 0 {
			paths = append(paths, name)
		}
		for _, path := range inner {
			paths = append(paths, name+"."+path)
		}
	}
	return paths
}

func TestFormatsListAllFieldsOfTheCRDs(t *testing.T) {
	argo := filepath.Join(sourceOf(t, argoModule), "manifests/crds")
	operator := filepath.Join(sourceOf(t, operatorModule), "config/crd/bases/fluxcd.controlplane.io_")
	for kind, file := range map[string]string{
		"Application": argo + "/application-crd.yaml", "ApplicationSet": argo + "/applicationset-crd.yaml", "AppProject": argo + "/appproject-crd.yaml",
		"ResourceSet": operator + "resourcesets.yaml", "FluxInstance": operator + "fluxinstances.yaml",
	} {
		text, err := os.ReadFile(file)
		must(t, err)
		var crd apiextensionsv1.CustomResourceDefinition
		must(t, yaml.Unmarshal(text, &crd))
		deployertest.CompareFormat(t, formatOf(t, kind), fieldsOfSchema(crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]))
	}
}

// found returns the first group of each match of a pattern in some files.
func found(t *testing.T, pattern string, files ...string) (names []string) {
	t.Helper()
	for _, file := range files {
		text, err := os.ReadFile(file)
		must(t, err)
		for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(text, -1) {
			names = append(names, string(match[1]))
		}
	}
	return names
}

func TestFormatsListAllKeysOfHelmfile(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(sourceOf(t, helmfileModule), "pkg/state/*.go"))
	must(t, err)
	keysOf := func(prefix, goType string) (keys []string) {
		for _, body := range found(t, `(?s)\ntype `+goType+` struct \{(.*?)\n\}`, files...) {
			for _, match := range regexp.MustCompile(`yaml:"(\w+)`).FindAllStringSubmatch(body, -1) {
				keys = append(keys, prefix+match[1])
			}
		}
		return keys
	}
	// These have no tag, or are read by hand.
	untagged := []string{"filepath", "renderedvalues", "helmfiles.values"}
	state := slices.Concat(untagged, keysOf("", "ReleaseSetSpec"), keysOf("helmDefaults.", "HelmSpec"), keysOf("repositories.", "RepositorySpec"), keysOf("helmfiles.", "SubHelmfileSpec"))
	release := slices.Concat(keysOf("", "ReleaseSpec"), keysOf("inherit.", "Inherit"))
	for list := range strings.FieldsSeq("set. setString. setTemplate.") {
		release = append(release, keysOf(list, "SetValue")...)
	}
	deployertest.CompareFormat(t, formatOf(t, "helmfile's state"), state)
	deployertest.CompareFormat(t, formatOf(t, "helmfile's releases"), release)
	deployertest.CompareFormat(t, formatOf(t, "helmfile's environments"), keysOf("", "EnvironmentSpec"))
}

func TestFormatsListAllAnnotationsOfArgoCD(t *testing.T) {
	argo := sourceOf(t, argoModule)
	listed := formatOf(t, "Argo CD's annotations").Fields()
	for _, name := range found(t, `"argocd\.argoproj\.io/([\w-]+)"`, argo+"/common/common.go", argo+"/pkg/apis/application/v1alpha1/application_annotations.go") {
		if !slices.Contains(listed, name) {
			t.Errorf("the annotation %s is in none of the lists", name)
		}
	}
	listed = formatOf(t, "Argo CD's sync options").Fields()
	for _, name := range found(t, `HasOption\("(\w+)=`, argo+"/controller/sync.go") {
		if !slices.Contains(listed, name) {
			t.Errorf("the sync option %s is in none of the lists", name)
		}
	}
}
