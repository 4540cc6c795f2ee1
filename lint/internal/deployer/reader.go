package deployer

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// Options guide the reading of files of releases.
type Options struct {
	Files  workspace.Workspace
	Charts *chart.Resolver
	// Namespace is that of a release that names none.
	Namespace string
	// FileSize bounds each file that a release names.
	FileSize int64
}

// Reader gathers the releases of all files of a run.
type Reader struct {
	Options
	given    []model.File
	parsed   map[string]func() ([]Object, error)
	releases []*Release
	// nodes counts the YAML nodes of inline values, which aliases can multiply.
	nodes int
}

// NewReader returns a reader that looks among the given files for the objects that releases refer to.
func NewReader(given []model.File, options Options) *Reader {
	return &Reader{Options: options, given: given, parsed: map[string]func() ([]Object, error){}}
}

// Add records a release, which the caller may go on to fill in.
func (r *Reader) Add(d *Release) { r.releases = append(r.releases, d) }

// Count is the number of releases that have been added.
func (r *Reader) Count() int { return len(r.releases) }

// MayRead tells whether a file is in the repository of the release, of its chart or of the working folder.
func (r *Reader) MayRead(d *Release, file string) bool {
	return r.Files.RepositoryOf(filepath.Dir(d.At.File)).Holds(file) || r.Files.RepositoryOf(".").Holds(file) ||
		d.Chart != "" && r.Files.RepositoryOf(d.Chart).Holds(file)
}

// ReadNamed reads a file that a release names.
func (r *Reader) ReadNamed(d *Release, name string) (model.File, error) {
	file := model.File{Path: workspace.Display(name)}
	d.inputs = append(d.inputs, file.Path)
	if !r.MayRead(d, name) {
		return file, fmt.Errorf("%s lies outside the repository", file.Path)
	}
	var err error
	file.Data, err = r.Files.ReadRegular(file.Path, r.FileSize)
	return file, err
}

// AddValuesFile adds a values file or, if the name is a pattern, all that match it.
func (r *Reader) AddValuesFile(d *Release, name string, optional bool) error {
	matches := r.Files.Glob(name)
	if len(matches) == 0 {
		matches = []string{name}
	}
	for _, match := range matches {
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
