package chart

import (
	"bytes"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

const localScheme = "file://"

// dependencyFiles are where a chart lists its dependencies: the second is that of apiVersion v1.
var dependencyFiles = []string{chartFile, "requirements.yaml"}

type dependency struct {
	Name       string `yaml:"name"`
	Repository string `yaml:"repository"`
}

// folder returns the real path of a file:// dependency of the chart in chartFolder.
func (d dependency) folder(files workspace.Workspace, chartFolder string) string {
	target := filepath.FromSlash(strings.TrimPrefix(d.Repository, localScheme))
	if !filepath.IsAbs(target) {
		target = filepath.Join(chartFolder, target)
	}
	return files.Real(target)
}

func (d dependency) isLocal() bool { return strings.HasPrefix(d.Repository, localScheme) }

// dependencies returns those that a Chart.yaml lists. A file that does not parse
// has none: Helm's loader will say what is wrong with it.
func dependencies(data []byte) []dependency {
	var metadata struct {
		Dependencies []dependency `yaml:"dependencies"`
	}
	documents, err := yamlpos.Documents(chartFile, data)
	if err != nil || len(documents) == 0 || documents[0].Decode(&metadata) != nil {
		return nil
	}
	return metadata.Dependencies
}

func localDependencies(data []byte) []dependency {
	if !bytes.Contains(data, []byte(localScheme)) {
		return nil
	}
	return slices.DeleteFunc(dependencies(data), func(d dependency) bool { return !d.isLocal() })
}

// addLocalDependencies does in memory what `helm dependency build` does for file:// dependencies.
// The chart is the one in folder, whose files have names that begin with prefix.
func (l *loader) addLocalDependencies(
	files []model.ChartFile, prefix string, folder place, dependents []string,
) ([]model.ChartFile, error) {
	var wanted []dependency
	for _, file := range files {
		if name, ok := strings.CutPrefix(file.Name, prefix); ok && slices.Contains(dependencyFiles, name) {
			wanted = append(wanted, localDependencies(file.Data)...)
		}
	}
	if len(wanted) == 0 {
		return files, nil
	}
	if dependents = append(dependents, folder.real); len(dependents) > maxDepth {
		return nil, tooDeep(folder.label)
	}
	vendored := vendoredFolders(files, prefix)
	seen := map[string]bool{}
	for _, d := range wanted {
		target := place{real: d.folder(l.files, folder.real)}
		target.label = l.files.Label(target.real)
		if seen[target.real] {
			continue
		}
		seen[target.real] = true
		var err error
		switch copied, isVendored := vendored[d.Name]; {
		case !isVendored:
			files, err = l.addLocalDependency(files, prefix, d, target, dependents)
		case l.files.Real(folder.child(copied).real) == target.real:
			// The source itself lies in charts/, and may lack dependencies of its own.
			files, err = l.addLocalDependencies(files, prefix+copied+"/", target, dependents)
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (l *loader) addLocalDependency(
	files []model.ChartFile, prefix string, d dependency, target place, dependents []string,
) ([]model.ChartFile, error) {
	var obstacle string
	switch {
	case !l.repository.Holds(target.real):
		obstacle = "lies outside the repository"
	case slices.Contains(dependents, target.real):
		obstacle = "depends on itself"
	case !IsFolder(l.files, target.real):
		obstacle = "is not a chart's folder"
	}
	if obstacle != "" {
		l.leaveOut(fmt.Sprintf("dependency %q at %s %s", d.Name, d.Repository, obstacle))
		return files, nil
	}
	subchart, err := l.readChartFolder(target, dependents)
	if err != nil {
		return nil, err
	}
	name := strings.TrimLeft(path.Base("/"+d.Name), "/._")
	if name == "" {
		name = "dependency"
	}
	return addSubchart(files, prefix+subchartsFolder+name, subchart), nil
}

// vendoredFolders maps the name of each chart in charts/ to its folder, such as "charts/db-1.0.0".
func vendoredFolders(files []model.ChartFile, prefix string) map[string]string {
	folders := map[string]string{}
	for _, file := range files {
		rest, inCharts := strings.CutPrefix(file.Name, prefix+subchartsFolder)
		folder, name, _ := strings.Cut(rest, "/")
		if !inCharts || name != chartFile || isHiddenSubchart(folder) {
			continue
		}
		var metadata struct {
			Name string `yaml:"name"`
		}
		if yaml.Unmarshal(file.Data, &metadata) == nil {
			folders[metadata.Name] = subchartsFolder + folder
		}
	}
	return folders
}
