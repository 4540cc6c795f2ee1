package run

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// jobRecorder stands in for the worker. Unless told otherwise, it finds one fault in each job.
type jobRecorder struct {
	answer  func(model.Job) model.Result
	options Options
	lock    sync.Mutex
	jobs    []model.Job
}

func (r *jobRecorder) work(ctx context.Context, encoded []byte, _ model.Limits) ([]byte, error) {
	var given task
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&given); err != nil || given.Search != nil {
		return Work(ctx, encoded, func(string) {})
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	var all answer
	for _, job := range given.Jobs {
		result := oneFault(job)
		if r.answer != nil {
			result = r.answer(job)
		}
		r.jobs, all.Results = append(r.jobs, job), append(all.Results, result)
	}
	slices.SortStableFunc(r.jobs, func(a, b model.Job) int { return strings.Compare(a.Name, b.Name) })
	var written bytes.Buffer
	err := gob.NewEncoder(&written).Encode(all)
	return written.Bytes(), err
}

func oneFault(job model.Job) model.Result {
	finding := model.Finding{Rule: "name/empty", Severity: model.Error, Chart: job.Name, Fingerprint: job.Name}
	return model.Result{Findings: []model.Sourced{{Finding: finding, Identity: model.Identity{Chart: job.Name}}}, Charts: []string{job.Name}, Summary: model.Summary{Renders: 2}}
}

func (r *jobRecorder) run(t *testing.T, request target.Request) (*model.Report, error) {
	options := r.options
	options.Worker = r.work
	return Lint(t.Context(), request, options)
}

func recordedJobs(t *testing.T, request target.Request) []model.Job {
	t.Helper()
	var recorder jobRecorder
	_, err := recorder.run(t, request)
	testfiles.Must(t, err)
	return recorder.jobs
}

// enterThreeCharts makes a repository with the charts a, b and c, of which b depends on c.
func enterThreeCharts(t *testing.T, config string) {
	t.Helper()
	testfiles.Enter(t, testfiles.Files{
		".chartguard.yaml": config, "env.yaml": "env: 1", "pod.yaml": "kind: Pod",
		"stack.yaml":          "releases: [{name: r, chart: charts/b, values: [env.yaml]}]",
		"charts/a/Chart.yaml": testfiles.Chart("a"), "charts/b/Chart.yaml": testfiles.Chart("b", "../c"), "charts/c/Chart.yaml": testfiles.Chart("c"),
	})
}

