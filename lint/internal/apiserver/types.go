package apiserver

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

var (
	objectMetaType  = reflect.TypeFor[metav1.ObjectMeta]()
	quantityType    = reflect.TypeFor[resource.Quantity]()
	intOrStringType = reflect.TypeFor[intstr.IntOrString]()
	unmarshalerType = reflect.TypeFor[json.Unmarshaler]()
)

// shape is what the API server's decoder knows of a struct.
type shape struct {
	fields map[string]shapeField
	// opaque is set if the struct decodes itself.
	opaque bool
}

type shapeField struct {
	goType reflect.Type
	// index leads to it through the embedded structs.
	index []int
	// keys are the fields by which server-side apply tells the items of a list apart.
	keys []string
	// isSet is set for a list of scalars that may not repeat.
	isSet bool
	// since is the first minor version of Kubernetes that has the field, or 0.
	since int
}

var shapes sync.Map

// secondKeys completes the merge keys of the lists whose items have two.
var secondKeys = map[string]string{"containerPort": "protocol", "port": "protocol", "topologyKey": "whenUnsatisfiable"}

func shapeOf(t reflect.Type) *shape {
	if known, ok := shapes.Load(t); ok {
		return known.(*shape)
	}
	s := &shape{fields: map[string]shapeField{}, opaque: reflect.PointerTo(t).Implements(unmarshalerType)}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && field.Anonymous && field.Type.Kind() == reflect.Struct {
			for name, inner := range shapeOf(field.Type).fields {
				inner.index = slices.Concat(field.Index, inner.index)
				s.fields[name] = inner
			}
			continue
		}
		if !field.IsExported() || name == "-" {
			continue
		}
		described := shapeField{goType: field.Type, index: field.Index, isSet: field.Tag.Get("patchStrategy") == "merge" && field.Type == reflect.TypeFor[[]string]()}
		if strings.HasPrefix(t.PkgPath(), "k8s.io/api/") {
			described.since = fieldAddedIn()[t.Name()+"."+name]
		}
		if key := field.Tag.Get("patchMergeKey"); key != "" {
			described.keys = strings.Fields(key + " " + secondKeys[key])
		}
		s.fields[name] = described
	}
	shapes.Store(t, s)
	return s
}

// checkType compares a value with the Go type into which the API server decodes it. The server's decoder stops at the
// first wrong type, and names it without its indexes.
// It borrows path's spare capacity, so add copies what it keeps.
func (v *validator) checkType(value any, t reflect.Type, path model.Path) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if value == nil {
		return
	}
	want := ""
	switch t.Kind() {
	case reflect.Struct:
		want = v.checkStruct(value, t, path)
	case reflect.Map:
		entries, isMap := value.(map[string]any)
		for key, item := range entries {
			v.checkType(item, t.Elem(), append(path, key))
		}
		want = unless(isMap, "a map")
	case reflect.Slice:
		want = v.checkSlice(value, t, path)
	case reflect.String:
		_, isText := value.(string)
		want = unless(isText, "a string")
	case reflect.Bool:
		_, isBool := value.(bool)
		want = unless(isBool, "a boolean")
	case reflect.Int32:
		number, isInt := value.(int64)
		want = unless(isInt && number >= math.MinInt32 && number <= math.MaxInt32, "a whole number of 32 bits")
	case reflect.Int, reflect.Int64:
		_, isInt := value.(int64)
		want = unless(isInt, "a whole number")
	case reflect.Float64:
		want = unless(describe(value) == "a number", "a number")
	}
	if want != "" {
		v.wrongType(value, path, want)
	}
}

// The types that a string can fail to be.
const (
	wantBase64   = "text in base64"
	wantQuantity = "a quantity such as 100m or 1Gi"
)

func (v *validator) wrongType(value any, path model.Path, want string) {
	found, fix := describe(value), ""
	switch _, isText := value.(string); {
	case want == wantBase64:
		if fix = "Pass the value through `b64enc`."; v.object.Kind == "Secret" {
			fix = "Pass the value through `b64enc`, or put it under stringData."
		}
		if isText {
			found = "other text"
		}
	case want == wantQuantity && value == "":
		found, fix = "empty", "Give the field a quantity, or leave it out."
	case want == wantQuantity && isText:
		found, fix = "other text", "Write a number with a unit that Kubernetes knows, such as Mi or Gi for bytes (not MB or GB) and m for CPU."
	}
	v.add(WrongType, path, "must be %s, and is %s", want, found).Fix = fix
}

func unless(fits bool, want string) string {
	if fits {
		return ""
	}
	return want
}

