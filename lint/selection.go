package lint

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/disk"
	"github.com/chartguard/chartguard/lint/internal/source"
)

// selectTargets returns what this run checks. revision is nil unless the request has ChangedSince.
func (s *settings) selectTargets(ctx context.Context, revision *source.Revision) (targets []source.Target, err error) {
	switch {
	case s.request.ChangedFiles:
		targets, err = s.affectedTargets(source.NewChanges(s.request.Paths, s.limits))
	case revision != nil:
		targets, err = s.targetsSince(ctx, revision)
	default:
		targets, err = s.namedTargets()
	}
	if err != nil {
		return nil, err
	}
	if err := s.checkUpgradeFrom(targets); err != nil {
		return nil, err
	}
	targets = shard(targets, s.request.Shard, s.request.Shards)
	for i, target := range targets {
		if revision == nil || !isChart(target) {
			continue
		}
		old, err := revision.Export(ctx, target.Job.Name)
		if err != nil {
			return nil, err
		}
		if old != "" {
			targets[i].Job.UpgradeFrom, targets[i].Job.UpgradeImplied = old, true
		}
	}
	return targets, nil
}

func isChart(target source.Target) bool {
	return !target.Job.Stack && len(target.Job.Releases) == 1 && target.Job.Releases[0].Chart != ""
}

func (s *settings) checkUpgradeFrom(targets []source.Target) error {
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

func (s *settings) targetsSince(ctx context.Context, revision *source.Revision) ([]source.Target, error) {
	files, err := revision.Changed(ctx)
	if err != nil {
		return nil, err
	}
	changes := source.NewChanges(files, s.limits)
	if len(s.request.Paths) == 0 {
		return s.affectedTargets(changes)
	}
	targets, err := s.namedTargets()
	if err != nil || s.changesAll(changes) {
		return targets, err
	}
	return slices.DeleteFunc(targets, func(target source.Target) bool { return !changes.Affect(target) }), nil
}

// affectedTargets chooses from all that the config lists and all charts below the working folder.
func (s *settings) affectedTargets(changes *source.Changes) ([]source.Target, error) {
	found, err := s.finder.Search(".")
	if err != nil {
		return nil, err
	}
	targets, err := s.listedTargets(append(found, changes.Charts(s.finder)...))
	if err != nil {
		return nil, err
	}
	changesAll := s.changesAll(changes)
	return slices.DeleteFunc(targets, func(target source.Target) bool {
		return (!changesAll || !s.isCheckedByDefault(target)) && !changes.Affect(target)
	}), nil
}

// changesAll tells whether a file changed that bears on every finding.
func (s *settings) changesAll(changes *source.Changes) bool {
	paths := []string{s.config.Path, s.baselinePath()}
	for _, policy := range s.config.Policies {
		paths = append(paths, policy.Name)
	}
	return changes.Touch(paths...)
}

func (s *settings) isCheckedByDefault(target source.Target) bool {
	return !s.config.ListsTargets() || !isChart(target) || s.entriesFor(target.Job.Name)[0].Path.Name != ""
}

// shard deals the targets out in turn, and returns the part with the given number, counted from 1.
func shard(targets []source.Target, number, parts int) []source.Target {
	if parts == 0 {
		return targets
	}
	var part []source.Target
	for i, target := range targets {
		if i%parts == number-1 {
			part = append(part, target)
		}
	}
	return part
}

// isPartial tells whether the run is a part of a larger one, and so may have nothing to check.
func (s *settings) isPartial() bool {
	return s.request.ChangedFiles || s.request.ChangedSince != "" || s.request.Shards > 1
}

// isWhole tells whether the run checks all that the config is about: what it lists, or else its whole folder.
func (s *settings) isWhole() bool {
	if s.isPartial() {
		return false
	}
	if s.config.ListsTargets() {
		return len(s.request.Paths) == 0
	}
	folder := disk.Real(filepath.Dir(s.config.Path))
	return slices.ContainsFunc(firstList(s.request.Paths, []string{"."}), func(path string) bool {
		return disk.Contains(disk.Real(path), folder)
	})
}
