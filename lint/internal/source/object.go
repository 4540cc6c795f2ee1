package source

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/disk"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// object is a Kubernetes object among the files given.
type object struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string `yaml:"kind"`
	Metadata   struct {
		Name      string `yaml:"name"`
		Namespace string `yaml:"namespace"`
	} `yaml:"metadata"`

	file model.File
	root *yaml.Node
}

func (o object) is(group, kind string) bool {
	return o.Kind == kind && strings.HasPrefix(o.APIVersion, group+"/")
}

func (o object) declare(by tool, namespace string) *declared {
	return &declared{
		tool:           by,
		id:             cmp.Or(o.Metadata.Namespace, namespace) + "/" + o.Metadata.Name,
		lacksNamespace: o.Metadata.Namespace == "",
		title:          fmt.Sprintf("%s %q", o.Kind, o.Metadata.Name),
		at:             model.Location{File: o.file.Path, Line: o.root.Line},
	}
}

func decodeSpec[T any](o object) (T, error) {
	var whole struct {
		Spec T `yaml:"spec"`
	}
	err := decode(o.file.Path, o.root, &whole)
	return whole.Spec, err
}

// decode fills a struct from a node. Its errors speak of the file, and not of Go's types.
func decode[T any](file string, node *yaml.Node, target *T) error {
	err := node.Decode(target)
	if err == nil {
		return nil
	}
	explained := disk.ExplainYAML(file, err)
	if place, _, isMismatch := strings.Cut(explained.Error(), "cannot unmarshal"); isMismatch {
		return fmt.Errorf("%sthis value has the wrong type for its key", place)
	}
	return explained
}

// field follows keys through maps, and returns an empty node if one is missing.
func field(node *yaml.Node, keys ...string) *yaml.Node {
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

func (r *releaseReader) objects(file model.File) ([]object, error) {
	if r.parsed[file.Path] == nil {
		r.parsed[file.Path] = sync.OnceValues(func() ([]object, error) { return parseObjects(file) })
	}
	return r.parsed[file.Path]()
}

func parseObjects(file model.File) ([]object, error) {
	documents, err := disk.Documents(file.Path, file.Data)
	if err != nil {
		return nil, err
	}
	var objects []object
	for _, document := range documents {
		roots := []*yaml.Node{document}
		if strings.HasSuffix(field(document, "kind").Value, "List") {
			roots = field(document, "items").Content
		}
		for _, root := range roots {
			o := object{file: file, root: root}
			if err := decode(file.Path, root, &o); err != nil {
				return nil, err
			}
			objects = append(objects, o)
		}
	}
	return objects, nil
}

// find returns the object that a release refers to: of several, the one nearest to the release's file.
// Kustomize often sets namespaces, so an object without one is in any.
func (r *releaseReader) find(d *declared, kind, namespace, name string) (nearest object, found bool) {
	for _, file := range r.files {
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
			if !found || commonPrefix(file.Path, d.at.File) > commonPrefix(nearest.file.Path, d.at.File) {
				nearest, found = o, true
			}
		}
	}
	if found {
		d.inputs = append(d.inputs, nearest.file.Path)
	}
	return nearest, found
}

func commonPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// supportingKinds go with releases, and nothing in them can hang.
var supportingKinds = []string{
	"Namespace", "ConfigMap", "Secret", "AppProject",
	"GitRepository", "HelmRepository", "OCIRepository", "HelmChart", "Bucket",
}

// readObjects reads the Flux and Argo CD releases in a file of manifests.
func (r *releaseReader) readObjects(file model.File) error {
	objects, err := r.objects(file)
	if err != nil {
		return err
	}
	first := len(r.releases)
	var otherKinds []string
	for _, o := range objects {
		switch {
		case o.is("helm.toolkit.fluxcd.io", "HelmRelease"):
			err = r.readHelmRelease(o)
		case o.is("argoproj.io", "Application"):
			err = r.readApplication(o)
		case o.is("argoproj.io", "ApplicationSet"):
			d := o.declare(argoCD, "")
			d.omit("generators are not run; check the output of `argocd appset generate -o yaml`")
			r.releases = append(r.releases, d)
		case !slices.Contains(supportingKinds, o.Kind) && !slices.Contains(otherKinds, o.Kind):
			otherKinds = append(otherKinds, o.Kind)
		}
		if err != nil {
			return err
		}
	}
	if len(r.releases) > first && len(otherKinds) > 0 {
		d := &declared{tool: r.releases[first].tool, cluster: r.releases[first].cluster, at: model.Location{File: file.Path}}
		d.title = "other objects (" + strings.Join(otherKinds, ", ") + ")"
		d.omit("only releases are read from a file that holds some")
		r.releases = append(r.releases, d)
	}
	return nil
}
