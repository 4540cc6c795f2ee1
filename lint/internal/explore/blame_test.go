package explore

import (
	"slices"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// latentWithout returns the messages of the latent errors and warnings that a chart has if one excuse is left out.
func latentWithout(t *testing.T, files testfiles.Files, leftOut string) (messages []string) {
	t.Helper()
	explorer := explorerOf(t, files)
	explorer.excuses = slices.DeleteFunc(slices.Clone(excuses), func(e excuse) bool { return e.name == leftOut })
	judge := func(v Variant, r *evaluate.Result) {
		for _, f := range r.Findings {
			latent, err := explorer.Judge(v, r, f)
			testfiles.Must(t, err)
			if explorer.base.Find(f.Identity) == nil && latent != nil {
				messages = append(messages, latent.Finding.Message+" with "+Variant{settings: v.settings}.name())
			}
		}
	}
	for next := explorer.Next(2, 100); len(next) > 0; next = explorer.Next(2, 100) {
		for _, variant := range next {
			outcome, err := explorer.Try(variant, helmver.Newest(3))
			testfiles.Must(t, err)
			explorer.Observe(outcome)
			for _, broken := range outcome.Broken {
				judge(broken.Variant, broken.Result)
			}
			if outcome.Result != nil {
				judge(outcome.Variant, outcome.Result)
			}
		}
	}
	return messages
}

func chartOf(defaults, template string) testfiles.Files {
	return testfiles.Files{"values.yaml": defaults, "templates/a.yaml": template}
}

// withSubchart adds a dependency, which is a third party's if it has a repository.
func withSubchart(files testfiles.Files, dependency, kind, name, template string) testfiles.Files {
	files["Chart.yaml"] = "{apiVersion: v2, name: c, version: 1.0.0, dependencies: [{name: sub, version: 1.0.0, " + dependency + "}]}"
	files["charts/sub/Chart.yaml"] = "{apiVersion: v2, name: sub, version: 1.0.0, type: " + kind + "}"
	files["charts/sub/templates/"+name] = template
	return files
}

func settings(data string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: demo-settings}\ndata:\n  size: large\n" + data + "\n---\n"
}

func service(spec string) string {
	return "apiVersion: v1\nkind: Service\nmetadata: {name: demo-web}\nspec:\n" + spec + "\n---\n"
}

// workload is a Deployment whose last lines belong to its container, or to its pod if they are indented less.
func workload(rest string) string {
	return "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: demo-web}\nspec:\n  selector: {matchLabels: {app: web}}\n  template:\n" +
		"    metadata: {labels: {app: web}}\n    spec:\n      containers:\n      - name: web\n        image: web:1\n" + rest + "\n---\n"
}

const (
	failing     = `{{ index (list) 1 }}`
	withSecret  = "        envFrom: [{secretRef: {name: demo-token}}]"
	secret      = "apiVersion: v1\nkind: Secret\nmetadata: {name: demo-token}\n"
	probes      = "        ports: [{name: http-port, containerPort: 80}]\n        readinessProbe:\n          tcpSocket:\n            port: "
	mountsFiles = "        envFrom: [{configMapRef: {name: demo-settings}}]"
)

