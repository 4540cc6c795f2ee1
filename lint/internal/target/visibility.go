package target

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// A release that the base has and today's files lack is either removed, or hidden by a slip that the deployer
// stops at. This file tells the two apart.

// removedStacks returns the uninstall of each deployer's stack of which the change leaves nothing. A stack is only
// hidden if one of its files is not checked.
func (c *comparison) removedStacks(current []Target) (targets []Target) {
	remaining := map[model.ReleaseKey]string{}
	for _, t := range current {
		if t.Job.Stack && len(c.olds) > 0 {
			maps.Copy(remaining, contentsOf(t))
		}
	}
	for _, old := range c.olds {
		// Releases that belong to no cluster may only have been grouped anew.
		remains := slices.ContainsFunc(current, func(t Target) bool { return t.Job.Name == old.Job.Name }) ||
			old.Root == "" && slices.ContainsFunc(slices.Collect(maps.Keys(contentsOf(old))), func(key model.ReleaseKey) bool { return remaining[key] != "" })
		edited := c.edited(old.feeds.all)
		if remains || !old.Job.Concurrent || len(edited) == 0 || slices.ContainsFunc(edited, c.ledger.isNotChecked) {
			continue
		}
		t := Target{Job: old.Job, Path: old.Path, IsFound: old.IsFound}
		t.Job.Releases, t.Job.Flaws, t.Job.Dependencies = nil, nil, nil
		if c.narrowStack(&t) {
			targets = append(targets, t)
		}
	}
	return targets
}

// brokenAmong returns those of some files that can be read and parsed in the base, and no longer can.
func (c *comparison) brokenAmong(files []string) []string {
	return slices.DeleteFunc(only(c.differing, files), func(file string) bool {
		return c.head.found.FaultOf(file) == "" || c.base.found.FaultOf(file) != ""
	})
}

// newlyHidden says which part of the stack was read in the base and no longer is, if there is one.
func (c *stackChange) newlyHidden() string {
	for _, spot := range c.now.visibility.BlindSpots {
		if !slices.ContainsFunc(c.old.visibility.BlindSpots, func(old deployer.BlindSpot) bool { return old.Title == spot.Title && old.Reason == spot.Reason }) {
			return spot.Title + ": " + spot.Reason
		}
	}
	for _, release := range c.now.Releases {
		if release.Index < 0 && slices.ContainsFunc(c.old.Releases, func(old Release) bool { return old.Key == release.Key && old.Declares }) {
			return release.Name + ": " + release.Reason
		}
	}
	for _, file := range c.brokenAmong(c.old.feeds.all) {
		return c.head.files.Display(file) + " cannot be read"
	}
	return ""
}

// checkNeeds leaves the run incomplete if a release has lost a dependency that was declared, and has one that is not.
// With a part of the cluster unseen, that cannot be a finding.
func (c *stackChange) checkNeeds() {
	for _, title := range slices.Sorted(maps.Keys(c.now.visibility.Needs)) {
		before, after := c.old.visibility.Needs[title], c.now.visibility.Needs[title]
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

// checkPins leaves the run incomplete for what moves to another git revision, while both sides have the same files for it.
func (c *stackChange) checkPins() {
	for _, release := range c.now.Job.Releases {
		key := release.Key()
		at := slices.IndexFunc(c.old.Job.Releases, func(old model.Release) bool { return old.Key() == key })
		if at < 0 || !c.isChanged[key] || c.old.visibility.Pins[key] == c.now.visibility.Pins[key] {
			continue
		}
		if release.IsPlain() && c.before[key] == c.after[key] {
			c.now.leaveIncomplete("%q takes its manifests from another git revision now, and only those that are here were checked", release.Name)
		} else if !release.IsPlain() && release.Chart == c.old.Job.Releases[at].Chart && !c.hasChangedChart(release.Chart) {
			c.now.leaveIncomplete("release %q takes its chart from another git revision now, and only %s as it is here was checked", release.Name, release.Chart)
		}
	}
}

// checkVersions names each release whose chart changes under the same version, if its tool then keeps the old files.
func (c *stackChange) checkVersions() {
	for _, release := range c.now.Releases {
		if release.GatingVersion == "" || release.Index < 0 || !c.isChanged[release.Key] {
			continue
		}
		chart := c.now.Job.Releases[release.Index].Chart
		keepsVersion := slices.ContainsFunc(c.old.Releases, func(old Release) bool {
			return old.Key == release.Key && old.GatingVersion == release.GatingVersion && old.Index >= 0 && c.old.Job.Releases[old.Index].Chart == chart
		})
		if keepsVersion && c.hasChangedChart(chart) {
			c.now.Skipped = append(c.now.Skipped, model.Skipped{Chart: release.Location.File, Code: model.SkipUpgrade, Reason: fmt.Sprintf(
				"release %q: %s changes and keeps the version %s, so Flux does not deploy that change yet; raise the version, or set reconcileStrategy: Revision",
				release.Name, chart, release.GatingVersion)})
		}
	}
}
