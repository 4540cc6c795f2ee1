package lint

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// badNames is a chart with an invalid name for each item of names, another behind a toggle, and an unused default.
func badNames(folder string) testfiles.Files {
	return testfiles.Files{
		folder + "/Chart.yaml":       chartFile,
		folder + "/values.yaml":      "names: [A]\ntoggle: false\nspare: 1 # of each\n",
		folder + "/templates/a.yaml": "{{ range .Values.names }}\n---\n" + fmt.Sprintf(configMap, "{{ . }}", "b") + "{{ end }}",
		folder + "/templates/b.yaml": "{{ if .Values.toggle }}\n" + fmt.Sprintf(configMap, "b", "1") + "{{ end }}",
	}
}

// shown names the findings of a run.
func shown(t *testing.T, request Request) (names []string) {
	t.Helper()
	report, err := runIn(t, request)
	testfiles.Must(t, err)
	for _, f := range report.Findings {
		names = append(names, strings.TrimSpace(f.Chart+" "+f.Rule+" "+f.Object.Name))
		for _, related := range f.Related {
			names = append(names, "and "+related.Object.Name)
		}
	}
	return names
}

func TestABaselineHoldsFromAnyFolder(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, badNames("charts/a"))
	testfiles.Write(t, testfiles.Files{"ci/keep": "", "pod.yaml": fmt.Sprintf(configMap, "P", "b")})
	want(t, shown(t, Request{Root: "charts", Paths: []string{"a", "../pod.yaml"}, Baseline: "../ci/b.json", UpdateBaseline: true}), "[]")
	want(t, shown(t, Request{Root: "charts/a", Paths: []string{".", "../../pod.yaml"}, Baseline: "../../ci/b.json"}), "[]")
	want(t, shown(t, Request{Paths: []string{"charts/a", "pod.yaml"}, Baseline: "ci/b.json"}), "[]")
	// From here, this other chart has the path that the first had when the baseline was written.
	testfiles.Write(t, badNames("a"))
	want(t, len(shown(t, Request{Paths: []string{"a"}, Baseline: "ci/b.json"})), "3")
}

func TestABaselineKnowsAnObjectWhateverItsSiblings(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ known, now, shown string }{
		{"A,B", "B", "[]"},
		{"A,B", "C", "[c name/invalid C]"},
		{"A", "A,B", "[c name/invalid B]"},
		{"A", "Renamed", "[]"},
	} {
		testfiles.Make(t, badNames("c"))
		with := func(names string, update bool) Request {
			return Request{Baseline: "b.json", UpdateBaseline: update, Values: Values{Set: []string{"names={" + names + "}"}}}
		}
		want(t, shown(t, with(test.known, true)), "[]")
		want(t, shown(t, with(test.now, false)), test.shown)
	}
}

func TestANarrowOrIncompleteRunDropsNoEntry(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		request Request
		files   testfiles.Files
	}{
		"without exploring":   {request: Request{Explore: new(false)}},
		"with other values":   {request: Request{Values: Values{Set: []string{"names={a}"}}}},
		"another chart":       {request: Request{Paths: []string{"d"}}},
		"a shard":             {request: Request{Shard: 2, Shards: 2}},
		"a rule turned off":   {files: testfiles.Files{".chartguard.yaml": "rules: {name/invalid: off}"}},
		"an excluded chart":   {files: testfiles.Files{".chartguard.yaml": "exclude: [c]"}},
		"a template at fault": {files: testfiles.Files{"c/templates/z.yaml": "{{ .Values.a.b }}"}},
	} {
		t.Run(name, func(t *testing.T) {
			testfiles.Make(t, badNames("c"))
			testfiles.Write(t, badNames("d"))
			shown(t, Request{Baseline: "b.json", UpdateBaseline: true})
			testfiles.Write(t, test.files)
			test.request.Baseline, test.request.UpdateBaseline, test.request.AllowIncomplete = "b.json", true, new(true)
			shown(t, test.request)
			for file := range test.files {
				testfiles.Remove(t, file)
			}
			want(t, shown(t, Request{Baseline: "b.json"}), "[]")
		})
	}
}

func TestAWholeRunDropsWhatIsMendedOrGone(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, badNames("c"))
	testfiles.Write(t, badNames("d"))
	shown(t, Request{Baseline: "b.json", UpdateBaseline: true})
	testfiles.Write(t, testfiles.Files{"c/values.yaml": "names: [a]\ntoggle: false\nspare: 1 # of each\n"})
	testfiles.Remove(t, "d")
	shown(t, Request{Baseline: "b.json", UpdateBaseline: true})
	testfiles.Write(t, badNames("c"))
	testfiles.Write(t, badNames("d"))
	want(t, shown(t, Request{Baseline: "b.json"}), "[c name/invalid A d name/invalid A d values/unused-default d api/wrong-type b]")
}

func TestShardsUpdateOneBaselineAtOnce(t *testing.T) {
	t.Parallel()
	const shards = 6
	testfiles.Make(t, nil)
	for i := range shards {
		testfiles.Write(t, badNames(fmt.Sprint("c", i)))
	}
	var running sync.WaitGroup
	for i := range shards {
		running.Go(func() {
			if _, err := runIn(t, Request{Baseline: "b.json", UpdateBaseline: true, Shard: i + 1, Shards: shards}); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	want(t, shown(t, Request{Baseline: "b.json"}), "[]")
}
