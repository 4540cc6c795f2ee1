package target

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// Targets returns what the run checks.
func (s *Selector) Targets(ctx context.Context) (targets []Target, err error) {
	if s.IsChange() {
		targets, err = s.changedTargets(ctx)
	} else if targets, err = s.Named(); err == nil {
		s.listUnusedValues(targets)
	}
	if err != nil {
		return nil, err
	}
	part := shard(targets, s.request.Shard, s.request.Shards)
	// The shard that checks a file says what has become of it.
	isTaken, isTakenHere := takenBy(targets), takenBy(part)
	s.Changes = slices.DeleteFunc(s.Changes, func(file ChangedFile) bool {
		return file.Status != model.NotChecked && isTaken[file.Path] && !isTakenHere[file.Path]
	})
	return part, s.checkUpgradeFrom(targets)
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

// allTargets returns all that the config lists, all that is below the root, and the charts that hold some files.
func (s *Selector) allTargets(files workspace.Changed) ([]Target, error) {
	found, err := s.finder.search(".")
	if err != nil {
		return nil, err
	}
	wanted := places{foundCharts: append(found, s.chartsAround(files)...), accounted: []string{"."}}
	// A config that lists files has said which releases there are.
	if len(s.Config.Files) == 0 && !isInChart(s.files, ".") {
		wanted.folders = []string{"."}
	}
	return s.listedTargets(wanted)
}

// isCheckedByDefault reports whether a run without paths checks a target.
func (s *Selector) isCheckedByDefault(target Target) bool {
	if isChart(target) {
		return !s.Config.ListsTargets() || s.entriesFor(target.Job.Name)[0].Path.Name != ""
	}
	return !s.Config.ListsTargets() || !target.IsFound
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
func (s *Selector) IsPartial() bool { return s.IsChange() || s.request.Shards > 1 }

// IsChange tells whether the run is limited to what some files affect.
func (s *Selector) IsChange() bool { return s.request.ChangedFiles || s.request.ChangedSince != "" }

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
