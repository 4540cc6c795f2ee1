package evaluate

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/reuse"
)

// needsHelmsEngine reports whether the emulator has been wrong about a version whose own engine is linked in.
func (e *Evaluator) needsHelmsEngine(helm helmver.Version) bool {
	e.confirming.Lock()
	defer e.confirming.Unlock()
	return e.distrusted[helm.Major] != "" && helm.Current()
}

// RenderAsTrusted renders a prepared chart with the emulator or, once that is distrusted, with Helm's own engine.
func (e *Evaluator) RenderAsTrusted(prepared *render.Prepared, request render.Request, helm helmver.Version) (*render.Rendered, error) {
	if e.needsHelmsEngine(helm) {
		return e.emulateAndVerify(prepared, request)
	}
	return prepared.Render(request, render.Emulate)
}

// Distrusted holds, for each major version of Helm whose engine has contradicted the emulator, the chart that showed it.
func (e *Evaluator) Distrusted() map[int]string { return e.distrusted }

// CheckEmulator has Helm's own engines repeat the renders of a case, for each major version among helms.
// If one disagrees with the emulator, it is used for every render of its major version from then on.
// Of a deployer's many releases, the newest engine repeats one for each chart.
func (e *Evaluator) CheckEmulator(c *Case, helms []helmver.Version) error {
	return e.checkEmulator(c, helms, func(step *Step) bool { return step.Release.Change != model.Running })
}

// CheckEmulatorOnBothSides is CheckEmulator for a diff, which also shows the running releases whose charts are replaced.
func (e *Evaluator) CheckEmulatorOnBothSides(c *Case, helm helmver.Version) error {
	return e.checkEmulator(c, []helmver.Version{helm}, func(step *Step) bool {
		return step.Release.Change != model.Running || slices.ContainsFunc(c.Releases[c.Installed:], func(later Release) bool {
			return later.Is(&step.Release) && later.Loaded.Chart != step.Source.Loaded.Chart
		})
	})
}

func (e *Evaluator) checkEmulator(c *Case, helms []helmver.Version, matters func(*Step) bool) error {
	var majors []int
	for _, helm := range helms {
		majors = append(majors, helm.Major)
	}
	if c.Concurrent {
		majors = majors[len(majors)-1:]
	}
	for _, major := range slices.Compact(majors) {
		newest := helmver.Newest(major)
		r, err := e.render(c, newest)
		if err != nil {
			return err
		}
		steps := slices.DeleteFunc(slices.Clone(r.Steps), func(step *Step) bool {
			if !matters(step) {
				return true
			}
			isKnown := !step.Declared || step.Rendered == nil || e.confirmedCharts[step.Source.Loaded.Chart]
			e.confirmedCharts[step.Source.Loaded.Chart] = c.Concurrent
			return isKnown
		})
		if err := InParallel(len(steps), func(i int) (err error) {
			if !e.needsHelmsEngine(newest) {
				_, err = e.confirmRender(steps[i].Rendered, newest, steps[i].Source.Label())
			}
			return err
		}); err != nil {
			return err
		}
		if e.needsHelmsEngine(newest) {
			c.renderings, c.results = nil, nil
		}
	}
	return nil
}

type confirmation struct {
	rendered *render.Rendered
	major    int
}

type confirmedOutput struct {
	output     *emulator.Output
	name, text string
	major      int
}

// confirmedAs knows a file that writes to the values by its text, since renders never share one.
func confirmedAs(output *emulator.Output, major int) confirmedOutput {
	if output.Writes {
		return confirmedOutput{name: output.Name, text: output.Text, major: major}
	}
	return confirmedOutput{output: output, major: major}
}

