package workspace

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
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

// At shows the files of a revision at the paths that they would have if it were checked out.
// Nothing outside its repository exists there. The caller must Close the workspace.
func At(ctx context.Context, revision model.Revision) (Workspace, error) {
	store, err := openObjectStore(ctx, revision.Root)
	if err != nil {
		return Workspace{}, err
	}
	c := &commit{Revision: revision, objectStore: store}
	c.top = c.newEntry(revision.Root, fs.ModeDir, revision.Commit+"^{tree}")
	return Workspace{c}, nil
}

// commit reads a folder from git when it is first asked for.
type commit struct {
	model.Revision
	*objectStore
	top *entry
}

// entry is a file, link or folder of a commit.
type entry struct {
	path string
	mode fs.FileMode
	// id is empty for the folders that git has no object for: .git, and those above the repository.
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

func (c *commit) newEntry(path string, mode fs.FileMode, id string) *entry {
	e := &entry{path: path, mode: mode, id: id}
	e.children = sync.OnceValues(func() (map[string]*entry, error) { return c.list(e) })
	return e
}

func (c *commit) list(folder *entry) (map[string]*entry, error) {
	if !folder.IsDir() {
		return nil, syscall.ENOTDIR
	}
	children := map[string]*entry{}
	add := func(name string, mode fs.FileMode, id string) {
		children[name] = c.newEntry(filepath.Join(folder.path, name), mode, id)
	}
	if folder == c.top {
		// It marks the top of the repository, which links may not leave.
		add(".git", fs.ModeDir, "")
	}
	if folder.id == "" {
		return children, nil
	}
	listing, err := c.read(folder.id)
	// Each record is a mode, a space, a name, a zero byte and the object's ID in binary.
	for idSize := len(c.Commit) / 2; err == nil && len(listing) > 0; listing = listing[idSize:] {
		var record []byte
		if record, listing, _ = bytes.Cut(listing, []byte{0}); len(listing) < idSize {
			return nil, errors.New("git's listing of the folder is cut off")
		}
		mode, name, _ := strings.Cut(string(record), " ")
		switch id := hex.EncodeToString(listing[:idSize]); mode {
		case "40000":
			add(name, fs.ModeDir, id)
		case "120000":
			add(name, fs.ModeSymlink, id)
		case "160000":
			// A submodule's files are in another repository.
		default:
			add(name, 0, id)
		}
	}
	return children, err
}

// maxLinks ends the walk through links that loop.
const maxLinks = 40

// find follows the links on the way to a path and, if followLast is set, the one at its end.
func (c *commit) find(path string, followLast bool) (*entry, error) {
	for range maxLinks {
		found, rest, err := c.walkToLink(Abs(path))
		if err != nil || found.mode != fs.ModeSymlink || len(rest) == 0 && !followLast {
			return found, err
		}
		target, err := Workspace{c}.LinkTarget(found.path)
		if err != nil {
			return nil, err
		}
		path = filepath.Join(append([]string{target}, rest...)...)
	}
	return nil, syscall.ELOOP
}

// walkToLink goes down a path as far as its first link, and returns the names that are left.
func (c *commit) walkToLink(path string) (found *entry, rest []string, err error) {
	if Contains(path, c.Root) && path != c.Root {
		return c.newEntry(path, fs.ModeDir, ""), nil, nil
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
	stream, err := c.open(link.id)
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
	}
	stream, err := c.open(found.id)
	if err != nil {
		return nil, err
	}
	return blob{stream, found}, nil
}

// Label names a file as git does: main:charts/edge.
func (c *commit) Label(path string) string {
	return c.Name + ":" + RelativeTo(c.Root, path)
}

type blob struct {
	io.ReadCloser
	entry *entry
}

func (b blob) Stat() (fs.FileInfo, error) { return b.entry, nil }
