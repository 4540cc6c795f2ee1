package secret

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
)

// Twin is what a second render has in the place of a part of an object, laid out as that part is.
type Twin struct {
	// Value is unset if IsMissing is set.
	Value     any
	IsMissing bool
	// HasOtherKey is set if its key is another too, and so comes from what the two renders differ in.
	HasOtherKey bool
}

// Entries returns the twin of each entry of a map.
func (t Twin) Entries(entries map[string]any) map[string]Twin {
	other, _ := t.Value.(map[string]any)
	twins := make(map[string]Twin, len(entries))
	var spare []string
	for key := range other {
		if _, isShared := entries[key]; !isShared {
			spare = append(spare, key)
		}
	}
	slices.Sort(spare)
	// If the twin has as many other keys as it lacks, those are the same entries.
	isRenaming := len(other) == len(entries)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if value, isShared := other[key]; isShared {
			twins[key] = Twin{Value: value}
		} else if at := slices.IndexFunc(spare, func(otherKey string) bool { return isRenaming || len(otherKey) == len(key) }); at >= 0 {
			twins[key] = Twin{Value: other[spare[at]], HasOtherKey: true}
			spare = slices.Delete(spare, at, at+1)
		} else {
			twins[key] = Twin{IsMissing: true}
		}
	}
	return twins
}

// Items returns the twin of each item of a list. If the twin has more or fewer, they are matched by what they hold.
func (t Twin) Items(items []any) []Twin {
	other, _ := t.Value.([]any)
	twins := make([]Twin, len(items))
	for i, item := range items {
		at := i
		if len(other) != len(items) {
			at = slices.IndexFunc(other, func(candidate any) bool { return reflect.DeepEqual(candidate, item) })
		}
		if at < 0 {
			at = slices.IndexFunc(other, func(candidate any) bool { return haveSameName(candidate, item) })
		}
		if twins[i].IsMissing = at < 0; at >= 0 {
			twins[i].Value = other[at]
		}
	}
	return twins
}

func haveSameName(a, b any) bool {
	left, _ := a.(map[string]any)
	right, _ := b.(map[string]any)
	return slices.ContainsFunc([]string{"name", "object"}, func(key string) bool { return left[key] != nil && reflect.DeepEqual(left[key], right[key]) })
}

// Differences returns the parts of a scalar's [Text] that the twin has otherwise. A switch and a null have none.
func (t Twin) Differences(scalar any) []Span {
	text := Text(scalar)
	if _, isText := t.Value.(string); text == "" || scalar == t.Value {
		return nil
	} else if !isText {
		return []Span{{0, len(text)}}
	}
	return Differences(text, t.Value.(string))
}

// Text returns a text or a number as it is written, and nothing for any other value.
func Text(scalar any) string {
	switch scalar := scalar.(type) {
	case string:
		return scalar
	case int64:
		return strconv.FormatInt(scalar, 10)
	case float64:
		return strconv.FormatFloat(scalar, 'f', -1, 64)
	}
	return ""
}
