package workspace

import (
	"context"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// At shows the files of a revision at the paths that they would have if it were checked out. What git does not track,
// such as an ignored file or one outside the repository, is shown as it is on disk. The caller must Close the workspace.
func (w Workspace) At(ctx context.Context, revision model.Revision) (Workspace, error) {
	c := &commit{Revision: revision, changed: map[string]bool{}}
	c.openStore = func(folder string) (*objectStore, error) {
		store, err := openObjectStore(ctx, folder)
		if err == nil {
			c.opening.Lock()
			defer c.opening.Unlock()
			c.stores = append(c.stores, store)
		}
		return store, err
	}
	store, err := c.openStore(revision.Root)
	if err != nil {
		return Workspace{}, err
	}
	for _, path := range revision.Changed {
		for ; !c.changed[path]; path = filepath.Dir(path) {
			c.changed[path] = true
		}
	}
	c.top = c.newEntry(revision.Root, fs.ModeDir, store, revision.Commit+"^{tree}")
	return Workspace{tree: c, view: w.view, revision: &revision}, nil
}

// commit reads a folder from git when it is first asked for.
type commit struct {
	model.Revision
	top *entry
	// changed holds the changed files, and the folders above them.
	changed   map[string]bool
	openStore func(folder string) (*objectStore, error)
	// stores holds that of the repository and those of its submodules.
	stores  []*objectStore
	opening sync.Mutex
}

func (c *commit) Close() {
	for _, store := range c.stores {
		store.Close()
	}
}

// entry is a file, link or folder of a commit.
type entry struct {
	path string
	mode fs.FileMode
	// store is nil for what is read from the disk. id is empty for .git, which git has no object for.
	store    *objectStore
	id       string
	children func() (map[string]*entry, error)
}

func (e *entry) Name() string       { return filepath.Base(e.path) }
func (e *entry) Mode() fs.FileMode  { return e.mode }
func (e *entry) IsDir() bool        { return e.mode.IsDir() }
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) Sys() any           { return nil }

// Size is not known before the file is read.
func (e *entry) Size() int64 { return 0 }

func (c *commit) newEntry(path string, mode fs.FileMode, store *objectStore, id string) *entry {
	e := &entry{path: path, mode: mode, store: store, id: id}
	e.children = sync.OnceValues(func() (map[string]*entry, error) { return c.list(e) })
	return e
}

// find follows the links on the way to a path and, if followLast is set, the one at its end.
func (c *commit) find(path string, followLast bool) (*entry, error) {
	for range maxLinks {
		found, rest, err := c.walkToLink(filepath.Clean(path))
		if err != nil || found.mode != fs.ModeSymlink || len(rest) == 0 && !followLast {
			return found, err
		}
		target, err := linkTarget(c, found.path)
		if err != nil {
			return nil, err
		}
		path = filepath.Join(append([]string{target}, rest...)...)
	}
	return nil, syscall.ELOOP
}

// walkToLink goes down a path as far as its first link, and returns the names that are left.
func (c *commit) walkToLink(path string) (found *entry, rest []string, err error) {
	if !Contains(c.Root, path) {
		path = Disk.RealParent(path)
	}
	if !Contains(c.Root, path) {
		info, err := Disk.Lstat(path)
		if err != nil {
			return nil, nil, err
		}
		return c.newEntry(path, info.Mode().Type(), nil, ""), nil, nil
	}
	relative, err := filepath.Rel(c.Root, path)
	if err != nil || !filepath.IsLocal(relative) {
		return nil, nil, fs.ErrNotExist
	}
	if relative != "." {
		rest = strings.Split(relative, string(filepath.Separator))
	}
	for found = c.top; len(rest) > 0 && found.mode != fs.ModeSymlink; rest = rest[1:] {
		children, err := found.children()
		if err != nil {
			return nil, nil, err
		}
		if found = children[rest[0]]; found == nil {
			return nil, nil, fs.ErrNotExist
		}
	}
	return found, rest, nil
}

func (c *commit) Stat(path string) (fs.FileInfo, error)  { return c.describe(path, true) }
func (c *commit) Lstat(path string) (fs.FileInfo, error) { return c.describe(path, false) }

func (c *commit) describe(path string, followLast bool) (fs.FileInfo, error) {
	found, err := c.find(path, followLast)
	if err != nil {
		return nil, err
	}
	return found, nil
}

func (c *commit) EvalLinks(path string) (string, error) {
	found, err := c.find(path, true)
	if err != nil {
		return "", err
	}
	return found.path, nil
}

func (c *commit) ReadLink(path string) (string, error) {
	link, err := c.find(path, false)
	if err != nil {
		return "", err
	}
	if link.mode != fs.ModeSymlink {
		return "", fs.ErrInvalid
	}
	if link.store == nil {
		return disk{}.ReadLink(link.path)
	}
	stream, err := link.store.open(link.id)
	if err != nil {
		return "", err
	}
	defer stream.Close()
	const longestPath = 4096
	target, err := io.ReadAll(io.LimitReader(stream, longestPath))
	return filepath.FromSlash(string(target)), err
}

func (c *commit) ReadDir(path string) ([]fs.DirEntry, error) {
	folder, err := c.find(path, true)
	if err != nil {
		return nil, err
	}
	children, err := folder.children()
	var entries []fs.DirEntry
	for _, name := range slices.Sorted(maps.Keys(children)) {
		entries = append(entries, fs.FileInfoToDirEntry(children[name]))
	}
	return entries, err
}

func (c *commit) Open(path string) (fs.File, error) {
	found, err := c.find(path, true)
	switch {
	case err != nil:
		return nil, err
	case found.IsDir():
		return nil, syscall.EISDIR
	case found.store == nil:
		return Disk.Open(found.path)
	}
	// On disk, git has converted the line endings and run its filters, which must not look like a change.
	current, err := Disk.Lstat(found.path)
	isOnDisk := err == nil && current.Mode().IsRegular()
	if isOnDisk && !c.changed[found.path] && found.store == c.top.store {
		return Disk.Open(found.path)
	}
	stream, err := found.store.open(found.id)
	if err == nil && isOnDisk && endsLinesInCRLF(found.path) {
		stream, err = withCRLF(stream)
	}
	if err != nil {
		return nil, err
	}
	return blob{stream, found}, nil
}

type blob struct {
	io.ReadCloser
	entry *entry
}

func (b blob) Stat() (fs.FileInfo, error) { return b.entry, nil }
