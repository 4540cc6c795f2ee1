package target

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// Targets returns what the run checks.
func (s *Selector) Targets(ctx context.Context) (targets []Target, err error) {
	switch {
	case s.request.ChangedFiles:
		targets, err = s.affectedTargets(newChanges(s.files, s.request.Paths, s.limits))
	case s.request.ChangedSince != "":
		targets, err = s.targetsSince(ctx)
	default:
		targets, err = s.Named()
	}
	if err != nil {
		return nil, err
	}
	return shard(targets, s.request.Shard, s.request.Shards), s.checkUpgradeFrom(targets)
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

// affectedTargets chooses what some changed files affect.
func (s *Selector) affectedTargets(changes *changes) ([]Target, error) {
	targets, err := s.allTargets(changes)
	changes.markReleases(targets)
	changesAll := s.changesAll(changes)
	return slices.DeleteFunc(targets, func(target Target) bool {
		return (!changesAll || !s.isCheckedByDefault(target)) && !changes.affect(target)
	}), err
}

// allTargets returns all that the config lists and all that is below the working folder.
func (s *Selector) allTargets(changes *changes) ([]Target, error) {
	found, err := s.finder.search(".")
	if err != nil {
		return nil, err
	}
	wanted := places{foundCharts: append(found, changes.charts(s.finder)...)}
	if !s.Config.ListsTargets() && !isInChart(s.files, ".") {
		wanted.folders = []string{"."}
	}
	return s.listedTargets(wanted)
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
