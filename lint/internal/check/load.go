package check

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/triage"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// loader loads a job's charts, and enters their ignore comments and what they lack into the result.
type loader struct {
	ctx    context.Context
	job    model.Job
	at     func(step string)
	result *model.Result
	parser *manifest.Parser
	charts map[string]evaluate.Chart
}

// load reads a chart once. Its error is a limit or a file that cannot be read.
func (l *loader) load(path string) (evaluate.Chart, error) {
	if known, ok := l.charts[path]; ok {
		return known, nil
	}
	loaded, err := l.read(workspace.Disk, path, l.job.Dependencies)
	if err != nil {
		return loaded, err
	}
	if l.charts[path] = loaded; loaded.Fault == nil {
		for _, template := range loaded.Templates() {
			l.noteIgnores(model.File{Path: template.Path, Data: loaded.Text(template.Path)})
		}
		l.noteIgnores(loaded.ValuesFiles()...)
	}
	return loaded, nil
}

// noteIgnores collects the ignore comments of some files. Those of a file that comes again count once.
func (l *loader) noteIgnores(files ...model.File) {
	for _, file := range files {
		for _, comment := range triage.Directives(file) {
			if !slices.Contains(l.result.Directives, comment) {
				l.result.Directives = append(l.result.Directives, comment)
			}
		}
	}
}

// loadPrevious reads the chart that the job's upgrade starts from, and returns the path to report for it.
func (l *loader) loadPrevious() (label string, loaded evaluate.Chart, err error) {
	if l.job.UpgradeRevision == nil {
		loaded, err = l.load(l.job.UpgradeFrom)
		return l.job.UpgradeFrom, loaded, err
	}
	earlier, err := workspace.At(l.ctx, *l.job.UpgradeRevision)
	if err != nil {
		return "", loaded, err
	}
	defer earlier.Close()
	loaded, err = l.read(earlier, l.job.UpgradeFrom, l.job.UpgradeDependencies)
	return earlier.Label(l.job.UpgradeFrom), loaded, err
}

func (l *loader) read(files workspace.Workspace, path string, resolved []model.Dependency) (loaded evaluate.Chart, err error) {
	var stored *model.Chart
	label := path
	if archive := l.job.Archives[path]; archive != "" {
		l.at(label)
		stored, err = chart.LoadCached(archive, label, l.job.Limits)
	} else {
		label = files.Label(path)
		l.at(label)
		stored, err = chart.Load(files, path, l.job.Limits, resolved...)
	}
	refused, isRefusal := errors.AsType[*model.InputError](err)
	if err != nil && !isRefusal {
		return loaded, err
	}
	if err == nil {
		realRandom := l.job.Task == model.TaskRender && l.job.Render.Diff == ""
		loaded.Chart, refused = render.Load(stored, l.job.Limits, realRandom)
		for _, reason := range stored.Skipped {
			l.result.Skip(model.SkipNotModelled, label, "%s", reason)
		}
	}
	if refused != nil {
		loaded.Fault = new(render.FaultOf(refused))
	} else {
		l.noteDependencies(loaded.Chart, stored.Resolved)
	}
	return loaded, nil
}

// noteDependencies says which dependencies of a chart are missing or stale, and why.
func (l *loader) noteDependencies(loaded *render.Chart, resolved []model.Dependency) {
	label, unexplained := loaded.Path, loaded.Unvendored()
	for _, d := range resolved {
		switch {
		case d.Path == "" && slices.Contains(loaded.Unvendored(), d.Name):
			unexplained = slices.DeleteFunc(unexplained, func(name string) bool { return name == d.Name })
			cure := ""
			if d.CanFetch && !d.Tried {
				cure = "; get it with --fetch"
			}
			l.result.Skip(model.SkipMissingDependency, label, "the dependency %s was not checked: %s%s", d.Title, d.Problem, cure)
		case d.Path != "" && d.Problem != "":
			l.result.Skip(model.SkipFetchFailed, label, "%s %s is from the cache, and there may be a newer one: %s", d.Name, d.Version, d.Problem)
		}
		if d.Path != "" && len(d.Replaces) > 0 {
			l.result.Skip(model.SkipStaleDependency, label, "charts/ holds version %s of %s, which Helm would use, but %s was checked as the chart asks; run: helm dependency update %s",
				strings.Join(d.Replaces, ", "), d.Name, d.Version, label)
		}
	}
	if len(unexplained) > 0 {
		l.result.Skip(model.SkipMissingDependency, label, "dependencies that are not vendored were not checked: %s", strings.Join(unexplained, ", "))
	}
	for _, stale := range loaded.StaleDependencies() {
		l.result.Skip(model.SkipStaleDependency, label, "%s, so that version was not checked; run: helm dependency update %s", stale, label)
	}
}
