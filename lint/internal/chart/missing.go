package chart

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// Dependencies finds each dependency of a chart's folder that is neither vendored in the wanted version nor
// at a file:// path, as `helm dependency build` would get it. It goes on into the folders that those lead to.
// wanted lists those that could be fetched.
func (r *Resolver) Dependencies(folder string) (dependencies []model.Dependency, wanted []model.ChartRef) {
	// Fetching may have changed the answer.
	key := resolvedKey{folder, len(r.Fetched)}
	found, isKnown := r.resolved[key]
	if !isKnown {
		found.reads = r.files.During(func() { found.dependencies, found.wanted = r.resolve(folder) })
		r.resolved[key] = found
	}
	r.files.Replay(found.reads)
	return slices.Clip(found.dependencies), slices.Clip(found.wanted)
}

type resolvedKey struct {
	folder  string
	fetched int
}

type resolution struct {
	dependencies []model.Dependency
	wanted       []model.ChartRef
	reads        model.Reads
}

func (r *Resolver) resolve(folder string) (dependencies []model.Dependency, wanted []model.ChartRef) {
	repository := r.files.RepositoryOf(folder)
	for pending, seen := []string{r.files.Real(folder)}, map[string]bool{}; len(pending) > 0; pending = pending[1:] {
		folder := pending[0]
		if seen[folder] || !repository.Holds(folder) && len(seen) > 0 {
			continue
		}
		seen[folder] = true
		for _, d := range r.unvendored(folder) {
			if d.isLocal() {
				pending = append(pending, d.folder(r.files, folder))
				continue
			}
			ref := model.ChartRef{Repository: d.Repository, Name: d.Name, Version: d.Version}
			found := r.Find(ref, folder)
			if found.Path == "" && r.files.IsRevision() {
				found.Path, found.Version = downloaded(r.files.Today(), folder, ref)
				if found.Cached = found.Path != ""; found.Cached {
					found.Problem = ""
				}
			}
			dependencies = append(dependencies, model.Dependency{
				Of: folder, Name: d.Name, Title: ref.String(), Path: found.Path, Version: found.Version, Cached: found.Cached,
				Problem: found.Problem, CanFetch: found.Wanted != nil, Tried: found.Tried,
				IsAbsent: found.IsAbsent, StandIn: found.StandIn, Replaces: d.stale,
			})
			if found.Wanted != nil {
				wanted = append(wanted, *found.Wanted)
			}
			if found.Path != "" && !found.Cached {
				pending = append(pending, r.files.Real(found.Path))
			}
		}
	}
	return dependencies, wanted
}

// downloaded looks in today's charts/ for the archive that an earlier revision asks for, since git seldom has those.
func downloaded(today workspace.Workspace, folder string, ref model.ChartRef) (path, version string) {
	folder = filepath.Join(folder, subchartsFolder)
	if best := newest(archivesIn(folder, ref.Name), ref.Version); best != nil && today.RepositoryOf(filepath.Dir(folder)).Holds(best.path) {
		return best.path, best.Version
	}
	return "", ""
}

// unvendored lists the file:// dependencies of a chart's folder, and the others that charts/ lacks, at their locked versions.
func (r *Resolver) unvendored(folder string) []dependency {
	var declared, locked []dependency
	for _, name := range dependencyFiles {
		declared = append(declared, readInfo(r.files, filepath.Join(folder, name)).Dependencies...)
	}
	if !slices.ContainsFunc(declared, func(d dependency) bool { return !d.isLocal() }) {
		return declared
	}
	vendored := r.vendoredIn(folder)
	for _, name := range lockFiles {
		locked = append(locked, readInfo(r.files, filepath.Join(folder, name)).Dependencies...)
	}
	var missing []dependency
	for _, d := range declared {
		copies := named(vendored, d.Name)
		if !d.isLocal() && (newest(copies, d.Version) != nil || d.Version == "" && len(copies) > 0) {
			continue
		}
		for _, vendored := range copies {
			if !slices.ContainsFunc(declared, func(other dependency) bool { return other.Name == d.Name && Satisfies(vendored.Version, other.Version) }) {
				d.stale = append(d.stale, vendored.Version)
			}
		}
		// A lock that is out of step with Chart.yaml says nothing of this dependency.
		if at := slices.IndexFunc(locked, func(lock dependency) bool { return lock.Name == d.Name && Satisfies(lock.Version, d.Version) }); at >= 0 {
			d.Version = locked[at].Version
		}
		missing = append(missing, d)
	}
	return missing
}

// vendoredIn lists the charts in a chart's charts/.
func (r *Resolver) vendoredIn(folder string) (vendored []candidate) {
	entries, _ := r.files.ReadDir(filepath.Join(folder, subchartsFolder))
	for _, entry := range entries {
		if !isHiddenSubchart(entry.Name()) {
			vendored = append(vendored, candidate{info: infoAt(r.files, filepath.Join(folder, subchartsFolder, entry.Name()))})
		}
	}
	return vendored
}

// addResolved adds the dependencies that a Resolver has found for the chart in folder, in place of stale copies.
func (l *loader) addResolved(files []model.ChartFile, prefix string, folder place, dependents []string) ([]model.ChartFile, error) {
	added := map[string]bool{}
	for _, d := range l.resolved {
		if d.Of != folder.real {
			continue
		}
		if l.chart.Resolved = append(l.chart.Resolved, d); d.Path == "" || added[d.Path] {
			continue
		}
		added[d.Path] = true
		subchart, err := l.readResolved(d, folder, dependents)
		if err != nil {
			return nil, err
		}
		for name, vendored := range vendoredCharts(files, prefix) {
			if vendored.Name == d.Name && slices.Contains(d.Replaces, vendored.Version) {
				files = slices.DeleteFunc(files, func(file model.ChartFile) bool { return strings.HasPrefix(file.Name, prefix+name+"/") })
			}
		}
		files = addSubchart(files, prefix+subchartsFolder+folderNameOf(d.Name), subchart)
	}
	return files, nil
}

func (l *loader) readResolved(d model.Dependency, folder place, dependents []string) ([]model.ChartFile, error) {
	if d.Cached {
		// It is named as `helm dependency build` would leave it, so that ignores and baselines hold either way.
		return l.readArchive(workspace.Disk, d.Path, folder.child(subchartsFolder+folderNameOf(d.Name)+"-"+d.Version+archiveSuffix).label)
	}
	target := place{real: l.files.Real(d.Path), label: l.files.Label(d.Path)}
	switch {
	case !l.files.IsFolder(d.Path):
		return l.readArchive(l.files, d.Path, target.label)
	case slices.Contains(dependents, target.real):
		l.leaveOut(fmt.Sprintf("dependency %q at %s depends on itself", d.Name, target.label))
		return nil, nil
	}
	return l.readChartFolder(target, dependents)
}
