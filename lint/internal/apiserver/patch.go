package apiserver

import (
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/applyconfigurations"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// patched returns a live object after a client has patched it as Helm 3 does: it removes what left the manifest, and
// sets what the new manifest has.
func patched(kind schema.GroupVersionKind, before, after, live map[string]any) (map[string]any, error) {
	fields := strategicpatch.PatchMetaFromStruct{T: goTypeOf(kind)}
	var texts [3][]byte
	for i, body := range []map[string]any{before, after, live} {
		texts[i], _ = json.Marshal(body)
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(texts[0], texts[1], texts[2], fields, true)
	if err != nil {
		return nil, err
	}
	text, err := strategicpatch.StrategicMergePatchUsingLookupPatchMeta(texts[2], patch, fields)
	if err != nil {
		return nil, err
	}
	var result map[string]any
	return result, json.Unmarshal(text, &result)
}

// replaced returns a live object after a client has sent another in its place.
func replaced(_ schema.GroupVersionKind, _, after, _ map[string]any) (map[string]any, error) {
	return model.CopyMap(after), nil
}

// fieldTypes says which lists and maps a server-side apply merges, and which it replaces. It is slow to load.
var fieldTypes = sync.OnceValue(func() managedfields.TypeConverter { return applyconfigurations.NewTypeConverter(scheme()) })

// applied returns a live object after a server-side apply by the manager that applied the manifest before.
func applied(kind schema.GroupVersionKind, before, after, live map[string]any) (map[string]any, error) {
	// The client library has no schema for a CRD or an APIService, in which the two ways hardly differ.
	if kind.Kind == "CustomResourceDefinition" || kind.Kind == "APIService" {
		return patched(kind, before, after, live)
	}
	manager, err := managedfields.NewDefaultFieldManager(fieldTypes(), scheme(), noDefaults{}, scheme(), kind, kind.GroupVersion(), "", nil)
	if err != nil {
		return nil, err
	}
	apply := func(to runtime.Object, body map[string]any) (runtime.Object, error) {
		sent := &unstructured.Unstructured{Object: model.CopyMap(body)}
		sent.SetGroupVersionKind(kind)
		sent.SetManagedFields(nil)
		return manager.Apply(to, sent, "helm", true)
	}
	empty, err := decode(nil, kind)
	if err != nil {
		return nil, err
	}
	first, err := apply(empty, before)
	if err != nil {
		return nil, err
	}
	stored, err := decode(live, kind)
	if err != nil {
		return nil, err
	}
	stored.(metav1.Object).SetManagedFields(first.(metav1.Object).GetManagedFields())
	second, err := apply(stored, after)
	if err != nil {
		return nil, err
	}
	second.(metav1.Object).SetManagedFields(nil)
	return runtime.DefaultUnstructuredConverter.ToUnstructured(second)
}

// noDefaults leaves defaulting to the validation that follows.
type noDefaults struct{}

func (noDefaults) Default(runtime.Object) {}
