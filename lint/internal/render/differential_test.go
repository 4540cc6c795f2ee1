package render

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// compareWithHelm renders by the emulator and by both of Helm's libraries.
func compareWithHelm(t *testing.T, chart *Chart, given, about string) {
	t.Helper()
	for _, helm := range currentHelms {
		prepared := prepare(t, chart, helm, given)
		emulated := outcomeOf(run(t, prepared, requestFor(helm), Emulate))
		if prepared.set == nil {
			// The emulator's own coalescing refused the values, which Helm's is to do too.
			prepared.Faults, prepared.set = nil, chart.templateSetFor(&instance{name: chart.Name(), stored: chart.root})
		}
		if diff := cmp.Diff(outcomeOf(run(t, prepared, requestFor(helm), RunHelm)), emulated); diff != "" {
			t.Errorf("Helm %s (-) and the emulator (+) differ on %s\n%s", helm, about, diff)
		}
	}
}

func TestActionsRunAsInHelm(t *testing.T) {
	actions, err := os.ReadFile("testdata/actions.txt")
	if err != nil {
		t.Fatal(err)
	}
	for action := range strings.Lines(string(actions)) {
		compareWithHelm(t, files{
			"values.yaml": "text: t\nnumber: 3\nbig: 10485760\n'on': true\n'off': false\nnothing: null\nlist: [a, b]\nholes: [null]\n" +
				"items: [{'n': 1}]\nmap: {b: 2, a: 1}\nempty: {}\ndeep: {x: {list: [1, {z: 2}]}, 'n': 1.5}\n",
			"templates/_helpers.tpl": `{{ define "bare" }}{{ . }}{{ end }} helpers`,
			"templates/a.yaml":       action,
			"files/a.txt":            "one\ntwo\n",
		}.load(t), "", action)
	}
}

func drawsAtRandom(t *testing.T, chart *Chart) bool {
	t.Helper()
	rendered := run(t, prepare(t, chart, currentHelms[0], ""), requestFor(currentHelms[0]), Emulate)
	return len(rendered.Faults) == 0 && rendered.DrawsAtRandom()
}

func TestFixturesRenderAsInHelm(t *testing.T) {
	folders, _ := filepath.Glob("../../../charts-fixtures/*/*/Chart.yaml")
	compared := 0
	for _, file := range folders {
		stored, err := chart.Load(workspace.Disk, filepath.Dir(file), model.Limits{}.WithDefaults())
		if err != nil {
			t.Fatal(err)
		}
		if chart, fault := Load(stored, model.Limits{}.WithDefaults(), false); fault == nil && !drawsAtRandom(t, chart) {
			compareWithHelm(t, chart, "", file)
			compared++
		}
	}
	if compared < len(folders)*9/10 || compared == 0 {
		t.Errorf("only %d of %d fixtures load", compared, len(folders))
	}
}

// randomTree makes values in which each key is absent, null, a scalar or a map.
func randomTree(random *rand.Rand, label string, depth int, keys ...string) map[string]any {
	tree := map[string]any{}
	for _, key := range keys {
		switch choice := random.IntN(5); {
		case choice == 0:
			tree[key] = nil
		case choice == 1:
			tree[key] = label
		case choice <= 3 && depth > 0:
			tree[key] = randomTree(random, label, depth-1, "a", "b")
		}
	}
	return tree
}

func TestValuesCoalesceAsInHelm(t *testing.T) {
	const dump = "{{ .Chart.Name }}: {{ toJson .Values }}\n"
	entries := []string{
		"",
		"dependencies: [{name: sub, version: '*'}]",
		"dependencies: [{name: sub, version: '*', condition: sub.enabled, tags: [t]}]",
		"dependencies: [{name: sub, version: '*', import-values: [{child: a, parent: b}]}]",
		"dependencies: [{name: sub, version: '*', import-values: [shared]}]",
		"dependencies: [{name: sub, version: '*'}, {name: sub, alias: twin, version: '*', condition: 'x,sub.enabled'}]",
	}
	random := rand.New(rand.NewPCG(1, 2))
	layer := func(label string, inner bool) string {
		tree := randomTree(random, label, 2, "a", "b", "global")
		if inner && random.IntN(4) > 0 {
			own := randomTree(random, label, 2, "a", "b", "global")
			if random.IntN(3) == 0 {
				own["enabled"] = random.IntN(2) == 0
			}
			tree["sub"] = own
		}
		if random.IntN(6) == 0 {
			tree["tags"], tree["exports"] = map[string]any{"t": random.IntN(2) == 0}, map[string]any{"shared": randomTree(random, label, 1, "a", "b")}
		}
		text, _ := json.Marshal(tree)
		return string(text)
	}
	for round := range 1200 {
		chart := files{
			"Chart.yaml": plainChart + entries[round%len(entries)], "values.yaml": layer("parent", true), "templates/a.yaml": dump,
			"charts/sub/Chart.yaml":  "apiVersion: v2\nname: sub\nversion: 1.0.0",
			"charts/sub/values.yaml": layer("sub", false), "charts/sub/templates/a.yaml": dump,
		}
		given, loaded := layer("given", true), chart.load(t)
		compareWithHelm(t, loaded, given, fmt.Sprintf("%q with %s", chart, given))
		// Helm's engine gets only some of the defaults for a few files, and must come to the same.
		helm := currentHelms[round/len(entries)%2]
		prepared, few := prepare(t, loaded, helm, given), requestFor(helm)
		few.Only = map[string]bool{"c/templates/a.yaml": true}
		if diff := cmp.Diff(outcomeOf(run(t, prepared, requestFor(helm), RunHelm)), outcomeOf(run(t, prepared, few, RunHelm))); diff != "" {
			t.Errorf("%q with %s: all defaults (-) and some (+) differ:\n%s", chart, given, diff)
		}
		if t.Failed() {
			return
		}
	}
}

// The wanted matches are those of real Helm 3.19.0, which has an older glob library than the one linked here.
func TestGlobMatchesAsInHelm(t *testing.T) {
	for pattern, want := range map[string]string{
		"files/*":                 "files/x.sh files/z.sql.gz",
		"files/**":                "files/a/1.yaml files/a/b/2.yaml files/x.sh files/z.sql.gz",
		"**.yaml":                 "files/a/1.yaml files/a/b/2.yaml",
		"files/**/*.yaml":         "files/a/1.yaml files/a/b/2.yaml",
		"files/*.{sh,sql,sql.gz}": "files/x.sh files/z.sql.gz",
		"files/*[sh|js|json]":     "files/x.sh",
		"files/[!x]*":             "files/z.sql.gz",
		"./files/*":               "",
		"files/[":                 "files/a/1.yaml files/a/b/2.yaml files/x.sh files/z.sql.gz",
	} {
		chart := files{
			"files/x.sh": "", "files/z.sql.gz": "", "files/a/1.yaml": "", "files/a/b/2.yaml": "",
			"templates/a.yaml": fmt.Sprintf(`{{ range $name, $_ := .Files.Glob %q }}{{ $name }} {{ end }}`, pattern),
		}.load(t)
		helm := currentHelms[0]
		for _, engine := range []Engine{Emulate, RunHelm} {
			if got := strings.TrimSpace(outcomeOf(run(t, prepare(t, chart, helm, ""), requestFor(helm), engine))); got != want {
				t.Errorf("%s matches %q, want %q", pattern, got, want)
			}
		}
	}
}
