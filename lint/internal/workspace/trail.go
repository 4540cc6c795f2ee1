package workspace

import (
	"io/fs"
	"path/filepath"
	"slices"
)

// maxLinks ends the walk through links that loop.
const maxLinks = 40

// step is a clean absolute path, and whether a link at its end is followed.
type step struct {
	path       string
	followLast bool
}

// way is where a path leads, and through which links. What does not exist is kept as it is.
type way struct {
	links []string
	end   string
}

// trails remembers the way of each path, so that the files are asked about each folder only once.
type trails map[step]way

// follow goes through at most some number of links.
func (known trails) follow(files tree, asked step, linksLeft int) way {
	if found, isKnown := known[asked]; isKnown {
		return found
	}
	if isTop(asked.path) {
		return way{end: asked.path}
	}
	folder := known.follow(files, step{filepath.Dir(asked.path), true}, linksLeft)
	found := way{folder.links, filepath.Join(folder.end, filepath.Base(asked.path))}
	if asked.followLast && linksLeft > 0 && isLink(files, found.end) {
		found.links = append(slices.Clip(found.links), found.end)
		// A link that loops comes upon this entry, and ends there.
		known[asked] = found
		if target, err := linkTarget(files, found.end); err == nil {
			rest := known.follow(files, step{filepath.Clean(target), true}, linksLeft-1)
			found = way{slices.Compact(slices.Sorted(slices.Values(slices.Concat(found.links, rest.links)))), rest.end}
		}
	}
	known[asked] = found
	return found
}

func isLink(files tree, path string) bool {
	info, err := files.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}
