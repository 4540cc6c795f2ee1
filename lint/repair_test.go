package lint

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

const (
	soundValues = `replicas: 1
service:
  type: ClusterIP
  port: 80
podLabels:
  team: shop
  tier: web
version: "1.10"
hosts: [a, b]
debug: true
`
	soundHelpers = `{{- define "shop.name" -}}
{{ .Release.Name }}-shop
{{- end }}
`
	soundTemplate = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "shop.name" . }}
  namespace: {{ .Release.Namespace }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
        {{- toYaml .Values.podLabels | nindent 8 }}
    spec:
      containers:
        - name: shop
          image: shop:1.0
          ports:
            - name: http
              containerPort: {{ .Values.service.port }}
          readinessProbe:
            httpGet:
              port: http
          volumeMounts:
            - name: scratch
              mountPath: /scratch
          env:
            - name: VERSION
              value: {{ .Values.version | quote }}
            {{- range .Values.hosts }}
            - name: HOST_{{ upper . }}
              value: {{ include "shop.name" $ }}
            {{- end }}
      volumes:
        - name: scratch
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "shop.name" . }}
spec:
  type: {{ .Values.service.type }}
  {{- if .Values.debug }}
  publishNotReadyAddresses: {{ .Values.debug }}
  {{- end }}
  selector:
    app: shop
  ports:
    - port: {{ .Values.service.port }}
      targetPort: http
