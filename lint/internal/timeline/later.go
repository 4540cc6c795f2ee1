package timeline

// This file adds commands that may follow all steps. Their runs are none of [Timeline.Runs], nor are their items among
// [Timeline.Items].

// Uninstall adds `helm uninstall`. last is the release's last run.
func (t *Timeline) Uninstall(last *Run) *Run {
	run := t.repeat(last.LastDeclared(), last, "uninstall")
	t.layOutUninstall(run)
	run.End = t.Tick()
	return run
}

// Rollback adds `helm rollback` from a release's last run to the one before it, whose objects and hooks it takes.
func (t *Timeline) Rollback(last *Run) *Run {
	run := t.repeat(last.Earlier, last, "rollback")
	run.Release.Method, run.Release.Change, run.Upgrade = last.Release.Method, last.Release.Change, true
	run.Info = StepFacts(run.Step, t.Helm)
	run.Info.Action = "rollback"
	t.layOutHelm(run)
	run.End = t.Tick()
	return run
}

// Reinstall adds an install again, after the uninstall of its release.
func (t *Timeline) Reinstall(install *Run) *Run {
	run := t.repeat(install, nil, "reinstall")
	t.layOutHelm(run)
	run.End = t.Tick()
	return run
}

// repeat begins a run with the manifests of another. earlier is the run whose objects it replaces.
func (t *Timeline) repeat(of, earlier *Run, action string) *Run {
	step := *of.Step
	step.Declared, step.Next, step.CRDs = false, nil, nil
	run := &Run{Step: &step, timeline: t, Index: len(t.runs), step: of.step, Earlier: earlier, Info: StepFacts(&step, t.Helm), Begin: t.Tick()}
	run.Info.Action = action
	return run
}

// LastDeclared returns the run itself or, if chartguard has added it, the one that it follows.
func (run *Run) LastDeclared() *Run {
	for !run.Declared && run.Earlier != nil {
		run = run.Earlier
	}
	return run
}
