package source

import (
	"os"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/disk"
	"github.com/chartguard/chartguard/lint/internal/disk/disktest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

func displayAll(paths []string) (names []string) {
	for _, path := range paths {
		names = append(names, disk.Display(path))
	}
	return names
}

func TestChangedListsOnlyOurSide(t *testing.T) {
	disktest.Enter(t, files{"edited": "", "moved": "text", "theirs": "", ".gitignore": "built"})
	disktest.Git(t, "init -b main", "add .", "commit -m one", "branch ours")
	disktest.Write(t, files{"theirs": "new"})
	disktest.Git(t, "commit -am two", "checkout ours", "mv moved renamed", "commit -m three")
	disktest.Write(t, files{"edited": "new", "sub/né w": "", "built": ""})
	t.Chdir("sub")

	revision, err := OpenRevision(t.Context(), "main", model.Limits{})
	disktest.Must(t, err)
	changed, err := revision.Changed(t.Context())
	disktest.Must(t, err)
	equal(t, []string{"../edited", "../moved", "../renamed", "né w"}, displayAll(changed))

	for _, name := range []string{"absent", "--output=x"} {
		_, err = OpenRevision(t.Context(), name, model.Limits{})
		disktest.WantError(t, err, "git knows no revision")
	}
}

func TestExport(t *testing.T) {
	disktest.Enter(t, files{
		".gitattributes": "* export-ignore", ".gitignore": "*.tgz",
		"app/Chart.yaml":  chartYAML("app", "../lib") + "- {name: db, repository: 'https://example.com'}\n",
		"app/values.yaml": "old app", "app/out": "-> ../../secret", "../secret": "secret",
		"app/charts/db-1.tgz": disktest.Archive(t, files{"db/values.yaml": "borrowed"}),
		"lib/Chart.yaml":      chartYAML("lib"), "lib/values.yaml": "-> ../common/values.yaml", "common/values.yaml": "old lib",
	})
	disktest.Git(t, "init -b main", "add .", "commit -m one")
	disktest.Write(t, files{"app/values.yaml": "new", "common/values.yaml": "new", "added/Chart.yaml": ""})
	revision, err := OpenRevision(t.Context(), "main", model.Limits{}.WithDefaults())
	disktest.Must(t, err)

	old, err := revision.Export(t.Context(), "app")
	disktest.Must(t, err)
	chart, err := LoadChart(old, model.Limits{})
	disktest.Must(t, err)
	got := map[string]string{}
	for _, file := range chart.Files {
		if name := revision.Relabel(file.Path); !disk.Matches("*/Chart.yaml", name) {
			got[name] = string(file.Data)
		}
	}
	equal(t, map[string]string{
		"main:app/values.yaml": "old app", "main:lib/values.yaml": "old lib", "main:app/charts/db-1.tgz/db/values.yaml": "borrowed",
	}, got)

	added, err := revision.Export(t.Context(), "added")
	disktest.Must(t, err)
	equal(t, "", added)
	disktest.Must(t, revision.Close())
	if _, err := os.Stat(old); err == nil {
		t.Error("the copy was left behind")
	}
}

func TestExportOfAChartAtTheRoot(t *testing.T) {
	disktest.Enter(t, files{"Chart.yaml": "name: old"})
	disktest.Git(t, "init -b main", "add .", "commit -m one")
	revision, err := OpenRevision(t.Context(), "HEAD", model.Limits{}.WithDefaults())
	disktest.Must(t, err)
	defer revision.Close()
	old, err := revision.Export(t.Context(), ".")
	disktest.Must(t, err)
	chart, err := LoadChart(old, model.Limits{})
	disktest.Must(t, err)
	equal(t, "HEAD:Chart.yaml", revision.Relabel(chart.Files[0].Path))
}
