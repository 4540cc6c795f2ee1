package chart

import (
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// Inputs returns the real paths that a chart is read from: its own, those of its file://
// dependencies and the targets of its links, as far as they are in the repository. They need not exist.
func Inputs(files workspace.Workspace, chart string, fileSize int64) []string {
	repository := files.RepositoryOf(chart)
	inputs := []string{files.Real(chart)}
	var visit func(path string, mode fs.FileMode)
	add := func(input string) {
		isListed := slices.ContainsFunc(inputs, func(folder string) bool { return workspace.Contains(folder, input) })
		if isListed || !repository.Holds(input) {
			return
		}
		inputs = append(inputs, input)
		if info, err := files.Lstat(input); err == nil {
			visit(input, info.Mode())
		}
	}
	// What cannot be read leads to no more inputs, and loading the chart will say why.
	visit = func(path string, mode fs.FileMode) {
		switch name := filepath.Base(path); {
		case mode.IsDir() && !slices.Contains(toolFolders, name):
			entries, _ := files.ReadDir(path)
			for _, entry := range entries {
				visit(filepath.Join(path, entry.Name()), entry.Type())
			}
		case mode&fs.ModeSymlink != 0:
			if target, err := files.LinkTarget(path); err == nil {
				add(files.RealParent(target))
			}
		case slices.Contains(dependencyFiles, name):
			data, _ := files.ReadRegular(path, fileSize)
			for _, d := range localDependencies(data) {
				add(d.folder(files, filepath.Dir(path)))
			}
		}
	}
	visit(inputs[0], fs.ModeDir)
	return inputs
}
