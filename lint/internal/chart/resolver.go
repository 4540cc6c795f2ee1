package chart

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// Resolver finds a chart by its name and version, without the network. It looks in this order: among
// the config's local copies, in the same repository, in chartguard's cache and in Helm's caches.
type Resolver struct {
	files       workspace.Workspace
	localCharts map[string]string
	*Caches
	// siblings holds the charts of each repository that has been searched, by its root.
	siblings map[string][]candidate
	resolved map[resolvedKey]resolution
}

// NewResolver takes the config's localCharts. Resolvers for several workspaces may share the caches.
func NewResolver(files workspace.Workspace, localCharts map[string]string, caches *Caches) *Resolver {
	return &Resolver{files: files, localCharts: localCharts, Caches: caches, siblings: map[string][]candidate{}, resolved: map[resolvedKey]resolution{}}
}

// candidate is a chart that is at hand.
type candidate struct {
	info
	path string
}

// Found is the outcome of the search for a chart.
type Found struct {
	// Path is a folder or an archive in the workspace or, if Cached is set, an archive on disk. It is empty if there is none.
	Path, Version string
	Cached        bool
	// Wanted is set if the chart is not among the user's own files, and could be fetched.
	Wanted *model.ChartRef
	// Tried is set if this run has tried to fetch it.
	Tried bool
	// IsAbsent is set if its repository has answered that it has no such chart or version.
	IsAbsent bool
	// StandIn is set if Path may not be the chart that would be deployed. It says what stands in for what.
	StandIn string
	// Problem says why there is none. With a Path, it says that fetching failed and so a newer one may exist.
	Problem string
}

// LocalCopy returns the copy that the config gives for one of a chart's names, whatever its version.
// forVersion is set if the config gives it for that very version.
func (r *Resolver) LocalCopy(version string, names ...string) (path string, forVersion bool) {
	for _, name := range names {
		if path := r.localCharts[name+"@"+version]; path != "" {
			return path, true
		}
		if path := r.localCharts[name]; path != "" {
			return path, false
		}
	}
	return "", false
}

// Find looks for a chart that a file or a chart at from asks for. names are further keys for it in localCharts.
func (r *Resolver) Find(ref model.ChartRef, from string, names ...string) Found {
	names = append(names, strings.TrimSuffix(ref.Repository, "/")+"/"+ref.Name, ref.Name)
	var others []string
	if path, forVersion := r.LocalCopy(ref.Version, names...); path != "" {
		// A copy that is missing or broken is taken, so that loading it says what is wrong.
		version := infoAt(r.files, path).Version
		if _, err := semver.NewConstraint(ref.Version); forVersion || err != nil || version == "" || Satisfies(version, ref.Version) {
			return Found{Path: path, Version: version}
		}
		others = append(others, fmt.Sprintf("its local copy %s is version %s", path, version))
	}
	siblings := r.siblingsNamed(ref.Name, from)
	if best := newest(siblings, ref.Version); best != nil {
		return Found{Path: best.path, Version: best.Version, StandIn: fmt.Sprintf("%s of this repository stands in for %s", best.path, ref)}
	} else if len(siblings) > 0 {
		others = append(others, fmt.Sprintf("%s is version %s", siblings[0].path, siblings[0].Version))
	}
	found := r.FindCached(ref)
	if found.Path == "" && len(others) > 0 {
		found.Problem += " (" + strings.Join(others, ", and ") + ")"
	}
	return found
}

// FindForRelease is Find for the chart of a release. A run that fetches takes that from where the deployer would, and
// falls back on a namesake only if it cannot, as when the version is yet to be published.
func (r *Resolver) FindForRelease(ref model.ChartRef, from string, names ...string) Found {
	found := r.Find(ref, from, names...)
	if !r.PrefersPublished || found.Cached || found.StandIn == "" {
		return found
	}
	published := r.FindCached(ref)
	if published.Tried && published.Path != "" && published.StandIn == "" {
		return published
	}
	found.Wanted = published.Wanted
	if published.Tried {
		found.StandIn += ": " + published.Problem
	}
	return found
}

// newest returns the candidate with the highest version that is wanted, or nil.
func newest(candidates []candidate, wanted string) (best *candidate) {
	var highest *semver.Version
	for i, c := range candidates {
		if !Satisfies(c.Version, wanted) {
			continue
		}
		if version, err := semver.NewVersion(c.Version); best == nil || err == nil && highest != nil && version.GreaterThan(highest) {
			best, highest = &candidates[i], version
		}
	}
	return best
}

// searchDepth bounds the search outside git, where the top may be a home folder.
const searchDepth = 4

// siblingsNamed returns the charts of a name in the repository around a path, the nearest first.
func (r *Resolver) siblingsNamed(name, from string) []candidate {
	root := r.files.RepositoryOf(from).Root
	if _, searched := r.siblings[root]; !searched {
		isGit, top := r.files.Has(filepath.Join(root, ".git")), r.files.Display(root)
		tooDeep := func(folder string) bool {
			return !isGit && strings.Count(r.files.RelativeTo(root, folder), "/") >= searchDepth
		}
		paths, _ := Search(r.files.Shared(), top, tooDeep, func(error) error { return nil })
		r.siblings[root] = []candidate{}
		for _, path := range paths {
			r.siblings[root] = append(r.siblings[root], candidate{infoAt(r.files.Shared(), path), path})
		}
	}
	namesakes := slices.DeleteFunc(slices.Clone(r.siblings[root]), func(c candidate) bool {
		// A chart that wraps another often has its name, and even its version.
		return c.Name != name || slices.ContainsFunc(c.Dependencies, func(d dependency) bool { return d.Name == name })
	})
	distance := func(c candidate) int { return strings.Count(r.files.RelativeTo(from, c.path), "../") }
	slices.SortStableFunc(namesakes, func(a, b candidate) int { return distance(a) - distance(b) })
	return namesakes
}
