package lint

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

const (
	chartFile = "apiVersion: v2\nname: c\nversion: 1.0.0\n"
	configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\ndata:\n  a: %s\n"
	// proxy is a Deployment whose container's spec goes on at the end.
	proxy = `apiVersion: apps/v1
kind: Deployment
metadata: {name: proxy}
spec:
  selector: {matchLabels: {app: proxy}}
  template:
    metadata: {labels: {app: proxy}}
    spec:
      containers:
        - name: proxy
          image: proxy
`
)

// lintChart makes the chart c of files, whose names are relative to it, and checks it.
func lintChart(t *testing.T, files testfiles.Files, request Request) *Report {
	t.Helper()
	all := testfiles.Files{"c/Chart.yaml": chartFile}
	for name, text := range files {
		all["c/"+name] = text
	}
	testfiles.Make(t, all)
	request.Paths = []string{"c"}
	report, err := runIn(t, request)
	testfiles.Must(t, err)
	return report
}

// only returns the one finding of a rule.
func only(t *testing.T, report *Report, rule string) Finding {
	t.Helper()
	var found []Finding
	for _, finding := range report.Findings {
		if finding.Rule == rule {
			found = append(found, finding)
		}
	}
	if len(found) != 1 {
		t.Fatalf("want one finding of %s in %s", rule, asJSON(t, report))
	}
	return found[0]
}

func asJSON(t *testing.T, report *Report) string {
	t.Helper()
	text, err := json.MarshalIndent(report, "", " ")
	testfiles.Must(t, err)
	return string(text)
}

func want(t *testing.T, got any, wanted string) {
	t.Helper()
	if diff := cmp.Diff(wanted, fmt.Sprint(got)); diff != "" {
		t.Errorf("want (-), got (+):\n%s", diff)
	}
}

func placeOf(location Location) string { return fmt.Sprintf("%s:%d", location.File, location.Line) }

func wantNoFailure(t *testing.T, report *Report) {
	t.Helper()
	for _, finding := range report.Findings {
		if finding.Severity != Note {
			t.Errorf("unwanted: %+v", finding)
		}
	}
}

func wantSkipped(t *testing.T, report *Report, reason string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(report.Skipped), reason) {
		t.Errorf("want %q among %v", reason, report.Skipped)
	}
}

