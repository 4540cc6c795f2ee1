package target

import (
	"cmp"
	"errors"
	"path/filepath"
	"reflect"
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
		return s.listedTargets(places{})
	}
	var wanted places
	// A folder without a chart is an error only if it has no releases either.
	var empty error
	for _, path := range firstList(paths, []string{"."}) {
		charts, file, err := s.resolve(path)
		isSearched := s.task != model.TaskRender && s.files.IsFolder(path) && !isInChart(s.files, path)
		if _, isEmpty := errors.AsType[noChart](err); isEmpty && isSearched {
			empty = err
		} else if err != nil {
			return nil, err
		}
		if file != nil {
			wanted.files = append(wanted.files, *file)
		}
		if isSearched {
			wanted.folders, wanted.foundCharts = append(wanted.folders, s.files.Display(path)), append(wanted.foundCharts, charts...)
		} else {
			wanted.charts = append(wanted.charts, charts...)
		}
	}
	if s.IsChange() {
		wanted.accounted = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !s.files.Has(path) })
	}
	targets, err := s.targets(wanted)
	if err == nil && len(s.found.BlindSpots) == 0 && !slices.ContainsFunc(targets, func(t Target) bool { return t.IsFound && t.Job.Stack }) {
		err = empty
	}
	return targets, err
}

func isInChart(files workspace.Workspace, folder string) bool {
	_, inChart := chart.Enclosing(files, folder)
	return inChart
}

// places are what a run starts from.
type places struct {
	// charts were named, and foundCharts are from a search.
	charts, foundCharts []string
	stacks              []config.Stack
	files               []model.File
	// folders are searched for releases.
	folders []string
	// accounted are the paths within which each changed file is accounted for.
	accounted []string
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

// listedTargets returns what the config lists, and some more.
func (s *Selector) listedTargets(wanted places) (_ []Target, err error) {
	for _, entry := range s.Config.Charts {
		found, err := s.finder.charts(entry.Path.Name)
		if err != nil {
			return nil, s.Config.Blame(entry.Path.Line, err)
		}
		wanted.charts = append(wanted.charts, found...)
	}
	wanted.stacks = s.Config.Stacks
	if wanted.files, err = s.Config.ReadFiles(s.limits.FileSize); err != nil {
		return nil, err
	}
	return s.targets(wanted)
}

// targets returns charts, then stacks, then files, in an order that the order of paths does not change.
func (s *Selector) targets(wanted places) ([]Target, error) {
	s.places = wanted
	fromFiles, err := s.fileTargets(wanted)
	if err != nil {
		return nil, err
	}
	deployed := map[string]bool{}
	for _, t := range fromFiles {
		for _, release := range t.Job.Releases {
			deployed[release.Chart] = true
		}
	}
	var targets []Target
	charts := slices.Concat(wanted.charts, wanted.foundCharts)
	slices.Sort(charts)
	for _, chart := range slices.Compact(charts) {
		for _, entry := range s.entriesFor(chart) {
			t := Target{Path: chart, IsFound: !slices.Contains(wanted.charts, chart), entry: entry}
			t.feeds.all = s.feedsDuring(func() { t.Job, err = s.chartJob(chart, entry) })
			if err != nil {
				return nil, err
			}
			t.IsDeployed = t.IsFound && deployed[chart] && len(t.Job.ValueSets) == 0
			targets = append(targets, t)
		}
	}
	s.markSpareCharts(targets, fromFiles)
	firstOther := len(targets)
	for _, stack := range wanted.stacks {
		t, err := s.configuredStack(stack)
		if err != nil {
			return nil, err
		}
		targets = append(targets, t)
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
	job.Explore = (s.task == model.TaskLint || s.task == model.TaskDiff) && *cmp.Or(s.request.Explore, new(configured && s.flagValues == nil && isOwn))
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
		s.files.Replay(s.flagReads)
		return []model.ValueSet{{Name: model.FlagsSet, Values: *s.flagValues}}, nil
	}
	if s.task == model.TaskRender {
		return []model.ValueSet{{Name: model.DefaultsSet}}, nil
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

// configuredStack returns the target for a stack of the config.
func (s *Selector) configuredStack(stack config.Stack) (t Target, err error) {
	t.Job, t.feeds.byRelease = s.common, map[model.ReleaseKey][]string{}
	t.Job.Name, t.Job.Stack = stack.Name, true
	for i, step := range stack.Releases {
		release := s.withOptions(model.Release{}, step.Options)
		// One name or namespace for all would turn a stack into upgrades of one release.
		release.Name, release.Namespace = step.Options.ReleaseName, cmp.Or(step.Options.Namespace, s.namespace())
		if release.Chart, err = s.configuredChart(step.Chart); err != nil {
			return t, err
		}
		feeds := s.feedsDuring(func() { release.Values, err = s.Config.ReadValues(step.Values, s.limits.FileSize) })
		if err != nil {
			return t, err
		}
		isUpgrade := slices.ContainsFunc(t.Job.Releases, func(earlier model.Release) bool { return earlier.Is(&release) })
		if isUpgrade && release.Reuse == model.ReusesUnlessGiven && reflect.ValueOf(step.Values).IsZero() {
			release.Reuse = model.ReusesGiven
		}
		t.feeds = t.feeds.with(stackFeeds{feeds, map[model.ReleaseKey][]string{release.Key(): feeds}})
		at := model.Location{File: s.Config.Path, Line: step.Chart.Line}
		status := model.ReleaseStatus{Name: release.Name, Namespace: release.Namespace, Chart: filepath.Base(release.Chart), Deployer: "helm", Location: at}
		t.Job.Releases = append(t.Job.Releases, release)
		t.Releases = append(t.Releases, Release{Declared: deployer.Declared{
			ReleaseStatus: status, Index: i, Key: release.Key(), Content: deployer.ContentOf(release, model.ChartRef{}),
		}})
	}
	return t, nil
}
