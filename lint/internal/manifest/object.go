package manifest

import (
	"fmt"
	"slices"
	"strconv"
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
	// Violations lists what the API server would not take as it stands.
	Violations func() []Violation
	// Words holds every name-like word of the object's strings, but for its own name and labels.
	Words func() map[string]bool
}

func newObject(body map[string]any, prefix model.Path, repeats []yamlpos.Repeat) *Object {
	root := Field{Value: body}
	metadata := root.Get("metadata")
	o := &Object{
		APIVersion: root.Get("apiVersion").Text(), Kind: root.Get("kind").Text(),
		Namespace: metadata.Get("namespace").Text(), Name: metadata.Get("name").Text(),
		Labels: metadata.Get("labels").Texts(), Annotations: metadata.Get("annotations").Texts(),
		Body: body, Prefix: prefix,
	}
	o.Group = kube.Group(o.APIVersion)
	if o.BuiltIn() {
		o.Workload = workloadOf(o)
	}
	o.Violations = sync.OnceValue(func() []Violation { return validate(o, repeats) })
	o.Words = sync.OnceValue(func() map[string]bool { return wordsOf(o) })
	return o
}

// newListItem makes an item of a list. That of a ConfigMapList, say, may leave its kind out.
func newListItem(list *Object, body map[string]any, prefix model.Path, repeats []yamlpos.Repeat) *Object {
	if body["kind"] == nil && body["apiVersion"] == nil && list.Kind != "List" {
		body["kind"], body["apiVersion"] = strings.TrimSuffix(list.Kind, "List"), list.APIVersion
	}
	return newObject(body, prefix, repeats)
}

// BuiltIn reports whether the object's group belongs to Kubernetes itself.
func (o *Object) BuiltIn() bool { return kube.BuiltIn(o.Group) }

// Is reports whether the object is of a built-in kind.
func (o *Object) Is(kind string) bool { return o.Kind == kind && o.BuiltIn() }

// Get returns a field of the object.
func (o *Object) Get(path ...string) Field { return Field{Value: o.Body}.Get(path...) }

// Field is a part of an object, which may be missing.
type Field struct {
	Value any
	Path  model.Path
}

// Get returns a field inside this one.
func (f Field) Get(path ...string) Field {
	value, _ := model.Path(path).Lookup(f.Value)
	return Field{value, f.Path.With(path...)}
}

// Set reports whether the field is there and not null.
func (f Field) Set() bool { return f.Value != nil }

// Text returns a scalar as text, and "" for anything else.
func (f Field) Text() string {
	switch value := f.Value.(type) {
	case string:
		return value
	case bool, int64, float64:
		return fmt.Sprint(value)
	}
	return ""
}

// Int returns a whole number, or fallback if the field is not one.
func (f Field) Int(fallback int) int {
	if number, ok := f.Value.(int64); ok {
		return int(number)
	}
	return fallback
}

// True reports whether the field is the boolean true.
func (f Field) True() bool { return f.Value == true }

// Items returns the items of a list.
func (f Field) Items() []Field {
	list, _ := f.Value.([]any)
	items := make([]Field, len(list))
	for i, item := range list {
		items[i] = Field{item, f.Path.At(i)}
	}
	return items
}

// List returns a list of scalars as texts.
func (f Field) List() []string {
	list, _ := f.Value.([]any)
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i] = Field{Value: item}.Text()
	}
	return texts
}

// Keys returns the sorted keys of a map.
func (f Field) Keys() []string {
	entries, _ := f.Value.(map[string]any)
	keys := make([]string, 0, len(entries))
	for key := range entries {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

// Texts returns a map of scalars as texts.
func (f Field) Texts() map[string]string {
	entries, _ := f.Value.(map[string]any)
	texts := make(map[string]string, len(entries))
	for key, value := range entries {
		texts[key] = Field{Value: value}.Text()
	}
	return texts
}

// Hook is what an object's annotations tell Helm of its hook.
type Hook struct {
	Events []string
	// Unknown is the first event that Helm does not know, for which it drops the object.
	Unknown        *string
	Weight         int
	DeletePolicies []string
}

// The delete policies that change what exists after a phase that succeeds.
const (
	BeforeCreation = "before-hook-creation"
	OnSuccess      = "hook-succeeded"
)

var hookEvents = []string{
	"pre-install", "post-install", "pre-upgrade", "post-upgrade", "pre-delete", "post-delete",
	"pre-rollback", "post-rollback", "test", "test-success",
}

func hookOf(annotations map[string]string) *Hook {
	events, isHook := annotations["helm.sh/hook"]
	if !isHook {
		return nil
	}
	hook := &Hook{Events: CommaList(events), DeletePolicies: []string{BeforeCreation}}
	if i := slices.IndexFunc(hook.Events, func(event string) bool { return !slices.Contains(hookEvents, event) }); i >= 0 {
		hook.Unknown = &hook.Events[i]
	}
	if weight, err := strconv.Atoi(annotations["helm.sh/hook-weight"]); err == nil {
		hook.Weight = weight
	}
	if policies, given := annotations["helm.sh/hook-delete-policy"]; given {
		hook.DeletePolicies = CommaList(policies)
	}
	return hook
}

// CommaList splits an annotation's value into lower-case words.
func CommaList(text string) []string {
	words := strings.Split(strings.ToLower(text), ",")
	for i, word := range words {
		words[i] = strings.TrimSpace(word)
	}
	return words
}