func TestTheReportIsTheSameOnAnyNumberOfCores(t *testing.T) {
	files := testfiles.Files{
		"templates/job.yaml":   fmt.Sprintf(configMap, "Upper-{{ randAlphaNum 5 }}", "{{ now | quote }}"),
		"templates/proxy.yaml": proxy + "          ports:\n",
	}
	for i := range 40 {
		files["values.yaml"] += fmt.Sprintf("t%d: false\n", i)
		files["templates/proxy.yaml"] += fmt.Sprintf("{{ if .Values.t%d }}\n            - {containerPort: %d, hostPort: %d}\n{{ end }}\n", i, i+1, i%7)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	report := lintChart(t, files, Request{})
	want(t, only(t, report, "name/invalid").Object.Name, "Upper-*****")
	runtime.GOMAXPROCS(8)
	for range 3 {
		want(t, asJSON(t, lintChart(t, files, Request{})), asJSON(t, report))
	}
}

func TestAFingerprintSurvivesMovedLinesAndANewVersion(t *testing.T) {
	t.Parallel()
	files := testfiles.Files{"templates/a.yaml": proxy + "          ports: [{containerPort: 80, hostPort: 80}]\n"}
	before := only(t, lintChart(t, files, Request{}), "rollout/host-port")
	files["templates/a.yaml"], files["Chart.yaml"] = "# moved\n"+files["templates/a.yaml"], strings.Replace(chartFile, "1.0.0", "2.0.0", 1)
	after := only(t, lintChart(t, files, Request{ReleaseName: "other"}), "rollout/host-port")
	want(t, fmt.Sprint(after.Fingerprint, after.Location.Line), fmt.Sprint(before.Fingerprint, before.Location.Line+1))
}

func TestOneCauseIsOneFinding(t *testing.T) {
	t.Parallel()
	report := lintChart(t, testfiles.Files{
		"templates/_l.tpl":   "{{ define \"l\" }}\n  labels:\n    team: a b\n{{ end }}",
		"templates/a.yaml":   "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a{{ include \"l\" . }}",
		"templates/b.yaml":   "apiVersion: v1\nkind: Secret\nmetadata:\n  name: b{{ include \"l\" . }}",
		"ci/one-values.yaml": "",
	}, Request{})
	finding := only(t, report, "name/invalid")
	want(t, []any{placeOf(finding.Location), finding.When.ValueSets, len(finding.Related)}, "[c/templates/_l.tpl:3 [defaults ci/one-values.yaml] 1]")
}

func TestEveryFailingTemplateIsReported(t *testing.T) {
	t.Parallel()
	report := lintChart(t, testfiles.Files{"templates/a.yaml": "{{ .Values.a.b }}", "templates/b.yaml": "\n{{ len 1 }}"}, Request{})
	want(t, []string{placeOf(report.Findings[0].Location), placeOf(report.Findings[1].Location)}, "[c/templates/a.yaml:1 c/templates/b.yaml:2]")
}

func TestBareDefaultsGetPlaceholders(t *testing.T) {
	t.Parallel()
	files := testfiles.Files{
		"values.schema.json": `{"required": ["port"], "properties": {"port": {"type": "integer"}}}`,
		"templates/a.yaml":   proxy + `          ports: [{containerPort: {{ .Values.port }}, hostPort: 80, name: {{ required "a name" .Values.n1 | trunc 5 }}}]`,
	}
	report := lintChart(t, files, Request{})
	only(t, report, "rollout/host-port")
	wantSkipped(t, report, "placeholders for port, n1")
	only(t, lintChart(t, files, Request{Values: Values{Set: []string{"port=1"}}}), "values/refused")
}

func TestDefaultsThatNoPlaceholderHelpsNeverPass(t *testing.T) {
	t.Parallel()
	files := testfiles.Files{"templates/a.yaml": `{{ if not .Values.list }}{{ fail "give a list" }}{{ end }}{{ if ne (len .Values.list) 1 }}{{ fail "one" }}{{ end }}`}
	refused := lintChart(t, files, Request{AllowIncomplete: new(true)})
	want(t, only(t, refused, "values/refused").Severity, "note")
	_, err := runIn(t, Request{Paths: []string{"c"}})
	testfiles.WantError(t, err, "it asks for input at c/templates/a.yaml:1")
	files["ci/a-values.yaml"] = "list: [1]"
	report := lintChart(t, files, Request{})
	wantNoFailure(t, report)
	wantSkipped(t, report, "bare defaults were not checked")
}

func TestTheUpgradeFindsWhatTheInstallMade(t *testing.T) {
	t.Parallel()
	const secret = `{{- $old := lookup "v1" "Secret" .Release.Namespace "%s" }}
{{- if and .Release.IsUpgrade (not $old) }}{{ fail "give the password" }}{{ end }}
apiVersion: v1
kind: Secret
metadata: {name: s}
stringData: {p: {{ if $old }}{{ b64dec $old.data.p }}{{ else }}{{ randAlpha 9 }}{{ end }}}`
	report := lintChart(t, testfiles.Files{"templates/a.yaml": fmt.Sprintf(secret, "s")}, Request{})
	wantNoFailure(t, report)
	want(t, report.Skipped, "[]")
	wantSkipped(t, lintChart(t, testfiles.Files{"templates/a.yaml": fmt.Sprintf(secret, "elsewhere")}, Request{}), "the upgrade was not checked")
}

func TestARefusalAfterALookupIsANote(t *testing.T) {
	t.Parallel()
	files := testfiles.Files{"templates/a.yaml": `{{ if not (lookup "v1" "Secret" "ns" "s") }}{{ fail "make the Secret first" }}{{ end }}`}
	finding := only(t, lintChart(t, files, Request{AllowIncomplete: new(true)}), "values/refused")
	want(t, finding.Severity, "note")
	want(t, finding.Assumes, "[the cluster lacks what the template looks up]")
}

func TestAPlaceholderExcusesNoFaultOfAnotherFile(t *testing.T) {
	t.Parallel()
	files := testfiles.Files{"templates/z.yaml": `{{ $_ := required "give a port" .Values.port }}`, "templates/a.yaml": `{{ include "v1" . }}`}
	report := lintChart(t, files, Request{})
	if len(report.Findings) != 1 || report.Findings[0].Location.File != "c/templates/a.yaml" {
		t.Errorf("got %s", asJSON(t, report))
	}
}

func TestCertificatesRefuseWhatIsNoAddress(t *testing.T) {
	t.Parallel()
	files := testfiles.Files{"values.yaml": "tls: false", "templates/a.yaml": `{{ if .Values.tls }}{{ $_ := genSelfSignedCert "c" (list "host") nil 1 }}{{ end }}`}
	want(t, only(t, lintChart(t, files, Request{}), "render/template").When.Set, "[tls=true]")
}

func TestExploringOpensAHeadlessService(t *testing.T) {
	t.Parallel()
	report := lintChart(t, testfiles.Files{
		"values.yaml":      "type: ClusterIP",
		"templates/a.yaml": "apiVersion: v1\nkind: Service\nmetadata: {name: s}\nspec: {type: {{ .Values.type }}, clusterIP: None, ports: [{port: 80}]}",
	}, Request{})
	if len(report.Findings) != 1 {
		t.Fatalf("got %s", asJSON(t, report))
	}
	want(t, report.Findings[0].When.Set, "[type=NodePort]")
}

func TestAnUpgradeFromABrokenChartDoesNotPass(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, testfiles.Files{"c/Chart.yaml": chartFile, "old/Chart.yaml": chartFile, "old/templates/a.yaml": "{{ end }}"})
	_, err := runIn(t, Request{Paths: []string{"c"}, UpgradeFrom: "old"})
	if err == nil || !strings.Contains(err.Error(), "old does not render") {
		t.Errorf("got %v", err)
	}
}

