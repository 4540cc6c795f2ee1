package target

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// Targets returns what the run checks.
func (s *Selector) Targets(ctx context.Context) (targets []Target, err error) {
	var revision model.Revision
	switch {
	case s.request.ChangedFiles:
		targets, err = s.affectedTargets(newChanges(s.request.Paths, s.limits))
	case s.request.ChangedSince != "":
		if revision, err = workspace.FindRevision(ctx, s.request.ChangedSince); err == nil {
			targets, err = s.targetsSince(ctx, revision)
		}
	default:
		targets, err = s.Named()
	}
	if err != nil {
		return nil, err
	}
	if err := s.checkUpgradeFrom(targets); err != nil {
		return nil, err
	}
	targets = shard(targets, s.request.Shard, s.request.Shards)
	if s.request.ChangedSince != "" {
		return targets, s.addUpgrades(ctx, targets, revision)
	}
	return targets, nil
}

// addUpgrades has each chart that exists in a revision checked as an upgrade from there.
func (s *Selector) addUpgrades(ctx context.Context, targets []Target, revision model.Revision) error {
	earlier, err := workspace.At(ctx, revision)
	if err != nil {
		return err
	}
	defer earlier.Close()
	resolver := chart.NewResolver(earlier, s.Config.LocalCharts, s.Caches)
	for i := range targets {
		t := &targets[i]
		if path := s.files.Real(t.Job.Name); isChart(*t) && chart.IsAt(earlier, path) {
			var wanted []model.ChartRef
			t.Job.UpgradeFrom, t.Job.UpgradeRevision = path, &revision
			t.Job.UpgradeDependencies, wanted = resolver.Dependencies(path)
			t.Wants = append(t.Wants, wanted...)
		}
	}
	return nil
}

func isChart(target Target) bool {
	return !target.Job.Stack && len(target.Job.Releases) == 1 && target.Job.Releases[0].Chart != ""
}

func (s *Selector) checkUpgradeFrom(targets []Target) error {
	charts := map[string]bool{}
	for _, target := range targets {
		if isChart(target) {
			charts[target.Job.Name] = true
		}
	}
	if s.request.UpgradeFrom != "" && len(charts) > 1 {
		return fmt.Errorf("--upgrade-from takes the old version of one chart, but %d are checked", len(charts))
	}
	return nil
}

func (s *Selector) targetsSince(ctx context.Context, revision model.Revision) ([]Target, error) {
	files, err := workspace.ChangedSince(ctx, revision)
	if err != nil {
		return nil, err
	}
	changes := newChanges(files, s.limits)
	if len(s.request.Paths) == 0 {
		return s.affectedTargets(changes)
	}
	targets, err := s.Named()
	if err != nil || s.changesAll(changes) {
		return targets, err
	}
	changes.markReleases(targets)
	return slices.DeleteFunc(targets, func(target Target) bool { return !changes.affect(target) }), nil
}

// affectedTargets chooses from all that the config lists and all charts below the working folder.
func (s *Selector) affectedTargets(changes *changes) ([]Target, error) {
	found, err := s.finder.search(".")
	if err != nil {
		return nil, err
	}
	wanted := places{foundCharts: append(found, changes.charts(s.finder)...)}
	if !s.Config.ListsTargets() && !isInChart(s.files, ".") {
		wanted.folders = []string{"."}
	}
	targets, err := s.listedTargets(wanted)
	if err != nil {
		return nil, err
	}
	changes.markReleases(targets)
	changesAll := s.changesAll(changes)
	return slices.DeleteFunc(targets, func(target Target) bool {
		return (!changesAll || !s.isCheckedByDefault(target)) && !changes.affect(target)
	}), nil
}

// changesAll tells whether a file changed that bears on every finding.
func (s *Selector) changesAll(changes *changes) bool {
	paths := []string{s.Config.Path, s.BaselinePath()}
	for _, policy := range s.Config.Policies {
		paths = append(paths, policy.Name)
	}
	return changes.touch(paths...)
}

func (s *Selector) isCheckedByDefault(target Target) bool {
	return !s.Config.ListsTargets() || !isChart(target) || s.entriesFor(target.Job.Name)[0].Path.Name != ""
}

// shard deals the targets out in turn, and returns the part with the given number, counted from 1.
func shard(targets []Target, number, parts int) []Target {
	if parts == 0 {
		return targets
	}
	var part []Target
	elsewhere := map[string]bool{}
	for i, target := range targets {
		if i%parts == number-1 {
			part = append(part, target)
		} else {
			elsewhere[target.Job.Name] = true
		}
	}
	for i := range part {
		part[i].SharesName = elsewhere[part[i].Job.Name]
	}
	return part
}

// IsPartial tells whether the run is a part of a larger one, and so may have nothing to check.
func (s *Selector) IsPartial() bool {
	return s.request.ChangedFiles || s.request.ChangedSince != "" || s.request.Shards > 1
}

// IsWhole tells whether the run checks all that the config is about: what it lists, or else its whole folder.
func (s *Selector) IsWhole() bool {
	if s.IsPartial() {
		return false
	}
	if s.Config.ListsTargets() {
		return len(s.request.Paths) == 0
	}
	folder := s.files.Real(filepath.Dir(s.Config.Path))
	return slices.ContainsFunc(firstList(s.request.Paths, []string{"."}), func(path string) bool {
		return workspace.Contains(s.files.Real(path), folder)
	})
}