func TestRequestAndConfigMakeAJob(t *testing.T) {
	const configured = `{helm: [3.14], kubeVersion: 1.30, namespace: shared, wait: false, budget: 7, cluster: {nodes: 3, loadBalancer: true},
  limits: {timeout: 1m}, rules: {name/empty: off}, charts: [{path: charts, releaseName: other},
  {path: charts/a, releaseName: own, waitForJobs: true, upgradeFrom: charts/b, valueSets: {z: {values: [env.yaml]}, y: {set: [a=1]}}}]}`
	env := model.File{Path: "env.yaml", Data: []byte("env: 1")}
	applyConfig := func(j *model.Job) {
		j.Helm, j.KubeVersion, j.Budget, j.Limits.Timeout = []string{"3.14"}, "1.30", 7, time.Minute
		j.Cluster, j.DisabledRules, j.UpgradeFrom = model.Cluster{Nodes: 3, LoadBalancer: model.Present}, []string{"name/empty"}, "charts/b"
		j.Releases[0] = model.Release{Name: "own", Namespace: "shared", Chart: "charts/a", Method: model.Method{Wait: model.WaitFalse, WaitForJobs: true}}
		j.ValueSets = []model.ValueSet{{Name: "z", Values: model.Values{Files: []model.File{env}}}, {Name: "y", Values: model.Values{Set: []string{"a=1"}}}}
	}
	for name, test := range map[string]struct {
		config  string
		request target.Request
		edit    func(*model.Job)
	}{
		"defaults":            {"", target.Request{}, func(*model.Job) {}},
		"the config":          {configured, target.Request{}, applyConfig},
		"a folder's settings": {"charts: [{path: ., namespace: far}, {path: charts, explore: false}]", target.Request{}, func(j *model.Job) { j.Explore = false }},
		"exploring by flag": {"explore: false", target.Request{Explore: new(true), Values: target.ValueFlags{Set: []string{"a=1"}}}, func(j *model.Job) {
			j.ValueSets = []model.ValueSet{{Name: "flags", Values: model.Values{Set: []string{"a=1"}}}}
		}},
		"flags win": {
			configured,
			target.Request{
				Helm: []string{"4"}, ReleaseName: "flag", Wait: model.WaitLegacy, WaitForJobs: new(false), Cluster: model.Cluster{Nodes: 1}, UpgradeFrom: "./charts/c/", Limits: model.Limits{Timeout: time.Hour},
				Stdin: strings.NewReader("\ufeffpiped"), Values: target.ValueFlags{Files: []string{"./env.yaml", "-"}, SetFile: []string{"a=env.yaml,b=pod.yaml"}},
			},
			func(j *model.Job) {
				applyConfig(j)
				j.Helm, j.Cluster.Nodes, j.UpgradeFrom, j.Limits.Timeout, j.Explore = []string{"4"}, 1, "charts/c", time.Hour, false
				j.Releases[0].Name, j.Releases[0].Wait, j.Releases[0].WaitForJobs = "flag", model.WaitLegacy, false
				j.ValueSets = []model.ValueSet{{Name: "flags", Values: model.Values{
					Files:   []model.File{env, {Path: "stdin", Data: []byte("\ufeffpiped")}},
					SetFile: []string{"a=env.yaml,b=pod.yaml"}, FileContents: map[string]string{"env.yaml": "env: 1", "pod.yaml": "kind: Pod"},
				}}}
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			enterThreeCharts(t, test.config)
			want := model.Job{
				Task: model.TaskLint, View: testfiles.View(t), Name: "charts/a", Explore: true, Helm: []string{"3", "4"}, Limits: model.Limits{}.WithDefaults(),
				Releases: []model.Release{{Name: "demo", Namespace: "default", Chart: "charts/a", Method: model.Method{Wait: model.WaitTrue}}},
			}
			test.edit(&want)
			test.request.Paths = []string{"charts/a", "charts/a/Chart.yaml"}
			testfiles.Equal(t, []model.Job{want}, recordedJobs(t, test.request))
		})
	}
}

func TestStacksAndManifestsKeepTheirOwnNamesAndValues(t *testing.T) {
	enterThreeCharts(t, "files: [pod.yaml]\nstacks: {s: [{release: one, chart: charts/a, wait: false, set: [a=1]}, {release: two, chart: charts/b, namespace: own}]}")
	var recorder jobRecorder
	report, err := recorder.run(t, target.Request{ReleaseName: "flag", Namespace: "flag", Explore: new(true), Values: target.ValueFlags{Set: []string{"b=2"}}})
	testfiles.Must(t, err)
	manifests, stack := recorder.jobs[0], recorder.jobs[1]
	testfiles.Equal(t, []model.Release{
		{Name: "one", Namespace: "flag", Chart: "charts/a", Method: model.Method{Wait: model.WaitFalse}, Values: model.Values{Set: []string{"a=1"}}},
		{Name: "two", Namespace: "own", Chart: "charts/b", Method: model.Method{Wait: model.WaitTrue}},
	}, stack.Releases)
	if !stack.Stack || stack.Concurrent || stack.Explore || manifests.Explore || manifests.Releases[0].Deployer != model.Kubectl || len(report.Skipped) != 2 {
		t.Errorf("got %+v, %+v and %+v", stack, manifests, report.Skipped)
	}
}

