package chart

import (
	"errors"
	"strings"
	"testing"

	helmloader "helm.sh/helm/v3/pkg/chart/loader"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

type files = testfiles.Files

var chartYAML = testfiles.Chart

func TestLoad(t *testing.T) {
	inner := testfiles.Archive(t, files{"in/Chart.yaml": chartYAML("in")})
	db := testfiles.Archive(t, files{"db/Chart.yaml": chartYAML("db"), "db/charts/in-2.tgz": inner})
	for name, test := range map[string]struct {
		files files
		// want holds each file but Chart.yaml as "name path".
		want, skipped []string
	}{
		"helmignore and its defaults": {
			files: files{"c/.helmignore": ".helmignore\r\n*.md\r\ndocs/\r\n", "c/a.md": "", "c/docs/a": "", "c/templates/.swp": "", "c/.git/x": "", "c/b": ""},
			want:  []string{"b c/b"},
		},
		"links within the repository": {
			files: files{"c/templates": "-> ../common", "common/a.tpl": ""},
			want:  []string{"templates/a.tpl c/templates/a.tpl"},
		},
		"links that leave or loop": {
			files:   files{"../secret": "", ".git/config": "", "c/a": "-> ../../secret", "c/b": "-> .", "c/c": "-> c", "c/d": "-> ../.git/config", "c/e": "-> ../../absent"},
			skipped: []string{"c/a is a link that leaves", "c/b is a link that loops", "c/c is a link that loops", "c/d is a link that leaves", "c/e is a link that leaves"},
		},
		"an ignored link is not worth a note": {
			files: files{"../secret": "", "c/.helmignore": "a\n.helmignore", "c/a": "-> ../../secret"},
		},
		"nested archives": {
			files: files{"c/charts/db-1.tgz": db, "c/charts/_old.tgz": "junk", "c/files/data.tgz": "junk"},
			want: []string{
				"charts/_old.tgz c/charts/_old.tgz", "files/data.tgz c/files/data.tgz",
				"charts/db-1/Chart.yaml c/charts/db-1.tgz/db/Chart.yaml",
				"charts/db-1/charts/in-2/Chart.yaml c/charts/db-1.tgz/db/charts/in-2.tgz/in/Chart.yaml",
			},
		},
		"an archive beside a folder of its name": {
			files: files{"c/charts/in.tgz": inner, "c/charts/in/Chart.yaml": ""},
			want:  []string{"charts/in/Chart.yaml c/charts/in/Chart.yaml", "charts/in~/Chart.yaml c/charts/in.tgz/in/Chart.yaml"},
		},
		"a chain of local dependencies that loops": {
			files:   files{"c/Chart.yaml": chartYAML("c", "../a", "../a"), "a/Chart.yaml": chartYAML("a", "../b"), "b/Chart.yaml": chartYAML("b", "../c")},
			want:    []string{"charts/a/Chart.yaml a/Chart.yaml", "charts/a/charts/b/Chart.yaml b/Chart.yaml"},
			skipped: []string{"depends on itself"},
		},
		"a vendored copy wins": {
			files: files{"c/Chart.yaml": chartYAML("c", "../in"), "in/Chart.yaml": chartYAML("in"), "c/charts/x.tgz": inner},
			want:  []string{"charts/x/Chart.yaml c/charts/x.tgz/in/Chart.yaml"},
		},
		"a source in charts/ gets its own dependencies": {
			files: files{"c/Chart.yaml": chartYAML("c", "charts/a"), "c/charts/a/Chart.yaml": chartYAML("a", "../../../b"), "b/Chart.yaml": chartYAML("b")},
			want:  []string{"charts/a/Chart.yaml c/charts/a/Chart.yaml", "charts/a/charts/b/Chart.yaml b/Chart.yaml"},
		},
		"dependencies out of reach": {
			files:   files{"c/Chart.yaml": chartYAML("c", "../../out"), "../out/Chart.yaml": chartYAML("out")},
			skipped: []string{"outside the repository"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			testfiles.Enter(t, files{"c/Chart.yaml": chartYAML("c")})
			testfiles.Write(t, test.files)
			chart, err := Load(workspace.New(testfiles.View(t)), "./c/", model.Limits{})
			testfiles.Must(t, err)
			var got []string
			for _, file := range chart.Files {
				if file.Name != chartFile {
					got = append(got, file.Name+" "+file.Path)
				}
			}
			testfiles.Equal(t, test.want, got)
			testfiles.Holds(t, test.skipped, chart.Skipped)
		})
	}
}

func TestLoadReadsWhatHelmReads(t *testing.T) {
	testfiles.Enter(t, files{
		"c/Chart.yaml": chartYAML("c"), "c/.helmignore": "/top\nsub/*.txt\ntmp/\n*.bak", "c/top": "", "c/sub/top": "1",
		"c/sub/a.txt": "", "c/sub/deep/a.txt": "2", "c/tmp/a": "", "c/sub/tmp": "3", "c/templates/.a": "", "c/templates/x/.a": "4",
		"c/charts/s/Chart.yaml": chartYAML("s"), "c/charts/s/.helmignore": "kept", "c/charts/s/kept": "5", "c/charts/s/a.bak": "",
	})
	theirs, err := helmloader.LoadDir("c")
	testfiles.Must(t, err)
	ours, err := Load(workspace.New(testfiles.View(t)), "c", model.Limits{})
	testfiles.Must(t, err)
	var want []model.ChartFile
	for _, file := range theirs.Raw {
		want = append(want, model.ChartFile{Name: file.Name, Path: "c/" + file.Name, Data: file.Data})
	}
	testfiles.Equal(t, want, ours.Files)
}

func TestCIValues(t *testing.T) {
	chart := files{"c/Chart.yaml": chartYAML("c"), "c/.helmignore": "ci/", "c/ci/a-values.yaml": "", "c/ci/notes.yaml": "", "c/ci/x/values.yaml": ""}
	testfiles.Enter(t, chart)
	testfiles.Write(t, files{"c.tgz": testfiles.Archive(t, chart)})
	for path, want := range map[string]string{"c": "c/ci/a-values.yaml", "c.tgz": "c.tgz/c/ci/a-values.yaml"} {
		loaded, err := Load(workspace.New(testfiles.View(t)), path, model.Limits{})
		testfiles.Must(t, err)
		testfiles.Equal(t, []model.File{{Path: want}}, loaded.CIValues)
	}
}

func TestLoadRefuses(t *testing.T) {
	archive := func(content files) files { return files{"c/charts/a.tgz": testfiles.Archive(t, content)} }
	zeros := strings.Repeat("0", 30_000)
	heavy := testfiles.Archive(t, files{"a/1": zeros, "a/2": zeros})
	deep := testfiles.Archive(t, files{"a/Chart.yaml": ""})
	for range maxDepth {
		deep = testfiles.Archive(t, files{"a/charts/a.tgz": deep})
	}
	for name, test := range map[string]struct {
		files   files
		want    string
		isLimit bool
	}{
		"not an archive":    {files{"c/charts/a.tgz": "version https://git-lfs"}, "c/charts/a.tgz: not a valid chart archive", false},
		"empty archive":     {files{"c/charts/a.tgz": ""}, "it is empty", false},
		"archive cut short": {files{"c/charts/a.tgz": heavy[:len(heavy)/2]}, "not a valid chart archive", false},
		"path that escapes": {archive(files{"a/../../x": ""}), "outside the chart's folder", false},
		"no top folder":     {archive(files{"Chart.yaml": ""}), "outside the chart's folder", false},
		"dangling link":     {files{"c/a": "-> absent"}, "c/a: the link leads to nothing", false},
		"bad helmignore":    {files{"c/.helmignore": "**/a"}, "c/.helmignore: ", false},
		"large file":        {files{"c/a": zeros + zeros}, "c/a hit the limit", true},
		"large packed file": {archive(files{"a/x": zeros + zeros}), "c/charts/a.tgz/a/x hit the limit", true},
		"archives in sum":   {files{"c/charts/a.tgz": heavy, "c/charts/b.tgz": heavy}, "for an unpacked chart", true},
		"archives too deep": {files{"c/charts/a.tgz": deep}, "packed in one another", true},
	} {
		t.Run(name, func(t *testing.T) {
			test.files["c/Chart.yaml"] = chartYAML("c")
			testfiles.Enter(t, test.files)
			_, err := Load(workspace.New(testfiles.View(t)), "c", model.Limits{FileSize: 50_000, ChartSize: 100_000})
			testfiles.WantError(t, err, test.want)
			_, isLimit := errors.AsType[*model.LimitError](err)
			_, isInput := errors.AsType[*model.InputError](err)
			if isLimit != test.isLimit || isInput == test.isLimit {
				t.Errorf("got a %T", err)
			}
		})
	}
}

func TestEntriesAreCountedAcrossArchives(t *testing.T) {
	l := &loader{limits: model.Limits{}.WithDefaults(), entries: maxEntries - 1}
	_, err := l.unpack("a.tgz", []byte(testfiles.Archive(t, files{"a/1": "", "a/2": ""})), 1)
	testfiles.WantError(t, err, "files and folders in one chart")
}

func TestAFileDependencyThatDoesNotExistIsRefused(t *testing.T) {
	testfiles.Enter(t, files{"c/Chart.yaml": chartYAML("c", "../absent")})
	_, err := Load(workspace.New(testfiles.View(t)), "c", model.Limits{})
	testfiles.WantError(t, err, `c/Chart.yaml:5: its dependency "absent" is at file://../absent, but there is no chart in absent`)
}
