package workspace

import (
	"bytes"
	"errors"
	"math"
	"slices"
)

// ErrChanged is the error for a file that is no longer as it was read.
var ErrChanged = errors.New("it has changed since it was read")

// MayRewrite reports whether a path leads, through no link, to a file of the repository around one of some folders.
func (w Workspace) MayRewrite(path string, folders ...string) bool {
	return !w.IsRevision() && w.Real(path) == w.Abs(path) && slices.ContainsFunc(folders, func(folder string) bool { return w.RepositoryOf(folder).Holds(path) })
}

// Rewrite is [Workspace.Update] for a user's file, which must be no link and still have its old content.
func (w Workspace) Rewrite(path string, old, edited []byte) error {
	if Disk.Real(w.Abs(path)) != w.Abs(path) {
		return Explain(path, errors.New("a link leads to it"))
	}
	return w.Update(path, math.MaxInt32, func(now []byte) ([]byte, error) {
		if now == nil || !bytes.Equal(now, old) {
			return nil, Explain(path, ErrChanged)
		}
		return edited, nil
	})
}
