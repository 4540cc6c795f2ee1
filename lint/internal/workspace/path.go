package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Abs makes a path absolute. Unlike filepath.Abs, it starts from where the working folder
// really is, so ".." means what it means to the operating system.
func Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	folder, err := os.Getwd()
	if err != nil {
		return filepath.Clean(path)
	}
	return filepath.Join(Disk.Real(folder), path)
}

// Real makes a path absolute and resolves its links. The part that does not exist is kept as it is.
func (w Workspace) Real(path string) string {
	path = Abs(path)
	if resolved, err := w.EvalLinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path || !filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(w.Real(parent), filepath.Base(path))
}

// Display returns the path to report, which also opens the file:
// slash-separated and relative to the working folder.
func Display(path string) string {
	path = Abs(path)
	folder := Abs(".")
	if !Contains(folder, path) {
		// The path may reach the working folder through a link, as /tmp does on macOS.
		if resolved := Disk.Real(path); Contains(folder, resolved) {
			path = resolved
		}
	}
	return RelativeTo(folder, path)
}

// Contains tells whether path is folder or lies in it, going by their text.
func Contains(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && relative != ".." && !strings.HasPrefix(relative, ".."+string(filepath.Separator))
}

// RealParent is Real for the folders on the way to a file, and leaves the file itself a link if it is one.
func (w Workspace) RealParent(file string) string {
	file = Abs(file)
	return filepath.Join(w.Real(filepath.Dir(file)), filepath.Base(file))
}

// RefuseURL returns an error if name is a URL.
func RefuseURL(name string) error {
	if strings.Contains(name, "://") {
		return fmt.Errorf("%s is a URL: download it and give the copy or, for a chart in a repository, give its name with --repo", name)
	}
	return nil
}

// RelativeTo writes a path slash-separated and relative to a folder.
func RelativeTo(folder, path string) string {
	if relative, err := filepath.Rel(Abs(folder), Abs(path)); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
