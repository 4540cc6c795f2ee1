package target

import (
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

const helmRelease = "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease}"

func TestResolve(t *testing.T) {
	testfiles.Enter(t, testfiles.Files{
		"charts/my app/Chart.yaml": "", "charts/my app/templates/a.yaml": helmRelease, "charts/my app/values.yaml": "",
		"charts/my app/charts/sub/Chart.yaml": "", "charts/my app/deploy/release.yaml": helmRelease,
		"charts/my app/deploy/other.yaml": "a: b", "charts/my app/example/Chart.yaml": "",
		"charts/.helm/Chart.yaml": "", "charts/node_modules/x/Chart.yaml": "", "charts/broken/Chart.yaml": "",
		"charts/packed.tgz": "", "charts/link": "-> my app", "plain/pod.yaml": "kind: Pod",
	})
	finder := finder{files: workspace.Disk, exclude: []string{"*/broken"}, fileSize: 1000}
	app := []string{"charts/my app"}
	for path, want := range map[string][]string{
		"./charts/my app/":                  app,
		workspace.Abs("charts/my app"):      app,
		"charts/my app/templates":           app,
		"charts/my app/templates/a.yaml":    app,
		"charts/my app/values.yaml":         app,
		"charts/my app/deploy/other.yaml":   app,
		"charts/my app/deploy/release.yaml": {"file charts/my app/deploy/release.yaml"},
		".":                                 {"charts/.helm", "charts/my app", "charts/my app/example"},
		"charts/broken":                     {"charts/broken"},
		"charts/packed.tgz":                 {"charts/packed.tgz"},
		"./plain/pod.yaml":                  {"file plain/pod.yaml"},
	} {
		got, file, err := finder.resolve(path)
		testfiles.Must(t, err)
		if file != nil {
			got = append(got, "file "+file.Path)
		}
		testfiles.Equal(t, want, got)
	}
	for path, want := range map[string]string{"plain": "no chart in plain", "absent": "absent: ", "oci://example.com/a": "is a URL"} {
		_, _, err := finder.resolve(path)
		testfiles.WantError(t, err, want)
	}
}

func TestChanges(t *testing.T) {
	testfiles.Enter(t, testfiles.Files{
		"app/Chart.yaml": testfiles.Chart("app", "../libs/middle", "../libs/gone"), "app/charts/sub/Chart.yaml": "",
		"app/templates/_shared.tpl": "-> ../../common/_a.tpl", "common/_a.tpl": "", "app2/Chart.yaml": "",
		"libs/middle/Chart.yaml": testfiles.Chart("middle", "../base"), "libs/base/Chart.yaml": testfiles.Chart("base", "../middle"),
	})
	target := Target{Job: model.Job{
		Releases:  []model.Release{{Chart: "app"}},
		ValueSets: []model.ValueSet{{Values: model.Values{Files: []model.File{{Path: "env/prod.yaml"}}}}},
	}}
	for file, want := range map[string]struct {
		affects bool
		charts  []string
	}{
		"app/templates/deleted/_helpers.tpl": {true, []string{"app"}},
		"app/charts/sub/values.yaml":         {true, []string{"app"}},
		"libs/base/templates/_a.tpl":         {true, []string{"libs/base"}},
		"libs/gone/Chart.yaml":               {true, nil},
		"libs":                               {true, nil},
		"common/_a.tpl":                      {true, nil},
		"env/prod.yaml":                      {true, nil},
		"common/_b.tpl":                      {false, nil},
		"app2/values.yaml":                   {false, []string{"app2"}},
		"README.md":                          {false, nil},
	} {
		t.Run(file, func(t *testing.T) {
			changes := newChanges([]string{file, file}, model.Limits{}.WithDefaults())
			testfiles.Equal(t, want.affects, changes.affect(target))
			testfiles.Equal(t, want.charts, changes.charts(finder{files: workspace.Disk}))
		})
	}
}
