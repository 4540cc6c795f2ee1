package apiserver

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"

	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

type creation struct{ object, crd *manifest.Object }

// Create returns what the server would not take of a new object, and of the pods and claims that its controller
// makes. crd is the definition of a custom resource, or nil if that is not known.
func (s *Server) Create(o, crd *manifest.Object) []Violation {
	return s.creations.get(creation{o, crd}, func() []Violation {
		defer s.holdGates()()
		v := &validator{Server: s, object: o}
		v.checkRepeats()
		switch {
		case o.APIVersion == "" || o.Kind == "":
			v.checkTypeMeta()
		case crd != nil:
			v.checkCustom(crd)
		case o.Is("CustomResourceDefinition") && s.acceptsDefinition(o):
		case o.BuiltIn():
			v.checkBuiltIn()
		default:
			v.checkPublished()
		}
		v.allowForNewerServer()
		slices.SortStableFunc(v.found, func(a, b Violation) int { return slices.Compare(a.Path, b.Path) })
		return v.found
	})
}

// CreateAs is Create for a built-in object with another apiVersion.
func (s *Server) CreateAs(o *manifest.Object, apiVersion string) []Violation {
	// No object is its own CRD, so this key is free.
	return s.creations.get(creation{o, o}, func() []Violation {
		moved := *o
		moved.APIVersion, moved.Group, moved.Body = apiVersion, kube.Group(apiVersion), withField(o.Body, model.Path{"apiVersion"}, apiVersion).(map[string]any)
		return s.Create(&moved, nil)
	})
}

func (v *validator) checkRepeats() {
	topLevel, loses := map[string]bool{}, false
	for _, repeat := range v.object.Repeats {
		if path, inObject := repeat.Path.Below(v.object.Prefix); inObject && len(path) > 0 {
			// Nothing of Kubernetes selects these kinds by their own labels.
			losesIdleLabels := slices.Equal(path, model.Path{"metadata", "labels"}) && v.object.Kind != "Service" && v.object.Kind != "Pod" && v.object.BuiltIn()
			v.add(RepeatedKey, path, "is written twice, and only the last counts").Tolerated = !repeat.Loses || repeat.Scalar || losesIdleLabels
			if len(path) == 1 {
				topLevel[path[0]], loses = true, loses || repeat.Loses
			}
		}
	}
	// Two objects that have run together are one cause, however many keys they share.
	if topLevel["kind"] && topLevel["metadata"] && loses {
		v.found = slices.DeleteFunc(v.found, func(found Violation) bool { return len(found.Path) == 1 })
		v.add(RepeatedKey, model.Path{"kind"}, "is written twice: a `---` is missing, so the object before this one is lost").
			Fix = "Put a line with `---` before each object. In a range, it belongs inside the loop."
	}
}

func (v *validator) checkTypeMeta() {
	if o := v.object; o.APIVersion == "" && o.Kind == "" && !o.Get("metadata").Set() {
		v.add(InvalidValue, model.Path{o.Get().Keys()[0]}, "stands outside any object").
			Fix = "Move the line into its object. If that is inside an `if`, the line belongs before the `end`."
		return
	}
	missing := "kind"
	if v.object.APIVersion == "" {
		missing = "apiVersion"
	}
	v.add(InvalidValue, model.Path{missing}, "is required").Fix = fixRequired
}

func (v *validator) checkBuiltIn() {
	strategy, kind := strategyOf(kindOf(v.object))
	if strategy == nil {
		v.checkTypesAndMetadata(kube.GoType(v.object.APIVersion, v.object.Kind))
		return
	}
	// The server validates only what it could decode.
	if v.checkType(v.object.Body, goTypeOf(kind), nil); v.has(WrongType) {
		return
	}
	body := v.object.Body
	for _, path := range v.dropped {
		if _, present := path.Lookup(body); present {
			body = withField(body, path, nil).(map[string]any)
		}
	}
	versioned, err := decode(body, kind)
	if err != nil {
		v.add(WrongType, model.Path{"kind"}, "cannot be decoded: %v", err)
		return
	}
	created, errs := create(strategy, versioned)
	if v.addErrors(v.withoutNewer(atWrittenVolumes(v.object, errs))); !v.isRefused() {
		v.checkMade(created)
	}
}

func goTypeOf(kind schema.GroupVersionKind) reflect.Type { return scheme().AllKnownTypes()[kind] }

// checkTypesAndMetadata is for a kind whose own validation is not at hand. goType is nil if its fields are not either.
func (v *validator) checkTypesAndMetadata(goType reflect.Type) {
	if goType != nil {
		v.checkType(v.object.Body, goType, nil)
	} else {
		v.checkType(v.object.Body["metadata"], objectMetaType, model.Path{"metadata"})
	}
	var partial metav1.PartialObjectMetadata
	if v.has(WrongType) || decodeInto(v.object.Body, reflect.ValueOf(&partial).Elem()) != nil {
		return
	}
	validName := apivalidation.NameIsDNSSubdomain
	if v.object.BuiltIn() {
		validName = func(name string, _ bool) []string { return content.IsPathSegmentName(name) }
	}
	prepareMetadata(&partial, true)
	v.addErrors(apivalidation.ValidateObjectMeta(&partial.ObjectMeta, true, validName, field.NewPath("metadata")))
}

// toInternal defaults an object in place, and converts it to the type that strategies work on.
func toInternal(versioned runtime.Object) (runtime.Object, error) {
	scheme().Default(versioned)
	return scheme().UnsafeConvertToVersion(versioned, runtime.InternalGroupVersioner)
}

// create does with a decoded object all that the server does before it stores it. It returns the internal type.
func create(strategy strategy, versioned runtime.Object) (runtime.Object, field.ErrorList) {
	ctx := requestFor(versioned.GetObjectKind().GroupVersionKind())
	object, err := toInternal(versioned)
	if err != nil {
		return nil, field.ErrorList{field.InternalError(field.NewPath("kind"), fmt.Errorf("cannot be converted: %w", err))}
	}
	metadata, _ := meta.Accessor(object)
	prepareMetadata(metadata, strategy.NamespaceScoped())
	errs := beforeCreate(object)
	strategy.PrepareForCreate(ctx, object)
	return object, append(rest.ValidateCreate(ctx, object, strategy), errs...)
}

// prepareMetadata does what the server does before validation, and names a nameless object, which has its own rule.
func prepareMetadata(metadata metav1.Object, namespaced bool) {
	rest.WipeObjectMetaSystemFields(metadata)
	metadata.SetUID("00000000-0000-0000-0000-000000000000")
	metadata.SetManagedFields(nil)
	metadata.SetName(cmp.Or(metadata.GetName(), "nameless"))
	if namespaced {
		metadata.SetNamespace(cmp.Or(metadata.GetNamespace(), anyNamespace))
	} else {
		metadata.SetNamespace("")
	}
}
