package target

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/config"
	"github.com/chartguard/chartguard/lint/internal/discover"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// comparison has both sides of a change.
type comparison struct {
	*change
	// base is nil if the change has no revision.
	head, base *Selector
	// renames holds the earlier path of each moved file.
	renames    func() map[string]string
	chartFeeds map[chartUse]chartFeeds
	// olds are the stacks of the base, if isSearched is set. Otherwise they are today's. searchFailure says why not all are known.
	olds          []Target
	isSearched    bool
	searchFailure error
	// settings are the listed files that bear on every finding, and existing those that say what the cluster has already.
	settings, existing []string
	// newComments holds the files whose ignore comments differ from the base's.
	newComments workspace.Changed
	ledger      ledger
}

// changedTargets returns what a change reaches, each with its state before that. It accounts for the change's other files.
func (s *Selector) changedTargets(ctx context.Context) (targets []Target, err error) {
	found, err := s.findChange(ctx)
	if err != nil {
		return nil, err
	}
	c := &comparison{change: found, head: s, chartFeeds: map[chartUse]chartFeeds{}, ledger: ledger{}, newComments: workspace.Changed{}}
	s.changed = found.all
	if s.isNarrowed() {
		targets, err = s.Named()
	} else {
		targets, err = s.allTargets(found.listed)
	}
	if err != nil {
		return nil, err
	}
	if c.revision != nil {
		files, err := s.files.At(ctx, *c.revision)
		if err != nil {
			return nil, err
		}
		defer files.Close()
		c.renames = sync.OnceValue(func() map[string]string { return workspace.Renames(ctx, *c.revision) })
		c.base = s.selectorAt(files.Recorded(), *c.revision)
		c.compareSettings()
	}
	c.settings = only(c.listed, c.all.Among(s.files.ReadsOf(s.settingsFiles()...)))
	c.existing = only(c.listed, c.all.Among(s.existingReads), c.usedByCharts(s.common.Existing...))
	c.searchBase(targets)
	c.compareBlindSpots(targets)
	kept := c.narrow(targets)
	s.Changes = c.account(kept)
	return kept, nil
}

// isNarrowed reports whether the request's paths limit a change to some part of the repository.
func (s *Selector) isNarrowed() bool { return !s.request.ChangedFiles && len(s.request.Paths) > 0 }

// reportsOld reports whether the run checks all that the listed files have a part in, and not only what they change.
func (c *comparison) reportsOld() bool { return c.head.request.ChangedFiles && !c.head.request.NewOnly }

// selectorAt returns a selector for the same request that reads a revision, with that one's config.
func (s *Selector) selectorAt(files workspace.Workspace, revision model.Revision) *Selector {
	base := *s
	base.files, base.finder.files, base.given = files, files, map[string]*model.File{}
	own, err := config.Load(files, s.request.Config)
	base.configFailure, base.found = err, discover.Found{}
	if err != nil {
		// Nobody has run with a config that does not load, so today's stands in for it.
		own = new(*s.Config)
	}
	// The change may name a copy of the version that it replaces.
	copies := map[string]string{}
	maps.Copy(copies, s.Config.LocalCharts)
	maps.DeleteFunc(copies, func(_, path string) bool { return !files.Has(path) })
	maps.Copy(copies, own.LocalCharts)
	base.Config, own.LocalCharts, base.finder.exclude = own, copies, excluded(own)
	base.resolver = chart.NewResolver(files, base.Config.LocalCharts, s.Caches)
	base.Discover = func(request discover.Request) discover.Found {
		request.Revision = withPlainPaths(revision)
		return s.Discover(request)
	}
	return &base
}

// withPlainPaths returns a revision whose files are reported as if they were on disk, so that both sides compare.
func withPlainPaths(revision model.Revision) *model.Revision {
	revision.Name = ""
	return &revision
}

// narrow drops the targets that the change does not reach, and gives the others their base.
func (c *comparison) narrow(all []Target) (targets []Target) {
	for _, t := range all {
		t.Feeds = c.existing
		if c.head.isNarrowed() || c.head.isCheckedByDefault(t) {
			t.Feeds = slices.Concat(c.existing, c.settings)
		}
		narrow := c.narrowManifests
		if t.Job.Stack {
			narrow = c.narrowStack
		} else if isChart(t) {
			narrow = c.narrowChart
		}
		if !narrow(&t) {
			continue
		}
		if t.Before != nil {
			// What only today's version of Kubernetes refuses is new.
			t.Before.KubeVersion = c.base.kubeVersion()
		}
		targets = append(targets, t)
	}
	return append(targets, c.removedStacks(all)...)
}

func (t *Target) leaveIncomplete(format string, arguments ...any) {
	t.Skipped = append(t.Skipped, model.Skipped{Chart: t.Job.Name, Code: model.SkipUpgrade, Reason: fmt.Sprintf(format, arguments...), Incomplete: true})
}

// differs reports whether reading a path gives something else in the base.
func (c *comparison) differs(path string) bool {
	return len(c.differing.Among(c.head.files.ReadsOf(path))) > 0
}

// oldFile returns a file as the base has it, also if it has moved since.
func (c *comparison) oldFile(file model.File) (old model.File, existed bool) {
	if file.Path == model.StdinName || !c.differs(file.Path) {
		return file, true
	}
	if !c.base.files.Has(file.Path) {
		if earlier := c.renames()[c.head.files.RealParent(file.Path)]; earlier != "" {
			file.Path = c.head.files.Display(earlier)
		}
	}
	data, err := c.base.files.ReadRegular(file.Path, c.head.limits.FileSize)
	return model.File{Path: file.Path, Data: data}, err == nil
}

// narrowManifests reports whether the change reaches a file of manifests, and compares that with its old self.
func (c *comparison) narrowManifests(t *Target) bool {
	if t.Feeds = only(c.listed, t.Feeds, t.feeds.all); len(t.Feeds) == 0 || c.base == nil {
		return len(t.Feeds) > 0
	}
	old, existed := c.oldFile(t.Job.Releases[0].Manifests[0])
	before, err := c.base.manifestTarget(asYAML(old))
	if !existed || err != nil {
		return true
	}
	t.Before = &before.Job
	// Whether it is applied over the old one is not known, so only the diff has both.
	if c.head.task == model.TaskDiff {
		t.Job.Base = &model.Base{Revision: *c.revision, Releases: before.Job.Releases}
	}
	return true
}
