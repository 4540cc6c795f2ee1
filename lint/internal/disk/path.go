// Package disk reads files that others named, without blocking on them or leaving their repository.
package disk

import (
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
	return filepath.Join(Real(folder), path)
}

// Real makes a path absolute and resolves its links. The part that does not exist is kept as it is.
func Real(path string) string {
	path = Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path || !filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(Real(parent), filepath.Base(path))
}

// Display returns the path to report, which also opens the file:
// slash-separated and relative to the working folder.
func Display(path string) string {
	path = Abs(path)
	folder := Abs(".")
	if !Contains(folder, path) {
		// The path may reach the working folder through a link, as /tmp does on macOS.
		if resolved := Real(path); Contains(folder, resolved) {
			path = resolved
		}
	}
	if relative, err := filepath.Rel(folder, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Contains tells whether path is folder or lies in it, going by their text.
func Contains(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && relative != ".." && !strings.HasPrefix(relative, ".."+string(filepath.Separator))
}
