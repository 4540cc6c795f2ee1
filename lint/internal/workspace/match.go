package workspace

import "path"

// Matches tells whether a slash-separated path, or a folder above it, matches a pattern
// of path.Match or equals it.
func Matches(pattern, file string) bool {
	for {
		if matched, _ := path.Match(pattern, file); matched || pattern == file {
			return true
		}
		parent := path.Dir(file)
		if parent == file || path.Base(file) == ".." {
			return false
		}
		file = parent
	}
}
