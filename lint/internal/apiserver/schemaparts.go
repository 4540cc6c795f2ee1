package apiserver

import (
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/reuse"
)

// An operator's CRDs run to megabytes, mostly the same parts of a pod's spec over and over. Such a part is valid or
// not wherever it stands, so it is validated once. The exceptions are a part with CEL rules, whose cost depends on
// the lists around it, a part that a rule names, and a part below one of these keys, which may refer to its fields.
var contextKeys = []string{"default", "enum", "allOf", "anyOf", "oneOf", "not", "x-kubernetes-embedded-resource"}

const celRules = "x-kubernetes-validations"

// thinning takes the known parts out of one CRD.
type thinning struct {
	// valid holds the digests of the parts of all CRDs that the server has taken, and seen those of this one.
	valid *sync.Map
	seen  map[uint64]bool
}

// acceptsDefinition is a quick test of a CRD. If it fails, the whole CRD must be validated to learn why.
func (s *Server) acceptsDefinition(crd *manifest.Object) bool {
	t, body := thinning{&s.validParts, map[uint64]bool{}}, crd.Body
	for _, version := range crd.Get("spec", "versions").Items() {
		root := version.Get("schema", "openAPIV3Schema")
		if spec := root.Get("properties", "spec"); spec.Set() && !hasContext(root.Value) && !root.Get(celRules).Set() {
			body = withField(body, spec.Path, t.thin(spec.Value, digestOf(spec.Value))).(map[string]any)
		}
	}
	v := &validator{Server: s, object: &manifest.Object{APIVersion: crd.APIVersion, Group: crd.Group, Kind: crd.Kind, Name: crd.Name, Body: body}}
	if v.checkBuiltIn(); len(v.found) > 0 {
		return false
	}
	for digest := range t.seen {
		s.validParts.Store(digest, true)
	}
	return true
}

func hasContext(schema any) bool {
	entries, _ := schema.(map[string]any)
	return slices.ContainsFunc(contextKeys, func(key string) bool { return entries[key] != nil })
}

// rulesOf returns the text of a schema's own CEL rules.
func rulesOf(schema any) string {
	if rules := (manifest.Field{Value: schema}).Get(celRules); rules.Set() {
		return fmt.Sprint(rules.Value)
	}
	return ""
}

// mayRead reports whether some CEL rules may depend on a property. CEL spells some names in another way, with "__".
func mayRead(rules, property string) bool {
	return strings.Contains(rules, property) || strings.Contains(rules, "__") || strings.Contains(rules, "oldSelf")
}

// unusedParts names the properties of a custom resource's spec that have fields of their own, and that can have no
// bearing on some objects. Without them a schema is far quicker to compile.
func unusedParts(root manifest.Field, objects ...*manifest.Object) (unused []string) {
	spec := root.Get("properties", "spec")
	if hasContext(root.Value) || root.Get(celRules).Set() || hasContext(spec.Value) {
		return nil
	}
	properties, _ := spec.Get("properties").Value.(map[string]any)
	rules := rulesOf(spec.Value)
	for name, property := range properties {
		entries, _ := property.(map[string]any)
		isUsed := slices.ContainsFunc(objects, func(o *manifest.Object) bool {
			_, has := model.Path{"spec", name}.Lookup(o.Body)
			return has
		})
		if !isUsed && (entries["properties"] != nil || entries["items"] != nil) && entries["default"] == nil && !mayRead(rules, name) {
			unused = append(unused, name)
		}
	}
	slices.Sort(unused)
	return unused
}

// thin returns a schema in which each known property with fields of its own is a bare object.
func (t thinning) thin(schema any, digests *digestTree) any {
	entries, isMap := schema.(map[string]any)
	rules := rulesOf(schema)
	if !isMap || hasContext(schema) || rules != "" && entries["properties"] == nil {
		return withoutDescriptions(schema)
	}
	thinned := withoutDescription(entries)
	if items := entries["items"]; items != nil {
		thinned["items"] = t.thin(items, digests.children["items"])
	}
	if properties, has := entries["properties"].(map[string]any); has {
		kept := make(map[string]any, len(properties))
		for name, property := range properties {
			if mayRead(rules, name) {
				kept[name] = withoutDescriptions(property)
				continue
			}
			part := digests.children["properties"].children[name]
			if _, valid := t.valid.Load(part.digest); valid && !reuse.IsOff() || t.seen[part.digest] {
				kept[name] = map[string]any{"type": "object"}
				continue
			}
			if kept[name] = t.thin(property, part); !part.hasRules && (part.children["properties"] != nil || part.children["items"] != nil) {
				t.seen[part.digest] = true
			}
		}
		thinned["properties"] = kept
	}
	return thinned
}

// withoutDescriptions returns a schema without the prose that is most of its size.
func withoutDescriptions(schema any) any {
	entries, isMap := schema.(map[string]any)
	if !isMap {
		return schema
	}
	entries = withoutDescription(entries)
	if items, has := entries["items"]; has {
		entries["items"] = withoutDescriptions(items)
	}
	if properties, has := entries["properties"].(map[string]any); has {
		bare := make(map[string]any, len(properties))
		for name, property := range properties {
			bare[name] = withoutDescriptions(property)
		}
		entries["properties"] = bare
	}
	return entries
}

// withoutDescription copies the top of a schema. A description stays as a word, since it is not allowed everywhere.
func withoutDescription(schema map[string]any) map[string]any {
	schema = maps.Clone(schema)
	if text, _ := schema["description"].(string); text != "" {
		schema["description"] = "cut"
	}
	return schema
}

// digestTree holds a digest of a value, and of each map in it.
type digestTree struct {
	digest   uint64
	hasRules bool
	children map[string]*digestTree
}

var digestSeed = maphash.MakeSeed()

func digestOf(value any) *digestTree {
	tree := &digestTree{}
	switch value := value.(type) {
	case map[string]any:
		tree.children = make(map[string]*digestTree, len(value))
		for key, item := range value {
			child := digestOf(item)
			tree.children[key], tree.hasRules = child, tree.hasRules || child.hasRules || key == celRules
			// A sum does not depend on the order of the keys.
			tree.digest += maphash.Comparable(digestSeed, [2]uint64{maphash.String(digestSeed, key), child.digest})
		}
	case []any:
		tree.digest = 1
		for _, item := range value {
			child := digestOf(item)
			tree.digest, tree.hasRules = maphash.Comparable(digestSeed, [2]uint64{tree.digest, child.digest}), tree.hasRules || child.hasRules
		}
	default:
		tree.digest = maphash.Comparable(digestSeed, value)
	}
	return tree
}

// commonParts holds the parts of a schema that no object has used so far. It only shrinks, so that objects with
// different fields share one compiled schema.
type commonParts struct {
	mutex sync.Mutex
	names []string
}

func (c *commonParts) keepOnly(names []string) []string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.names = slices.DeleteFunc(slices.Clone(c.names), func(name string) bool { return !slices.Contains(names, name) })
	return c.names
}
