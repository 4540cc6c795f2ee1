package deployer

import (
	"path"
	"path/filepath"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// UseLocalCopy sets the chart to the copy that the config gives for one of its names.
func (r *Reader) UseLocalCopy(d *Release, version string, names ...string) bool {
	for _, name := range names {
		for _, key := range []string{name + "@" + version, name} {
			if local, ok := r.LocalCharts[key]; ok {
				d.Chart = local
				return true
			}
		}
	}
	return false
}

// UseRemoteChart is UseLocalCopy for a chart that can be nowhere else.
func (r *Reader) UseRemoteChart(d *Release, version string, names ...string) {
	if !r.UseLocalCopy(d, version, names...) {
		d.Omit("its chart is remote; map %q to a copy under localCharts in the config", names[0])
	}
}

// UseChartInGit sets the chart to one that is named from the root of a git repository, and
// returns that root. It is looked for above the release's file, from the top.
func (r *Reader) UseChartInGit(d *Release, name, source string) (root string) {
	if r.UseLocalCopy(d, "", source+"/"+path.Clean(name), path.Clean(name)) {
		return r.Files.RepositoryOf(d.Chart).Root
	}
	for _, root := range r.GitRoots(d.At.File) {
		if folder := filepath.Join(root, filepath.FromSlash(name)); chart.IsAt(r.Files, folder) && r.MayRead(d, folder) {
			d.Chart = workspace.Display(folder)
			return root
		}
	}
	d.Omit("there is no chart at %s in this repository; if it is in another, map %q to a copy under localCharts in the config",
		name, source+"/"+path.Clean(name))
	return ""
}

// GitRoots lists the folders that a deployer's path may start from, the likeliest first.
func (r *Reader) GitRoots(file string) []string {
	folder := r.Files.Real(filepath.Dir(file))
	top := r.Files.RepositoryOf(folder).Root
	var roots []string
	for ; folder != top && workspace.Contains(top, folder); folder = filepath.Dir(folder) {
		roots = append([]string{folder}, roots...)
	}
	return append(append([]string{top}, roots...), r.Files.RepositoryOf(".").Root, workspace.Abs("."))
}
