package output

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartguard/chartguard/lint"
)

func changedObject(name string, effect lint.Effect, diff string) lint.ComparedObject {
	return lint.ComparedObject{Object: lint.Object{Kind: "Job", Name: name}, Effect: effect, Description: "changes", Diff: diff}
}

func TestTheMarkdownOfADiffLeadsFoldsAndKeepsTextAsText(t *testing.T) {
	labelled := changedObject("b", lint.Restarted, "")
	labelled.RoutineLines, labelled.Cause = 2, "for a new checksum"
	got := diffMarkdown(&lint.Comparison{
		Releases: []lint.ComparedRelease{
			{Title: "</code>@a\n", Chart: "c", FromVersion: "1", ToVersion: "2", Objects: []lint.ComparedObject{changedObject("a", lint.Deleted, "-```\n-\x1b##[\n"), labelled}},
			{Title: "only labels", Objects: []lint.ComparedObject{changedObject("c", lint.Changed, "")}},
		},
		NotCompared: []lint.Skipped{{Chart: "db", Reason: "it is not at hand"}},
	}, "##", maxMarkdownBytes)
	want := strings.ReplaceAll(`## Manifest changes

**1 object deleted, 1 restarted.** 2 changed lines that only carry a chart's version or a checksum are left out.

~~~text
Deleted:
  Job a of </code>@a
Restarted:
  Job b of </code>@a , for a new checksum
~~~

**Not compared:**

~~~text
db: it is not at hand
~~~

<details><summary><code>&lt;/code&gt;@a : c 1 to 2</code> 1 object deleted, 1 restarted</summary>

~~~~diff
# Job a changes
-~~~
-\x1b##\[
~~~~

</details>
`, "~", "`")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheMarkdownOfAChangeStaysWithinItsLimit(t *testing.T) {
	for _, releases := range []int{1, 40, 3000} {
		comparison, report := &lint.Comparison{}, &lint.Report{}
		for i := range releases {
			comparison.Releases = append(comparison.Releases, lint.ComparedRelease{
				Title: fmt.Sprint("release-", i), Objects: []lint.ComparedObject{changedObject("a", lint.Restarted, strings.Repeat("+a line of some length\n", 9000/releases))},
			})
			report.Findings = append(report.Findings, lint.Finding{Rule: "a/b", Severity: lint.Error, Message: "it breaks"})
		}
		var out strings.Builder
		if err := writeMarkdown(&out, Outcome{Report: report, Comparison: comparison, MaxMarkdownBytes: 60_000}); err != nil {
			t.Fatal(err)
		}
		text := out.String()
		if len(text) > 60_000 || !strings.Contains(text, "it breaks") || !strings.Contains(text, "<code>release-0</code>") || strings.Count(text, "<details>") != strings.Count(text, "</details>") {
			t.Errorf("%d releases give %d bytes: %.500s", releases, len(text), text)
		}
	}
}

func TestClustersAreATree(t *testing.T) {
	var found inspection
	if err := json.Unmarshal([]byte(`{"clusters": [{"name": "prod", "deployer": "flux", "root": "clusters/prod", "releases": [
		{"name": "db", "namespace": "web", "chart": "db", "version": "1.0.0", "location": {"file": "db.yaml", "line": 3}, "skipped": "no chart\u001b"},
		{"name": "shop", "namespace": "web", "chart": "shop", "location": {"file": "shop.yaml"}, "after": ["web/db"]}]}]}`), &found); err != nil {
		t.Fatal(err)
	}
	var p page
	p.clusters(found)
	const want = `prod (flux in clusters/prod, 2 releases)
├─ web/db  db 1.0.0  db.yaml:3
│    not checked: no chart\x1b
└─ web/shop  shop  shop.yaml
     after web/db
`
	if !strings.HasPrefix(p.String(), want) {
		t.Errorf("got %s", p.String())
	}
}
