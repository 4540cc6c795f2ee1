package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

const widgetCRD = "\n" + testfiles.WidgetCRDHead + `  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, properties: {size: {type: integer, maximum: 3}}}
`

var largeWidget = object("example.com/v1", "Widget", "w", "spec: {size: 4}")

// asList returns a document as `kubectl get -o yaml` prints it.
func asList(document string) string {
	return "apiVersion: v1\nkind: List\nitems:\n- " + strings.ReplaceAll(strings.TrimSpace(document), "\n", "\n  ") + "\n"
}

func TestAnExistingCRDJudgesACustomResource(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		files    testfiles.Files
		existing []string
	}{
		"a document":    {testfiles.Files{"../crd.yaml": widgetCRD}, []string{"crd.yaml"}},
		"a list":        {testfiles.Files{"../crd.yaml": asList(widgetCRD)}, []string{"crd.yaml"}},
		"in UTF-16":     {testfiles.Files{"../crd.yaml": testfiles.UTF16(asList(widgetCRD))}, []string{"crd.yaml"}},
		"a chart":       {testfiles.Files{"../operator/Chart.yaml": chartFile, "../operator/crds/a.yaml": widgetCRD}, []string{"operator"}},
		"by the config": {testfiles.Files{"../crd.yaml": widgetCRD, "../.chartguard.yaml": "cluster: {existing: [crd.yaml]}"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			c.files["templates/a.yaml"] = largeWidget
			report := lintChart(t, c.files, Request{Existing: c.existing})
			want(t, len(report.Findings), "1")
			want(t, placeOf(only(t, report, "api/invalid-value").Location), "c/templates/a.yaml:6")
		})
	}
}

func TestExistingObjectsThatCannotBeReadEndTheRun(t *testing.T) {
	t.Parallel()
	for path, cause := range map[string]string{
		"absent.yaml": "absent.yaml",
		"broken.yaml": "broken.yaml:",
		"table.txt":   "table.txt:1:",
		"values.yaml": "values.yaml:1: this is no Kubernetes object",
		"refuses":     "refuses cannot stand for existing objects",
	} {
		t.Run(path, func(t *testing.T) {
			testfiles.Make(t, testfiles.Files{
				"c/Chart.yaml": chartFile, "c/templates/a.yaml": proxy, "broken.yaml": "a: [\n", "table.txt": "NAME   AGE\nweb    3d\n",
				"values.yaml": "replicas: 2\n", "refuses/Chart.yaml": chartFile, "refuses/templates/a.yaml": "{{ .Values.a.b }}",
			})
			_, err := runIn(t, Request{Paths: []string{"c"}, Existing: []string{path}})
			testfiles.WantError(t, err, cause)
		})
	}
}

func TestAPodFindsAnExistingSecret(t *testing.T) {
	t.Parallel()
	files := testfiles.Files{
		"templates/a.yaml": proxy + "          envFrom: [{secretRef: {name: demo-db}}]\n",
		"secret.yaml":      object("v1", "Secret", "demo-db", ""),
	}
	only(t, lintChart(t, files, Request{}), "wait/missing-object")
	wantNoFailure(t, lintChart(t, files, Request{Existing: []string{"c/secret.yaml"}}))
}

func TestHooksOfOtherCommandsAreValidated(t *testing.T) {
	t.Parallel()
	for hook, severity := range map[string]Severity{"test": Warning, "pre-rollback": Warning, "pre-delete": Error} {
		report := lintChart(t, testfiles.Files{"templates/a.yaml": fmt.Sprintf(hookJob, hook, "imagePullPolicy: Sometimes")}, Request{})
		testfiles.Equal(t, severity, only(t, report, "api/invalid-value").Severity)
	}
}

func TestACRDBesideTheReleasesJudgesTheirObjects(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, testfiles.Files{
		"c/Chart.yaml": chartFile, "c/templates/a.yaml": largeWidget,
		"apps.yaml": widgetCRD + object("v1", "ConfigMap", "Upper", "") + object("argoproj.io/v1alpha1", "Application", "shop",
			"spec: {source: {repoURL: 'https://git.example/r', path: c}, destination: {namespace: web}}"),
	})
	report, err := runIn(t, Request{Paths: []string{"apps.yaml"}})
	testfiles.Must(t, err)
	want(t, only(t, report, "api/invalid-value").Object.Kind, "Widget")
	want(t, only(t, report, "name/invalid").Location.File, "apps.yaml")
}
