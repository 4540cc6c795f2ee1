package lint

import (
	"fmt"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// lintWithConfig checks the chart c, whose one template reads the keys that start with "used".
func lintWithConfig(t *testing.T, config string, files testfiles.Files) *Report {
	t.Helper()
	testfiles.Make(t, testfiles.Files{
		".chartguard.yaml": config, "c/Chart.yaml": chartFile, "c/values.yaml": "used: a\n",
		"c/templates/a.yaml": fmt.Sprintf(configMap, "{{ .Values.used }}", "b"),
	})
	testfiles.Write(t, files)
	report, err := runIn(t, Request{})
	testfiles.Must(t, err)
	return report
}

func summarise(report *Report) (lines []string) {
	for _, f := range report.Findings {
		lines = append(lines, fmt.Sprint(f.Rule, " ", f.Severity, " ", f.Value.Key, " ", f.When.ValueSets))
	}
	return lines
}

func TestAPatternMakesAValueSetOfEachFile(t *testing.T) {
	t.Parallel()
	files := testfiles.Files{"env/good.yaml": "used: good", "env/bad.yaml": "used: BAD", "env/folder.yaml/x": "", "common.yaml": "used: COMMON"}
	for sets, wanted := range map[string]string{
		"env/*.yaml":   "[name/invalid error used [env/bad.yaml]]",
		"[env/*.yaml]": "[name/invalid error used [env/bad.yaml]]",
		"{base: {}, prod: {each: env/*.yaml, values: [common.yaml]}}": "[name/invalid error used [prod:env/bad.yaml]]",
		"{prod: {each: env/*.yaml, set: [used=flag]}}":                "[]",
	} {
		want(t, summarise(lintWithConfig(t, "charts:\n- path: c\n  valueSets: "+sets, files)), wanted)
	}
	testfiles.Write(t, testfiles.Files{".chartguard.yaml": "charts:\n- path: c\n  valueSets: none/*.yaml"})
	_, err := runIn(t, Request{})
	testfiles.WantError(t, err, ".chartguard.yaml:3: none/*.yaml: ")
}

func TestRulesTakePatterns(t *testing.T) {
	t.Parallel()
	files := testfiles.Files{"c/values.yaml": "used: BAD\nspare: 1 # of each\n"}
	for config, wanted := range map[string]string{
		"rules: {values/*: warning}":                    "[name/invalid error used [defaults] values/unused-default warning spare [defaults]]",
		"rules: {name/invalid: note, '*': off}":         "[name/invalid note used [defaults]]",
		"rules: {name/*: off, '*': error}":              "[values/unused-default error spare [defaults]]",
		"ignore: [{rule: '*/invalid', reason: a test}]": "[values/unused-default note spare [defaults]]",
	} {
		want(t, summarise(lintWithConfig(t, config, files)), wanted)
	}
	testfiles.Write(t, testfiles.Files{".chartguard.yaml": "rules: {valuez/*: off}"})
	_, err := runIn(t, Request{})
	testfiles.WantError(t, err, `unknown rule "valuez/*"`)
}

func TestAnIgnoreOfAKeyHidesThatKeyAlone(t *testing.T) {
	t.Parallel()
	const comment = "# chartguard:ignore values/* kept for old users\n"
	for _, test := range []struct{ config, values, left string }{
		{"", comment + "first: 1 # one\nsecond: 2 # two\n", "no template reads second"},
		{"", "first: 1 # one\nsecond: 2  " + comment, "no template reads first"},
		{"ignore: [{rule: values/*, key: 'sec*', reason: a test}]", "first: 1 # one\nsecond: 2 # two\n", "no template reads first"},
	} {
		report := lintWithConfig(t, test.config, testfiles.Files{"c/values.yaml": "used: a\n" + test.values})
		want(t, only(t, report, "values/unused-default").Message, test.left)
		want(t, []int{len(report.Findings), report.Summary.Ignored}, "[1 1]")
	}
}

func TestAnIgnoreCommentWorksInAUsersValuesFile(t *testing.T) {
	t.Parallel()
	const values = "# chartguard:ignore values/unread another chart reads it\nextra: 1\nused: BAD # chartguard:ignore name/invalid a test\nother: 2\n"
	for _, text := range []string{values, testfiles.UTF16(values)} {
		report := lintWithConfig(t, "helm: 3\ncharts: [{path: c, valueSets: v.yaml}]", testfiles.Files{"v.yaml": text})
		want(t, summarise(report), "[values/unread warning other [v.yaml]]")
	}
}
