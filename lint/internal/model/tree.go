package model

import (
	"maps"
	"slices"
	"strconv"
)

// Copy returns a deep copy of values or of a manifest.
func Copy(tree any) any {
	switch tree := tree.(type) {
	case map[string]any:
		return CopyMap(tree)
	case []any:
		if tree == nil {
			return tree
		}
		copied := make([]any, len(tree))
		for i, item := range tree {
			copied[i] = Copy(item)
		}
		return copied
	}
	return tree
}

// CopyMap is Copy for a map.
func CopyMap(tree map[string]any) map[string]any {
	if tree == nil {
		return nil
	}
	copied := make(map[string]any, len(tree))
	for key, item := range tree {
		copied[key] = Copy(item)
	}
	return copied
}

// Walk visits each scalar of values or of a manifest, in no set order. visit must clone a path to keep it.
func Walk(tree any, visit func(Path, any)) { walk(tree, make(Path, 0, 16), visit) }

func walk(tree any, path Path, visit func(Path, any)) {
	switch tree := tree.(type) {
	case map[string]any:
		for key, item := range tree {
			walk(item, append(path, key), visit)
		}
	case []any:
		for i, item := range tree {
			walk(item, append(path, strconv.Itoa(i)), visit)
		}
	default:
		visit(path, tree)
	}
}

// SortedKeys returns the keys of a map of values, in order.
func SortedKeys(entries map[string]any) []string { return slices.Sorted(maps.Keys(entries)) }

// AnyScalar reports whether some scalar of a tree passes a test. The path has no list indices, and the test must not keep it.
func AnyScalar(tree any, path []string, test func(path []string, value any) bool) bool {
	switch tree := tree.(type) {
	case map[string]any:
		for key, value := range tree {
			if AnyScalar(value, append(path, key), test) {
				return true
			}
		}
		return false
	case []any:
		return slices.ContainsFunc(tree, func(value any) bool { return AnyScalar(value, path, test) })
	}
	return test(path, tree)
}

// Overlay returns values with others laid over them, as a later values file is. It changes neither.
func Overlay(under, over map[string]any) map[string]any {
	result := make(map[string]any, len(under)+len(over))
	maps.Copy(result, under)
	for key, value := range over {
		upper, upperIsMap := value.(map[string]any)
		if lower, lowerIsMap := result[key].(map[string]any); upperIsMap && lowerIsMap {
			value = Overlay(lower, upper)
		}
		result[key] = value
	}
	return result
}
