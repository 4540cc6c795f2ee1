package chart

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/ignore"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// errLeftOut says that a link was not followed, and that Chart.Skipped says so.
var errLeftOut = errors.New("left out")

// place is a file or folder of the workspace.
type place struct {
	// real is absolute, and no folder on the way is a link.
	real string
	// label is the path to report.
	label string
}

func (p place) child(name string) place {
	// The top of a revision is main:., and a file in it main:Chart.yaml.
	label := strings.Replace(path.Join(p.label, name), ":./", ":", 1)
	return place{real: filepath.Join(p.real, name), label: label}
}

// readChartFolder returns a chart's files with those of its dependencies.
// dependents are the real paths of the charts that led here through file://.
func (l *loader) readChartFolder(folder place, dependents []string) ([]model.ChartFile, error) {
	rules, err := l.readIgnoreRules(folder.child(ignore.HelmIgnore))
	if err != nil {
		return nil, err
	}
	w := walk{loader: l, rules: rules}
	if err := w.visitFolder(folder, "", nil); err != nil {
		return nil, err
	}
	files, err := l.unpackSubcharts(w.found, 0)
	if err != nil {
		return nil, err
	}
	return l.addDependencies(files, "", folder, dependents)
}

func (l *loader) readIgnoreRules(file place) (*ignore.Rules, error) {
	data, err := l.readOptional(file)
	if err != nil {
		return nil, err
	}
	rules, err := ignore.Parse(bytes.NewReader(data))
	if err != nil {
		return nil, refusal(file.label, err.Error())
	}
	rules.AddDefaults()
	return rules, nil
}

// walk collects the files below one chart folder.
type walk struct {
	*loader
	rules *ignore.Rules
	found []model.ChartFile
}

func (w *walk) visitFolder(folder place, name string, ancestors []string) error {
	if slices.Contains(ancestors, folder.real) {
		w.leaveOut(folder.label + " is a link that loops")
		return nil
	}
	entries, err := w.files.ReadDir(folder.real)
	if err != nil {
		return workspace.Explain(folder.label, err)
	}
	ancestors = append(ancestors, folder.real)
	for _, entry := range entries {
		if entry.Name() == ".git" {
			continue
		}
		if err := w.visit(folder.child(entry.Name()), path.Join(name, entry.Name()), ancestors); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) visit(entry place, name string, ancestors []string) error {
	if err := w.countEntry(entry.label); err != nil {
		return err
	}
	noted := len(w.chart.Skipped)
	entry, info, err := w.follow(entry)
	switch {
	case errors.Is(err, errLeftOut):
		if w.rules.Ignore(name, info) {
			w.chart.Skipped = w.chart.Skipped[:noted]
		}
		return nil
	case err != nil:
		return err
	case w.rules.Ignore(name, info):
		return nil
	case info.IsDir():
		return w.visitFolder(entry, name, ancestors)
	}
	data, err := w.read(entry, info)
	w.noteFile(name, entry.real)
	w.found = append(w.found, model.ChartFile{Name: name, Path: entry.label, Data: data})
	return err
}

// follow resolves a place that may be a link. With errLeftOut, it describes the link itself.
func (l *loader) follow(entry place) (place, fs.FileInfo, error) {
	link, err := l.files.Lstat(entry.real)
	if err != nil {
		return entry, nil, workspace.Explain(entry.label, err)
	}
	if link.Mode()&fs.ModeSymlink == 0 {
		return entry, link, nil
	}
	target, err := l.files.EvalLinks(entry.real)
	dangles := errors.Is(err, fs.ErrNotExist)
	if dangles {
		target, err = l.files.LinkTarget(entry.real)
	}
	switch {
	case err != nil:
		l.leaveOut(entry.label + " is a link that loops or cannot be followed")
		return entry, link, errLeftOut
	case !l.repository.Holds(target):
		l.leaveOut(entry.label + " is a link that leaves the repository")
		return entry, link, errLeftOut
	case dangles:
		return entry, nil, refusal(entry.label, "the link leads to nothing")
	}
	info, err := l.files.Stat(target)
	if err != nil {
		return entry, nil, workspace.Explain(entry.label, err)
	}
	return place{real: target, label: entry.label}, info, nil
}

func (l *loader) leaveOut(what string) {
	if reason := what + ", so it was left out"; !slices.Contains(l.chart.Skipped, reason) {
		l.chart.Skipped = append(l.chart.Skipped, reason)
	}
}

// readOptional returns nil for a file that does not exist or is left out.
func (l *loader) readOptional(file place) ([]byte, error) {
	file, info, err := l.follow(file)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errLeftOut) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return l.read(file, info)
}

func (l *loader) read(file place, info fs.FileInfo) ([]byte, error) {
	if !info.Mode().IsRegular() {
		return nil, refusal(file.label, workspace.ErrIrregular.Error())
	}
	if info.Size() > l.limits.FileSize {
		return nil, workspace.TooLarge(file.label, l.limits.FileSize)
	}
	stream, err := l.files.Open(file.real)
	if err != nil {
		return nil, workspace.Explain(file.label, err)
	}
	defer stream.Close()
	data, err := workspace.ReadAll(file.label, stream, l.limits.FileSize)
	if err != nil {
		return nil, err
	}
	return data, l.countBytes(file.label, int64(len(data)))
}
