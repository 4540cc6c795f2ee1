package chart

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// IsFolder tells whether a folder is a chart's.
func IsFolder(files workspace.Workspace, folder string) bool {
	return files.Has(filepath.Join(folder, chartFile))
}

// IsArchiveName tells whether a file is named as a chart's archive is.
func IsArchiveName(name string) bool {
	return strings.HasSuffix(name, archiveSuffix) || strings.HasSuffix(name, ".tar.gz")
}

// IsAt tells whether a path is a chart's folder or archive.
func IsAt(files workspace.Workspace, name string) bool {
	info, err := files.Stat(name)
	return err == nil && (IsFolder(files, name) || info.Mode().IsRegular() && IsArchiveName(name))
}

// At returns the path to report for a chart's folder or archive, and an error for anything else.
func At(files workspace.Workspace, name string) (string, error) {
	if err := workspace.RefuseURL(name); err != nil {
		return "", err
	}
	if _, err := files.Stat(name); err != nil {
		return "", workspace.Explain(name, err)
	}
	if !IsAt(files, name) {
		return "", fmt.Errorf("%s is neither a folder with a %s nor a chart's archive", name, chartFile)
	}
	return files.Display(name), nil
}

// Enclosing returns the nearest chart from folder upwards, within its git repository.
func Enclosing(files workspace.Workspace, folder string) (chart string, found bool) {
	for folder = files.Abs(folder); ; folder = filepath.Dir(folder) {
		if IsFolder(files, folder) {
			return files.Display(folder), true
		}
		if files.Has(filepath.Join(folder, ".git")) || filepath.Dir(folder) == folder {
			return "", false
		}
	}
}

// toolFolders hold what tools downloaded, which is nobody's to fix.
var toolFolders = []string{".git", "node_modules", ".terraform"}

// Search returns the charts at and below a folder, leaving out their subcharts and the folders for which
// skip is true. It follows no links. A folder that cannot be read ends it, if failed returns an error for that.
func Search(files workspace.Workspace, folder string, skip func(folder string) bool, failed func(error) error) ([]string, error) {
	entries, err := files.ReadDir(folder)
	if err != nil {
		return nil, failed(workspace.Explain(folder, err))
	}
	var charts []string
	isChart := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == chartFile })
	if isChart {
		charts = append(charts, folder)
	}
	for _, entry := range entries {
		name := entry.Name()
		child := path.Join(folder, name)
		isChartsOwn := isChart && (name == "charts" || name == "templates")
		if !entry.IsDir() || isChartsOwn || slices.Contains(toolFolders, name) || skip(child) {
			continue
		}
		below, err := Search(files, child, skip, failed)
		if err != nil {
			return nil, err
		}
		charts = append(charts, below...)
	}
	return charts, nil
}
