package cluster

import (
	"fmt"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/timeline"
)

func TestLookupReturnsASecretAsItIsStored(t *testing.T) {
	for body, want := range map[string]string{
		"data: {a: aGk=}":                         "map[a:aGk=]",
		`data: {a: "aG\nk=\n"}`:                   "map[a:aGk=]",
		"data: {a: null}":                         "map[a:]",
		"data: {a: eA==}\nstringData: {a: hi}":    "map[a:aGk=]",
		"data: {a: eA==}\nstringData: {b: hi}":    "map[a:eA== b:aGk=]",
		"data: {}\nstringData: {}":                "<nil>",
		"data: {a: not-base64}\nstringData: null": "map[a:not-base64]",
	} {
		found := lookup([]*timeline.Step{install(t, object("Secret", "s", body))}, "Secret", "web", "s")
		_, hasStringData := found["stringData"]
		expect(t, body, fmt.Sprint(found["data"]), want)
		expect(t, body+" has stringData", hasStringData, false)
	}
}

func TestLookupFindsWhatEarlierStepsLeft(t *testing.T) {
	steps := []*timeline.Step{
		install(t, object("ConfigMap", "a", "data: {v: old}"), object("ConfigMap", "b, namespace: db", ""), hook("ConfigMap", "stays", "pre-install", ""),
			hook("ConfigMap", "deleted", "pre-install", "helm.sh/hook-delete-policy: hook-succeeded"), hook("ConfigMap", "never-ran", "test", ""), object("ConfigMap", "pruned", "")),
		upgrade(t, object("ConfigMap", "a", "data: {v: new}"), object("ConfigMap", "b, namespace: db", "")),
	}
	for name, want := range map[string]bool{"a": true, "b": false, "stays": true, "deleted": false, "never-ran": false, "pruned": false} {
		expect(t, name, len(lookup(steps, "ConfigMap", "web", name)) > 0, want)
	}
	found := lookup(steps, "ConfigMap", "web", "a")
	expect(t, "the newest version, with its namespace", fmt.Sprint(mapAt(found, "metadata")["namespace"], " ", found["data"]), "web map[v:new]")
	expect(t, "its owner", fmt.Sprint(mapAt(mapAt(found, "metadata"), "labels")), "map[app.kubernetes.io/managed-by:Helm]")
	clear(found)
	expect(t, "a template cannot change the object", len(lookup(steps, "ConfigMap", "web", "a")), 4)
	expect(t, "all namespaces", len(lookup(steps, "ConfigMap", "", "")["items"].([]any)), 3)
}

func lookup(steps []*timeline.Step, kind, namespace, name string) map[string]any {
	state := build(steps...)
	return state.Lookup(state.Tick(), "v1", kind, namespace, name)
}
