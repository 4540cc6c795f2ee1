package manifest

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Object is one Kubernetes object, valid or not. It is read-only.
type Object struct {
	APIVersion, Group, Kind string
	// Namespace is empty unless the manifest names one.
	Namespace, Name     string
	Labels, Annotations map[string]string
	Body                map[string]any
	// Prefix leads from the document to the object, if that is an item of a List.
	Prefix model.Path
	// Workload is nil unless the object makes pods.
	Workload *Workload
	// Repeats are the keys that the object's document writes twice.
	Repeats []yamlpos.Repeat
	// Words holds every name-like word in the object's strings, except those in its own name and labels.
	Words func() map[string]bool
	// RuleLists holds each item of the lists in a role's rules, with the name of its list, such as resources.
	RuleLists func() map[[2]string]bool
	// WithoutSchemas returns the body with a null for each of a CRD's schemas, which can be megabytes.
	WithoutSchemas func() map[string]any

	data     func() map[string]Entry
	isCustom bool
}

func newObject(body map[string]any, prefix model.Path, repeats []yamlpos.Repeat) *Object {
	root := Field{Value: body}
	metadata := root.Get("metadata")
	o := &Object{
		APIVersion: root.Get("apiVersion").Text(), Kind: root.Get("kind").Text(),
		Namespace: metadata.Get("namespace").Text(), Name: metadata.Get("name").Text(),
		Labels: metadata.Get("labels").Texts(), Annotations: metadata.Get("annotations").Texts(),
		Body: body, Prefix: prefix, Repeats: repeats,
	}
	o.Group, o.RuleLists = kube.Group(o.APIVersion), sync.OnceValue(o.listRules)
	if o.isCustom = !kube.BuiltIn(o.Group); o.BuiltIn() {
		o.Workload = workloadOf(o)
	}
	if o.Is("Secret") || o.Is("ConfigMap") {
		o.data = sync.OnceValue(func() map[string]Entry { return dataOf(o) })
	}
	o.WithoutSchemas = sync.OnceValue(func() map[string]any { return withoutSchemas(body).(map[string]any) })
	o.Words = sync.OnceValue(func() map[string]bool { return wordsOf(o) })
	return o
}

// newListItem makes an object of an item of a list. An item of a typed list, such as a ConfigMapList, may omit its
// kind.
func newListItem(list *Object, body map[string]any, prefix model.Path, repeats []yamlpos.Repeat) *Object {
	if body["kind"] == nil && body["apiVersion"] == nil && list.Kind != "List" {
		body = maps.Clone(body)
		body["kind"], body["apiVersion"] = strings.TrimSuffix(list.Kind, "List"), list.APIVersion
	}
	return newObject(body, prefix, repeats)
}

// BuiltIn reports whether the object's group belongs to Kubernetes itself.
func (o *Object) BuiltIn() bool { return !o.isCustom }

// Is reports whether the object is of a built-in kind.
func (o *Object) Is(kind string) bool { return o.Kind == kind && o.BuiltIn() }

// HasKeepPolicy reports whether the object asks Helm to leave it in place when its release no longer has it.
func (o *Object) HasKeepPolicy() bool { return o.Annotations["helm.sh/resource-policy"] == "keep" }

// Get returns a field of the object. It keeps path, which must not be changed afterwards.
func (o *Object) Get(path ...string) Field {
	value, _ := model.Path(path).Lookup(o.Body)
	return Field{value, slices.Clip(path)}
}

// ServedVersions returns the apiVersions that a CRD serves.
func (o *Object) ServedVersions() []string {
	var served []string
	for _, version := range o.Get("spec", "versions").Items() {
		if version.Get("served").True() {
			served = append(served, o.Get("spec", "group").Text()+"/"+version.Get("name").Text())
		}
	}
	return served
}

func withoutSchemas(tree any) any {
	switch tree := tree.(type) {
	case map[string]any:
		kept := make(map[string]any, len(tree))
		for key, item := range tree {
			if kept[key] = nil; key != "openAPIV3Schema" {
				kept[key] = withoutSchemas(item)
			}
		}
		return kept
	case []any:
		kept := make([]any, len(tree))
		for i, item := range tree {
			kept[i] = withoutSchemas(item)
		}
		return kept
	}
	return tree
}

func (o *Object) listRules() map[[2]string]bool {
	items := map[[2]string]bool{}
	for _, rule := range o.Get("rules").Items() {
		for _, list := range rule.Keys() {
			for _, item := range rule.Get(list).List() {
				items[[2]string{list, item}] = true
			}
		}
	}
	return items
}