// excusedCharts has, for each excuse, a chart that would get a latent finding without that excuse alone.
var excusedCharts = map[string]testfiles.Files{
	"the field only holds the tried value": chartOf("probe: ''\n# probe: admin", workload(probes+`{{ .Values.probe | default "http" | lower }}-port`)),
	"a third party's subchart": withSubchart(chartOf("sub: {debug: false}", settings("")),
		"repository: https://example.com", "application", "a.yaml", "{{ if .Values.debug }}"+failing+"{{ end }}"),
	"the chart cannot do without the subchart": withSubchart(chartOf("sub: {enabled: true}", settings(`  host: {{ include "sub.host" . }}`)),
		"condition: sub.enabled", "application", "_helpers.tpl", `{{ define "sub.host" }}db{{ end }}`),
	"a choice that only a library offers": withSubchart(chartOf("language: java", settings(`  flags: x{{ include "sub.flags" . }}`)),
		"", "library", "_helpers.tpl", `{{ define "sub.flags" }}{{ if eq .Values.language "python" }}`+failing+`{{ end }}{{ end }}`),
	"an invented key":                   chartOf("a: 1", "{{ if .Values.hidden }}\n"+service("  type: ClusterIP")+"{{ end }}"),
	"a default was emptied":             chartOf("ports: [{port: 80}]", service("  {{ if .Values.ports }}\n  ports: [{port: 80}]\n  {{ else }}\n  selector: {}\n  {{ end }}\n  type: ClusterIP")),
	"a default was replaced by a guess": chartOf("tier: gold", workload(probes+`{{ if eq .Values.tier "<not set>" }}admin{{ else }}http-port{{ end }}`)),
	"a made-up list or map":             chartOf("sites: []", workload("        {{ range .Values.sites }}\n"+mountsFiles+"\n        {{ break }}{{ end }}")),
	"two keys got the same text": chartOf("first: ''\n# first: admin\nsecond: ''\n# second: admin",
		service("  ports:\n  - {port: 80, name: a}\n  {{ if and .Values.first .Values.second }}{{ if eq (.Values.first | lower | sha1sum) (.Values.second | lower | sha1sum) }}\n  - {port: 81}\n  {{ end }}{{ end }}")),
	"the field only holds the choice": chartOf("probe: http-port", workload(probes+`{{ .Values.probe }}{{ if eq .Values.probe "admin" }}{{ end }}`)),
	"two ways to give one thing": chartOf("token: ''\ntokenSecret: ''",
		workload("        env:\n        - name: TOKEN\n          {{ with .Values.token }}\n          value: a{{ $_ := quote . }}\n          {{ end }}{{ with .Values.tokenSecret }}\n          value: b{{ $_ := quote . }}\n          {{ end }}")),
	"a tried value repeats a name": chartOf("extra: {}\n# extra:\n#   size: small", settings("  {{ with .Values.extra }}{{ toYaml . | nindent 2 }}{{ end }}")),
	"the settings contradict another value": chartOf("kind: ClusterIP\naddress: None",
		service("  type: {{ .Values.kind }}\n  clusterIP: {{ .Values.address }}\n  ports: [{port: 80}]")),
	"another key has the port that was changed": chartOf("port: 80\nroute: 80", service("  ports:\n  - port: {{ .Values.port }}")+
		"apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: demo-web}\nspec:\n  defaultBackend:\n    service:\n      name: demo-web\n      port:\n        number: {{ .Values.route }}"),
	"the settings choose the cause": chartOf("strategy: {}\n# strategy:\n#   type: RollingUpdate",
		workload("        ports: [{containerPort: 80, hostPort: 80}]\n  strategy: {{ .Values.strategy | default (dict \"type\" \"Recreate\") | toJson }}")),
	"the user brings the object":           chartOf("create: true", workload(withSecret)+"{{ if .Values.create }}\n"+secret+"{{ end }}"),
	"the field waits for the user's value": chartOf("on2: false\nname: <your name>", "{{ if .Values.on2 }}\napiVersion: v1\nkind: Secret\nmetadata:\n  name: {{ .Values.name }}\n{{ end }}"),
	"the feature is off": chartOf("files: {enabled: false, watch: false}",
		workload("        {{ if .Values.files.watch }}\n"+mountsFiles+"\n        {{ end }}")+"{{ if .Values.files.enabled }}\n"+settings("")+"{{ end }}"),
	"another switch brings the object": chartOf("login: false\ntoken: false",
		workload("        {{ if .Values.login }}\n"+withSecret+"\n        {{ end }}")+"{{ if .Values.token }}\n"+secret+"{{ end }}"),
	"a function refuses a guess":          chartOf("wanted: ''", settings(`  {{ if .Values.wanted }}fits: "{{ mustToDate "2006-01-02" .Values.wanted }}"{{ end }}`)),
	"a guess has the wrong type":          chartOf("things:", settings("  {{ with .Values.things }}{{ toYaml . | nindent 2 }}{{ end }}")),
	"a blank value goes with the setting": chartOf("login: false\nword:", settings("  {{ if .Values.login }}word: {{ b64enc .Values.word }}{{ end }}")),
}

func TestEachExcuseIsNeeded(t *testing.T) {
	testfiles.Equal(t, len(excuses), len(excusedCharts))
	for _, e := range excuses {
		t.Run(e.name, func(t *testing.T) {
			if found := latentWithout(t, excusedCharts[e.name], ""); len(found) > 0 {
				t.Errorf("with all excuses, the chart has %q", found)
			}
			if len(latentWithout(t, excusedCharts[e.name], e.name)) == 0 {
				t.Error("the chart has no finding without the excuse either")
			}
		})
	}
}
