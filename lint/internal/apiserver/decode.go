package apiserver

import (
	"encoding/json"
	"reflect"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// decode returns a manifest as the Go type of a kind, without defaults.
func decode(body map[string]any, kind schema.GroupVersionKind) (runtime.Object, error) {
	versioned, err := scheme().New(kind)
	if err == nil {
		err = decodeInto(body, reflect.ValueOf(versioned).Elem())
		versioned.GetObjectKind().SetGroupVersionKind(kind)
	}
	return versioned, err
}

// decodeInto fills a zero value as the server's JSON decoder would, and leaves to that decoder all but the plain cases.
// Kubernetes' converter visits every field that a type has, which takes longer than validating the object.
func decodeInto(value any, into reflect.Value) error {
	if value == nil {
		return nil
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	switch value := value.(type) {
	case string:
		if into.Kind() == reflect.String {
			into.SetString(value)
			return nil
		}
	case bool:
		if into.Kind() == reflect.Bool {
			into.SetBool(value)
			return nil
		}
	case int64:
		if into.CanInt() && !into.OverflowInt(value) {
			into.SetInt(value)
			return nil
		}
	case []any:
		if into.Kind() == reflect.Slice {
			return decodeItems(value, into)
		}
	case map[string]any:
		if into.Kind() == reflect.Map {
			return decodeEntries(value, into)
		}
		// A CRD's lists nest deeply, and this type would decode all that is below it again at each level.
		if items, isItems := into.Addr().Interface().(*apiextensionsv1.JSONSchemaPropsOrArray); isItems {
			return decodeInto(value, reflect.ValueOf(&items.Schema).Elem())
		}
		if into.Kind() == reflect.Struct && !shapeOf(into.Type()).opaque {
			return decodeFields(value, into)
		}
	}
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return utiljson.Unmarshal(text, into.Addr().Interface())
}

func decodeItems(items []any, into reflect.Value) error {
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if err := decodeInto(item, into.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func decodeEntries(entries map[string]any, into reflect.Value) error {
	into.Set(reflect.MakeMapWithSize(into.Type(), len(entries)))
	key, entry := reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()
	for name, value := range entries {
		key.SetString(name)
		entry.SetZero()
		if err := decodeInto(value, entry); err != nil {
			return err
		}
		into.SetMapIndex(key, entry)
	}
	return nil
}

func decodeFields(entries map[string]any, into reflect.Value) error {
	fields := shapeOf(into.Type()).fields
	for name, value := range entries {
		if field, known := fields[name]; known {
			if err := decodeInto(value, into.FieldByIndex(field.index)); err != nil {
				return err
			}
		}
	}
	return nil
}
