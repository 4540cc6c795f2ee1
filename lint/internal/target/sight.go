package target

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/discover"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// A release that the base has and today's files lack is either removed, or hidden by a slip that the deployer
// stops at. This file tells the two apart.

// mayDeclare reports whether a changed file may have declared releases.
func (c *comparison) mayDeclare(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".gotmpl"}, filepath.Ext(path)) && !isInChart(c.base.files, filepath.Dir(path))
}

// markUnreadable leaves the run incomplete for each file that the change has made unreadable, and reports whether there is one.
func (c *comparison) markUnreadable(olds []Target) (found bool) {
	for _, file := range c.head.unreadable {
		if slices.ContainsFunc(c.base.unreadable, func(old discover.Unreadable) bool { return old.Chart == file.Chart }) {
			continue
		}
		wasRead := slices.ContainsFunc(olds, func(old Target) bool { return slices.Contains(old.Inputs, file.Chart) })
		if wasRead || !file.MayBeMeant && c.changes.touch(file.Chart) {
			others := slices.DeleteFunc(c.head.PassedOver, func(skipped model.Skipped) bool { return skipped == file.Skipped })
			file.Incomplete, found = true, true
			c.head.PassedOver = append(others, file.Skipped)
		}
	}
	return found
}

// removedStacks returns the uninstall of each deployer's stack of which the change leaves nothing.
func (c *comparison) removedStacks(current, olds []Target) (targets []Target) {
	remaining := map[model.ReleaseKey]string{}
	for _, t := range current {
		if t.Job.Stack {
			maps.Copy(remaining, contentsOf(t))
		}
	}
	for _, old := range olds {
		remains := slices.ContainsFunc(current, func(t Target) bool { return t.Job.Name == old.Job.Name }) ||
			slices.ContainsFunc(slices.Collect(maps.Keys(contentsOf(old))), func(key model.ReleaseKey) bool { return remaining[key] != "" })
		if remains || !old.Job.Concurrent || !c.changes.touch(old.Inputs...) {
			continue
		}
		t := Target{Job: old.Job, Path: old.Path, IsFound: old.IsFound}
		if t.Job.Releases, t.Job.Flaws, t.Job.Dependencies = nil, nil, nil; c.addOldStack(&t, olds, true, false) {
			targets = append(targets, t)
		}
	}
	return targets
}

// newlyHidden says which part of the stack was read in the base and no longer is, if there is one.
func (c *stackChange) newlyHidden() string {
	for _, title := range slices.Sorted(maps.Keys(c.now.sight.Hidden)) {
		if c.old.sight.Hidden[title] == "" {
			return title + ": " + c.now.sight.Hidden[title]
		}
	}
	for _, release := range c.now.Releases {
		if release.Index < 0 && c.oldReleases[release.Key].Declares {
			return release.Name + ": " + release.Reason
		}
	}
	for _, file := range c.head.unreadable {
		if slices.Contains(c.old.Inputs, file.Chart) {
			return file.Chart + " cannot be read"
		}
	}
	return ""
}

// checkNeeds leaves the run incomplete if a release has lost a dependency that was declared, and has one that is not.
// With a part of the cluster unseen, that cannot be a finding.
func (c *stackChange) checkNeeds() {
	for _, title := range slices.Sorted(maps.Keys(c.now.sight.Needs)) {
		before, after := c.old.sight.Needs[title], c.now.sight.Needs[title]
		var lost, unknown []string
		for id, wasDeclared := range before {
			if wasDeclared && !after[id] {
				lost = append(lost, id)
			}
		}
		for id, isDeclared := range after {
			if wasDeclared, wasNeeded := before[id]; !isDeclared && (wasDeclared || !wasNeeded) {
				unknown = append(unknown, id)
			}
		}
		isFinding := slices.ContainsFunc(c.now.Job.Flaws, func(flaw model.Flaw) bool { return flaw.Subject == title && flaw.Kind == model.FaultMissingDependency })
		if slices.Sort(unknown); len(lost) > 0 && len(unknown) > 0 && !isFinding {
			c.now.leaveIncomplete("%s needs %s, which nothing here declares; in %s it needs %s, which is declared", title, strings.Join(unknown, ", "), c.revision.Name, slices.Min(lost))
		}
	}
}

// checkPins leaves the run incomplete for a chart that moves to another git revision, while both sides have the same files for it.
func (c *stackChange) checkPins() {
	for _, release := range c.now.Releases {
		old, existed := c.oldReleases[release.Key]
		if !existed || old.Pin == release.Pin || min(old.Index, release.Index) < 0 {
			continue
		}
		if chart := c.now.Job.Releases[release.Index].Chart; chart == c.old.Job.Releases[old.Index].Chart && !c.hasChangedChart(c.now.Job, chart) {
			c.now.leaveIncomplete("release %q takes its chart from another git revision now, and only %s as it is here was checked", release.Name, chart)
		}
	}
}
