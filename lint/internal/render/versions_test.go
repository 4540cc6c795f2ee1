package render

import (
	"maps"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/helmver"
)

// versionCases hold what Helm printed on both sides of a change.
var versionCases = []struct {
	action string
	chart  files
	given  string
	want   map[string]string
}{
	{action: `{{ mergeOverwrite (fromYaml "a: {b: 1, c: 2}") (fromYaml "{a: {b: null}, d: null}") | toJson }}`,
		want: map[string]string{"3.4.2": `{"a":{"b":1,"c":2}}`, "3.5.0": `{"a":{"b":null,"c":2},"d":null}`}},
	{action: `{{ mergeOverwrite (fromYaml "a: x") (fromYaml "a: {b: 1}") | toJson }}`,
		want: map[string]string{"3.15.4": `{"a":"x"}`, "3.16.0": `{"a":{"b":1}}`}},
	{action: `{{ if and .Values.a .Values.a.b }}on{{ else }}off{{ end }}`, want: map[string]string{"3.9.4": refused, "3.10.0": "off"}},
	{action: `{{ eq .Values.a "x" }}`, want: map[string]string{"3.7.2": refused, "3.8.0": "false"}},
	{action: "{{ list 1\n2 }}", want: map[string]string{"3.5.4": refused, "3.6.0": "[1 2]"}},
	{action: "{{/* a\nb */}}{{ `c\nd` }}{{ \"}}\" }}", want: map[string]string{"3.2.0": "c\nd}}"}},
	{action: `{{ range until 3 }}{{ . }}{{ break }}{{ end }}`, want: map[string]string{"3.9.4": refused, "3.10.0": "0"}},
	{action: `{{ with 0 }}a{{ else with 1 }}b{{ end }}`, want: map[string]string{"3.16.4": refused, "3.17.0": "b"}},
	{action: `{{ range 2 }}{{ . }}{{ end }}`, want: map[string]string{"3.17.4": refused, "3.18.0": "01"}},
	{action: `{{ if false }}{{ toYamlPretty . }}{{ end }}x`, want: map[string]string{"3.16.4": refused, "3.17.0": "x"}},
	{action: `{{ tpl "{{ dig \"a\" 1 dict }}" . }}`, want: map[string]string{"3.4.2": refused, "3.5.0": "1"}},
	{action: `{{ tpl "{{ .a }}" (dict "a" 1) }}`, want: map[string]string{"3.13.3": refused, "3.14.0": "1"}},
	{action: `{{ define "own" }}x{{ end }}{{ tpl "{{ include \"own\" . }}" . }}`, want: map[string]string{"3.13.3": refused, "3.14.0": "x"}},
	{action: `{{ tpl "{{ define \"d\" }}tpl{{ end }}{{ include \"d\" . }}" . }}`, chart: files{"templates/_d.tpl": `{{ define "d" }}chart{{ end }}`},
		want: map[string]string{"3.13.3": "chart", "3.14.0": "tpl"}},
	{action: `{{ .Files.Lines "l" | toJson }}`, chart: files{"l": "a\n"}, want: map[string]string{"3.12.3": `["a",""]`, "3.13.0": `["a"]`}},
	{action: `{{ .Files.Lines "l" | toJson }}`, chart: files{"l": ""}, want: map[string]string{"3.21.3": refused, "3.21.4": `[]`}},
	{action: `{{ int "2.0" }}`, want: map[string]string{"3.11.1": "0", "3.11.2": "2"}},
	{action: `{{ camelcase "myApp_name" }} {{ camelcase "HTTP_PORT" }}`,
		want: map[string]string{"3.11.1": "MyappName HttpPort", "3.11.2": "MyAppName HTTPPORT", "3.16.0": "MyAppName HttpPort"}},
	{action: `{{ semverCompare ">=1.21.0-0 <1.30.0" "v1.27.3-gke.100" }}`, want: map[string]string{"3.18.6": "false", "3.19.0": "true"}},
	{action: `{{ .Chart.IsRoot }}`, want: map[string]string{"3.6.3": refused, "3.7.0": "true"}},
	{action: `{{ kindOf .Chart }}`, want: map[string]string{"3.6.3": "ptr", "3.7.0": "struct", "4.0.0": "map"}},
	{action: `{{ .Capabilities.HelmVersion.Version }}`, want: map[string]string{"3.2.4": refused, "3.3.0": "v3.3.0", "3.3.1": "v3.3.1"}},
	{action: `{{ .Values.big }}`, chart: files{"values.yaml": "big: 10485760"}, want: map[string]string{"3.18.0": "10485760", "3.18.1": "1.048576e+07"}},
	{action: `{{ toJson .Values }}`, given: "a: 1\n---\nb: 2", want: map[string]string{"3.22.2": `{"a":1}`, "4.0.0": `{"a":1,"b":2}`}},
	{action: `{{ toJson .Values }}`, chart: files{"values.yaml": "\ufeff--- {a: 1}\n"}, want: map[string]string{"3.22.2": `{"a":1}`, "4.0.0": refused}},
	{action: `{{ toJson .Values }}`, chart: files{"values.yaml": "a: |\n  x"}, want: map[string]string{"3.22.2": `{"a":"x"}`, "4.0.0": `{"a":"x\n"}`}},
	{action: `{{ toJson .Values }}`, chart: files{"values.yaml": "a: null\nb: {c: null}"},
		want: map[string]string{"4.1.4": `{"a":null,"b":{"c":null}}`, "4.2.0": `{"b":{}}`}},
	{action: `{{ toJson .Values.m }}`, chart: files{"values.yaml": "m: {set: a, unset: null}"}, given: "m: {set: null, unset: null, new: null}",
		want: map[string]string{"3.19.4": `{"new":null}`, "3.19.5": `{}`, "3.20.1": `{"new":null,"unset":null}`}},
	{action: `[{{ .Values.sub.port }}]`, chart: withSubchart("", ""), given: "sub: {port: null}", want: map[string]string{"3.17.0": "[80]", "3.17.1": "[]"}},
	{action: `[{{ .Values.sub.port }}]`, chart: withSubchart("", "sub: {port: null}"),
		want: map[string]string{"3.12.3": "[80]", "3.13.0": "[]", "4.1.4": "[]", "4.2.0": "[80]"}},
	{action: `[{{ .Values.sub.port }}]`, chart: withSubchart("condition: sub.on_", "sub: {on_: false}"), want: map[string]string{"3.12.3": "[80]", "3.13.0": "[]"}},
	{action: `{{ .Values.host }}`, chart: withSubchart("import-values: [shared]", "host: parent"),
		want: map[string]string{"3.8.1": "sub", "3.8.2": "parent", "3.13.0": "sub", "3.13.1": "parent"}},
	{action: `x`, chart: files{"Chart.yaml": "apiVersion: v2\nname: c\nversion: latest"}, want: map[string]string{"3.5.1": "x", "3.5.2": refused}},
	{action: `x`, chart: files{"values.schema.json": `{"properties": {"ip": {"format": "ipv4"}}}`}, given: "ip: none",
		want: map[string]string{"3.18.4": refused, "3.18.5": "x"}},
}

