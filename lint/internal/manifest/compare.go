package manifest

import (
	"reflect"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// FirstDifference returns the first place at which two parts of manifests differ.
// A null, an empty map and an empty list all equal an absent field.
// To ignore random fields, pass a second render of a as again: a place where those two differ does not count. Pass a
// twice to count every place.
func FirstDifference(a, again, b any) (at model.Path, differs bool) {
	if isEmptyTree(a) && isEmptyTree(b) {
		return nil, false
	}
	switch a := a.(type) {
	case map[string]any:
		left, leftIsMap := again.(map[string]any)
		if right, isMap := b.(map[string]any); isMap && leftIsMap {
			return firstDifferentKey(a, left, right)
		}
	case []any:
		left, _ := again.([]any)
		if right, isList := b.([]any); isList && len(left) == len(a) && len(right) == len(a) {
			for i := range a {
				if at, differs := FirstDifference(a[i], left[i], right[i]); differs {
					return slices.Concat(model.Path{}.At(i), at), true
				}
			}
			return nil, false
		}
	default:
		if a == b {
			return nil, false
		}
	}
	return nil, reflect.DeepEqual(a, again)
}

func firstDifferentKey(a, again, b map[string]any) (first model.Path, differs bool) {
	for key := range a {
		if _, kept := again[key]; !kept {
			return nil, false
		}
	}
	try := func(key string) {
		if differs && key > first[0] {
			return
		}
		if at, found := FirstDifference(a[key], again[key], b[key]); found {
			first, differs = slices.Concat(model.Path{key}, at), true
		}
	}
	for key := range a {
		try(key)
	}
	for key := range b {
		if _, tried := a[key]; !tried {
			try(key)
		}
	}
	return first, differs
}

// isEmptyTree reports whether a value is null, an empty list, or a map of nothing but such values.
func isEmptyTree(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for _, item := range value {
			if !isEmptyTree(item) {
				return false
			}
		}
		return true
	case []any:
		return len(value) == 0
	}
	return value == nil
}
