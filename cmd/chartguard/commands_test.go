package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/output"
	"github.com/chartguard/chartguard/lint"
)

// fakeLinter stands in for package lint: it notes what is asked, and gives a set answer.
type fakeLinter struct {
	report     *lint.Report
	comparison *lint.Comparison
	err        error

	request lint.Request
	options lint.RenderOptions
}

type result struct {
	status         int
	stdout, stderr string
}

func (c *fakeLinter) execute(t *testing.T, line string) result {
	t.Helper()
	root := newRootCommand(linter{
		run: func(_ context.Context, req lint.Request) (*lint.Report, error) {
			c.request = req
			return c.report, c.err
		},
		render: func(_ context.Context, req lint.Request, options lint.RenderOptions) ([]byte, error) {
			c.request, c.options = req, options
			return []byte("a: \"\x1b##[\"\r\n"), c.err
		},
		inspect: func(_ context.Context, req lint.Request) ([]byte, error) {
			c.request = req
			return []byte(`{"a":1}`), c.err
		},
		compare: func(context.Context, lint.Request) (*lint.Comparison, error) { return c.comparison, c.err },
		fetch: func(_ context.Context, req lint.Request) ([]string, error) {
			c.request = req
			return []string{"db 1.0.0"}, c.err
		},
		rules: func(string) ([]lint.Rule, error) {
			return []lint.Rule{{ID: "rollout/host-port", Title: "A rollout stalls", Severity: lint.Error, Fix: "Use Recreate."}}, nil
		},
	})
	var stdout, stderr strings.Builder
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	status := exitStatus(&stderr, execute(t.Context(), root, strings.Fields(line)))
	return result{status, stdout.String(), stderr.String()}
}

func reportOf(findings ...lint.Finding) *lint.Report {
	return &lint.Report{Version: 1, Findings: findings, Summary: lint.Summary{Charts: 1}}
}

func TestFlagsFillTheRequest(t *testing.T) {
	t.Setenv("PRE_COMMIT", "")
	for line, want := range map[string]lint.Request{
		"lint":     {},
		"lint a -": {Paths: []string{"a", "-"}},
		"lint -f a,b -f c --set a=1,b=2 --set c={x,y} --set-string d=1 --set-json e=[1,2] --set-file f=g --set-literal h=,": {
			Values: lint.Values{Files: []string{"a", "b", "c"}, Set: []string{"a=1,b=2", "c={x,y}"}, SetString: []string{"d=1"},
				SetJSON: []string{"e=[1,2]"}, SetFile: []string{"f=g"}, SetLiteral: []string{"h=,"}},
		},
		"lint --release-name r -n n --kube-version 1.30 -a x/v1 --helm 3,4.1 --config c": {
			ReleaseName: "r", Namespace: "n", KubeVersion: "1.30", APIVersions: []string{"x/v1"}, Helm: []string{"3", "4.1"}, Config: "c",
		},
		"lint --wait --explore a":            {Paths: []string{"a"}, Wait: lint.WaitTrue, Explore: new(true)},
		"lint --wait=false --explore=false":  {Wait: lint.WaitFalse, Explore: new(false)},
		"lint --wait=legacy --wait-for-jobs": {Wait: lint.WaitLegacy, WaitForJobs: new(true)},
		"lint --wait-for-jobs=false":         {WaitForJobs: new(false)},
		"lint --nodes 1 --load-balancer=false --storage-binding none": {
			Cluster: lint.Cluster{Nodes: 1, LoadBalancer: lint.Absent, StorageBinding: lint.NoStorageClass},
		},
		"lint --budget 9 --unreached --upgrade-from old":                     {Budget: 9, ListUnreached: true, UpgradeFrom: "old"},
		"lint --changed-files --changed-since main --shard 2/3":              {ChangedFiles: true, ChangedSince: "main", Shard: 2, Shards: 3},
		"lint --fetch --allow-incomplete --fail-on error --strict":           {Fetch: true, AllowIncomplete: new(true), FailCriteria: lint.FailCriteria{FailOn: lint.Error, Strict: true}},
		"lint db --repo r --version 2 --upgrade-from-version 1 --plain-http": {Paths: []string{"db"}, Repo: "r", Version: "2", UpgradeFromVersion: "1", PlainHTTP: true},
		"fetch a --changed-since main":                                       {Paths: []string{"a"}, ChangedSince: "main"},
		"lint --baseline b --update-baseline":                                {Baseline: "b", UpdateBaseline: true},
		"inspect a --load-balancer --timeout 1m":                             {Paths: []string{"a"}, Cluster: lint.Cluster{LoadBalancer: lint.Present}, Limits: lint.Limits{Timeout: time.Minute}},
		"render a --max-memory 2Gi --max-file-size 1Ki":                      {Paths: []string{"a"}, Limits: lint.Limits{Memory: 2 << 30, FileSize: 1024}},
		"render a --max-chart-size 1Mi --max-rendered-size 1000":             {Paths: []string{"a"}, Limits: lint.Limits{ChartSize: 1 << 20, RenderedSize: 1000}},
	} {
		c := fakeLinter{report: reportOf()}
		if got := c.execute(t, line); got.status != exitPassed {
			t.Errorf("%s: %+v", line, got)
		}
		if diff := cmp.Diff(want, c.request, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(want, "StoresResults", "Stdin", "Progress", "FetchProgress")); diff != "" {
			t.Errorf("%s: -want +got:\n%s", line, diff)
		}
	}
}

