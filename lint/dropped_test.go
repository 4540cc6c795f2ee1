package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestUnseenValuesHideOnlyWhatTheyCouldCure(t *testing.T) {
	t.Parallel()
	const name = `{{ .Values.nameOverride | default "shop" }}`
	release := helmRelease("shop", "c", "  valuesFrom: [{kind: Secret, name: unseen}]")
	labelled := func(label string) string { return strings.ReplaceAll(proxy, "{app: proxy}", "{"+label+" }") }
	for about, c := range map[string]struct{ before, after, want string }{
		"a renamed key of the selector":    {labelled("app: " + name), labelled("name: " + name), "[rollout/immutable-field]"},
		"a suffix in the selector":         {labelled("app: " + name), labelled("app: " + name + "-web"), "[rollout/immutable-field]"},
		"a default that the values undo":   {labelled("app: store"), labelled("app: " + name), "[]"},
		"a misspelt field":                 {proxy, proxy + "          workDir: " + name + "\n", "[api/unknown-field]"},
		"a text that the values complete":  {proxy, fmt.Sprintf(configMap, "a.{{ .Values.nameOverride }}", "b"), "[]"},
		"a field that the values write":    {proxy, strings.Replace(proxy, "image: proxy", "{{ with .Values.nameOverride }}image: {{ . }}{{ end }}", 1), "[]"},
		"a template that never renders":    {proxy, fmt.Sprintf(configMap, name, "{{ .Release.Name | nindent }}"), "[render/template]"},
		"text that is never YAML":          {proxy, fmt.Sprintf(configMap, name, "b: c"), "[render/invalid-yaml]"},
		"a block that the values may give": {proxy, fmt.Sprintf(configMap, name, "{{ .Values.db.host }}"), "[]"},
	} {
		t.Run(about, func(t *testing.T) {
			t.Parallel()
			change(t, testfiles.Files{
				".chartguard.yaml": "files: [shop.yaml]\nexclude: [c]", "c/Chart.yaml": chartFile, "c/values.yaml": `nameOverride: ""`, "c/templates/a.yaml": c.before, "shop.yaml": release,
			}, testfiles.Files{"c/templates/a.yaml": c.after})
			report := runQuickly(t, Request{ChangedSince: "main", ShowDropped: true})
			want(t, failing(report), c.want)
			isDropped := slices.ContainsFunc(report.Dropped, func(d Dropped) bool { return d.Reason == "unseen-input" })
			want(t, isDropped || report.Summary.Verdict == "incomplete", fmt.Sprint(c.want == "[]"))
		})
	}
}

func TestEachDroppedFindingHasItsReason(t *testing.T) {
	t.Parallel()
	bad := func(name string) string { return fmt.Sprintf(configMap, name, "b") }
	change(t, testfiles.Files{
		".chartguard.yaml": "rules: {api/unknown-field: note}\nignore: [{rule: name/invalid, object: ConfigMap/Ignored, reason: r}]",
		"c/Chart.yaml":     chartFile, "c/templates/old.yaml": bad("Old"),
	}, testfiles.Files{"c/templates/known.yaml": bad("Known")})
	runQuickly(t, Request{Baseline: "../known.json", UpdateBaseline: true})
	testfiles.Write(t, testfiles.Files{"c/templates/ignored.yaml": bad("Ignored"), "c/templates/lowered.yaml": bad("lowered") + "colour: red\n"})
	request := Request{ChangedSince: "main", NewOnly: true, Baseline: "../known.json"}
	want(t, len(runQuickly(t, request).Dropped), "0")
	request.ShowDropped = true
	var reasons []string
	for _, d := range runQuickly(t, request).Dropped {
		reasons = append(reasons, fmt.Sprint(d.Object.Name, " ", d.Severity, " ", d.Reason, " ", d.Lowered, " ", d.Explanation != ""))
	}
	testfiles.Equal(t, []string{"Ignored error ignored false true", "Known error baseline false true", "lowered error rule-level true true", "Old error old false true"}, reasons)
}

