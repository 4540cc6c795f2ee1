package analyze

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// parser is shared, as in a real run, so that equal documents are the same object.
var parser manifest.Parser

// These go after a name, in an object's metadata.
const (
	preInstall  = ", annotations: {helm.sh/hook: pre-install}"
	postInstall = ", annotations: {helm.sh/hook: post-install}"
)

// object writes a manifest. metadata begins with the name, and may go on with more fields.
func object(apiVersion, kind, metadata, rest string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s}\n%s\n", apiVersion, kind, metadata, rest)
}

// container writes a list of one container, with more fields.
func container(fields string) string { return "[{name: main, image: app, " + fields + "}]" }

// deployment writes a Deployment whose pods have the label app=NAME and the given spec.
func deployment(name, podSpec string) string {
	return object("apps/v1", "Deployment", name, fmt.Sprintf("spec: {selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %[1]s}}, spec: {%s}}}", name, podSpec))
}

func job(metadata, podSpec string) string {
	return object("batch/v1", "Job", metadata, "spec: {template: {spec: {restartPolicy: Never, "+podSpec+"}}}")
}

// service writes a Service that selects the pods of the Deployment of the same name.
func service(name string) string {
	return object("v1", "Service", name, "spec: {selector: {app: "+name+"}, ports: [{port: 443}]}")
}

// install is a step of Helm that installs the release "demo" into the namespace "web", and waits.
func install(t *testing.T, documents ...string) *timeline.Step {
	t.Helper()
	parsed, _ := parser.Parse(strings.Join(documents, "---\n"), helmver.Newest(3))
	for _, document := range parsed {
		if document.Fault != "" {
			t.Fatalf("%s in\n%s", document.Fault, document.Text)
		}
	}
	return &timeline.Step{
		Release: model.Release{Name: "demo", Namespace: "web"}, Declared: true,
		Files: []timeline.File{{Name: "c/templates/all.yaml", Documents: parsed}}, Unrendered: chartWith{},
	}
}

// chartWith is a chart that has nothing but its objects and some texts among its values, by their keys.
type chartWith map[string]string

func (chartWith) Defines(string, string) bool         { return false }
func (chartWith) LeavesToUser(string, ...string) bool { return false }
func (chartWith) SpellsOut(string) bool               { return false }
func (chartWith) ExpectsFromOther(string) bool        { return false }

func (c chartWith) HasText(test func(key, text string) bool) bool {
	for key, text := range c {
		if test(key, text) {
			return true
		}
	}
	return false
}

func build(helm helmver.Version, steps ...*timeline.Step) *cluster.State {
	state := cluster.New(timeline.Case{Helm: helm, Kube: kube.Version{Minor: 34}}, server, new(cluster.Scripts))
	state.Play(steps...)
	return state
}

func factsOf(steps ...*timeline.Step) facts.Input {
	return Facts(build(helmver.Newest(3), steps...))
}

// describe joins a line for each fact of a list.
func describe[T any](list []T, line func(T) string) string {
	var lines []string
	for _, fact := range list {
		lines = append(lines, line(fact))
	}
	return strings.Join(lines, "; ")
}

func needsOf(step *timeline.Step) string {
	return describe(factsOf(step).Needs, func(n facts.Need) string {
		return fmt.Sprintf("%s needs %s/%s: %s", n.Object.Name, n.Kind, n.Name, n.State)
	})
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

var server = apiserver.New(kube.Version{Minor: 34})
