package cluster

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

var (
	helm3, helm4 = helmver.Newest(3), helmver.Newest(4)
	// parser is shared, as in a real run, so that equal documents are the same object.
	parser manifest.Parser
)

// object writes a manifest. metadata begins with the name, and may go on with more fields.
func object(kind, metadata, rest string) string {
	apiVersion := "v1"
	switch kind {
	case "Deployment", "StatefulSet", "DaemonSet":
		apiVersion = "apps/v1"
	case "Job", "CronJob":
		apiVersion = "batch/v1"
	case "HorizontalPodAutoscaler":
		apiVersion = "autoscaling/v2"
	case "CustomResourceDefinition":
		apiVersion = "apiextensions.k8s.io/v1"
	case "Widget":
		apiVersion = "example.com/v1"
	}
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s}\n%s\n", apiVersion, kind, metadata, rest)
}

func files(t *testing.T, documents ...string) []timeline.File {
	t.Helper()
	parsed, _ := parser.Parse(strings.Join(documents, "---\n"), helm3)
	for _, document := range parsed {
		if document.Fault != "" {
			t.Fatalf("%s in\n%s", document.Fault, document.Text)
		}
	}
	return []timeline.File{{Name: "c/templates/all.yaml", Documents: parsed}}
}

// install is a step of Helm that installs the release "demo" into the namespace "web", and waits.
func install(t *testing.T, documents ...string) *timeline.Step {
	t.Helper()
	return &timeline.Step{Release: model.Release{Name: "demo", Namespace: "web"}, Declared: true, Files: files(t, documents...)}
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

var server = apiserver.New(kube.Version{Minor: 34})

func play(c timeline.Case, steps ...*timeline.Step) *State {
	state := New(c, server, new(Scripts))
	state.Play(steps...)
	return state
}

func build(steps ...*timeline.Step) *State { return play(timeline.Case{Helm: helm3}, steps...) }
