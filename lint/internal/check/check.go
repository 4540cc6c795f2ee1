// Package check takes one job, a chart or a stack, from start to end. It loads the charts, asks
// explore for cases beyond the declared ones, hands each case to evaluate, merges what they find
// and words it for the report. It runs in the worker, and reads only through chart and workspace.
package check

import (
	"context"
	"fmt"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/triage"
)

// Job performs a job. It calls at, from any goroutine, with each file or step that begins.
func Job(ctx context.Context, job model.Job, at func(step string)) model.Result {
	var result model.Result
	if err := perform(ctx, job, at, &result); err != nil {
		result.Failure = err.Error()
	}
	return result
}

func perform(ctx context.Context, job model.Job, at func(string), result *model.Result) error {
	helms, _, err := helmver.Parse(job.Helm)
	if err != nil {
		return err
	}
	result.Releases = make([]model.ReleaseStatus, len(job.Releases))
	l := &loader{ctx: ctx, job: job, at: at, result: result, parser: new(manifest.Parser), charts: map[string]evaluate.Chart{}}
	if job.Task == model.TaskRender {
		return printManifests(l, helms[0])
	}
	options := evaluate.Options{Cluster: job.Cluster, APIVersions: job.APIVersions, Parser: l.parser, At: at}
	kubes, err := kube.ParseVersions(job.KubeVersion)
	if err != nil {
		return err
	}
	if options.Rules, err = policy.New(job.Policies, job.DisabledRules); err != nil {
		return err
	}
	cases, err := l.declaredCases()
	if err != nil || len(cases) == 0 {
		return err
	}
	if options.Existing, err = l.existing(options, kubes[0]); err != nil {
		return err
	}
	options.IsIgnored = func(key model.ValueSource) bool { return triage.SinglesOut(key, job.IgnoredKeys, result.Directives) }
	cases = onEachVersion(cases, kubes)
	s := &session{severalKubes: len(kubes) > 1, Evaluator: evaluate.New(ctx, options), helms: helms, result: result}
	defer s.close()
	if job.Task == model.TaskInspect {
		return s.printInput(cases[0])
	}
	return lint(s, job, cases)
}

func lint(s *session, job model.Job, cases []*evaluate.Case) error {
	declared := &declaredPass{session: s, releases: make([]releaseState, len(job.Releases)), dropped: map[model.Identity]bool{}, listedSkipped: map[string]bool{}}
	if job.Explore {
		declared.coverage = emulator.NewCoverage()
	}
	if err := declared.run(cases); err != nil {
		return err
	}
	declared.reportGaps(job)
	var exploring error
	if job.Explore && !job.Stack && declared.base != nil {
		exploring = (&exploringPass{session: s, base: declared.base, coverage: declared.coverage}).run(job)
	}
	// What was found before a limit ended the exploring still counts.
	if err := report(s, declared.base); err != nil {
		return err
	}
	switch {
	case job.UpgradeFrom == "" || declared.upgraded || declared.base == nil:
	case declared.previousLacksInput:
		s.result.LeaveIncomplete(model.SkipUpgrade, job.Name, "the upgrade was not checked, since the chart before it lacks a dependency or a value; %s", dependencyCure(job, job.Name))
	case job.UpgradeRevision == nil:
		// An earlier commit's chart may well be broken, and then nobody has it installed.
		return fmt.Errorf("the upgrade was not checked: %s does not render with any of the value sets; lint it to see why", job.UpgradeFrom)
	}
	return exploring
}
