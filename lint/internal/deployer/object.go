package deployer

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Object is a Kubernetes object among the files given.
type Object struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string `yaml:"kind"`
	Metadata   struct {
		Name      string `yaml:"name"`
		Namespace string `yaml:"namespace"`
	} `yaml:"metadata"`

	File model.File `yaml:"-"`
	Root *yaml.Node `yaml:"-"`
}

// Declare returns a release that a tool makes of the object. namespace stands in if the object names none.
func (o Object) Declare(tool Tool, namespace string) *Release {
	return &Release{
		Tool:           tool,
		ID:             cmp.Or(o.Metadata.Namespace, namespace) + "/" + o.Metadata.Name,
		lacksNamespace: o.Metadata.Namespace == "",
		Title:          fmt.Sprintf("%s %q", o.Kind, o.Metadata.Name),
		At:             model.Location{File: o.File.Path, Line: o.Root.Line},
	}
}

// DecodeSpec returns the object's spec.
func DecodeSpec[T any](o Object) (T, error) {
	var whole struct {
		Spec T `yaml:"spec"`
	}
	err := Decode(o.File.Path, o.Root, &whole)
	return whole.Spec, err
}

// Decode fills a struct from a node. Its errors speak of the file, and not of Go's types.
func Decode[T any](file string, node *yaml.Node, target *T) error {
	err := node.Decode(target)
	if err == nil {
		return nil
	}
	explained := yamlpos.Explain(file, err)
	if place, _, isMismatch := strings.Cut(explained.Error(), "cannot unmarshal"); isMismatch {
		return fmt.Errorf("%sthis value has the wrong type for its key", place)
	}
	return explained
}

// Field follows keys through maps, and returns an empty node if one is missing.
func Field(node *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		found := &yaml.Node{}
		for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
			if node.Content[i].Value == key {
				found = node.Content[i+1]
			}
		}
		node = cmp.Or(found.Alias, found)
	}
	return node
}

func (r *Reader) objects(file model.File) ([]Object, error) {
	if r.parsed[file.Path] == nil {
		r.parsed[file.Path] = sync.OnceValues(func() ([]Object, error) { return parseObjects(file) })
	}
	return r.parsed[file.Path]()
}

func parseObjects(file model.File) ([]Object, error) {
	documents, err := yamlpos.Documents(file.Path, file.Data)
	if err != nil {
		return nil, err
	}
	var objects []Object
	for _, document := range documents {
		roots := []*yaml.Node{document}
		if strings.HasSuffix(Field(document, "kind").Value, "List") {
			roots = Field(document, "items").Content
		}
		for _, root := range roots {
			o := Object{File: file, Root: root}
			if err := Decode(file.Path, root, &o); err != nil {
				return nil, err
			}
			objects = append(objects, o)
		}
	}
	return objects, nil
}

// Find returns the object that a release refers to: of several, the one nearest to the release's file.
// Kustomize often sets namespaces, so an object without one is in any.
func (r *Reader) Find(d *Release, kind, namespace, name string) (nearest Object, found bool) {
	for _, file := range r.given {
		if !bytes.Contains(file.Data, []byte(name)) {
			continue
		}
		// A file that does not parse is reported when it is checked itself.
		objects, _ := r.objects(file)
		for _, o := range objects {
			inNamespace := namespace == "" || cmp.Or(o.Metadata.Namespace, namespace) == namespace
			if o.Kind != kind || o.Metadata.Name != name || !inNamespace {
				continue
			}
			if !found || commonPrefix(file.Path, d.At.File) > commonPrefix(nearest.File.Path, d.At.File) {
				nearest, found = o, true
			}
		}
	}
	if found {
		d.inputs = append(d.inputs, nearest.File.Path)
	}
	return nearest, found
}

func commonPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
