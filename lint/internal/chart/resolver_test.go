package chart

import (
	"os"
	"path"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

const store = "https://charts.example.com"

func packedKit(t *testing.T, version string) string {
	return testfiles.Archive(t, files{"kit/Chart.yaml": "{apiVersion: v2, name: kit, version: " + version + "}"})
}

func dependingOn(entries ...string) string {
	return "apiVersion: v2\nname: app\nversion: 1.0.0\ndependencies: [{" + strings.Join(entries, "}, {") + "}]\n"
}

// resolved gives the path and the version of each Chart.yaml below the chart app, and then the problems.
func resolved(t *testing.T, localCharts map[string]string) (got []string) {
	t.Helper()
	dependencies, _ := NewResolver(workspace.New(testfiles.View(t)), localCharts, NewCaches()).Dependencies("app")
	loaded, err := Load(workspace.New(testfiles.View(t)), "app", model.Limits{}, dependencies...)
	testfiles.Must(t, err)
	for _, file := range loaded.Files {
		if strings.HasSuffix(file.Name, "/"+chartFile) {
			got = append(got, path.Dir(file.Path)+" "+parseInfo(file.Data).Version)
		}
	}
	for _, d := range dependencies {
		if d.Problem != "" {
			got = append(got, d.Problem)
		}
	}
	return got
}

func TestADependencyIsLookedForInOrder(t *testing.T) {
	testfiles.Enter(t, files{"app/Chart.yaml": dependingOn("name: kit, version: 1.x, repository: " + store)})
	cached, err := CachePath(PublicCache, model.ChartRef{Repository: store + "/", Name: "kit"}, "1.3.0")
	testfiles.Must(t, err)
	elsewhere, err := CachePath(PublicCache, model.ChartRef{Repository: "https://other.example.com", Name: "kit"}, "1.9.0")
	testfiles.Must(t, err)
	testfiles.Write(t, files{elsewhere: packedKit(t, "1.9.0"), "old/Chart.yaml": "{name: kit, version: 0.9.0}"})
	testfiles.Holds(t, []string{"it is not in this repository or in a cache (old is version 0.9.0)"}, resolved(t, nil))
	// Each place wins over those before it, although it has an older version.
	for _, place := range []struct{ file, text, want string }{
		{workspace.HelmContentCache() + "/ab/abcd.chart", packedKit(t, "1.5.0"), "app/charts/kit-1.5.0.tgz/kit 1.5.0"},
		{workspace.HelmRepositoryCache() + "/kit-1.4.0.tgz", packedKit(t, "1.4.0"), "app/charts/kit-1.4.0.tgz/kit 1.4.0"},
		{cached, packedKit(t, "1.3.0"), "app/charts/kit-1.3.0.tgz/kit 1.3.0"},
		{"libs/kit/Chart.yaml", "{name: kit, version: 1.2.0}", "libs/kit 1.2.0"},
		{"../copy/Chart.yaml", "{name: kit, version: 1.1.0}", "../copy 1.1.0"},
		{"app/charts/kit.tgz", packedKit(t, "1.0.0"), "app/charts/kit.tgz/kit 1.0.0"},
	} {
		testfiles.Write(t, files{place.file: place.text})
		var local map[string]string
		if workspace.New(testfiles.View(t)).Has("../copy") {
			local = map[string]string{"kit": "../copy"}
		}
		testfiles.Equal(t, []string{place.want}, resolved(t, local))
	}
}

func TestWhichVersionIsTaken(t *testing.T) {
	const ranged = "name: kit, version: 1.x, repository: " + store
	for name, test := range map[string]struct {
		files files
		want  []string
	}{
		"the newest in the range": {files{"app/Chart.yaml": dependingOn(ranged)}, []string{"b 1.1.0"}},
		"the locked one":          {files{"app/Chart.yaml": dependingOn(ranged), "app/Chart.lock": "dependencies: [{name: kit, version: 1.0.0}]"}, []string{"a 1.0.0"}},
		"a lock out of step":      {files{"app/Chart.yaml": dependingOn(ranged), "app/Chart.lock": "dependencies: [{name: kit, version: 2.0.0}]"}, []string{"b 1.1.0"}},
		"one for each alias":      {files{"app/Chart.yaml": dependingOn(ranged+", alias: x", ranged+", alias: y", "name: kit, version: 2.0.0")}, []string{"b 1.1.0", "c 2.0.0"}},
		"in place of a stale one": {files{"app/Chart.yaml": dependingOn(ranged), "app/charts/kit-0.1.0.tgz": packedKit(t, "0.1.0")}, []string{"b 1.1.0"}},
		"never a wrapper": {
			files{"app/Chart.yaml": dependingOn("name: kit, version: 3.0.0"), "d/Chart.yaml": "{name: kit, version: 3.0.0, dependencies: [{name: kit}]}"},
			[]string{"it is not in this repository"},
		},
		"an alias that Helm lacks": {files{"app/Chart.yaml": dependingOn("name: db, version: 1.0.0, repository: '@store'")}, []string{"helm repo add"}},
	} {
		t.Run(name, func(t *testing.T) {
			testfiles.Enter(t, files{
				"a/Chart.yaml": "{name: kit, version: 1.0.0}", "b/Chart.yaml": "{name: kit, version: 1.1.0}", "c/Chart.yaml": "{name: kit, version: 2.0.0}",
			})
			testfiles.Write(t, test.files)
			testfiles.Holds(t, test.want, resolved(t, nil))
		})
	}
}

func TestTheCacheHoldsNoCredentialsAndNoPathOfAStrangers(t *testing.T) {
	testfiles.Enter(t, nil)
	path, err := CachePath(PublicCache, model.ChartRef{Repository: "https://user:hunter2@example.com/a?token=hunter2", Name: ".."}, "../../x")
	testfiles.Must(t, err)
	testfiles.Equal(t, "charts/https%3A%2F%2Fexample.com%2Fa/%2E./%2E.%2F..%2Fx.tgz", workspace.New(testfiles.View(t)).RelativeTo(os.Getenv("CHARTGUARD_CACHE"), path))
}
