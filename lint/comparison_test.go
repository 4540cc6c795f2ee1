package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// sectionsOf returns the title of each release of a change, each of its objects' effects, and what was not compared.
func sectionsOf(t *testing.T, request Request) (sections []string) {
	t.Helper()
	request.ChangedSince = "main"
	comparison, err := Compare(t.Context(), rooted(t, request))
	if comparison == nil {
		t.Fatal(err)
	}
	for _, release := range comparison.Releases {
		for _, o := range release.Objects {
			sections = append(sections, fmt.Sprintf("%s: %s %s", release.Title, o.Name, o.Effect))
		}
	}
	for _, skipped := range comparison.NotCompared {
		sections = append(sections, skipped.Code+" "+skipped.Chart)
	}
	return sections
}

func TestADiffShowsWhatLiesBehindToggles(t *testing.T) {
	t.Parallel()
	when := func(condition, text string) string { return "{{ if " + condition + " }}\n" + text + "{{ end }}" }
	named := func(name, value string) string { return fmt.Sprintf(configMap, name, value) }
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"a line":           {when(".Values.a", named("x", "old")), when(".Values.a", named("x", "new")), []string{"c with defaults and a=true: x changed"}},
		"two toggles":      {when("and .Values.a .Values.b", named("x", "old")), when("and .Values.a .Values.b", named("x", "new")), []string{"c with defaults and a=true, b=true: x changed"}},
		"a new object":     {"# None.", when(".Values.a", named("x", "new")), []string{"c with defaults and a=true: x created"}},
		"a removed object": {when(".Values.a", named("x", "old")), "# None.", []string{"c with defaults and a=true: x deleted"}},
		"both sides": {
			named("x", "{{ if .Values.a }}one{{ else }}two{{ end }}"), named("x", "{{ if .Values.a }}three{{ else }}four{{ end }}"),
			[]string{"c with defaults: x changed"},
		},
		"a line that any values change alike": {named("x", "{{ .Values.a }}-old"), named("x", "{{ .Values.a }}-new"), []string{"c with defaults: x changed"}},
		"what no values reach": {
			when(`eq (sha256sum .Release.Name) "0"`, named("x", "old")), when(`eq (sha256sum .Release.Name) "0"`, named("x", "new")), []string{"not-reached c/templates/a.yaml"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			change(t, testfiles.Files{"c/Chart.yaml": chartFile, "c/values.yaml": "{a: false, b: false}", "c/templates/a.yaml": c.before}, testfiles.Files{"c/templates/a.yaml": c.after})
			testfiles.Equal(t, c.want, sectionsOf(t, Request{}))
		})
	}
}

func TestTheChangedLinesThatNoValuesReachAreNamed(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{"", "c/"} {
		t.Run("in ./"+folder, func(t *testing.T) {
			t.Parallel()
			hidden := func(name, value string) string {
				return "{{ if eq (sha256sum .Release.Name) \"0\" }}\n" + fmt.Sprintf(configMap, name, value) + "{{ end }}"
			}
			change(t, testfiles.Files{folder + "Chart.yaml": chartFile, folder + "templates/a.yaml": hidden("a", "old"), folder + "templates/b.yaml": hidden("b", "old")},
				testfiles.Files{folder + "templates/a.yaml": hidden("a", "new")})
			want := []string{"not-reached " + folder + "templates/a.yaml"}
			testfiles.Equal(t, want, sectionsOf(t, Request{}))
			_, report := judgeChange(t, Request{})
			testfiles.Equal(t, 1, len(report.Skipped))
			testfiles.Equal(t, want[0], report.Skipped[0].Code+" "+report.Skipped[0].Chart)
		})
	}
}

func TestADiffShowsAChangedDefaultBehindAToggle(t *testing.T) {
	t.Parallel()
	change(t, testfiles.Files{
		"c/Chart.yaml": chartFile, "c/values.yaml": "{enabled: false, size: 1Gi}", "c/templates/a.yaml": "{{ if .Values.enabled }}\n" + fmt.Sprintf(configMap, "x", "{{ .Values.size }}") + "{{ end }}",
	}, testfiles.Files{"c/values.yaml": "{enabled: false, size: 2Gi}"})
	testfiles.Equal(t, []string{"c with defaults and enabled=true: x changed"}, sectionsOf(t, Request{}))
	testfiles.Equal(t, nil, sectionsOf(t, Request{Explore: new(false)}))
}

func TestADiffJoinsTheClustersThatChangeAlikeAndNamesWhatItLacks(t *testing.T) {
	t.Parallel()
	remote := func(values string) string {
		return strings.Replace(helmRelease("db", "db, version: 1.0.0", values), "GitRepository", "HelmRepository", 1)
	}
	files := withChart(testfiles.Files{"apps/shop.yaml": helmRelease("shop", "c", ""), "apps/db.yaml": remote("")})
	for _, cluster := range generatedClusters {
		files["clusters/"+cluster+"/all.yaml"] = fluxKustomization("root", "path: clusters/"+cluster) + fluxKustomization("apps", "path: apps")
	}
	change(t, files, testfiles.Files{"apps/shop.yaml": helmRelease("shop", "c", "  values: {port: 81}"), "apps/db.yaml": remote("  values: {a: b}")})
	testfiles.Equal(t, []string{
		"web/Kustomization/apps on prod, staging: db changed", "web/Kustomization/apps on prod, staging: shop changed",
		"web/shop on prod, staging: proxy restarted", "missing-chart apps/db.yaml",
	}, sectionsOf(t, Request{AllowIncomplete: new(true)}))
}

func TestADiffShowsANewValueSetAndARemovedChart(t *testing.T) {
	t.Parallel()
	change(t, withChart(testfiles.Files{
		".chartguard.yaml": "charts: [{path: c, valueSets: {prod: {}}}]", "old/Chart.yaml": testfiles.Chart("old"), "old/templates/a.yaml": proxy,
	}), testfiles.Files{".chartguard.yaml": "charts: [{path: c, valueSets: {prod: {}, test: {}}}]", "old/Chart.yaml": "", "old/templates/a.yaml": ""})
	testfiles.Equal(t, []string{"c with test: proxy created", "not-rendered old"}, sectionsOf(t, Request{}))
}