func TestABaselineHidesOneObjectOfASharedLine(t *testing.T) {
	t.Parallel()
	const loop = "{{ range .Values.names }}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{ . }}}\ndata: {a: 1}\n{{ end }}"
	lintChart(t, testfiles.Files{"values.yaml": "names: [a, b]", "templates/a.yaml": loop}, Request{Baseline: "known.json", UpdateBaseline: true})
	more := Request{Paths: []string{"c"}, Baseline: "known.json"}
	more.Values.Set = []string{"names={a,b,c,d}"}
	report, err := runIn(t, more)
	testfiles.Must(t, err)
	finding := only(t, report, "api/wrong-type")
	want(t, finding.Object.Name, "c")
	want(t, len(finding.Related), "1")
}

func TestEachReleaseOfAChartInAStackHasItsFindings(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, testfiles.Files{
		"c/Chart.yaml": chartFile, "c/templates/a.yaml": fmt.Sprintf(configMap, "{{ .Release.Name }}", "1"),
		".chartguard.yaml": "version: 1\nstacks:\n  s:\n  - {release: one, chart: c}\n  - {release: two, chart: c}\n",
	})
	report, err := runIn(t, Request{})
	testfiles.Must(t, err)
	var releases []string
	for _, finding := range report.Findings {
		releases = append(releases, finding.Release)
	}
	want(t, releases, "[one two]")
}