func describe(value any) string {
	switch value.(type) {
	case string:
		return "a string"
	case bool:
		return "a boolean"
	case []any:
		return "a list"
	case map[string]any:
		return "a map"
	}
	return "a number"
}

func (v *validator) checkStruct(value any, t reflect.Type, path model.Path) (want string) {
	switch t {
	case quantityType:
		_, err := resource.ParseQuantity(strings.TrimSpace(manifest.Field{Value: value}.Text()))
		return unless(err == nil, wantQuantity)
	case intOrStringType:
		_, isText := value.(string)
		_, isInt := value.(int64)
		return unless(isText || isInt, "a whole number or a string")
	}
	s := shapeOf(t)
	entries, isMap := value.(map[string]any)
	if s.opaque {
		return ""
	}
	for key, item := range entries {
		field, known := s.fields[key]
		switch {
		case !known && v.minor < removedFields[t.Name()+"."+key]:
			continue
		case !known:
			unknown := v.add(UnknownField, append(path, key), "is not a field of %s", t.Name())
			unknown.Fix = moveFor(t, key)
			unknown.suggest(slices.Collect(maps.Keys(s.fields)), entries)
			continue
		case v.minor > field.since || !v.object.BuiltIn():
		case v.minor < field.since:
			v.add(UnknownField, append(path, key), "is a field only from Kubernetes 1.%d on", field.since).
				Fix = "Leave the field out on older clusters: test .Capabilities.KubeVersion."
			v.dropped = append(v.dropped, path.With(key))
			continue
		default:
			// In its first version a field is an alpha, which the server knows and drops.
			v.dropped = append(v.dropped, path.With(key))
		}
		v.checkType(item, field.goType, append(path, key))
		if items, isList := item.([]any); isList && (field.keys != nil || field.isSet) {
			v.checkKeys(items, field.keys, append(path, key))
		}
	}
	return unless(isMap, "a map")
}

func (v *validator) checkSlice(value any, t reflect.Type, path model.Path) (want string) {
	items, isList := value.([]any)
	if t.Elem().Kind() == reflect.Uint8 {
		text, isText := value.(string)
		_, err := base64.StdEncoding.DecodeString(text)
		return unless(isList || isText && err == nil, wantBase64)
	}
	for i, item := range items {
		v.checkType(item, t.Elem(), append(path, strconv.Itoa(i)))
	}
	return unless(isList, "a list")
}

// checkKeys finds the items of a list that a server-side apply cannot tell apart. With no keys, an item is its own key.
func (v *validator) checkKeys(items []any, keys []string, path model.Path) {
	seen := make(map[[2]string]bool, len(items))
	for i, value := range items {
		item, name := manifest.Field{Value: value}, "value"
		identity := [2]string{item.Text()}
		for k, key := range keys {
			if name, identity[k] = keys[0], item.Get(key).Text(); key == "protocol" {
				identity[k] = cmp.Or(identity[k], "TCP")
			}
		}
		// Of the keys that an item may leave out, only this one has no default.
		if value == nil || path[0] == "secrets" && !item.Get("name").Set() {
			v.add(NullField, path.At(i), "is empty, which a server-side apply does not take in this list")
		} else if seen[identity] {
			v.add(RepeatedItem, path.At(i), "repeats the %s %q", name, identity[0])
		}
		seen[identity] = true
	}
}

// confusedTypes holds the pairs of types whose fields are often written into the other, each with its place in words.
var confusedTypes = map[reflect.Type]struct {
	other reflect.Type
	place string
}{
	reflect.TypeFor[corev1.Container]():          {reflect.TypeFor[corev1.PodSpec](), "the pod's spec, beside `containers`"},
	reflect.TypeFor[corev1.PodSpec]():            {reflect.TypeFor[corev1.Container](), "a container"},
	reflect.TypeFor[corev1.PodSecurityContext](): {reflect.TypeFor[corev1.SecurityContext](), "a container's securityContext"},
	reflect.TypeFor[corev1.SecurityContext]():    {reflect.TypeFor[corev1.PodSecurityContext](), "the pod's securityContext"},
}

// moveFor says where an unknown field belongs or, for a small type, which fields there are. It may return "".
func moveFor(t reflect.Type, key string) string {
	const fewFields = 8
	if confused, has := confusedTypes[t]; has {
		if _, belongs := shapeOf(confused.other).fields[key]; belongs {
			return fmt.Sprintf("Move %s into %s.", key, confused.place)
		}
	}
	if fields := shapeOf(t).fields; len(fields) > 0 && len(fields) <= fewFields {
		return fmt.Sprintf("Correct its indentation, or use one of the fields of %s: %s.", t.Name(), strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
	}
	return ""
}
