package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

const (
	monitor = "apiVersion: monitoring.coreos.com/v1\nkind: ServiceMonitor\nmetadata:\n  name: proxy\n"
	service = "---\napiVersion: v1\nkind: Service\nmetadata: {name: proxy, labels: {app: proxy}}\nspec: {selector: {app: proxy}, ports: [{name: http, port: 80}]}\n"
)

func TestExploringReachesEachKindOfBug(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		about, rule, defaults, template string
	}{
		{"a list in the wrong place", "api/unknown-field", "tolerations: []",
			proxy + "{{- with .Values.tolerations }}\n          tolerations: {{ toJson . }}\n{{- end }}"},
		{"the second key of a map", "render/invalid-yaml", "nodeSelector: {}",
			proxy + "{{- with .Values.nodeSelector }}\n      nodeSelector:\n        {{ toYaml . | indent 8 }}\n{{- end }}"},
		{"the second item of a list", "api/repeated-key", "extraObjects: []",
			"{{ range .Values.extraObjects -}}\n---{{ toYaml . | nindent 0 }}\n{{- end }}"},
		{"a text that YAML reads as an alias", "render/invalid-yaml", "schedule: ''",
			fmt.Sprintf(configMap, "a", "b") + "{{- with .Values.schedule }}\n  schedule: {{ . }}\n{{- end }}"},
		{"a commented example", "render/template", "sites: []\n# - name: shop\n",
			fmt.Sprintf(configMap, "a", "b") + "{{- range .Values.sites }}\n  {{ .name }}: {{ .Release.Name }}\n{{- end }}"},
		{"a list of maps without toYaml", "render/invalid-yaml", "# metricRelabelings:\nmetricRelabelings:",
			monitor + "spec:\n  selector: {}\n  endpoints:\n  - port: http\n{{- with .Values.metricRelabelings }}\n    metricRelabelings: {{ . }}\n{{- end }}"},
		{"a zero", "values/swallowed-zero", "history: 3",
			strings.Replace(proxy, "spec:\n", "spec:\n  revisionHistoryLimit: {{ .Values.history | default 10 }}\n", 1)},
		{"an optional block that is left out", "render/template", "tracing: {}\n  # address: a.example\n  # tls: {enabled: true}\n",
			fmt.Sprintf(configMap, "a", "b") + "{{- if .Values.tracing }}\n  b: {{ .Values.tracing.address }}\n{{- if .Values.tracing.tls.enabled }}{{ end }}{{ end }}"},
		{"three keys at once", "render/template", "{a: false, b: true, mode: x}",
			`{{ if and .Values.a (not .Values.b) (eq .Values.mode "edge") }}{{ .Values.no.such }}{{ end }}`},
		{"a branch behind a mode that a helper puts into the dot", "render/template", "{address: '', ha: false, peers: []}",
			`{{ define "mode" }}{{ if .Values.address }}{{ $_ := set . "mode" "external" }}{{ else if .Values.ha }}{{ $_ := set . "mode" "ha" }}` +
				`{{ else }}{{ $_ := set . "mode" "alone" }}{{ end }}{{ end }}{{ template "mode" . }}{{ if eq .mode "ha" }}{{ range .Values.peers }}{{ $.Values.no.such }}{{ end }}{{ end }}`},
		{"a value outside an enum that the template spells out", "api/invalid-value", "pull: false", proxy + "{{- if .Values.pull }}\n          imagePullPolicy: always\n{{- end }}"},
		{"a name that is overridden in one place", "api/missing-volume", "volumeName: ''",
			proxy + "          volumeMounts: [{name: data, mountPath: /data}]\n      volumes:\n        - name: {{ .Values.volumeName | default \"data\" }}\n          emptyDir: {}"},
		{"a mount under more conditions than its volume", "api/missing-volume", "{ca: '', key: ''}",
			proxy + "{{- if or .Values.ca .Values.key }}\n          volumeMounts: [{name: tls, mountPath: /tls}]\n          args: [{{ quote .Values.key }}]\n{{- end }}\n" +
				"{{- if .Values.ca }}\n      volumes: [{name: tls, secret: {secretName: {{ .Values.ca }} }}]\n{{- end }}"},
		{"a port that one object ignores", "service/ingress-backend", "port: 80",
			proxy + strings.Replace(service, "port: 80", "port: {{ .Values.port }} ", 1) +
				"---\napiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: proxy}\nspec: {defaultBackend: {service: {name: proxy, port: {number: 80}}}}"},
		{"the release's own namespace", "name/duplicate", "watchNamespaces: []",
			"{{ range append .Values.watchNamespaces .Release.Namespace }}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: {{ . }} }\n{{ end }}"},
	} {
		t.Run(test.about, func(t *testing.T) {
			files := testfiles.Files{"values.yaml": test.defaults, "templates/a.yaml": test.template}
			when := only(t, lintChart(t, files, Request{}), test.rule).When
			if len(when.Set)+len(when.SetJSON) == 0 || only(t, lintChart(t, files, Request{Values: Values{Set: when.Set, SetJSON: when.SetJSON}}), test.rule).Latent {
				t.Errorf("%+v is no reproducer", when)
			}
		})
	}
}

