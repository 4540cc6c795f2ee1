package render

import (
	"cmp"
	"io"
	"log"
	"maps"
	"slices"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// files maps the names in a chart to their text.
type files map[string]string

const plainChart = "apiVersion: v2\nname: c\nversion: 1.2.3\nappVersion: v4.5.6\n"

var currentHelms = []helmver.Version{helmver.Newest(3), helmver.Newest(4)}

func (f files) stored() *model.Chart {
	f = maps.Clone(f)
	f["Chart.yaml"] = cmp.Or(f["Chart.yaml"], plainChart)
	stored := &model.Chart{Path: "c"}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		stored.Files = append(stored.Files, model.ChartFile{Name: name, Path: "c/" + name, Data: []byte(f[name])})
	}
	return stored
}

func (f files) load(t testing.TB) *Chart {
	t.Helper()
	chart, fault := Load(f.stored(), model.Limits{}.WithDefaults(), false)
	if fault != nil {
		t.Fatal(fault)
	}
	return chart
}

func helmVersion(t testing.TB, version string) helmver.Version {
	t.Helper()
	versions, _, err := helmver.Parse([]string{version})
	if err != nil {
		t.Fatal(err)
	}
	return versions[0]
}

func prepare(t testing.TB, chart *Chart, helm helmver.Version, given string) *Prepared {
	t.Helper()
	overrides, err := values.New(model.Values{Files: []model.File{{Path: "given.yaml", Data: []byte(given)}}})
	if err != nil {
		t.Fatal(err)
	}
	return chart.Prepare(overrides, helm)
}

func requestFor(helm helmver.Version) Request {
	version := kube.Version{Minor: 34}
	return Request{Helm: helm, Name: "r", Namespace: "ns", Revision: 1, Cluster: Cluster{Version: version, APIVersions: kube.Served(version)}}
}

func run(t testing.TB, prepared *Prepared, request Request, engine Engine) *Rendered {
	t.Helper()
	rendered, err := prepared.Render(request, engine)
	if err != nil {
		t.Fatal(err)
	}
	return rendered
}

const refused = "(refused)"

// outcomeOf joins the rendered files, or says that there are none.
func outcomeOf(rendered *Rendered) string {
	if len(rendered.Faults) > 0 {
		return refused
	}
	text := ""
	for _, file := range rendered.Files {
		text += file.Text
	}
	return text
}

// Helm's libraries log a line for each odd pair of values.
func TestMain(m *testing.M) {
	log.SetOutput(io.Discard)
	m.Run()
}