func TestTargetsAreSelected(t *testing.T) {
	const listed = "charts: [{path: charts/a, valueSets: {s: {values: [env.yaml]}}}]\nstacks: {s: [{release: r, chart: charts/a}]}\nfiles: [stack.yaml]"
	const helmfile = "helmfile releases in stack.yaml"
	changed := func(paths ...string) target.Request { return target.Request{ChangedFiles: true, Paths: paths} }
	for name, test := range map[string]struct {
		config  string
		request target.Request
		want    []string
	}{
		"a search":            {"exclude: [charts/b]", target.Request{}, []string{"charts/a", "charts/c"}},
		"the config's list":   {listed, target.Request{}, []string{"charts/a", helmfile, "s"}},
		"paths over the list": {listed, target.Request{Paths: []string{"pod.yaml", "charts/c"}}, []string{"charts/c", "pod.yaml"}},
		"stdin":               {"", target.Request{Paths: []string{"-"}, Stdin: strings.NewReader("kind: Pod")}, []string{"stdin"}},
		"a shard":             {"", target.Request{Shard: 1, Shards: 2}, []string{"charts/a", "charts/c"}},
		"the other shard":     {"", target.Request{Shard: 2, Shards: 2}, []string{"charts/b"}},
		"an empty shard":      {"", target.Request{Shard: 4, Shards: 4}, nil},
		"no changed files":    {"", changed(), nil},
		"an unrelated file":   {listed, changed("pod.yaml", "deleted.md"), nil},
		"two files of one":    {listed, changed("charts/a/Chart.yaml", "charts/a/templates/_deleted.tpl"), []string{"charts/a", "s"}},
		"a dependency":        {listed, changed("charts/c/values.yaml"), []string{"charts/b", "charts/c", helmfile}},
		"a values file":       {listed, changed("env.yaml"), []string{"charts/a", helmfile}},
		"a deployer's file":   {listed, changed("stack.yaml"), []string{helmfile}},
		"the config":          {listed, changed(".chartguard.yaml"), []string{"charts/a", helmfile, "s"}},
		"an excluded chart":   {"exclude: [charts/a]", changed("charts/a/Chart.yaml"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			enterThreeCharts(t, test.config)
			var names []string
			for _, job := range recordedJobs(t, test.request) {
				names = append(names, job.Name)
			}
			testfiles.Equal(t, test.want, names)
		})
	}
}

func TestBadRequestsRunNothing(t *testing.T) {
	for want, test := range map[string]struct {
		config  string
		request target.Request
	}{
		`unknown Helm version "2.17"`:         {"", target.Request{Helm: []string{"2.17"}}},
		"not a Kubernetes version":            {"", target.Request{KubeVersion: "new"}},
		"no release name":                     {"", target.Request{ReleaseName: strings.Repeat("a", 54)}},
		"no namespace":                        {"", target.Request{Namespace: "A"}},
		"unknown way of waiting":              {"", target.Request{Wait: "watch"}},
		"unknown storage binding":             {"", target.Request{Cluster: model.Cluster{StorageBinding: "x"}}},
		"a limit cannot be negative":          {"", target.Request{Limits: model.Limits{FileSize: -1}}},
		"no shard 3 of 2":                     {"", target.Request{Shard: 3, Shards: 2}},
		"give one":                            {"", target.Request{UpgradeFrom: "charts/a", ChangedSince: "main"}},
		"but 3 are checked":                   {"", target.Request{UpgradeFrom: "charts/a"}},
		"neither a folder with a Chart.yaml":  {"", target.Request{UpgradeFrom: "charts"}},
		"reading values: absent.yaml":         {"", target.Request{Values: target.ValueFlags{Files: []string{"absent.yaml"}}}},
		"is a URL: download it":               {"", target.Request{Values: target.ValueFlags{Files: []string{"https://example.com/v.yaml"}}}},
		"--set-file a=absent":                 {"", target.Request{Values: target.ValueFlags{SetFile: []string{"a=absent"}}}},
		"env.yaml hit the limit":              {"", target.Request{Values: target.ValueFlags{Files: []string{"env.yaml"}}, Limits: model.Limits{FileSize: 2}}},
		"can be read only once":               {"", target.Request{Paths: []string{"-"}, Values: target.ValueFlags{Files: []string{"-"}}, Stdin: strings.NewReader("")}},
		"reading the config: absent.yaml":     {"", target.Request{Config: "absent.yaml"}},
		"--update-baseline writes it":         {"baseline: absent.json", target.Request{}},
		`.chartguard.yaml:1: unknown rule "n`: {"rules: {name/emty: note}", target.Request{}},
		".chartguard.yaml:2: charts/absent":   {"stacks:\n  s: [{release: r, chart: charts/absent}]", target.Request{}},
		".chartguard.yaml:1: absent.yaml":     {"charts: [{path: charts/a, valueSets: {s: {values: [absent.yaml]}}}]", target.Request{}},
		"Flux releases in stdin: absent": {"localCharts: {db: absent}", target.Request{
			Paths: []string{"-"}, Stdin: strings.NewReader("{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: a}, spec: {chart: {spec: {chart: db}}}}"),
		}},
	} {
		t.Run(want, func(t *testing.T) {
			enterThreeCharts(t, test.config)
			var recorder jobRecorder
			_, err := recorder.run(t, test.request)
			testfiles.WantError(t, err, want)
			testfiles.Equal(t, nil, recorder.jobs)
		})
	}
}

