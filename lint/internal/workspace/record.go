package workspace

import (
	"errors"
	"io/fs"
	"maps"
	"sync"
	"syscall"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Record collects what is read through a workspace: files, listings, the links on the way, and paths that were absent.
// The same work gives the same result on any other files that agree with those reads.
type Record struct {
	mutex sync.Mutex
	// scopes holds all reads first, and then those of each call of During that is under way.
	scopes []model.Reads
	trails trails
}

// Recorded returns the same files with a new record.
func (w Workspace) Recorded() Workspace {
	w.record, w.isShared = &Record{scopes: []model.Reads{{}}, trails: trails{}}, false
	return w
}

// Reads returns all that has been recorded.
func (w Workspace) Reads() model.Reads { return w.record.scopes[0] }

// During returns what is read while some work runs, which also counts for the calls around this one.
// No other goroutine may use the record meanwhile.
func (w Workspace) During(work func()) model.Reads {
	if w.record == nil {
		work()
		return nil
	}
	r, own := w.record, model.Reads{}
	r.scopes = append(r.scopes, own)
	work()
	r.scopes = r.scopes[:len(r.scopes)-1]
	w.Replay(own)
	return own
}

// Replay records some earlier reads again. Whoever reuses a result calls it, since that reads nothing.
func (w Workspace) Replay(reads model.Reads) {
	if w.record == nil {
		return
	}
	w.record.mutex.Lock()
	defer w.record.mutex.Unlock()
	Merge(w.record.scopes[len(w.record.scopes)-1], reads)
}

// Shared returns the same files, but no call of During gets what is read of them. It is for a search of the whole
// repository, whose caller depends on the outcome and not on every folder that was searched.
func (w Workspace) Shared() Workspace {
	w.isShared = true
	return w
}

// ReadsOf returns what reading some files would record. It is for those whose text is at hand already.
// No other goroutine may use the record meanwhile.
func (w Workspace) ReadsOf(paths ...string) model.Reads {
	known := w.trails()
	w = w.Recorded()
	w.record.trails = known
	for _, path := range paths {
		w.note(path, true, model.ReadContent, nil)
	}
	return w.Reads()
}

func (w Workspace) trails() trails {
	if w.record == nil {
		return trails{}
	}
	return w.record.trails
}

// Merge adds some reads to others.
func Merge(into, more model.Reads) {
	for path, access := range more {
		into[path] |= access
	}
}

func accessOf(info fs.FileInfo) model.Access {
	if info != nil && info.IsDir() {
		return model.FoundFolder
	}
	return model.FoundFile
}

// note records one access to a path, or its failure.
func (w Workspace) note(path string, followLast bool, access model.Access, err error) {
	r := w.record
	if r == nil {
		return
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		access = model.FoundAbsent
	} else if err != nil {
		access |= model.ReadFailed
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	scope := r.scopes[len(r.scopes)-1]
	if w.isShared {
		scope = r.scopes[0]
	}
	found := r.trails.follow(w.tree, step{w.Abs(path), followLast}, maxLinks)
	for _, link := range found.links {
		scope[link] |= model.ReadContent
	}
	if access != 0 {
		scope[found.end] |= access
	}
}

// ReadsOfToday returns the reads of a revision that today's files may have answered, as they do for what git ignores.
func (w Workspace) ReadsOfToday() model.Reads {
	reads := maps.Clone(w.Reads())
	for _, path := range w.revision.Changed {
		delete(reads, path)
	}
	return reads
}
