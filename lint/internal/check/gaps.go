package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// releaseState is what the declared cases have made of one of the job's releases.
type releaseState struct {
	// judged is set once some case has rendered all of the chart's own templates.
	judged bool
	// lacksDependency is set if such a case has switched on a dependency that is not at hand.
	lacksDependency bool
	// gap is the first step that fell short of that.
	gap *evaluate.Step
}

// noteRendered keeps track of how far each release of a result was rendered.
func (p *declaredPass) noteRendered(r *evaluate.Result) {
	for _, step := range r.Steps[r.Case.Installed:] {
		if step.Release.Change == model.Removed {
			continue
		}
		if state := &p.releases[step.Source.Index]; step.Declared && isJudged(step) {
			state.judged, state.lacksDependency = true, state.lacksDependency || len(missingAndEnabled(step)) > 0
		} else if step.Declared {
			state.gap = cmp.Or(state.gap, step)
		}
	}
}

// isJudged reports whether the rules have seen a step's own objects. A template that needs a value
// which was not seen is only skipped, since nothing at hand could mend that.
func isJudged(step *evaluate.Step) bool {
	if len(step.Faults) > 0 || step.Rendered == nil {
		return len(step.Faults) == 0
	}
	if len(step.Rendered.Prepared.MissingDependencies()) > 0 && len(ownSkipped(step)) > 0 {
		return false
	}
	return !step.Partial || len(step.Files) > 0
}

// missingAndEnabled lists the dependencies whose objects a step lacks.
func missingAndEnabled(step *evaluate.Step) []render.Subchart {
	if step.Rendered == nil {
		return nil
	}
	return slices.DeleteFunc(step.Rendered.Prepared.MissingDependencies(), func(missing render.Subchart) bool { return !missing.Enabled })
}

// ownSkipped lists the templates of the chart itself that were left out. NOTES.txt writes no object.
func ownSkipped(step *evaluate.Step) []string {
	own := step.Source.Loaded.OwnTemplates()
	return slices.DeleteFunc(slices.Clone(step.Rendered.Skipped), func(path string) bool {
		return !slices.Contains(own, path) || strings.HasSuffix(path, "NOTES.txt")
	})
}

// reportGaps says which releases were checked, and what keeps the others from a pass.
func (p *declaredPass) reportGaps(job model.Job) {
	for index, state := range p.releases {
		p.result.Releases[index].Checked, p.result.Releases[index].LacksDependency = state.judged, state.lacksDependency
		switch {
		case state.judged && !job.Releases[index].IsPlain():
			p.result.Charts = append(p.result.Charts, job.Releases[index].Chart)
		case !state.judged && state.gap != nil:
			p.reportGap(job, state.gap)
		}
	}
	if count := len(p.found.unseen); count > 0 {
		p.result.Skip(model.SkipDroppedFindings, job.Name, "findings that may be due to what was not seen are left out, and --show-dropped lists them: %d", count)
	}
}

func (p *declaredPass) reportGap(job model.Job, step *evaluate.Step) {
	label, skip := step.Source.Label(), p.result.LeaveIncomplete
	lacksDependency := step.Rendered != nil && len(step.Rendered.Prepared.MissingDependencies()) > 0
	switch {
	case asksForValues(step) && !step.FailsOnUnknownValue() && !job.Stack && len(job.ValueSets) == 0:
		skip(model.SkipNotRendered, label, "its objects were not judged, since it asks for input at %s; give values with -f or in ci/", placeOf(step.Faults[0].Location))
		return
	case len(step.Faults) > 0 && !step.FailsOnUnknownValue():
		skip(model.SkipNotRendered, label, "its objects were not judged, since it does not render; mend the fault in %s", step.Faults[0].Location.File)
		return
	case job.Stack && (!lacksDependency || len(step.Faults)+len(ownSkipped(step)) == 0):
		// The count of releases says so, and the run is incomplete only if none was checked.
		skip = p.result.Skip
	}
	if !lacksDependency {
		skip(model.SkipUnknownValues, label, "its objects were not judged, since it does not render without values that were not seen; give them with -f")
		return
	}
	var names []string
	for _, missing := range step.Rendered.Prepared.MissingDependencies() {
		names = append(names, missing.Name)
	}
	slices.Sort(names)
	skip(model.SkipMissingDependency, label, "it was not checked, since its templates need %s; %s", strings.Join(slices.Compact(names), ", "), dependencyCure(job, label))
}

// dependencyCure names the command that gets a chart's missing dependencies.
func dependencyCure(job model.Job, chart string) string {
	all := job.Dependencies
	if job.Base != nil {
		all = slices.Concat(all, job.Base.Dependencies)
	}
	at := slices.IndexFunc(all, func(d model.Dependency) bool { return d.Path == "" && d.CanFetch })
	switch {
	case at < 0:
		return "run: helm dependency build " + chart
	case all[at].Tried:
		return all[at].Problem
	}
	return "run again with --fetch"
}

func placeOf(location model.Location) string {
	if location.Line == 0 {
		return location.File
	}
	return fmt.Sprintf("%s:%d", location.File, location.Line)
}

// noteSkipped lists what a step could not check.
func (p *declaredPass) noteSkipped(step *evaluate.Step, helm helmver.Version) {
	chart := step.Source.Label()
	for _, reason := range step.Rendered.Prepared.Unchecked {
		p.result.Skip(model.SkipNotModelled, chart, "%s", reason)
	}
	// Each value set may leave out other templates, and one list says enough.
	if skipped := step.Rendered.Skipped; len(skipped) > 0 && !p.listedSkipped[chart] {
		const listed = 3
		code, cause := model.SkipUnknownValues, "a value that was not seen"
		if len(step.Rendered.Prepared.MissingDependencies()) > 0 {
			code, cause = model.SkipMissingDependency, "a missing dependency"
		}
		names := strings.Join(skipped[:min(len(skipped), listed)], ", ")
		if len(skipped) > listed {
			names += fmt.Sprintf(" and %d more", len(skipped)-listed)
		}
		p.listedSkipped[chart] = true
		p.result.Skip(code, chart, "templates that need %s were not checked: %s", cause, names)
	}
	if step.FailsForLackOfInput() {
		p.result.Skip(model.SkipUnknownValues, chart, "the %s was not checked: the chart stops at %s, and that may depend on what only the cluster has",
			timeline.StepFacts(&step.Step, helm).Action, step.Faults[0].Location.File)
	}
	for trait := range (step.Rendered.Noted & (helm.Traits ^ helmver.Newest(helm.Major).Traits)).Each() {
		if change := helmver.Describe(trait); change.Inexact {
			p.result.Skip(model.SkipNotModelled, chart, "the emulation of Helm %s is not exact for this chart, which depends on whether %s", helm, change.With)
		}
	}
}
