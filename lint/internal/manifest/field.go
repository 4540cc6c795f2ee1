package manifest

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Field is a part of an object, which may be missing.
type Field struct {
	Value any
	Path  model.Path
}

// Get returns a field inside this one.
func (f Field) Get(path ...string) Field {
	value, _ := model.Path(path).Lookup(f.Value)
	return Field{value, f.Path.With(path...)}
}

// Set reports whether the field is there and not null.
func (f Field) Set() bool { return f.Value != nil }

// Text returns a scalar as text, and "" for anything else.
func (f Field) Text() string {
	switch value := f.Value.(type) {
	case string:
		return value
	case bool, int64, float64:
		return fmt.Sprint(value)
	}
	return ""
}

// Int returns a whole number, or fallback if the field is not one.
func (f Field) Int(fallback int) int {
	if number, ok := f.Value.(int64); ok {
		return int(number)
	}
	return fallback
}

// True reports whether the field is the boolean true.
func (f Field) True() bool { return f.Value == true }

// Items returns the items of a list.
func (f Field) Items() []Field {
	list, _ := f.Value.([]any)
	items := make([]Field, len(list))
	// All paths share one array, since most are never looked at.
	paths := make(model.Path, 0, len(list)*(len(f.Path)+1))
	for i, item := range list {
		start := len(paths)
		paths = append(append(paths, f.Path...), strconv.Itoa(i))
		items[i] = Field{item, slices.Clip(paths[start:])}
	}
	return items
}

// List returns a list of scalars as texts.
func (f Field) List() []string {
	list, _ := f.Value.([]any)
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i] = Field{Value: item}.Text()
	}
	return texts
}

// Keys returns the sorted keys of a map.
func (f Field) Keys() []string {
	entries, _ := f.Value.(map[string]any)
	keys := make([]string, 0, len(entries))
	for key := range entries {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

// Texts returns a map of scalars as texts.
func (f Field) Texts() map[string]string {
	entries, _ := f.Value.(map[string]any)
	texts := make(map[string]string, len(entries))
	for key, value := range entries {
		texts[key] = Field{Value: value}.Text()
	}
	return texts
}
