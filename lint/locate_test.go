package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestAFindingPointsAtTheLineThatWroteTheField(t *testing.T) {
	t.Parallel()
	const (
		head   = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  labels:\n"
		values = "team: a b\nlabels:\n  ok: a\n  team: a b\n"
	)
	for _, c := range []struct{ template, partial, want string }{
		{"    {{/* a\n b */}}\n    team: {{ .Values.team }}", "", "a.yaml:8 team values.yaml:1"},
		{"{{- if true }}\n\n    team: a b\n{{- end }}", "", "a.yaml:8  :0"},
		{"    {{- $t := .Values.team }}\n    team: {{ $t | quote }}", "", "a.yaml:7 team values.yaml:1"},
		{"    {{- toYaml .Values.labels | nindent 4 }}", "", "a.yaml:6 labels.team values.yaml:4"},
		{"    {{- range $k, $v := .Values.labels }}\n    {{ $k }}: {{ $v }}\n    {{- end }}", "", "a.yaml:7 labels.team values.yaml:4"},
		{`    {{- include "p" . | trim | nindent 4 }}`, "\nok: a\nteam: {{ .Values.team }}\n", "_p.tpl:3 team values.yaml:1"},
		{`{{ template "p" . }}`, "\n    team: a b", "_p.tpl:2  :0"},
		// A helper that prints what it is given says less than its caller, and a rewritten text has no line of its own.
		{`    {{- include "p" .Values.labels | nindent 4 }}`, "\n{{ toYaml . }}", "a.yaml:6 labels.team values.yaml:4"},
		{`    {{- include "p" . | replace "-" " " | nindent 4 }}`, "\nteam: a-b", "a.yaml:6  :0"},
		{`    {{- tpl "ok: a\nteam: {{ .Values.team }}" . | nindent 4 }}`, "", "a.yaml:6 team values.yaml:1"},
	} {
		finding := only(t, lintChart(t, testfiles.Files{
			"values.yaml": values, "templates/a.yaml": head + c.template, "templates/_p.tpl": `{{ define "p" }}` + c.partial + "{{ end }}",
		}, Request{Explore: new(false)}), "name/invalid")
		got := fmt.Sprintf("%s %s %s", placeOf(finding.Location), finding.Value.Key, placeOf(finding.Value.Location))
		want(t, strings.NewReplacer("c/templates/", "", "c/", "").Replace(got), c.want)
	}
}

func TestTheStrongestValuesFileIsBehindAField(t *testing.T) {
	t.Parallel()
	files := testfiles.Files{"values.yaml": "name: a", "one.yaml": "name: B", "two.yaml": "\nname: C", "templates/a.yaml": fmt.Sprintf(configMap, "{{ .Values.name }}", "b")}
	given := Values{Files: []string{"c/one.yaml", "c/two.yaml"}}
	value := only(t, lintChart(t, files, Request{Values: given}), "name/invalid").Value
	want(t, []string{value.Key, placeOf(value.Location), value.Location.Snippet}, "[name c/two.yaml:2 name: C]")
	given.Set = []string{"name=D"}
	want(t, only(t, lintChart(t, files, Request{Values: given}), "name/invalid").Value == Setting{Key: "name"}, "true")
}