func TestAFixNamesTheEdit(t *testing.T) {
	t.Parallel()
	for fix, template := range map[string]string{
		"Move tolerations into the pod's spec, beside `containers`.":          proxy + "          tolerations: [{operator: Exists}]",
		"Name one of the container's ports: http.":                            proxy + "          ports: [{name: http, containerPort: 80}]\n          readinessProbe: {tcpSocket: {port: web}}",
		"Add `tls: {}` to values.yaml, so that the key below it can be read.": "{{ .Values.tls.key }}",
	} {
		want(t, lintChart(t, testfiles.Files{"templates/a.yaml": template}, Request{}).Findings[0].Fix, fix)
	}
}

func TestTwoYAMLFaultsOfOneFileAreTwoFindings(t *testing.T) {
	t.Parallel()
	block := "{{- with .Values.%[1]s }}\n      %[1]s:\n        {{ toYaml . | indent 8 }}\n{{- end }}\n      %[2]s: true\n"
	report := lintChart(t, testfiles.Files{
		"values.yaml":      "nodeSelector: {}\ndnsConfig: {}",
		"templates/a.yaml": proxy + fmt.Sprintf(block, "nodeSelector", "hostIPC") + fmt.Sprintf(block, "dnsConfig", "hostPID"),
	}, Request{})
	if len(report.Findings) != 2 || report.Findings[0].Fingerprint == report.Findings[1].Fingerprint {
		t.Errorf("want two findings that differ, got %+v", report.Findings)
	}
}

func TestASubchartFromARepositoryIsNotExplored(t *testing.T) {
	t.Parallel()
	findingsWith := func(repository string) int {
		return len(lintChart(t, testfiles.Files{
			"Chart.yaml":                 chartFile + "dependencies: [{name: db, version: 1.0.0, repository: '" + repository + "'}]",
			"charts/db/Chart.yaml":       "apiVersion: v2\nname: db\nversion: 1.0.0",
			"charts/db/values.yaml":      "audit: false",
			"charts/db/templates/a.yaml": proxy + "{{ if .Values.audit }}{{ .Values.no.such }}{{ end }}",
		}, Request{}).Findings)
	}
	want(t, []int{findingsWith("https://charts.example.com"), findingsWith("file://../db")}, "[0 1]")
}

func TestRulesCanBePickedAndLeftOut(t *testing.T) {
	t.Parallel()
	files := testfiles.Files{"templates/a.yaml": fmt.Sprintf(configMap, "BAD", "b"), "templates/b.yaml": fmt.Sprintf(configMap, "b", "1")}
	for rules, request := range map[string]Request{
		"[name/invalid]":   {OnlyRules: []string{"name/*"}},
		"[api/wrong-type]": {SkipRules: []string{"name/invalid"}},
	} {
		var found []string
		for _, finding := range lintChart(t, files, request).Findings {
			found = append(found, finding.Rule)
		}
		want(t, found, rules)
	}
	_, err := runIn(t, Request{Paths: []string{"c"}, OnlyRules: []string{"title/*"}})
	testfiles.WantError(t, err, "title/*")
}
