package lint

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestALevelThatLowersARuleRaisesNoFinding(t *testing.T) {
	t.Parallel()
	onlyInCI := testfiles.Files{"c/values.yaml": "name: good", "c/ci/a-values.yaml": "name: Bad", "c/templates/a.yaml": fmt.Sprintf(configMap, "{{ .Values.name }}", "b")}
	// The rule's gravest findings are errors, and this one is a note.
	repeatedLabels := testfiles.Files{"c/templates/a.yaml": fmt.Sprintf(configMap, "a\n  labels: {a: b}\n  labels: {a: b}", "b")}
	onePod := testfiles.Files{"c/templates/a.yaml": proxy + "      affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
		"[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: proxy}}}]}}\n"}
	for name, c := range map[string]struct {
		files       testfiles.Files
		rule, level string
		want        Severity
	}{
		"an excused finding of a lowered rule": {onlyInCI, "name/invalid", "warning", Note},
		"an excused finding of a kept rule":    {onlyInCI, "name/invalid", "error", Note},
		"a mild finding of a lowered rule":     {onePod, "rollout/anti-affinity", "warning", Note},
		"a mild finding of a raised rule":      {repeatedLabels, "api/repeated-key", "error", Error},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testfiles.Make(t, c.files)
			testfiles.Write(t, testfiles.Files{"c/Chart.yaml": chartFile, ".chartguard.yaml": fmt.Sprintf("rules: {%s: %s}", c.rule, c.level)})
			want(t, only(t, runQuickly(t, Request{}), c.rule).Severity, string(c.want))
		})
	}
}

// behindToggle returns a template that writes a text only if the value enabled is set.
func behindToggle(text string) string { return "{{ if .Values.enabled }}\n" + text + "{{ end }}" }

func TestAChangeDoesNotPassIfItsBaseHitsALimit(t *testing.T) {
	t.Parallel()
	const template = "c/templates/a.yaml"
	before := behindToggle(fmt.Sprintf(configMap, "a", "old"))
	for name, c := range map[string]struct{ config, after, want string }{
		"a latent error may be new": {"", behindToggle(fmt.Sprintf(configMap, "Bad", "b")), "incomplete, c/templates/a.yaml not-checked"},
		"that error is ignored":     {"ignore: [{rule: name/invalid, reason: r}]", behindToggle(fmt.Sprintf(configMap, "Bad", "b")), "passed, c/templates/a.yaml checked"},
		"nothing is found":          {"", behindToggle(fmt.Sprintf(configMap, "a", "b")), "passed, c/templates/a.yaml checked"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			change(t, testfiles.Files{".chartguard.yaml": c.config, "c/Chart.yaml": chartFile, "c/values.yaml": "enabled: false", template: before}, testfiles.Files{template: c.after})
			for _, isNewOnly := range []bool{false, true} {
				report, _ := runIn(t, Request{ChangedSince: "main", NewOnly: isNewOnly, Worker: failingOnTheBase})
				want(t, fmt.Sprintf("%s, %s %s", report.Summary.Verdict, report.Changes[0].File, report.Changes[0].Status), c.want)
			}
		})
	}
}

// failingOnTheBase is a worker that runs out of memory on each job that checks the base of a change.
func failingOnTheBase(ctx context.Context, task []byte, _ Limits) ([]byte, error) {
	var given struct{ Jobs []model.Job }
	if gob.NewDecoder(bytes.NewReader(task)).Decode(&given) == nil && len(given.Jobs) > 0 && given.Jobs[0].Revision != nil {
		return nil, errors.New("out of memory")
	}
	return Work(ctx, task, func(string) {})
}

func TestNewOnlyKnowsAMisspellingThatTheBaseHas(t *testing.T) {
	t.Parallel()
	const template = "c/templates/a.yaml"
	misspelt, blank := fmt.Sprintf(configMap, "a", "{{ .Values.global.databse.host }}"), fmt.Sprintf(configMap, "a", "{{ .Values.global.other.host }}")
	const values = "global: {database: {host: a}}"
	for name, c := range map[string]struct{ before, values, want string }{
		"the base has the misspelling":   {misspelt, values, "[]"},
		"the base only asks for a value": {blank, values, "[render/template]"},
		"the base has no like key":       {misspelt, "global: {}", "[render/template]"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			change(t, testfiles.Files{"c/Chart.yaml": chartFile, "c/values.yaml": c.values, template: c.before},
				testfiles.Files{"c/values.yaml": values, template: "# Ours.\n" + misspelt})
			want(t, slices.Contains(failing(runQuickly(t, Request{})), "render/template"), "true")
			found := failing(runQuickly(t, Request{ChangedSince: "main", NewOnly: true}))
			want(t, slices.DeleteFunc(found, func(rule string) bool { return rule != "render/template" }), c.want)
		})
	}
}

