package target

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// oldStacks runs the search for stacks on the base, from the places that today's came from. A stack gets the name of
// the one that it has become, which is that with most of its releases if it has moved.
func (c *comparison) oldStacks(current []Target) ([]Target, error) {
	today := c.head.places
	wanted := places{folders: slices.DeleteFunc(slices.Clone(today.folders), func(folder string) bool { return !c.base.files.IsFolder(folder) })}
	var err error
	if len(c.head.request.Paths) == 0 {
		wanted.stacks = c.base.Config.Stacks
		if wanted.files, err = c.base.Config.ReadFiles(c.head.limits.FileSize); err != nil {
			return nil, err
		}
	}
	if len(wanted.files) == 0 {
		for _, file := range today.files {
			if old, existed := c.oldFile(file); existed {
				wanted.files = append(wanted.files, old)
			}
		}
	}
	olds, err := c.base.targets(wanted)
	olds = slices.DeleteFunc(olds, func(t Target) bool { return !t.Job.Stack })
	isNamed := func(among []Target, name string) bool {
		return slices.ContainsFunc(among, func(t Target) bool { return t.Job.Name == name })
	}
	for i, old := range olds {
		keys, most, name := contentsOf(old), 0, old.Job.Name
		for _, t := range current {
			if !t.Job.Stack || isNamed(current, old.Job.Name) || isNamed(olds, t.Job.Name) {
				continue
			}
			shared := 0
			for key := range contentsOf(t) {
				if keys[key] != "" {
					shared++
				}
			}
			// Clusters that have moved together share their releases, and are told apart by their names.
			if shared *= 2; shared > 0 && t.Job.ClusterName == old.Job.ClusterName {
				shared++
			}
			if shared > most {
				most, name = shared, t.Job.Name
			}
		}
		olds[i].Job.Name = name
	}
	return olds, err
}

// contentsOf returns a digest of each release of a stack, and of each group of its plain objects.
func contentsOf(t Target) map[model.ReleaseKey]string {
	contents := map[model.ReleaseKey]string{}
	for _, release := range t.Job.Releases {
		if release.IsPlain() {
			contents[release.Key()] += deployer.ContentOf(release, model.ChartRef{})
		}
	}
	for _, release := range t.Releases {
		contents[release.Key] += release.Content
	}
	return contents
}

// stackChange is one stack on both sides of a change.
type stackChange struct {
	*comparison
	now, old    *Target
	oldReleases map[model.ReleaseKey]Release
	// isChanged holds the releases that are new, differ or are gone.
	isChanged  map[model.ReleaseKey]bool
	isRepeated bool
}

func (c *stackChange) isChecked(key model.ReleaseKey) bool { return c.isRepeated || c.isChanged[key] }

// addOldStack leaves a stack to check only what the change does to it, or all if isRepeated is set. It reports whether
// there is anything to check.
func (c *comparison) addOldStack(t *Target, olds []Target, isAffected, isRepeated bool) bool {
	at := slices.IndexFunc(olds, func(old Target) bool { return old.Job.Name == t.Job.Name })
	// A stack of the config that upgrades its own releases is a script, and not the state of a cluster.
	if at < 0 || !t.Job.Concurrent && len(contentsOf(*t)) < len(t.Job.Releases) {
		c.changes.markReleases([]Target{*t})
		if at >= 0 && c.head.request.NewOnly {
			t.Before = new(olds[at].Job)
			t.Before.Revision = withPlainPaths(c.revision)
		}
		return isAffected
	}
	change := &stackChange{comparison: c, now: t, old: &olds[at], isRepeated: isRepeated}
	change.oldReleases, change.isChanged = map[model.ReleaseKey]Release{}, map[model.ReleaseKey]bool{}
	for _, release := range change.old.Releases {
		change.oldReleases[release.Key] = release
	}
	change.findChanged()
	change.narrowReport()
	change.addBase()
	change.checkNeeds()
	change.checkPins()
	if c.head.request.NewOnly {
		t.Before = change.jobBefore()
	}
	return isRepeated || len(change.isChanged)+len(t.Job.Flaws)+len(t.Skipped) > 0
}

func (c *stackChange) findChanged() {
	before, after := contentsOf(*c.old), contentsOf(*c.now)
	for _, side := range []map[model.ReleaseKey]string{before, after} {
		for key := range side {
			if before[key] != after[key] {
				c.isChanged[key] = true
			}
		}
	}
	for _, release := range c.now.Job.Releases {
		if c.hasChangedChart(c.now.Job, release.Chart) {
			c.isChanged[release.Key()] = true
		}
	}
	if slices.ContainsFunc(c.now.Job.Existing, func(r model.Release) bool { return c.changes.touchFiles(r.Manifests) || c.changes.affectChart(r.Chart) }) {
		c.isRepeated = true
	}
}

// hasChangedChart reports whether a file of a chart has changed, or one of a dependency that lies elsewhere.
func (c *stackChange) hasChangedChart(job model.Job, path string) bool {
	if path == "" || job.Archives[path] != "" {
		return false
	}
	dependencies, _ := c.head.resolver.Dependencies(path)
	return c.changes.affectChart(path) || slices.ContainsFunc(dependencies, func(d model.Dependency) bool { return !d.Cached && c.changes.affectChart(d.Path) })
}

