package output

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint"
)

// inARepository makes the working folder the root of one, so paths stay as they are.
func inARepository(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.Mkdir(".git", 0o777); err != nil {
		t.Fatal(err)
	}
}

func TestJSONKeepsEveryCharacter(t *testing.T) {
	o := saying("##[a] \x1b\u009b\u202e\U000e0041 <é>\n\\##[")
	o.Report.Releases = []lint.Release{}
	equal(t, decoded[lint.Report](t, JSON, o), *o.Report)
}

func TestListsAreNeverNull(t *testing.T) {
	contains(t, written(t, JSON, outcomeOf()), `"findings": []`, `"skipped": []`)
	contains(t, written(t, SARIF, outcomeOf()), `"results": []`, `"rules": []`)
	equal(t, written(t, "gitlab", outcomeOf()), "[]\n")
}

func TestGitHubAnnotations(t *testing.T) {
	inARepository(t)
	f := lint.Finding{Rule: "a/b", Severity: lint.Warning, Message: "100% sure", Fix: "mend it", Location: lint.Location{File: "a,b:c.yaml", Line: 3}}
	contains(t, written(t, "github", outcomeOf(latentError(), f)),
		"a,b:c.yaml:3: warning: 100% sure [a/b]\n",
		"\n::warning file=a%2Cb%3Ac.yaml,line=3,title=a/b::100%25 sure%0Afix: mend it\n",
		"\n::notice file=edge/templates/map.yaml,title=name/empty::latent error: a ConfigMap has no name%0A")
}

func TestGitHubGetsTenAnnotationsOfALevel(t *testing.T) {
	out := written(t, "github", outcomeOf(append(slices.Repeat([]lint.Finding{warning()}, 13), latentError())...))
	equal(t, []int{strings.Count(out, "\n::warning "), strings.Count(out, "\n::notice ")}, []int{10, 1})
	contains(t, out, "the log above has 3 more")
}

func TestCounts(t *testing.T) {
	equal(t, written(t, "counts", outcomeOf(warning(), warning(), latentError())),
		"errors=0\nwarnings=2\nnotes=0\nlatent=1\nskipped=0\ncharts=1\nreleases=0\nreleases-checked=0\n")
}

func TestSARIF(t *testing.T) {
	inARepository(t)
	o := outcomeOf(latentError(), warning())
	o.Report.Findings[1].Location.File = "my charts/a#b.yaml"
	o.Rules = []lint.Rule{{ID: "wait/load-balancer", Title: "Title", Description: "Mechanism", Fix: "Cure", Severity: lint.Error}}
	o.Failure = errors.New("a limit")
	run := decoded[sarifLog](t, SARIF, o).Runs[0]

	declared, latent := run.Results[0], run.Results[1]
	equal(t, []lint.Severity{declared.Level, latent.Level}, []lint.Severity{lint.Warning, lint.Note})
	equal(t, declared.Locations[0].Physical, sarifPhysical{sarifArtifact{"my%20charts/a%23b.yaml"}, sarifRegion{StartLine: 9}})
	contains(t, declared.Message.Text, "see: [edge/values.yaml:31](1), [edge/templates/pods.yaml](2)")
	equal(t, declared.Related[1], sarifLocation{ID: 2, Physical: sarifPhysical{Artifact: sarifArtifact{"edge/templates/pods.yaml"}}})
	contains(t, latent.Message.Text, "not this line")
	contains(t, run.Tool.Driver.Rules[declared.RuleIndex].Help.Text, "Mechanism", "Cure")
	equal(t, run.Tool.Driver.Rules[latent.RuleIndex].FullDescription.Text, "name/empty")
	equal(t, run.Invocations, []sarifInvocation{{Notifications: []sarifNotification{{lint.Error, sarifMessage{Text: "a limit"}}}}})
}

func TestJUnit(t *testing.T) {
	o := outcomeOf(warning(), warning(), latentError())
	o.Failure = errors.New("a <limit> ##[")
	o.Report.Skipped = []lint.Skipped{{Chart: "edge", Reason: "a library"}}
	suite := decoded[junitReport](t, "junit", o).Suite
	equal(t, []int{suite.Tests, suite.Failures, suite.Errors, suite.Skipped}, []int{5, 2, 1, 1})
	equal(t, suite.Cases[0].Error.Message, "a <limit> ##[")
	equal(t, []string{suite.Cases[1].Name, suite.Cases[2].Name}, []string{`wait/load-balancer: Service "edge"`, `wait/load-balancer: Service "edge"-2`})
	contains(t, suite.Cases[1].Failure.Text, "fix:     --set service.type=ClusterIP")
	contains(t, suite.Cases[3].Output, "latent error")
}

