package chart

import (
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// loadFromMain returns the files of a chart as the branch main has them, but for each Chart.yaml.
func loadFromMain(t *testing.T, path string) map[string]string {
	t.Helper()
	revision, err := workspace.New(testfiles.View(t)).FindRevision(t.Context(), "main")
	testfiles.Must(t, err)
	earlier, err := workspace.New(testfiles.View(t)).At(t.Context(), revision)
	testfiles.Must(t, err)
	defer earlier.Close()
	dependencies, _ := NewResolver(earlier, nil, NewCaches()).Dependencies(path)
	loaded, err := Load(earlier, path, model.Limits{}, dependencies...)
	testfiles.Must(t, err)
	texts := map[string]string{}
	for _, file := range loaded.Files {
		if !strings.HasSuffix(file.Path, chartFile) {
			texts[file.Path] = string(file.Data)
		}
	}
	return texts
}

func TestLoadFromARevision(t *testing.T) {
	testfiles.Enter(t, files{
		".gitattributes": "* export-ignore", ".gitignore": "*.tgz",
		"app/Chart.yaml":  chartYAML("app", "../lib") + "- {name: db, version: 1.0.0, repository: 'https://example.com'}\n",
		"app/values.yaml": "old app", "app/out": "-> ../../secret", "../secret": "secret",
		"app/charts/db-1.0.0.tgz": testfiles.Archive(t, files{"db/Chart.yaml": chartYAML("db"), "db/values.yaml": "borrowed"}),
		"app/charts/db-2.0.0.tgz": testfiles.Archive(t, files{"db/Chart.yaml": "{name: db, version: 2.0.0}", "db/values.yaml": "newer"}),
		"lib/Chart.yaml":          chartYAML("lib"), "lib/values.yaml": "-> ../common/values.yaml", "common/values.yaml": "old lib",
	})
	testfiles.Git(t, "init -b main", "add .", "commit -m one")
	testfiles.Write(t, files{"app/values.yaml": "new", "common/values.yaml": "new"})
	testfiles.Equal(t, map[string]string{
		"main:app/values.yaml": "old app", "main:lib/values.yaml": "old lib", "main:app/charts/db-1.0.0.tgz/db/values.yaml": "borrowed",
	}, loadFromMain(t, "app"))
}

func TestLoadAChartAtTheTopOfARevision(t *testing.T) {
	testfiles.Enter(t, files{"Chart.yaml": "name: old", "values.yaml": "old"})
	testfiles.Git(t, "init -b main", "add .", "commit -m one")
	testfiles.Equal(t, map[string]string{"main:values.yaml": "old"}, loadFromMain(t, "."))
}
