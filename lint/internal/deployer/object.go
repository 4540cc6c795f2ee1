package deployer

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Object is a Kubernetes object, as a file has it or as a tool makes it.
type Object struct {
	yamlpos.Source
	APIVersion, Kind, Namespace, Name string
	// IsImplied is set if no file has the object, and a tool makes it of another.
	IsImplied bool
}

// NewObject returns the object of a document.
func NewObject(source yamlpos.Source) Object {
	o := Object{Source: source}
	o.APIVersion, o.Kind = o.Get("apiVersion").Value, o.Get("kind").Value
	o.Namespace, o.Name = o.Get("metadata", "namespace").Value, o.Get("metadata", "name").Value
	return o
}

// ParseObjects returns the objects of a file, with the items in place of each list.
func ParseObjects(file model.File) ([]Object, error) {
	documents, err := yamlpos.Documents(file.Path, file.Data)
	var objects []Object
	for _, document := range documents {
		roots := []*yaml.Node{document}
		if items := yamlpos.Field(document, "items"); strings.HasSuffix(yamlpos.Field(document, "kind").Value, "List") && !items.IsZero() {
			roots = items.Content
		}
		for _, root := range roots {
			objects = append(objects, NewObject(yamlpos.Source{File: file, Root: root}))
		}
	}
	return objects, err
}

// Get returns a field, or an empty node.
func (o Object) Get(keys ...string) *yaml.Node { return yamlpos.Field(o.Root, keys...) }

// At is the place at which a node of the object is written.
func (o Object) At(node *yaml.Node) model.Location {
	return o.File.Locate(cmp.Or(node.Line, o.Root.Line))
}

// Title names the object for people.
func (o Object) Title() string { return fmt.Sprintf("%s %q", o.Kind, o.Name) }

// IsBuiltIn reports whether the object is of one of Kubernetes' own kinds.
func (o Object) IsBuiltIn() bool { return kube.BuiltIn(kube.Group(o.APIVersion)) }

// Declare returns a release that a tool makes of the object. namespace stands in if the object names none.
func (o Object) Declare(namespace string) *Release {
	return &Release{
		Release: model.Release{At: o.At(o.Root)},
		Kind:    o.Kind, ID: cmp.Or(o.Namespace, namespace) + "/" + o.Name, lacksNamespace: o.Namespace == "", Title: o.Title(),
		provenance: provenance{declaredBy: []*yaml.Node{o.Root}, inputs: o.File.Paths()},
	}
}

// DecodeSpec returns the object's spec.
func DecodeSpec[T any](o Object) (spec T, err error) {
	err = Decode(o.File, o.Get("spec"), &spec)
	return spec, err
}

var errorLine = lazy.Regexp(`line (\d+): (.*)`)

// Decode fills a struct from a node of a file. Its error is a [model.InputError] that does not speak of Go's types.
func Decode[T any](file model.File, node *yaml.Node, target *T) error {
	if node.IsZero() {
		return nil
	}
	err := node.Decode(target)
	if err == nil {
		return nil
	}
	line, cause := node.Line, strings.TrimPrefix(err.Error(), "yaml: ")
	if match := errorLine().FindStringSubmatch(err.Error()); match != nil {
		line, _ = strconv.Atoi(match[1])
		cause = match[2]
	}
	if strings.HasPrefix(cause, "cannot unmarshal") {
		cause = "this value has the wrong type for its key"
	}
	return &model.InputError{Location: file.Locate(line), Cause: cause}
}

// Setting returns what a node says, for a [Profile]: a scalar's text with booleans spelt one way, and "set" for a map.
func Setting(node *yaml.Node) string {
	var isOn bool
	switch {
	case node.Kind == yaml.MappingNode:
		return "set"
	case node.IsZero() || node.ShortTag() == "!!null":
		return ""
	case node.Decode(&isOn) == nil:
		return strconv.FormatBool(isOn)
	}
	return node.Value
}

// Kind is a kind of Kubernetes object that declares releases.
type Kind struct{ Group, Name string }

// Has reports whether an object is of the kind.
func (k Kind) Has(o Object) bool {
	return o.Kind == k.Name && strings.HasPrefix(o.APIVersion, k.Group+"/")
}

// IsAny reports whether the object is of one of some kinds.
func (o Object) IsAny(kinds ...Kind) bool {
	return slices.ContainsFunc(kinds, func(kind Kind) bool { return kind.Has(o) })
}

var kindField = lazy.Regexp(`\bkind["']?\s*:\s*["']?(\w+)`)

// Mentions tells whether a text may hold an object of one of the kinds. It spares most manifests a parse.
func Mentions(text []byte, kinds ...Kind) bool {
	return slices.ContainsFunc(kinds, func(kind Kind) bool {
		return bytes.Contains(text, []byte(kind.Group)) && bytes.Contains(text, []byte(kind.Name)) &&
			slices.ContainsFunc(kindField().FindAllSubmatch(text, -1), func(match [][]byte) bool { return string(match[1]) == kind.Name })
	})
}
