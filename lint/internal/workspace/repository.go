package workspace

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Repository is the folder that links and relative paths may not leave.
type Repository struct {
	// Root is absolute and free of links.
	Root  string
	files Workspace
}

// RepositoryOf returns the nearest folder, from folder upwards, that holds .git.
// Failing that it is the root if that contains folder, or else folder itself.
func (w Workspace) RepositoryOf(folder string) Repository {
	folder = w.Real(folder)
	for candidate := folder; ; candidate = filepath.Dir(candidate) {
		// No change can bring or take a .git, so this is not recorded.
		if _, err := w.tree.Lstat(filepath.Join(candidate, ".git")); err == nil {
			return Repository{candidate, w}
		}
		if isTop(candidate) {
			break
		}
	}
	if root := w.view.Root; !isTop(root) && Contains(root, folder) {
		return Repository{root, w}
	}
	return Repository{folder, w}
}

func isTop(folder string) bool { return filepath.Dir(folder) == folder }

// Holds tells whether a path, with its links resolved, is in the repository.
// The .git folder is not: CI systems keep tokens there.
func (r Repository) Holds(path string) bool {
	path = r.files.Real(path)
	if !Contains(r.Root, path) {
		return false
	}
	parts := strings.Split(strings.TrimPrefix(path, r.Root), string(filepath.Separator))
	return !slices.ContainsFunc(parts, func(part string) bool { return strings.EqualFold(part, ".git") })
}

// Resolve returns the path to report for a name that a file in folder gives. A name may lead
// out of the repository in plain sight, by being absolute or with "..", but not through a link.
func (r Repository) Resolve(folder, name string) (string, error) {
	path := filepath.FromSlash(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.files.Real(folder), path)
	}
	if Contains(r.Root, path) && !r.Holds(path) {
		return "", fmt.Errorf("%s leads out of the repository", r.files.Display(path))
	}
	return r.files.Display(path), nil
}
