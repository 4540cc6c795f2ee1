package yamlpos

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Digest is the same for nodes that hold the same data, whatever their comments and their layout. The order of the
// nodes has no part in it, and neither has one that comes twice.
func Digest(nodes ...*yaml.Node) string {
	known := map[*yaml.Node]string{}
	var digests []string
	for _, node := range nodes {
		digests = append(digests, digestOf(node, known))
	}
	slices.Sort(digests)
	sum := sha256.Sum256(fmt.Append(nil, slices.Compact(digests)))
	return hex.EncodeToString(sum[:])
}

// digestOf works out the digest of each anchor once, so that aliases which multiply cost nothing.
func digestOf(node *yaml.Node, known map[*yaml.Node]string) string {
	if digest, isKnown := known[node]; isKnown {
		return digest
	}
	// An anchor may contain itself.
	known[node] = ""
	sum := sha256.New()
	writeNode(sum, node, known)
	known[node] = hex.EncodeToString(sum.Sum(nil))
	return known[node]
}

func writeNode(sum hash.Hash, node *yaml.Node, known map[*yaml.Node]string) {
	if node.Alias != nil {
		fmt.Fprint(sum, "*", digestOf(node.Alias, known))
		return
	}
	// Helm reads YAML 1.1, in which quotes tell the text "on" from a boolean.
	isQuoted := node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
	fmt.Fprintf(sum, "%d %s %t %q %d;", node.Kind, node.Tag, isQuoted, node.Value, len(node.Content))
	for _, child := range node.Content {
		writeNode(sum, child, known)
	}
}

// Scalars returns the texts in a node that are no keys, without following aliases.
func Scalars(node *yaml.Node) (texts []string) {
	if node.Kind == yaml.ScalarNode {
		return []string{node.Value}
	}
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode || i%2 == 1 {
			texts = append(texts, Scalars(child)...)
		}
	}
	return texts
}