func TestARaisedRuleIsNotHandledAsANote(t *testing.T) {
	t.Parallel()
	const template, config = "c/templates/a.yaml", "rules: {api/repeated-key: error, rollout/anti-affinity: error, render/indentation: error}"
	const repeated = "a\n  labels: {a: b}\n  labels: {a: b}"
	onePod := proxy + "      affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
		"[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: proxy}}}]}}\n"
	withTemplate := func(text string) testfiles.Files {
		return testfiles.Files{".chartguard.yaml": config, "c/Chart.yaml": chartFile, "c/values.yaml": "enabled: false\nlabels: {}", template: text}
	}
	faulty := behindToggle(fmt.Sprintf(configMap, repeated, "b"))
	for name, c := range map[string]struct{ before, after, want string }{
		"a new latent one fails a change": {"# None.", faulty, "failed"},
		"an old latent one does not":      {faulty, "# Ours.\n" + faulty, "passed"},
		"a latent error does not supersede it": {
			fmt.Sprintf(configMap, "a\n  labels:\n    {{ toYaml .Values.labels }}", "b"), fmt.Sprintf(configMap, "a\n  labels:\n    {{ toYaml .Values.labels }}", "c"), "failed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			change(t, withTemplate(c.before), testfiles.Files{template: c.after})
			_, report := judgeChange(t, Request{})
			want(t, report.Summary.Verdict, c.want)
		})
	}
	t.Run("Helm's engine must confirm it", func(t *testing.T) {
		t.Parallel()
		testfiles.Make(t, withTemplate(behindToggle(`{{ if ne (typeOf .Files) "engine.files" }}`+fmt.Sprintf(configMap, repeated, "b")+"{{ end }}")))
		report, err := runIn(t, Request{})
		testfiles.Must(t, err)
		wantNoFailure(t, report)
	})
	t.Run("test values show it", func(t *testing.T) {
		t.Parallel()
		testfiles.Make(t, withTemplate(behindToggle(onePod)))
		testfiles.Write(t, testfiles.Files{"c/ci/a-values.yaml": "enabled: true"})
		want(t, failing(runQuickly(t, Request{})), "[rollout/anti-affinity]")
	})
}

func TestANewErrorOfAChartThatNothingDeploysFailsAChange(t *testing.T) {
	t.Parallel()
	const template = "spare/templates/a.yaml"
	good, bad := fmt.Sprintf(configMap, "good", "b"), fmt.Sprintf(configMap, "Bad", "b")
	for name, c := range map[string]struct{ before, after, want string }{
		"under the defaults":     {good, bad, "failed"},
		"behind a toggle":        {behindToggle(good), behindToggle(bad), "failed"},
		"old under the defaults": {bad, "# Ours.\n" + bad, "passed"},
		"old behind a toggle":    {behindToggle(bad), "# Ours.\n" + behindToggle(bad), "passed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			change(t, withChart(testfiles.Files{
				"shop.yaml": helmRelease("shop", "c", ""), "spare/Chart.yaml": testfiles.Chart("spare"), "spare/values.yaml": "enabled: false", template: c.before,
			}), testfiles.Files{template: c.after})
			for _, isNewOnly := range []bool{false, true} {
				_, report := judgeChange(t, Request{NewOnly: isNewOnly})
				want(t, report.Summary.Verdict, c.want)
			}
			want(t, outcomeOf(t, Request{})[:len("passed")], "passed")
		})
	}
}

func TestExploringKeepsTheExcuseOfANewMajorVersion(t *testing.T) {
	t.Parallel()
	// Only an upgrade from the old version lacks the Secret.
	const mount = "{{ if lookup \"v1\" \"ConfigMap\" .Release.Namespace \"old\" }}\n          envFrom: [{secretRef: {name: demo-gone}}]\n{{ end }}"
	change(t, testfiles.Files{".chartguard.yaml": "majorMayBreak: true", "c/Chart.yaml": chartFile, "c/templates/a.yaml": fmt.Sprintf(configMap, "old", "b")},
		testfiles.Files{"c/Chart.yaml": strings.Replace(chartFile, "1.0.0", "2.0.0", 1), "c/templates/a.yaml": proxy + mount})
	got, report := judgeChange(t, Request{ShowDropped: true})
	want(t, got, "passed")
	want(t, reasonsFor(report, "wait/missing-object"), "[new-major-version]")
}

