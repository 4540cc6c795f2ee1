package chart

import (
	"path"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// exampleFolder matches the folders in which a chart keeps its tests and its examples.
var exampleFolder = lazy.Regexp(`^(tests?|unittests|examples?)(/[^/]+)?$`)

// readExamples reads the files that show which values a chart's authors use, also where .helmignore hides them. They
// only suggest what to try, so one that cannot be read is passed over.
func (l *loader) readExamples(folder place, name string) {
	const mostFiles, mostBytes = 60, 128 << 10
	entries, _ := l.files.ReadDir(folder.real)
	for _, entry := range entries {
		child, inner := folder.child(entry.Name()), path.Join(name, entry.Name())
		isYAML := slices.Contains([]string{".yaml", ".yml"}, path.Ext(inner))
		switch {
		case entry.IsDir() && exampleFolder().MatchString(inner):
			l.readExamples(child, inner)
		case !entry.Type().IsRegular() || len(l.chart.Examples) == mostFiles:
		case isYAML && name != "" || HasValuesName(inner) && inner != "values.yaml":
			if data, err := l.files.ReadRegular(child.real, mostBytes); err == nil {
				l.noteFile(inner, l.files.Real(child.real))
				l.chart.Examples = append(l.chart.Examples, model.File{Path: child.label, Data: data})
			}
		}
	}
}
