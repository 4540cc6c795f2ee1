package lint

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

const (
	needsKit = chartFile + "dependencies: [{name: kit, version: 1.0.0, repository: 'https://charts.example.com', condition: kit.enabled}]\n"
	claim    = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\nspec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n"
)

// outcomeOf gives the verdict, the rules of the declared errors and warnings, and the codes of what was skipped.
func outcomeOf(t *testing.T, request Request) string {
	t.Helper()
	report, err := runIn(t, request)
	if report == nil {
		t.Fatal(err)
	}
	if incomplete := report.Summary.Verdict == "incomplete"; incomplete != (err != nil) {
		t.Errorf("the verdict is %s, with the error %v", report.Summary.Verdict, err)
	}
	var codes []string
	for _, skipped := range report.Skipped {
		codes = append(codes, skipped.Code)
	}
	report.Findings = slices.DeleteFunc(report.Findings, func(f Finding) bool { return f.Latent })
	slices.Sort(codes)
	return fmt.Sprint(report.Summary.Verdict, " ", failing(report), " ", slices.Compact(codes))
}

func TestWhatAMissingDependencyLeadsTo(t *testing.T) {
	t.Parallel()
	own, needy := fmt.Sprintf(configMap, "a", "b"), fmt.Sprintf(configMap, `{{ include "kit.name" . }}`, "b")
	for name, test := range map[string]struct {
		files testfiles.Files
		want  string
	}{
		"the chart does without it":      {testfiles.Files{"a.yaml": own}, "passed [] [missing-dependency]"},
		"only its notes need it":         {testfiles.Files{"a.yaml": own, "NOTES.txt": needy}, "passed [] [missing-dependency]"},
		"a template needs it":            {testfiles.Files{"a.yaml": own, "b.yaml": needy}, "incomplete [] [missing-dependency]"},
		"the chart has nothing else":     {nil, "incomplete [] [missing-dependency]"},
		"another template has a fault":   {testfiles.Files{"a.yaml": fmt.Sprintf(configMap, "BAD", "b"), "b.yaml": needy}, "failed [name/invalid] [missing-dependency]"},
		"it may mount a claim":           {testfiles.Files{"a.yaml": claim}, "passed [] [dropped-findings missing-dependency]"},
		"a field is one of its defaults": {testfiles.Files{"a.yaml": fmt.Sprintf(configMap, "a-{{ .Values.kit.suffix }}", "b")}, "passed [] [dropped-findings missing-dependency]"},
		"the parent gives that value":    {testfiles.Files{"a.yaml": fmt.Sprintf(configMap, "a-{{ .Values.kit.given }}", "b")}, "failed [name/invalid] [missing-dependency]"},
	} {
		t.Run(name, func(t *testing.T) {
			testfiles.Make(t, testfiles.Files{"c/Chart.yaml": needsKit, "c/values.yaml": "kit: {given: BAD}"})
			for name, text := range test.files {
				testfiles.Write(t, testfiles.Files{"c/templates/" + name: text})
			}
			want(t, outcomeOf(t, Request{}), test.want)
		})
	}
}

func TestADependencyThatIsSwitchedOffHidesNothing(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, testfiles.Files{"c/Chart.yaml": needsKit, "c/values.yaml": "kit: {enabled: false}", "c/templates/a.yaml": claim})
	want(t, outcomeOf(t, Request{}), "failed [wait/unmounted-claim] [missing-dependency]")
}

func TestAnIncompleteRunSaysWhyAndMayBeAllowed(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, testfiles.Files{"c/Chart.yaml": needsKit, "c/templates/a.yaml": `{{ include "kit.all" . }}`})
	report, err := runIn(t, Request{})
	testfiles.WantError(t, err, "c: it was not checked, since its templates need kit; run again with --fetch")
	want(t, []bool{errors.Is(err, ErrIncomplete), report.Summary.Charts == 0}, "[true true]")
	want(t, outcomeOf(t, Request{AllowIncomplete: new(true)}), "passed [] [missing-dependency]")
	testfiles.Write(t, testfiles.Files{".chartguard.yaml": "allowIncomplete: true"})
	want(t, outcomeOf(t, Request{}), "passed [] [missing-dependency]")
	want(t, outcomeOf(t, Request{AllowIncomplete: new(false)}), "incomplete [] [missing-dependency]")
}

