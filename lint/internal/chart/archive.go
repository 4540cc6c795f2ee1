package chart

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

const (
	archiveSuffix   = ".tgz"
	subchartsFolder = "charts/"
)

// unpack returns the files of a chart archive and of the archives within it.
func (l *loader) unpack(label string, archive []byte, depth int) ([]model.ChartFile, error) {
	if l.isSkimming {
		return nil, nil
	}
	if depth > maxDepth {
		return nil, tooDeep(label)
	}
	files, err := l.readTar(label, archive)
	if limit, ok := errors.AsType[*model.LimitError](err); ok {
		return nil, limit
	}
	if err != nil {
		return nil, refusal(label, "not a valid chart archive: "+err.Error())
	}
	return l.unpackSubcharts(files, depth)
}

func (l *loader) readTar(label string, archive []byte) ([]model.ChartFile, error) {
	if len(archive) == 0 {
		return nil, errors.New("it is empty")
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	entries := tar.NewReader(meter{loader: l, label: label, stream: unzipped})
	var files []model.ChartFile
	for {
		header, err := entries.Next()
		switch {
		case errors.Is(err, io.EOF) && len(files) == 0:
			return nil, errors.New("it holds no files")
		case errors.Is(err, io.EOF):
			return files, nil
		case err != nil:
			return nil, err
		}
		if err := l.countEntry(label); err != nil {
			return nil, err
		}
		if header.FileInfo().IsDir() || header.Typeflag == tar.TypeXGlobalHeader {
			continue
		}
		file, err := l.readTarEntry(label, header, entries)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
}

func (l *loader) readTarEntry(label string, header *tar.Header, content io.Reader) (model.ChartFile, error) {
	top, name, _ := strings.Cut(strings.ReplaceAll(header.Name, `\`, "/"), "/")
	name = path.Clean(name)
	if name == "." || path.IsAbs(name) || strings.HasPrefix(name, "..") || top == ".." {
		return model.ChartFile{}, fmt.Errorf("%q lies outside the chart's folder", header.Name)
	}
	file := model.ChartFile{Name: name, Path: path.Join(label, top, name)}
	if header.Size > l.limits.FileSize {
		return file, workspace.TooLarge(file.Path, l.limits.FileSize)
	}
	before := l.bytes
	file.Data = make([]byte, header.Size)
	if _, err := io.ReadFull(content, file.Data); err != nil {
		return file, err
	}
	// The holes of a sparse file take memory without passing the meter.
	return file, l.countBytes(label, header.Size-(l.bytes-before))
}

// meter counts all that an archive unpacks to, headers included, against the chart's size.
type meter struct {
	loader *loader
	label  string
	stream io.Reader
}

func (m meter) Read(buffer []byte) (int, error) {
	n, err := m.stream.Read(buffer)
	if overrun := m.loader.countBytes(m.label, int64(n)); overrun != nil {
		return 0, overrun
	}
	return n, err
}

// unpackSubcharts replaces each archive that Helm would load as a subchart with its files.
// Helm bounds each archive alone, so it must never meet one.
func (l *loader) unpackSubcharts(files []model.ChartFile, depth int) ([]model.ChartFile, error) {
	isArchive := func(file model.ChartFile) bool { return isSubchartArchive(file.Name) }
	unpacked := slices.DeleteFunc(slices.Clone(files), isArchive)
	for _, file := range files {
		if !isArchive(file) {
			continue
		}
		inner, err := l.unpack(file.Path, file.Data, depth+1)
		if err != nil {
			return nil, err
		}
		unpacked = addSubchart(unpacked, strings.TrimSuffix(file.Name, archiveSuffix), inner)
	}
	return unpacked, nil
}

func isSubchartArchive(name string) bool {
	rest, ok := strings.CutPrefix(name, subchartsFolder)
	if !ok || isHiddenSubchart(rest) {
		return false
	}
	if _, below, nested := strings.Cut(rest, "/"); nested {
		return isSubchartArchive(below)
	}
	return strings.HasSuffix(rest, archiveSuffix)
}

// isHiddenSubchart tells whether Helm passes over this entry of charts/.
func isHiddenSubchart(name string) bool {
	return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")
}

// addSubchart puts a subchart's files into folder or, if that is taken, next to it.
func addSubchart(files []model.ChartFile, folder string, subchart []model.ChartFile) []model.ChartFile {
	isInFolder := func(file model.ChartFile) bool { return strings.HasPrefix(file.Name, folder+"/") }
	for strings.HasSuffix(folder, archiveSuffix) || slices.ContainsFunc(files, isInFolder) {
		folder += "~"
	}
	for _, file := range subchart {
		file.Name = folder + "/" + file.Name
		files = append(files, file)
	}
	return files
}
