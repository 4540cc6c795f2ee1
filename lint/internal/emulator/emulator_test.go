package emulator

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// testChart is a chart without subcharts. ran lists the files that its last render ran and did not reuse.
type testChart struct {
	set       *Set
	templates []Template
	ran       []string
}

func newTestChart(limits model.Limits, texts map[string]string) *testChart {
	c := &testChart{}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		c.templates = append(c.templates, Template{Name: "templates/" + name, Path: name, Text: texts[name]})
	}
	c.set = NewLibrary(limits.WithDefaults(), false).NewSet(&Scope{Name: "c", Dir: "c", Templates: c.templates})
	return c
}

func (c *testChart) try(request Request) ([]*Output, error) {
	if request.Helm.Major == 0 {
		request.Helm = helmver.Newest(3)
	}
	if request.Values == nil {
		request.Values = map[string]any{}
	}
	c.ran, request.Release = nil, map[string]any{"Name": "r"}
	request.Chart = func(*Scope) any { return struct{ Name string }{"c"} }
	request.At = func(path string) { c.ran = append(c.ran, path) }
	return c.set.Render(request)
}

func (c *testChart) render(t *testing.T, request Request) []*Output {
	t.Helper()
	outputs, err := c.try(request)
	if err != nil {
		t.Fatal(err)
	}
	return outputs
}

// expect renders, and compares the texts and the files that ran. Helm runs files from z to a.
func (c *testChart) expect(t *testing.T, request Request, wantTexts, wantRan string) {
	t.Helper()
	var texts []string
	for _, output := range c.render(t, request) {
		texts = append(texts, output.Text)
	}
	if got, ran := strings.Join(texts, " "), strings.Join(c.ran, " "); got != wantTexts || ran != wantRan {
		t.Errorf("%v: got %q by running %q, want %q by running %q", request.Values, got, ran, wantTexts, wantRan)
	}
}

func version(t *testing.T, text string) helmver.Version {
	t.Helper()
	versions, _, err := helmver.Parse([]string{text})
	if err != nil {
		t.Fatal(err)
	}
	return versions[0]
}

func TestAFileRunsAgainOnlyIfWhatItReadHasChanged(t *testing.T) {
	c := newTestChart(model.Limits{}, map[string]string{"b": `{{ .Values.b }}`, "a": `{{ tpl .Values.text . }}`})
	with := func(a, b, unread int) Request {
		return Request{Values: map[string]any{"text": "{{ .Values.a }}", "a": a, "b": b, "unread": unread}}
	}
	c.expect(t, with(1, 2, 0), "2 1", "b a")
	c.expect(t, with(1, 2, 9), "2 1", "")
	c.expect(t, with(3, 2, 0), "2 3", "a")
	c.expect(t, with(1, 4, 0), "4 1", "b")
}

func TestAFileRunsAgainForAHelmThatDiffersInATraitItUsed(t *testing.T) {
	c := newTestChart(model.Limits{}, map[string]string{"b": `{{ int "2" }}`, "a": `{{ int "2.0" }}`})
	c.expect(t, Request{Helm: version(t, "3.11.2")}, "2 2", "b a")
	c.expect(t, Request{Helm: version(t, "3.19")}, "2 2", "")
	c.expect(t, Request{Helm: version(t, "3.11.1")}, "2 0", "a")
}

func TestAWriteReachesLaterFilesButNotTheCaller(t *testing.T) {
	c := newTestChart(model.Limits{}, map[string]string{"b": `{{ $_ := set .Values.m "k" .Values.new }}-`, "a": `{{ .Values.m.k }}`})
	shared := map[string]any{"k": "old"}
	c.expect(t, Request{Values: map[string]any{"m": shared, "new": "x"}}, "- x", "b a")
	c.expect(t, Request{Values: map[string]any{"m": shared, "new": "x"}}, "- x", "b")
	c.expect(t, Request{Values: map[string]any{"m": shared, "new": "y"}}, "- y", "b a")
	if shared["k"] != "old" {
		t.Errorf("the caller's values became %v", shared)
	}
}

