package target

import (
	"testing"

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
	finder := finder{files: workspace.New(testfiles.View(t)), exclude: []string{"*/broken"}, fileSize: 1000}
	app := []string{"charts/my app"}
	for path, want := range map[string][]string{
		"./charts/my app/": app,
		workspace.New(testfiles.View(t)).Abs("charts/my app"): app,
		"charts/my app/templates":                             app,
		"charts/my app/templates/a.yaml":                      app,
		"charts/my app/values.yaml":                           app,
		"charts/my app/deploy/other.yaml":                     app,
		"charts/my app/deploy/release.yaml":                   {"file charts/my app/deploy/release.yaml"},
		".":                                                   {"charts/.helm", "charts/my app", "charts/my app/example"},
		"charts/broken":                                       {"charts/broken"},
		"charts/packed.tgz":                                   {"charts/packed.tgz"},
		"./plain/pod.yaml":                                    {"file plain/pod.yaml"},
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