func TestABaselineHidesAFindingOnlyWhereItWasAccepted(t *testing.T) {
	t.Parallel()
	files := withChart(testfiles.Files{"staging.yaml": "port: 70000", "prod.yaml": "port: 70000"})
	for _, cluster := range generatedClusters {
		files["clusters/"+cluster+"/all.yaml"] = fluxKustomization("root", "path: clusters/"+cluster) + "---\n" + helmRelease("shop", "c", "  values: {port: 70000}")
	}
	for name, requests := range map[string][2]Request{
		"clusters":     {{Paths: []string{"clusters/staging"}}, {Paths: []string{"clusters/prod"}}},
		"values files": {{Paths: []string{"c"}, Values: Values{Files: []string{"staging.yaml"}}}, {Paths: []string{"c"}, Values: Values{Files: []string{"prod.yaml"}}}},
	} {
		t.Run(name, func(t *testing.T) {
			testfiles.Make(t, files)
			accepted, other := requests[0], requests[1]
			accepted.Baseline, other.Baseline, accepted.UpdateBaseline = "known.json", "known.json", true
			want(t, failing(runQuickly(t, accepted)), "[]")
			want(t, failing(runQuickly(t, other)), "[api/invalid-value]")
			// An entry that names no place is from an earlier release, and hides what it hid.
			testfiles.Write(t, testfiles.Files{"known.json": regexp.MustCompile(`"where": .*`).ReplaceAllString(testfiles.Read(t, "known.json"), "")})
			want(t, failing(runQuickly(t, other)), "[]")
		})
	}
}

func TestAnUpdateKeepsTheEntriesOfReleasesThatAChangeLeavesAlone(t *testing.T) {
	t.Parallel()
	files := withChart(testfiles.Files{"apps/a.yaml": helmRelease("a", "c", ""), "apps/b.yaml": helmRelease("b", "c", "  values: {port: 70000}")})
	files["c/templates/a.yaml"] = strings.ReplaceAll(files["c/templates/a.yaml"], "name: proxy}", "name: {{ .Release.Name }}}")
	change(t, files, nil)
	runQuickly(t, Request{Baseline: "../known.json", UpdateBaseline: true})
	before := testfiles.Read(t, "../known.json")
	testfiles.Write(t, testfiles.Files{"apps/a.yaml": helmRelease("a", "c", "  values: {port: 81}")})
	runQuickly(t, Request{Baseline: "../known.json", UpdateBaseline: true, ChangedSince: "main"})
	want(t, strings.Contains(before, "api/invalid-value"), "true")
	want(t, testfiles.Read(t, "../known.json"), before)
}

func TestNewOnlyComparesWhereAFaultShows(t *testing.T) {
	t.Parallel()
	const loop = "{{ range $name, $port := .Values.ports }}\n---\napiVersion: v1\nkind: Service\nmetadata: {name: {{ $name }}}\nspec: {ports: [{port: {{ $port }}}]}\n{{ end }}"
	sets := func(names ...string) string {
		text := "charts:\n- path: c\n  valueSets:\n"
		for _, name := range names {
			text += fmt.Sprintf("    %s: {values: [%s.yaml]}\n", name, strings.TrimPrefix(name, "new-"))
		}
		return text
	}
	const good, bad = "ports: {a: 80, b: 80}", "ports: {a: 70000, b: 80}"
	for name, c := range map[string]struct {
		after testfiles.Files
		want  string
	}{
		"it moves to another object":    {testfiles.Files{"staging.yaml": "ports: {a: 80, b: 70000}"}, "failed"},
		"its object is renamed":         {testfiles.Files{"staging.yaml": "ports: {c: 70000, b: 80}", "prod.yaml": "ports: {c: 80, b: 80}"}, "passed"},
		"it moves to another value set": {testfiles.Files{"staging.yaml": good, "prod.yaml": bad}, "failed"},
		"it comes with a new value set": {testfiles.Files{".chartguard.yaml": sets("staging", "prod", "new-staging")}, "failed"},
		"its value set is renamed":      {testfiles.Files{".chartguard.yaml": sets("new-staging", "prod")}, "passed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			change(t, testfiles.Files{"c/Chart.yaml": chartFile, "c/templates/a.yaml": loop, ".chartguard.yaml": sets("staging", "prod"), "staging.yaml": bad, "prod.yaml": good}, c.after)
			want(t, runQuickly(t, Request{ChangedSince: "main", NewOnly: true}).Summary.Verdict, c.want)
		})
	}
}
