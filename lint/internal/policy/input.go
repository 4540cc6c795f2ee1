package policy

import (
	"encoding/binary"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
)

// toAST converts facts for Rego. A list that is nil becomes an empty one.
func toAST(value reflect.Value) *ast.Term {
	switch value.Kind() {
	case reflect.String:
		if value.Type() == reflect.TypeFor[json.Number]() {
			return ast.NumberTerm(json.Number(value.String()))
		}
		return ast.StringTerm(value.String())
	case reflect.Bool:
		return ast.InternedTerm(value.Bool())
	case reflect.Int, reflect.Int64:
		return ast.IntNumberTerm(int(value.Int()))
	case reflect.Float64:
		return ast.FloatNumberTerm(value.Float())
	case reflect.Interface:
		return toAST(value.Elem())
	case reflect.Slice:
		items := make([]*ast.Term, value.Len())
		for i := range items {
			items[i] = toAST(value.Index(i))
		}
		return ast.ArrayTerm(items...)
	case reflect.Map:
		entries := make([][2]*ast.Term, 0, value.Len())
		for key, item := range value.Seq2() {
			entries = append(entries, ast.Item(toAST(key), toAST(item)))
		}
		return ast.ObjectTerm(entries...)
	case reflect.Struct:
		names := fieldNames(value.Type())
		entries := make([][2]*ast.Term, len(names))
		for i, name := range names {
			entries[i] = ast.Item(name, toAST(value.Field(i)))
		}
		return ast.ObjectTerm(entries...)
	}
	return ast.NullTerm()
}

var knownFieldNames sync.Map

func fieldNames(t reflect.Type) []*ast.Term {
	if known, ok := knownFieldNames.Load(t); ok {
		return known.([]*ast.Term)
	}
	var names []*ast.Term
	for field := range t.Fields() {
		names = append(names, ast.StringTerm(field.Tag.Get("json")))
	}
	knownFieldNames.Store(t, names)
	return names
}

// appendKey spells a fact out, so that equal facts, and only those, have equal keys.
func appendKey(key []byte, value reflect.Value) []byte {
	switch value.Kind() {
	case reflect.String:
		return append(binary.AppendUvarint(key, uint64(value.Len())), value.String()...)
	case reflect.Bool:
		if value.Bool() {
			return append(key, 1)
		}
		return append(key, 0)
	case reflect.Int:
		return binary.AppendVarint(key, value.Int())
	case reflect.Slice:
		key = binary.AppendUvarint(key, uint64(value.Len()))
		for i := range value.Len() {
			key = appendKey(key, value.Index(i))
		}
		return key
	case reflect.Map:
		names := value.MapKeys()
		slices.SortFunc(names, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		key = binary.AppendUvarint(key, uint64(len(names)))
		for _, name := range names {
			key = appendKey(appendKey(key, name), value.MapIndex(name))
		}
		return key
	case reflect.Struct:
		for i := range value.NumField() {
			key = appendKey(key, value.Field(i))
		}
		return key
	}
	return appendKey(key, reflect.ValueOf(toAST(value).String()))
}