func TestHelmsEngineHasTheLastWord(t *testing.T) {
	t.Parallel()
	// The emulator's .Files has a type of its own, so only Helm renders the bad name.
	for name, rule := range map[string]string{
		`{{ if eq (typeOf .Files) "engine.files" }}Bad{{ else }}good{{ end }}`: "name/invalid",
		`{{ if eq (typeOf .Files) "engine.files" }}good{{ else }}Bad{{ end }}`: "",
	} {
		report := lintChart(t, testfiles.Files{"templates/a.yaml": fmt.Sprintf(configMap, name, "b")}, Request{})
		wantSkipped(t, report, "renders the chart differently from the emulator")
		if rule == "" {
			wantNoFailure(t, report)
		} else {
			only(t, report, rule)
		}
	}
}

func TestAFindingThatHelmDoesNotConfirmIsDropped(t *testing.T) {
	t.Parallel()
	name := `{{ if and .Values.odd (ne (typeOf .Files) "engine.files") }}Bad{{ else }}good{{ end }}`
	report := lintChart(t, testfiles.Files{"values.yaml": "odd: false", "templates/a.yaml": fmt.Sprintf(configMap, name, "b")}, Request{})
	wantNoFailure(t, report)
	wantSkipped(t, report, "differently from the emulator")
}

func TestAFindingNamesItsReleasesAndTheChange(t *testing.T) {
	t.Parallel()
	files := testfiles.Files{"templates/a.yaml": "apiVersion: v1\nkind: ConfigMap\n" +
		`{{ $base := dict "metadata" (dict "name" "a") }}` + "\n" + `{{ $merged := mergeOverwrite $base (fromYaml "metadata:") }}` + "\n{{ toYaml $merged }}"}
	finding := only(t, lintChart(t, files, Request{}), "name/empty")
	want(t, []any{finding.When.Helm, placeOf(finding.Location), placeOf(finding.Causes[0].Location)}, "[[3.5.0-3.22.2 4.0.0-4.3.2] c/templates/a.yaml:5 c/templates/a.yaml:4]")
	wantNoFailure(t, lintChart(t, files, Request{Helm: []string{"3.2-3.4"}, Explore: new(false)}))
}

func TestDiffSaysWhatChangesAndWhy(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, testfiles.Files{"c/Chart.yaml": chartFile, "c/values.yaml": "a: null", "c/templates/a.yaml": fmt.Sprintf(configMap, "a", `{{ hasKey .Values "a" | quote }}`)})
	for other, parts := range map[string][]string{
		"4":    {"# Cause: on Helm 4.2.0 and later nulls in a chart's own defaults vanish", "-  a: \"true\"\n+  a: \"false\""},
		"3.10": {"render the same manifests"},
	} {
		text, err := Render(t.Context(), rooted(t, Request{Paths: []string{"c"}, Helm: []string{"3"}}), RenderOptions{Diff: other})
		testfiles.Must(t, err)
		for _, part := range parts {
			if !strings.Contains(string(text), part) || strings.Count(string(text), "# Cause") > 1 {
				t.Errorf("against Helm %s, want %q in:\n%s", other, part, text)
			}
		}
	}
}

func TestSubchartsAreSwitchedNamedAndLocated(t *testing.T) {
	t.Parallel()
	sub := testfiles.Files{"db/Chart.yaml": "apiVersion: v2\nname: db\nversion: 1.0.0", "db/values.yaml": "name: fine", "db/templates/a.yaml": fmt.Sprintf(configMap, "{{ .Values.name }}", "b")}
	files := testfiles.Files{
		"Chart.yaml":          chartFile + "dependencies:\n- {name: db, version: 1.0.0, alias: store, condition: store.enabled}\n- {name: absent, version: 1.0.0}",
		"values.yaml":         "store:\n  enabled: false\n  name: Bad",
		"charts/db-1.0.0.tgz": testfiles.Archive(t, sub),
	}
	report := lintChart(t, files, Request{AllowIncomplete: new(true)})
	finding := only(t, report, "name/invalid")
	want(t, []any{finding.When.Set, placeOf(finding.Location), finding.Value.Key, placeOf(finding.Value.Location)},
		"[[store.enabled=true] c/charts/db-1.0.0.tgz/db/templates/a.yaml:4 store.name c/values.yaml:3]")
	wantSkipped(t, report, "helm dependency build c")
}

