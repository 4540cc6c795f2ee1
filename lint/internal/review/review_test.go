package review

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// problems reviews a chart whose one ConfigMap has the given data.
func problems(t *testing.T, defaults, data, given string, scope Scope) []facts.ValueProblem {
	t.Helper()
	rendered, files := renderChart(t, chart{
		"values.yaml": defaults, "templates/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  " + data,
	}, valuesFile(given))
	return Values(rendered, files, nil, scope, new(locate.Locator), func(model.ValueSource) bool { return false })
}

func describe(found []facts.ValueProblem) string {
	var lines []string
	for _, p := range found {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s %s:%d %s", p.Problem, p.Key, p.Place.File, p.Place.Line, p.Detail)))
	}
	return strings.Join(lines, "; ")
}

func TestProblemsWithTheUsersValues(t *testing.T) {
	const (
		printed = `a: "{{ .Values.v }}"`
		tested  = `a: "{{ if .Values.v }}x{{ end }}"`
		tag     = `a: "app:{{ .Values.tag }}"`
	)
	for _, c := range []struct{ defaults, data, given, want string }{
		{"v: true", tested, "v: 'false'", "quoted-boolean v given.yaml:1 false"},
		{"v: true", tested, "v: false", ""},
		{"v: true", `a: "{{ if eq (toString .Values.v) "true" }}x{{ end }}"`, "v: 'false'", ""},
		{"v: 1", printed, "v: 10000000", "exponent v given.yaml:1 1e+07"},
		{"v: 1", `a: "{{ int .Values.v }}"`, "v: 10000000", ""},
		{"tag: a", tag, "tag: 1.10", "altered tag given.yaml:1 1.1"},
		{"tag: a", tag, "tag: '1.10'", ""},
		{"tag: a", tag, "tag: 1.1", ""},
		{"v: a", printed, "v: '{{ .Release.Name }}'", "unrendered v given.yaml:1 {{ .Release.Name }}"},
		{"v: a", `a: "{{ tpl .Values.v . }}"`, "v: '{{ .Release.Name }}'", ""},
		{"v: a", printed, "v: ${HOST:-hidden}", "placeholder v given.yaml:1 ${HOST}"},
		{"v: a", printed, "v: '{{ db_host }}'", "placeholder v given.yaml:1 {{ db_host }}"},
		{"command: a", `a: "{{ .Values.command }}"`, "command: ${HOME}", ""},
		{"v: [a]", `a: "{{ range .Values.v }}x{{ end }}"`, "v: {a: b}", "wrong-shape v given.yaml:1"},
		{"v: a", printed, "v: b\nv: c", "repeated v given.yaml:2 1"},
		{"v: a", printed, "v: b\nv: b", ""},
		{"v: true", `a: "{{ .Values.v | default true }}"`, "v: false", "swallowed v c/templates/a.yaml:5"},
		{"v: true", `a: "{{ .Values.v | default true }}"`, "v: true", ""},
	} {
		if got := describe(problems(t, c.defaults, c.data, c.given, Given)); got != c.want {
			t.Errorf("%q in %s: got %q, want %q", c.given, c.data, got, c.want)
		}
	}
}

func TestWhatAnUnreadKeyWasMeantToBe(t *testing.T) {
	const (
		defaults = "replicaCount: 1\nservice: {port: 80}\nlabels: {}"
		data     = `a: "{{ .Values.replicaCount }} {{ .Values.service.port }} {{ toJson .Values.labels | b64enc }}"`
	)
	for given, want := range map[string]string{
		"replicacount: 2":              "replicacount: case replicaCount",
		"replicaCuont: 2":              "replicaCuont: spelling replicaCount",
		"service.port: 81":             `service\.port: dotted service.port`,
		"port: 81":                     "port:",
		"service: {replicaCount: 2}":   "service.replicaCount: nesting replicaCount",
		"shop: {replicaCount: 2}":      "shop: wrapped replicaCount",
		"unrelated: 1":                 "unrelated:",
		"labels: {free: form}":         "",
		"global: {shared: 1}":          "",
		"base: &n 2\nreplicaCount: *n": "",
	} {
		got := ""
		for _, p := range problems(t, defaults, data, given, Given) {
			got += strings.TrimSpace(p.Key + ": " + p.Resembles + " " + p.Meant)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", given, got, want)
		}
	}
}

func TestEachScopeAddsToTheOneBefore(t *testing.T) {
	const (
		inTemplate = "swallowed v c/templates/a.yaml:5"
		inGiven    = "; unread mine given.yaml:2"
		inDefaults = "; unread old c/values.yaml:2 older"
	)
	for scope, want := range map[Scope]string{Templates: inTemplate, Given: inTemplate + inGiven, Defaults: inTemplate + inGiven, Chart: inTemplate + inGiven + inDefaults} {
		if got := describe(problems(t, "v: true\nold: 1 # one\nolder: 1 # two", `a: "{{ .Values.v | default true }}"`, "v: false\nmine: 1", scope)); got != want {
			t.Errorf("scope %d: got %q, want %q", scope, got, want)
		}
	}
}

func TestNearestName(t *testing.T) {
	for name, want := range map[string]string{"prot": "port", "replicas": "replicaCount", "resorces": "resources", "host": "", "ip": ""} {
		if got := nearestName(name, []string{"id", "port", "replicaCount", "resources"}); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
