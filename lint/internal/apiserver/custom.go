package apiserver

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// customKind is one version of what a CRD defines.
type customKind struct {
	crd  *manifest.Object
	kind schema.GroupVersionKind
	// unused holds the properties of spec that are left out, with a line break between them.
	unused string
}

// definition is a customKind with its schema and its CEL rules compiled.
type definition struct {
	strategy
	schema *structuralschema.Structural
}

// definitionOf returns what judges some versions of one object. It is nil if the CRD has no usable schema for their
// version. That is the CRD's fault, or an old beta.
func (s *Server) definitionOf(crd *manifest.Object, objects ...*manifest.Object) *definition {
	key := customKind{crd: crd, kind: kindOf(objects[0])}
	unused := unusedParts(key.version().Get(schemaPath...), objects...)
	key.unused = strings.Join(s.unusedSoFar.get(key, func() *commonParts { return &commonParts{names: unused} }).keepOnly(unused), "\n")
	return s.definitions.get(key, key.compile)
}

var schemaPath = model.Path{"schema", "openAPIV3Schema"}

// version returns the CRD's entry for the version, which is unset if it has none.
func (c customKind) version() manifest.Field {
	for _, version := range c.crd.Get("spec", "versions").Items() {
		if version.Get("name").Text() == c.kind.Version {
			return version
		}
	}
	return manifest.Field{}
}

func (c customKind) compile() *definition {
	written, _ := c.version().Value.(map[string]any)
	if written == nil || kindOf(c.crd).Version != "v1" {
		return nil
	}
	propertiesPath := schemaPath.With("properties", "spec", "properties")
	if properties, _ := propertiesPath.Lookup(written); c.unused != "" {
		used := maps.Clone(properties.(map[string]any))
		for name := range strings.SplitSeq(c.unused, "\n") {
			delete(used, name)
		}
		written = withField(written, propertiesPath, used).(map[string]any)
	}
	if schema, has := schemaPath.Lookup(written); has {
		written = withField(written, schemaPath, withoutDescriptions(schema)).(map[string]any)
	}
	var version apiextensionsv1.CustomResourceDefinitionVersion
	var internal apiextensions.CustomResourceDefinitionVersion
	if decodeInto(written, reflect.ValueOf(&version).Elem()) != nil || scheme().Convert(&version, &internal, nil) != nil ||
		internal.Schema == nil || internal.Schema.OpenAPIV3Schema == nil {
		return nil
	}
	structural, err := structuralschema.NewStructural(internal.Schema.OpenAPIV3Schema)
	if err != nil || len(structuralschema.ValidateStructural(nil, structural)) > 0 || defaulting.PruneDefaults(structural) != nil {
		return nil
	}
	validator, _, err := validation.NewSchemaValidator(internal.Schema.OpenAPIV3Schema)
	if err != nil {
		return nil
	}
	var subresources apiextensions.CustomResourceSubresources
	if internal.Subresources != nil {
		subresources = *internal.Subresources
	}
	namespaced := c.crd.Get("spec", "scope").Text() != "Cluster"
	return &definition{
		strategy: customresource.NewStrategy(scheme(), namespaced, c.kind, validator, nil, structural, subresources.Status, subresources.Scale, nil),
		schema:   structural,
	}
}

// decode returns a custom resource as the server has it before validation, and the fields that it has dropped as
// unknown. Only a server-side apply keeps the nulls that the schema does not allow.
func (d *definition) decode(o *manifest.Object, keepNulls bool) (object *unstructured.Unstructured, unknown []string) {
	object = &unstructured.Unstructured{Object: model.CopyMap(o.Body)}
	unknown = pruning.PruneWithOptions(object.Object, d.schema, true, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	if !keepNulls {
		defaulting.PruneNonNullableNullsWithoutDefaults(object.Object, d.schema)
	}
	defaulting.Default(object.Object, d.schema)
	// Its metadata is checked as that of any object is.
	object.Object["metadata"] = map[string]any{"name": o.Name}
	prepareMetadata(object, d.NamespaceScoped())
	return object, unknown
}

func (d *definition) create(object *unstructured.Unstructured) field.ErrorList {
	ctx := requestFor(object.GroupVersionKind())
	d.PrepareForCreate(ctx, object)
	return rest.ValidateCreate(ctx, object, d.strategy)
}

// propertiesAt lists the names that a schema has for the map at a path.
func propertiesAt(schema *structuralschema.Structural, path model.Path) []string {
	switch {
	case schema == nil:
		return nil
	case len(path) == 0:
		return slices.Collect(maps.Keys(schema.Properties))
	case schema.Items != nil:
		return propertiesAt(schema.Items, path[1:])
	}
	return propertiesAt(new(schema.Properties[path[0]]), path[1:])
}

func (v *validator) checkCustom(crd *manifest.Object) {
	d := v.definitionOf(crd, v.object)
	if v.checkTypesAndMetadata(nil); d == nil {
		return
	}
	object, unknown := d.decode(v.object, false)
	for _, name := range unknown {
		path := pathOf(v.object, name, "")
		siblings, _ := v.object.Get(path[:len(path)-1]...).Value.(map[string]any)
		v.add(UnknownField, path, "is not in the schema of %s", crd.Name).suggest(propertiesAt(d.schema, path[:len(path)-1]), siblings)
	}
	if v.addErrors(slices.DeleteFunc(d.create(object), func(err *field.Error) bool { return err.Field == "metadata.name" && v.has(InvalidName) })); v.isRefused() {
		return
	}
	hasNull := false
	model.Walk(v.object.Body, func(_ model.Path, value any) { hasNull = hasNull || value == nil })
	if !hasNull {
		return
	}
	object, _ = d.decode(v.object, true)
	for _, err := range d.create(object) {
		if path := pathOf(v.object, err.Field, ""); err.Type == field.ErrorTypeTypeInvalid && !v.object.Get(path...).Set() {
			v.add(NullField, path, "is null, which the schema of %s does not allow", crd.Name)
		}
	}
}