func TestAStrayFileMakesTheReleaseTooLarge(t *testing.T) {
	t.Parallel()
	noise := make([]byte, 900<<10)
	_, err := rand.NewChaCha8([32]byte{}).Read(noise)
	testfiles.Must(t, err)
	files := testfiles.Files{"templates/a.yaml": proxy, "docs/film.bin": string(noise)}
	want(t, only(t, lintChart(t, files, Request{}), "render/too-large").Location.File, "c/docs/film.bin")
	files[".helmignore"] = "docs/"
	wantNoFailure(t, lintChart(t, files, Request{}))
}

func TestAPlaceholderIsNoImageAndNoLogin(t *testing.T) {
	t.Parallel()
	login := object("v1", "Secret", "pull", `type: kubernetes.io/dockerconfigjson
data: {.dockerconfigjson: {{ required "a login" .Values.login | b64enc }} }`)
	pinned := strings.Replace(proxy, "image: proxy", `image: proxy@{{ required "a digest" .Values.digest }}`, 1)
	wantNoFailure(t, lintChart(t, testfiles.Files{"templates/a.yaml": pinned + login}, Request{}))
}

func TestFluxNeedsOnlyTheNamespaceOfItsRecord(t *testing.T) {
	t.Parallel()
	for storage, findings := range map[string]string{"flux-system": "0", "shop": "1"} {
		testfiles.Make(t, testfiles.Files{
			".git/HEAD": "", "c/Chart.yaml": chartFile, "c/templates/a.yaml": object("v1", "Namespace", "shop", ""),
			"release.yaml": object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "shop, namespace: flux-system",
				"spec: {install: {disableTakeOwnership: true}, targetNamespace: shop, storageNamespace: "+storage+", chart: {spec: {chart: ./c, sourceRef: {kind: GitRepository, name: own}}}}"),
		})
		report, err := runIn(t, Request{Paths: []string{"release.yaml"}})
		testfiles.Must(t, err)
		want(t, len(report.Findings), findings)
	}
}

func TestEachKubernetesVersionIsChecked(t *testing.T) {
	t.Parallel()
	const schema = "{{ if semverCompare \"<1.31\" .Capabilities.KubeVersion.Version }}\napiVersion: flowcontrol.apiserver.k8s.io/v1beta2\nkind: FlowSchema\nmetadata: {name: a}\n{{ end }}"
	files := testfiles.Files{"templates/a.yaml": schema}
	want(t, only(t, lintChart(t, files, Request{KubeVersion: "1.27-1.32"}), "api/not-served").When.Kube, "[1.29 1.30]")
	want(t, only(t, lintChart(t, files, Request{KubeVersion: "1.29"}), "api/not-served").When.Kube, "[]")
}

func TestReusingASubchartsTextLeavesItsContextAsHelmWould(t *testing.T) {
	t.Parallel()
	report := lintChart(t, testfiles.Files{
		"values.yaml": "level: a", "ci/other-values.yaml": "level: b", "charts/sub/Chart.yaml": testfiles.Chart("sub"),
		"templates/a.yaml":            fmt.Sprintf(configMap, "a", `{{ .Values.level }}{{ include "sub.sum" .Subcharts.sub }}`),
		"charts/sub/templates/_a.tpl": `{{ define "sub.sum" }}{{ include (print .Template.BasePath "/b.yaml") . | sha256sum }}{{ end }}`,
		"charts/sub/templates/b.yaml": fmt.Sprintf(configMap, "b", "b"),
	}, Request{})
	want(t, fmt.Sprint(failing(report), report.Skipped), "[] []")
}