func TestLimitsNameTheFile(t *testing.T) {
	for text, want := range map[string]string{
		`{{ repeat 2000 "x" }}`:                                    "of rendered text",
		`{{ range 300 }}four{{ end }}`:                             "of rendered text",
		`{{ range 100000000 }}{{ end }}`:                           "template steps",
		`{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ toJson $d }}`: "contain itself",
	} {
		_, err := newTestChart(model.Limits{RenderedSize: 1000, Timeout: 1}, map[string]string{"a": text}).try(Request{})
		if limit, isLimit := errors.AsType[*model.LimitError](err); !isLimit || limit.File != "a" || !strings.Contains(limit.Limit, want) {
			t.Errorf("%s: got %v, want the limit %q", text, err, want)
		}
	}
	newTestChart(model.Limits{RenderedSize: 1000}, map[string]string{"a": `{{ repeat 1000 "x" }}`}).expect(t, Request{}, strings.Repeat("x", 1000), "a")
}

func TestATracedLineKnowsItsTemplateLineAndItsValues(t *testing.T) {
	c := newTestChart(model.Limits{}, map[string]string{
		"_h": "{{ define \"labels\" -}}\napp: {{ .Values.app }}\ntier: web\n{{- end }}",
		"a":  "labels:\n  {{- include \"labels\" . | nindent 2 }}\n{{- if .Values.on }}\nport: {{ .Values.service.port }}\n{{- end }}",
	})
	values := map[string]any{"app": "shop", "on": true, "service": map[string]any{"port": 80}}
	output := c.render(t, Request{Values: values, Trace: "c/templates/a"})[0]
	var got []string
	for i, line := range strings.Split(output.Text, "\n") {
		origin := output.Origins[i]
		got = append(got, fmt.Sprintf("%s <- %s:%d %v if %v", line, origin.Site.Path, origin.Site.Line, keys(origin.Values), keys(origin.Guards)))
	}
	want := []string{"labels: <- a:1 [] if []", "  app: shop <- _h:2 [app] if []", "  tier: web <- _h:3 [] if []", "port: 80 <- a:4 [service.port] if [on]"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func keys(paths []model.Path) (keys []string) {
	for _, path := range paths {
		keys = append(keys, path.Key())
	}
	return keys
}

func TestCoverageCountsEachWrittenBranchOnce(t *testing.T) {
	c := newTestChart(model.Limits{}, map[string]string{"a": "{{ if .Values.on }}a{{ else }}b{{ end }}\n{{ range .Values.list }}c{{ end }}"})
	coverage := NewCoverage()
	for i, step := range []struct {
		on   bool
		want int
	}{{true, 1}, {true, 0}, {false, 1}} {
		if got := coverage.Add(c.render(t, Request{Values: map[string]any{"on": step.on}})[0]); got != step.want {
			t.Errorf("render %d took %d new branches, want %d", i, got, step.want)
		}
	}
	want := []Branch{{Site{"a", 1}, true, true, 1, 1}, {Site{"a", 1}, false, true, 1, 1}, {Site{"a", 2}, true, false, 2, 2}}
	if got := coverage.Branches(c.set.library, c.templates); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAFeatureInABranchThatNeverRunsStopsAnOlderHelm(t *testing.T) {
	c := newTestChart(model.Limits{}, map[string]string{"a": "x{{ if false }}\n{{ toYamlPretty . }}{{ end }}"})
	if got, want := c.set.Features(), []Feature{{helmver.FuncsYamlPretty, "toYamlPretty", Site{"a", 2}}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	c.expect(t, Request{Helm: version(t, "3.17.0")}, "x", "a")
	_, err := c.try(Request{Helm: version(t, "3.16.4")})
	if failure, ok := errors.AsType[*Error](err); !ok || failure.Lacks != helmver.FuncsYamlPretty || failure.Site != (Site{"a", 2}) {
		t.Errorf("got %#v", err)
	}
}

func TestAnAbridgedTemplateKeepsOnlyWhatHasRun(t *testing.T) {
	const text = `{{ if .Values.on }}the branch that is taken{{ else }}the branch that is not taken{{ end }}` +
		"{{ define \"unused\" }}a helper that nothing calls,\non two lines{{ end }}"
	c := newTestChart(model.Limits{}, map[string]string{"a": text})
	course := CourseOf(c.render(t, Request{Values: map[string]any{"on": true}}))
	abridged, _ := c.set.library.Abridged([]byte(text), course)
	if want := `{{ if .Values.on }}the branch that is taken{{ else }}{{fail "not emulated"}}{{ end }}{{ define "unused" }}{{fail "not emulated"` + "\n}}{{ end }}"; string(abridged) != want {
		t.Errorf("got %s", abridged)
	}
	if whole, replaced := c.set.library.Abridged([]byte(text), nil); replaced || string(whole) != text {
		t.Errorf("without a course, got %s", whole)
	}
}