func TestThePluginGetsHelmsNamespace(t *testing.T) {
	for _, test := range []struct{ plugin, namespace, want string }{
		{"chartguard", "web", "web"}, {"chartguard", "default", ""}, {"", "web", ""},
	} {
		t.Setenv("HELM_PLUGIN_NAME", test.plugin)
		t.Setenv("HELM_NAMESPACE", test.namespace)
		c := fakeLinter{report: reportOf()}
		if c.execute(t, "lint"); c.request.Namespace != test.want {
			t.Errorf("%+v: got the namespace %q", test, c.request.Namespace)
		}
	}
}

func TestBadUsageIsExitTwoWithTheCause(t *testing.T) {
	for line, want := range map[string]string{
		"":                                "name a command",
		"lnit":                            "lint",
		"lint --wiat":                     "did you mean --wait?",
		"lint --zzzzzzzz":                 "see 'chartguard lint --help'",
		"lint --wait=maybe":               "want one of true, false, legacy",
		"lint --wait legacy":              "did you mean --wait=legacy?",
		"inspect a --load-balancer false": "did you mean --load-balancer=false?",
		"completion fsh":                  "fsh",
		"lint --format xml":               "want one of text, json, github",
		"lint --fail-on note":             "want one of error, warning, never",
		"lint --explore=maybe":            "want true or false",
		"lint --nodes 0":                  "from 1 up",
		"lint --shard 3/2":                "I from 1 to N",
		"lint --shard 1":                  "want I/N",
		"lint --timeout 30":               "such as 30s",
		"lint --max-memory 1m":            "such as 512Mi",
		"lint -o report.sarif":            "want FORMAT=FILE",
		"lint -o xml=a":                   "want one of text",
		"lint -o json=a -o text=./a":      "already gets another report",
		"render":                          "render takes one chart, but got 0",
		"inspect a b":                     "inspect takes one path, but got 2",
		"rules --format sarif":            "want one of text, json",
		"explain rollout/hostport":        "did you mean rollout/host-port?",
		"explain host-port":               "did you mean rollout/host-port?",
		"explain security/run-as-admin":   "see 'chartguard rules'",
	} {
		got := new(fakeLinter).execute(t, line)
		if got.status != exitIncomplete || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("%q: got %+v, want %q on stderr", line, got, want)
		}
	}
}

func TestExitStatusIsTheSameInEveryFormat(t *testing.T) {
	warning := lint.Finding{Rule: "a/b", Severity: lint.Warning}
	latent := lint.Finding{Rule: "a/b", Severity: lint.Error, Latent: true}
	for _, test := range []struct {
		flags  string
		answer fakeLinter
		want   int
	}{
		{"", fakeLinter{report: reportOf()}, exitPassed},
		{"", fakeLinter{report: reportOf(warning)}, exitFindings},
		{"--fail-on error", fakeLinter{report: reportOf(warning)}, exitPassed},
		{"", fakeLinter{report: reportOf(latent)}, exitPassed},
		{"--strict", fakeLinter{report: reportOf(latent)}, exitFindings},
		{"", fakeLinter{err: errors.New("no such path")}, exitIncomplete},
		{"--fail-on never", fakeLinter{report: reportOf(warning), err: errors.New("a limit")}, exitIncomplete},
	} {
		for _, format := range output.Formats() {
			got := test.answer.execute(t, fmt.Sprintf("lint --format %s %s", format, test.flags))
			wantStderr := ""
			if test.answer.err != nil {
				wantStderr = "chartguard: " + test.answer.err.Error() + "\n"
			}
			if got.status != test.want || got.stderr != wantStderr || (got.stdout == "") != (test.answer.report == nil) {
				t.Errorf("%s %s: got %+v, want exit %d", format, test.flags, got, test.want)
			}
		}
	}
}

