package run

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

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
		// A change looks at a part of a stack, and not at the races of its first install.
		isPart := t.Job.Stack && t.Job.Base != nil
		hasGaps := slices.ContainsFunc(t.Skipped, func(line model.Skipped) bool { return line.Code != model.SkipStandIn })
		run.Targets = append(run.Targets, triage.CheckedTarget{
			Name: t.Job.Name, Path: t.Path, Root: t.Root, Variant: t.Variant, ValuesFiles: selector.ValuesFiles(), Explored: t.Job.Explore, Findings: kept[i],
			Complete: results[i].Failure == "" && !results[i].Partial && !hasGaps && !t.SharesName && !isPart,
		})
	}
	return run
}
