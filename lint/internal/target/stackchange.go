package target

import (
	"reflect"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// narrowStack leaves a stack to check only what the change does to it. It reports whether there is anything to check.
// If the target has feeds already, those bear on all of its releases.
func (c *comparison) narrowStack(t *Target) bool {
	isRepeated := len(t.Feeds) > 0
	at := slices.IndexFunc(c.olds, func(old Target) bool { return old.Job.Name == t.Job.Name })
	if at < 0 {
		isNew := c.base == nil || c.isSearched
		isKept := c.checkWhole(t, t.feeds, isNew) || c.isSearched && c.searchFailure == nil && !c.head.request.ChangedFiles
		t.Job.IsNew = isNew
		if c.searchFailure != nil {
			t.leaveIncomplete("it was checked as a first install, since %s cannot be read: %v", c.revision.Name, c.searchFailure)
		}
		return isKept && (isNew || c.reportsOld())
	}
	old := &c.olds[at]
	// A stack of the config that upgrades its own releases is a script, and not the state of a cluster.
	if !t.Job.Concurrent && len(contentsOf(*t)) < len(t.Job.Releases) {
		t.Before = new(old.Job)
		t.Before.Revision = withPlainPaths(*c.revision)
		return c.checkWhole(t, t.feeds.with(old.feeds), true)
	}
	change := &stackChange{comparison: c, now: t, old: old, isRepeated: isRepeated, feeds: c.feedsByRelease(t, old)}
	change.findChanged()
	if c.reportsOld() && len(change.isChanged)+len(c.edited(t.feeds.all, old.feeds.all)) == 0 {
		return c.checkWhole(t, t.feeds, false)
	}
	change.narrowReport()
	change.addBase()
	change.checkNeeds()
	change.checkReferences()
	change.checkVersions()
	change.checkPins()
	t.Before = change.jobBefore()
	return isRepeated || len(change.isChecked)+len(t.Job.Flaws)+len(t.Skipped) > 0
}

// checkWhole has a stack checked as a first install, and reports whether a listed file has a part in it. If mayDiffer
// is set, the releases that are made from an edited file count as changed.
func (c *comparison) checkWhole(t *Target, feeds stackFeeds, mayDiffer bool) bool {
	byRelease := c.feedsByRelease(&Target{Job: t.Job, Releases: t.Releases, feeds: feeds})
	isReached := len(only(c.listed, t.Feeds, feeds.all)) > 0
	for i := range t.Releases {
		release := &t.Releases[i]
		release.Feeds = only(c.listed, byRelease[release.Key])
		release.Changed = mayDiffer && len(c.edited(release.Feeds)) > 0
		isReached = isReached || len(release.Feeds) > 0
	}
	for _, release := range t.Job.Releases {
		if release.IsPlain() {
			t.Feeds = only(c.listed, t.Feeds, byRelease[release.Key()])
		}
	}
	t.Feeds = only(c.listed, t.Feeds, c.feedsOfFlaws(t.Job.Flaws, feeds.all))
	return isReached
}

// feedsByRelease returns the changed files that each release is made from, its chart's too, in any of some stacks.
func (c *comparison) feedsByRelease(sides ...*Target) map[model.ReleaseKey][]string {
	feeds := map[model.ReleaseKey][]string{}
	for _, side := range sides {
		for key, files := range side.feeds.byRelease {
			feeds[key] = append(feeds[key], files...)
		}
		for _, release := range side.Job.Releases {
			feeds[release.Key()] = append(feeds[release.Key()], c.usedByCharts(release)...)
		}
		for _, release := range side.Releases {
			feeds[release.Key] = append(feeds[release.Key], release.UnreadFeeds...)
		}
	}
	return feeds
}

// feedsOfFlaws returns the file of each flaw or, where that is unchanged, all that the stack is made from.
func (c *comparison) feedsOfFlaws(flaws []model.Flaw, all []string) (files []string) {
	for _, flaw := range flaws {
		own := c.all.Among(c.head.files.ReadsOf(flaw.At.File))
		if len(own) == 0 && !c.reportsOld() {
			own = all
		}
		files = append(files, own...)
	}
	return files
}

// stackChange is one stack on both sides of a change.
type stackChange struct {
	*comparison
	now, old *Target
	feeds    map[model.ReleaseKey][]string
	// before and after hold the [contentsOf] each side.
	before, after map[model.ReleaseKey]string
	// isChanged holds the releases that are new, differ or are gone. isChecked holds those too that are checked again.
	isChanged, isChecked map[model.ReleaseKey]bool
	// isRepeated is set if all are checked again.
	isRepeated bool
}

func (c *stackChange) findChanged() {
	c.isChanged, c.isChecked = map[model.ReleaseKey]bool{}, map[model.ReleaseKey]bool{}
	c.before, c.after = contentsOf(*c.old), contentsOf(*c.now)
	differs := map[model.ReleaseKey]bool{}
	for _, side := range []map[model.ReleaseKey]string{c.before, c.after} {
		for key := range side {
			differs[key] = c.before[key] != c.after[key] || c.old.visibility.Pins[key] != c.now.visibility.Pins[key]
		}
	}
	for _, release := range c.now.Job.Releases {
		differs[release.Key()] = differs[release.Key()] || c.hasChangedChart(release.Chart)
	}
	for _, release := range c.old.Job.Releases {
		// The tool uninstalls it with an owner, though another declares it again.
		isDeleted, _ := release.IsDeletedWith(func(id string) bool { return c.now.visibility.Owners[id] })
		differs[release.Key()] = differs[release.Key()] || isDeleted
	}
	for _, release := range slices.Concat(c.now.Releases, c.old.Releases) {
		differs[release.Key] = differs[release.Key] || len(only(c.differing, release.UnreadFeeds)) > 0
	}
	for key, isDifferent := range differs {
		listed := only(c.listed, c.feeds[key])
		// A release that differs for no known file is checked too. Only a file that was not named excuses it.
		if isDifferent && (len(listed) > 0 || len(only(c.differing, c.feeds[key])) == 0) {
			c.isChanged[key] = true
		}
		if c.isChanged[key] || c.isRepeated || c.reportsOld() && len(listed) > 0 || len(only(c.newComments, listed)) > 0 {
			c.isChecked[key] = true
		}
	}
}

// hasChangedChart reports whether a file of a chart has changed, or one of a dependency that lies elsewhere.
func (c *comparison) hasChangedChart(path string) bool {
	return len(only(c.differing, c.feedsOfChart(chartUse{path: path}).used)) > 0
}

// isNamedIn reports whether a flaw lies in a listed file.
func (c *comparison) isNamedIn(flaw model.Flaw) bool {
	return len(c.listed.Among(c.head.files.ReadsOf(flaw.At.File))) > 0
}

// narrowReport keeps what is said of the releases that are left alone out of the run.
func (c *stackChange) narrowReport() {
	t := c.now
	isOld := map[model.Skipped]bool{}
	for _, skipped := range c.old.Skipped {
		isOld[skipped] = !c.isRepeated && c.old.visibility.Unmodelled[skipped.Reason] == t.visibility.Unmodelled[skipped.Reason]
	}
	isListed := map[model.ReleaseKey]bool{}
	for i := range t.Releases {
		release := &t.Releases[i]
		release.Changed, release.IsLeftAlone = c.isChanged[release.Key], !c.isChecked[release.Key]
		release.Feeds, isListed[release.Key] = only(c.listed, c.feeds[release.Key]), true
		for _, skipped := range release.Skipped {
			isOld[skipped] = release.IsLeftAlone
		}
	}
	t.Skipped = slices.DeleteFunc(slices.Clone(t.Skipped), func(skipped model.Skipped) bool { return isOld[skipped] })
	t.Job.Flaws = slices.DeleteFunc(slices.Clone(t.Job.Flaws), func(flaw model.Flaw) bool {
		return !c.isRepeated && !c.isNamedIn(flaw) && slices.ContainsFunc(c.old.Job.Flaws, func(old model.Flaw) bool { return reflect.DeepEqual(old, flaw) })
	})
	t.Feeds = only(c.listed, t.Feeds, c.feedsOfFlaws(t.Job.Flaws, slices.Concat(t.feeds.all, c.old.feeds.all)))
	for key := range c.isChecked {
		if !isListed[key] {
			t.Feeds = only(c.listed, t.Feeds, c.feeds[key])
		}
	}
	// The target wants today's charts of all its releases, since those that are left alone may define what the others need.
	for _, release := range c.old.Releases {
		if release.Wanted != nil && c.isChecked[release.Key] {
			t.Wants = append(t.Wants, *release.Wanted)
		} else if release.Index >= 0 && c.isChecked[release.Key] {
			_, wanted := c.base.resolver.Dependencies(c.old.Job.Releases[release.Index].Chart)
			t.Wants = append(t.Wants, wanted...)
		}
	}
}
