package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/disk"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// tool is the deployer whose file declares a release.
type tool string

const (
	flux     tool = "Flux"
	argoCD   tool = "Argo CD"
	helmfile tool = "helmfile"
)

// declared is a release as a deployer's file declares it.
type declared struct {
	model.Release
	tool tool
	// cluster tells the destinations apart. It is empty for the deployer's own cluster.
	cluster string
	// id is the name by which other releases ask for it, and title the one for people.
	id, title string
	// lacksNamespace is set if the namespace in id is only the default.
	lacksNamespace bool
	at             model.Location
	needs          []string
	// wave orders it after all releases of its stack that have a lower one.
	wave int
	// omitted is set if it cannot be checked. It still orders the others.
	omitted bool
	notes   []string
	inputs  []string
}

func (d *declared) note(format string, arguments ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, arguments...))
}

// omit replaces the notes, which say nothing of use about a release that is not checked.
func (d *declared) omit(format string, arguments ...any) {
	d.omitted, d.notes = true, nil
	d.note("not checked: "+format, arguments...)
}

func (d *declared) lackValues(format string, arguments ...any) {
	d.PartialValues = true
	d.note("checked without "+format, arguments...)
}

func (d *declared) blame(err error) error {
	return fmt.Errorf("%s:%d: %s: %w", d.at.File, d.at.Line, d.title, err)
}

// setFile sets a key to a text, whatever characters that holds. label names where the text is from.
func (d *declared) setFile(key, label, text string) {
	if d.Values.FileContents == nil {
		d.Values.FileContents = map[string]string{}
	}
	label = strings.NewReplacer(",", "_", `\`, "/").Replace(label)
	d.Values.SetFile = append(d.Values.SetFile, key+"="+label)
	d.Values.FileContents[label] = text
}

// releaseReader gathers the releases of all files of a run.
type releaseReader struct {
	Options
	files    []model.File
	parsed   map[string]func() ([]object, error)
	releases []*declared
	// nodes counts the YAML nodes of inline values, which aliases can multiply.
	nodes int
}

func (r *releaseReader) read(file model.File) error {
	if isHelmfile(file.Path, file.Data) {
		return r.readHelmfile(file)
	}
	if mentionsReleases(file.Data) {
		return r.readObjects(file)
	}
	return nil
}

// useLocalCopy sets the chart to the copy that the config gives for one of its names.
func (r *releaseReader) useLocalCopy(d *declared, version string, names ...string) bool {
	for _, name := range names {
		for _, key := range []string{name + "@" + version, name} {
			if local, ok := r.LocalCharts[key]; ok {
				d.Chart = local
				return true
			}
		}
	}
	return false
}

// useRemoteChart is useLocalCopy for a chart that can be nowhere else.
func (r *releaseReader) useRemoteChart(d *declared, version string, names ...string) {
	if !r.useLocalCopy(d, version, names...) {
		d.omit("its chart is remote; map %q to a copy under localCharts in the config", names[0])
	}
}

// useChartInGit sets the chart to one that is named from the root of a git repository, and
// returns that root. It is looked for above the release's file, from the top.
func (r *releaseReader) useChartInGit(d *declared, name, source string) (root string) {
	if r.useLocalCopy(d, "", source+"/"+path.Clean(name), path.Clean(name)) {
		return disk.RepositoryOf(d.Chart).Root
	}
	for _, root := range gitRoots(d.at.File) {
		if chart := filepath.Join(root, filepath.FromSlash(name)); IsChart(chart) && mayRead(d, chart) {
			d.Chart = disk.Display(chart)
			return root
		}
	}
	d.omit("there is no chart at %s in this repository; if it is in another, map %q to a copy under localCharts in the config",
		name, source+"/"+path.Clean(name))
	return ""
}

// gitRoots lists the folders that a deployer's path may start from, the likeliest first.
func gitRoots(file string) []string {
	folder := disk.Real(filepath.Dir(file))
	top := disk.RepositoryOf(folder).Root
	var roots []string
	for ; folder != top && disk.Contains(top, folder); folder = filepath.Dir(folder) {
		roots = append([]string{folder}, roots...)
	}
	return append(append([]string{top}, roots...), disk.RepositoryOf(".").Root, disk.Abs("."))
}

// mayRead tells whether a file is in the repository of the release, of its chart or of the working folder.
func mayRead(d *declared, file string) bool {
	return disk.RepositoryOf(filepath.Dir(d.at.File)).Holds(file) || disk.RepositoryOf(".").Holds(file) ||
		d.Chart != "" && disk.RepositoryOf(d.Chart).Holds(file)
}

// readNamed reads a file that a release names.
func (r *releaseReader) readNamed(d *declared, name string) (model.File, error) {
	file := model.File{Path: disk.Display(name)}
	d.inputs = append(d.inputs, file.Path)
	if !mayRead(d, name) {
		return file, fmt.Errorf("%s lies outside the repository", file.Path)
	}
	var err error
	file.Data, err = disk.ReadRegular(file.Path, r.FileSize)
	return file, err
}

// addValuesFile adds a values file or, if the name is a pattern, all that match it.
func (r *releaseReader) addValuesFile(d *declared, name string, optional bool) error {
	matches, _ := filepath.Glob(name)
	if len(matches) == 0 {
		matches = []string{name}
	}
	for _, match := range matches {
		file, err := r.readNamed(d, match)
		switch {
		case err == nil:
			d.Values.Files = append(d.Values.Files, file)
		case !optional || !errors.Is(err, fs.ErrNotExist):
			return err
		}
	}
	return nil
}
