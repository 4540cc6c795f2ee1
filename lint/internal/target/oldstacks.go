package target

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// searchBase finds the stacks of the base, unless they must be today's: that is so if the change only edits files
// which nothing has read.
func (c *comparison) searchBase(current []Target) {
	if c.base == nil {
		return
	}
	read := slices.Concat(c.differing.Among(c.head.found.Reads), c.settings, c.existing)
	for _, t := range current {
		if t.Job.Stack {
			read = slices.Concat(read, t.feeds.all, c.usedByCharts(t.Job.Releases...))
		}
	}
	for _, spot := range blindSpotsOf(c.head.found, current) {
		read = slices.Concat(read, spot.DeclaredIn, spot.Feeds)
	}
	c.isSearched = len(only(c.differing, read)) > 0
	for file := range c.differing {
		c.isSearched = c.isSearched || !c.head.files.Has(file) || !c.base.files.Has(file)
	}
	if c.isSearched {
		c.olds, c.searchFailure = c.oldStacks(current)
	}
}

// oldStacks runs the search for stacks on the base, from the places that today's came from. A stack gets the name of
// the one that it has become, which is that with most of its releases if it has moved.
func (c *comparison) oldStacks(current []Target) ([]Target, error) {
	today := c.head.places
	wanted := places{accounted: today.accounted}
	wanted.folders = slices.DeleteFunc(slices.Clone(today.folders), func(folder string) bool { return !c.base.files.IsFolder(folder) })
	var err error
	if !c.head.isNarrowed() {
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
