package target

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/discover"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// finder looks for charts.
type finder struct {
	files workspace.Workspace
	// exclude holds patterns for the charts and folders that a search passes over.
	exclude []string
	// fileSize bounds a file of manifests or of releases.
	fileSize int64
	// lenient makes a search pass over folders that it may not read, as a commit hook must.
	lenient bool
}

// resolve says what a path stands for: some charts, or one file of manifests or of releases.
func (f finder) resolve(name string) (charts []string, file *model.File, err error) {
	if err := workspace.RefuseURL(name); err != nil {
		return nil, nil, err
	}
	info, err := f.files.Stat(name)
	if err != nil {
		return nil, nil, workspace.Explain(name, err)
	}
	if info.IsDir() || chart.IsArchiveName(name) {
		charts, err = f.charts(name)
		return charts, nil, err
	}
	label := f.files.Display(name)
	enclosing, inChart := chart.Enclosing(f.files, filepath.Dir(name))
	if inChart && !mayHoldReleases(enclosing, label, info) {
		return []string{enclosing}, nil, nil
	}
	data, err := f.files.Read(name, f.fileSize)
	if err != nil {
		return nil, nil, err
	}
	file = &model.File{Path: label, Data: data}
	if inChart && !discover.MayDeclare(asYAML(*file)) {
		return []string{enclosing}, nil, nil
	}
	return nil, file, nil
}

// mayHoldReleases tells whether a file in a chart's folder might be a deployer's and not the chart's.
func mayHoldReleases(folder, file string, info fs.FileInfo) bool {
	return info.Mode().IsRegular() && slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(file)) &&
		!workspace.Contains(path.Join(folder, "templates"), file) && !workspace.Contains(path.Join(folder, "ci"), file) &&
		!strings.HasPrefix(path.Base(file), "values")
}

// charts returns the chart at a path or, for a folder that is none, the charts in it.
// It is an error if there are none.
func (f finder) charts(name string) ([]string, error) {
	if !f.files.IsFolder(name) || chart.IsFolder(f.files, name) {
		only, err := chart.At(f.files, name)
		if err != nil {
			return nil, err
		}
		return []string{only}, nil
	}
	charts, err := f.search(name)
	if err != nil || len(charts) > 0 {
		return charts, err
	}
	if enclosing, inChart := chart.Enclosing(f.files, name); inChart {
		return []string{enclosing}, nil
	}
	return nil, noChart(f.files.Display(name))
}

// noChart is the error for a folder without a chart.
type noChart string

func (folder noChart) Error() string {
	return fmt.Sprintf("no chart in %s: no folder there holds a Chart.yaml, and no file there declares a release", string(folder))
}

// search returns the charts at and below a folder that are not excluded.
func (f finder) search(folder string) ([]string, error) {
	return chart.Search(f.files, f.files.Display(folder), f.excludes, func(err error) error {
		if f.lenient && errors.Is(err, fs.ErrPermission) {
			return nil
		}
		return err
	})
}

func (f finder) excludes(name string) bool {
	return slices.ContainsFunc(f.exclude, func(pattern string) bool { return workspace.Matches(pattern, name) })
}
