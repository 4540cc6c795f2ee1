package target

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// changes are files that were edited, added or deleted.
type changes struct {
	// files are absolute, and no folder on the way is a link. folders are all those above them.
	files, folders map[string]bool
	fileSize       int64
	head           workspace.Workspace
	affected       map[string]bool
}

// newChanges takes the paths of files that need not exist any more.
func newChanges(head workspace.Workspace, files []string, limits model.Limits) *changes {
	c := &changes{head: head, files: map[string]bool{}, folders: map[string]bool{}, fileSize: limits.FileSize, affected: map[string]bool{}}
	for _, file := range files {
		file = c.head.RealParent(file)
		c.files[file] = true
		for folder := filepath.Dir(file); !c.folders[folder]; folder = filepath.Dir(folder) {
			c.folders[folder] = true
		}
	}
	return c
}

// touch tells whether one of the paths changed, or a file below it, or a folder above it.
func (c *changes) touch(paths ...string) bool {
	return slices.ContainsFunc(paths, func(name string) bool {
		if name == "" {
			return false
		}
		target := c.head.Real(name)
		if c.files[c.head.RealParent(name)] || c.folders[target] {
			return true
		}
		// A submodule changes as a whole.
		for ; !c.files[target]; target = filepath.Dir(target) {
			if filepath.Dir(target) == target {
				return false
			}
		}
		return true
	})
}

func (c *changes) touchFiles(files []model.File) bool {
	return slices.ContainsFunc(files, func(file model.File) bool { return c.touch(file.Path) })
}

// affect tells whether a target reads a changed file.
func (c *changes) affect(target Target) bool {
	values := func(v model.Values) bool { return c.touchFiles(v.Files) }
	job := target.Job
	return c.touch(target.Inputs...) || slices.ContainsFunc(job.Existing, func(r model.Release) bool { return c.touchFiles(r.Manifests) || c.affectChart(r.Chart) }) ||
		c.affectChart(job.UpgradeFrom) ||
		slices.ContainsFunc(job.Dependencies, func(d model.Dependency) bool { return !d.Cached && c.affectChart(d.Path) }) ||
		slices.ContainsFunc(job.ValueSets, func(set model.ValueSet) bool { return values(set.Values) }) ||
		slices.ContainsFunc(job.Releases, func(r model.Release) bool { return values(r.Values) || c.affectChart(r.Chart) })
}

// markReleases marks the releases whose own files have changed.
func (c *changes) markReleases(targets []Target) {
	for _, t := range targets {
		for i := range t.Releases {
			t.Releases[i].Changed = c.touch(t.Releases[i].Inputs...)
		}
	}
}

func (c *changes) affectChart(name string) bool {
	affected, known := c.affected[name]
	if !known && name != "" && !strings.HasPrefix(name, model.CachePrefix) {
		affected = c.touch(name) || c.touch(chart.Inputs(c.head, name, c.fileSize)...)
		c.affected[name] = affected
	}
	return affected
}

// charts returns the charts that hold the changed files. A subchart stands for its parent.
func (c *changes) charts(finder finder) []string {
	folders := map[string]bool{}
	for file := range c.files {
		if info, err := c.head.Lstat(file); err != nil || !info.IsDir() {
			file = filepath.Dir(file)
		}
		folders[file] = true
	}
	var charts []string
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		name, found := chart.Enclosing(finder.files, folder)
		for found && filepath.Base(filepath.Dir(c.head.Abs(name))) == "charts" && chart.IsFolder(finder.files, path.Join(name, "../..")) {
			name = c.head.Display(path.Join(name, "../.."))
		}
		if found && !finder.excludes(name) && !slices.Contains(charts, name) {
			charts = append(charts, name)
		}
	}
	return charts
}
