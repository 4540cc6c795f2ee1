package target

import (
	"fmt"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// A source, a Secret or a project may be made by hand, so its absence from the repository says nothing. This file
// reports those that the base has, and that a change takes away from the objects which still need them.

// checkReferences reports what a change leaves the tool's own objects without.
func (c *stackChange) checkReferences() {
	before, now := c.old.visibility, c.now.visibility
	// A cluster that no longer deploys itself is set up from elsewhere, and gets its first source from there.
	if before.IsBootstrapped && !now.IsBootstrapped || c.newlyHidden() != "" || len(c.edited(c.now.feeds.all, c.old.feeds.all)) == 0 {
		return
	}
	for _, reference := range now.References {
		isReported := slices.ContainsFunc(c.now.Job.Flaws, func(flaw model.Flaw) bool {
			return flaw.Kind == model.FaultMissingDependency && flaw.At == reference.At && flaw.Subject == reference.Subject
		})
		if reference.IsDeclared || reference.MayBeMade || isReported {
			continue
		}
		at := slices.IndexFunc(before.References, func(old deployer.Reference) bool { return old.IsDeclared && old.Target == reference.Target })
		if at >= 0 {
			c.reportLostTarget(reference, before.References[at])
		} else if reference.IsProject && len(reference.OtherFiles) == 0 {
			c.reportUnknownProject(reference)
		}
	}
	c.checkPermissions()
}

// checkPermissions reports each repository in use that a change takes off the sourceRepos of a project.
func (c *stackChange) checkPermissions() {
	for _, permission := range c.now.visibility.Permissions {
		wasListed := slices.ContainsFunc(c.old.visibility.Permissions, func(old deployer.Permission) bool {
			return old.IsListed && old.Project == permission.Project && old.Repository == permission.Repository
		})
		switch {
		case permission.IsListed || !wasListed:
		case permission.IsOfDependency:
			// Argo CD still fetches such a dependency, and only withholds the repository's credentials.
			c.now.Skipped = append(c.now.Skipped, model.Skipped{Chart: permission.At.File, Code: model.SkipNotModelled, Reason: fmt.Sprintf(
				"%s: the sourceRepos of its project %q no longer allow %s, from which its chart has a dependency; that fails if the repository needs credentials",
				permission.Subject, permission.Project, permission.Repository)})
		default:
			c.addFlaw(model.Flaw{Kind: model.FaultForbiddenSource, At: permission.At, Subject: permission.Subject, Cause: permission.Repository, Names: []string{permission.Project}})
		}
	}
}

// reportLostTarget reports a reference whose target the base declares.
func (c *stackChange) reportLostTarget(reference, old deployer.Reference) {
	hasMoved := slices.ContainsFunc(reference.OtherFiles, func(file string) bool { return !slices.Contains(old.OtherFiles, file) })
	if hasMoved {
		return
	}
	if maker := c.changedChartBeside(reference.Target); maker != "" {
		c.leaveUndecided("%s needs the %s, which %s declares and the change takes away, unless the chart of release %q makes it now",
			reference.Subject, reference.Target, c.revision.Name, maker)
		return
	}
	holder := model.Release{Owners: old.TargetOwners}
	isDeleted, isOwnerGone := holder.IsDeletedWith(func(id string) bool { return c.now.visibility.Owners[id] })
	kind := model.FaultUndeclaredObject
	if isDeleted || !isOwnerGone && len(old.TargetOwners) > 0 && old.TargetOwners[len(old.TargetOwners)-1].Prunes {
		kind = model.FaultPrunedObject
	}
	c.addFlaw(model.Flaw{Kind: kind, At: reference.At, Subject: reference.Subject, Cause: reference.Target.String()})
}

// changedChartBeside names a new or changed release whose chart may render an object, since the search for releases
// has not looked at what it renders. One that is not deployed without the object cannot make it.
func (c *stackChange) changedChartBeside(target deployer.ObjectName) string {
	for _, release := range c.now.Releases {
		needsIt := slices.ContainsFunc(c.now.visibility.References, func(reference deployer.Reference) bool {
			return !reference.IsDeclared && reference.Target == target &&
				slices.ContainsFunc(release.Owners, func(owner model.Owner) bool { return owner.ID == reference.SubjectID })
		})
		if c.isChanged[release.Key] && !release.Declares && !needsIt {
			return release.Name
		}
	}
	return ""
}

// reportUnknownProject reports an Application that moves from a declared project to one that nothing declares. That is a
// finding only if the new name is a slip for the old one, since the project may be made elsewhere.
func (c *stackChange) reportUnknownProject(reference deployer.Reference) {
	olds := slices.DeleteFunc(slices.Clone(c.old.visibility.References), func(old deployer.Reference) bool { return !old.IsProject })
	at := slices.IndexFunc(olds, func(old deployer.Reference) bool {
		return old.Subject == reference.Subject && (old.IsDeclared || len(old.OtherFiles) > 0)
	})
	// A project that the base's Applications use too is known to exist.
	if at < 0 || slices.ContainsFunc(olds, func(old deployer.Reference) bool { return old.Target == reference.Target }) {
		return
	}
	name, oldName := reference.Target.Name, olds[at].Target.Name
	if model.Nearest(name, []string{oldName}) == "" {
		c.leaveUndecided("%s needs the %s, which nothing here declares; in %s it needs %s, which is declared", reference.Subject, reference.Target, c.revision.Name, oldName)
		return
	}
	c.addFlaw(model.Flaw{Kind: model.FaultMissingDependency, At: reference.At, Subject: reference.Subject, Cause: reference.Target.Kind, Names: []string{name, oldName}})
}

func (c *stackChange) addFlaw(flaw model.Flaw) {
	flaw.Tool = c.now.Tool
	c.now.Job.Flaws = append(c.now.Job.Flaws, flaw)
	c.now.Feeds = only(c.listed, c.now.Feeds, c.feedsOfFlaws([]model.Flaw{flaw}, slices.Concat(c.now.feeds.all, c.old.feeds.all)))
}

// leaveUndecided leaves the run incomplete for what the stack's changed files may do.
func (c *stackChange) leaveUndecided(format string, arguments ...any) {
	c.now.leaveIncomplete(format, arguments...)
	c.now.Feeds = only(c.listed, c.now.Feeds, c.now.feeds.all, c.old.feeds.all)
}