func TestTheClashOfASecondReleaseIsListedAsLowered(t *testing.T) {
	t.Parallel()
	template := fmt.Sprintf(configMap, "fixed", "b")
	for _, suffix := range []string{"a", "b", "c", "d"} {
		template += "---\n" + fmt.Sprintf(configMap, "{{ .Release.Name }}-"+suffix, "b")
	}
	report := lintChart(t, testfiles.Files{"templates/a.yaml": template}, Request{ShowDropped: true})
	want(t, len(report.Findings), "1")
	wantNoFailure(t, report)
	want(t, reasonsFor(report, report.Findings[0].Rule), "[second-release]")
}

// reasonsFor returns the reasons for which a report has dropped or lowered the findings of a rule.
func reasonsFor(report *Report, rule string) (reasons []string) {
	for _, d := range report.Dropped {
		if d.Rule == rule {
			reasons = append(reasons, d.Reason)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(reasons)))
}

func TestExploringDropsNoFindingInSilence(t *testing.T) {
	t.Parallel()
	// The first four names only show where the user's value goes, so their faults are not the chart's.
	files := testfiles.Files{"templates/a.yaml": fmt.Sprintf(configMap, "always", "b")}
	for i, name := range []string{"<name a>", "<name b>", "<name c>", "<name d>", "Bad"} {
		files["values.yaml"] += fmt.Sprintf("part%d: false\n", i)
		files["templates/a.yaml"] += fmt.Sprintf("{{ if .Values.part%d }}\n---\n%s{{ end }}\n", i, fmt.Sprintf(configMap, name, "b"))
	}
	report := lintChart(t, files, Request{})
	wantSkipped(t, report, "did not judge")
	want(t, len(report.Dropped), "0")

	listing, err := runIn(t, Request{Paths: []string{"c"}, ShowDropped: true})
	testfiles.Must(t, err)
	want(t, reasonsFor(listing, "name/invalid"), "[not-judged tried-values]")
	want(t, strings.Contains(fmt.Sprint(listing.Dropped), "waits for the user's value"), "true")
	testfiles.Equal(t, report.Findings, listing.Findings)
	testfiles.Equal(t, report.Skipped, listing.Skipped)

	thorough, err := runIn(t, Request{Paths: []string{"c"}, Budget: 1000})
	testfiles.Must(t, err)
	want(t, only(t, thorough, "name/invalid").When.Set, "[part4=true]")
	want(t, thorough.Skipped, "[]")
}

func TestHelmsEngineHasTheLastWordInADiff(t *testing.T) {
	t.Parallel()
	const template = "c/templates/a.yaml"
	// The emulator's .Files has a type of its own.
	odd := fmt.Sprintf(configMap, "a", `{{ if eq (typeOf .Files) "engine.files" }}real{{ else }}emulated{{ end }}`)
	plain := fmt.Sprintf(configMap, "a", "plain")
	for name, c := range map[string]struct{ before, after, release string }{
		"the new side of a chart":   {plain, odd, ""},
		"the old side of a chart":   {odd, plain, ""},
		"behind a toggle":           {behindToggle(plain), behindToggle(odd), ""},
		"the new side of a release": {plain, odd, helmRelease("shop", "c", "")},
		"the old side of a release": {odd, plain, helmRelease("shop", "c", "")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			change(t, testfiles.Files{"c/Chart.yaml": chartFile, "c/values.yaml": "enabled: false", template: c.before, "shop.yaml": c.release}, testfiles.Files{template: c.after})
			text, err := diffIn(t, Request{ChangedSince: "main"})
			testfiles.Must(t, err)
			want(t, []bool{strings.Contains(string(text), "a: real"), strings.Contains(string(text), "a: emulated")}, "[true false]")
		})
	}
}