func TestAHiddenRenderErrorIsNoPass(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, testfiles.Files{"c/Chart.yaml": chartFile, "c/templates/a.yaml": "{{ .Values.a.b }}"})
	never := FailCriteria{FailOn: Never}
	want(t, outcomeOf(t, Request{}), "failed [render/template] [not-rendered]")
	want(t, outcomeOf(t, Request{FailCriteria: never}), "passed [render/template] [not-rendered]")
	want(t, outcomeOf(t, Request{Baseline: "b.json", UpdateBaseline: true}), "incomplete [] [not-rendered]")
	want(t, outcomeOf(t, Request{Baseline: "b.json", FailCriteria: never}), "incomplete [] [not-rendered]")
}

func TestAStaleDependencyIsNamed(t *testing.T) {
	t.Parallel()
	report := lintChart(t, testfiles.Files{
		"Chart.yaml": needsKit, "charts/kit/Chart.yaml": "{apiVersion: v2, name: kit, version: 0.9.0}", "templates/a.yaml": `{{ include "kit.new" . }}`,
	}, Request{})
	testfiles.Holds(t, []string{"charts/ holds version 0.9.0 of kit, but the chart asks for 1.0.0; run: helm dependency update c"}, []string{only(t, report, "render/template").Message})
}

func TestTheReleasesOfAStack(t *testing.T) {
	t.Parallel()
	const needsSecret = proxy + "          envFrom: [{secretRef: {name: '{{ .Release.Name }}-db'}}]\n"
	testfiles.Make(t, testfiles.Files{
		"needs/Chart.yaml": chartFile, "needs/templates/a.yaml": needsSecret,
		"broken/Chart.yaml": chartFile, "broken/templates/a.yaml": "{{ .Values.a.b }}",
		"big/Chart.yaml": chartFile, "big/notes.txt": strings.Repeat("x", 3000),
		"port/Chart.yaml": chartFile, "port/values.yaml": "{port: 80, other: 81}",
		"port/templates/a.yaml": proxy + "          ports:\n          - containerPort: {{ .Values.port }}\n          - containerPort: {{ .Values.other }}\n",
		"login/Chart.yaml":      chartFile, "login/templates/a.yaml": fmt.Sprintf(configMap, "{{ .Values.login.name }}", "b"), "login/templates/b.yaml": fmt.Sprintf(configMap, "b", "b"),
		"sops.yaml": "port: ENC[AES256_GCM,data:AAAA,type:int]\nsops: {version: 3.9.0}",
	})
	const needs, remote = "{name: a, chart: ./needs}", "{name: r, chart: oci://example.com/team/db, version: 1.0.0"
	for releases, wanted := range map[string]string{
		needs + ", {name: b, chart: ./broken, namespace: other}": "failed [render/template wait/missing-object] [not-rendered]",
		needs + ", {name: b, chart: ./broken}":                   "failed [render/template] [dropped-findings not-rendered]",
		needs + ", {name: b, chart: ./big, namespace: other}":    "incomplete [wait/missing-object] [limit]",
		needs + ", " + remote + "}":                              "passed [] [dropped-findings missing-chart]",
		needs + ", " + remote + ", installed: false}":            "failed [wait/missing-object] []",
		remote + "}": "incomplete [] [missing-chart]",
		"{name: a, chart: ./port, secrets: [sops.yaml]}":                       "passed [] [dropped-findings unknown-values]",
		"{name: a, chart: ./port, secrets: [sops.yaml], values: [{other: x}]}": "failed [api/wrong-type] [dropped-findings unknown-values]",
		"{name: a, chart: ./login, secrets: [absent.yaml]}":                    "passed [] [unknown-values]",
	} {
		testfiles.Write(t, testfiles.Files{"helmfile.yaml": "releases: [" + releases + "]"})
		if got := outcomeOf(t, Request{Paths: []string{"helmfile.yaml"}, Limits: Limits{FileSize: 2000}}); got != wanted {
			t.Errorf("%s: got %s, want %s", releases, got, wanted)
		}
	}
	testfiles.Write(t, testfiles.Files{"helmfile.yaml": "releases:\n- {name: a, chart: ./port}\n- " + remote + "}"})
	report, err := runIn(t, Request{Paths: []string{"helmfile.yaml"}})
	testfiles.Must(t, err)
	want(t, report.Releases, "[{a default c 1.0.0 helmfile  {helmfile.yaml 2 0 0 0 } true} {r default db 1.0.0 helmfile  {helmfile.yaml 3 0 0 0 } false}]")
	want(t, []int{report.Summary.Releases, report.Summary.ReleasesChecked}, "[2 1]")

	testfiles.Write(t, testfiles.Files{".chartguard.yaml": "files: [helmfile.yaml]"})
	want(t, outcomeOf(t, Request{ChangedFiles: true, Paths: []string{"helmfile.yaml"}}), "incomplete [] [missing-chart upgrade]")
	want(t, outcomeOf(t, Request{ChangedFiles: true, Paths: []string{"port/values.yaml"}}), "passed [] [missing-chart upgrade]")
}

