package solve

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/manual"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// Sample returns a value for a key that is not empty, as a user might give it.
func (s *Solver) Sample(key *outline.Key, path model.Path) values.Assignment {
	known, found := s.samples.Load(nameOf(path))
	if !found {
		known, _ = s.samples.LoadOrStore(nameOf(path), s.newSample(key, path))
	}
	return known.(values.Assignment)
}

// gap matches a part of an example that the user is to replace.
var gap = lazy.Regexp(`<[\w .-]+>|\.\.\.|\$\{?[A-Z]|(?i:xxx|x\.x\.x)|\{\{.*\.Values`)

func (s *Solver) newSample(key *outline.Key, path model.Path) values.Assignment {
	entry := s.Manual.Of(key)
	sample := values.Assignment{Path: path}
	switch choice := slices.IndexFunc(entry.Choices, func(choice any) bool { return !values.IsEmpty(choice) }); {
	case s.shapeOf(key) == manual.Boolean:
		// A key that is only tested may still be meant for a text.
		if sample.Value = true; entry.Shape != manual.Boolean && entry.Example != true && !IsToggle(key.Name) {
			sample.Origin = values.Guessed
		}
	case choice >= 0:
		sample.Value = entry.Choices[choice]
	case entry.Example != nil:
		example := withoutMarks(values.AsSet(entry.Example))
		isFilled := s.fillGaps(key, path, example)
		if sample.Value, sample.Origin = withSecond(key, example), values.Example; isFilled || slices.ContainsFunc(sample.Texts(), gap().MatchString) {
			sample.Origin = values.Guessed
		}
	default:
		typed, found := s.TypedSample(key, path)
		if s.Manual.Tested(key) != nil && (!found || typed.Origin == values.Guessed) {
			return values.Assignment{Path: path, Value: withSecond(key, values.AsSet(s.Manual.Tested(key))), Origin: values.Example}
		} else if found {
			return typed
		}
		if sample.Value, sample.Origin = s.build(key, path), values.Guessed; s.isMadeOfExamples(key, path, sample.Value) {
			sample.Origin = values.Example
		}
	}
	return sample
}

// mark matches a word between angle brackets, which shows where a user's own goes.
var mark = lazy.Regexp(`<[\w .-]+>`)

// withoutMarks fills the marks within the texts of a list or a map, which it changes.
func withoutMarks(example any) any {
	fill := func(part any) any {
		if text, isText := part.(string); isText && mark().FindString(text) != text {
			return mark().ReplaceAllString(text, "example")
		}
		return withoutMarks(part)
	}
	switch example := example.(type) {
	case map[string]any:
		for name, entry := range example {
			example[name] = fill(entry)
		}
	case []any:
		for i, item := range example {
			example[i] = fill(item)
		}
	}
	return example
}

// isMadeOfExamples reports whether each key of a block that was built has a value that the chart shows.
func (s *Solver) isMadeOfExamples(key *outline.Key, path model.Path, value any) bool {
	block, _ := value.(map[string]any)
	for name := range block {
		if child := key.Children[name]; child == nil || s.Manual.Of(child).Example == nil || s.Sample(child, path.With(name)).Origin > values.Example {
			return false
		}
	}
	return len(block) > 1
}

// fillGaps gives a value to each key that an example names and leaves blank, and reports whether there was one.
func (s *Solver) fillGaps(key *outline.Key, path model.Path, example any) (isFilled bool) {
	items, _ := example.([]any)
	for i, item := range items {
		isFilled = key != nil && s.fillGaps(key.Item, path.At(i), item) || isFilled
	}
	entries, _ := example.(map[string]any)
	for name, entry := range entries {
		if child := key.Find(model.Path{name}); child != nil && (entry == nil || entry == "" && !child.Has(outline.Tested) && name == "name") {
			entries[name], isFilled = s.Sample(child, path.With(name)).Value, true
		} else {
			isFilled = s.fillGaps(child, path.With(name), entry) || isFilled
		}
	}
	return isFilled
}

