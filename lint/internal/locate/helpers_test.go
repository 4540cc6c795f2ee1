package locate

import (
	"maps"
	"slices"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// chart maps the names of a chart's files to their text. Chart.yaml is added.
type chart map[string]string

// renderChart renders a chart in the folder "c", and parses what comes out.
func renderChart(t *testing.T, texts chart, given model.Values) (*render.Rendered, []timeline.File) {
	t.Helper()
	stored := &model.Chart{Path: "c", Files: []model.ChartFile{{Name: "Chart.yaml", Path: "c/Chart.yaml", Data: []byte("apiVersion: v2\nname: c\nversion: 1.0.0\n")}}}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		stored.Files = append(stored.Files, model.ChartFile{Name: name, Path: "c/" + name, Data: []byte(texts[name])})
	}
	loaded, fault := render.Load(stored, model.Limits{}.WithDefaults(), false)
	if fault != nil {
		t.Fatal(fault)
	}
	overrides, err := values.New(given)
	if err != nil {
		t.Fatal(err)
	}
	helm := helmver.Newest(3)
	request := render.Request{Helm: helm, Name: "demo", Namespace: "web", Revision: 1, Cluster: render.Cluster{Version: kube.Version{Minor: 34}}}
	rendered, err := loaded.Prepare(overrides, helm).Render(request, render.Emulate)
	if err != nil || len(rendered.Faults) > 0 {
		t.Fatalf("the chart does not render: %v, %+v", err, rendered)
	}
	var files []timeline.File
	for _, file := range rendered.Files {
		documents, _ := new(manifest.Parser).Parse(file.Text, helm)
		files = append(files, timeline.File{Name: file.Name, Path: file.Path, Documents: documents})
	}
	return rendered, files
}

// valuesFile gives one file of values, named given.yaml.

func itemsOf(files []timeline.File) []*timeline.Item {
	step := &timeline.Step{Release: model.Release{Name: "demo", Namespace: "web"}, Declared: true, Files: files}
	state := cluster.New(timeline.Case{Helm: helmver.Newest(3)}, nil, new(cluster.Scripts))
	state.Play(step)
	return state.Items()
}
