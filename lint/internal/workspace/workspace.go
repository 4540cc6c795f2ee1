// Package workspace shows files as they are on disk, with unsaved edits, or as a git revision has them, and records
// what is read of them. It is the only package of the engine that opens a file or runs git, and it uses no network.
//
// The files are named by strangers, so reads are bounded, pipes are refused unless the user
// typed them, and [Repository] tells which links may be followed.
package workspace

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// tree is a place that holds files. Unlike those of a plain fs.FS, its names are the operating system's absolute paths.
type tree interface {
	fs.ReadDirFS
	fs.StatFS
	fs.ReadLinkFS
	// EvalLinks resolves all links in a path, which must exist.
	EvalLinks(path string) (string, error)
	Close()
}

// Workspace is one state of the files. Its paths are absolute, or relative to its root. A path means the same place in
// every workspace of a run, so code that finds or loads a chart works on any of them. It is safe for concurrent use.
type Workspace struct {
	tree tree
	view model.View
	// revision is nil for today's files.
	revision *model.Revision
	// record is nil if reads are not recorded. isShared keeps them out of the record's scopes.
	record   *Record
	isShared bool
}

// Disk shows the saved files. It has no root, and is for the paths that Helm's settings and the caches name.
var Disk = Workspace{tree: disk{}}

// NewView returns the view from a folder, with some files that are not saved. A nil text stands for a deleted file.
// An empty root is the process's working folder, and this is the only place that asks for that.
func NewView(root string, overlay map[string][]byte) (model.View, error) {
	if !filepath.IsAbs(root) {
		working, err := os.Getwd()
		if err != nil {
			return model.View{}, Explain("the working folder", err)
		}
		root = filepath.Join(Disk.Real(working), root)
	}
	if _, err := Disk.ReadDir(root); os.IsNotExist(err) {
		return model.View{}, Explain(root, err)
	}
	view := model.View{Root: Disk.Real(root), Overlay: map[string]model.Edit{}}
	saved := Workspace{tree: disk{}, view: model.View{Root: view.Root}}
	for name, data := range overlay {
		if data == nil {
			view.Overlay[saved.RealParent(name)] = model.Edit{Deleted: true}
		} else {
			// Saving a file writes through a link.
			view.Overlay[saved.Real(name)] = model.Edit{Data: data}
		}
	}
	return view, nil
}

// New shows today's files.
func New(view model.View) Workspace {
	if len(view.Overlay) == 0 {
		return Workspace{tree: disk{}, view: view}
	}
	return Workspace{tree: newOverlay(view.Overlay), view: view}
}

// Open returns the files of a revision or, if that is nil, today's. The caller must Close the workspace.
func Open(ctx context.Context, view model.View, revision *model.Revision) (Workspace, error) {
	if revision == nil {
		return New(view), nil
	}
	return New(view).At(ctx, *revision)
}

// View returns what another process needs to see today's files as this one does.
func (w Workspace) View() model.View { return w.view }

// Today returns today's files, with the same root and no record.
func (w Workspace) Today() Workspace { return New(w.view) }

// IsRevision reports whether the files are those of a commit.
func (w Workspace) IsRevision() bool { return w.revision != nil }

// Close ends the programs that a revision is read through.
func (w Workspace) Close() { w.tree.Close() }

type disk struct{}

func (disk) Open(path string) (fs.File, error)          { return os.Open(path) }
func (disk) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }
func (disk) Stat(path string) (fs.FileInfo, error)      { return os.Stat(path) }
func (disk) Lstat(path string) (fs.FileInfo, error)     { return os.Lstat(path) }
func (disk) ReadLink(path string) (string, error)       { return os.Readlink(path) }
func (disk) EvalLinks(path string) (string, error)      { return filepath.EvalSymlinks(path) }
func (disk) Close()                                     {}

// Open opens a file for reading.
func (w Workspace) Open(path string) (fs.File, error) {
	file, err := w.tree.Open(w.fromRoot(path))
	w.note(path, true, model.ReadContent, err)
	return file, err
}

// ReadDir lists a folder, sorted by name.
func (w Workspace) ReadDir(path string) ([]fs.DirEntry, error) {
	entries, err := w.tree.ReadDir(w.fromRoot(path))
	w.note(path, true, model.ReadListing, err)
	return entries, err
}

// Stat describes what a path leads to.
func (w Workspace) Stat(path string) (fs.FileInfo, error) {
	info, err := w.tree.Stat(w.fromRoot(path))
	w.note(path, true, accessOf(info), err)
	return info, err
}

// Lstat is Stat, but describes a link itself.
func (w Workspace) Lstat(path string) (fs.FileInfo, error) {
	info, err := w.tree.Lstat(w.fromRoot(path))
	w.note(path, false, accessOf(info), err)
	return info, err
}

// EvalLinks resolves all links in a path, which must exist.
func (w Workspace) EvalLinks(path string) (string, error) {
	resolved, err := w.tree.EvalLinks(w.fromRoot(path))
	w.note(path, true, 0, err)
	return resolved, err
}

// LinkTarget returns the absolute path that a link holds, which need not exist.
func (w Workspace) LinkTarget(link string) (string, error) {
	target, err := linkTarget(w.tree, w.Abs(link))
	w.note(link, false, model.ReadContent, err)
	return target, err
}

func linkTarget(files tree, link string) (string, error) {
	target, err := files.ReadLink(link)
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(link), target)
	}
	return target, err
}

// Has tells whether something is at a path, if only a broken link.
func (w Workspace) Has(path string) bool {
	_, err := w.Lstat(path)
	return err == nil
}

// IsFolder tells whether a path leads to a folder.
func (w Workspace) IsFolder(path string) bool {
	info, err := w.Stat(path)
	return err == nil && info.IsDir()
}

// Glob returns the slash-separated paths that match a pattern of path.Match, in which ** crosses folders, sorted.
// A faulty pattern matches nothing.
func (w Workspace) Glob(pattern string) []string {
	folder, rest := doublestar.SplitPattern(filepath.ToSlash(pattern))
	matches, _ := doublestar.Glob(below{w, folder}, rest, doublestar.WithNoFollow())
	for i, match := range matches {
		matches[i] = path.Join(folder, match)
	}
	slices.Sort(matches)
	return matches
}

// below shows a folder of a workspace as a plain fs.FS.
type below struct {
	files  Workspace
	folder string
}

func (b below) Open(name string) (fs.File, error)     { return b.files.Open(path.Join(b.folder, name)) }
func (b below) Stat(name string) (fs.FileInfo, error) { return b.files.Stat(path.Join(b.folder, name)) }
func (b below) ReadDir(name string) ([]fs.DirEntry, error) {
	return b.files.ReadDir(path.Join(b.folder, name))
}
