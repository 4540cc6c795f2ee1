package cluster

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// LastRuns returns the last run of each release of Helm that the case checks, and that is there in the end.
func (s *State) LastRuns() []*timeline.Run {
	return slices.DeleteFunc(slices.Clone(s.Runs()), func(run *timeline.Run) bool {
		return run.Release.Deployer != model.Helm || run.Failed || run.Later != nil || run.IsRunning() || run.Release.Change == model.Removed
	})
}

// Try plays one more command from a run, such as [timeline.Timeline.Uninstall], and takes it back once look has seen
// the state that it leaves.
func (s *State) Try(play func(*timeline.Run) *timeline.Run, from *timeline.Run, look func(*timeline.Run)) {
	before := *s
	run := play(from)
	look(run)
	for _, d := range s.Deletions[len(before.Deletions):] {
		d.Item.DeletedAt, d.Item.DeletedFor = 0, ""
	}
	for _, collision := range s.Collisions[len(before.Collisions):] {
		collision.Existing.Next = nil
	}
	isOfRun := func(item *timeline.Item) bool { return item.Run == run }
	for _, item := range run.Items {
		if item.Previous != nil {
			item.Previous.Next = nil
		}
		s.versions[item.Key()] = slices.DeleteFunc(s.versions[item.Key()], isOfRun)
	}
	for _, item := range run.Items {
		// The run's items are the last of their kinds.
		if kind := s.byKind[item.Kind]; item.BuiltIn() {
			s.byKind[item.Kind] = kind[:len(kind)-1]
		}
	}
	*s = before
}
