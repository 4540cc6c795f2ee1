package chart

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// Helm loads every file of a chart, and gives those that it has no use for to the templates as .Files. Most of them,
// such as the README, are never asked for. This file finds those, so that editing one changes no release.

// walkedFile is a file of a chart's folder.
type walkedFile struct {
	// name is its path in the chart or subchart that holds it, and path its real path in the workspace.
	name, path string
}

var (
	// subchartFolders matches the folders on the way to a subchart's own files.
	subchartFolders = lazy.Regexp(`^(charts/[^/]+/)*`)
	helmsOwnFile    = lazy.Regexp(`^((templates|crds|charts)/.*|(Chart|requirements)\.(yaml|lock)|values\.(yaml|schema\.json)|\.helmignore)$`)
	// filesUse matches a use of .Files, with its argument if that is a constant.
	filesUse = lazy.Regexp("\\.Files\\b(?:\\.\\w+\\s+[\"`]([^\"`\\\\]*)[\"`])?")
)

// noteFile keeps a file that has been read. Links may give it several names.
func (l *loader) noteFile(name, realPath string) {
	name = subchartFolders().ReplaceAllString(name, "")
	if helmsOwnFile().MatchString(name) {
		l.isUsed[realPath] = true
	}
	l.walked = append(l.walked, walkedFile{name, realPath})
}

// markCarried changes the record of each file that no template can ask for. It reports whether a template works out
// the name of a file, and so might ask for one of those after all.
func (l *loader) markCarried(reads model.Reads) (hasComputedName bool) {
	var patterns []*glob.Pattern
	var defaults []byte
	for _, file := range l.chart.Files {
		name := subchartFolders().ReplaceAllString(file.Name, "")
		if name == "values.yaml" {
			defaults = append(defaults, file.Data...)
		}
		// A value may be a template too.
		if name != "values.yaml" && !strings.HasPrefix(name, "templates/") || !bytes.Contains(file.Data, []byte(".Files")) {
			continue
		}
		for _, use := range filesUse().FindAllSubmatch(file.Data, -1) {
			if pattern, err := glob.Compile(string(use[1]), '/'); err == nil && len(use[1]) > 0 {
				patterns = append(patterns, pattern)
			} else {
				hasComputedName = true
			}
		}
	}
	// The files of a folder share the answer.
	isInDefaults := map[string]bool{}
	for _, file := range l.walked {
		if l.isUsed[file.path] {
			continue
		}
		// A library that is packed, or is not at hand, learns the name of a file from the values.
		top, _, _ := strings.Cut(file.name, "/")
		if _, isKnown := isInDefaults[top]; !isKnown {
			isInDefaults[top] = bytes.Contains(defaults, []byte(top))
		}
		mayBeNamed := (hasComputedName || isInDefaults[top]) && !workspace.IsProse(file.name) && !HasValuesName(file.name)
		if mayBeNamed || slices.ContainsFunc(patterns, func(pattern *glob.Pattern) bool { return pattern.Match(file.name) }) {
			l.isUsed[file.path] = true
		}
	}
	for _, file := range l.walked {
		if !l.isUsed[file.path] {
			reads[file.path] = model.Carried
		}
	}
	return hasComputedName
}

// smallChart is the size, in bytes, up to which a chart's own files are far from filling the record of a release.
const smallChart = 256 << 10

// leaveOutValues takes the small files of values that nothing uses out of a small chart in a folder.
func (l *loader) leaveOutValues(folder place) {
	reads, leftOut, size := l.files.Reads(), map[string]string{}, 0
	isUnusedValues := func(name string, data []byte) bool {
		return HasValuesName(name) && len(data) <= model.MaxLeftOutSize && reads[folder.child(name).real] == model.Carried
	}
	for _, file := range l.chart.Files {
		switch {
		case strings.HasPrefix(file.Name, "charts/"):
		case isUnusedValues(file.Name, file.Data):
			leftOut[file.Path] = folder.child(file.Name).real
		default:
			size += len(file.Data)
		}
	}
	if size > smallChart {
		return
	}
	// Those that .helmignore hides have been read only as examples.
	for _, file := range l.chart.Examples {
		if name := path.Base(file.Path); folder.child(name).label == file.Path && isUnusedValues(name, file.Data) {
			leftOut[file.Path] = folder.child(name).real
		}
	}
	l.chart.Files = slices.DeleteFunc(l.chart.Files, func(file model.ChartFile) bool { return leftOut[file.Path] != "" })
	l.chart.Examples = slices.DeleteFunc(l.chart.Examples, func(file model.File) bool { return leftOut[file.Path] != "" })
	for _, realPath := range leftOut {
		reads[realPath] = model.LeftOut
	}
}

// HasValuesName reports whether a file is named as files of values are.
func HasValuesName(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, path.Ext(name)) && strings.Contains(strings.ToLower(name), "values")
}

// Reads returns what loading a chart reads, without unpacking its archives. It leaves the files of ci/ out of that
// unless they are value sets of the job. If the chart does not load, it may have further files.
func Reads(files workspace.Workspace, chartPath string, limits model.Limits, usesCI bool, resolved ...model.Dependency) (reads model.Reads, loads bool) {
	files = files.Recorded()
	_, err := (&loader{files: files, resolved: resolved, limits: limits, isSkimming: true, skipsCI: !usesCI}).load(chartPath, chartPath)
	return files.Reads(), err == nil
}

// IsHelmsOwn reports whether a file is one that Helm itself takes from a chart, as a template or the defaults are.
func IsHelmsOwn(files workspace.Workspace, file string) bool {
	folder, isInChart := Enclosing(files, path.Dir(file))
	return isInChart && helmsOwnFile().MatchString(files.RelativeTo(folder, file))
}
