package analyze

import (
	"maps"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// addLaterCommands tries on each release what may follow the steps: a rollback, an uninstall and a reinstall.
func (a *analyzer) addLaterCommands() {
	uninstallMayFail := a.uninstallMayFail()
	for _, last := range a.LastRuns() {
		if earlier := last.Earlier; earlier != nil && (last.Declared || earlier.HasRollbackHooks) {
			a.Try(a.Rollback, last, a.addRollback)
		}
		install := last.LastDeclared()
		a.addStoredAPI(install)
		a.addLossAfterFailure(install)
		leavesSomething := !install.Upgrade && (len(last.Redrawn) > 0 || a.hooksLeaveSomething(install))
		if !uninstallMayFail && !leavesSomething {
			continue
		}
		a.Try(a.Uninstall, last, func(uninstall *timeline.Run) {
			if a.addUninstall(uninstall); leavesSomething {
				collisions := len(a.Collisions)
				a.Try(a.Reinstall, install, func(reinstall *timeline.Run) { a.addReinstall(reinstall, collisions, last.Redrawn) })
			}
		})
	}
}

// addRollback adds what its hooks lack, and what the server does not let it take back.
func (a *analyzer) addRollback(run *timeline.Run) {
	for _, item := range run.Items {
		switch upgraded := item.Previous; {
		case item.IsHook() && item.Workload != nil:
			known := len(a.found.Needs)
			a.addHook(item)
			// The hook is the old version's, and what it lacks is due to the upgrade.
			for i := known; run.Earlier.Declared && i < len(a.found.Needs); i++ {
				a.found.Needs[i].Object = run.Earlier.Mention(item).Ref()
			}
		case upgraded != nil && upgraded.Run.Declared && upgraded.Object != item.Object:
			if a.isUpdateRefused(upgraded) {
				continue
			}
			changes, _ := a.refusedUpdate(item, upgraded)
			for _, change := range changes {
				change.Object = upgraded.Ref()
				a.found.Irreversible = append(a.found.Irreversible, change)
			}
		}
	}
}

// isUpdateRefused reports whether the server has been found to refuse a change to an item.
func (a *analyzer) isUpdateRefused(item *timeline.Item) bool {
	return slices.ContainsFunc(a.found.Changes, func(c facts.Change) bool { return c.Object == item.Ref() })
}

// addHook adds what keeps the pod of a hook from running.
func (a *analyzer) addHook(hook *timeline.Item) {
	a.addPod(hook)
	a.addUnstartable(hook)
	a.addNeeds(hook)
}

// hooksLeaveSomething is a quick test for an install whose hooks, or what their scripts make, can stand in the way of another.
func (a *analyzer) hooksLeaveSomething(install *timeline.Run) bool {
	return slices.ContainsFunc(install.Items, func(item *timeline.Item) bool {
		return item.IsHook() && (!item.HasDeletePolicy(manifest.BeforeCreation) && !item.HasDeletePolicy(manifest.OnSuccess) || a.Creates(item))
	})
}

// addReinstall adds what an install meets of an earlier one. The state had some collisions before it.
func (a *analyzer) addReinstall(run *timeline.Run, collisions int, redrawn []timeline.File) {
	for _, collision := range a.Collisions[collisions:] {
		// What an upgrade meets too has been said of that.
		if collision.Existing.Run != run && collision.Existing.Run.Declared && collision.Item.IsHook() {
			a.addCollision(collision)
		}
	}
	known := len(a.found.Needs)
	for _, item := range run.Items {
		if item.IsHook() && item.Workload != nil {
			a.addNeeds(item)
		}
	}
	a.found.Needs = append(a.found.Needs[:known], slices.DeleteFunc(a.found.Needs[known:], func(need facts.Need) bool { return need.State != needExists })...)
	for _, again := range run.NewItems(redrawn, timeline.PhaseRegular, func(o *manifest.Object) bool { return o.Is("Secret") }) {
		a.addRedrawnSecret(run, again)
	}
}

// addRedrawnSecret adds the values that a reinstall draws anew, while a volume that the uninstall has left keeps the old.
func (a *analyzer) addRedrawnSecret(run *timeline.Run, again *timeline.Item) {
	secret := a.LiveAt(again.Key(), run.End)
	isFound := a.LiveAt(again.Key(), run.Begin) != nil && again.File.LooksUp
	if secret == nil || secret.Run != run || isFound {
		return
	}
	hasVolumeLeft := func(item *timeline.Item) bool {
		return len(item.Workload.ClaimTemplates) > 0 && item.Get("spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted").Text() != "Delete" ||
			slices.ContainsFunc(item.Workload.References, func(r manifest.Reference) bool {
				return r.Kind == claimKind && a.LiveAt(timeline.BuiltInKey(claimKind, item.Namespace, r.Name), run.Begin) != nil
			})
	}
	for _, key := range slices.Sorted(maps.Keys(secret.Data())) {
		entry := secret.Data()[key]
		isSaid := slices.ContainsFunc(a.found.ChangedSecrets, func(c facts.ChangedSecret) bool { return c.Object.Name == secret.Name && c.Key == key })
		if drawn := again.Data()[key].Text; drawn != "" && drawn != entry.Text && !isSaid {
			a.found.ChangedSecrets = append(a.found.ChangedSecrets, facts.ChangedSecret{
				Object: secret.Ref(), Step: run.Info, Path: entry.Field.Path, Key: key, Change: "random", Keepers: keepersOf(secret, key, hasVolumeLeft),
			})
		}
	}
}

// addFailedHook adds a hook that Helm leaves in place if it fails, and that the next attempt creates under the same name.
func (a *analyzer) addFailedHook(item *timeline.Item) {
	if !item.IsHook() || !item.Run.Declared || item.Run.Release.Deployer != model.Helm || !item.Is("Job") && !item.Is("Pod") || item.Name == "" ||
		!item.HasDeletePolicy(manifest.OnSuccess) || item.HasDeletePolicy(manifest.BeforeCreation) || item.HasDeletePolicy(manifest.OnFailure) ||
		item.Get("spec", "ttlSecondsAfterFinished").Set() {
		return
	}
	// The revision, the time or a random word in its name gives each attempt a hook of its own.
	if item.File.Varies && len(a.Versions(item.Key())) < 2 {
		return
	}
	a.found.FailedHooks = append(a.found.FailedHooks, facts.FailedHook{Object: item.Ref(), Step: item.Run.Info})
}

// addStoredAPI adds an object of an upgrade whose last revision has a removed apiVersion. Helm reads that manifest too.
func (a *analyzer) addStoredAPI(upgrade *timeline.Run) {
	if upgrade.Earlier == nil {
		return
	}
	for _, item := range upgrade.Items {
		if old := item.Previous; old != nil && old.Phase == timeline.PhaseRegular && old.APIVersion != item.APIVersion && old.BuiltIn() {
			if unserved := a.unserved(old); unserved.Reason == "removed" {
				unserved.Object, unserved.Step, unserved.APIVersion, unserved.Reason = item.Ref(), upgrade.Info, old.APIVersion, "stored"
				a.found.Unserved = append(a.found.Unserved, unserved)
				return
			}
		}
	}
}

// addLossAfterFailure adds the claims that a tool deletes when it answers a refused upgrade with an uninstall.
func (a *analyzer) addLossAfterFailure(upgrade *timeline.Run) {
	if !upgrade.Release.ReinstallsOnFailure || !slices.ContainsFunc(upgrade.Items, a.isUpdateRefused) {
		return
	}
	for _, claim := range upgrade.OfKind(claimKind) {
		if claim.Previous != nil && !claim.HasKeepPolicy() {
			a.found.Deletions = append(a.found.Deletions, facts.Deletion{Object: claim.Ref(), Step: upgrade.Info, Deleted: claim.Ref(), Cause: "failure", Retained: a.isRetained(claim)})
		}
	}
}
