// Package chart finds a chart and its dependencies without the network, and reads their files within limits and without
// leaving the repository. It reads only through a workspace, and never writes.
package chart

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

const (
	chartFile      = "Chart.yaml"
	ciFolder       = "ci"
	ciValuesSuffix = "values.yaml"

	maxEntries = 50_000
	// maxDepth bounds archives in archives, and chains of file:// dependencies.
	maxDepth = 16
)

// Load reads the files that Helm would read from a chart's folder or archive, and adds those of the
// resolved dependencies. It returns a *model.InputError if Helm would refuse them, and a
// *model.LimitError if they exceed a limit.
func Load(files workspace.Workspace, chartPath string, limits model.Limits, resolved ...model.Dependency) (*model.Chart, error) {
	return (&loader{files: files, resolved: resolved, limits: limits}).load(chartPath, files.Label(chartPath))
}

// LoadDeployed is Load for a deployer's release, whose values must not use .Files. It leaves out the files of values
// that lie in the chart for the sake of its releases, so that editing one leaves the results of the others valid.
func LoadDeployed(files workspace.Workspace, chartPath string, limits model.Limits, resolved ...model.Dependency) (*model.Chart, error) {
	return (&loader{files: files, resolved: resolved, limits: limits, isDeployed: true}).load(chartPath, files.Label(chartPath))
}

// LoadCached is Load for an archive in a cache, which reports call label.
func LoadCached(archive, label string, limits model.Limits) (*model.Chart, error) {
	return (&loader{files: workspace.Disk, limits: limits}).load(archive, label)
}

func (l *loader) load(chartPath, label string) (*model.Chart, error) {
	callers := l.files
	l.files = callers.Recorded()
	defer func() { callers.Replay(l.files.Reads()) }()
	info, err := l.files.Stat(chartPath)
	if err != nil {
		return nil, workspace.Explain(label, err)
	}
	l.chart, l.repository, l.limits, l.isUsed = &model.Chart{Path: label}, l.files.RepositoryOf(chartPath), l.limits.WithDefaults(), map[string]bool{}
	if info.IsDir() {
		err = l.loadFolder(place{real: l.files.Real(chartPath), label: label})
	} else {
		err = l.loadArchive(chartPath)
	}
	if err != nil {
		return nil, err
	}
	hasComputedName := l.markCarried(l.files.Reads())
	if l.isDeployed && !hasComputedName {
		l.leaveOutValues(place{real: l.files.Real(chartPath), label: label})
	}
	return l.chart, nil
}

// loader reads one chart. Its counts run across all of the chart's dependencies.
type loader struct {
	chart      *model.Chart
	files      workspace.Workspace
	repository workspace.Repository
	resolved   []model.Dependency
	limits     model.Limits
	bytes      int64
	entries    int
	// isSkimming leaves archives packed, and skipsCI leaves the values of ci/ unread.
	isSkimming, skipsCI bool
	// isDeployed is set for LoadDeployed.
	isDeployed bool
	walked     []walkedFile
	// isUsed holds the real paths of the files that Helm, a template or a value set has a use for.
	isUsed map[string]bool
}

func (l *loader) loadFolder(folder place) (err error) {
	if l.chart.Files, err = l.readChartFolder(folder, nil); err != nil || l.skipsCI {
		return err
	}
	if !l.isSkimming {
		l.readExamples(folder, "")
	}
	return l.readCIValues(folder)
}

func (l *loader) loadArchive(archive string) (err error) {
	if l.chart.Files, err = l.readArchive(l.files, archive, l.chart.Path); err != nil {
		return err
	}
	for _, file := range l.chart.Files {
		if isCIValues(file.Name) {
			l.chart.CIValues = append(l.chart.CIValues, model.File{Path: file.Path, Data: file.Data})
		}
	}
	return nil
}

func (l *loader) readArchive(files workspace.Workspace, archive, label string) ([]model.ChartFile, error) {
	data, err := files.ReadRegular(archive, l.limits.ChartSize)
	if _, tooLarge := errors.AsType[*model.LimitError](err); tooLarge {
		return nil, chartTooLarge(label, l.limits)
	}
	if err != nil {
		return nil, err
	}
	return l.unpack(label, data, 1)
}

func (l *loader) readCIValues(chart place) error {
	folder, info, err := l.follow(chart.child(ciFolder))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errLeftOut) || err == nil && !info.IsDir() {
		return nil
	}
	if err != nil {
		return err
	}
	entries, err := l.files.ReadDir(folder.real)
	if err != nil {
		return workspace.Explain(folder.label, err)
	}
	for _, entry := range entries {
		if entry.IsDir() || !isCIValues(ciFolder+"/"+entry.Name()) {
			continue
		}
		file := folder.child(entry.Name())
		data, err := l.readOptional(file)
		if err != nil {
			return err
		}
		if data != nil {
			l.isUsed[l.files.Real(file.real)] = true
			l.chart.CIValues = append(l.chart.CIValues, model.File{Path: file.label, Data: data})
		}
	}
	return nil
}

func isCIValues(name string) bool {
	folder, base := path.Split(name)
	return folder == ciFolder+"/" && strings.HasSuffix(base, ciValuesSuffix)
}

func (l *loader) countEntry(label string) error {
	if l.entries++; l.entries > maxEntries {
		return &model.LimitError{File: label, Limit: fmt.Sprintf("%d files and folders in one chart", maxEntries)}
	}
	return nil
}

func (l *loader) countBytes(label string, size int64) error {
	if l.bytes += size; l.bytes > l.limits.ChartSize {
		return chartTooLarge(label, l.limits)
	}
	return nil
}

func chartTooLarge(label string, limits model.Limits) error {
	return &model.LimitError{
		File:  label,
		Limit: model.FormatSize(limits.ChartSize) + " for an unpacked chart (raise it with --max-chart-size)",
	}
}

func tooDeep(label string) error {
	return &model.LimitError{File: label, Limit: fmt.Sprintf("%d charts packed in one another", maxDepth)}
}

func refusal(label, cause string) error {
	return &model.InputError{Location: model.Location{File: label}, Cause: cause}
}
