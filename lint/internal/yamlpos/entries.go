package yamlpos

import (
	"cmp"
	"iter"

	"go.yaml.in/yaml/v3"
)

// Entries yields the keys and values of a map, with aliases followed and the entries of merged maps first.
func Entries(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) { yieldEntries(node, map[*yaml.Node]bool{}, yield) }
}

// yieldEntries returns false once yield has. seen ends a map that merges itself.
func yieldEntries(node *yaml.Node, seen map[*yaml.Node]bool, yield func(key, value *yaml.Node) bool) bool {
	if node = cmp.Or(node.Alias, node); node.Kind != yaml.MappingNode || seen[node] {
		return true
	}
	seen[node] = true
	var own [][2]*yaml.Node
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value := node.Content[i], cmp.Or(node.Content[i+1].Alias, node.Content[i+1])
		if key.ShortTag() != "!!merge" {
			own = append(own, [2]*yaml.Node{key, value})
			continue
		}
		merged := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			merged = value.Content
		}
		for _, other := range merged {
			if !yieldEntries(other, seen, yield) {
				return false
			}
		}
	}
	for _, entry := range own {
		if !yield(entry[0], entry[1]) {
			return false
		}
	}
	return true
}
