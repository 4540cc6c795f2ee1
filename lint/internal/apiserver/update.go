package apiserver

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"

	"github.com/chartguard/chartguard/lint/internal/manifest"
)

// Method is how a deployer updates an object.
type Method int

// The methods.
const (
	// Patch is the three-way patch of Helm 3, kubectl and Argo CD.
	Patch Method = iota
	// Apply is the server-side apply of Helm 4.
	Apply
	// Adopt is a patch of an object whose earlier manifest is not known, so that nothing is removed from it.
	Adopt
	// Replace sends the whole object, as `helm upgrade --force` does, and so lacks what the cluster has filled in.
	Replace
)

type update struct {
	before, after, crd *manifest.Object
	method             Method
}

// Refusal says why the server refuses an update to an object that it would create.
type Refusal struct {
	Changes []Change
	// Leftovers are the fields that stay from before, such as defaults, and do not go with the new ones.
	// A repeated item that keeps a list from being patched is one too.
	Leftovers []Violation
}

// Update returns what the server refuses when an object that was created from one manifest is updated to another.
// What it would refuse of either manifest alone is left out. crd is as for [Server.Create].
func (s *Server) Update(before, after, crd *manifest.Object, method Method) Refusal {
	refuses := func(v Violation) bool { return v.Refuses(method == Apply) }
	// A list with a repeated key can keep a patch from being made, whatever it changes.
	mayRefuse := MayRefuseUpdate(before, after) || method == Replace && IsFilledIn(after) || method == Patch && BlanksFilledField(after) || method == Patch && before != after && len(s.repeatedItems(after, crd)) > 0
	if !mayRefuse || slices.ContainsFunc(s.Create(after, crd), refuses) || method != Adopt && slices.ContainsFunc(s.Create(before, crd), refuses) {
		return Refusal{}
	}
	u := update{before, after, crd, method}
	return s.updates.get(u, func() Refusal {
		defer s.holdGates()()
		if crd != nil {
			return s.updateCustom(u)
		}
		return s.updateBuiltIn(u)
	})
}

func (s *Server) repeatedItems(o, crd *manifest.Object) (repeated []Violation) {
	for _, v := range s.Create(o, crd) {
		if v.Reason == RepeatedItem {
			repeated = append(repeated, v)
		}
	}
	return repeated
}

// IsFilledIn reports whether the cluster adds immutable fields to an object: a claim's volume, a Job's selector, a Pod's node.
func IsFilledIn(o *manifest.Object) bool {
	return o.Is("PersistentVolumeClaim") || o.Is("Job") || o.Is("Pod")
}

// BlanksFilledField reports whether a claim has a key without a value for a field that the cluster fills in. Each patch
// then takes that field away again.
func BlanksFilledField(o *manifest.Object) bool {
	spec, _ := o.Body["spec"].(map[string]any)
	class, hasClass := spec["storageClassName"]
	volume, hasVolume := spec["volumeName"]
	return o.Is("PersistentVolumeClaim") && (hasClass && class == nil || hasVolume && (volume == nil || volume == ""))
}

// MayRefuseUpdate is a quick test that is false for most updates: those that change only what may always change.
func MayRefuseUpdate(before, after *manifest.Object) bool {
	return before != after && !reflect.DeepEqual(withoutMutableFields(before), withoutMutableFields(after))
}

func withoutMutableFields(o *manifest.Object) map[string]any {
	rest := maps.Clone(o.Body)
	if !o.Is("PersistentVolumeClaim") {
		delete(rest, "metadata")
	}
	if spec, isMap := rest["spec"].(map[string]any); isMap && o.Workload != nil && o.Kind != "Job" {
		spec = maps.Clone(spec)
		rest["spec"] = spec
		delete(spec, "template")
		delete(spec, "jobTemplate")
		delete(spec, "replicas")
	}
	if o.Data() != nil && !o.Get("immutable").True() {
		delete(rest, "data")
		delete(rest, "stringData")
		delete(rest, "binaryData")
	}
	delete(rest, "webhooks")
	return rest
}

// storedObject is an object as the server has it.
type storedObject struct {
	strategy strategy
	kind     schema.GroupVersionKind
	internal runtime.Object
	// body is the object as the server would return it.
	body map[string]any
}

// store returns a built-in object once the server has taken it and the cluster has filled it in, or nil if the
// library cannot say. next, which may be nil, is the manifest that will update it, and decides the version of body.
func store(o, next *manifest.Object) *storedObject {
	strategy, kind := strategyOf(kindOf(o))
	if strategy == nil {
		return nil
	}
	versioned, err := decode(o.Body, kind)
	if err != nil {
		return nil
	}
	stored := &storedObject{strategy: strategy, kind: kind}
	if stored.internal, _ = create(strategy, versioned); stored.internal == nil {
		return nil
	}
	var later runtime.Object
	if next != nil {
		if strategy, stored.kind = strategyOf(kindOf(next)); strategy == nil || next.Kind != o.Kind {
			return nil
		}
		later = stored.read(next.Body)
	}
	fillIn(stored.internal, later)
	if stored.body = stored.write(stored.internal); stored.body == nil {
		return nil
	}
	return stored
}

