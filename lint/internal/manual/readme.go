package manual

import (
	"strings"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
)

// Row is a row of a README's table of values.
type Row struct {
	// Path has no list indices.
	Path model.Path
	Line int
	// Shape is given only by tables with a column of types.
	Shape Shape
}

var (
	tableHeader = lazy.Regexp(`(?i)^\|?[\s*]*(key|parameter|name|value|option)s?[\s*]*\|.*\b(default|value)`)
	keyCell     = lazy.Regexp("^`?([a-zA-Z][\\w.\\[\\]-]*)`?$")
	listIndex   = lazy.Regexp(`\[\w*\]`)
	// shapesByColumn holds the words of helm-docs' column of types.
	shapesByColumn = map[string]Shape{"list": List, "object": Map, "int": Number, "bool": Boolean}
)

// Rows returns the rows of the tables whose first column is a key, and which have a column of defaults.
func Rows(readme string) []Row {
	var rows []Row
	inTable, number := false, 0
	for line := range strings.Lines(readme) {
		if number++; !strings.Contains(line, "|") {
			inTable = false
			continue
		}
		if !inTable {
			inTable = tableHeader().MatchString(line)
			continue
		}
		cells := strings.SplitN(strings.TrimPrefix(strings.TrimSpace(line), "|"), "|", 3)
		if match := keyCell().FindStringSubmatch(strings.TrimSpace(cells[0])); match != nil && len(cells) > 1 {
			rows = append(rows, Row{strings.Split(listIndex().ReplaceAllString(match[1], ""), "."), number, shapesByColumn[strings.TrimSpace(cells[1])]})
		}
	}
	return rows
}

func (m *Manual) addRow(key *outline.Key, row Row) {
	for _, name := range row.Path {
		if key.Children[name] == nil && key.Item != nil && key.Item.Children[name] != nil {
			key = key.Item
		}
		if key = key.Find(model.Path{name}); key == nil {
			return
		}
		m.entry(key)
	}
	if entry := m.entry(key); entry.Shape == AnyShape {
		entry.Shape = row.Shape
	}
}
