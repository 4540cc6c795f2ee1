package check

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/triage"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// loader loads a job's charts, and enters their ignore comments and what they lack into the result.
type loader struct {
	*common
	job    model.Job
	result *model.Result
}

// loadedChart is a chart with what its loading has to tell each job.
type loadedChart struct {
	evaluate.Chart
	notes model.Result
	err   error
}

// chartKey tells a chart of the base from the one that has its path now.
type chartKey struct {
	path   string
	inBase bool
	// isDeployed is set if it is loaded without the values of its other releases.
	isDeployed bool
}

func (l *loader) keyOf(release model.Release) chartKey {
	return chartKey{release.Chart, release.InBase, l.job.Concurrent && !mayUseFiles(release.Values)}
}

// mayUseFiles reports whether a template among some values could ask for a file of the chart.
func mayUseFiles(given model.Values) bool {
	texts := slices.Concat(given.Set, given.SetString, given.SetJSON, given.SetLiteral, slices.Collect(maps.Values(given.FileContents)))
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, ".Files") }) ||
		slices.ContainsFunc(given.Files, func(file model.File) bool { return strings.Contains(textfile.Decode(file.Data), ".Files") })
}

// quiet returns a loader that enters nothing into the result.
func (l *loader) quiet() *loader { return &loader{l.common, l.job, &model.Result{}} }

// filesOf returns where a chart is, and the dependencies that were found there.
func (l *loader) filesOf(key chartKey) (files func() (workspace.Workspace, error), resolved []model.Dependency) {
	revision, resolved := l.job.Revision, l.job.Dependencies
	if key.inBase {
		revision, resolved = &l.job.Base.Revision, l.job.Base.Dependencies
	}
	if revision == nil {
		return func() (workspace.Workspace, error) { return workspace.New(l.job.View), nil }, resolved
	}
	if l.revision == nil {
		l.revision = sync.OnceValues(func() (workspace.Workspace, error) { return workspace.Open(l.ctx, l.job.View, revision) })
	}
	return l.revision, resolved
}

func (c *common) closeRevision() {
	if c.revision == nil {
		return
	}
	if files, err := c.revision(); err == nil {
		files.Close()
	}
}

// loadAll reads the charts of some releases that have not been read yet, on all cores.
func (l *loader) loadAll(releases []model.Release) {
	var loads []func()
	for _, release := range releases {
		key := l.keyOf(release)
		if l.charts[key] != nil || key.path == "" || release.LeftOut {
			continue
		}
		loaded := &loadedChart{}
		open, resolved := l.filesOf(key)
		l.charts[key], loads = loaded, append(loads, func() { (&loader{l.common, l.job, &loaded.notes}).fill(loaded, open, key, resolved) })
	}
	_ = evaluate.InParallel(len(loads), func(i int) error { // Each chart keeps its error.
		loads[i]()
		return nil
	})
}

func (l *loader) fill(loaded *loadedChart, open func() (workspace.Workspace, error), key chartKey, resolved []model.Dependency) {
	var files workspace.Workspace
	if files, loaded.err = open(); loaded.err != nil {
		return
	}
	loaded.Chart, loaded.err = l.read(files, key, resolved)
	if loaded.err == nil && loaded.Fault == nil {
		for _, template := range loaded.Templates() {
			l.noteIgnores(model.File{Path: template.Path, Data: loaded.Text(template.Path)})
		}
		l.noteIgnores(loaded.ValuesFiles()...)
	}
}

// load reads a release's chart once. Its error is a limit or a file that cannot be read.
func (l *loader) load(release model.Release) (evaluate.Chart, error) {
	key := l.keyOf(release)
	if l.charts[key] == nil {
		l.loadAll([]model.Release{release})
	}
	loaded := l.charts[key]
	for _, skipped := range loaded.notes.Skipped {
		l.result.AddSkipped(skipped)
	}
	l.addDirectives(loaded.notes.Directives)
	l.addReads(loaded.notes.Reads)
	return loaded.Chart, loaded.err
}

func (l *loader) addReads(reads model.Reads) {
	if l.result.Reads == nil {
		l.result.Reads = model.Reads{}
	}
	workspace.Merge(l.result.Reads, reads)
}

// noteIgnores collects the ignore comments of some files. Those of a file that comes again count once.
func (l *loader) noteIgnores(files ...model.File) {
	for _, file := range files {
		l.addDirectives(triage.Directives(file))
	}
}

func (l *loader) addDirectives(comments []model.Directive) {
	for _, comment := range comments {
		if !slices.Contains(l.result.Directives, comment) {
			l.result.Directives = append(l.result.Directives, comment)
		}
	}
}

func (l *loader) read(files workspace.Workspace, key chartKey, resolved []model.Dependency) (loaded evaluate.Chart, err error) {
	var stored *model.Chart
	path, label, load := key.path, key.path, chart.Load
	if key.isDeployed {
		load = chart.LoadDeployed
	}
	if archive := l.job.Archives[path]; archive != "" {
		l.at(label)
		stored, err = chart.LoadCached(archive, label, l.job.Limits)
	} else {
		label = files.Label(path)
		l.at(label)
		files = files.Recorded()
		stored, err = load(files, path, l.job.Limits, resolved...)
		if !files.IsRevision() {
			l.addReads(files.Reads())
		} else {
			l.result.OtherReads = files.ReadsOfToday()
		}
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
		case d.IsAbsent && slices.Contains(loaded.Unvendored(), d.Name):
			unexplained = slices.DeleteFunc(unexplained, func(name string) bool { return name == d.Name })
			l.result.LeaveIncomplete(model.SkipMissingDependency, label, "it cannot be built: %s", d.Problem)
		case d.Path == "" && slices.Contains(loaded.Unvendored(), d.Name):
			unexplained = slices.DeleteFunc(unexplained, func(name string) bool { return name == d.Name })
			cure := ""
			if d.CanFetch && !d.Tried {
				cure = "; get it with --fetch"
			}
			l.result.Skip(model.SkipMissingDependency, label, "the dependency %s was not checked: %s%s", d.Title, d.Problem, cure)
		case d.Path != "" && d.Problem != "":
			l.result.Skip(model.SkipFetchFailed, label, "%s %s is from the cache, and there may be a newer one: %s", d.Name, d.Version, d.Problem)
		case d.StandIn != "":
			l.result.Skip(model.SkipStandIn, label, "%s", d.StandIn)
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
