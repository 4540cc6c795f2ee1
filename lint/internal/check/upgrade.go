package check

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// previousRelease returns a release with the chart that the job's upgrade starts from.
func (l *loader) previousRelease(own evaluate.Release) (previous evaluate.Release, err error) {
	previous = own
	previous.Chart, previous.InBase = l.job.UpgradeFrom, l.job.Base != nil
	if previous.InBase {
		// The base's ignore comments cannot be edited, so none of them may be reported as unused.
		l = l.quiet()
	}
	if previous.Loaded, err = l.load(previous.Release); previous.Loaded.Chart != nil {
		previous.Chart = previous.Loaded.Path
	}
	return previous, err
}

// upgradeCases returns an upgrade for each set of values that existing users have. In a change those are the base's:
// a declared set moves on with the change, and a ci/ file stands for users, who keep theirs.
func (l *loader) upgradeCases(previous, own evaluate.Release, sets []model.ValueSet) (cases []*evaluate.Case, err error) {
	oldSets, wasDeclared := sets, len(l.job.ValueSets) > 0
	if base := l.job.Base; base != nil && previous.Loaded.Fault == nil {
		oldSets, wasDeclared = valueSets(base.ValueSets, previous.Loaded.CIValues), len(base.ValueSets) > 0
	}
	for i, old := range oldSets {
		set := old
		if at := slices.IndexFunc(sets, func(s model.ValueSet) bool { return s.Name == old.Name }); at >= 0 && (wasDeclared || haveSameFiles(old, sets[at])) {
			set = sets[at]
		}
		if previous.Overrides, err = values.New(old.Values); err != nil {
			return nil, err
		}
		if own.Overrides, err = values.New(set.Values); err != nil {
			return nil, err
		}
		previous.TakesPlaceholders = !wasDeclared && i == 0
		// A placeholder would stand in for the very default that reused values lack.
		own.TakesPlaceholders = previous.TakesPlaceholders && own.Reuse != model.ReusesAll
		cases = append(cases, &evaluate.Case{ValueSet: set.Name, Releases: []evaluate.Release{previous, own}, Installed: 1})
	}
	return cases, nil
}

func haveSameFiles(a, b model.ValueSet) bool {
	return slices.EqualFunc(a.Values.Files, b.Values.Files, func(x, y model.File) bool { return bytes.Equal(x.Data, y.Data) })
}

// isNewMajor reports whether a release's chart says by its version that it may break upgrades. Before 1.0.0 a new
// minor version says so.
func isNewMajor(release *evaluate.Release) bool {
	if release.Replaces == nil || release.Loaded.Chart == nil {
		return false
	}
	from, err := semver.NewVersion(release.Replaces.Describe().Version)
	to, otherErr := semver.NewVersion(release.Loaded.Describe().Version)
	return err == nil && otherErr == nil && (to.Major() > from.Major() || to.Major()+from.Major() == 0 && to.Minor() > from.Minor())
}

// breaksOnPurpose reports whether a finding of a lone chart is one that only the upgrade to a new major version has.
func (s *session) breaksOnPurpose(r *evaluate.Result, f evaluate.Finding) bool {
	return s.job.MajorMayBreak && !s.job.Stack && (r.Case.Installed > 0 || f.Traits.IsAboutUpgrade) && isNewMajor(r.Case.Last())
}

// enterUpgrade reports whether the upgrade of a lone chart counts, which needs the old one to render.
func (p *declaredPass) enterUpgrade(r *evaluate.Result) bool {
	c, previous := r.Case, r.Steps[0]
	switch {
	case isJudged(previous):
		if p.upgraded = true; p.baseUpgrade == nil && p.base != nil && c.ValueSet == p.base.Case.ValueSet && !r.Failed() {
			p.baseUpgrade = r
		}
		return true
	case len(previous.Faults) == 0 || previous.FailsOnUnknownValue():
		p.previousLacksInput = true
	default:
		p.result.Skip(model.SkipUpgrade, c.Last().Label(), "the upgrade was not checked with the values %s, since %s does not render with them", c.ValueSet, c.Releases[0].Label())
	}
	p.result.Partial = true
	return false
}

