// Package workspace shows files as they are on disk or as a git revision has them.
// It is the only package of the engine that opens a file or runs git, and it uses no network.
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

// tree is a place that holds files. Unlike those of a plain fs.FS, its names are the operating
// system's paths: absolute, or relative to the working folder.
type tree interface {
	fs.ReadDirFS
	fs.StatFS
	fs.ReadLinkFS
	// EvalLinks resolves all links in an absolute path, which must exist.
	EvalLinks(path string) (string, error)
	// Label returns the name by which reports call a file.
	Label(path string) string
	Close()
}

// Workspace is one state of the files. A path means the same place in every workspace,
// so code that finds or loads a chart works on any of them. It is safe for concurrent use.
type Workspace struct{ tree }

// Disk shows the files as they are now.
var Disk = Workspace{disk{}}

type disk struct{}

func (disk) Open(path string) (fs.File, error)          { return os.Open(path) }
func (disk) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }
func (disk) Stat(path string) (fs.FileInfo, error)      { return os.Stat(path) }
func (disk) Lstat(path string) (fs.FileInfo, error)     { return os.Lstat(path) }
func (disk) ReadLink(path string) (string, error)       { return os.Readlink(path) }
func (disk) EvalLinks(path string) (string, error)      { return filepath.EvalSymlinks(path) }
func (disk) Label(path string) string                   { return Display(path) }
func (disk) Close()                                     {}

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

// LinkTarget returns the path that a link holds, which need not exist.
func (w Workspace) LinkTarget(link string) (string, error) {
	target, err := w.ReadLink(link)
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(link), target)
	}
	return target, err
}

// Open returns the files of a revision or, if that is nil, the disk. The caller must Close the workspace.
func Open(ctx context.Context, revision *model.Revision) (Workspace, error) {
	if revision == nil {
		return Disk, nil
	}
	return At(ctx, *revision)
}