func TestJSONObjectsInARowAreManifests(t *testing.T) {
	t.Parallel()
	const object = `{"apiVersion": "v1", "kind": "ConfigMap",` + "\n" + `"metadata": {"name": "%s"}}` + "\n"
	testfiles.Make(t, testfiles.Files{"m.json": fmt.Sprintf("\n"+object+"\n"+object, "good", "BAD")})
	report, err := runIn(t, Request{Paths: []string{"m.json"}})
	testfiles.Must(t, err)
	want(t, placeOf(only(t, report, "name/invalid").Location), "m.json:6")
}

func TestAChartMayPutItsContextIntoItsValues(t *testing.T) {
	t.Parallel()
	for _, write := range []string{`merge $dish (dict "top" $)`, `set $dish "top" $`} {
		report := lintChart(t, testfiles.Files{
			"values.yaml": "dishes: {soup: {name: A}, tea: {name: b}}",
			"templates/a.yaml": "{{ range $dish := .Values.dishes }}{{ $_ := " + write + ` }}{{ $with := merge (dict "n" $dish.name) (dict "top" $) }}` +
				"\n---\n" + fmt.Sprintf(configMap, "{{ $with.n }}-{{ $with.top.Release.Name }}", "b") + "{{ end }}",
		}, Request{})
		want(t, only(t, report, "name/invalid").Object.Name, "A-demo")
	}
}

func TestUnseenValuesMayFillANull(t *testing.T) {
	t.Parallel()
	const crd = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: object}}}}}}}]}
`
	for rest, verdict := range map[string]string{"": "failed", "  valuesFrom: [{kind: Secret, name: unseen}]": "passed"} {
		t.Run(verdict, func(t *testing.T) {
			testfiles.Make(t, testfiles.Files{
				"c/Chart.yaml": chartFile, "c/crds/a.yaml": crd, "a.yaml": helmRelease("a", "c", "  values: {spec: {size: null}}\n"+rest),
				"c/templates/a.yaml": "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\nspec:\n  {{- toYaml .Values.spec | nindent 2 }}\n",
			})
			report, err := runIn(t, Request{Paths: []string{"a.yaml"}})
			testfiles.Must(t, err)
			want(t, report.Summary.Verdict, verdict)
		})
	}
}
