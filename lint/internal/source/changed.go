package source

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/disk"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Changes are files that were edited, added or deleted.
type Changes struct {
	// files are absolute, and no folder on the way is a link. folders are all those above them.
	files, folders map[string]bool
	fileSize       int64
	affected       map[string]bool
}

// NewChanges takes the paths of files that need not exist any more.
func NewChanges(files []string, limits model.Limits) *Changes {
	c := &Changes{files: map[string]bool{}, folders: map[string]bool{}, fileSize: limits.FileSize, affected: map[string]bool{}}
	for _, file := range files {
		file = unresolved(file)
		c.files[file] = true
		for folder := filepath.Dir(file); !c.folders[folder]; folder = filepath.Dir(folder) {
			c.folders[folder] = true
		}
	}
	return c
}

// unresolved resolves the links on the way to a file, but not the file.
func unresolved(file string) string {
	file = disk.Abs(file)
	return filepath.Join(disk.Real(filepath.Dir(file)), filepath.Base(file))
}

// Touch tells whether one of the paths changed, or a file below it, or a folder above it.
func (c *Changes) Touch(paths ...string) bool {
	return slices.ContainsFunc(paths, func(name string) bool {
		if name == "" {
			return false
		}
		target := disk.Real(name)
		if c.files[unresolved(name)] || c.folders[target] {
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

// Affect tells whether a target reads a changed file.
func (c *Changes) Affect(target Target) bool {
	values := func(v model.Values) bool {
		return slices.ContainsFunc(v.Files, func(file model.File) bool { return c.Touch(file.Path) })
	}
	job := target.Job
	return c.Touch(target.Inputs...) || c.affectChart(job.UpgradeFrom) ||
		slices.ContainsFunc(job.ValueSets, func(set model.ValueSet) bool { return values(set.Values) }) ||
		slices.ContainsFunc(job.Releases, func(r model.Release) bool { return values(r.Values) || c.affectChart(r.Chart) })
}

func (c *Changes) affectChart(chart string) bool {
	affected, known := c.affected[chart]
	if !known && chart != "" {
		affected = c.Touch(chart) || c.Touch(chartInputs(chart, c.fileSize)...)
		c.affected[chart] = affected
	}
	return affected
}

// Charts returns the charts that hold the changed files. A subchart stands for its parent.
func (c *Changes) Charts(finder Finder) []string {
	folders := map[string]bool{}
	for file := range c.files {
		if info, err := os.Lstat(file); err != nil || !info.IsDir() {
			file = filepath.Dir(file)
		}
		folders[file] = true
	}
	var charts []string
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		chart, found := enclosingChart(folder)
		for found && filepath.Base(filepath.Dir(disk.Abs(chart))) == "charts" && isChartFolder(path.Join(chart, "../..")) {
			chart = disk.Display(path.Join(chart, "../.."))
		}
		if found && !finder.excludes(chart) && !slices.Contains(charts, chart) {
			charts = append(charts, chart)
		}
	}
	return charts
}

// chartInputs returns the real paths that a chart is read from: its own, those of its file://
// dependencies and the targets of its links, as far as they are in the repository. They need not exist.
func chartInputs(chart string, fileSize int64) []string {
	repository := disk.RepositoryOf(chart)
	inputs := []string{disk.Real(chart)}
	pending := slices.Clone(inputs)
	add := func(input string) {
		isListed := slices.ContainsFunc(inputs, func(folder string) bool { return disk.Contains(folder, input) })
		if !isListed && repository.Holds(input) {
			inputs, pending = append(inputs, input), append(pending, input)
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		// What cannot be read leads to no more inputs, and loading the chart will say why.
		_ = filepath.WalkDir(pending[0], func(file string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case entry.IsDir() && slices.Contains(toolFolders, entry.Name()):
				return filepath.SkipDir
			case entry.Type()&fs.ModeSymlink != 0:
				if target, err := linkTarget(file); err == nil {
					add(unresolved(target))
				}
			case slices.Contains(dependencyFiles, entry.Name()):
				data, _ := disk.ReadRegular(file, fileSize)
				for _, d := range localDependencies(data) {
					add(d.folder(filepath.Dir(file)))
				}
			}
			return nil
		})
	}
	return inputs
}

// linkTarget returns the path that a link holds, which need not exist.
func linkTarget(link string) (string, error) {
	target, err := os.Readlink(link)
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(link), target)
	}
	return target, err
}