func withSubchart(entry, parentValues string) files {
	return files{
		"Chart.yaml": plainChart + "dependencies: [{name: sub, version: '*', " + entry + "}]", "values.yaml": parentValues,
		"charts/sub/Chart.yaml":  "apiVersion: v2\nname: sub\nversion: 1.0.0",
		"charts/sub/values.yaml": "port: 80\nexports: {shared: {host: sub}}",
	}
}

func TestEachVersionRendersAsItDid(t *testing.T) {
	for _, c := range versionCases {
		stored := files{"templates/a.yaml": c.action}
		maps.Copy(stored, c.chart)
		chart := stored.load(t)
		renders := map[helmver.Version]*Rendered{}
		for _, helm := range helmver.All() {
			renders[helm] = run(t, prepare(t, chart, helm, c.given), requestFor(helm), Emulate)
		}
		for version, want := range c.want {
			if got := outcomeOf(renders[helmVersion(t, version)]); got != want {
				t.Errorf("%s on Helm %s: got %s, want %s", c.action, version, got, want)
			}
		}
		// One render may answer for another Helm version only if that one renders the same.
		for helm, rendered := range renders {
			for other, otherRendered := range renders {
				if other.Agrees(helm, rendered.Noted) && outcomeOf(rendered) != outcomeOf(otherRendered) {
					t.Fatalf("%s: the render of %s claims to hold for %s", c.action, helm, other)
				}
			}
		}
	}
}
