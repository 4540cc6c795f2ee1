package target

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// chartUse is a chart as a job loads it. The files of ci/ count only if they are its value sets.
type chartUse struct {
	path   string
	usesCI bool
}

// chartFeeds are the changed files that have a part in a chart.
type chartFeeds struct {
	// used are those that Helm or a template reads, on either side. carried are the others in its folder.
	used, carried []string
}

// feedsOfChart finds out by loading the chart. It does so in the base too if the change has come near it, since a
// chart no longer reads a file that has been deleted.
func (c *comparison) feedsOfChart(use chartUse) chartFeeds {
	feeds, isKnown := c.chartFeeds[use]
	if isKnown || use.path == "" || c.head.Caches.Archives[use.path] != "" {
		return feeds
	}
	reads, dependencies, loads := c.head.readsOfChart(use)
	near := c.all.Near(reads)
	feeds.used = c.all.Among(reads)
	if c.base != nil && (len(near) > 0 || len(dependencies) > 0 && !slices.Equal(pathsOf(dependencies), c.oldDependencyPaths(use.path))) && chart.IsAt(c.base.files, use.path) {
		oldReads, _, _ := c.base.readsOfChart(use)
		feeds.used = append(feeds.used, c.all.Among(oldReads)...)
	}
	folder := c.head.files.Real(use.path)
	for _, file := range near {
		switch {
		case slices.Contains(feeds.used, file):
		case c.base == nil && !c.head.files.Has(file) && !workspace.IsProse(file):
			// Without a base, nothing says what a deleted file was for.
			feeds.used = append(feeds.used, file)
		case reads[file] != model.Carried && !workspace.Contains(folder, file):
		case loads || workspace.IsProse(file):
			feeds.carried = append(feeds.carried, file)
		default:
			// Nothing says which further files a chart has that does not load.
			feeds.used = append(feeds.used, file)
		}
	}
	c.chartFeeds[use] = feeds
	return feeds
}

func (c *comparison) oldDependencyPaths(path string) []string {
	dependencies, _ := c.base.resolver.Dependencies(path)
	return pathsOf(dependencies)
}

func pathsOf(dependencies []model.Dependency) (paths []string) {
	for _, d := range dependencies {
		paths = append(paths, d.Path)
	}
	return paths
}

// readsOfChart returns what finding a chart's dependencies and loading it with them reads.
func (s *Selector) readsOfChart(use chartUse) (reads model.Reads, dependencies []model.Dependency, loads bool) {
	resolving := s.files.During(func() { dependencies, _ = s.resolver.Dependencies(use.path) })
	reads, loads = chart.Reads(s.files, use.path, s.limits, use.usesCI, dependencies...)
	workspace.Merge(reads, resolving)
	return reads, dependencies, loads
}

// usedByCharts returns the changed files that the charts of some releases use.
func (c *comparison) usedByCharts(releases ...model.Release) (files []string) {
	for _, release := range releases {
		files = append(files, c.feedsOfChart(chartUse{path: release.Chart}).used...)
	}
	return files
}

// chartsAround returns the charts that hold the listed files. A subchart stands for its parent.
func (s *Selector) chartsAround(files workspace.Changed) []string {
	folders := map[string]bool{}
	for file := range files {
		if info, err := s.files.Lstat(file); err != nil || !info.IsDir() {
			file = filepath.Dir(file)
		}
		folders[file] = true
	}
	var charts []string
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		name, found := chart.Enclosing(s.files, folder)
		for found && filepath.Base(filepath.Dir(s.files.Abs(name))) == "charts" && chart.IsFolder(s.files, filepath.Join(name, "../..")) {
			name = s.files.Display(filepath.Join(name, "../.."))
		}
		if found && !s.finder.excludes(name) && !slices.Contains(charts, name) {
			charts = append(charts, name)
		}
	}
	return charts
}
