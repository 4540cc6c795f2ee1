package target

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/config"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// Named returns what the request's paths name or, without paths, what the config lists.
func (s *Selector) Named() ([]Target, error) {
	paths := s.request.Paths
	if len(paths) == 0 && s.Config.ListsTargets() {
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

func (s *Selector) resolve(path string) (charts []string, file *model.File, err error) {
	switch ref, isRemote := s.remoteChart(path); {
	case isRemote:
		label, err := s.addRemote(ref)
		return []string{label}, nil, err
	case s.given[path] != nil:
	case path == "-":
		s.given[path] = new(model.File)
		*s.given[path], err = s.stdin.read()
	default:
		charts, s.given[path], err = s.finder.resolve(path)
	}
	return charts, s.given[path], err
}

// listedTargets returns what the config lists, and some more charts.
func (s *Selector) listedTargets(charts []string) ([]Target, error) {
	for _, entry := range s.Config.Charts {
		found, err := s.finder.charts(entry.Path.Name)
		if err != nil {
			return nil, s.Config.Blame(entry.Path.Line, err)
		}
		charts = append(charts, found...)
	}
	files, err := s.Config.ReadFiles(s.limits.FileSize)
	if err != nil {
		return nil, err
	}
	return s.targets(charts, s.Config.Stacks, files)
}

// targets returns charts, then stacks, then files, in an order that the order of paths does not change.
func (s *Selector) targets(charts []string, stacks []config.Stack, files []model.File) ([]Target, error) {
	var targets []Target
	slices.Sort(charts)
	for _, chart := range slices.Compact(charts) {
		for _, entry := range s.entriesFor(chart) {
			job, err := s.chartJob(chart, entry)
			if err != nil {
				return nil, err
			}
			targets = append(targets, Target{Job: job, Path: chart})
		}
	}
	firstOther := len(targets)
	for _, stack := range stacks {
		job, err := s.stackJob(stack)
		if err != nil {
			return nil, err
		}
		t := Target{Job: job}
		for i, release := range job.Releases {
			at := model.Location{File: s.Config.Path, Line: stack.Releases[i].Chart.Line}
			status := model.ReleaseStatus{Name: release.Name, Namespace: release.Namespace, Chart: filepath.Base(release.Chart), Deployer: "helm", Location: at}
			t.Releases = append(t.Releases, Release{Declared: deployer.Declared{ReleaseStatus: status, Index: i}})
		}
		targets = append(targets, t)
	}
	fromFiles, err := s.fileTargets(files)
	if err != nil {
		return nil, err
	}
	targets = append(targets, fromFiles...)
	for i := firstOther; i < len(targets) && (s.flagValues != nil || s.request.UpgradeFrom != ""); i++ {
		targets[i].Skipped = append(targets[i].Skipped, model.Skipped{
			Chart: targets[i].Job.Name, Code: model.SkipNotModelled,
			Reason: "value flags and --upgrade-from apply to single charts, and were not used here",
		})
	}
	for i := range targets {
		s.addDependencies(&targets[i])
	}
	return targets, nil
}

// entriesFor returns the config's entries for a chart: its own, or else that of the nearest folder around it.
func (s *Selector) entriesFor(path string) []config.Chart {
	var own []config.Chart
	var nearest config.Chart
	for _, entry := range s.Config.Charts {
		switch name := entry.Path.Name; {
		case s.Caches.Archives[path] != "":
		case name == path:
			own = append(own, entry)
		case workspace.Matches(name, path) && len(name) >= len(nearest.Path.Name) && !chart.IsAt(s.files, name):
			nearest = entry
		}
	}
	if len(own) == 0 {
		return []config.Chart{nearest}
	}
	return own
}

func (s *Selector) chartJob(path string, entry config.Chart) (job model.Job, err error) {
	job = s.common
	job.Name = path
	job.Releases = []model.Release{s.withOptions(model.Release{Chart: path}, entry.Options)}
	job.Budget = cmp.Or(s.request.Budget, entry.Exploration.Budget, s.Config.Exploration.Budget)
	configured := *cmp.Or(entry.Exploration.Explore, s.Config.Exploration.Explore, new(true))
	// Someone who checks a third party's chart asks about their own values, and not about its other toggles.
	isOwn := s.Caches.Archives[path] == ""
	job.Explore = s.task == model.TaskLint && *cmp.Or(s.request.Explore, new(configured && s.flagValues == nil && isOwn))
	if job.ValueSets, err = s.valueSets(entry); err != nil {
		return job, err
	}
	switch {
	case s.task == model.TaskRender:
	case s.previousOf[path] != "":
		job.UpgradeFrom = s.previousOf[path]
	case s.request.UpgradeFrom != "":
		job.UpgradeFrom, err = chart.At(s.files, s.request.UpgradeFrom)
	case entry.UpgradeFrom.Name != "":
		job.UpgradeFrom, err = s.configuredChart(entry.UpgradeFrom)
	}
	return job, err
}

func (s *Selector) valueSets(entry config.Chart) ([]model.ValueSet, error) {
	if s.flagValues != nil {
		return []model.ValueSet{{Name: "flags", Values: *s.flagValues}}, nil
	}
	if s.task == model.TaskRender {
		return []model.ValueSet{{Name: "defaults"}}, nil
	}
	return s.Config.ReadValueSets(entry.ValueSets, s.limits.FileSize)
}

func (s *Selector) configuredChart(path config.Path) (string, error) {
	name, err := chart.At(s.files, path.Name)
	if err != nil {
		return "", s.Config.Blame(path.Line, err)
	}
	return name, nil
}

func (s *Selector) stackJob(stack config.Stack) (job model.Job, err error) {
	job = s.common
	job.Name, job.Stack = stack.Name, true
	for _, step := range stack.Releases {
		release := s.withOptions(model.Release{}, step.Options)
		// One name or namespace for all would turn a stack into upgrades of one release.
		release.Name, release.Namespace = step.Options.ReleaseName, cmp.Or(step.Options.Namespace, s.namespace())
		if release.Chart, err = s.configuredChart(step.Chart); err != nil {
			return job, err
		}
		if release.Values, err = s.Config.ReadValues(step.Values, s.limits.FileSize); err != nil {
			return job, err
		}
		job.Releases = append(job.Releases, release)
	}
	return job, nil
}

func (s *Selector) fileTargets(files []model.File) ([]Target, error) {
	options := deployer.Options{Files: s.files, Charts: s.resolver, Namespace: s.namespace(), FileSize: s.limits.FileSize}
	targets, err := ReadFiles(files, options)
	if err != nil {
		return nil, err
	}
	for i, target := range targets {
		job := s.common
		job.Name, job.Stack, job.Concurrent, job.Unseen = target.Job.Name, target.Job.Stack, target.Job.Concurrent, target.Job.Unseen
		for _, release := range target.Job.Releases {
			if !job.Stack {
				release = s.withOptions(release, config.ReleaseOptions{})
			} else if _, err := chart.At(s.files, release.Chart); err != nil && release.Deployer != model.Kubectl && s.Caches.Archives[release.Chart] == "" {
				return nil, fmt.Errorf("%s: %w", job.Name, err)
			}
			release.Wait = cmp.Or(s.request.Wait, release.Wait)
			release.WaitForJobs = *cmp.Or(s.request.WaitForJobs, &release.WaitForJobs)
			job.Releases = append(job.Releases, release)
		}
		targets[i].Job = job
	}
	return targets, nil
}
