package output

import (
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chartguard/chartguard/lint"
)

func TestText(t *testing.T) {
	o := outcomeOf(latentError(), warning())
	o.Report.Skipped = []lint.Skipped{{Chart: "edge", Reason: "redis is not vendored"}}
	o.Report.Unreached = []lint.Branch{{Location: lint.Location{File: "edge/templates/map.yaml", Line: 4}, Side: "else"}}
	o.Report.Summary.Branches, o.Report.Summary.BranchesReached, o.Report.Summary.Ignored = 8, 7, 2
	equal(t, written(t, Text, o), `What fails the run:

edge/templates/service.yaml:9: warning: --wait times out unless Service "edge" gets an address [wait/load-balancer]
     9 |   type: {{ .Values.service.type }}
  value:   service.type (edge/values.yaml:31)
  steps:   1. Helm waits for the Service
           2. the Service waits for an address
  related: DaemonSet "edge" (edge/templates/pods.yaml): uses host ports
  when:    with the default values, on Helm 3.2.0-3.22.1
  cause:   Helm 4 does not wait for the address
  assumes: no load balancer
  symptom: context deadline exceeded
  fix:     --set service.type=ClusterIP

Latent, with other values or release names (these fail only --strict):

edge/templates/map.yaml: latent error: a ConfigMap has no name [name/empty]
  when:    --set a=true --set 'b[0]=it'\''s' --release-name long  (on Helm 4.3.2)
  fix:     give it one

Branches that no render took:
  edge/templates/map.yaml:4: else

Skipped:
  edge: redis is not vendored

Failed: 1 warning, 1 latent finding (2 ignored).
Checked 1 chart with 2 value sets in 3 renders, reaching 7 of 8 template branches (87%); 1 thing skipped.
Other values break the chart: it has 1 latent error, on which --strict would fail.
`)
}

func TestAFindingInALocalDependencyNamesTheChartThatWasChecked(t *testing.T) {
	f := warning()
	f.Release = "demo"
	for chart, want := range map[string]bool{"wrap": true, "edge": false} {
		f.Chart = chart
		if got := strings.Contains(written(t, Text, outcomeOf(f)), "  chart:   "+chart+"\n"); got != want {
			t.Errorf("the chart %s is named: %t, want %t", chart, got, want)
		}
	}
}

func TestQuietShowsOnlyWhatFailsTheRun(t *testing.T) {
	o := outcomeOf(latentError(), warning())
	o.Quiet, o.Report.Skipped = true, []lint.Skipped{{Chart: "edge", Reason: "redis is not vendored"}}
	if text := written(t, Text, o); !strings.HasPrefix(text, "edge/templates/service.yaml:9: warning") || strings.Contains(text, "name/empty") || strings.Contains(text, "redis") {
		t.Errorf("got:\n%s", text)
	}
}

func TestObjectsWithOneCauseShareAFinding(t *testing.T) {
	other := warning()
	other.Object.Name, other.Location.Line = "inner", 20
	other.Message = strings.Replace(other.Message, `"edge"`, `"inner"`, 1)
	if text := written(t, Text, outcomeOf(warning(), other)); strings.Count(text, "[wait/load-balancer]") != 1 || !strings.Contains(text, "service.yaml:20") {
		t.Errorf("got:\n%s", text)
	}
}

func TestTheVerdictAgreesWithTheExitStatus(t *testing.T) {
	for want, change := range map[string]func(*Outcome){
		"Passed: 1 latent finding.":     func(*Outcome) {},
		"Passed: no findings.":          func(o *Outcome) { o.Report.Findings = nil },
		"Failed: 1 latent finding.":     func(o *Outcome) { o.FailCriteria.Strict = true },
		"Incomplete: 1 latent finding.": func(o *Outcome) { o.Failure = errors.New("a limit") },
	} {
		o := outcomeOf(latentError())
		change(&o)
		contains(t, written(t, Text, o), want)
	}
}

func TestColourChangesNothingElse(t *testing.T) {
	o := outcomeOf(warning(), latentError())
	p := page{coloured: true}
	p.report(o)
	contains(t, p.String(), "\x1b[1;33mwarning:")
	equal(t, regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(p.String(), ""), written(t, Text, o))
}