// TypedSample returns a valid value of the field of Kubernetes that a key stands for, if it suits the templates.
func (s *Solver) TypedSample(key *outline.Key, path model.Path) (values.Assignment, bool) {
	for _, field := range fieldsOf(key) {
		sample := fieldSample(field, key, path)
		if sample == nil || !s.suits(sample, key, LandsIn(key, field)) {
			continue
		}
		// A key that is named after a password may hold only the name under which a Secret has it.
		if field == "password" && slices.ContainsFunc(key.Fields, func(landing outline.Field) bool { return referringField().MatchString(landing.Name) }) {
			continue
		}
		// A scalar's name says little, unless it lands in the field too. Any password may hold any letter.
		if isScalar(manual.ShapeOf(sample)) && !LandsIn(key, field) && field != "password" {
			return values.Assignment{Path: path, Value: sample, Origin: values.Guessed}, true
		}
		return values.Assignment{Path: path, Value: sample, Origin: values.Typed}, true
	}
	return values.Assignment{}, false
}

// referringField matches the fields that name a Secret or one of its keys.
var referringField = lazy.Regexp(`^(key|name)$|Secret(Name)?$|^secretName$`)

func isScalar(shape manual.Shape) bool { return shape != manual.List && shape != manual.Map }

// shapeOf goes by the documentation, and else by what the templates do with the key.
func (s *Solver) shapeOf(key *outline.Key) manual.Shape {
	entry := s.Manual.Of(key)
	isContainer := len(key.Children) > 0 || key.Item != nil || key.Has(outline.AsMap|outline.AsList)
	switch {
	case key.Has(outline.AmongItems) && key.Has(outline.Dumped) && entry.Example == nil:
		return manual.List
	case entry.Shape == manual.Boolean && key.Has(outline.AsBlock) && !key.Has(outline.Dumped):
		return manual.Text // Its default is false only to say that it is not set.
	case entry.Shape != manual.AnyShape && (!isContainer || !isScalar(entry.Shape)):
		return entry.Shape
	case len(key.Children) > 0, key.Has(outline.AsMap):
		return manual.Map
	case entry.Example != nil:
		return manual.ShapeOf(entry.Example)
	case key.Has(outline.AsList):
		return manual.List
	case isContainer, key.Has(outline.Dumped):
		return manual.AnyShape
	case key.Has(outline.AsNumber):
		return manual.Number
	case !key.Has(outline.Whole|outline.AsText) && len(key.Compared) == 0, slices.Contains(key.Compared, true), slices.Contains(key.Compared, false), IsToggle(key.Name):
		return manual.Boolean
	}
	return manual.Text
}

// IsToggle reports whether a key is named like a boolean.
func IsToggle(key string) bool { return toggleName().MatchString(key) }

var toggleName = lazy.Regexp(`^(enabled?|create|hostNetwork|(enable|use)[A-Z].*|.*Enabled)$`)

// suits reports whether the templates could take a sample for a key. A chart often writes {} for an empty list, and
// "" for a number, so the field has the say if the key lands in it.
func (s *Solver) suits(sample any, key *outline.Key, lands bool) bool {
	wanted, given := s.shapeOf(key), manual.ShapeOf(sample)
	switch {
	case isScalar(given):
		return wanted == given || wanted == manual.Text && !key.Has(outline.AsText) && FieldNamedBy(key.Name) != "" || wanted == manual.AnyShape && key.Item == nil && !key.Has(outline.Dumped)
	case lands && s.Manual.Of(key).Shape == manual.AnyShape && wanted == manual.Text && !key.Has(outline.AsText) && isListOfMaps(sample):
		return true // Only its being printed bare speaks for a text, and that may be the very fault.
	case wanted != given && wanted != manual.AnyShape && (wanted != manual.Map || !lands || !key.Has(outline.Dumped)):
		return false
	}
	if items, isList := sample.([]any); isList && key.Item != nil {
		// An item that is printed right into the field must be of the field's type.
		return takesPart(key.Item, items[0]) || len(key.Item.Children) == 0 && LandsIn(key.Item, FieldNamedBy(key.Name)) && !key.Item.Has(outline.AsText)
	} else if entries, isMap := sample.(map[string]any); isMap && key.Item != nil {
		return takesPart(key.Item, entries[model.SortedKeys(entries)[0]])
	}
	return takesPart(key, sample) || len(key.Children) == 0
}

