package target

import (
	"path/filepath"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/config"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// narrowChart reports whether the change reaches a lone chart, and has that checked as an upgrade.
func (c *comparison) narrowChart(t *Target) bool {
	own := c.feedsOfChart(chartUse{t.Job.Name, len(t.Job.ValueSets) == 0})
	used := slices.Concat(own.used, t.feeds.all, c.feedsOfChart(chartUse{path: t.Job.UpgradeFrom}).used, c.lostValues(t))
	t.Feeds = only(c.listed, t.Feeds, used)
	carried := only(c.listed, own.carried)
	c.ledger.noteCarried(carried)
	t.IsUnaffected = len(t.Feeds) == 0
	if t.IsUnaffected && (len(carried) == 0 || c.head.request.NewOnly) {
		return false
	}
	isEdited := len(only(c.differing, used)) > 0
	switch {
	case c.base == nil:
		t.Job.IsNew = isEdited
	case isEdited || !c.reportsOld():
		c.addOldChart(t)
	}
	return true
}

// lostValues returns the changed files that a pattern of the config has made value sets of in the base.
func (c *comparison) lostValues(t *Target) []string {
	if c.base == nil || len(t.entry.ValueSets) == 0 {
		return nil
	}
	return c.base.feedsDuring(func() { _, _ = c.base.valueSets(c.oldEntry(t, t.Job.Name)) }) // addOldChart reports the error.
}

// oldEntry returns what the base's config says of a chart, which it may list several times.
func (c *comparison) oldEntry(t *Target, path string) config.Chart {
	entries := c.base.entriesFor(path)
	entry := entries[max(slices.IndexFunc(entries, func(e config.Chart) bool {
		own := c.base.withOptions(model.Release{}, e.Options)
		return own.Is(&t.Job.Releases[0]) && slices.EqualFunc(e.ValueSets, t.entry.ValueSets, func(a, b config.ValueSet) bool { return a.Name == b.Name })
	}), 0)]
	entry.UpgradeFrom = config.Path{}
	return entry
}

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
		t.Job.IsNew, t.Before = true, &model.Job{}
		return
	}
	job, err := c.base.chartJob(path, c.oldEntry(t, path))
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
	// Whoever names the files may also say what is upgraded.
	if t.Job.UpgradeFrom == "" || !c.head.request.ChangedFiles {
		t.Job.UpgradeFrom, t.Wants = path, append(t.Wants, old.Wants...)
		t.Job.Base = &model.Base{Revision: *c.revision, Dependencies: old.Job.Dependencies, ValueSets: job.ValueSets}
		c.requireBumped(t, t.Job.Name, path)
	}
	// What each upgrade does, such as drawing a password anew, is old too.
	old.Job.Revision, old.Job.UpgradeFrom = withPlainPaths(*c.revision), path
	t.Before = &old.Job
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
