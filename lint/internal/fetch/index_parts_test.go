package fetch

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestALargeIndexIsReadWholeInParts(t *testing.T) {
	const charts, versions = 30, 100
	for name, anchor := range map[string]string{"as Helm writes it": "", "with an anchor": "&first "} {
		text := &strings.Builder{}
		text.WriteString("apiVersion: v1\nentries:\n")
		for chart := range charts {
			fmt.Fprintf(text, "  app%d:\n", chart)
			for version := range versions {
				fmt.Fprintf(text, "  - description: %s%s\n    urls:\n    - a.tgz\n    version: 1.%d.0\n", anchor, strings.Repeat("word ", 200), version)
			}
		}
		text.WriteString("generated: today\n")
		if parts := len(partsOf([]byte(text.String()))); parts > 1 != (anchor == "") {
			t.Errorf("%s: got %d parts", name, parts)
		}
		index, err := parseIndex([]byte(text.String()))
		testfiles.Must(t, err)
		for chart := range charts {
			if got := len(index.Entries[fmt.Sprint("app", chart)]); got != versions {
				t.Errorf("%s: chart %d has %d versions, want %d", name, chart, got, versions)
			}
		}
	}
}
