package locate

import (
	"fmt"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

const head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n"

func TestFieldFindsTheTemplateLineAndTheKey(t *testing.T) {
	for template, want := range map[string]string{
		"  mode: fixed": "a.yaml:5 ",
		"  {{/* a\n  comment */}}\n  mode: {{ .Values.word }}":    "a.yaml:7 word",
		"  mode: very-{{ .Values.word }}":                         "a.yaml:5 word",
		"  {{- toYaml .Values.all | nindent 2 }}":                 "a.yaml:5 all.mode",
		"  {{- if .Values.all.mode }}\n  mode: fixed\n{{- end }}": "a.yaml:6 all.mode",
		`{{ template "partial" . }}`:                              "_p.tpl:2 word",
		"  other: {{ .Values.word }}":                             "a.yaml:4 ",
	} {
		rendered, files := renderChart(t, chart{
			"values.yaml": "word: fast\nall: {mode: slow, other: a}", "templates/a.yaml": head + template,
			"templates/_p.tpl": "{{ define \"partial\" }}\n  mode: {{ .Values.word }}{{ end }}",
		}, model.Values{})
		location, key := new(Locator).Field(rendered, itemsOf(files)[0], model.Path{"data", "mode"})
		if got := fmt.Sprintf("%s:%d %s", location.File, location.Line, key.Key()); got != "c/templates/"+want {
			t.Errorf("%q: got %q, want %q", template, got, want)
		}
	}
}

func TestFieldCountsTheEarlierDocumentsOfAPlainManifest(t *testing.T) {
	documents, _ := new(manifest.Parser).Parse(head+"---\n"+head+"  mode: fast\n", helmver.Newest(3))
	items := itemsOf([]timeline.File{{Name: "all.yaml", Path: "all.yaml", Documents: documents}})
	if got, _ := new(Locator).Field(nil, items[1], model.Path{"data", "mode"}); got != (model.Location{File: "all.yaml", Line: 10}) {
		t.Errorf("got %+v", got)
	}
}

func TestValueFindsThePlaceWithTheHighestPrecedence(t *testing.T) {
	given := model.Values{
		Files: []model.File{{Path: "one.yaml", Data: []byte("b: 1\nc: 1")}, {Path: "two.yaml", Data: []byte("d: 1\n\nc: 1.10"), LineOffset: 20}},
		Set:   []string{"d=2"},
	}
	rendered, _ := renderChart(t, chart{
		"values.yaml": "a: 1\nb: 1\nglobal:\n  e: 1", "charts/db/Chart.yaml": "apiVersion: v2\nname: db\nversion: 1.0.0", "charts/db/values.yaml": "\nf: 1",
	}, given)
	var locator Locator
	for key, want := range map[string]string{
		"a": "c/values.yaml:1", "b": "one.yaml:1", "c": "two.yaml:23", "d": ":0", "unset": ":0",
		"db.f": "c/charts/db/values.yaml:2", "db.global.e": "c/values.yaml:4",
	} {
		location := locator.Value(rendered.Prepared, model.ParseKey(key)).Location
		if got := fmt.Sprintf("%s:%d", location.File, location.Line); got != want {
			t.Errorf("%s: got %s, want %s", key, got, want)
		}
	}
	if got := locator.Written(rendered.Prepared, model.Path{"c"}); got != "1.10" {
		t.Errorf("c is written as %q", got)
	}
}

func TestKeyMatchingLooksOnlyAtWhatTheFileRead(t *testing.T) {
	rendered, files := renderChart(t, chart{
		"values.yaml": "api: {replicaCount: 1}\nstrategy: a", "templates/a.yaml": head + "  a: x{{ .Values.api.replicaCount }}", "templates/b.yaml": head + "  b: {{ .Values.strategy }}",
	}, model.Values{})
	for pattern, want := range map[string]string{"^replica": "api.replicaCount", "strategy": "", "(": ""} {
		if got := KeyMatching(rendered, &files[0], pattern); got != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}
