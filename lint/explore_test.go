package lint

import (
	"fmt"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestExploringGivesTheShortestReproducer(t *testing.T) {
	t.Parallel()
	const hostPort = "\n          ports: [{containerPort: 80, hostPort: 80}]\n"
	for settings, files := range map[string]testfiles.Files{
		"[a=true]":        {"values.yaml": "a: false", "templates/a.yaml": proxy + "{{ if .Values.a }}" + hostPort + "{{ end }}"},
		"[a=true b=true]": {"values.yaml": "a: false\nb: false", "templates/a.yaml": proxy + "{{ if .Values.a }}{{ if .Values.b }}" + hostPort + "{{ end }}{{ end }}"},
		"[b=true]": {"values.yaml": "a: false\nb: false", "templates/a.yaml": proxy +
			`{{ if .Values.a }}{{ if .Values.b }}{{ end }}{{ end }}{{ if eq (toJson (pick .Values "b")) "{\"b\":true}" }}` + hostPort + "{{ end }}"},
		"[mode=edge]":     {"values.yaml": "mode: inner", "templates/a.yaml": proxy + `{{ $m := .Values.mode }}{{ if eq (lower $m) "edge" }}` + hostPort + "{{ end }}"},
		"[hostPort=8081]": {"values.yaml": "hostPort: null", "templates/a.yaml": proxy + "{{ with .Values.hostPort }}\n          ports: [{containerPort: 80, hostPort: {{ . }}}]\n{{ end }}"},
		"[size=large]": {
			"values.yaml": "size: small", "values.schema.json": `{"properties": {"size": {"enum": ["small", "large"]}}}`,
			"templates/a.yaml": proxy + `{{ if hasPrefix "l" .Values.size }}` + hostPort + "{{ end }}",
		},
		"[a=true zone=north]": {"values.yaml": "a: false\n# zone: north", "templates/a.yaml": proxy + `{{ if .Values.a }}{{ $_ := required "zone" .Values.zone }}` + hostPort + "{{ end }}"},
	} {
		finding := only(t, lintChart(t, files, Request{}), "rollout/host-port")
		want(t, []any{finding.Latent, finding.When.Set}, "[true "+settings+"]")
		if only(t, lintChart(t, files, Request{Values: Values{Set: finding.When.Set}}), "rollout/host-port").Latent {
			t.Errorf("%v does not declare it", finding.When.Set)
		}
	}
}

func TestExploringTriesTogetherWhatReachesOneObject(t *testing.T) {
	t.Parallel()
	report := lintChart(t, testfiles.Files{
		"values.yaml": "recreate: true\nhostNetwork: false",
		"templates/a.yaml": proxy + `          ports: [{containerPort: 80}]
      hostNetwork: {{ .Values.hostNetwork }}
  strategy: {type: {{ ternary "Recreate" "RollingUpdate" .Values.recreate }}}`,
	}, Request{})
	want(t, only(t, report, "rollout/host-port").When.Set, "[hostNetwork=true recreate=false]")
}

func TestExploringFillsEmptyMaps(t *testing.T) {
	t.Parallel()
	finding := only(t, lintChart(t, testfiles.Files{
		"values.yaml": "labels: {}\nannotations: {}\nresources: {}\ntolerations: []",
		"templates/a.yaml": proxy + `          resources: {{ toJson .Values.resources }}
      tolerations: {{ toJson .Values.tolerations }}
      nodeSelector: {{ toYaml .Values.labels }}`,
	}, Request{}), "render/invalid-yaml")
	want(t, []any{finding.When.Set, finding.Location.Line}, "[[labels.pool-diu=shop] 14]")
}

func TestExploringTriesALongReleaseName(t *testing.T) {
	t.Parallel()
	service := "apiVersion: v1\nkind: Service\nmetadata: {name: {{ .Release.Name }}-a-suffix-that-has-a-rather-great-length-%d}\nspec: {ports: [{port: 80}]}\n"
	finding := only(t, lintChart(t, testfiles.Files{"templates/a.yaml": fmt.Sprintf(service, 1), "templates/b.yaml": fmt.Sprintf(service, 2)}, Request{}), "name/invalid")
	want(t, []any{len(finding.When.ReleaseName), len(finding.Related)}, "[22 1]")
}

func TestExploringPassesOverWhatIsNotTheChartsFault(t *testing.T) {
	t.Parallel()
	for about, files := range map[string]testfiles.Files{
		"a deliberate refusal": {"values.yaml": "a: false", "templates/a.yaml": `{{ if .Values.a }}{{ fail "not yet" }}{{ end }}`},
		"a refusal by schema":  {"values.yaml": "a: false", "values.schema.json": `{"properties": {"a": {"const": false}}}`, "templates/a.yaml": `{{ if .Values.a }}{{ len 1 }}{{ end }}`},
		"bringing your own": {"values.yaml": "account: true", "templates/a.yaml": proxy +
			"      serviceAccountName: {{ .Release.Name }}\n---\n{{ if .Values.account }}\napiVersion: v1\nkind: ServiceAccount\nmetadata: {name: {{ .Release.Name }}}\n{{ end }}"},
		"a library's tag": {
			"Chart.yaml": chartFile + "dependencies: [{name: lib, version: 1.0.0, tags: [shared]}]", "templates/a.yaml": `{{ include "lib" . }}`,
			"charts/lib/Chart.yaml": "apiVersion: v2\nname: lib\nversion: 1.0.0\ntype: library", "charts/lib/templates/_l.tpl": `{{ define "lib" }}{{ end }}`,
		},
		"a field of a security context": {"values.yaml": "securityContext: {privileged: false, allowPrivilegeEscalation: false}", "templates/a.yaml": proxy +
			"{{ if .Values.securityContext.privileged }}{{ end }}\n          securityContext: {{ toJson .Values.securityContext }}"},
		"a value that goes with a toggle": {"values.yaml": "a: false\nimage: ''", "templates/a.yaml": proxy +
			"{{ if .Values.a }}\n        - name: extra\n          image: {{ .Values.image }}\n{{ end }}"},
	} {
		t.Run(about, func(t *testing.T) { wantNoFailure(t, lintChart(t, files, Request{})) })
	}
}

func TestTheBudgetBoundsExploring(t *testing.T) {
	t.Parallel()
	files := testfiles.Files{"templates/a.yaml": "{{ if false }}\n{{ end }}"}
	for i := range 30 {
		files["values.yaml"] += fmt.Sprintf("t%d: false\n", i)
		files["templates/a.yaml"] += fmt.Sprintf("{{ if .Values.t%d }}{{ end }}", i)
	}
	small, full := lintChart(t, files, Request{Budget: 5}), lintChart(t, files, Request{ListUnreached: true})
	want(t, []int{small.Summary.ValueSets, full.Summary.ValueSets}, "[6 35]")
	want(t, []any{full.Summary.BranchesReached, full.Unreached}, "[30 [{{c/templates/a.yaml 1 0 0 0 } then}]]")
}

func TestFalseThatStandsForUnsetIsNoToggle(t *testing.T) {
	t.Parallel()
	explore := func(field string) *Report {
		template := proxy + "{{- with .Values.setting }}\n          " + field + "\n{{- end }}\n"
		return lintChart(t, testfiles.Files{"values.yaml": "setting: false", "templates/a.yaml": template}, Request{})
	}
	wantNoFailure(t, explore("workingDir: {{ . }}"))
	only(t, explore("env: [{name: ON_OFF, value: {{ . }} }]"), "api/wrong-type")
}
