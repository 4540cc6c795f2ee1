package render

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Edited returns the chart with other contents for some of its own files, by their paths. It shares with this one all
// that has been parsed and rendered.
func (c *Chart) Edited(contents map[string][]byte) (*Chart, *model.InputError) {
	files := *c.Chart
	files.Files = slices.Clone(files.Files)
	for i, file := range files.Files {
		if data, isEdited := contents[file.Path]; isEdited {
			files.Files[i].Data = data
		}
	}
	root, loaded, replaced := *c.root, *c.root.chart, 0
	root.chart, root.templates, loaded.Templates = &loaded, slices.Clone(root.templates), slices.Clone(loaded.Templates)
	for i, template := range root.templates {
		if data, isEdited := contents[template.Path]; isEdited {
			data = bytes.TrimPrefix(data, byteOrderMark)
			at := slices.IndexFunc(loaded.Templates, func(file *chart.File) bool { return file.Name == template.Name })
			root.templates[i].Text, loaded.Templates[at] = string(data), &chart.File{Name: template.Name, Data: data}
			replaced++
		}
	}
	// Only a template can be replaced without the loader, which would parse all values again.
	if replaced < len(contents) {
		return load(&files, c.library)
	}
	edited := newChart(&files, c.library)
	edited.root, edited.readOnly, edited.switchNames, edited.versionFaults = &root, c.readOnly, c.switchNames, c.versionFaults
	edited.prepareOutlines()
	return edited, nil
}

// IsEditable reports whether a file, by the path to report, is the chart's own and not that of a dependency.
func (c *Chart) IsEditable(path string) bool {
	return slices.ContainsFunc(c.Files, func(file model.ChartFile) bool {
		return file.Path == path && !strings.HasPrefix(file.Name, "charts/") && c.archiveOf(file) == ""
	})
}

// DefineNames lists, sorted, the names of the helpers of the chart and of its subcharts.
func (c *Chart) DefineNames() (names []string) {
	for _, template := range c.Templates() {
		_, defines := c.library.Trees(template.Text)
		names = slices.AppendSeq(names, maps.Keys(defines))
	}
	slices.Sort(names)
	return slices.Compact(names)
}
