package policy

import (
	"iter"
	"reflect"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/chartguard/chartguard/lint/internal/facts"
)

// objectCache numbers the distinct objects of all cases, and converts each for Rego once. Cases that render an object
// alike share its body, and two bodies share the parts that they spell alike, so both are known by their addresses.
type objectCache struct {
	mutex sync.Mutex
	// objects holds those that have a key, and count is the number of them all.
	objects map[objectKey][]*knownObject
	count   uint64
	maps    map[uintptr]convertedMap
}

// objectKey has the parts of an object that tell it from nearly all others, and are quick to hash.
type objectKey struct {
	id   string
	body uintptr
}

// knownObject holds on to its body, so that no other can get the address.
type knownObject struct {
	ref    facts.Ref
	step   facts.Step
	body   map[string]any
	number uint64
	term   *ast.Term
}

// convertedMap holds on to the map for the same reason.
type convertedMap struct {
	entries map[string]any
	term    *ast.Term
}

// find returns the one knownObject that stands for an object.
func (c *objectCache) find(object *facts.Object) *knownObject {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	key := objectKey{object.Object.ID, reflect.ValueOf(object.Body).Pointer()}
	for _, known := range c.objects[key] {
		if known.ref == object.Object && known.step == object.Step {
			return known
		}
	}
	if c.objects == nil {
		c.objects, c.maps = map[objectKey][]*knownObject{}, map[uintptr]convertedMap{}
	}
	known := &knownObject{ref: object.Object, step: object.Step, body: object.Body, number: c.count}
	c.objects[key], c.count = append(c.objects[key], known), c.count+1
	return known
}

// convert returns some objects as a list for Rego.
func (c *objectCache) convert(objects ...*knownObject) *ast.Term {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	terms := make([]*ast.Term, len(objects))
	for i, known := range objects {
		if known.term == nil {
			known.term = ast.ObjectTerm(
				ast.Item(ast.InternedTerm("object"), toAST(reflect.ValueOf(known.ref))),
				ast.Item(ast.InternedTerm("step"), toAST(reflect.ValueOf(known.step))),
				ast.Item(ast.InternedTerm("body"), c.convertPart(known.body)))
		}
		terms[i] = known.term
	}
	return ast.ArrayTerm(terms...)
}

// convertPart is toAST for a part of a body.
func (c *objectCache) convertPart(part any) *ast.Term {
	switch typed := part.(type) {
	case []any:
		items := make([]*ast.Term, len(typed))
		for i, item := range typed {
			items[i] = c.convertPart(item)
		}
		return ast.ArrayTerm(items...)
	case map[string]any:
		address := reflect.ValueOf(typed).Pointer()
		if known, isKnown := c.maps[address]; isKnown {
			return known.term
		}
		entries := make([][2]*ast.Term, 0, len(typed))
		for key, item := range typed {
			entries = append(entries, ast.Item(ast.StringTerm(key), c.convertPart(item)))
		}
		term := ast.ObjectTerm(entries...)
		c.maps[address] = convertedMap{typed, term}
		return term
	}
	return toAST(reflect.ValueOf(part))
}

// objectList is a list of the input, whose objects are looked up only when a rule wants their kind.
type objectList struct {
	cache   *objectCache
	objects []facts.Object
	known   []*knownObject
}

func (c *objectCache) listOf(objects []facts.Object) objectList {
	return objectList{c, objects, make([]*knownObject, len(objects))}
}

// ofKinds yields the objects of some kinds, or all of them if no kind is given.
func (l objectList) ofKinds(kinds []string) iter.Seq[*knownObject] {
	return func(yield func(*knownObject) bool) {
		for i := range l.objects {
			if isOfKinds(&l.objects[i], kinds) && !yield(l.at(i)) {
				return
			}
		}
	}
}

func (l objectList) at(index int) *knownObject {
	if l.known[index] == nil {
		l.known[index] = l.cache.find(&l.objects[index])
	}
	return l.known[index]
}

// isOfKinds is true for any object if no kind is given.
func isOfKinds(object *facts.Object, kinds []string) bool {
	return len(kinds) == 0 || slices.Contains(kinds, object.Object.Kind)
}