func TestAFailedJobCostsNoOtherItsFindings(t *testing.T) {
	enterThreeCharts(t, "")
	recorder := jobRecorder{answer: func(job model.Job) model.Result {
		if job.Name == "charts/b" {
			return model.Result{Failure: "out of memory"}
		}
		return oneFault(job)
	}}
	var progress []string
	recorder.options.Progress = func(done, total int) { progress = append(progress, fmt.Sprint(done, total)) }
	report, err := recorder.run(t, target.Request{})
	testfiles.WantError(t, err, "charts/b: out of memory")
	testfiles.Equal(t, model.Summary{Verdict: "incomplete", Charts: 2, Renders: 4}, report.Summary)
	testfiles.Equal(t, []string{"0 3", "1 3", "2 3", "3 3"}, progress)
	text, err := json.Marshal(report)
	testfiles.Must(t, err)
	if len(report.Findings) != 2 || bytes.Contains(text, []byte("null")) {
		t.Errorf("got %s", text)
	}
}

func TestARunningReleaseThatHitsALimitIsOnlySkipped(t *testing.T) {
	recorder := jobRecorder{answer: func(job model.Job) model.Result {
		if first := job.Releases[0]; first.Name == "huge" && !first.LeftOut {
			return model.Result{Failure: "out of memory"}
		}
		return oneFault(job)
	}}
	for change, failure := range map[model.Change]string{model.Running: "", model.Upgraded: `release "huge": out of memory`} {
		job := model.Job{Stack: true, Releases: []model.Release{{Name: "huge", Change: change}, {Name: "small"}}}
		result := perform(t.Context(), target.Target{Job: job}, recorder.work)
		testfiles.Equal(t, failure, result.Failure)
		testfiles.Equal(t, []model.Skipped{{Code: model.SkipLimit, Reason: `release "huge" was not checked: out of memory`}}, result.Skipped)
		testfiles.Equal(t, 1, len(result.Findings))
	}
}

func TestARunThatChecksNothingFails(t *testing.T) {
	enterThreeCharts(t, "")
	recorder := jobRecorder{answer: func(job model.Job) model.Result {
		return model.Result{Skipped: []model.Skipped{{Chart: job.Name, Reason: "a library chart"}}}
	}}
	_, err := recorder.run(t, target.Request{})
	testfiles.WantError(t, err, "nothing was checked: charts/a: a library chart")
	_, err = recorder.run(t, target.Request{Paths: []string{"-"}, Stdin: strings.NewReader("releases: [{name: r, chart: far/away}]")})
	testfiles.WantError(t, err, "0 of 1 releases were checked")
}

func TestACancelledRunSaysSo(t *testing.T) {
	enterThreeCharts(t, "")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var recorder jobRecorder
	if _, err := Lint(ctx, target.Request{}, Options{Worker: recorder.work}); !errors.Is(err, context.Canceled) || len(recorder.jobs) > 0 {
		t.Errorf("got %v after %d jobs", err, len(recorder.jobs))
	}
}

