package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/disk"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// toolFolders hold what tools downloaded, which is nobody's to fix.
var toolFolders = []string{".git", "node_modules", ".terraform"}

// Finder looks for charts.
type Finder struct {
	// Exclude holds patterns for the charts and folders that a search passes over.
	Exclude []string
	// FileSize bounds a file of manifests or of releases.
	FileSize int64
	// Lenient makes a search pass over folders that it may not read, as a commit hook must.
	Lenient bool
}

// Resolve says what a path stands for: some charts, or one file of manifests or of releases.
func (f Finder) Resolve(name string) (charts []string, file *model.File, err error) {
	if err := RefuseURL(name); err != nil {
		return nil, nil, err
	}
	info, err := os.Stat(name)
	if err != nil {
		return nil, nil, disk.Explain(name, err)
	}
	if info.IsDir() || isArchiveName(name) {
		charts, err = f.Charts(name)
		return charts, nil, err
	}
	label := disk.Display(name)
	chart, inChart := enclosingChart(filepath.Dir(name))
	if inChart && !mayHoldReleases(chart, label, info) {
		return []string{chart}, nil, nil
	}
	data, err := disk.Read(name, f.FileSize)
	if err != nil {
		return nil, nil, err
	}
	file = &model.File{Path: label, Data: data}
	if inChart && !holdsReleases(*file) {
		return []string{chart}, nil, nil
	}
	return nil, file, nil
}

// mayHoldReleases tells whether a file in a chart's folder might be a deployer's and not the chart's.
func mayHoldReleases(chart, file string, info fs.FileInfo) bool {
	return info.Mode().IsRegular() && slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(file)) &&
		!disk.Contains(path.Join(chart, "templates"), file) && !disk.Contains(path.Join(chart, ciFolder), file) &&
		!strings.HasPrefix(path.Base(file), "values")
}

// Charts returns the chart at a path or, for a folder that is none, the charts in it.
// It is an error if there are none.
func (f Finder) Charts(name string) ([]string, error) {
	if info, err := os.Stat(name); err != nil || !info.IsDir() || isChartFolder(name) {
		chart, err := OneChart(name)
		if err != nil {
			return nil, err
		}
		return []string{chart}, nil
	}
	charts, err := f.Search(name)
	if err != nil || len(charts) > 0 {
		return charts, err
	}
	if chart, inChart := enclosingChart(name); inChart {
		return []string{chart}, nil
	}
	return nil, fmt.Errorf("no chart in %s: no folder there holds a %s", disk.Display(name), chartFile)
}

// Search returns the charts at and below a folder, leaving out their subcharts. It follows no links.
func (f Finder) Search(folder string) ([]string, error) {
	var charts []string
	var visit func(folder string) error
	visit = func(folder string) error {
		entries, err := os.ReadDir(folder)
		if err != nil && (!f.Lenient || !errors.Is(err, fs.ErrPermission)) {
			return disk.Explain(folder, err)
		}
		isChart := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == chartFile })
		if isChart {
			charts = append(charts, folder)
		}
		for _, entry := range entries {
			name := entry.Name()
			child := path.Join(folder, name)
			isChartsOwn := isChart && (name == "charts" || name == "templates")
			if !entry.IsDir() || isChartsOwn || slices.Contains(toolFolders, name) || f.excludes(child) {
				continue
			}
			if err := visit(child); err != nil {
				return err
			}
		}
		return nil
	}
	err := visit(disk.Display(folder))
	return charts, err
}

func (f Finder) excludes(name string) bool {
	return slices.ContainsFunc(f.Exclude, func(pattern string) bool { return disk.Matches(pattern, name) })
}

// enclosingChart returns the nearest chart from folder upwards, within its git repository.
func enclosingChart(folder string) (chart string, found bool) {
	for folder = disk.Abs(folder); ; folder = filepath.Dir(folder) {
		if isChartFolder(folder) {
			return disk.Display(folder), true
		}
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil || filepath.Dir(folder) == folder {
			return "", false
		}
	}
}

// IsChart tells whether a path is a chart's folder or archive.
func IsChart(name string) bool {
	info, err := os.Stat(name)
	return err == nil && (isChartFolder(name) || info.Mode().IsRegular() && isArchiveName(name))
}

// OneChart returns the path to report for a chart's folder or archive, and an error for anything else.
func OneChart(name string) (string, error) {
	if err := RefuseURL(name); err != nil {
		return "", err
	}
	if _, err := os.Stat(name); err != nil {
		return "", disk.Explain(name, err)
	}
	if !IsChart(name) {
		return "", fmt.Errorf("%s is neither a folder with a %s nor a chart's archive", name, chartFile)
	}
	return disk.Display(name), nil
}

func isArchiveName(name string) bool {
	return strings.HasSuffix(name, archiveSuffix) || strings.HasSuffix(name, ".tar.gz")
}

// RefuseURL returns an error if name is a URL.
func RefuseURL(name string) error {
	if strings.Contains(name, "://") {
		return fmt.Errorf("%s is a URL, and chartguard opens no network connection: download it and give the copy", name)
	}
	return nil
}
