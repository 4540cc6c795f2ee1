package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/disk/disktest"
)

// withValues checks a chart whose one object prints an action, with the values of a user's file.
func withValues(t *testing.T, action, given string) *Report {
	t.Helper()
	return lintChart(t, disktest.Files{
		"templates/_name.tpl": `{{ define "shop.name" }}shop{{ end }}`,
		"templates/a.yaml":    fmt.Sprintf(configMap, `{{ include "shop.name" . }}-{{ .Values.size }}`, action),
		"values.yaml":         "size: small",
		"ci/a-values.yaml":    given,
	}, Request{Explore: new(false)})
}

func TestValuesWrappedInTheChartsNameAreUnread(t *testing.T) {
	want(t, only(t, withValues(t, "b", "shop: {size: big}"), "values/unread").Fix, "Move size, and the keys beside it, out of shop.")
}

func TestAChecksumOfAllValuesReadsNone(t *testing.T) {
	want(t, only(t, withValues(t, "{{ toYaml .Values | sha256sum }}", "Size: big"), "values/unread").Fix, "Set size.")
	wantNoFailure(t, withValues(t, "{{ toYaml .Values | sha256sum }}{{ toJson .Values | b64enc }}", "Size: big"))
}

func TestOnlyAVersionIsAlteredByBeingANumber(t *testing.T) {
	finding := only(t, withValues(t, "v{{ .Values.db.version }}", "a: &v 9.60\ndb: {version: *v}"), "values/altered-version")
	want(t, finding.Message, "db.version is read as a number, and so is printed as 9.6")
	wantNoFailure(t, withValues(t, "v{{ .Values.ratio }}", "ratio: 0.50"))
}

func TestAFlagThatDoesNotParseKeepsItsValueOut(t *testing.T) {
	disktest.Enter(t, disktest.Files{"c/Chart.yaml": chartFile})
	_, err := Run(t.Context(), Request{Paths: []string{"c"}, Values: Values{Set: []string{"password=open,sesame"}}})
	if text := fmt.Sprint(err); !strings.Contains(text, "--set password=") || strings.Contains(text, "sesame") {
		t.Errorf("want the key and no part of the value: %v", err)
	}
}

func TestValuesNestedWithoutEndAreAFinding(t *testing.T) {
	const depth = 10_001
	finding := only(t, withValues(t, "b", "a: "+strings.Repeat("[", depth)+strings.Repeat("]", depth)), "values/invalid-file")
	if !strings.Contains(finding.Message, "depth") {
		t.Errorf("want the cause: %s", finding.Message)
	}
}