// narrowReport keeps what is said of, and fetched for, the releases that are left alone out of the run.
func (c *stackChange) narrowReport() {
	t := c.now
	isOld := map[model.Skipped]bool{}
	for _, skipped := range c.old.Skipped {
		isOld[skipped] = !c.isRepeated
	}
	t.Wants = nil
	for i := range t.Releases {
		release := &t.Releases[i]
		release.Changed, release.IsLeftAlone = c.isChanged[release.Key], !c.isChecked(release.Key)
		for _, skipped := range release.Skipped {
			isOld[skipped] = release.IsLeftAlone
		}
	}
	t.Skipped = slices.DeleteFunc(slices.Clone(t.Skipped), func(skipped model.Skipped) bool { return isOld[skipped] })
	t.Job.Flaws = slices.DeleteFunc(slices.Clone(t.Job.Flaws), func(flaw model.Flaw) bool {
		return !c.isRepeated && !c.changes.touch(flaw.At.File) && slices.ContainsFunc(c.old.Job.Flaws, func(old model.Flaw) bool { return reflect.DeepEqual(old, flaw) })
	})
	for side, selector := range map[*Target]*Selector{t: c.head, c.old: c.base} {
		for _, release := range side.Releases {
			if release.Wanted != nil && c.isChecked(release.Key) {
				t.Wants = append(t.Wants, *release.Wanted)
			} else if release.Index >= 0 && c.isChecked(release.Key) {
				_, wanted := selector.resolver.Dependencies(side.Job.Releases[release.Index].Chart)
				t.Wants = append(t.Wants, wanted...)
			}
		}
	}
	slices.SortStableFunc(t.Wants, func(a, b model.ChartRef) int { return strings.Compare(a.String(), b.String()) })
}

// addBase says of each release what the change does to it, and adds the state from which that starts.
func (c *stackChange) addBase() {
	job, after := &c.now.Job, contentsOf(*c.now)
	job.Base, job.Archives = &model.Base{Revision: c.revision, Dependencies: c.old.Job.Dependencies}, maps.Collect(maps.All(job.Archives))
	maps.Copy(job.Archives, c.old.Job.Archives)
	oldCharts, isInUse := map[model.ReleaseKey]string{}, map[string]bool{}
	for _, release := range job.Releases {
		isInUse[release.Chart] = true
	}
	hidden, isMissed := c.newlyHidden(), false
	for _, release := range c.old.Job.Releases {
		if !c.isChecked(release.Key()) {
			continue
		}
		oldCharts[release.Key()], release.Change = release.Chart, model.Running
		if isGone := after[release.Key()] == ""; isGone && hidden == "" {
			release.Change = model.Removed
		} else if isGone {
			isMissed = true
		}
		// A chart that both sides share is loaded once.
		isShared := isInUse[release.Chart] && !c.hasChangedChart(*job, release.Chart)
		if release.InBase = !isShared && !release.IsPlain() && job.Archives[release.Chart] == ""; release.InBase {
			release.Digest = again(release.Digest, "base")
		}
		job.Base.Releases = append(job.Base.Releases, release)
	}
	if isMissed {
		c.now.leaveIncomplete("some of what %s deploys is no longer seen, and is taken to keep running: %s", c.revision.Name, hidden)
	}
	lacking := c.lackingCharts()
	job.Releases = slices.Clone(job.Releases)
	for i := range job.Releases {
		release := &job.Releases[i]
		oldChart, wasRunning := oldCharts[release.Key()]
		switch reason := lacking[release.Key()]; {
		case !c.isChecked(release.Key()):
			release.Change = model.Running
		case wasRunning:
			// If the change picks another chart, the line to edit is that of the release.
			release.IsForeign = release.IsForeign || oldChart != release.Chart && !c.hasChangedChart(*job, release.Chart)
			if asUpgrade(release, c.isRepeated); !release.IsPlain() && job.Archives[release.Chart]+job.Archives[oldChart] == "" {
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

// lackingCharts says, for each release of the base whose chart is not at hand, why not.
func (c *stackChange) lackingCharts() map[model.ReleaseKey]string {
	reasons := map[model.ReleaseKey]string{}
	for _, release := range c.old.Releases {
		if release.Index < 0 && release.Skipped[0].Code == model.SkipMissingChart {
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
	release.Digest = again(release.Digest, "upgrade")
}

// again returns the digest of a release that renders otherwise for some reason, if it had one.
func again(digest, reason string) string {
	if digest == "" {
		return ""
	}
	return digest + " " + reason
}

// jobBefore returns the job that upgrades the same releases of the base to what they were.
func (c *stackChange) jobBefore() *model.Job {
	job := c.old.Job
	job.Revision, job.Releases = withPlainPaths(c.revision), slices.Clone(job.Releases)
	job.Base = &model.Base{Revision: *job.Revision}
	job.Flaws = slices.DeleteFunc(slices.Clone(job.Flaws), func(flaw model.Flaw) bool { return !c.isRepeated && !c.changes.touch(flaw.At.File) })
	for i := range job.Releases {
		release := &job.Releases[i]
		if release.Change = model.Running; c.isChecked(release.Key()) {
			job.Base.Releases = append(job.Base.Releases, *release)
			asUpgrade(release, true)
		}
	}
	return &job
}
