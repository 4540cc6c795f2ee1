package source

import (
	"testing"

	"github.com/chartguard/chartguard/lint/internal/disk"
	"github.com/chartguard/chartguard/lint/internal/disk/disktest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

func TestResolve(t *testing.T) {
	disktest.Enter(t, files{
		"charts/my app/Chart.yaml": "", "charts/my app/templates/a.yaml": fluxRelease("a", ""), "charts/my app/values.yaml": "",
		"charts/my app/charts/sub/Chart.yaml": "", "charts/my app/deploy/release.yaml": fluxRelease("a", ""),
		"charts/my app/deploy/other.yaml": "a: b", "charts/my app/example/Chart.yaml": "",
		"charts/.helm/Chart.yaml": "", "charts/node_modules/x/Chart.yaml": "", "charts/broken/Chart.yaml": "",
		"charts/packed.tgz": "", "charts/link": "-> my app", "plain/pod.yaml": "kind: Pod",
	})
	finder := Finder{Exclude: []string{"*/broken"}, FileSize: 1000}
	app := []string{"charts/my app"}
	for path, want := range map[string][]string{
		"./charts/my app/":                  app,
		disk.Abs("charts/my app"):           app,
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
		got, file, err := finder.Resolve(path)
		disktest.Must(t, err)
		if file != nil {
			got = append(got, "file "+file.Path)
		}
		equal(t, want, got)
	}
	for path, want := range map[string]string{"plain": "no chart in plain", "absent": "absent: ", "oci://example.com/a": "is a URL"} {
		_, _, err := finder.Resolve(path)
		disktest.WantError(t, err, want)
	}
}

func TestChanges(t *testing.T) {
	disktest.Enter(t, files{
		"app/Chart.yaml": chartYAML("app", "../libs/middle", "../libs/gone"), "app/charts/sub/Chart.yaml": "",
		"app/templates/_shared.tpl": "-> ../../common/_a.tpl", "common/_a.tpl": "", "app2/Chart.yaml": "",
		"libs/middle/Chart.yaml": chartYAML("middle", "../base"), "libs/base/Chart.yaml": chartYAML("base", "../middle"),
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
			changes := NewChanges([]string{file, file}, model.Limits{}.WithDefaults())
			equal(t, want.affects, changes.Affect(target))
			equal(t, want.charts, changes.Charts(Finder{}))
		})
	}
}