func TestABaselineOutlastsAnotherVersionOrWidth(t *testing.T) {
	t.Parallel()
	const helper = "{{ define \"labels\" -}}\na: b\n{{- end }}"
	for name, c := range map[string]struct {
		rule, file, text string
		beside           testfiles.Files
	}{
		"a stale lock": {"render/stale-lock", "c/Chart.yaml", chartFile + "dependencies: [{name: db, version: 2.%d.0, repository: 'oci://example.com/a'}]", testfiles.Files{
			"c/Chart.lock": "dependencies: [{name: db, version: 1.0.0, repository: 'oci://example.com/a'}]", "shop.yaml": helmRelease("shop", "c", ""),
		}},
		"a printed key": {
			"render/indentation", "c/templates/b.yaml", fmt.Sprintf(configMap, "a\n  labels:\n    {{- with .Values.labels }}{{ toYaml . | nindent %d }}{{ end }}", "b"),
			testfiles.Files{"c/values.yaml": "{port: 80, labels: {}}"},
		},
		"an included map": {
			"render/indentation", "c/templates/b.yaml", behindToggle(fmt.Sprintf(configMap, "a\n  labels:\n    {{- include \"labels\" . | nindent %d }}", "b")),
			testfiles.Files{"c/templates/_helpers.tpl": helper},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testfiles.Make(t, withChart(c.beside))
			var fingerprints [2]string
			for number := range fingerprints {
				testfiles.Write(t, testfiles.Files{c.file: fmt.Sprintf(c.text, number)})
				fingerprints[number] = only(t, runQuickly(t, Request{}), c.rule).Fingerprint
			}
			want(t, fingerprints[1], fingerprints[0])
		})
	}
}

func TestAChangeMayNotLeadItsConfigOutOfTheRepository(t *testing.T) {
	t.Parallel()
	const refusal, name = "leads out of the repository", ".chartguard.yaml"
	values := func(path string) string {
		return fmt.Sprintf("charts: [{path: c, valueSets: {prod: {values: [%q]}}}]\n", path)
	}
	outside := values("../outside.yaml")
	for about, c := range map[string]struct {
		before, after string
		request       Request
		isRefused     bool
	}{
		"a values file":            {"# None.", outside, Request{ChangedSince: "main"}, true},
		"in a hook":                {"# None.", outside, Request{ChangedFiles: true, Paths: []string{name}}, true},
		"a policy":                 {"# None.", "policies: [../outside.yaml]", Request{ChangedSince: "main"}, true},
		"a baseline":               {"# None.", "baseline: ../known.json", Request{ChangedSince: "main", UpdateBaseline: true}, true},
		"a pattern":                {"# None.", "charts: [{path: c, valueSets: '{..,c}/outside.yaml'}]", Request{ChangedSince: "main"}, true},
		"another than the base's":  {values("../other.yaml"), outside, Request{ChangedSince: "main"}, true},
		"one that the base passes": {"exclude: [../outside.yaml]", outside, Request{ChangedSince: "main"}, true},
		"the base has it":          {outside, outside + "budget: 10", Request{ChangedSince: "main"}, false},
		"the config is named":      {"# None.", outside, Request{ChangedSince: "main", Config: name}, false},
		"a whole run":              {"# None.", outside, Request{}, false},
	} {
		t.Run(about, func(t *testing.T) {
			t.Parallel()
			change(t, withChart(testfiles.Files{name: c.before}), testfiles.Files{name: c.after, "../outside.yaml": "port: 81", "../other.yaml": "port: 82"})
			_, err := runIn(t, c.request)
			if !c.isRefused {
				testfiles.Must(t, err)
				return
			}
			testfiles.WantError(t, err, refusal)
			_, err = diffIn(t, Request{ChangedSince: "main"})
			testfiles.WantError(t, err, refusal)
		})
	}
}

func TestAMissingDependencyIsNotCountedAsChecked(t *testing.T) {
	t.Parallel()
	const dependency = "dependencies: [{name: db, version: 1.0.0, repository: 'oci://example.com/a', condition: withDatabase}]"
	shop := func(values string) string { return helmRelease("shop", "c", "  values: {"+values+"}") }
	on, off := shop("withDatabase: true"), shop("withDatabase: false")
	for name, c := range map[string]struct {
		before, after testfiles.Files
		want          string
	}{
		"the change leaves it alone": {testfiles.Files{"shop.yaml": on}, testfiles.Files{"shop.yaml": shop("withDatabase: true, port: 81")}, "passed 0"},
		"it stays off":               {testfiles.Files{"shop.yaml": off}, testfiles.Files{"shop.yaml": shop("withDatabase: false, port: 81")}, "passed 1"},
		"it is switched on":          {testfiles.Files{"shop.yaml": off}, testfiles.Files{"shop.yaml": on}, "incomplete 0"},
		"it is switched off":         {testfiles.Files{"shop.yaml": on}, testfiles.Files{"shop.yaml": off}, "incomplete 1"},
		"it is added":                {testfiles.Files{"shop.yaml": on, "c/Chart.yaml": chartFile}, testfiles.Files{"c/Chart.yaml": chartFile + dependency}, "incomplete 0"},
		"it is removed":              {testfiles.Files{"shop.yaml": shop("")}, testfiles.Files{"c/Chart.yaml": chartFile}, "incomplete 1"},
		"a lone chart gets it":       {testfiles.Files{"c/Chart.yaml": chartFile}, testfiles.Files{"c/Chart.yaml": chartFile + dependency}, "incomplete 0"},
		"its release is removed":     {testfiles.Files{"shop.yaml": on + "---\n" + helmRelease("other", "d", "")}, testfiles.Files{"shop.yaml": helmRelease("other", "d", "")}, "incomplete 0"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := withChart(testfiles.Files{"c/Chart.yaml": chartFile + dependency, "d/Chart.yaml": testfiles.Chart("d"), "d/templates/a.yaml": fmt.Sprintf(configMap, "a", "b")})
			maps.Copy(files, c.before)
			change(t, files, c.after)
			summary := runQuickly(t, Request{ChangedSince: "main"}).Summary
			want(t, fmt.Sprint(summary.Verdict, " ", summary.ReleasesChecked), c.want)
		})
	}
	testfiles.Make(t, withChart(testfiles.Files{"c/Chart.yaml": chartFile + dependency, "shop.yaml": on}))
	report := runQuickly(t, Request{})
	want(t, []any{report.Summary.Verdict, report.Summary.ReleasesChecked, report.Releases[0].Checked}, "[passed 0 false]")
	want(t, strings.Contains(asJSON(t, report), `"releasesPartlyChecked": 1`), "true")
}

