package deployer

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/deployer/kustomize"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// Options guide the reading of files of releases.
type Options struct {
	Files  workspace.Workspace
	Charts *chart.Resolver
	// Given are the files that the user named.
	Given []model.File
	// Changed are the files of a change, which the reads of each release are matched with.
	Changed workspace.Changed
	// Namespace is that of a release that names none.
	Namespace string
	Limits    model.Limits
	// Remotes returns the URLs of the git repository around a folder.
	Remotes func(folder string) []string
	// Render returns the objects that a release's chart renders, if some may be of certain kinds, and else none.
	// isWhole is false if it may have more of those.
	Render func(release model.Release, kinds ...Kind) (objects []Object, isWhole bool)
	// FilesDeclaring returns the files of the repository around a path that have one of a tool's objects, deployed or not.
	FilesDeclaring func(near, kind, name string) []string
	// Settings returns the files of the repository around a path that may configure a tool, deployed or not.
	Settings func(near string) []model.File
	// At is told each step that begins.
	At func(step string)
}

// Reader is what all trees of a run share.
type Reader struct {
	Options
	Kustomize *kustomize.Builder
	// Sources are those that a search has found, for releases that no Kustomization leads to.
	Sources []Object
	// AllInputs holds the inputs of all trees.
	AllInputs map[string]bool
	parsed    map[string]func() ([]Object, error)
	built     map[builtObject]Object
	// changedTexts holds each changed file that has been searched, by its absolute path.
	changedTexts map[string]model.File
	// nodes counts the YAML nodes that aliases have added to inline values.
	nodes int
	// credentials holds those that a template or a substitution may have filled in.
	credentials map[string]bool
}

// NewReader returns a reader that has read nothing.
func NewReader(options Options) *Reader {
	return &Reader{
		Options: options, AllInputs: map[string]bool{}, parsed: map[string]func() ([]Object, error){}, built: map[builtObject]Object{},
		Kustomize: &kustomize.Builder{Files: options.Files, FileSize: options.Limits.FileSize}, changedTexts: map[string]model.File{},
	}
}

// MayRead tells whether a file is in the repository of the release, of its chart or of the working folder.
func (r *Reader) MayRead(d *Release, file string) bool {
	return r.Files.RepositoryOf(filepath.Dir(d.At.File)).Holds(file) || r.Files.RepositoryOf(".").Holds(file) ||
		d.Chart != "" && r.Files.RepositoryOf(d.Chart).Holds(file)
}

// ReadNamed reads a file that a release names.
func (r *Reader) ReadNamed(d *Release, name string) (model.File, error) {
	file := model.File{Path: r.Files.Display(name)}
	if d.Reads(file.Path); !r.MayRead(d, name) {
		return file, fmt.Errorf("%s lies outside the repository", file.Path)
	}
	var err error
	file.Data, err = r.Files.ReadRegular(file.Path, r.Limits.FileSize)
	return file, err
}

// SearchChanged returns, sorted, the changed files that a release may read and that have a wanted name and text.
// Each is read once, and the search does not count among what the release was made from. A file that is gone on
// this side of the change has no text, and is found on the other.
func (r *Reader) SearchChanged(d *Release, isWantedName func(string) bool, isWantedText func(model.File) bool) (names []string) {
	apart := *r
	apart.Files = r.Files.Shared()
	for _, name := range slices.Sorted(maps.Keys(r.Changed)) {
		if !isWantedName(name) || !apart.MayRead(d, name) {
			continue
		}
		file, isRead := r.changedTexts[name]
		if !isRead {
			data, _ := apart.Files.ReadRegular(name, r.Limits.FileSize) // Package discover reports a changed file that cannot be read.
			file = model.File{Path: r.Files.Display(name), Data: []byte(textfile.Decode(data))}
			r.changedTexts[name] = file
		}
		if isWantedText(file) {
			names = append(names, name)
		}
	}
	return names
}

// Glob returns the files that match a release's pattern, in which ** crosses folders. It lists no folder outside the
// repository: such a pattern comes back as it is, for ReadNamed to refuse.
func (r *Reader) Glob(d *Release, pattern string) []string {
	if !r.MayRead(d, pattern) {
		return []string{pattern}
	}
	return r.Files.Glob(pattern)
}

// Matching is Glob, but returns the name itself if nothing matches.
func (r *Reader) Matching(d *Release, name string) []string {
	if matches := r.Glob(d, name); len(matches) > 0 {
		return matches
	}
	return []string{name}
}

// AddValuesFile adds a values file or, if the name is a pattern, all that match it.
func (r *Reader) AddValuesFile(d *Release, name string, optional bool) error {
	for _, match := range r.Matching(d, name) {
		file, err := r.ReadNamed(d, match)
		switch {
		case err == nil:
			d.Values.Files = append(d.Values.Files, file)
		case !optional || !errors.Is(err, fs.ErrNotExist):
			return err
		}
	}
	return nil
}
