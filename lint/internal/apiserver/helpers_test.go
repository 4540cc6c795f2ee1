package apiserver

import (
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

var server = New(kube.Version{Minor: 34})

func parse(t testing.TB, text string) *manifest.Object {
	t.Helper()
	documents, _ := new(manifest.Parser).Parse(text, helmver.Newest(4))
	if len(documents) != 1 || len(documents[0].Objects) != 1 {
		t.Fatalf("%q is not one object: %+v", text, documents[0].Content)
	}
	return documents[0].Objects[0]
}

func object(apiVersion, kind, rest string) string {
	return "apiVersion: " + apiVersion + "\nkind: " + kind + "\nmetadata: {name: a}\n" + rest + "\n"
}

func podSpec(spec, container string) string {
	return "{containers: [{name: a, image: a, " + container + "}], " + spec + "}"
}

func podWith(spec, container string) string {
	return object("v1", "Pod", "spec: "+podSpec(spec, container))
}

func workloadWith(kind, spec, pods string) string {
	return object("apps/v1", kind, "spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: "+pods+"}, "+spec+"}")
}

func workload(kind, spec string) string { return workloadWith(kind, spec, podSpec("", "")) }

func jobWith(spec, container string) string {
	return object("batch/v1", "Job", "spec: {template: {spec: "+podSpec("restartPolicy: Never", container)+"}, "+spec+"}")
}

// widgetCRD defines the kind Widget, whose spec has a schema.
func widgetCRD(schema string) string {
	return testfiles.WidgetCRDHead + `  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: ` + schema + `}}}}]
`
}

// summary gives each violation's reason and field.
func summary(violations []Violation) string {
	var lines []string
	for _, v := range violations {
		lines = append(lines, string(v.Reason)+" "+v.Path.Field())
	}
	return strings.Join(lines, "; ")
}
