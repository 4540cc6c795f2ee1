package kustomize

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// markKey is the annotation by which an object is known again, whatever patches do to it. The library's own
// annotations of origin would make a build three times as slow.
const markKey = "chartguard.internal/mark"

// marks holds what has written each marked object.
type marks []yamlpos.Source

func (m *marks) add(source yamlpos.Source) string {
	*m = append(*m, source)
	return strconv.Itoa(len(*m) - 1)
}

// markedText returns some documents with a mark on each object.
func (m *marks) markedText(documents []yamlpos.Source) ([]byte, error) {
	var text []byte
	for _, document := range documents {
		root := kyaml.NewRNode(kyaml.CopyYNode(document.Root))
		// An alias would carry the mark into other fields.
		if err := root.DeAnchor(); err != nil {
			return nil, fmt.Errorf("%s: %w", document.File.Path, err)
		}
		unfold(root.YNode())
		written, copied := []*yaml.Node{document.Root}, []*yaml.Node{root.YNode()}
		if strings.HasSuffix(yamlpos.Field(document.Root, "kind").Value, "List") {
			written, copied = yamlpos.Field(document.Root, "items").Content, yamlpos.Field(root.YNode(), "items").Content
		}
		for i := range min(len(written), len(copied)) {
			if nameOf(written[i]) != "" {
				// The library says what is wrong with an object that takes no annotation.
				_ = kyaml.NewRNode(copied[i]).PipeE(kyaml.SetAnnotation(markKey, m.add(yamlpos.Source{File: document.File, Root: written[i]})))
			}
		}
		own, err := root.String()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", document.File.Path, err)
		}
		text = append(append(text, "---\n"...), own...)
	}
	return text, nil
}

// unfold has folded texts printed line by line, since the printer adds empty lines to some of them.
func unfold(node *yaml.Node) {
	if node.Style == yaml.FoldedStyle {
		node.Style = yaml.LiteralStyle
	}
	for _, child := range node.Content {
		unfold(child)
	}
}

// withMarkedGenerators returns a kustomization each of whose generated objects leads back to it.
func (m *marks) withMarkedGenerators(l *layer) types.Kustomization {
	marked := *l
	marked.ConfigMapGenerator, marked.SecretGenerator = slices.Clone(l.ConfigMapGenerator), slices.Clone(l.SecretGenerator)
	for _, generator := range marked.generators() {
		generator.Options = new(*cmp.Or(generator.Options, &types.GeneratorOptions{}))
		generator.Options.Annotations = maps.Collect(maps.All(generator.Options.Annotations))
		generator.Options.Annotations[markKey] = m.add(l.written)
	}
	return marked.Kustomization
}

// take removes an object's mark, and returns its number. That is -1 if a patch has replaced all annotations.
func (m *marks) take(r *resource.Resource) (int, error) {
	index, err := strconv.Atoi(r.GetAnnotations(markKey)[markKey])
	if err != nil || index < 0 || index >= len(*m) {
		index = -1
	}
	if err := r.PipeE(kyaml.ClearAnnotation(markKey)); err != nil {
		return index, err
	}
	return index, kyaml.ClearEmptyAnnotations(&r.RNode)
}
