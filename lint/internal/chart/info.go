package chart

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// info is what a chart's Chart.yaml says of it. One that does not parse says nothing:
// Helm's loader will tell what is wrong with it.
type info struct {
	Name         string       `yaml:"name"`
	Version      string       `yaml:"version"`
	Dependencies []dependency `yaml:"dependencies"`
}

// parseInfo also reads requirements.yaml and the lock files, which have only dependencies.
func parseInfo(data []byte) (parsed info) {
	documents, err := yamlpos.Documents(chartFile, data)
	if err != nil || len(documents) == 0 || documents[0].Decode(&parsed) != nil {
		return info{}
	}
	return parsed
}

// maxInfoSize bounds a Chart.yaml that is read only to find a chart.
const maxInfoSize = 1 << 20

func readInfo(files workspace.Workspace, file string) info {
	data, _ := files.ReadRegular(file, maxInfoSize)
	return parseInfo(data)
}

// infoAt reads the Chart.yaml of a chart's folder or archive.
func infoAt(files workspace.Workspace, path string) info {
	switch stat, err := files.Stat(path); {
	case err != nil:
	case stat.IsDir():
		return readInfo(files, filepath.Join(path, chartFile))
	case stat.Mode().IsRegular():
		data, _ := chartFileIn(files, path)
		return parseInfo(data)
	}
	return info{}
}

// chartFileIn unpacks an archive only as far as its Chart.yaml, which Helm puts first.
func chartFileIn(files workspace.Workspace, archive string) ([]byte, error) {
	file, err := files.Open(archive)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	for entries := tar.NewReader(io.LimitReader(unzipped, model.Limits{}.WithDefaults().ChartSize)); ; {
		header, err := entries.Next()
		if err != nil {
			return nil, err
		}
		if _, name, _ := strings.Cut(header.Name, "/"); name == chartFile {
			return io.ReadAll(io.LimitReader(entries, maxInfoSize))
		}
	}
}

// Satisfies tells whether a version is the wanted one, or in the wanted range. With none, any release is.
func Satisfies(version, wanted string) bool {
	return version == wanted && version != "" || chartutil.IsCompatibleRange(cmp.Or(wanted, "*"), version)
}

// NameAt returns the name of the chart in a folder or an archive, or "".
func NameAt(files workspace.Workspace, path string) string { return infoAt(files, path).Name }

// VersionAt returns the version of the chart in a folder or an archive, or "".
func VersionAt(files workspace.Workspace, path string) string { return infoAt(files, path).Version }

// DependsOn reports whether the chart in a folder lists a dependency of some name.
func DependsOn(files workspace.Workspace, folder, name string) bool {
	return slices.ContainsFunc(dependencyFiles, func(file string) bool {
		return slices.ContainsFunc(readInfo(files, filepath.Join(folder, file)).Dependencies, func(d dependency) bool { return d.Name == name })
	})
}

// RepositoriesOf returns the repository of each dependency that the chart in a folder lists.
func RepositoriesOf(files workspace.Workspace, folder string) (repositories []string) {
	for _, file := range dependencyFiles {
		for _, d := range readInfo(files, filepath.Join(folder, file)).Dependencies {
			repositories = append(repositories, d.Repository)
		}
	}
	slices.Sort(repositories)
	return slices.Compact(repositories)
}
