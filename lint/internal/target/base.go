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
	head, base *Selector
	revision   model.Revision
	changes    *changes
	// renames holds the earlier path of each moved file.
	renames func() map[string]string
}

// targetsSince returns what a change reaches, each with its state before that.
func (s *Selector) targetsSince(ctx context.Context) (targets []Target, err error) {
	revision, err := s.files.FindRevision(ctx, s.request.ChangedSince)
	if err != nil {
		return nil, err
	}
	c := &comparison{head: s, revision: revision, changes: newChanges(s.files, revision.Changed, s.limits)}
	c.renames = sync.OnceValue(func() map[string]string { return workspace.Renames(ctx, revision) })
	if len(s.request.Paths) == 0 {
		targets, err = s.allTargets(c.changes)
	} else {
		targets, err = s.Named()
	}
	if err != nil {
		return nil, err
	}
	files, err := s.files.At(ctx, revision)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	c.base = s.selectorAt(files, revision)
	return c.narrow(targets), nil
}

// selectorAt returns a selector for the same request that reads a revision, with that one's config.
func (s *Selector) selectorAt(files workspace.Workspace, revision model.Revision) *Selector {
	base := *s
	base.files, base.finder.files, base.given = files, files, map[string]*model.File{}
	own, err := config.Load(files, s.request.Config)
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
	s := c.head
	changesAll := s.changesAll(c.changes)
	// A stack does not list a file that it no longer reads.
	hasDeletions := slices.ContainsFunc(c.revision.Changed, func(path string) bool { return !s.files.Has(path) })
	oldStacks := sync.OnceValues(func() ([]Target, error) { return c.oldStacks(all) })
	for _, t := range all {
		isRepeated := changesAll && (len(s.request.Paths) > 0 || s.isCheckedByDefault(t))
		isKept := isRepeated || c.changes.affect(t)
		switch {
		case t.Job.Stack && (isKept || hasDeletions):
			olds, failure := oldStacks()
			if failure != nil {
				t.leaveIncomplete("it was checked as a first install, since %s cannot be read: %v", c.revision.Name, failure)
			}
			isKept = c.addOldStack(&t, olds, isKept, isRepeated)
		case isKept && isChart(t):
			c.addOldChart(&t)
		case isKept:
			c.addOldManifests(&t)
		}
		if isKept {
			targets = append(targets, t)
		}
	}
	if slices.ContainsFunc(c.revision.Changed, c.mayDeclare) {
		olds, failure := oldStacks()
		if failure != nil && !slices.ContainsFunc(targets, func(t Target) bool { return t.Job.Stack }) {
			s.PassedOver = append(s.PassedOver, model.Skipped{
				Chart: c.revision.Name, Code: model.SkipUpgrade, Incomplete: true,
				Reason: "the releases that the change may remove were not checked, since its files cannot be read: " + failure.Error(),
			})
		}
		if !c.markUnreadable(olds) {
			targets = append(targets, c.removedStacks(all, olds)...)
		}
	}
	return targets
}

func (t *Target) leaveIncomplete(format string, arguments ...any) {
	t.Skipped = append(t.Skipped, model.Skipped{Chart: t.Job.Name, Code: model.SkipUpgrade, Reason: fmt.Sprintf(format, arguments...), Incomplete: true})
}

// oldFile returns a file as the base has it, also if it has moved since.
func (c *comparison) oldFile(file model.File) (old model.File, existed bool) {
	if file.Path == model.StdinName || !c.changes.touch(file.Path) {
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

// addOldManifests compares a file of manifests with its old self.
func (c *comparison) addOldManifests(t *Target) {
	old, existed := c.oldFile(t.Job.Releases[0].Manifests[0])
	before, err := c.base.manifestTarget(asYAML(old))
	if !existed || err != nil {
		return
	}
	if c.head.request.NewOnly {
		t.Before = &before.Job
	}
	// Whether it is applied over the old one is not known, so only the diff has both.
	if c.head.task == model.TaskDiff {
		t.Job.Base = &model.Base{Revision: c.revision, Releases: before.Job.Releases}
	}
}
