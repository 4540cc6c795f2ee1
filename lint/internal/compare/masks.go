package compare

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// object is one of a step's, with the fields that come out otherwise at each render.
type object struct {
	*manifest.Object
	// name has its random part masked.
	name, namespace string
	random          []model.Path
}

type objectKey struct{ group, kind, namespace, name string }

func (o *object) key() objectKey {
	if o.BuiltIn() {
		return objectKey{"", o.Kind, o.namespace, o.name}
	}
	return objectKey{o.Group, o.Kind, o.namespace, o.name}
}

// objectsOf lists the objects of a step, which may be nil.
func objectsOf(e *evaluate.Evaluator, r *evaluate.Result, step *evaluate.Step) (objects []*object, err error) {
	if step == nil {
		return nil, nil
	}
	drawings, err := e.Drawings(step, r.Helm)
	for _, file := range slices.Concat(step.CRDs, step.Files) {
		for _, document := range file.Documents {
			for _, o := range document.Objects {
				own := &object{Object: o, name: o.Name, namespace: cmp.Or(o.Namespace, step.Release.Namespace)}
				// A post-renderer has made new objects, so they are found by their names.
				if at := slices.IndexFunc(drawings, func(d [2]*manifest.Object) bool { return d[0].Kind == o.Kind && d[0].Name == o.Name }); at >= 0 {
					own.addRandom(drawings[at][0], drawings[at][1])
				}
				objects = append(objects, own)
			}
		}
	}
	return objects, err
}

func (o *object) addRandom(drawn, again *manifest.Object) {
	if drawn.Name != again.Name {
		o.name = locate.MaskRandom(drawn.Name, again.Name)
	}
	model.Walk(drawn.Body, func(path model.Path, value any) {
		if other, _ := path.Lookup(again.Body); other != value {
			o.random = append(o.random, slices.Clone(path))
		}
	})
}

// masked returns both bodies with a mark in each field that is random on either side.
func (b pair) masked() (old, current map[string]any) {
	var random []model.Path
	var bodies [2]map[string]any
	for i, o := range []*object{b.before, b.after} {
		if o != nil {
			random, bodies[i] = append(random, o.random...), model.CopyMap(o.Body)
		}
	}
	for _, path := range random {
		for _, body := range bodies {
			if _, found := path.Lookup(body); found {
				mark(body, path)
			}
		}
	}
	return bodies[0], bodies[1]
}

const randomMark = "(random)"

func mark(body map[string]any, path model.Path) {
	last := path[len(path)-1]
	switch parent, _ := path[:len(path)-1].Lookup(body); parent := parent.(type) {
	case map[string]any:
		parent[last] = randomMark
	case []any:
		index, _ := strconv.Atoi(last) // The path has led through it.
		parent[index] = randomMark
	}
}

func isSecret(body map[string]any) bool { return body["kind"] == "Secret" }

// hidden returns a part of an object without its secrets. One that differs from what the old object has there says so.
func hidden(node, old any, path model.Path, inSecret bool, secrets locate.Secrets) any {
	switch node := node.(type) {
	case map[string]any:
		copied := make(map[string]any, len(node))
		for key, value := range node {
			before, _ := model.Path{key}.Lookup(old)
			copied[key] = hidden(value, before, path.With(key), inSecret, secrets)
		}
		if name, _ := node["name"].(string); node["value"] != nil && locate.IsSecretValue(name, manifest.Field{Value: node["value"]}.Text()) {
			before, _ := model.Path{"value"}.Lookup(old)
			copied["value"] = hiddenMark(node["value"], before)
		}
		return copied
	case []any:
		copied, olds := make([]any, len(node)), manifest.Field{Value: old}.Items()
		for i, item := range node {
			// An item that has only moved is the same as before.
			var before any
			if slices.ContainsFunc(olds, func(f manifest.Field) bool { return reflect.DeepEqual(f.Value, item) }) {
				before = item
			} else if i < len(olds) {
				before = olds[i].Value
			}
			copied[i] = hidden(item, before, path.At(i), inSecret, secrets)
		}
		return copied
	}
	text, isText := node.(string)
	switch {
	case node == randomMark || len(path) == 0:
		return node
	case inSecret && (path[0] == "data" || path[0] == "stringData"), isText && locate.IsSecretValue(path[len(path)-1], text):
		return hiddenMark(node, old)
	case isText && secrets.RedactLong(text) != text:
		if redacted := secrets.Redact(text); old != node && secrets.Redact(manifest.Field{Value: old}.Text()) == redacted {
			return redacted + " (changed)"
		}
		return secrets.Redact(text)
	}
	return node
}

func hiddenMark(value, old any) string {
	if old != nil && !reflect.DeepEqual(value, old) {
		return "(hidden, changed)"
	}
	return "(hidden)"
}
