package run

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// listChanges gives each file of a change its status. A file is checked if some target has it, and all that have it
// were checked. It returns nil for a run that is about no change.
func (r *reporter) listChanges(targets []target.Target, results []model.Result) []model.FileChange {
	if !r.IsChange() {
		return nil
	}
	// checkedFor names what each file was checked for, and gaps says why a part of that was not.
	checkedFor, gaps := map[string][]string{}, map[string]string{}
	enter := func(files []string, what, gap string) {
		for _, file := range files {
			checkedFor[file], gaps[file] = append(checkedFor[file], what), cmp.Or(gaps[file], gap)
		}
	}
	for i, t := range targets {
		lines := slices.Concat(t.Skipped, results[i].Skipped)
		enter(t.Feeds, t.Job.Name, cmp.Or(results[i].Failure, firstGap(lines, t.Job, "")))
		for _, release := range t.Releases {
			what := fmt.Sprintf("release %q", release.Name)
			switch {
			case release.IsLeftAlone:
			case isChecked(release, results[i]):
				if results[i].Releases[release.Index].LacksDependency {
					what += ", apart from its missing dependency"
				}
				enter(release.Feeds, what, firstGap(lines, t.Job, t.Job.Releases[release.Index].Chart))
			case release.Changed:
				enter(release.Feeds, what, what+" was not checked"+reasonOf(release))
			}
		}
	}
	changes := []model.FileChange{}
	for _, file := range r.Changes {
		switch what := withoutRepeats(checkedFor[file.Path]); {
		case file.Status == model.NotChecked || len(what) == 0:
		case gaps[file.Path] != "":
			file.Status, file.Reason = model.NotChecked, gaps[file.Path]
		case len(what) > 1:
			file.Status, file.Reason = model.Checked, fmt.Sprintf("it has a part in %s and %d more", what[0], len(what)-1)
		default:
			file.Status, file.Reason = model.Checked, "it has a part in "+what[0]
		}
		changes = append(changes, file.FileChange)
	}
	return changes
}

// firstGap returns the first reason that keeps a job from passing, other than those about the charts of its other releases.
func firstGap(lines []model.Skipped, job model.Job, chart string) string {
	for _, line := range lines {
		isOfOther := job.Stack && line.Chart != chart && slices.ContainsFunc(job.Releases, func(r model.Release) bool { return r.Chart == line.Chart })
		if line.Incomplete && !isOfOther {
			return line.Chart + ": " + line.Reason
		}
	}
	return ""
}

func isChecked(release target.Release, result model.Result) bool {
	return release.Index >= 0 && release.Index < len(result.Releases) && result.Releases[release.Index].Checked
}

// listInputs returns the real path of each file that the run has read. Of those that a chart only carries, it leaves
// out what may be an earlier report.
func (r *reporter) listInputs(results []model.Result) (paths []string) {
	reads := r.Reads()
	for _, result := range results {
		workspace.Merge(reads, result.Reads)
	}
	if baseline := r.BaselinePath(); baseline != "" {
		reads[r.Files().Real(baseline)] = model.ReadContent
	}
	for path, access := range reads {
		isSource := slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(path)) || strings.HasPrefix(filepath.Base(path), "README")
		if access&model.ReadContent != 0 || access&model.Carried != 0 && isSource {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