// withoutConfirmed narrows a render to the files that it does not share with one that Helm's engine has agreed with.
// It returns nil if there are none. A render that fails is left whole, since any file may have a part in that.
func (e *Evaluator) withoutConfirmed(rendered *render.Rendered) *render.Rendered {
	if len(rendered.Faults) > 0 || reuse.IsOff() {
		return rendered
	}
	only, narrows, hasDoubt := map[string]bool{}, false, false
	for _, output := range slices.Concat(rendered.Outputs, rendered.Failed) {
		isInDoubt := !e.confirmedOutputs[confirmedAs(output, rendered.Request.Helm.Major)]
		if len(rendered.Failed) > 0 {
			isInDoubt = slices.Contains(rendered.Failed, output)
		}
		only[output.Name] = isInDoubt || output.Writes
		narrows, hasDoubt = narrows || !only[output.Name], hasDoubt || isInDoubt
	}
	if !hasDoubt && len(only) > 0 {
		return nil
	}
	if !narrows && len(rendered.Failed) == 0 {
		return rendered
	}
	narrowed := *rendered
	narrowed.Request.Only = only
	narrowed.Files = slices.DeleteFunc(slices.Clone(rendered.Files), func(file render.File) bool { return !only[file.Name] })
	return &narrowed
}

// confirmRender reports whether Helm's engine agrees with a render.
func (e *Evaluator) confirmRender(rendered *render.Rendered, helm helmver.Version, chart string) (agreed bool, err error) {
	key := confirmation{rendered, helm.Major}
	e.confirming.Lock()
	defer e.confirming.Unlock()
	if agreed, asked := e.confirmed[key]; asked {
		e.noteAgreement(key, agreed, chart)
		return agreed, nil
	}
	// A render may have been made for another version that agrees with this one.
	own := *rendered
	own.Request.Helm = helm
	narrowed := e.withoutConfirmed(&own)
	if narrowed == nil {
		return true, nil
	}
	// A lookup asks the cluster's state, which one goroutine at a time may use.
	if own.Request.Lookup == nil {
		e.confirming.Unlock()
	}
	_, agreed, err = e.verify(narrowed)
	if own.Request.Lookup == nil {
		e.confirming.Lock()
	}
	if err != nil {
		return false, err
	}
	for _, output := range rendered.Outputs {
		if len(rendered.Faults) == 0 {
			e.confirmedOutputs[confirmedAs(output, helm.Major)] = agreed
		}
	}
	e.noteAgreement(key, agreed, chart)
	return agreed, nil
}

// noteAgreement keeps what Helm's engine has said of a chart's render, and distrusts the emulator if it has disagreed.
func (e *Evaluator) noteAgreement(key confirmation, agreed bool, chart string) {
	e.confirmed[key] = agreed
	if !agreed {
		e.distrusted[key.major] = cmp.Or(e.distrusted[key.major], chart)
	}
}

// StaysNote reports whether a finding is a note that the config does not raise.
func (e *Evaluator) StaysNote(f Finding) bool {
	return f.Severity == model.Note && f.Traits.AtLevel(f.Severity, e.options.FailingLevels[f.Rule]) == model.Note
}

// Confirm has Helm's engine repeat the renders behind a finding. If they come out otherwise, it evaluates
// the case again. It returns the result that stands, and the finding in it or nil. A note fails no run,
// and is not worth that time.
func (e *Evaluator) Confirm(r *Result, f Finding) (*Result, *Finding, error) {
	if !r.Helm.Current() || r.verified || e.StaysNote(f) {
		return r, &f, nil
	}
	behind := r.StepsBehind(f)
	for index, step := range r.Steps[:f.Step+1] {
		if (r.Case.Concurrent || step.Release.Change == model.Running) && !slices.Contains(behind, index) && !step.Release.Is(&r.Steps[f.Step].Release) {
			continue
		}
		renders := []*render.Rendered{step.Rendered}
		if index == f.Step && len(r.Facts.Changes) > 0 {
			renders = append(renders, step.nextVersion)
		}
		for _, rendered := range renders {
			if rendered == nil {
				continue
			}
			agreed, err := e.confirmRender(rendered, r.Helm, step.Source.Label())
			if err != nil {
				return nil, nil, err
			}
			if !agreed {
				if r, err = e.Evaluate(r.Case.Clone(), r.Helm); err != nil {
					return nil, nil, err
				}
				return r, r.Find(f.Identity), nil
			}
		}
	}
	return r, &f, nil
}
