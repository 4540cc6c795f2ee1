package target

import (
	"path/filepath"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/config"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// oldChartPath returns where a chart was in the base, or "".
func (c *comparison) oldChartPath(path string) string {
	if c.head.Caches.Archives[path] != "" {
		return ""
	}
	if path = c.head.files.Real(path); chart.IsAt(c.base.files, path) {
		return c.head.files.Display(path)
	}
	var namesakes, moved []string
	for _, file := range c.revision.Changed {
		folder := filepath.Dir(file)
		if filepath.Base(file) != "Chart.yaml" || c.head.files.Has(file) || !chart.IsAt(c.base.files, folder) {
			continue
		}
		if chart.NameAt(c.base.files, folder) == chart.NameAt(c.head.files, path) {
			namesakes = append(namesakes, folder)
		}
		if c.hasMoved(folder, path) {
			moved = append(moved, folder)
		}
	}
	if len(namesakes) == 1 || len(moved) == 0 && len(namesakes) > 0 {
		moved = namesakes
	}
	if len(moved) == 0 {
		return ""
	}
	return c.head.files.Display(moved[0])
}

// hasMoved reports whether most files of a new folder come from an old one. Unrelated charts share a few.
func (c *comparison) hasMoved(from, to string) bool {
	balance := 0
	for _, file := range c.revision.Changed {
		switch earlier := c.renames()[file]; {
		case !workspace.Contains(to, file):
		case earlier != "" && workspace.Contains(from, earlier):
			balance++
		default:
			balance--
		}
	}
	return balance > 0
}

// addOldChart has a chart that the base has checked as an upgrade from there.
func (c *comparison) addOldChart(t *Target) {
	path := c.oldChartPath(t.Job.Name)
	if path == "" {
		return
	}
	entries := c.base.entriesFor(path)
	// The config may list a chart several times.
	entry := entries[max(slices.IndexFunc(entries, func(e config.Chart) bool {
		own := c.base.withOptions(model.Release{}, e.Options)
		return own.Is(&t.Job.Releases[0]) && slices.EqualFunc(e.ValueSets, t.entry.ValueSets, func(a, b config.ValueSet) bool { return a.Name == b.Name })
	}), 0)]
	entry.UpgradeFrom = config.Path{}
	job, err := c.base.chartJob(path, entry)
	if err != nil {
		t.leaveIncomplete("the upgrade was not checked, since its values in %s cannot be read: %v", c.revision.Name, err)
		return
	}
	if flags := c.head.flagValues; flags != nil {
		job.ValueSets[0].Values.Files = slices.Clone(flags.Files)
		for i, file := range flags.Files {
			if old, existed := c.oldFile(file); existed {
				job.ValueSets[0].Values.Files[i] = old
			}
		}
	}
	old := Target{Job: job}
	c.base.addDependencies(&old)
	t.Job.UpgradeFrom, t.Wants = path, append(t.Wants, old.Wants...)
	t.Job.Base = &model.Base{Revision: c.revision, Dependencies: old.Job.Dependencies, ValueSets: job.ValueSets}
	c.requireBumped(t, t.Job.Name, path)
	if c.head.request.NewOnly {
		// What each upgrade does, such as drawing a password anew, is old too.
		old.Job.Revision, old.Job.UpgradeFrom = withPlainPaths(c.revision), path
		t.Before = &old.Job
	}
}

// requireBumped leaves a target incomplete for each dependency of a chart that differs between the sides, and is not at
// hand on one of them.
func (c *comparison) requireBumped(t *Target, path, oldPath string) {
	require := func(own, others []model.Dependency, folder string, otherFiles workspace.Workspace, otherFolder string) {
		for _, d := range own {
			isBumped := d.Of == folder && chart.DependsOn(otherFiles, otherFolder, d.Name) &&
				!slices.ContainsFunc(others, func(other model.Dependency) bool { return other.Title == d.Title })
			if d.Path != "" || !isBumped {
				continue
			}
			if d.CanFetch && !d.Tried {
				d.Problem += "; get it with --fetch"
			}
			t.leaveIncomplete("the upgrade needs the dependency %s: %s", d.Title, d.Problem)
		}
	}
	require(t.Job.Base.Dependencies, t.Job.Dependencies, c.base.files.Real(oldPath), c.head.files, path)
	require(t.Job.Dependencies, t.Job.Base.Dependencies, c.head.files.Real(path), c.base.files, oldPath)
}
