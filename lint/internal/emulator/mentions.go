package emulator

import (
	"strings"
	"text/template/parse"
)

// Mentions holds the keys that templates could read under some values, dead branches included.
type Mentions struct {
	// loose are the names that start a chain or stand in a string, and so could be below any map.
	loose map[string]bool
	// below holds the pairs of a name and the one that follows it in a chain.
	below map[[2]string]bool
}

// Mentions scans texts of templates.
func (l *Library) Mentions(texts []string) Mentions {
	mentions := Mentions{map[string]bool{}, map[[2]string]bool{}}
	for _, text := range texts {
		p := l.parse(text)
		if p.main != nil {
			walk(p.main.root, mentions.add)
		}
		for _, defined := range p.defines {
			walk(defined.root, mentions.add)
		}
	}
	return mentions
}

func (m Mentions) add(node parse.Node) {
	var chain []string
	switch node := node.(type) {
	case *parse.FieldNode:
		chain = node.Ident
	case *parse.VariableNode:
		chain = node.Ident[1:]
	case *parse.ChainNode:
		chain = node.Field
	case *parse.StringNode:
		m.loose[node.Text] = true
		if !strings.ContainsAny(node.Text, " \n") {
			for part := range strings.SplitSeq(node.Text, ".") {
				m.loose[part] = true
			}
		}
	}
	for i, name := range chain {
		if i == 0 {
			m.loose[name] = true
		} else {
			m.below[[2]string{chain[i-1], name}] = true
		}
	}
}

// Has reports whether a key could be read from the map named parent, which is "Values" at the top.
func (m Mentions) Has(parent, key string) bool {
	return m.loose[key] || m.below[[2]string{parent, key}]
}

// Below lists the keys that a chain asks of the map named parent.
func (m Mentions) Below(parent string) []string {
	var keys []string
	for pair := range m.below {
		if pair[0] == parent {
			keys = append(keys, pair[1])
		}
	}
	return keys
}