`
)

// withSlip returns the sound chart with one text of its template replaced.
func withSlip(t *testing.T, right, wrong string) testfiles.Files {
	t.Helper()
	if !strings.Contains(soundTemplate, right) {
		t.Fatalf("the template lacks %q", right)
	}
	return testfiles.Files{"values.yaml": soundValues, "templates/_helpers.tpl": soundHelpers, "templates/a.yaml": strings.Replace(soundTemplate, right, wrong, 1)}
}

func repairsOf(report *Report) (repairs []Repair) {
	for _, f := range report.Findings {
		if f.Repair != nil {
			repairs = append(repairs, *f.Repair)
		}
	}
	return repairs
}

func TestEachKindOfSlipIsUndone(t *testing.T) {
	t.Parallel()
	for name, slip := range map[string][2]string{
		"the middle of a key": {".service.type", ".servce.type"},
		"the end of a key":    {".Values.replicas", ".Values.replcas"},
		"a helper":            {`"shop.name"`, `"shop.nmae"`},
		"a function":          {"toYaml", "toYAML"},
		"a field of Release":  {".Release.Namespace", ".Release.namespace"},
		"a Kubernetes field":  {"readinessProbe", "readynessProbe"},
		"a port":              {"port: http", "port: htpt"},
		"a volume":            {"- name: scratch", "- name: scrach"},
		"a depth":             {"nindent 8", "nindent 4"},
		"no new line":         {"nindent 8", "indent 8"},
		"no toYaml":           {"toYaml .Values.podLabels", ".Values.podLabels"},
		"no quote":            {".Values.version | quote", ".Values.version"},
		"the wrong dot":       {`"shop.name" $`, `"shop.name" .`},
		"no end":              {"{{ .Values.debug }}\n  {{- end }}", "{{ .Values.debug }}"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := lintChart(t, withSlip(t, slip[0], slip[1]), Request{Explore: new(false), Fix: FixAll})
			testfiles.Equal(t, soundTemplate, testfiles.Read(t, "c/templates/a.yaml"))
			wantNoFailure(t, report)
		})
	}
}

func TestAFindingPointsAtTheSpanOfItsSlip(t *testing.T) {
	t.Parallel()
	finding := lintChart(t, withSlip(t, ".service.type", ".servce.type"), Request{}).Findings[0]
	at := finding.Location
	want(t, []string{at.Snippet[at.Column-1 : at.EndColumn-1], finding.Fix}, "[servce Write `service` in place of `servce`.]")
	want(t, strings.Contains(testfiles.Read(t, "c/templates/a.yaml"), "servce"), "true")
}

func TestOnlyFixAllChangesARenderThatWorked(t *testing.T) {
	t.Parallel()
	files := withSlip(t, ".Values.replicas", ".Values.replcas")
	report := lintChart(t, files, Request{Fix: FixSafe})
	want(t, []any{len(report.Fixed), only(t, report, "values/misspelt-read").Repair.Safe}, "[0 false]")
	testfiles.Equal(t, files["templates/a.yaml"], testfiles.Read(t, "c/templates/a.yaml"))
}

func TestAFixGoesOnUntilNothingIsLeft(t *testing.T) {
	t.Parallel()
	files := withSlip(t, "toYaml", "toYAML")
	files["templates/a.yaml"] = strings.NewReplacer("nindent 8", "indent 8", "upper", "uper").Replace(files["templates/a.yaml"])
	want(t, lintChart(t, files, Request{Fix: FixSafe}).Fixed[0].Edits, "3")
	testfiles.Equal(t, soundTemplate, testfiles.Read(t, "c/templates/a.yaml"))
	again, err := runIn(t, Request{Paths: []string{"c"}, Fix: FixAll})
	testfiles.Must(t, err)
	want(t, len(again.Fixed), "0")
}

func TestAFixKeepsTheFormOfAFile(t *testing.T) {
	t.Parallel()
	for name, saved := range map[string]func(string) string{
		"Windows line ends": func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"a byte order mark": func(text string) string { return "\ufeff" + text },
		"no last line end":  func(text string) string { return "# naïve\n" + strings.TrimSuffix(text, "\n") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := withSlip(t, "{{ .Values.debug }}\n  {{- end }}", "{{ .Values.debug }}")
			lintChart(t, files, Request{Explore: new(false)})
			testfiles.Write(t, testfiles.Files{"c/templates/a.yaml": saved(files["templates/a.yaml"])})
			path := testfiles.Path(t, "c/templates/a.yaml")
			testfiles.Must(t, os.Chmod(path, 0o750))
			_, err := runIn(t, Request{Paths: []string{"c"}, Explore: new(false), Fix: FixSafe})
			testfiles.Must(t, err)
			testfiles.Equal(t, saved(soundTemplate), testfiles.Read(t, "c/templates/a.yaml"))
			info, err := os.Stat(path)
			testfiles.Must(t, err)
			want(t, info.Mode(), "-rwxr-x---")
		})
	}
}

func TestADryRunWritesNothing(t *testing.T) {
	t.Parallel()
	files := withSlip(t, "upper", "uper")
	report := lintChart(t, files, Request{Fix: FixSafe, DryRun: true})
	testfiles.Equal(t, files["templates/a.yaml"], testfiles.Read(t, "c/templates/a.yaml"))
	want(t, report.Fixed[0].Diff, "--- a/c/templates/a.yaml\n+++ b/c/templates/a.yaml\n@@ -33,1 +33,1 @@\n-            - name: HOST_{{ uper . }}\n+            - name: HOST_{{ upper . }}\n")
	want(t, len(repairsOf(report)), "1")
}

func TestAFixLeavesLinksAndDependenciesAlone(t *testing.T) {
	t.Parallel()
	broken := "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ lowr \"A\" }}\n"
	for name, files := range map[string]testfiles.Files{
		"a link":       {"c/Chart.yaml": chartFile, "c/templates/keep.txt": "", "shared.yaml": broken},
		"a dependency": {"c/Chart.yaml": chartFile + "dependencies: [{name: d, version: 1.0.0, repository: 'https://example.com'}]", "c/charts/d/Chart.yaml": testfiles.Chart("d"), "c/charts/d/templates/a.yaml": broken},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testfiles.Make(t, files)
			if files["shared.yaml"] != "" {
				testfiles.Must(t, os.Symlink("../../shared.yaml", testfiles.Path(t, "c/templates/a.yaml")))
			}
			report, err := runIn(t, Request{Paths: []string{"c"}, Fix: FixAll})
			testfiles.Must(t, err)
			want(t, []any{len(report.Fixed), len(repairsOf(report)), report.Findings[0].Severity}, "[0 0 error]")
			for path, text := range files {
				testfiles.Equal(t, text, testfiles.Read(t, path))
			}
		})
	}
}

func TestAFixRefusesAFileThatHasChanged(t *testing.T) {
	t.Parallel()
	files := withSlip(t, "upper", "uper")
	lintChart(t, files, Request{Explore: new(false)})
	unsaved := map[string][]byte{"c/templates/a.yaml": []byte("# new\n" + files["templates/a.yaml"])}
	_, err := runIn(t, Request{Paths: []string{"c"}, Fix: FixAll, Overlay: unsaved})
	testfiles.WantError(t, err, "changed since it was read")
	testfiles.Equal(t, files["templates/a.yaml"], testfiles.Read(t, "c/templates/a.yaml"))
}

func TestNoEditIsOfferedWhereItIsNotEvident(t *testing.T) {
	t.Parallel()
	for name, files := range map[string]testfiles.Files{
		"two keys are as near": {
			"values.yaml": "db: {hosts: {a: x}, posts: {a: z}}", "templates/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: {{ .Values.db.costs.a }}",
		},
		"it would rename a claim": {
			"values.yaml":      "suffix: data",
			"templates/a.yaml": "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: shop{{ .Values.sufix }}\nspec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}",
		},
		"a switch would always be on": {
			"values.yaml": "policy: {default: {enabled: false}}", "templates/a.yaml": "{{ if .Values.policy.defaults }}\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n{{ end }}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := lintChart(t, files, Request{Explore: new(false)})
			want(t, []any{slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Severity != Note }), repairsOf(report)}, "[true []]")
		})
	}
}

func TestARenameTakesEveryReadOfTheKey(t *testing.T) {
	t.Parallel()
	const template = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  {{- if .Values.podLabels }}\n  labels:\n    {{- toYaml .Values.podLabels | nindent 4 }}\n  {{- end }}\n"
	lintChart(t, testfiles.Files{"values.yaml": "podLabels: {}", "README.md": "podLabels", "templates/a.yaml": strings.ReplaceAll(template, "podLabels", "pod_labels")}, Request{Fix: FixAll})
	testfiles.Equal(t, template, testfiles.Read(t, "c/templates/a.yaml"))
}

func TestAnIndentAfterSpacesGetsTheDepthOfItsNeighbours(t *testing.T) {
	t.Parallel()
	lintChart(t, withSlip(t, "        {{- toYaml .Values.podLabels | nindent 8 }}", "    {{ toYaml .Values.podLabels | indent 6 }}"), Request{Fix: FixSafe})
	want(t, strings.Contains(testfiles.Read(t, "c/templates/a.yaml"), "\n    {{- toYaml .Values.podLabels | nindent 8 }}\n"), "true")
}

func TestAKeyThatABumpRenamesIsMendedInTheUsersValues(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, testfiles.Files{
		"old/Chart.yaml": chartFile, "old/values.yaml": "replicaCount: 1", "old/templates/a.yaml": strings.Replace(proxy, "spec:\n", "spec:\n  replicas: {{ .Values.replicaCount }}\n", 1),
		"new/Chart.yaml": chartFile, "new/values.yaml": "replicas: 1", "new/templates/a.yaml": strings.Replace(proxy, "spec:\n", "spec:\n  replicas: {{ .Values.replicas }}\n", 1),
		"prod.yaml": testfiles.UTF16("# busy\nreplicaCount: 3 # since May\n"),
	})
	_, err := runIn(t, Request{Paths: []string{"new"}, UpgradeFrom: "old", Values: Values{Files: []string{"prod.yaml"}}, Fix: FixAll})
	testfiles.Must(t, err)
	testfiles.Equal(t, testfiles.UTF16("# busy\nreplicas: 3 # since May\n"), testfiles.Read(t, "prod.yaml"))
}

func TestEditsOfWholeFields(t *testing.T) {
	t.Parallel()
	const role = "kind: Role\nmetadata:\n  name: a\nrules: []\n"
	const hostPort = "          ports: [{containerPort: 80, hostPort: 80}]\n"
	for before, after := range map[string]string{
		"apiVersion: rbac.authorization.k8s.io/v1beta1\n" + role: "apiVersion: rbac.authorization.k8s.io/v1\n" + role,
		proxy + "          image: proxy\n":                       proxy,
		proxy + hostPort:                                         strings.Replace(proxy, "spec:\n", "spec:\n  strategy:\n    rollingUpdate:\n      maxSurge: 0\n      maxUnavailable: 1\n", 1) + hostPort,
	} {
		lintChart(t, testfiles.Files{"templates/a.yaml": before}, Request{Fix: FixAll})
		testfiles.Equal(t, after, testfiles.Read(t, "c/templates/a.yaml"))
	}
}
