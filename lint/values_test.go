package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// withValues checks a chart whose one object prints an action, with the values of a user's file.
func withValues(t *testing.T, action, given string) *Report {
	t.Helper()
	return lintChart(t, testfiles.Files{
		"templates/_name.tpl": `{{ define "shop.name" }}shop{{ end }}`,
		"templates/a.yaml":    fmt.Sprintf(configMap, `{{ include "shop.name" . }}-{{ .Values.size }}`, action),
		"values.yaml":         "size: small",
		"ci/a-values.yaml":    given,
	}, Request{Explore: new(false)})
}

func TestValuesWrappedInTheChartsNameAreUnread(t *testing.T) {
	t.Parallel()
	want(t, only(t, withValues(t, "b", "shop: {size: big}"), "values/unread").Fix, "Move size, and the keys beside it, out of shop.")
}

func TestAChecksumOfAllValuesReadsNone(t *testing.T) {
	t.Parallel()
	want(t, only(t, withValues(t, "{{ toYaml .Values | sha256sum }}", "Size: big"), "values/unread").Fix, "Write `size` in place of `Size`.")
	wantNoFailure(t, withValues(t, "{{ toYaml .Values | sha256sum }}", "restartedAt: noon"))
	wantNoFailure(t, withValues(t, "{{ toYaml .Values | sha256sum }}{{ toJson .Values | b64enc }}", "Size: big"))
}

func TestOnlyAVersionIsAlteredByBeingANumber(t *testing.T) {
	t.Parallel()
	finding := only(t, withValues(t, "v{{ .Values.db.version }}", "a: &v 9.60\ndb: {version: *v}"), "values/altered-version")
	want(t, finding.Message, "db.version is read as a number, and so is printed as 9.6")
	only(t, withValues(t, "web:{{ .Values.tag }}", "tag: 2.0"), "values/altered-version")
	wantNoFailure(t, withValues(t, "v{{ .Values.conversion }}", "conversion: 0.50"))
	wantNoFailure(t, withValues(t, `v{{ printf "%.2f" (.Values.version | default 0.0) }}`, "version: 1.10"))
	wantNoFailure(t, withValues(t, `{{ if ge (.Values.version | default 0.0) 1.0 }}"1"{{ end }}`, "version: 1.0"))
}

func TestAFlagThatDoesNotParseKeepsItsValueOut(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, testfiles.Files{"c/Chart.yaml": chartFile})
	_, err := runIn(t, Request{Paths: []string{"c"}, Values: Values{Set: []string{"password=open,sesame"}}})
	if text := fmt.Sprint(err); !strings.Contains(text, "--set password=") || strings.Contains(text, "sesame") {
		t.Errorf("want the key and no part of the value: %v", err)
	}
}

func TestValuesNestedWithoutEndAreAFinding(t *testing.T) {
	t.Parallel()
	const depth = 10_001
	finding := only(t, withValues(t, "b", "a: "+strings.Repeat("[", depth)+strings.Repeat("]", depth)), "values/invalid-file")
	if !strings.Contains(finding.Message, "depth") {
		t.Errorf("want the cause: %s", finding.Message)
	}
}

func TestAFaultOnTheFirstLineHasItsLine(t *testing.T) {
	t.Parallel()
	want(t, placeOf(only(t, withValues(t, "b", "```yaml\nsize: big\n```"), "values/invalid-file").Location), "c/ci/a-values.yaml:1")
}

func TestAnyFalseBeforeCoalescesTrueIsSwallowed(t *testing.T) {
	t.Parallel()
	want(t, only(t, withValues(t, "{{ coalesce .Values.unset .Values.tls true | quote }}", "tls: false"), "values/swallowed-false").Value.Key, "tls")
}