func TestUnusedIgnoresOfARun(t *testing.T) {
	enterThreeCharts(t, "ignore:\n- {rule: name/empty, reason: r}\n- {rule: rollout/host-port, reason: r}\n- {rule: rollout/host-port, chart: charts/a, reason: r}")
	for name, test := range map[string]struct {
		request target.Request
		lines   []int
	}{
		"a whole run":   {target.Request{}, []int{3, 4}},
		"its chart":     {target.Request{Paths: []string{"charts/a"}}, []int{4}},
		"another chart": {target.Request{Paths: []string{"charts/b"}}, nil},
		"other values":  {target.Request{Values: target.ValueFlags{Set: []string{"a=1"}}}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			report, err := new(jobRecorder).run(t, test.request)
			testfiles.Must(t, err)
			var lines []int
			for _, finding := range report.Findings {
				testfiles.Equal(t, "ignore/unused note", fmt.Sprint(finding.Rule, " ", finding.Severity))
				lines = append(lines, finding.Location.Line)
			}
			testfiles.Equal(t, test.lines, lines)
			testfiles.Equal(t, report.Summary.Charts, report.Summary.Ignored)
		})
	}
}

func TestRenderAndInspectTakeOneJob(t *testing.T) {
	enterThreeCharts(t, "helm: [3, 4]\ncharts: [{path: charts/a, valueSets: {s: {set: [a=1]}}}]")
	recorder := jobRecorder{answer: func(job model.Job) model.Result {
		if job.Name == "charts/b" {
			return model.Result{Refusal: "bad template"}
		}
		return model.Result{Output: fmt.Append(nil, job.Task, job.Helm, job.Releases[0].Name, " ", job.ValueSets[0].Name, job.Render.IsUpgrade)}
	}}
	of := func(path string, helm ...string) target.Request {
		return target.Request{Paths: []string{path}, Helm: helm}
	}
	options := Options{Worker: recorder.work}
	rendered, err := Render(t.Context(), of("charts/a"), model.RenderOptions{IsUpgrade: true}, options)
	testfiles.Must(t, err)
	testfiles.Equal(t, "render[3]release-name defaultstrue", string(rendered))
	inspected, err := Inspect(t.Context(), of("charts/a"), options)
	testfiles.Must(t, err)
	testfiles.Equal(t, "inspect[3 4]demo sfalse", string(inspected))

	if _, err := Render(t.Context(), of("charts/b"), model.RenderOptions{}, options); !errors.Is(err, ErrRefused) {
		t.Errorf("got %v", err)
	}
	for want, request := range map[string]target.Request{
		"but 3 were found": of("charts"), "only a chart can be rendered": of("pod.yaml"), "takes one Helm version": of("charts/a", "3", "4"),
	} {
		_, err := Render(t.Context(), request, model.RenderOptions{}, options)
		testfiles.WantError(t, err, want)
	}
}

func TestChangedSinceChecksTheUpgrade(t *testing.T) {
	enterThreeCharts(t, "")
	testfiles.Git(t, "init -b main", "add .", "commit -m one")
	testfiles.Write(t, testfiles.Files{"charts/a/Chart.yaml": "name: new", "charts/d/Chart.yaml": ""})
	jobs := recordedJobs(t, target.Request{ChangedSince: "main"})
	testfiles.Equal(t, []string{"charts/a", "charts/a", "main"}, []string{jobs[0].Name, workspace.New(testfiles.View(t)).Display(jobs[0].UpgradeFrom), jobs[0].Base.Revision.Name})
	testfiles.Equal(t, []string{"charts/d", ""}, []string{jobs[1].Name, jobs[1].UpgradeFrom})
	testfiles.Equal(t, nil, recordedJobs(t, target.Request{ChangedSince: "main", Paths: []string{"charts/b"}}))
}
func TestABaselineIsUpdatedOnlyForWhatWasChecked(t *testing.T) {
	enterThreeCharts(t, "baseline: known.json")
	shown := func(update bool) (charts []string) {
		report, err := (&jobRecorder{options: Options{UpdateBaseline: update}}).run(t, target.Request{})
		testfiles.Must(t, err)
		for _, finding := range report.Findings {
			charts = append(charts, finding.Chart)
		}
		return charts
	}
	testfiles.Equal(t, nil, shown(true))

	mended := jobRecorder{options: Options{UpdateBaseline: true}, answer: func(job model.Job) model.Result {
		if job.Name == "charts/b" {
			return model.Result{Failure: "out of time"}
		}
		return model.Result{Charts: []string{job.Name}}
	}}
	_, err := mended.run(t, target.Request{Paths: []string{"charts/a", "charts/b"}})
	testfiles.WantError(t, err, "out of time")
	testfiles.Equal(t, []string{"charts/a"}, shown(false))
}