func TestNoSecretIsPrinted(t *testing.T) {
	t.Parallel()
	const (
		hidden = "hunter2-s3cr3t"
		secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n"
	)
	for rule, cases := range map[string][]testfiles.Files{
		"api/wrong-type": {
			{"templates/a.yaml": secret + "data:\n  p: " + hidden},
			{"templates/a.yaml": secret + "data: {p: " + hidden + "}"},
			{"values.yaml": "word: " + hidden, "templates/a.yaml": secret + "data:\n  p: {{ .Values.word }}"},
		},
		"name/invalid": {
			{"values.yaml": "word: " + hidden + "!", "templates/a.yaml": secret + "data: {p: {{ b64enc .Values.word }}}\n---\n" + fmt.Sprintf(configMap, "a", "b\n  {{ .Values.word }}: c")},
		},
		"values/refused": {
			{"values.yaml": "dbPassword: " + hidden, "templates/a.yaml": `{{ fail (printf "%s is weak" .Values.dbPassword) }}`},
			{"values.yaml": "word: " + hidden, "templates/a.yaml": secret + `data: {p: {{ fail (print "weak:" .Values.word) }}}`},
			{"values.yaml": `token: '"` + hidden + `'`, "templates/a.yaml": `{{ fail (printf "%q is weak" .Values.token) }}`},
		},
		"render/template": {
			{"values.yaml": "token: " + hidden, "templates/a.yaml": "{{ range .Values.token }}{{ end }}"},
			{"values.yaml": "word: " + hidden, "templates/a.yaml": secret + "data: {{ range .Values.word }}{{ end }}", "templates/0.yaml": "# Helm renders this one later."},
		},
		"render/invalid-yaml": {{"templates/a.yaml": secret + "stringData:\n  p: " + hidden + ": x"}},
		"values/invalid-file": {{"values.yaml": "word: " + hidden + ": x"}, {"values.yaml": "word: *" + hidden}},
		"values/schema":       {{"values.yaml": "word: " + hidden, "values.schema.json": `{"properties": {"word": {"pattern": "^x", "format": "email"}}}`}},
		"values/repeated-key": {{"values.yaml": "password: " + hidden + "1\npassword: " + hidden + "2", "templates/a.yaml": "{{ $_ := .Values.password }}"}},
	} {
		for _, files := range cases {
			report := lintChart(t, files, Request{AllowIncomplete: new(true)})
			if only(t, report, rule); strings.Contains(asJSON(t, report), hidden) {
				t.Errorf("%v gives %s", files, asJSON(t, report))
			}
		}
	}
}

func TestTplDoesNotEchoAPartOfASecret(t *testing.T) {
	t.Parallel()
	report := lintChart(t, testfiles.Files{"values.yaml": `password: "a{{hunter2}}"`, "templates/a.yaml": "{{ tpl .Values.password . }}"}, Request{})
	if len(report.Findings) == 0 || strings.Contains(asJSON(t, report), "hunter2") {
		t.Errorf("got %s", asJSON(t, report))
	}
}

func TestUnreadKeys(t *testing.T) {
	t.Parallel()
	chart := testfiles.Files{
		"values.yaml": "replicaCount: 1\nprobe: {enabled: false, delay: 1}\nimage: {enabled: false}\nlabels: {a: b}\nservice: {port: 1}\ntext: ''\npdb: {maxUnavailable: 1}",
		"templates/a.yaml": `{{ $_ := list .Values.replicaCount .Values.service.port (toYaml .Values.labels) (tpl .Values.text .) .Values.pdb.maxUnavailable }}
{{ if .Values.probe.enabled }}{{ toYaml (omit .Values.probe "enabled") }}{{ .Values.later }}{{ end }}
{{ if .Values.image.enabled }}{{ include "image" (dict "root" .Values.image) }}{{ end }}{{ define "image" }}{{ .root.digest }}{{ end }}`,
	}
	for given, message := range map[string]string{
		"probe: {timeout: 1}":                 "",
		"image: {digest: x}":                  "",
		"labels: {free: form}":                "",
		"later: 1":                            "",
		"{text: '{{ .Values.own }}', own: 1}": "",
		"{base: &b 1, replicaCount: *b}":      "",
		"global: {other: chart}":              "",
		"replicas: 2":                         "no template reads replicas, so it has no effect; the chart reads replicaCount",
		"port: 2":                             "no template reads port, so it has no effect",
		"service: {prot: 2}":                  "no template reads service.prot, so it has no effect; the chart reads service.port",
		"pdb: {minAvailable: 1}":              "no template reads pdb.minAvailable, so it has no effect",
	} {
		chart["given.yaml"] = given
		report := lintChart(t, chart, Request{Values: Values{Files: []string{"c/given.yaml"}}})
		if message == "" {
			wantNoFailure(t, report)
		} else {
			want(t, only(t, report, "values/unread").Message, message)
		}
	}
}

func TestWhatExploringSetsIsNoSecret(t *testing.T) {
	t.Parallel()
	report := lintChart(t, testfiles.Files{
		"values.yaml":      "storage: disk",
		"templates/a.yaml": "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n" + `{{ if eq .Values.storage "swift" }}{{ .Values.swift.url }}{{ end }}`,
	}, Request{})
	if message := only(t, report, "render/template").Message; !strings.Contains(message, ".Values.swift.url") {
		t.Errorf("got %q", message)
	}
}