func TestRenderAndInspectExitOneIfHelmWouldRefuse(t *testing.T) {
	for want, err := range []error{nil, fmt.Errorf("a: %w", lint.ErrRefused), errors.New("a limit")} {
		for _, line := range []string{"render a", "inspect a"} {
			if got := (&fakeLinter{err: err}).execute(t, line); got.status != want || (got.stdout == "") != (err != nil) {
				t.Errorf("%s with %v: got %+v", line, err, got)
			}
		}
	}
}

func TestRenderPassesItsOptionsAndPipesExactly(t *testing.T) {
	var c fakeLinter
	got := c.execute(t, "render a --diff 4 --is-upgrade --include-crds -s a --show-only b --debug")
	want := lint.RenderOptions{Diff: "4", IsUpgrade: true, IncludeCRDs: true, ShowOnly: []string{"a", "b"}, Debug: true}
	if !reflect.DeepEqual(c.options, want) || got.stdout != "a: \"\x1b##[\"\r\n" {
		t.Errorf("got %+v and %q", c.options, got.stdout)
	}
}

func TestCommandsThatOnlyPrint(t *testing.T) {
	for line, want := range map[string]string{
		"rules":                          "rollout/host-port  error    A rollout stalls\n",
		"rules --format json":            `"id": "rollout/host-port"`,
		"explain rollout/host-port":      "Fix\n  Use Recreate.\n",
		"version":                        "chartguard " + currentVersion() + "\n",
		"--version":                      "chartguard " + currentVersion() + "\n",
		"completion bash":                "__start_chartguard",
		"__complete explain r":           "rollout/host-port\tA rollout stalls\n",
		"__complete lint --format s":     "sarif\n",
		"__complete lint --wait=":        "legacy\n",
		"__complete lint --output sarif": "sarif=\n",
	} {
		if got := new(fakeLinter).execute(t, line); got.status != exitPassed || !strings.Contains(got.stdout, want) {
			t.Errorf("%s: got %+v, want %q", line, got, want)
		}
	}
}

func TestAnIncompleteRunKeepsItsReport(t *testing.T) {
	t.Chdir(t.TempDir())
	c := fakeLinter{report: reportOf(), err: errors.New("a limit")}
	got := c.execute(t, "lint -o text=report")
	if text, err := os.ReadFile("report"); got.status != exitIncomplete || !strings.Contains(string(text), "Incomplete") {
		t.Errorf("got %+v and the report %q, %v", got, text, err)
	}
}

func TestOneRunWritesSeveralReports(t *testing.T) {
	t.Chdir(t.TempDir())
	c := fakeLinter{report: reportOf(lint.Finding{Rule: "rollout/host-port", Severity: lint.Error})}
	got := c.execute(t, "lint -o sarif=new/a.sarif -o junit=new/a.sarif/b -o counts=c")
	if got.status != exitIncomplete || !strings.Contains(got.stderr, "writing the junit report") || !strings.Contains(got.stdout, "1 error") {
		t.Errorf("got %+v", got)
	}
	for path, want := range map[string]string{"new/a.sarif": "A rollout stalls", "c": "errors=1"} {
		if text, err := os.ReadFile(path); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s: got %q, %v; want %q", path, text, err, want)
		}
	}
}

func TestResultsAreStoredUnlessAFlagSaysNo(t *testing.T) {
	for arguments, want := range map[string]bool{"lint": true, "lint --no-cache": false} {
		var got bool
		root := newRootCommand(linter{run: func(_ context.Context, request lint.Request) (*lint.Report, error) {
			got = request.StoresResults
			return nil, nil
		}})
		if err := execute(t.Context(), root, strings.Fields(arguments)); err != nil || got != want {
			t.Errorf("%s: got %v and %v", arguments, got, err)
		}
	}
}
