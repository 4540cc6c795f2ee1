package workspace

import (
	"fmt"
	"path/filepath"
	"strings"
)

// Abs makes a path absolute. It starts from where the root really is, so ".." means what it means to the operating system.
func (w Workspace) Abs(path string) string { return filepath.Clean(w.fromRoot(path)) }

// fromRoot is Abs, but leaves a ".." after a link for the operating system to resolve.
func (w Workspace) fromRoot(path string) string {
	if filepath.IsAbs(path) || w.view.Root == "" {
		return path
	}
	return w.view.Root + string(filepath.Separator) + path
}

// Real makes a path absolute and resolves its links. The part that does not exist is kept as it is.
func (w Workspace) Real(path string) string {
	path = w.Abs(path)
	if resolved, err := w.EvalLinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(w.Real(parent), filepath.Base(path))
}

// RealParent is Real for the folders on the way to a file, and leaves the file itself a link if it is one.
func (w Workspace) RealParent(file string) string {
	file = w.Abs(file)
	return filepath.Join(w.Real(filepath.Dir(file)), filepath.Base(file))
}

// Display returns the path to report, which also opens the file: slash-separated and relative to the root.
func (w Workspace) Display(path string) string {
	path = w.Abs(path)
	if !Contains(w.view.Root, path) {
		// The path may reach the root through a link, as /tmp does on macOS.
		if resolved := Disk.Real(path); Contains(w.view.Root, resolved) {
			path = resolved
		}
	}
	return w.RelativeTo(w.view.Root, path)
}

// Label is Display, but names a file of a revision as git does: main:charts/edge.
func (w Workspace) Label(path string) string {
	if r := w.revision; r != nil && r.Name != "" && Contains(r.Root, w.Abs(path)) {
		return r.Name + ":" + w.RelativeTo(r.Root, path)
	}
	return w.Display(path)
}

// RelativeTo writes a path slash-separated and relative to a folder.
func (w Workspace) RelativeTo(folder, path string) string {
	if relative, err := filepath.Rel(w.Abs(folder), w.Abs(path)); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Contains tells whether path is folder or lies in it, going by their text.
func Contains(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && relative != ".." && !strings.HasPrefix(relative, ".."+string(filepath.Separator))
}

// RefuseURL returns an error if name is a URL.
func RefuseURL(name string) error {
	if strings.Contains(name, "://") {
		return fmt.Errorf("%s is a URL: download it and give the copy or, for a chart in a repository, give its name with --repo", name)
	}
	return nil
}
