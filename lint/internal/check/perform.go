// Package check takes one chart or stack from start to end.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/triage"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// checker is the state of one job. The files named job_*.go take it through the stages.
type checker struct {
	ctx context.Context
	job model.Job
	at  func(step string)

	helms   []helmver.Version
	cluster render.Cluster
	rules   *policy.Engine
	charts  map[string]loadedChart
	parser  manifest.Parser
	locator locate.Locator

	// distrusted holds the major versions of Helm whose engine has contradicted the emulator.
	distrusted map[int]bool
	// confirmed holds whether that engine agreed with a render, by confirmation.
	confirmed sync.Map
	// upgraded is set once an upgrade from Job.UpgradeFrom has been judged.
	upgraded bool
	ledger   ledger
	renders  atomic.Int64
	skipping sync.Mutex
	result   model.Result
}

// loadedChart is a chart, or the reason why Helm would not load it.
type loadedChart struct {
	*render.Chart
	fault *render.Fault
}

// Job performs a job.
func Job(ctx context.Context, job model.Job, at func(string)) model.Result {
	c := &checker{ctx: ctx, job: job, at: at, charts: map[string]loadedChart{}, distrusted: map[int]bool{}}
	if err := c.perform(); err != nil {
		c.result.Failure = err.Error()
	}
	c.result.Summary.Renders = int(c.renders.Load())
	return c.result
}

func (c *checker) perform() (err error) {
	if c.helms, _, err = helmver.Parse(c.job.Helm); err != nil {
		return err
	}
	if c.job.Task == model.TaskRender {
		return c.printManifests()
	}
	version, err := kube.ParseVersion(c.job.KubeVersion)
	if err != nil {
		return err
	}
	c.cluster = render.Cluster{Version: version, APIVersions: slices.Concat(kube.Served(version), c.job.APIVersions)}
	if c.rules, err = policy.New(c.job.Policies, c.job.DisabledRules); err != nil {
		return err
	}
	scenarios, err := c.declare()
	if err != nil || len(scenarios) == 0 {
		return err
	}
	if c.job.Task == model.TaskInspect {
		return c.printInput(scenarios[0])
	}
	return c.lint(scenarios)
}

func (c *checker) lint(declared []*scenario) error {
	if err := c.checkDeclared(declared); err != nil {
		return err
	}
	var exploring error
	if base := c.ledger.base; c.job.Explore && !c.job.Stack && base != nil {
		exploring = c.explore(base)
	}
	// What was found before a limit ended the exploring still counts.
	if err := c.report(); err != nil {
		return err
	}
	if c.job.UpgradeFrom != "" && c.job.UpgradeRevision == nil && !c.upgraded && c.ledger.base != nil {
		return fmt.Errorf("the upgrade was not checked: %s does not render with any of the value sets; lint it to see why", c.job.UpgradeFrom)
	}
	return exploring
}

// load reads a chart once. Its error is a limit or a file that cannot be read.
func (c *checker) load(files workspace.Workspace, path string) (loadedChart, error) {
	name := path
	path = files.Label(path)
	if known, ok := c.charts[path]; ok {
		return known, nil
	}
	c.at(path)
	var loaded loadedChart
	stored, err := chart.Load(files, name, c.job.Limits)
	refused, isRefusal := errors.AsType[*model.InputError](err)
	if err != nil && !isRefusal {
		return loaded, err
	}
	if err == nil {
		loaded.Chart, refused = render.Load(stored, c.job.Limits, c.job.Task == model.TaskRender && c.job.Render.Diff == "")
		for _, reason := range stored.Skipped {
			c.skip(path, "%s", reason)
		}
	}
	if refused != nil {
		loaded.fault = new(render.FaultOf(refused))
	} else {
		for _, template := range loaded.Templates() {
			if files == workspace.Disk {
				c.result.Directives = append(c.result.Directives, triage.Directives(template.Path, loaded.Text(template.Path))...)
			}
		}
		if missing := loaded.Unvendored(); len(missing) > 0 {
			c.skip(path, "the dependencies %s are not vendored, and so not checked; fetch them with: helm dependency build %s", strings.Join(missing, ", "), path)
		}
	}
	c.charts[path] = loaded
	return loaded, nil
}

// skip lists something that was not checked, once.
func (c *checker) skip(chart, format string, args ...any) {
	c.skipping.Lock()
	defer c.skipping.Unlock()
	if skipped := (model.Skipped{Chart: chart, Reason: fmt.Sprintf(format, args...)}); !slices.Contains(c.result.Skipped, skipped) {
		c.result.Skipped = append(c.result.Skipped, skipped)
	}
}

// inParallel calls work for each index on all cores, and returns the error of the lowest index that has one.
func inParallel(count int, work func(index int) error) error {
	failures := make([]error, count)
	var next atomic.Int64
	var running sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count) {
		running.Go(func() {
			for index := int(next.Add(1)) - 1; index < count; index = int(next.Add(1)) - 1 {
				if failures[index] = work(index); failures[index] != nil {
					next.Store(int64(count))
				}
			}
		})
	}
	running.Wait()
	return cmp.Or(failures...)
}
