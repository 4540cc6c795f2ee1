package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// lintWithRule checks the chart c with one rule of the user's, whose report has a body.
func lintWithRule(t *testing.T, report, body string, files testfiles.Files) *Report {
	t.Helper()
	all := testfiles.Files{"own.rego": "# METADATA\n# title: t\npackage chartguard.rules.team.own\n\nreport contains " + report + " if {\n" + body + "\n}\n"}
	maps.Copy(all, files)
	return lintWithConfig(t, "policies: [own.rego]", all)
}

func hasRule(report *Report, rule string) bool {
	return slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Rule == rule })
}

const noConfigMap = `count([o | some o in input.objects; o.object.kind == "ConfigMap"]) == 0`

func TestAUsersRuleIsNotRunOnAPartOfTheInput(t *testing.T) {
	t.Parallel()
	toggled := testfiles.Files{"c/values.yaml": "used: a\nbreak: false", "c/templates/b.yaml": "{{ if .Values.break }}{{ .Values.a.b }}{{ end }}"}
	if report := lintWithRule(t, `{"message": "m"}`, noConfigMap, toggled); hasRule(report, "team/own") || len(report.Findings) != 1 {
		t.Errorf("a toggle breaks the chart: got %s", asJSON(t, report))
	}
	broken := testfiles.Files{"c/templates/b.yaml": "{{ .Values.a.b }}"}
	report := lintWithRule(t, `{"message": "m"}`, noConfigMap, broken)
	want(t, hasRule(report, "team/own"), "false")
	wantSkipped(t, report, "were not run where a part did not render: team/own")
	want(t, only(t, lintWithRule(t, `{"message": f.kind}`, "some f in input.faults", broken), "team/own").Message, "execution")
}

func TestAUsersRuleSeesTheUpgradeUnderEveryHelm(t *testing.T) {
	t.Parallel()
	report := lintWithRule(t, `{"object": a.object, "message": "m"}`, "some a in input.objects; some b in input.objects; a.step.declared; not b.step.declared", nil)
	want(t, only(t, report, "team/own").When.Helm, "[3.2.0-3.22.2 4.0.0-4.3.2]")
}

func TestAUsersRuleGetsTheChartAndItsValues(t *testing.T) {
	t.Parallel()
	report := lintWithRule(t, `{"place": r.chart.place, "message": sprintf("%s %s %s %v", [r.name, r.chart.version, r.chart.maintainers[0].name, r.values])}`,
		"some r in input.releases", testfiles.Files{"c/Chart.yaml": chartFile + "maintainers: [{name: team}]", "c/values.yaml": "used: a\nsize: 2"})
	finding := only(t, report, "team/own")
	want(t, finding.Location.File+": "+finding.Message, `c/Chart.yaml: demo 1.0.0 team {"size": 2, "used": "a"}`)
}

func TestASecretStaysOutOfEveryFieldOfAFinding(t *testing.T) {
	t.Parallel()
	const secret = "made-up-test-word"
	report := lintWithRule(t,
		`{"object": o.object, "message": s, "fix": s, "symptom": s, "assumes": [s], "steps": [s], "value": s, "related": [{"object": o.object, "note": s}]}`,
		"some o in input.objects; s := o.body.stringData.p", testfiles.Files{
			"c/values.yaml":      "used: a\nmode: plain\nword: " + secret,
			"c/templates/s.yaml": "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:\n  p: {{ .Values.word }}",
			"c/templates/b.yaml": `{{ if eq .Values.mode "` + secret + `" }}{{ .Values.a.b }}{{ end }}`,
		})
	want(t, only(t, report, "team/own").Related[0].Note, "[redacted]")
	// The template spells this word out, so the reproducer gives nothing away.
	want(t, only(t, report, "render/template").When.Set, "[mode="+secret+"]")
	want(t, strings.Contains(fmt.Sprint(only(t, report, "team/own")), secret), "false")
}

func TestARuleAboutAnAbsenceAtAPlaceSurvivesExploring(t *testing.T) {
	t.Parallel()
	const rule = `# METADATA
# title: There is no ConfigMap
package chartguard.rules.team.own

report contains {"message": "none", "absence": "namespace", "declared_only": true, "place": {"file": "c/Chart.yaml", "line": 1}} if {
	count([item | some item in input.objects; item.object.kind == "ConfigMap"]) == 0
}
`
	report := lintChart(t, testfiles.Files{
		"../.chartguard.yaml": "policies: [own.rego]", "../own.rego": rule, "values.yaml": "enabled: true",
		"templates/a.yaml": proxy, "templates/b.yaml": "{{ if .Values.enabled }}\n" + fmt.Sprintf(configMap, "a", "b") + "{{ end }}",
	}, Request{})
	want(t, report.Summary.Verdict, "passed")
}
