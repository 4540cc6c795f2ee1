package manual

import (
	"cmp"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/values"
)

var shapesByType = map[string]Shape{"string": Text, "integer": Number, "number": Number, "boolean": Boolean, "array": List, "object": Map}

// addSchema records what a schema says of a key and of those below it.
func (m *Manual) addSchema(key *outline.Key, schema *jsonschema.Schema, references int) {
	const maxReferences = 8 // A schema may refer to itself.
	if key == nil || schema == nil || references > maxReferences {
		return
	}
	entry := m.entry(key)
	if schema.Types != nil {
		var shapes []Shape
		entry.IsNullable = slices.Contains(schema.Types.ToStrings(), "null")
		for _, name := range schema.Types.ToStrings() {
			if shape := shapesByType[name]; shape != AnyShape {
				shapes = append(shapes, shape)
			}
		}
		if len(shapes) == 1 {
			entry.Shape = shapes[0]
		}
	}
	entry.TakesNoEntries = schema.AdditionalProperties == false && len(schema.Properties)+len(schema.PatternProperties)+len(schema.AllOf)+len(schema.AnyOf)+len(schema.OneOf) == 0
	if schema.Enum != nil && entry.Choices == nil {
		entry.Choices = values.AsSet(schema.Enum.Values).([]any)
	}
	for _, example := range schema.Examples {
		m.addValue(key, example, false)
	}
	m.addSchema(key, schema.Ref, references+1)
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		m.addSchema(cmp.Or(key.Children[name], key.Item), schema.Properties[name], references)
	}
	items, _ := schema.Items.(*jsonschema.Schema)
	entries, _ := schema.AdditionalProperties.(*jsonschema.Schema)
	if item := cmp.Or(items, schema.Items2020); item != nil && item.Types != nil {
		entry.HoldsMaps = slices.Equal(item.Types.ToStrings(), []string{"object"})
	}
	m.addSchema(key.Item, cmp.Or(items, schema.Items2020, entries), references)
}
