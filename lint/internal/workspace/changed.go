package workspace

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Changed is a set of files that were edited, added or deleted, by the paths that [model.Reads] has.
type Changed map[string]bool

// Among returns, sorted, the changed files that some reads depend on by name: those that were read or found absent,
// and those above any path that was asked for, as a submodule is.
func (c Changed) Among(reads model.Reads) []string {
	if len(c) == 0 {
		return nil
	}
	found, seen := map[string]bool{}, map[string]bool{}
	for path, access := range reads {
		// An edit leaves a file where it is. If it has come or gone, the other side of the change finds it absent.
		if c[path] && access&^(model.FoundFile|model.Carried|model.LeftOut) != 0 {
			found[path] = true
		}
		for folder := filepath.Dir(path); !seen[folder]; folder = filepath.Dir(folder) {
			if seen[folder] = true; c[folder] {
				found[folder] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// Near returns, sorted, the changed files that may have a part in some reads: those of Among, those that were only
// asked for or carried, and those below a folder that was listed or found absent.
func (c Changed) Near(reads model.Reads) []string {
	near := c.Among(reads)
	for file := range c {
		isNear := reads[file] != 0
		for folder := file; !isNear && !isTop(folder); {
			folder = filepath.Dir(folder)
			isNear = reads[folder]&(model.ReadListing|model.FoundAbsent) != 0
		}
		if isNear {
			near = append(near, file)
		}
	}
	slices.Sort(near)
	return slices.Compact(near)
}
