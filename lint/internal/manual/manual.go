// Package manual gathers what a chart tells its users about each key that its templates read: in values.yaml,
// in the examples that are commented out there, in the schema and in the README's table.
package manual

import (
	"iter"
	"regexp"
	"strings"
	"unicode"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// Source is the documentation of one chart or subchart.
type Source struct {
	// Prefix is the key of its values.
	Prefix     model.Path
	Values     map[string]any
	ValuesText string
	Readme     string
	// Schema may be nil.
	Schema *jsonschema.Schema
}

// Shape is the rough type of a value.
type Shape uint8

// The shapes.
const (
	AnyShape Shape = iota
	Text
	Number
	Boolean
	List
	Map
)

// ShapeOf returns AnyShape for null.
func ShapeOf(value any) Shape {
	switch value.(type) {
	case nil:
		return AnyShape
	case string:
		return Text
	case bool:
		return Boolean
	case []any:
		return List
	case map[string]any:
		return Map
	}
	return Number
}

// Entry is what is said of one key.
type Entry struct {
	// Documented is set if one of the sources has this very key.
	Documented bool
	// Shape is the one that the schema or the default gives.
	Shape Shape
	// Example is a value that is not empty, or nil.
	Example any
	// Choices are the values that the schema lists.
	Choices []any

	// isFreeForm is set for a map whose keys are the user's to choose.
	isFreeForm bool
}

// Manual holds the entries. It is read-only.
type Manual struct {
	entries map[*outline.Key]*Entry
	// words holds the names that stand as keys in a comment, or anywhere in a README.
	words map[string]bool
}

func wordsOf(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Read gathers the entries for the keys below top. Earlier sources come first.
func Read(top *outline.Key, sources []Source) *Manual {
	m := &Manual{entries: map[*outline.Key]*Entry{}, words: map[string]bool{}}
	for _, source := range sources {
		own := top.Find(source.Prefix)
		if own == nil {
			continue
		}
		m.addSchema(own, source.Schema, 0)
		m.addValue(own, source.Values, true)
		m.addComments(own, source)
		for _, row := range Rows(source.Readme) {
			m.addRow(own, row)
		}
		for name := range wordsOf(source.Readme) {
			m.words[name] = true
		}
	}
	return m
}

// Of returns a key's entry, which is empty if nothing is said of it.
func (m *Manual) Of(key *outline.Key) Entry {
	if entry := m.entries[key]; entry != nil {
		return *entry
	}
	return Entry{}
}

// Offers reports whether a user could learn of a key from the chart's documentation or its refusals.
func (m *Manual) Offers(key *outline.Key) bool {
	if key == nil || key.Parent == nil || m.Of(key).Documented || key.Has(outline.Required) {
		return key != nil
	}
	isInFreeForm := false
	for above := key; above != nil; above = above.Parent {
		isInFreeForm = isInFreeForm || above.IsItem() || m.Of(above).isFreeForm
	}
	return m.Offers(key.Parent) && (isInFreeForm || m.words[key.Name] && key.Name != "enabled")
}

func (m *Manual) entry(key *outline.Key) *Entry {
	if m.entries[key] == nil {
		m.entries[key] = &Entry{Documented: true}
	}
	return m.entries[key]
}

// unfilled matches an example that is only a gap for the user to fill.
var unfilled = regexp.MustCompile(`^\s*(<.*>|\.\.\.|\[.*\]|-)\s*$`)

// addValue records a default or an example, and each of its parts for the key below.
func (m *Manual) addValue(key *outline.Key, value any, isDefault bool) {
	entry := m.entry(key)
	if shape := ShapeOf(value); entry.Shape == AnyShape && (isDefault || shape == List) {
		entry.Shape = shape
	}
	text, _ := value.(string)
	if entry.Example == nil && key.Parent != nil && !values.IsEmpty(value) && !unfilled.MatchString(text) {
		entry.Example = value
	}
	switch value := value.(type) {
	case map[string]any:
		entry.isFreeForm = entry.isFreeForm || isDefault && (len(value) == 0 || key.Parent != nil && key.Has(outline.Ranged))
		for _, name := range model.SortedKeys(value) {
			if child := key.Find(model.Path{name}); child != nil {
				m.addValue(child, value[name], isDefault)
			}
		}
	case []any:
		for _, item := range value {
			if key.Item != nil {
				m.addValue(key.Item, item, false)
			}
		}
	}
}