func TestConditions(t *testing.T) {
	for want, when := range map[string]lint.When{
		"":                                      {},
		"on Helm 3.4.2, 4.0.0-4.3.2":            {Helm: []string{"3.4.2", "4.0.0-4.3.2"}},
		"with the values from the command line": {ValueSets: []string{"flags"}},
		"among the Flux releases in apps":       {ValueSets: []string{"Flux releases in apps"}},
		"-f prod.yaml --set a=b":                {ValueSets: []string{"prod"}, ValuesFiles: []string{"prod.yaml"}, Set: []string{"a=b"}},
		"--set a=b  (with value set prod)":      {ValueSets: []string{"prod"}, Set: []string{"a=b"}},
		"--set a=b":                             {ValueSets: []string{"defaults"}, Set: []string{"a=b"}},
		"with value set prod":                   {ValueSets: []string{"prod"}},
		"with value sets a, b":                  {ValueSets: []string{"a", "b"}},
		"with value sets a, b, c, d and 2 more": {ValueSets: strings.Split("abcdef", "")},
		`--set 'a=$(id)' --set 'a\.b={x}'`:      {Set: []string{"a=$(id)", `a\.b={x}`}},
	} {
		equal(t, conditions(when), want)
	}
}

func TestOneLine(t *testing.T) {
	for text, want := range map[string]string{
		"a\r\n\n  b\tc\n":               "a b c",
		"\x1b[31mnaïve\xff\u202e":       `\x1b[31mnaïve\xff\u202e`,
		strings.Repeat("a", 1000) + "z": strings.Repeat("a", 397) + " ... " + strings.Repeat("a", 197) + "z",
	} {
		equal(t, OneLine(text), want)
	}
}

func TestProgressIsShownAndWiped(t *testing.T) {
	screen, terminal := io.Pipe()
	progress := startProgress(terminal, time.Millisecond)
	progress.Update(1, 3)
	for line := make([]byte, 100); !strings.Contains(string(line), ": 1 of 3 done"); {
		if _, err := screen.Read(line); err != nil {
			t.Fatal(err)
		}
	}
	go func() {
		progress.Stop()
		terminal.Close()
	}()
	rest, err := io.ReadAll(screen)
	if err != nil || !regexp.MustCompile(`\r {20,}\r$`).Match(rest) {
		t.Errorf("the line was not wiped: %q, %v", rest, err)
	}
}

func TestExplain(t *testing.T) {
	var out strings.Builder
	err := Explain(&out, lint.Rule{
		ID: "a/b", Title: "Title", Severity: lint.Error, Description: strings.Repeat("word ", 20), Symptom: "timed out",
		Example: "spec:\n  type: A\n", Fix: "Use B.", Cure: "spec:\n  type: B\n", Evidence: "proved",
	})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, out.String(), `a/b: Title
Gravest severity: error

What happens
 `+strings.Repeat(" word", 19)+`
  word

Symptom
  timed out

This fails
  spec:
    type: A

Fix
  Use B.

This works
  spec:
    type: B

Evidence
  Proved: this rule's fixtures fail on a real control plane.
`)
}

func TestManyChartsGetATallyAndOnlyVerboseShowsAll(t *testing.T) {
	var findings []lint.Finding
	for _, chart := range strings.Split("abcd", "") {
		f := latentError()
		f.Chart, f.Location.File = chart, chart+"/templates/map.yaml"
		findings = append(findings, f)
	}
	o := outcomeOf(append(findings, warning())...)
	brief := written(t, Text, o)
	contains(t, brief, "By chart:\n  edge  1 warning\n  a     1 latent finding\n")
	o.Verbose = true
	equal(t, []int{strings.Count(brief, "give it one"), strings.Count(written(t, Text, o), "give it one")}, []int{0, 4})
}

func TestOnlyWhatIsHiddenIsCounted(t *testing.T) {
	var notes []lint.Finding
	for _, chart := range strings.Split("abcde", "") {
		f := warning()
		f.Chart, f.Severity = chart, lint.Note
		notes = append(notes, f)
	}
	contains(t, written(t, Text, outcomeOf(notes...)), "Not shown: 5 notes. ")
}