func TestALatentFindingNamesAllThatReproducesIt(t *testing.T) {
	t.Parallel()
	const required = `{{ required "give a host" .Values.host }}`
	for name, files := range map[string]testfiles.Files{
		"a placeholder": {"c/templates/a.yaml": fmt.Sprintf(configMap, "a", required)},
		"a file of ci": {
			"c/templates/a.yaml": fmt.Sprintf(configMap, "a", `b{{ if ne (len .Values.host) 3 }}{{ fail "give the host" }}{{ end }}`), "c/ci/a-values.yaml": "host: web",
		},
		"a value set of the config": {
			"c/templates/a.yaml": fmt.Sprintf(configMap, "a", required), "prod.yaml": "host: shop", ".chartguard.yaml": "charts: [{path: c, valueSets: {prod: {values: [prod.yaml]}}}]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testfiles.Make(t, files)
			testfiles.Write(t, testfiles.Files{"c/Chart.yaml": chartFile, "c/values.yaml": "{host: '', enabled: false}", "c/templates/b.yaml": behindToggle(fmt.Sprintf(configMap, "Bad", "b"))})
			report, err := runIn(t, Request{})
			testfiles.Must(t, err)
			when := only(t, report, "name/invalid").When
			want(t, failing(runQuickly(t, Request{Paths: []string{"c"}, Values: Values{Files: when.ValuesFiles, Set: when.Set, SetJSON: when.SetJSON}})), "[name/invalid]")
		})
	}
}

func TestADiffShowsTheChangeOfADeployedChartOnce(t *testing.T) {
	t.Parallel()
	always := func(value string) string {
		return strings.ReplaceAll(proxy, "name: proxy", "name: {{ .Release.Name }} ") + "          workingDir: /{{ .Release.Name }}-" + value + "\n"
	}
	optional := func(value string) string { return behindToggle(fmt.Sprintf(configMap, "optional", value)) }
	for name, c := range map[string]struct {
		defaults, values string
		paths, want      []string
	}{
		"the release shows all":     {"false", "true", nil, []string{"web/shop: shop restarted", "web/shop: optional changed"}},
		"a toggle is off in it":     {"false", "false", nil, []string{"web/shop: shop restarted", "c with defaults and enabled=true: optional changed"}},
		"it switches a default off": {"true", "false", nil, []string{"c with defaults: optional changed", "web/shop: shop restarted"}},
		"the chart is named":        {"true", "true", []string{"c"}, []string{"c with defaults: demo restarted", "c with defaults: optional changed"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			change(t, testfiles.Files{
				"c/Chart.yaml": chartFile, "c/values.yaml": "enabled: " + c.defaults, "c/templates/a.yaml": always("old"), "c/templates/b.yaml": optional("old"),
				"shop.yaml": helmRelease("shop", "c", "  values: {enabled: "+c.values+"}"),
			}, testfiles.Files{
				"c/Chart.yaml": strings.Replace(chartFile, "1.0.0", "1.0.1", 1), "c/templates/a.yaml": always("new"), "c/templates/b.yaml": optional("new"),
			})
			testfiles.Equal(t, slices.Sorted(slices.Values(c.want)), slices.Sorted(slices.Values(sectionsOf(t, Request{Paths: c.paths}))))
		})
	}
}
