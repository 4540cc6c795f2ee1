package render

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// The size limits of Helm's loader, in bytes. Each has a trait that says which versions apply it.
const (
	maxFileSize    = 5 << 20
	maxArchiveSize = 100 << 20
	maxFolderSize  = 100 << 20
	maxTreeSize    = 300 << 20
)

// checkSizes records a fault for each size limit of Helm's loader that the chart exceeds.
func (c *Chart) checkSizes() {
	addVersionFault := func(trait helmver.Traits, file, symptom, format string, args ...any) {
		fault := Fault{Kind: model.FaultChart, Location: model.Location{File: file}, Cause: fmt.Sprintf(format, args...), Symptom: symptom}
		c.versionFaults = append(c.versionFaults, versionFault{trait, fault})
	}
	const fileSymptom = "is larger than the maximum file size 5242880"
	var folderSize, treeSize int
	archives := map[string][][]byte{}
	for _, file := range c.Files {
		treeSize += len(file.Data)
		if archive := c.archiveOf(file); archive != "" {
			archives[archive] = append(archives[archive], file.Data)
		} else if file.Path == path.Join(c.Path, file.Name) {
			// Any other file belongs to a file:// dependency, which lies outside the folder.
			folderSize += len(file.Data)
		}
		if len(file.Data) > maxFileSize {
			addVersionFault(helmver.FileSizeLimit, file.Path, fileSymptom,
				"%s has %d bytes, and a file may have %d (5 MiB); split it, or list it in .helmignore", path.Base(file.Name), len(file.Data), maxFileSize)
		}
	}
	for _, archive := range slices.Sorted(maps.Keys(archives)) {
		unpacked := 0
		for _, data := range archives[archive] {
			unpacked += len(data)
		}
		if unpacked >= maxArchiveSize {
			addVersionFault(helmver.ArchiveSizeLimit, archive, "decompressed chart is larger than the maximum",
				"%s unpacks to %d MiB, and an archive must stay under %d; package it with fewer files", path.Base(archive), unpacked>>20, maxArchiveSize>>20)
		}
		if archive == c.Path || unpacked <= maxFileSize {
			continue
		}
		// A subchart's archive is also a file of its parent. Only its content is known here.
		if packed := packedSizeOver(maxFileSize, slices.Concat(archives[archive]...)); packed > 0 {
			folderSize += packed
			addVersionFault(helmver.FileSizeLimit, archive, fileSymptom,
				"%s has about %.1f MiB, and a file may have 5; unpack it into charts/, or package it with fewer files", path.Base(archive), float64(packed)/(1<<20))
		}
	}
	const totalSymptom, totalCause = "chart exceeds maximum decompressed size", "%s has %d MiB, and may have %d; list the files that no template needs in .helmignore"
	if folderSize > maxFolderSize {
		addVersionFault(helmver.FolderSizeLimit, c.pathOf("Chart.yaml"), totalSymptom, totalCause, "the chart's folder", folderSize>>20, maxFolderSize>>20)
	}
	if treeSize > maxTreeSize {
		addVersionFault(helmver.TreeSizeLimit, c.pathOf("Chart.yaml"), totalSymptom, totalCause, "the chart with its subcharts unpacked", treeSize>>20, maxTreeSize>>20)
	}
}

// archiveOf returns the path of the innermost archive that holds a file, or "" if none does.
func (c *Chart) archiveOf(file model.ChartFile) string {
	if file.Path == path.Join(c.Path, file.Name) {
		return ""
	}
	if end := strings.LastIndex(file.Path, ".tgz/"); end >= 0 {
		return file.Path[:end+len(".tgz")]
	}
	// The chart's own archive may have any name. In it, the files lie one folder down.
	if c.pathOf("Chart.yaml") != path.Join(c.Path, "Chart.yaml") {
		return c.Path
	}
	return ""
}

// packedSizeOver returns the gzipped size of content if that is clearly over limit, and else 0.
// The margin allows for an archive that another compressor has made smaller.
func packedSizeOver(limit int, content []byte) int {
	if estimatedSize(content) <= limit {
		return 0
	}
	if size := gzippedSize(content); size > limit+limit/50 {
		return size
	}
	return 0
}
