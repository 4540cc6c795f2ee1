package deployer

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// RemoteChart reads a chart's name as Helm does: as an address in a registry, as a name in a repository or, without
// one, as ALIAS/NAME. A version wins over the tag of an address.
func RemoteChart(repository, name, version string) model.ChartRef {
	wanted := model.ChartRef{Repository: strings.TrimSuffix(repository, "/"), Name: name}
	switch alias, own, hasAlias := strings.Cut(name, "/"); {
	case strings.HasPrefix(name, "oci://"):
		wanted = model.OCIChart(name)
	case strings.HasPrefix(repository, "oci://"):
		wanted = model.OCIChart(wanted.Repository + "/" + name)
	case repository == "" && hasAlias:
		wanted = model.ChartRef{Repository: "@" + alias, Name: own}
	}
	wanted.Version = cmp.Or(version, wanted.Version)
	return wanted
}

// HasChartAt reports whether there is a chart at a path that a release may read.
func (t *Tree) HasChartAt(d *Release, name string) bool {
	return t.MayRead(d, name) && chart.IsAt(t.Files, name)
}

// UseChartAt sets the chart to one of the repository.
func (t *Tree) UseChartAt(d *Release, name string) {
	d.Chart = t.Files.Display(name)
	t.AddInput(d.Chart)
}

// UseLocalCopy sets a chart that cannot be fetched to its copy under localCharts. Without one, it leaves the release
// out for the given reason.
func (t *Tree) UseLocalCopy(d *Release, name, version, reason string) {
	d.Chart, _ = t.Charts.LocalCopy(version, name)
	if d.Chart == "" {
		d.Omit("%s", reason)
	}
}

// UseRemoteChart sets the chart to one that is in a repository or a registry, if it is at hand in the wanted
// version. ref has no Repository if that is not known. names are further keys for it in the config's localCharts.
func (t *Tree) UseRemoteChart(d *Release, ref model.ChartRef, names ...string) {
	found := t.Charts.FindForRelease(ref, filepath.Dir(d.At.File), names...)
	d.Wants, d.wanted, d.Chart = ref, found.Wanted, found.Path
	d.IsForeign = found.Cached || chart.IsArchiveName(found.Path) || !t.Files.RepositoryOf(filepath.Dir(d.At.File)).Holds(found.Path)
	switch {
	case strings.Contains(ref.Repository+ref.Name+ref.Version, model.UnknownText):
		d.wanted = nil
		d.lackChart("the name or version of its chart is not known here")
	case found.IsAbsent:
		d.lackChart("%s", found.Problem)
		t.flaws = append(t.flaws, model.Flaw{Kind: model.FaultDeclaration, Tool: t.Tool, At: d.At, Subject: d.Title, Cause: found.Problem})
	case found.Path == "" && found.Wanted != nil && !found.Tried:
		d.lackChart("its chart %s: %s; get it with --fetch, or map %q to a copy under localCharts in the config", ref, found.Problem, ref.Name)
	case found.Path == "" && found.Wanted != nil:
		d.lackChart("%s", found.Problem)
	case found.Path == "" && ref.Repository == "":
		d.lackChart("its chart %s: %s; give the file of its source too, or map %q to a copy under localCharts in the config", ref, found.Problem, ref.Name)
	case found.Path == "":
		d.lackChart("its chart %s: %s, or map %q to a copy under localCharts in the config", ref, found.Problem, ref.Name)
	case found.Cached:
		if d.Chart = t.Charts.Label(ref, found); found.Problem != "" {
			d.note(model.SkipFetchFailed, "version %s is from the cache, and there may be a newer one: %s", found.Version, found.Problem)
		}
	}
	if found.StandIn != "" {
		d.note(model.SkipStandIn, "%s", found.StandIn)
	}
}

// UseChartInGit sets the chart to one that is named from the root of a git repository, and
// returns that root. It is looked for above the release's file, from the top. source is the repository's name in localCharts.
func (t *Tree) UseChartInGit(d *Release, name, source, url string) (root string) {
	d.Wants.Name = path.Base(name)
	if d.Chart, _ = t.Charts.LocalCopy("", source+"/"+path.Clean(name), path.Clean(name)); d.Chart != "" {
		return t.Files.RepositoryOf(d.Chart).Root
	}
	if t.IsOther(d.At.File, url) {
		d.lackChart("its chart at %q counts as another repository's, since no git remote of this checkout leads to a repository named %q; add one if this is a fork, "+
			"or map %q to a copy under localCharts in the config", name, repositoryName(url), source+"/"+path.Clean(name))
		return ""
	}
	for _, root := range t.GitRoots(d.At.File) {
		if folder := filepath.Join(root, filepath.FromSlash(name)); chart.IsAt(t.Files, folder) && t.MayRead(d, folder) {
			d.Chart = t.Files.Display(folder)
			return root
		}
	}
	d.lackChart("there is no chart at %s in this repository; if it is in another, map %q to a copy under localCharts in the config",
		name, source+"/"+path.Clean(name))
	return ""
}

// CheckLock reports the lock file of a chart in the repository, if the tool would go by it and it is out of date.
func (t *Tree) CheckLock(d *Release) {
	if d.Omitted || d.IsForeign || !t.Files.IsFolder(d.Chart) {
		return
	}
	if stale := t.Charts.StaleLock(d.Chart); stale.File != "" {
		t.Report(model.Flaw{Kind: model.FaultStaleLock, At: model.Location{File: stale.File}, Subject: d.Title, Cause: stale.Difference, Names: []string{stale.File, stale.Dependency}})
	}
}

// VersionOfChart returns the version of a release's chart in the repository, or "" if there is none.
func (t *Tree) VersionOfChart(d *Release) string {
	if d.Omitted {
		return ""
	}
	return chart.VersionAt(t.Files, d.Chart)
}

// NameOfChart returns the name that a release's chart gives itself, or "" if the chart is not at hand.
func (t *Tree) NameOfChart(d *Release) string {
	if archive := t.Charts.Archives[d.Chart]; archive != "" {
		return chart.NameAt(workspace.Disk, archive)
	}
	if d.Omitted {
		return ""
	}
	return chart.NameAt(t.Files, d.Chart)
}
