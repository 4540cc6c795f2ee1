package chart

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

const localScheme = "file://"

// dependencyFiles are where a chart lists its dependencies: the second is that of apiVersion v1.
var dependencyFiles = []string{chartFile, "requirements.yaml"}

// lockFiles are where `helm dependency update` writes the versions that it chose.
var lockFiles = []string{"Chart.lock", "requirements.lock"}

type dependency struct {
	Version    string `yaml:"version"`
	Name       string `yaml:"name"`
	Repository string `yaml:"repository"`
	// stale lists the versions of it in charts/ that are not wanted.
	stale []string
	// at is where it is listed.
	at model.Location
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

func localDependencies(data []byte) []dependency {
	if !bytes.Contains(data, []byte(localScheme)) {
		return nil
	}
	return slices.DeleteFunc(parseInfo(data).Dependencies, func(d dependency) bool { return !d.isLocal() })
}

// addDependencies does in memory what `helm dependency build` does.
// The chart is the one in folder, whose files have names that begin with prefix.
func (l *loader) addDependencies(
	files []model.ChartFile, prefix string, folder place, dependents []string,
) ([]model.ChartFile, error) {
	var wanted []dependency
	for _, file := range files {
		if name, ok := strings.CutPrefix(file.Name, prefix); ok && slices.Contains(dependencyFiles, name) {
			for _, d := range localDependencies(file.Data) {
				before, _, _ := bytes.Cut(file.Data, []byte(d.Repository))
				d.at = model.Location{File: file.Path, Line: 1 + bytes.Count(before, []byte("\n"))}
				wanted = append(wanted, d)
			}
		}
	}
	if len(wanted) == 0 && !slices.ContainsFunc(l.resolved, func(d model.Dependency) bool { return d.Of == folder.real }) {
		return files, nil
	}
	if dependents = append(dependents, folder.real); len(dependents) > maxDepth {
		return nil, tooDeep(folder.label)
	}
	vendored := map[string]string{}
	for name, chart := range vendoredCharts(files, prefix) {
		vendored[chart.Name] = name
	}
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
			files, err = l.addDependencies(files, prefix+copied+"/", target, dependents)
		}
		if err != nil {
			return nil, err
		}
	}
	return l.addResolved(files, prefix, folder, dependents)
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
		cause := fmt.Sprintf("its dependency %q is at %s, but there is no chart in %s; correct the path, or check out what should be there", d.Name, d.Repository, target.label)
		return nil, &model.InputError{Location: d.at, Cause: cause}
	}
	if obstacle != "" {
		l.leaveOut(fmt.Sprintf("dependency %q at %s %s", d.Name, d.Repository, obstacle))
		return files, nil
	}
	subchart, err := l.readChartFolder(target, dependents)
	if err != nil {
		return nil, err
	}
	return addSubchart(files, prefix+subchartsFolder+folderNameOf(d.Name), subchart), nil
}

// folderNameOf makes a name for a dependency's folder that Helm does not pass over.
func folderNameOf(dependency string) string {
	return cmp.Or(strings.TrimLeft(path.Base("/"+dependency), "/._"), "dependency")
}

// vendoredCharts holds each chart in charts/ by its folder, such as "charts/db-1.0.0".
func vendoredCharts(files []model.ChartFile, prefix string) map[string]info {
	charts := map[string]info{}
	for _, file := range files {
		rest, inCharts := strings.CutPrefix(file.Name, prefix+subchartsFolder)
		if folder, name, _ := strings.Cut(rest, "/"); inCharts && name == chartFile && !isHiddenSubchart(folder) {
			charts[subchartsFolder+folder] = parseInfo(file.Data)
		}
	}
	return charts
}
