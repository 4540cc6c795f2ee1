// Package manual gathers what a chart tells its users about each key that its templates read: in values.yaml,
// in the examples that are commented out there, in the schema and in the README's table.
package manual

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/chartguard/chartguard/lint/internal/lazy"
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
	// Tested holds the values of its tests and its files of examples.
	// It may be nil, and is called only once an example is asked for.
	Tested func() []map[string]any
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
	// IsNullable is set if the schema allows null, and HoldsMaps if it wants maps as the items.
	IsNullable, HoldsMaps bool
	// TakesNoEntries is set if the schema allows a map, and no key in it.
	TakesNoEntries bool
	// Choices are the values that the schema lists.
	Choices []any

	// isFreeForm is set for a map whose keys are the user's to choose.
	isFreeForm bool
	// holdsBlocks is set if each of its entries is a block under a name of the user's.
	holdsBlocks bool
}

// Manual holds the entries. It is read-only.
type Manual struct {
	entries map[*outline.Key]*Entry
	tested  func() map[*outline.Key]any
	// commentedKeys holds the names that stand as keys in a comment, and readmeWords all words of the READMEs.
	commentedKeys map[string]bool
	readmeWords   func() map[string]bool
	// texts are the values files, which may name a choice in a comment.
	texts []string
}

func wordsOf(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Read gathers the entries for the keys below top. Earlier sources come first.
func Read(top *outline.Key, sources []Source) *Manual {
	m := &Manual{entries: map[*outline.Key]*Entry{}, commentedKeys: map[string]bool{}}
	var readmes []string
	m.readmeWords = sync.OnceValue(func() map[string]bool {
		words := map[string]bool{}
		for word := range wordsOf(strings.Join(readmes, "\n")) {
			words[word] = true
		}
		return words
	})
	m.tested = sync.OnceValue(func() map[*outline.Key]any {
		found := map[*outline.Key]any{}
		for _, source := range sources {
			if source.Tested != nil {
				for _, tree := range source.Tested() {
					m.addTested(found, top.Find(source.Prefix), tree)
				}
			}
		}
		return found
	})
	for _, source := range sources {
		own := top.Find(source.Prefix)
		if own == nil {
			continue
		}
		m.addSchema(own, source.Schema, 0)
		m.addValue(own, source.Values, true)
		m.addComments(own, source)
		m.texts = append(m.texts, source.ValuesText)
		for _, row := range Rows(source.Readme) {
			m.addRow(own, row)
		}
		readmes = append(readmes, source.Readme)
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

// Tested returns a value that is not empty from the chart's tests or its files of examples, or nil.
func (m *Manual) Tested(key *outline.Key) any { return m.tested()[key] }

// Offers reports whether a user could learn of a key from the chart's documentation or its refusals.
func (m *Manual) Offers(key *outline.Key) bool {
	if key == nil || key.Parent == nil || m.Of(key).Documented || key.Has(outline.Required) {
		return key != nil
	}
	isInFreeForm := false
	for above := key; above != nil; above = above.Parent {
		isInFreeForm = isInFreeForm || above.IsItem() || m.Of(above).isFreeForm
	}
	return m.Offers(key.Parent) && (isInFreeForm || key.Name != "enabled" && m.hasWord(key.Name))
}

// Names reports whether the documentation has a word, as it has the choices that it offers for a key.
func (m *Manual) Names(key *outline.Key, word string) bool {
	return m.hasWord(word) || slices.Contains(m.Of(key).Choices, any(word)) || slices.ContainsFunc(m.texts, func(text string) bool {
		return slices.ContainsFunc(slices.Collect(wordsOf(text)), func(other string) bool { return strings.EqualFold(other, word) })
	})
}

func (m *Manual) hasWord(word string) bool { return m.commentedKeys[word] || m.readmeWords()[word] }

// topObjects are what a template finds at the top of its dot. Below a key they come from a loop that lacks a $.
var topObjects = []string{"Values", "Release", "Chart", "Capabilities", "Files", "Template"}

// HasRoomFor reports whether a key fits the shape that the chart gives the maps around it. A map whose defaults are all
// named blocks, and that a template loops over, takes only further such blocks.
func (m *Manual) HasRoomFor(key *outline.Key) bool {
	for ; key != nil && key.Parent != nil && !m.Of(key).Documented; key = key.Parent {
		if slices.Contains(topObjects, key.Name) || !key.IsItem() && m.Of(key.Parent).holdsBlocks {
			return false
		}
	}
	return true
}

func (m *Manual) entry(key *outline.Key) *Entry {
	if m.entries[key] == nil {
		m.entries[key] = &Entry{Documented: true}
	}
	return m.entries[key]
}

// unfilled matches an example that is only a gap for the user to fill.
var unfilled = lazy.Regexp(`^\s*(<.*>|\.\.\.|\[.*\]|-)\s*$`)

// addValue records a default or an example, and each of its parts for the key below.
func (m *Manual) addValue(key *outline.Key, value any, isDefault bool) {
	entry := m.entry(key)
	if shape := ShapeOf(value); entry.Shape == AnyShape && (isDefault || shape == List) {
		entry.Shape = shape
	}
	text, _ := value.(string)
	// Under a list, what looks like a map is a heading or the next key. Charts do write {} for an empty list.
	if entry.Example == nil && (entry.Shape != List || ShapeOf(value) == List) && key.Parent != nil && !values.IsEmpty(value) && !unfilled().MatchString(text) {
		entry.Example = value
	}
	switch value := value.(type) {
	case map[string]any:
		entry.isFreeForm = entry.isFreeForm || isDefault && (len(value) == 0 || key.Parent != nil && key.Has(outline.Ranged))
		isScalar := func(entry any) bool { return ShapeOf(entry) != Map }
		if isDefault && len(value) > 0 && key.Parent != nil && key.Item != nil && len(key.Item.Children) > 0 {
			entry.holdsBlocks = !slices.ContainsFunc(slices.Collect(maps.Values(value)), isScalar)
		}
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

// addTested records a value that the chart's authors have used, and each of its parts for the key below.
func (m *Manual) addTested(found map[*outline.Key]any, key *outline.Key, value any) {
	if key == nil || values.IsEmpty(value) {
		return
	}
	if entry := m.Of(key); found[key] == nil && key.Parent != nil && (entry.Shape == AnyShape || entry.Shape == ShapeOf(value)) {
		found[key] = value
	}
	switch value := value.(type) {
	case map[string]any:
		for _, name := range model.SortedKeys(value) {
			m.addTested(found, key.Find(model.Path{name}), value[name])
		}
	case []any:
		for _, item := range value {
			m.addTested(found, key.Item, item)
		}
	}
}
