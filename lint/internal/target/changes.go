package target

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// change holds the files that a run is about, by the paths that [model.Reads] has.
type change struct {
	// listed are the files that the run accounts for, and differing those that the base has otherwise. They are the
	// same unless the request names the files. all holds both.
	listed, differing, all workspace.Changed
	// revision is the base. It is nil if the request names the files, and there is no commit to compare them with.
	revision *model.Revision
}

// findChange returns the change that the request asks about.
func (s *Selector) findChange(ctx context.Context) (*change, error) {
	c := &change{listed: workspace.Changed{}, differing: workspace.Changed{}, all: workspace.Changed{}}
	revision, err := s.findBase(ctx)
	if err != nil {
		return nil, err
	}
	if revision != nil {
		c.revision = revision
		for _, file := range revision.Changed {
			c.differing[file], c.all[file] = true, true
		}
	}
	if !s.request.ChangedFiles {
		c.listed = c.all
		return c, nil
	}
	for _, path := range s.request.Paths {
		file := s.files.RealParent(path)
		c.listed[file], c.all[file] = true, true
		// A file may lie in a submodule, which git names as a whole.
		if c.revision == nil || !workspace.Contains(c.revision.Root, file) || isBelowAny(c.differing, file) {
			c.differing[file] = true
		}
	}
	for file := range c.differing {
		if isBelowAny(c.listed, file) {
			c.listed[file] = true
		}
	}
	return c, nil
}

// findBase returns the base of the change. It is nil if there is no commit, and the request can do without one.
func (s *Selector) findBase(ctx context.Context) (*model.Revision, error) {
	revision, err := s.files.FindRevision(ctx, cmp.Or(s.request.ChangedSince, "HEAD"))
	switch {
	case err == nil:
		return &revision, nil
	case s.request.ChangedSince != "" || s.request.NewOnly:
		return nil, err
	}
	return nil, nil
}

func isBelowAny(paths workspace.Changed, file string) bool {
	for folder := filepath.Dir(file); folder != file; file, folder = folder, filepath.Dir(folder) {
		if paths[folder] {
			return true
		}
	}
	return false
}

// only returns, sorted and once each, those of some files that are in a set.
func only(set workspace.Changed, files ...[]string) []string {
	kept := slices.DeleteFunc(slices.Concat(files...), func(file string) bool { return !set[file] })
	slices.Sort(kept)
	return slices.Compact(kept)
}

// edited returns those of some files that are listed, and differ from the base.
func (c *change) edited(files ...[]string) []string {
	return only(c.differing, only(c.listed, files...))
}

// feedsDuring runs some work, and returns the files of the change that it has read. Without a change there are none.
func (s *Selector) feedsDuring(work func()) []string { return s.changed.Among(s.files.During(work)) }
