package kustomize_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/deployer/kustomize"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/workspace"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  colour: red\n  size: small\n"

func build(t *testing.T, files testfiles.Files) (kustomize.Built, error) {
	t.Helper()
	testfiles.Enter(t, files)
	return (&kustomize.Builder{Files: workspace.New(testfiles.View(t)), FileSize: 1 << 20}).Build("app", kustomize.Overlay{})
}

func TestNothingIsDownloaded(t *testing.T) {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	for _, entry := range []string{
		"components: [URL]", "bases: [URL.git//base]", "crds: [URL]", "configurations: [URL]", "patches: [{path: URL}]", "patchesStrategicMerge: [URL]",
		"patchesJson6902: [{path: URL, target: {kind: ConfigMap, name: settings}}]", "replacements: [{path: URL}]", "generators: [URL]", "transformers: [URL]",
		"configMapGenerator: [{name: c, files: [key=URL]}]", "secretGenerator: [{name: c, envs: [URL]}]",
		"transformers: ['{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, path: \"URL\"}']",
	} {
		t.Run(entry, func(t *testing.T) {
			built, err := build(t, testfiles.Files{"app/a.yaml": configMap, "app/kustomization.yaml": "resources: [a.yaml]\n" + strings.ReplaceAll(entry, "URL", server.URL+"/x")})
			testfiles.Must(t, err)
			if len(built.Unknown) != 1 || len(built.Resources) == 0 || requests.Load() > 0 {
				t.Errorf("left out %v, built %d objects and made %d requests", built.Unknown, len(built.Resources), requests.Load())
			}
		})
	}
}

func TestNothingOutsideTheRepositoryIsRead(t *testing.T) {
	for _, entry := range []string{
		"resources: [../../outside.yaml]", "resources: [link.yaml]", "patches: [{path: link.yaml}]",
		"configMapGenerator: [{name: c, files: [../../outside.yaml]}]", "secretGenerator: [{name: c, files: [../.git/config]}]",
	} {
		t.Run(entry, func(t *testing.T) {
			_, err := build(t, testfiles.Files{"../outside.yaml": configMap, ".git/config": "token", "app/link.yaml": "-> ../../outside.yaml", "app/kustomization.yaml": entry})
			testfiles.WantError(t, err, "outside the repository")
		})
	}
}

func TestAFolderWithoutAKustomization(t *testing.T) {
	named := func(name string) string { return strings.Replace(configMap, "settings", name, 1) }
	built, err := build(t, testfiles.Files{
		"app/a.yaml": testfiles.UTF16(named("top")), "app/deep/er/b.yml": named("deep"), "app/values.yaml": "size: 1", "app/.hidden/c.yaml": named("hidden"),
		"app/own/kustomization.yaml": "resources: [d.yaml]", "app/own/d.yaml": named("listed"), "app/own/e.yaml": named("unlisted"),
		".sourceignore": "/*\n!/app/\nskipped.yaml", "app/skipped.yaml": named("ignored"),
	})
	testfiles.Must(t, err)
	var texts []string
	for _, resource := range built.Resources {
		texts = append(texts, string(resource.Text))
	}
	testfiles.Holds(t, []string{"name: hidden", "name: top", "name: deep", "name: listed"}, texts)
	testfiles.Holds(t, []string{"app/values.yaml"}, built.Strays)
}

func TestEachFieldLeadsToTheLineThatWroteIt(t *testing.T) {
	built, err := build(t, testfiles.Files{
		"base/a.yaml": configMap, "base/kustomization.yaml": "resources: [a.yaml]",
		"app/kustomization.yaml": "resources: [../base]\nnamePrefix: x-\npatches: [{path: large.yaml}]",
		"app/large.yaml":         "# Larger here.\n" + strings.Replace(configMap, "colour: red\n  size: small", "size: large", 1),
	})
	testfiles.Must(t, err)
	made, err := yamlpos.Made(built.Resources[0].Text, built.Resources[0].Sources)
	testfiles.Must(t, err)
	for key, want := range map[string]model.Location{"colour": {File: "base/a.yaml", Line: 6}, "size": {File: "app/large.yaml", Line: 7}} {
		testfiles.Equal(t, want, made.File.Locate(yamlpos.Field(made.Root, "data", key).Line))
	}
}

func TestPostRender(t *testing.T) {
	object := func(name string) map[string]any {
		return map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": name}}
	}
	patch := "- patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, %s}'\n"
	texts, err := kustomize.PostRender([]map[string]any{object("gone"), object("changed")}, []model.File{{
		Path: "release.yaml", Data: fmt.Appendf(nil, "patches:\n"+patch+patch, "gone", "$patch: delete", "changed", "data: {a: b}"),
	}})
	testfiles.Must(t, err)
	if len(texts[0].Data) > 0 || !strings.Contains(string(texts[1].Data), "a: b") {
		t.Errorf("got %q and %q", texts[0].Data, texts[1].Data)
	}
}