// read returns a body with its defaults as the internal type, or nil if it does not decode.
func (s *storedObject) read(body map[string]any) runtime.Object {
	versioned, err := decode(body, s.kind)
	if err != nil {
		return nil
	}
	internal, err := toInternal(versioned)
	if err != nil {
		return nil
	}
	return internal
}

// write is the reverse of read.
func (s *storedObject) write(internal runtime.Object) map[string]any {
	versioned, err := scheme().ConvertToVersion(internal, s.kind.GroupVersion())
	if err != nil {
		return nil
	}
	body, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(versioned)
	return body
}

// replace returns the errors of an update to a whole body, and the object that it would store.
func (s *storedObject) replace(body map[string]any) (runtime.Object, field.ErrorList) {
	updated, old := s.read(body), s.internal.DeepCopyObject()
	if updated == nil {
		return nil, nil
	}
	beforeUpdate(updated, old)
	return updated, validateUpdate(s.strategy, s.kind, updated, old)
}

func validateUpdate(strategy strategy, kind schema.GroupVersionKind, updated, old runtime.Object) field.ErrorList {
	ctx := requestFor(kind)
	metadata, _ := meta.Accessor(updated)
	oldMetadata, _ := meta.Accessor(old)
	prepareMetadata(metadata, strategy.NamespaceScoped())
	metadata.SetNamespace(oldMetadata.GetNamespace())
	metadata.SetGeneration(oldMetadata.GetGeneration())
	metadata.SetResourceVersion("1")
	oldMetadata.SetResourceVersion("1")
	strategy.PrepareForUpdate(ctx, updated, old)
	return rest.ValidateUpdate(ctx, updated, old, strategy)
}

func (s *Server) updateBuiltIn(u update) Refusal {
	stored := store(u.before, u.after)
	if stored == nil {
		return Refusal{}
	}
	merge, before := patched, u.before.Body
	switch {
	case u.method == Adopt:
		before = map[string]any{}
	case u.method == Replace:
		merge = replaced
	case u.method == Apply && u.before.APIVersion == u.after.APIVersion:
		merge = applied
	}
	merged, err := merge(stored.kind, before, u.after.Body, stored.body)
	if err != nil {
		// Only lists with repeated keys cannot be merged.
		repeated := s.repeatedItems(u.after, nil)
		for i := range repeated {
			repeated[i].Reason = UnpatchableItem
		}
		return Refusal{Leftovers: repeated[:min(len(repeated), 1)]}
	}
	updated, errs := stored.replace(merged)
	if len(errs) == 0 {
		return Refusal{}
	}
	// What is wrong with the result even as a new object is not due to a change.
	invalid := stored.strategy.Validate(requestFor(stored.kind), updated)
	var changed, leftovers field.ErrorList
	for _, err := range errs {
		// No manifest writes the status, so what conflicts with it is a change.
		if !hasLike(invalid, err) || strings.HasPrefix(err.Field, "status.") {
			changed = append(changed, err)
		} else if u.method != Adopt {
			leftovers = append(leftovers, err)
		}
	}
	v := &validator{Server: s, object: u.after}
	v.addErrors(leftovers)
	for i := range v.found {
		v.found[i].Reason, v.found[i].Fix = LeftoverField, ""
	}
	return Refusal{Leftovers: v.found, Changes: blame(u.after, stored.body, stored.write(updated), changed, func(body map[string]any) field.ErrorList {
		_, errs := stored.replace(body)
		return errs
	})}
}

// hasLike reports whether a list has an error of the same type at the same field.
func hasLike(errs field.ErrorList, err *field.Error) bool {
	return slices.ContainsFunc(errs, func(other *field.Error) bool { return other.Field == err.Field && other.Type == err.Type })
}

// updateCustom finds the CEL rules that compare a field with its old value, and fail.
func (s *Server) updateCustom(u update) Refusal {
	d := s.definitionOf(u.crd, u.after, u.before)
	if d == nil || u.before.APIVersion != u.after.APIVersion || u.method == Adopt {
		return Refusal{}
	}
	old, _ := d.decode(u.before, false)
	updated, _ := d.decode(u.after, false)
	var refusal Refusal
	for _, err := range validateUpdate(d.strategy, kindOf(u.after), updated, old) {
		if e := place(u.after, err); len(e.at.Path) > 0 {
			refusal.Changes = append(refusal.Changes, Change{Field: e.at.Path, At: e.at.Path, Detail: e.detail()})
		}
	}
	return refusal
}
