package workspace

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// list returns what a folder of the commit holds.
func (c *commit) list(folder *entry) (map[string]*entry, error) {
	children := map[string]*entry{}
	switch {
	case !folder.IsDir():
		return nil, syscall.ENOTDIR
	case folder.store == nil:
		return children, c.addUntracked(folder, children)
	case folder.id == "":
		return children, nil
	case folder == c.top:
		// It marks the top of the repository, which links may not leave.
		children[".git"] = c.newEntry(filepath.Join(folder.path, ".git"), fs.ModeDir, folder.store, "")
	}
	if err := c.addTracked(folder, children); err != nil {
		return nil, err
	}
	// What `helm dependency build` has left in charts/ belongs to today's chart.
	if folder.store == c.top.store && (folder.Name() != "charts" || !Disk.Has(filepath.Join(folder.path, "..", "Chart.yaml"))) {
		_ = c.addUntracked(folder, children) // The folder may be gone.
	}
	if children["Chart.yaml"] != nil && children["charts"] != nil && children["charts"].store == nil {
		delete(children, "charts")
	}
	return children, nil
}

// addUntracked adds what is on disk and is not new, so that git ignores it or it lies outside the repository.
func (c *commit) addUntracked(folder *entry, children map[string]*entry) error {
	entries, err := Disk.ReadDir(folder.path)
	for _, e := range entries {
		if path := filepath.Join(folder.path, e.Name()); children[e.Name()] == nil && !c.changed[path] {
			children[e.Name()] = c.newEntry(path, e.Type(), nil, "")
		}
	}
	return err
}

func (c *commit) addTracked(folder *entry, children map[string]*entry) error {
	listing, err := folder.store.read(folder.id)
	// Each record is a mode, a space, a name, a zero byte and the object's ID in binary.
	for idSize := len(c.Commit) / 2; err == nil && len(listing) > 0; listing = listing[idSize:] {
		var record []byte
		if record, listing, _ = bytes.Cut(listing, []byte{0}); len(listing) < idSize {
			return errors.New("git's listing of the folder is cut off")
		}
		mode, name, _ := strings.Cut(string(record), " ")
		switch path, id := filepath.Join(folder.path, name), hex.EncodeToString(listing[:idSize]); mode {
		case "40000":
			children[name] = c.newEntry(path, fs.ModeDir, folder.store, id)
		case "120000":
			children[name] = c.newEntry(path, fs.ModeSymlink, folder.store, id)
		case "160000":
			children[name] = c.submodule(path, id, c.changed[path] || folder.store != c.top.store)
		default:
			children[name] = c.newEntry(path, 0, folder.store, id)
		}
	}
	return err
}

// submodule returns the folder of a submodule at one of its own commits.
func (c *commit) submodule(path, commit string, mayDiffer bool) *entry {
	folder := c.newEntry(path, fs.ModeDir, nil, "")
	if mayDiffer && Disk.Has(filepath.Join(path, ".git")) {
		folder.children = sync.OnceValues(func() (map[string]*entry, error) {
			store, err := c.openStore(path)
			if err != nil {
				return nil, err
			}
			children, err := c.newEntry(path, fs.ModeDir, store, commit+"^{tree}").children()
			if err == nil {
				children[".git"] = c.newEntry(filepath.Join(path, ".git"), fs.ModeDir, store, "")
			}
			return children, err
		})
	}
	return folder
}
