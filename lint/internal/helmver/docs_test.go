package helmver

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the tables in docs/helm-versions.md")

const generatedFrom = "<!-- The rest is generated: go test ./lint/internal/helmver -update -->\n"

func tables() string {
	var text strings.Builder
	text.WriteString("\n## What changed\n\n| Versions | What only they do | Evidence |\n|---|---|---|\n")
	for _, change := range Changes {
		emulation := ""
		if change.Inexact {
			emulation = " (approximate)"
		}
		fmt.Fprintf(&text, "| %s | %s%s | %s |\n", SpanOf(change.Trait, true), change.With, emulation, change.Evidence)
	}
	text.WriteString("\n## The Kubernetes version that `render` assumes\n\n| Versions | Kubernetes |\n|---|---|\n")
	listed := map[int]bool{}
	for _, version := range versions {
		if !listed[version.Kube] {
			listed[version.Kube] = true
			fmt.Fprintf(&text, "| %s | 1.%d |\n", strings.Join(Ranges(func(r Version) bool { return r.Kube == version.Kube }), ", "), version.Kube)
		}
	}
	return text.String()
}

func TestThePageIsFresh(t *testing.T) {
	const page = "../../../docs/helm-versions.md"
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(text), generatedFrom)
	want := prose + generatedFrom + tables()
	if *update {
		err = os.WriteFile(page, []byte(want), 0o644)
	}
	if err != nil || !*update && string(text) != want {
		t.Errorf("%s is stale (%v): run this test with -update", page, err)
	}
}
