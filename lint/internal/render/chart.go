// Package render turns a chart and values into manifests, with Helm's own engines or with the emulator.
//
// Load parses a chart's files once. Prepare does what one Helm version does with the values: it enables
// the dependencies, coalesces and checks the schemas. Render then runs the templates.
//
// The package works on the bytes that it is given. It reads no file and uses no network: a schema's
// external references are not followed, and lookup is answered by the caller.
package render

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manual"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/values"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Chart is a loaded chart. It is safe for concurrent use.
type Chart struct {
	*model.Chart
	root     *storedChart
	library  *emulator.Library
	readOnly readOnlyMaps
	// switchNames are the names of the keys that decide which subcharts are enabled.
	switchNames map[string]bool
	// versionFaults are the faults for which only some Helm versions refuse to load the chart.
	versionFaults []versionFault
	// texts holds each file by the path to report.
	texts    map[string][]byte
	parts    []part
	ownFiles map[string]bool
	// Outline covers the chart and its own subcharts, and wholeOutline those from repositories too.
	Outline, wholeOutline func() *outline.Outline
	// Manual holds what is documented of the keys of Outline.
	Manual func() *manual.Manual
	// Examples are the values that the chart's tests and examples use.
	Examples func() []Example

	Vocabulary func() *Vocabulary
	// ReadmeWithPrerequisites returns the README if that speaks of something to install first, and else "".
	ReadmeWithPrerequisites func() string
	// recordSizes holds the size of the release record, by the text of its manifests.
	recordSizes sync.Map

	mutex    sync.Mutex
	sets     map[string]*templateSet
	defaults map[defaultsKey]*importedDefaults
}

// storedChart is the chart or one of its subcharts as its files define it, before any alias or condition applies.
type storedChart struct {
	chart    *chart.Chart
	children []*storedChart
	// paths holds the path to report for each file, by its name in this chart.
	paths     map[string]string
	templates []emulator.Template
	files     emulator.Files
	crds      []File
	values    model.File
	// valuesReadDifferently is set if Helm 3 and Helm 4 might disagree on values.yaml.
	valuesReadDifferently bool
	// dependencyCharts holds, for each entry under dependencies in Chart.yaml, its subchart, or nil if that is missing.
	dependencyCharts []*storedChart
	// hasConditions is set if a condition or a tag can disable a subchart at any depth.
	hasConditions bool
	schemas       [2]func() *schema
	// defaults holds values.yaml parsed once for each way in which Helm versions read it.
	defaults *sync.Map
}

// versionFault is a fault that the Helm versions with the trait have, and no others.
type versionFault struct {
	trait helmver.Traits
	fault Fault
}

var byteOrderMark = []byte("\xEF\xBB\xBF")

// Load reads a chart's files with Helm's loader. If no Helm version would take them, it says why.
// Unless realRandom is set, the emulator's random functions are repeatable.
func Load(files *model.Chart, limits model.Limits, realRandom bool) (*Chart, *model.InputError) {
	return load(files, emulator.NewLibrary(limits, realRandom))
}

func newChart(files *model.Chart, library *emulator.Library) *Chart {
	c := &Chart{
		Chart: files, library: library, texts: make(map[string][]byte, len(files.Files)), readOnly: readOnlyMaps{},
		sets: map[string]*templateSet{}, defaults: map[defaultsKey]*importedDefaults{},
	}
	for _, file := range files.Files {
		c.texts[file.Path] = file.Data
	}
	return c
}

func load(files *model.Chart, library *emulator.Library) (*Chart, *model.InputError) {
	c, stored := newChart(files, library), slices.Clone(files.Files)
	for i, file := range stored {
		stored[i].Data = bytes.TrimPrefix(file.Data, byteOrderMark)
	}
	loaded, err := loadFiles(stored)
	var versions map[string]string
	if err != nil {
		var fault *model.InputError
		if versions, fault = c.repairMetadata(stored); fault != nil {
			return nil, fault
		}
		if loaded, err = loadFiles(stored); err != nil {
			return nil, &model.InputError{Location: model.Location{File: c.pathOf("Chart.yaml")}, Cause: err.Error()}
		}
	}
	c.checkSizes()
	c.root = c.newStoredChart(loaded, stored, versions)
	c.switchNames = c.root.switchNames()
	c.prepareOutlines()
	c.root.walk(func(sc *storedChart) { c.readOnly.addNested(sc.chart.Values) })
	if apiVersion := loaded.Metadata.APIVersion; apiVersion != chart.APIVersionV1 && apiVersion != chart.APIVersionV2 {
		c.addVersionFault(helmver.StrictAPIVersion, c.pathOf("Chart.yaml"), "apiVersion", fmt.Sprintf("unsupported chart version %q", apiVersion))
	}
	return c, nil
}

func loadFiles(files []model.ChartFile) (*chart.Chart, error) {
	buffered := make([]*loader.BufferedFile, len(files))
	for i, file := range files {
		buffered[i] = &loader.BufferedFile{Name: file.Name, Data: file.Data}
	}
	return loader.LoadFiles(buffered)
}

