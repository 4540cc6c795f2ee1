package workspace

import (
	"bytes"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// overlay shows the disk with some files edited, added or deleted.
type overlay struct {
	disk
	edits map[string]model.Edit
	// below holds, for each folder above a file that has a text, the next name on the way to each such file.
	below map[string][]string
}

func newOverlay(edits map[string]model.Edit) overlay {
	o := overlay{edits: edits, below: map[string][]string{}}
	for path, edit := range edits {
		for ; !edit.Deleted && !isTop(path); path = filepath.Dir(path) {
			o.below[filepath.Dir(path)] = append(o.below[filepath.Dir(path)], filepath.Base(path))
		}
	}
	return o
}

// resolve follows the links of the disk. The overlay has none of its own.
func (o overlay) resolve(path string, followLast bool) string {
	return trails{}.follow(o.disk, step{filepath.Clean(path), followLast}, maxLinks).end
}

// find returns what the overlay has at a path, or nil and no error if the disk has the answer.
func (o overlay) find(path string, followLast bool) (*entry, error) {
	path = o.resolve(path, followLast)
	if edit, isEdited := o.edits[path]; isEdited && !edit.Deleted {
		return &entry{path: path}, nil
	}
	if len(o.below[path]) > 0 {
		return &entry{path: path, mode: fs.ModeDir}, nil
	}
	for ; !isTop(path); path = filepath.Dir(path) {
		if o.edits[path].Deleted {
			return nil, fs.ErrNotExist
		}
	}
	return nil, nil
}

func (o overlay) Stat(path string) (fs.FileInfo, error) { return o.describe(path, true, o.disk.Stat) }
func (o overlay) Lstat(path string) (fs.FileInfo, error) {
	return o.describe(path, false, o.disk.Lstat)
}

func (o overlay) describe(path string, followLast bool, saved func(string) (fs.FileInfo, error)) (fs.FileInfo, error) {
	switch found, err := o.find(path, followLast); {
	case err != nil:
		return nil, err
	case found != nil:
		return found, nil
	}
	return saved(path)
}

func (o overlay) EvalLinks(path string) (string, error) {
	switch found, err := o.find(path, true); {
	case err != nil:
		return "", err
	case found != nil:
		return found.path, nil
	}
	return o.disk.EvalLinks(path)
}

func (o overlay) Open(path string) (fs.File, error) {
	switch found, err := o.find(path, true); {
	case err != nil:
		return nil, err
	case found == nil:
		return o.disk.Open(path)
	case found.IsDir():
		return nil, syscall.EISDIR
	default:
		return blob{io.NopCloser(bytes.NewReader(o.edits[found.path].Data)), found}, nil
	}
}

func (o overlay) ReadDir(path string) ([]fs.DirEntry, error) {
	folder, err := o.find(path, true)
	if err != nil {
		return nil, err
	}
	saved, err := o.disk.ReadDir(path)
	if err != nil && folder == nil {
		return nil, err
	}
	path = o.resolve(path, true)
	byName := map[string]fs.DirEntry{}
	for _, e := range saved {
		if !o.edits[filepath.Join(path, e.Name())].Deleted {
			byName[e.Name()] = e
		}
	}
	for _, name := range o.below[path] {
		if added, _ := o.find(filepath.Join(path, name), false); added != nil {
			byName[name] = fs.FileInfoToDirEntry(added)
		}
	}
	var entries []fs.DirEntry
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		entries = append(entries, byName[name])
	}
	return entries, nil
}
