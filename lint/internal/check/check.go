// Package check takes one job, a chart or a stack, from start to end. It loads the charts, asks
// explore for cases beyond the declared ones, hands each case to evaluate, merges what they find
// and words it for the report. It runs in the worker, and reads only through chart and workspace.
package check

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/triage"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// Jobs performs some jobs in turn, and calls at, from any goroutine, with each file or step that begins.
// They must be clusters of one run if there are several: they share their charts, and the renders of equal releases.
func Jobs(ctx context.Context, jobs []model.Job, at func(step string)) []model.Result {
	results := make([]model.Result, len(jobs))
	common := &common{ctx: ctx, at: at, parser: new(manifest.Parser), charts: map[chartKey]*loadedChart{}}
	defer common.closeRevision()
	for i, job := range jobs {
		files := workspace.New(job.View).Recorded()
		if err := perform(&loader{common: common, job: job, result: &results[i]}, files); err != nil {
			results[i].Failure = err.Error()
		}
		results[i].OtherReads = common.readsOf(job, files.Reads())
		if common.evaluator == nil {
			continue
		}
		later := digestsOf(jobs[i+1:])
		if job.KeepsRenders {
			results[i].Renders = (&loader{common: common, job: job}).rendersToKeep(later)
		}
		if i < len(jobs)-1 {
			common.evaluator.Forget(later)
		}
	}
	return results
}

// common is what the jobs of one call share.
type common struct {
	ctx    context.Context
	at     func(step string)
	parser *manifest.Parser
	charts map[chartKey]*loadedChart
	// loadingLate guards charts while a case is evaluated.
	loadingLate sync.Mutex
	// revision shows the one revision that the jobs read, once one has needed it.
	revision func() (workspace.Workspace, error)
	// evaluator is made for the first job.
	evaluator *evaluate.Evaluator
	// existingReads is what was read for the objects that the cluster has already.
	existingReads model.Reads
}

// readsOf adds to some reads those of all of a job's charts, also of the ones that are only running.
func (c *common) readsOf(job model.Job, reads model.Reads) model.Reads {
	releases := releasesOf(job)
	for key, loaded := range c.charts {
		// The jobs of one call may share charts only if they are a deployer's.
		if !job.Concurrent || slices.ContainsFunc(releases, func(r model.Release) bool { return r.Chart == key.path }) {
			workspace.Merge(reads, loaded.notes.Reads)
			workspace.Merge(reads, loaded.notes.OtherReads)
		}
	}
	for _, renders := range job.Renders {
		workspace.Merge(reads, renders.Reads)
	}
	workspace.Merge(reads, c.existingReads)
	return reads
}

func releasesOf(job model.Job) []model.Release {
	if job.Base == nil {
		return job.Releases
	}
	return slices.Concat(job.Releases, job.Base.Releases)
}

func digestsOf(jobs []model.Job) map[string]bool {
	digests := map[string]bool{}
	for _, job := range jobs {
		for _, release := range releasesOf(job) {
			digests[release.Digest] = true
		}
	}
	return digests
}

func perform(l *loader, files workspace.Workspace) error {
	job := l.job
	helms, _, err := helmver.Parse(job.Helm)
	if err != nil {
		return err
	}
	l.result.Releases = make([]model.ReleaseStatus, len(job.Releases))
	if job.Task == model.TaskRender {
		return printManifests(l, helms[0])
	}
	kubes, err := kube.ParseVersions(job.KubeVersion)
	if err != nil {
		return err
	}
	if l.evaluator == nil {
		if l.evaluator, err = l.newEvaluator(kubes[0]); err != nil {
			return err
		}
	}
	s := &session{severalKubes: len(kubes) > 1, Evaluator: l.evaluator, helms: helms, result: l.result, job: job, files: files, ctx: l.ctx, partials: map[fileOfCase]*evaluate.Case{}}
	defer s.close(s.Renders())
	l.noteIgnores(job.Commented...)
	if err := s.reportFlaws(job.Flaws); err != nil {
		return err
	}
	cases, err := l.declaredCases()
	if err != nil || len(cases) == 0 {
		return err
	}
	cases = onEachVersion(cases, kubes)
	if loaded := cases[0].Last().Loaded.Chart; job.OnlyTemplate != "" && !job.Stack && loaded != nil {
		cases, s.helms = []*evaluate.Case{cases[0].Only(path.Join(loaded.Name(), job.OnlyTemplate))}, helms[len(helms)-1:]
	}
	switch job.Task {
	case model.TaskInspect:
		return s.printInput(cases[0])
	case model.TaskDiff:
		return s.compareChange(cases)
	default:
		return lint(s, job, cases)
	}
}

func (l *loader) newEvaluator(version kube.Version) (_ *evaluate.Evaluator, err error) {
	options := evaluate.Options{Cluster: l.job.Cluster, APIVersions: l.job.APIVersions, FailingLevels: l.job.FailingLevels, Parser: l.parser, At: l.at}
	if options.Rules, err = policy.New(l.job.Policies, l.job.DisabledRules); err != nil {
		return nil, err
	}
	if options.Existing, err = l.existing(options, version); err != nil {
		return nil, err
	}
	l.existingReads = maps.Clone(l.result.Reads)
	options.IsIgnored = func(key model.ValueSource) bool {
		return triage.SinglesOut(key, l.job.IgnoredKeys, l.result.Directives)
	}
	return evaluate.New(l.ctx, options), nil
}

func lint(s *session, job model.Job, cases []*evaluate.Case) error {
	declared := &declaredPass{session: s, releases: make([]releaseState, len(job.Releases)), listedSkipped: map[string]bool{}, hasRefusedValues: map[*evaluate.Case]bool{}}
	if job.Explore {
		declared.coverage = emulator.NewCoverage()
	}
	if err := declared.run(cases); err != nil {
		return err
	}
	declared.reportGaps(job)
	var exploring error
	if job.Explore && !job.Stack && declared.base != nil {
		exploring = (&exploringPass{session: s, base: declared.base, baseUpgrade: declared.baseUpgrade, coverage: declared.coverage}).run(job)
	}
	// What was found before a limit ended the exploring still counts.
	if err := report(s, declared.base); err != nil {
		return err
	}
	switch {
	case job.UpgradeFrom == "" || declared.upgraded || declared.base == nil:
	case declared.previousLacksInput:
		s.result.LeaveIncomplete(model.SkipUpgrade, job.Name, "the upgrade was not checked, since the chart before it lacks a dependency or a value; %s", dependencyCure(job, job.Name))
	case job.Base == nil:
		// An earlier commit's chart may well be broken, and then nobody has it installed.
		return fmt.Errorf("the upgrade was not checked: %s does not render with any of the value sets; lint it to see why", job.UpgradeFrom)
	}
	return exploring
}