// takesPart reports whether a value has the keys that templates need of it, and is no map where they print it.
func takesPart(key *outline.Key, value any) bool {
	entries, isMap := value.(map[string]any)
	if key.Has(outline.Dumped) {
		return true
	}
	for name, child := range key.Children {
		if _, has := entries[name]; !has && !child.Has(outline.Tested|outline.Inspected) {
			return false
		}
	}
	return isMap == (len(key.Children) > 0)
}

// build makes a value up from what the templates read of it.
func (s *Solver) build(key *outline.Key, path model.Path) any {
	tag := tagOf(numberFor(path))
	part := func(name string) any {
		if key.Item == nil && (key.Has(outline.AmongItems) || s.Manual.Of(key).HoldsMaps) {
			return map[string]any{"name": name}
		} else if key.Item == nil {
			return name
		}
		return s.Sample(key.Item, path.With(name)).Value
	}
	switch shape := s.shapeOf(key); {
	case len(s.partsOf(key)) > 0:
		return s.buildBlock(key, path)
	case shape == manual.Map, shape == manual.AnyShape && key.Item == nil && !strings.HasSuffix(key.Name, "s"):
		return map[string]any{"first-" + tag: part("one"), "second-" + tag: part("two")}
	case shape == manual.List, shape == manual.AnyShape:
		return []any{part("first-" + tag), part("second-" + tag)}
	case shape == manual.Number:
		return int64(2)
	case len(key.Compared) > 0 && !values.IsEmpty(key.Compared[0]) && !key.Has(outline.Whole):
		return key.Compared[0]
	case key.Has(outline.AsBlock) && key.Has(outline.AmongItems):
		return "- name: first-" + tag + "\n- name: second-" + tag
	case key.Has(outline.AsBlock):
		return "first-" + tag + ": one\nsecond-" + tag + ": two"
	}
	return "example-" + tag
}

// partsOf returns the keys below one that a user could give.
func (s *Solver) partsOf(key *outline.Key) []*outline.Key {
	return slices.DeleteFunc(slices.Clone(key.Sorted()), func(child *outline.Key) bool { return !s.Manual.HasRoomFor(child) })
}

// buildBlock gives a map the keys that the templates do not test, since they count on them, or else its first key.
func (s *Solver) buildBlock(key *outline.Key, path model.Path) map[string]any {
	block, children := map[string]any{}, s.partsOf(key)
	for _, child := range children {
		if !child.Has(outline.Tested|outline.Inspected) || child.Name == "name" {
			block[child.Name] = s.Sample(child, path.With(child.Name)).Value
		}
	}
	if len(block) == 0 {
		block[children[0].Name] = s.Sample(children[0], path.With(children[0].Name)).Value
	}
	return block
}

// identifying matches the fields in which two items of a list must differ.
var identifying = lazy.Regexp(`(?i)(name|host|key|path|id|port)$`)

// withSecond gives a list of one item a second, and a map that is ranged over or dumped a second key.
func withSecond(key *outline.Key, example any) any {
	// A name that a template builds cannot be varied.
	if strings.Contains(fmt.Sprint(example), "{{") {
		return example
	}
	if items, isList := example.([]any); isList && len(items) == 1 && key.Item != nil {
		return []any{items[0], Varied(items[0], true)}
	}
	if entries, isMap := example.(map[string]any); isMap && len(entries) == 1 && len(key.Children) == 0 {
		if name := model.SortedKeys(entries)[0]; key.Item != nil || holdsTexts(key) {
			second := name + "2"
			if number, err := strconv.Atoi(name); err == nil {
				second = strconv.Itoa(number + 1)
			}
			return map[string]any{name: entries[name], second: Varied(entries[name], false)}
		}
	}
	return example
}

// Varied returns a copy of an item that differs from it in its names and ports.
func Varied(item any, identifies bool) any {
	switch item := item.(type) {
	case map[string]any:
		entries := maps.Clone(item)
		for name, entry := range item {
			entries[name] = Varied(entry, identifying().MatchString(name))
		}
		return entries
	case string:
		if identifies && item != "" {
			return item + "2"
		}
	case int64:
		if identifies {
			return item + 1
		}
	}
	return item
}

func isListOfMaps(value any) bool {
	items, _ := value.([]any)
	return len(items) > 0 && manual.ShapeOf(items[0]) == manual.Map
}
