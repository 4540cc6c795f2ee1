package apiserver

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Change is a change that the server does not allow.
type Change struct {
	// Field is what may not change, and At the first place in it that does.
	Field, At model.Path
	// Detail has the server's words, if they say more than that the field is immutable.
	Detail string
}

// blame finds the changes behind an update's errors. The server often names only a whole spec, so each change is
// tried alone on the stored object.
func blame(o *manifest.Object, stored, updated map[string]any, errs field.ErrorList, try func(map[string]any) field.ErrorList) []Change {
	old, now := manifest.Field{Value: stored}, manifest.Field{Value: updated}
	refusedBelow := func(parent model.Path) (paths []model.Path) {
		for _, path := range differingChildren(old.Get(parent...), now.Get(parent...)) {
			if slices.ContainsFunc(try(withField(stored, path, now.Get(path...).Value).(map[string]any)), func(err *field.Error) bool { return hasLike(errs, err) }) {
				paths = append(paths, path)
			}
		}
		return paths
	}
	var changes []Change
	var descend func(path model.Path)
	descend = func(path model.Path) {
		below := refusedBelow(path)
		if len(below) > 0 && groupsFields(o, path) {
			for _, child := range below {
				descend(child)
			}
			return
		}
		at := path
		for ; len(below) > 0; below = refusedBelow(at) {
			at = below[0]
		}
		changes = append(changes, asWritten(o, Change{Field: path, At: at}))
	}
	if len(errs) > 0 {
		descend(nil)
	}
	// No change is refused alone, so the server's own field must do.
	if len(changes) == 1 && len(changes[0].Field) == 0 {
		e := place(o, errs[0])
		return []Change{{Field: e.at.Path, At: e.at.Path, Detail: e.detail()}}
	}
	if o.Is("CustomResourceDefinition") && len(changes) > 0 && changes[0].Field.Field() == "spec.versions" {
		changes[0].Detail = place(o, errs[0]).detail()
	}
	// The server stores a Service's address in two fields.
	return slices.CompactFunc(changes, func(a, b Change) bool { return slices.Equal(a.At, b.At) })
}

// groupsFields reports whether a field only groups others, of which each is a change of its own.
func groupsFields(o *manifest.Object, path model.Path) bool {
	switch {
	case len(path) == 0:
		return true
	case len(path) == 1:
		return path[0] == "spec" || path[0] == "roleRef" || path[0] == "metadata"
	}
	return o.Is("PersistentVolume") && len(path) == 2 || o.Is("PersistentVolumeClaim") && path[1] == "resources"
}

// asWritten moves a change from where the server stores a field to where the manifest writes it.
func asWritten(o *manifest.Object, c Change) Change {
	if len(c.At) == 2 && c.At[0] == "data" {
		if entry, written := o.Data()[c.At[1]]; written {
			return Change{Field: entry.Field.Path[:1], At: entry.Field.Path}
		}
	}
	if o.Is("Service") && c.Field.Field() == "spec.clusterIPs" && !o.Get("spec", "clusterIPs").Set() {
		return Change{Field: model.Path{"spec", "clusterIP"}, At: model.Path{"spec", "clusterIP"}}
	}
	return c
}

// differingChildren returns the entries in which two maps differ, or the items of two lists of one length.
func differingChildren(old, now manifest.Field) []model.Path {
	keys := slices.Concat(old.Keys(), now.Keys())
	slices.Sort(keys)
	if items := old.Items(); len(items) == len(now.Items()) {
		for i := range items {
			keys = append(keys, strconv.Itoa(i))
		}
	}
	var paths []model.Path
	for _, key := range slices.Compact(keys) {
		if !reflect.DeepEqual(old.Get(key).Value, now.Get(key).Value) {
			paths = append(paths, old.Path.With(key))
		}
	}
	return paths
}

// withField returns a tree with one field replaced, or removed if value is nil. It shares all else with the tree.
func withField(tree any, path model.Path, value any) any {
	if len(path) == 0 {
		return value
	}
	if items, isList := tree.([]any); isList {
		index, _ := strconv.Atoi(path[0])
		items = slices.Clone(items)
		items[index] = withField(items[index], path[1:], value)
		return items
	}
	entries := map[string]any{}
	if old, isMap := tree.(map[string]any); isMap {
		maps.Copy(entries, old)
	}
	if entries[path[0]] = withField(entries[path[0]], path[1:], value); entries[path[0]] == nil {
		delete(entries, path[0])
	}
	return entries
}