func (c *Chart) pathOf(name string) string {
	for _, file := range c.Files {
		if file.Name == name {
			return file.Path
		}
	}
	return path.Join(c.Path, name)
}

func (c *Chart) addVersionFault(trait helmver.Traits, file, key, cause string) {
	c.versionFaults = append(c.versionFaults, versionFault{trait, FaultOf(&model.InputError{Location: c.locate(file, key), Cause: cause})})
}

func (c *Chart) locate(file string, key ...string) model.Location {
	place := yamlpos.Parse(textfile.Decode(c.texts[file])).Find(key)
	return model.Location{File: file, Line: place.Line}
}

func (c *Chart) newStoredChart(loaded *chart.Chart, stored []model.ChartFile, versions map[string]string) *storedChart {
	sc := &storedChart{chart: loaded, paths: map[string]string{}, files: emulator.Files{}, defaults: new(sync.Map)}
	folder := folderOf(loaded, stored)
	for _, file := range stored {
		if name, inside := strings.CutPrefix(file.Name, folder); inside {
			sc.paths[name] = file.Path
			if name == "values.yaml" {
				sc.values = model.File{Path: file.Path, Data: file.Data}
				sc.valuesReadDifferently = values.ReadDifferently(file.Data)
			}
		}
	}
	loaded.Metadata.Version = cmp.Or(versions[folder], loaded.Metadata.Version)
	for _, file := range loaded.Templates {
		if !sc.isLibrary() || strings.HasPrefix(path.Base(file.Name), "_") {
			sc.templates = append(sc.templates, emulator.Template{Name: file.Name, Path: sc.paths[file.Name], Text: string(file.Data)})
		}
	}
	for _, file := range loaded.Files {
		sc.files[file.Name] = file.Data
		if strings.HasPrefix(file.Name, "crds/") && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(file.Name))) {
			sc.crds = append(sc.crds, File{Name: file.Name, Path: sc.paths[file.Name], Text: string(file.Data)})
		}
	}
	for i, modern := range []bool{false, true} {
		sc.schemas[i] = sync.OnceValue(func() *schema { return compileSchema(loaded.Schema, modern) })
	}
	for _, dependency := range loaded.Dependencies() {
		sc.children = append(sc.children, c.newStoredChart(dependency, stored, versions))
	}
	// The loader gives subcharts in the order of a Go map.
	slices.SortFunc(sc.children, func(a, b *storedChart) int { return strings.Compare(a.paths["Chart.yaml"], b.paths["Chart.yaml"]) })
	sc.resolveDependencies()
	return sc
}

// folderOf finds where a subchart was stored. The loader forgets that, but keeps the bytes it was given.
func folderOf(loaded *chart.Chart, stored []model.ChartFile) string {
	for _, raw := range loaded.Raw {
		if raw.Name != "Chart.yaml" || len(raw.Data) == 0 {
			continue
		}
		for _, file := range stored {
			if len(file.Data) > 0 && &file.Data[0] == &raw.Data[0] {
				return strings.TrimSuffix(file.Name, "Chart.yaml")
			}
		}
	}
	return ""
}

func (sc *storedChart) isLibrary() bool { return strings.EqualFold(sc.chart.Metadata.Type, "library") }

func (sc *storedChart) walk(visit func(*storedChart)) {
	visit(sc)
	for _, child := range sc.children {
		child.walk(visit)
	}
}

// Name is the name in Chart.yaml.
func (c *Chart) Name() string { return c.root.chart.Name() }

// IsLibrary reports whether the chart is of type library.
func (c *Chart) IsLibrary() bool { return c.root.isLibrary() }

// Text returns the content of a file of the chart, by the path to report.
func (c *Chart) Text(path string) []byte { return c.texts[path] }

// Templates lists the templates of the chart and of all its subcharts.
func (c *Chart) Templates() []emulator.Template {
	var templates []emulator.Template
	c.root.walk(func(sc *storedChart) { templates = append(templates, sc.templates...) })
	return templates
}

// Versions lists the version and the appVersion of the chart and of all its subcharts, the longest first.
func (c *Chart) Versions() (versions []string) {
	c.root.walk(func(sc *storedChart) {
		versions = append(versions, sc.chart.Metadata.Version, sc.chart.Metadata.AppVersion)
	})
	slices.SortFunc(versions, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.DeleteFunc(slices.Compact(versions), func(version string) bool { return version == "" })
}

// ValuesFiles lists the values.yaml of the chart and of all its subcharts.
func (c *Chart) ValuesFiles() []model.File {
	var files []model.File
	c.root.walk(func(sc *storedChart) { files = append(files, sc.values) })
	return files
}

// Branches lists the branches of the chart and of its own subcharts.
// Those of library charts serve other charts too, and are left out.
func (c *Chart) Branches(coverage *emulator.Coverage) []emulator.Branch {
	var branches []emulator.Branch
	counted := map[*storedChart]bool{}
	for _, p := range c.parts {
		if !p.isForeign && !counted[p.stored] {
			counted[p.stored], branches = true, append(branches, coverage.Branches(c.library, p.stored.templates)...)
		}
	}
	return branches
}