func TestGitLab(t *testing.T) {
	inARepository(t)
	type brief struct {
		Fingerprint, Severity, Path string
		Line                        int
	}
	issues := decoded[[]codeQualityIssue](t, "gitlab", outcomeOf(warning(), warning(), latentError()))
	var got []brief
	for _, issue := range issues {
		got = append(got, brief{issue.Fingerprint, issue.Severity, issue.Location.Path, issue.Location.Lines.Begin})
	}
	equal(t, got, []brief{
		{"f1", "major", "edge/templates/service.yaml", 9},
		{"f1-2", "major", "edge/templates/service.yaml", 9},
		{"f2", "info", "edge/templates/map.yaml", 1},
	})
	contains(t, issues[2].Description, "--set a=true", "not this line")
}

const markup = "[click](https://example.com) <b>www.example.com @someone"

func TestAChartsTextIsNoLinkOnAWebPage(t *testing.T) {
	link := regexp.MustCompile(`://|\]\(h|<b|www\.|@someone`)
	for format, text := range map[Format]string{
		SARIF:    decoded[sarifLog](t, SARIF, saying(markup)).Runs[0].Results[0].Message.Text,
		"gitlab": decoded[[]codeQualityIssue](t, "gitlab", saying(markup))[0].Description,
	} {
		if found := link.FindString(text); found != "" || !strings.Contains(text, "example.com") {
			t.Errorf("%s has %q in %s", format, found, text)
		}
	}
}

func TestMarkdownKeepsAChartsTextInCodeBlocks(t *testing.T) {
	fence, blocks := "", 0
	for line := range strings.SplitSeq(written(t, "markdown", saying("````\n"+markup+"\n```")), "\n") {
		switch {
		case fence == "" && strings.HasPrefix(line, "```"):
			fence = strings.TrimSuffix(line, "text")
			blocks++
		case fence != "" && strings.HasPrefix(strings.TrimSpace(line), fence):
			fence = ""
		case fence == "" && strings.Contains(line, "example.com"):
			t.Errorf("outside a code block: %s", line)
		}
	}
	equal(t, blocks, 4)
}

func TestAHugeReportKeepsItsGravestFindingWithinTheLimits(t *testing.T) {
	filler := lint.Finding{Rule: "a/b", Severity: lint.Note, Chart: "c", Message: strings.Repeat(`"`, maxLineRunes)}
	o := outcomeOf(append(slices.Repeat([]lint.Finding{filler}, 10_000), warning())...)
	for format, limit := range map[Format]int{"markdown": 1 << 20, SARIF: 10e6, "junit": 30e6} {
		out := written(t, format, o)
		if len(out) > limit {
			t.Errorf("%s has %d bytes", format, len(out))
		}
		contains(t, out, "--wait times out", "Left out to stay within")
	}
}

func TestPathsAreGivenFromTheRepositorysRoot(t *testing.T) {
	inARepository(t)
	if err := errors.Join(os.MkdirAll("deploy", 0o777), os.MkdirAll("charts", 0o777),
		os.WriteFile("charts/a.yaml", nil, 0o666), os.WriteFile("charts/b.tgz", nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(filepath.Join("..", "charts"), "deploy/link"); err != nil {
		t.Skip("no links here:", err)
	}
	t.Chdir("deploy")
	for file, want := range map[string]lint.Location{
		"x.yaml":                   {File: "deploy/x.yaml", Line: 5},
		"../charts/a.yaml":         {File: "charts/a.yaml", Line: 5},
		"link/a.yaml":              {File: "charts/a.yaml", Line: 5},
		"../charts/b.tgz/b/c.yaml": {File: "charts/b.tgz"},
	} {
		equal(t, findRepository().locate(lint.Location{File: file, Line: 5}), want)
	}
}

func TestEveryFormatSaysWhatWasSkipped(t *testing.T) {
	o := outcomeOf()
	o.Report.Skipped = []lint.Skipped{{Chart: "app", Reason: "the library is missing", Code: "missing-dependency"}}
	o.Report.Summary.Releases, o.Report.Summary.ReleasesChecked = 69, 39
	for _, format := range Formats() {
		want := "the library is missing"
		if format == "counts" {
			want = "skipped=1\n"
		}
		contains(t, written(t, format, o), want)
	}
	contains(t, written(t, Text, o), "; 39 of 69 releases checked; 1 thing skipped.\n")
}