// noteUpgrades lists the releases of a stack that were checked without the state that they are upgraded from.
func (p *declaredPass) noteUpgrades(r *evaluate.Result) {
	for _, run := range r.Cluster.Runs()[:r.Case.Installed] {
		if run.Later == nil || isJudged(r.Steps[run.Index]) {
			continue
		}
		previous, next := r.Steps[run.Index], r.Steps[run.Later.Index]
		what := fmt.Sprintf("the change to release %q was not checked against what is running", run.Release.Name)
		if len(previous.Faults) > 0 && !previous.FailsOnUnknownValue() {
			p.result.Skip(model.SkipUpgrade, next.Source.Label(), "%s, since that does not render", what)
		} else if isJudged(next) {
			p.result.LeaveIncomplete(model.SkipUpgrade, next.Source.Label(), "%s, since that lacks a dependency or a value; %s", what, dependencyCure(p.job, next.Source.Label()))
		}
	}
}

// noteChange keeps what a run on a change must know of a result: its objects, and whether the change touches a
// dependency that is missing.
func (p *declaredPass) noteChange(r *evaluate.Result) {
	if !p.job.IsChange || p.job.Revision != nil {
		return
	}
	if p.result.Written == nil {
		p.result.Written = map[model.Identity]bool{}
	}
	for _, object := range r.Written() {
		p.result.Written[object] = true
	}
	for i, step := range r.Steps {
		if i < r.Case.Installed || !step.Declared || step.Rendered == nil {
			continue
		}
		var before *evaluate.Step
		if at := slices.IndexFunc(r.Steps[:r.Case.Installed], func(s *evaluate.Step) bool { return s.Release.Is(&step.Release) }); at >= 0 {
			before = r.Steps[at]
		} else if !p.job.IsNew && (!p.job.Stack || p.job.Base == nil) {
			continue
		}
		p.noteTouchedDependencies(before, step)
	}
}

// noteTouchedDependencies leaves the run incomplete for each missing dependency that a step installs, removes or gives
// other values. before is nil for a new release.
func (p *declaredPass) noteTouchedDependencies(before, step *evaluate.Step) {
	note := func(deed string, missing render.Subchart) {
		label := step.Source.Label()
		p.result.LeaveIncomplete(model.SkipMissingDependency, label, "the change %s its dependency %s, which was not checked; %s", deed, missing.Name, dependencyCure(p.job, label))
	}
	for _, missing := range missingAndEnabled(step) {
		switch {
		case step.Release.Change == model.Removed:
			note("uninstalls", missing)
		case before == nil || before.Values == nil || differAt(missing.Prefix, before.Values, step.Values) || differAt(model.Path{"global"}, before.Values, step.Values):
			note("sets the values of", missing)
		case rendersWithout(before, missing):
			note("installs", missing)
		}
	}
	if before == nil {
		return
	}
	for _, missing := range missingAndEnabled(before) {
		if rendersWithout(step, missing) {
			note("uninstalls", missing)
		}
	}
}

// rendersWithout reports whether a step renders, and has a dependency switched off or not at all.
func rendersWithout(step *evaluate.Step, dependency render.Subchart) bool {
	return step.Rendered != nil && len(step.Faults) == 0 &&
		!slices.ContainsFunc(slices.Concat(step.Rendered.Prepared.Subcharts(), missingAndEnabled(step)), func(own render.Subchart) bool {
			return own.Enabled && slices.Equal(own.Prefix, dependency.Prefix)
		})
}

func differAt(key model.Path, before, after map[string]any) bool {
	old, _ := key.Lookup(before)
	now, _ := key.Lookup(after)
	return !reflect.DeepEqual(old, now)
}
