package run

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
	"github.com/chartguard/chartguard/lint/internal/triage"
)

// readBaseline returns nil if the run has none.
func readBaseline(selector *target.Selector, update bool) (*triage.Baseline, error) {
	path := selector.BaselinePath()
	if path == "" {
		if update {
			return nil, errors.New("there is no baseline to update: name one with --baseline or in the config")
		}
		return nil, nil
	}
	baseline := triage.NewBaseline(selector.Files(), path, selector.Config.Path)
	switch err := baseline.Read(); {
	case !errors.Is(err, fs.ErrNotExist):
		return baseline, err
	case update:
		return baseline, nil
	}
	return nil, fmt.Errorf("the baseline %s does not exist: --update-baseline writes it", path)
}

// describeRun says what a run looked at. kept holds the findings of each target that no ignore hides.
func describeRun(selector *target.Selector, targets []target.Target, results []model.Result, kept [][]model.Sourced) triage.Run {
	run := triage.Run{
		Flags: selector.FlagsDigest(), DisabledRules: selector.DisabledRules(), Whole: selector.IsWhole(), Listed: selector.Config.ListsTargets(),
	}
	for i, t := range targets {
		complete := results[i].Failure == "" && !results[i].Partial && len(t.Skipped) == 0 && !t.SharesName
		run.Targets = append(run.Targets, triage.CheckedTarget{Name: t.Job.Name, Path: t.Path, Complete: complete, Explored: t.Job.Explore, Findings: kept[i]})
	}
	return run
}
