package deployer

import (
	"bytes"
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
// They keep their lines if they can be cut out of the file as they stand.
func (r *Reader) AddInlineValues(d *Release, file model.File, node *yaml.Node) error {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	values := model.File{Path: file.Path}
	switch {
	case node.IsZero() || node.ShortTag() == "!!null":
		return nil
	case node.Kind == yaml.ScalarNode:
		values.Data = []byte(node.Value)
		if values.Synthetic = node.Style&yaml.LiteralStyle == 0; !values.Synthetic {
			values.LineOffset = node.Line
		}
	default:
		expanded, err := r.expand(node, 0)
		if err != nil {
			return err
		}
		if text := cutOut(file.Data, node); readsAs(text, node) {
			values.Data, values.LineOffset = text, node.Line-1
			break
		}
		values.Synthetic = true
		if values.Data, err = yaml.Marshal(expanded); err != nil {
			return err
		}
	}
	d.Values.Files = append(d.Values.Files, values)
	return nil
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
func (r *Reader) expand(node *yaml.Node, depth int) (*yaml.Node, error) {
	if r.nodes += 1 + len(node.Value)/bytesPerNode; r.nodes > maxInlineNodes || depth > maxInlineDepth {
		return nil, errAliases
	}
	if node.Kind == yaml.AliasNode {
		return r.expand(node.Alias, depth+1)
	}
	expanded := &yaml.Node{Kind: node.Kind, Style: node.Style, Tag: node.Tag, Value: node.Value}
	for _, child := range node.Content {
		child, err := r.expand(child, depth+1)
		if err != nil {
			return nil, err
		}
		expanded.Content = append(expanded.Content, child)
	}
	return expanded, nil
}
