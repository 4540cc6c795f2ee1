package deployertest

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/deployer"
)

// FieldsOf lists the paths to all scalars, maps and free-form values of a Go type, by the names that a tag gives them.
func FieldsOf(t reflect.Type, tag string) (paths []string) {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get(tag), ",")
		switch inner := FieldsOf(field.Type, tag); {
		case name == "" && field.Anonymous:
			paths = append(paths, inner...)
		case name == "" || name == "-":
		case len(inner) == 0:
			paths = append(paths, name)
		default:
			for _, path := range inner {
				paths = append(paths, name+"."+path)
			}
		}
	}
	return paths
}

// CompareFormat fails unless a format lists each of a tool's fields, and no other than those and those of other versions.
func CompareFormat(t *testing.T, format *deployer.Format, fields []string) {
	t.Helper()
	name, listed := format.Name+format.Kind.Name, format.Fields()
	covers := func(above, path string) bool { return strings.HasPrefix(path+".", above+".") }
	if len(fields) == 0 {
		t.Errorf("%s: the tool has no fields", name)
	}
	for _, field := range fields {
		if !slices.ContainsFunc(listed, func(own string) bool { return covers(own, field) || covers(field, own) }) {
			t.Errorf("%s: the tool's field %s is in none of the lists", name, field)
		}
	}
	for _, own := range listed {
		isKnown := slices.ContainsFunc(fields, func(field string) bool { return covers(own, field) })
		if isKnown == slices.Contains(deployer.Paths(format.OtherVersions), own) {
			t.Errorf("%s: %s must be either a field of the tool or listed as one of other versions", name, own)
		}
	}
}
