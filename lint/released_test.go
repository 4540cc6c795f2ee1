package lint

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// The files in testdata/released were stored with, or written against, the first release. They never change.

// enterReleased makes a copy of those files the test's repository.
func enterReleased(t *testing.T) {
	t.Helper()
	testfiles.Must(t, os.CopyFS(testfiles.Make(t, nil), os.DirFS("testdata/released/stored")))
}

func failing(report *Report) (rules []string) {
	for _, f := range report.Findings {
		if f.Severity != Note {
			rules = append(rules, f.Rule)
		}
	}
	return rules
}

func TestAConfigAndARuleOfVersion1GiveTheReportOfVersion1(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile("testdata/released/report.json")
	testfiles.Must(t, err)
	var released Report
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	testfiles.Must(t, decoder.Decode(&released))
	enterReleased(t)
	testfiles.Write(t, testfiles.Files{"baseline.json": ""})
	report, err := runIn(t, Request{})
	testfiles.Must(t, err)
	for _, old := range released.Findings {
		if !slices.ContainsFunc(report.Findings, func(f Finding) bool {
			return f.Fingerprint == old.Fingerprint && placeOf(f.Location) == placeOf(old.Location)
		}) {
			t.Errorf("no longer found: %s in %s", old.Rule, old.Chart)
		}
	}
	want(t, hasRule(report, "team/owner"), "true")
}

func TestABaselineOfVersion1KeepsHiding(t *testing.T) {
	enterReleased(t)
	// The update of one chart leaves the entries of the others in their old form.
	for _, step := range []struct {
		folder  string
		request Request
		hasOld  bool
	}{
		{".", Request{}, false},
		{"charts/edge", Request{}, false},
		{"charts", Request{Paths: []string{"doors"}, UpdateBaseline: true}, true},
		{".", Request{}, true},
	} {
		t.Run(step.folder, func(t *testing.T) {
			step.request.Root = step.folder
			report, err := runIn(t, step.request)
			testfiles.Must(t, err)
			want(t, failing(report), "[]")
		})
		want(t, strings.Contains(testfiles.Read(t, "baseline.json"), "fromVersion1"), strconv.FormatBool(step.hasOld))
	}
}

func TestAClientOfTheReleasedAPIBuildsAndRuns(t *testing.T) {
	t.Parallel()
	output, err := exec.CommandContext(t.Context(), "go", "run", "./testdata/released/client", "testdata/released/stored/charts/merged").CombinedOutput()
	if err != nil || !strings.Contains(string(output), "name/empty true") {
		t.Errorf("got %v: %s", err, output)
	}
}
