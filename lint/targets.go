package lint

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/config"
	"github.com/chartguard/chartguard/lint/internal/disk"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/source"
)

// namedTargets returns what the request's paths name or, without paths, what the config lists.
func (s *settings) namedTargets() ([]source.Target, error) {
	paths := s.request.Paths
	if len(paths) == 0 && s.config.ListsTargets() {
		return s.listedTargets(nil)
	}
	var charts []string
	var files []model.File
	for _, path := range firstList(paths, []string{"."}) {
		found, file, err := s.resolve(path)
		if err != nil {
			return nil, err
		}
		if charts = append(charts, found...); file != nil {
			files = append(files, *file)
		}
	}
	return s.targets(charts, nil, files)
}

func (s *settings) resolve(path string) ([]string, *model.File, error) {
	if path != "-" {
		return s.finder.Resolve(path)
	}
	file, err := s.stdin.read()
	return nil, &file, err
}

// listedTargets returns what the config lists, and some more charts.
func (s *settings) listedTargets(charts []string) ([]source.Target, error) {
	for _, entry := range s.config.Charts {
		found, err := s.finder.Charts(entry.Path.Name)
		if err != nil {
			return nil, s.config.Blame(entry.Path.Line, err)
		}
		charts = append(charts, found...)
	}
	files, err := s.config.ReadFiles(s.limits.FileSize)
	if err != nil {
		return nil, err
	}
	return s.targets(charts, s.config.Stacks, files)
}

// targets returns charts, then stacks, then files, in an order that the order of paths does not change.
func (s *settings) targets(charts []string, stacks []config.Stack, files []model.File) ([]source.Target, error) {
	var targets []source.Target
	slices.Sort(charts)
	for _, chart := range slices.Compact(charts) {
		for _, entry := range s.entriesFor(chart) {
			job, err := s.chartJob(chart, entry)
			if err != nil {
				return nil, err
			}
			targets = append(targets, source.Target{Job: job})
		}
	}
	firstOther := len(targets)
	for _, stack := range stacks {
		job, err := s.stackJob(stack)
		if err != nil {
			return nil, err
		}
		targets = append(targets, source.Target{Job: job})
	}
	fromFiles, err := s.fileTargets(files)
	if err != nil {
		return nil, err
	}
	targets = append(targets, fromFiles...)
	for i := firstOther; i < len(targets) && (s.flagValues != nil || s.request.UpgradeFrom != ""); i++ {
		targets[i].Skipped = append(targets[i].Skipped, model.Skipped{
			Chart:  targets[i].Job.Name,
			Reason: "value flags and --upgrade-from apply to single charts, and were not used here",
		})
	}
	return targets, nil
}

// entriesFor returns the config's entries for a chart: its own, or else that of the nearest folder around it.
func (s *settings) entriesFor(chart string) []config.Chart {
	var own []config.Chart
	var nearest config.Chart
	for _, entry := range s.config.Charts {
		switch name := entry.Path.Name; {
		case name == chart:
			own = append(own, entry)
		case disk.Matches(name, chart) && len(name) >= len(nearest.Path.Name) && !source.IsChart(name):
			nearest = entry
		}
	}
	if len(own) == 0 {
		return []config.Chart{nearest}
	}
	return own
}

func (s *settings) chartJob(chart string, entry config.Chart) (job model.Job, err error) {
	job = s.common
	job.Name = chart
	job.Releases = []model.Release{s.deploy(model.Release{Chart: chart}, entry.Deployment)}
	job.Budget = cmp.Or(s.request.Budget, entry.Exploration.Budget, s.config.Exploration.Budget)
	configured := *cmp.Or(entry.Exploration.Explore, s.config.Exploration.Explore, new(true))
	job.Explore = s.task == model.TaskLint && *cmp.Or(s.request.Explore, new(configured && s.flagValues == nil))
	if job.ValueSets, err = s.valueSets(entry); err != nil {
		return job, err
	}
	switch {
	case s.task == model.TaskRender:
	case s.request.UpgradeFrom != "":
		job.UpgradeFrom, err = source.OneChart(s.request.UpgradeFrom)
	case entry.UpgradeFrom.Name != "":
		job.UpgradeFrom, err = s.configuredChart(entry.UpgradeFrom)
	}
	return job, err
}

func (s *settings) valueSets(entry config.Chart) ([]model.ValueSet, error) {
	if s.flagValues != nil {
		return []model.ValueSet{{Name: "flags", Values: *s.flagValues}}, nil
	}
	if s.task == model.TaskRender {
		return []model.ValueSet{{Name: "defaults"}}, nil
	}
	var sets []model.ValueSet
	for _, set := range entry.ValueSets {
		values, err := s.config.ReadValues(set.Values, s.limits.FileSize)
		if err != nil {
			return nil, err
		}
		sets = append(sets, model.ValueSet{Name: set.Name, Values: values})
	}
	return sets, nil
}

func (s *settings) configuredChart(path config.Path) (string, error) {
	chart, err := source.OneChart(path.Name)
	if err != nil {
		return "", s.config.Blame(path.Line, err)
	}
	return chart, nil
}

func (s *settings) stackJob(stack config.Stack) (job model.Job, err error) {
	job = s.common
	job.Name, job.Stack = stack.Name, true
	for _, step := range stack.Releases {
		release := s.deploy(model.Release{}, step.Deployment)
		// One name or namespace for all would turn a stack into upgrades of one release.
		release.Name, release.Namespace = step.Deployment.ReleaseName, cmp.Or(step.Deployment.Namespace, s.namespace())
		if release.Chart, err = s.configuredChart(step.Chart); err != nil {
			return job, err
		}
		if release.Values, err = s.config.ReadValues(step.Values, s.limits.FileSize); err != nil {
			return job, err
		}
		job.Releases = append(job.Releases, release)
	}
	return job, nil
}

func (s *settings) fileTargets(files []model.File) ([]source.Target, error) {
	options := source.Options{LocalCharts: s.config.LocalCharts, Namespace: s.namespace(), FileSize: s.limits.FileSize}
	targets, err := source.ReadFiles(files, options)
	if err != nil {
		return nil, err
	}
	for i, target := range targets {
		job := s.common
		job.Name, job.Stack, job.Concurrent = target.Job.Name, target.Job.Stack, target.Job.Concurrent
		for _, release := range target.Job.Releases {
			if release.Deployer == model.Kubectl {
				release = s.deploy(release, config.Deployment{})
			} else if _, err := source.OneChart(release.Chart); err != nil {
				return nil, fmt.Errorf("%s: %w", job.Name, err)
			}
			release.Wait = cmp.Or(s.request.Wait, release.Wait)
			release.WaitForJobs = s.request.WaitForJobs || release.WaitForJobs
			job.Releases = append(job.Releases, release)
		}
		targets[i].Job = job
	}
	return targets, nil
}
