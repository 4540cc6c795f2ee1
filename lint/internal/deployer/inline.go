package deployer

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// These bound what aliases can make of the inline values of a run.
const (
	maxInlineNodes = 500_000
	maxInlineDepth = 200
	bytesPerNode   = 128
)

var errAliases = errors.New("its values are nested too deeply, or their aliases expand to too much")

// AddInlineValues adds the values that a node of file holds, as a map or as the text of one.
func (r *Reader) AddInlineValues(d *Release, file model.File, node *yaml.Node) error {
	values, err := r.Inline(file, node)
	if len(values.Data) > 0 {
		d.Values.Files = append(d.Values.Files, values)
	}
	return err
}

// Inline returns a node of a file as a file of its own, whose lines lead back to the node's.
func (r *Reader) Inline(file model.File, node *yaml.Node) (model.File, error) {
	switch node = cmp.Or(node.Alias, node); {
	case node.IsZero() || node.ShortTag() == "!!null":
		return model.File{}, nil
	case node.Kind == yaml.ScalarNode:
		return yamlpos.Text(file, node), nil
	}
	expanded, err := r.expand(node, 0, false)
	if err != nil {
		return model.File{}, err
	}
	if text := cutOut(file.Data, node); readsAs(text, node) {
		return file.Part(text, node.Line-1), nil
	}
	text, err := yaml.Marshal(expanded)
	if err != nil {
		return model.File{}, err
	}
	made, err := yamlpos.Made(text, []yamlpos.Source{{File: file, Root: node}})
	return made.File, err
}

// Print returns a node's text with its aliases written out.
func (r *Reader) Print(node *yaml.Node) ([]byte, error) {
	expanded, err := r.expand(node, 0, false)
	if err != nil {
		return nil, err
	}
	return yaml.Marshal(expanded)
}

// cutOut returns the lines from a node's first one for as long as they are indented as far.
func cutOut(text []byte, node *yaml.Node) []byte {
	indent := node.Column - 1
	var cut []byte
	number := 0
	for line := range bytes.Lines(text) {
		number++
		content := bytes.TrimLeft(line, " ")
		isBlank := len(bytes.TrimSpace(content)) == 0 || content[0] == '#'
		switch {
		case number < node.Line:
		case number == node.Line:
			cut = append(bytes.Repeat([]byte(" "), indent), line[min(indent, len(line)):]...)
		case isBlank || len(line)-len(content) >= indent:
			cut = append(cut, line...)
		default:
			return cut
		}
	}
	return cut
}

func readsAs(text []byte, node *yaml.Node) bool {
	documents, err := yamlpos.Documents("", text)
	return err == nil && len(documents) == 1 && sameTree(documents[0], node)
}

func sameTree(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, sameTree)
}

// expand copies a node with its aliases written out. Scalars keep their quotes, and so their types.
func (r *Reader) expand(node *yaml.Node, depth int, isAliased bool) (*yaml.Node, error) {
	if isAliased {
		r.nodes += 1 + len(node.Value)/bytesPerNode
	}
	if r.nodes > maxInlineNodes || depth > maxInlineDepth {
		return nil, errAliases
	}
	if node.Kind == yaml.AliasNode {
		return r.expand(node.Alias, depth+1, true)
	}
	expanded := &yaml.Node{Kind: node.Kind, Style: node.Style, Tag: node.Tag, Value: node.Value}
	for _, child := range node.Content {
		child, err := r.expand(child, depth+1, isAliased)
		if err != nil {
			return nil, err
		}
		expanded.Content = append(expanded.Content, child)
	}
	return expanded, nil
}
