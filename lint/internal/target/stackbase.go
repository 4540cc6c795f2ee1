package target

import (
	"maps"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// addBase says of each release what the change does to it, and adds the state from which that starts.
func (c *stackChange) addBase() {
	job := &c.now.Job
	job.Base, job.Archives = &model.Base{Revision: *c.revision, Dependencies: c.old.Job.Dependencies}, maps.Collect(maps.All(job.Archives))
	maps.Copy(job.Archives, c.old.Job.Archives)
	oldCharts, isInUse := map[model.ReleaseKey]string{}, map[string]bool{}
	for _, release := range job.Releases {
		isInUse[release.Chart] = true
	}
	hidden, isMissed := c.newlyHidden(), false
	for _, release := range c.old.Job.Releases {
		if !c.isChecked[release.Key()] {
			continue
		}
		oldCharts[release.Key()], release.Change = release.Chart, model.Running
		if isGone := c.after[release.Key()] == ""; isGone && hidden != "" {
			isMissed = true
		} else if hidden == "" {
			c.decideRemoval(&release, isGone)
		}
		if release.IsReplaced {
			delete(oldCharts, release.Key())
		}
		// A chart that both sides share is loaded once.
		isShared := isInUse[release.Chart] && !c.hasChangedChart(release.Chart)
		if release.InBase = !isShared && !release.IsPlain() && job.Archives[release.Chart] == ""; release.InBase {
			release.Digest = digestWithSuffix(release.Digest, "base")
		}
		job.Base.Releases = append(job.Base.Releases, release)
	}
	if isMissed {
		c.now.leaveIncomplete("some of what %s deploys is no longer seen, and is taken to keep running: %s", c.revision.Name, hidden)
	}
	c.checkUnseenRemovals(hidden)
	lacking := c.lackingCharts()
	job.Releases = slices.Clone(job.Releases)
	for i := range job.Releases {
		release := &job.Releases[i]
		oldChart, wasRunning := oldCharts[release.Key()]
		switch reason := lacking[release.Key()]; {
		case !c.isChecked[release.Key()]:
			release.Change = model.Running
		case wasRunning:
			// If the change picks another chart, the line to edit is that of the release.
			release.IsForeign = release.IsForeign || oldChart != release.Chart && !c.hasChangedChart(release.Chart)
			asUpgrade(release, c.isRepeated || c.reportsOld() || !c.isChanged[release.Key()])
			// An object that it lacks may lie in the part that is hidden.
			release.Prunes = release.Prunes && (hidden == "" || !release.IsPlain())
			if !release.IsPlain() && job.Archives[release.Chart]+job.Archives[oldChart] == "" {
				c.requireBumped(c.now, release.Chart, oldChart)
			}
		case reason != "":
			// It is running, so its first install is over. Nothing is learnt of the upgrade from its own state.
			c.now.leaveIncomplete("the upgrade of release %q was not checked, since %s has it with %s", release.Name, c.revision.Name, reason)
			job.Base.Releases = append(job.Base.Releases, *release)
			job.Base.Releases[len(job.Base.Releases)-1].Change = model.Running
			asUpgrade(release, true)
		}
	}
}

// decideRemoval says whether the tool uninstalls a release of the base, and whether that is only due to a new name.
func (c *stackChange) decideRemoval(old *model.Release, isGone bool) {
	isDeleted, isOwnerGone := old.IsDeletedWith(func(id string) bool { return c.now.visibility.Owners[id] })
	if isGone && !isOwnerGone {
		// Its owner is left with other objects, or helmfile has it no longer.
		isDeleted = old.Deployer == model.Helm || old.Prunes
	}
	for _, now := range c.now.Job.Releases {
		if now.Key() == old.Key() && now.ReinstallsOtherChart {
			isDeleted = isDeleted || now.ChartName != old.ChartName && now.ChartName != "" && old.ChartName != ""
		}
		isDeleted = isDeleted || now.Key() == old.Key() && now.RecordNamespace != old.RecordNamespace
	}
	if !isDeleted {
		return
	}
	old.Change = model.Removed
	old.IsReplaced = !isGone || len(old.Owners) > 0 && slices.ContainsFunc(c.now.Job.Releases, func(now model.Release) bool {
		return c.before[now.Key()] == "" && takesPlaceOf(now, *old)
	})
}

// takesPlaceOf reports whether a new release has the chart of an old one, or some of its files of objects.
func takesPlaceOf(now, old model.Release) bool {
	if old.IsPlain() {
		return slices.ContainsFunc(now.Manifests, func(file model.File) bool {
			return slices.ContainsFunc(old.Manifests, func(other model.File) bool { return other.Path == file.Path })
		})
	}
	return now.Chart == old.Chart || now.ChartName == old.ChartName && old.ChartName != ""
}

// checkUnseenRemovals leaves the run incomplete for each release that is gone, and was never seen into.
func (c *stackChange) checkUnseenRemovals(hidden string) {
	for _, release := range c.old.Releases {
		if release.LacksChart && c.isChanged[release.Key] && c.after[release.Key] == "" && hidden == "" {
			c.now.leaveIncomplete("the removal of release %q was not checked, since %s has it with %s", release.Name, c.revision.Name, release.Reason)
		}
	}
}

// lackingCharts says, for each release of the base whose chart is not at hand, why not.
func (c *stackChange) lackingCharts() map[model.ReleaseKey]string {
	reasons := map[model.ReleaseKey]string{}
	for _, release := range c.old.Releases {
		if release.LacksChart {
			reasons[release.Key] = release.Reason
		}
	}
	return reasons
}

func asUpgrade(release *model.Release, isRepeated bool) {
	if release.Change = model.Upgraded; isRepeated {
		release.Change = model.Repeated
	}
	if release.UpgradeMethod != nil {
		release.Method = *release.UpgradeMethod
	}
	release.Digest = digestWithSuffix(release.Digest, "upgrade")
}

// digestWithSuffix returns the digest of a release that renders otherwise for some reason, if it had one.
func digestWithSuffix(digest, suffix string) string {
	if digest == "" {
		return ""
	}
	return digest + " " + suffix
}

// jobBefore returns the job that upgrades the same releases of the base to what they were.
func (c *stackChange) jobBefore() *model.Job {
	job := c.old.Job
	job.Revision, job.Releases = withPlainPaths(*c.revision), slices.Clone(job.Releases)
	job.Base = &model.Base{Revision: *job.Revision}
	job.Flaws = slices.DeleteFunc(slices.Clone(job.Flaws), func(flaw model.Flaw) bool { return !c.isRepeated && !c.isNamedIn(flaw) })
	for i := range job.Releases {
		release := &job.Releases[i]
		release.Change = model.Running
		if c.isChecked[release.Key()] {
			job.Base.Releases = append(job.Base.Releases, *release)
			asUpgrade(release, true)
		} else if !release.IsPlain() {
			release.HasTodaysChart = job.Archives[release.Chart] != "" || !c.hasChangedChart(release.Chart)
		}
	}
	return &job
}
