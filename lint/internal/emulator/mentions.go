package emulator

import (
	"strings"
	"text/template/parse"
)

// Mentions holds the keys that templates could read under some values, dead branches included.
// It knows keys by their names alone, and so errs towards a key being read.
type Mentions struct {
	// anywhere holds the names that start a chain or stand in a string, and so could be below any map.
	anywhere map[string]bool
	// below holds the pairs of a name and the one that follows it in a chain, and inner each such follower.
	below map[[2]string]bool
	inner map[string]bool
	// passedOn names the maps that go into a variable or an include, where they are read under another name.
	// whole names the maps of which every key is used, as by toYaml or range.
	passedOn, whole map[string]bool
	// hashesValues is set if all the values go into a checksum, which does not count as using any of them.
	hashesValues bool
	// templateNames are the strings that name a template, and so no key.
	templateNames map[parse.Node]bool
}

// Mentions scans texts of templates.
func (l *Library) Mentions(texts []string) *Mentions {
	mentions := &Mentions{
		anywhere: map[string]bool{}, below: map[[2]string]bool{}, inner: map[string]bool{}, passedOn: map[string]bool{},
		whole: map[string]bool{}, templateNames: map[parse.Node]bool{},
	}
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

func chainOf(node parse.Node) []string {
	switch node := node.(type) {
	case *parse.FieldNode:
		return node.Ident
	case *parse.VariableNode:
		return node.Ident[1:]
	case *parse.ChainNode:
		return node.Field
	}
	return nil
}

func (m *Mentions) add(node parse.Node) {
	switch node := node.(type) {
	case *parse.StringNode:
		if m.templateNames[node] {
			return
		}
		m.anywhere[node.Text] = true
		if !strings.ContainsAny(node.Text, " \n") {
			for part := range strings.SplitSeq(node.Text, ".") {
				m.anywhere[part] = true
			}
		}
	case *parse.PipeNode:
		m.addPipe(node)
	case *parse.BranchNode:
		if node.NodeType == parse.NodeRange || node.NodeType == parse.NodeWith && usesDotWhole(node.List) {
			m.use(chainOf(node.Pipe.Cmds[0].Args[0]), true)
		}
	}
	chain := chainOf(node)
	for i, name := range chain {
		if i == 0 {
			m.anywhere[name] = true
		} else {
			m.below[[2]string{chain[i-1], name}], m.inner[name] = true, true
		}
	}
}

func (m *Mentions) addPipe(pipe *parse.PipeNode) {
	hashes := false
	for _, command := range pipe.Cmds {
		hashes = hashes || hashFunctions[functionOf(command)]
		if functionOf(command) == "include" && len(command.Args) > 1 {
			m.templateNames[command.Args[1]] = true
		}
	}
	uses(pipe, func(operand parse.Node, whole bool) {
		if chain := chainOf(operand); hashes && whole && len(chain) > 0 && chain[len(chain)-1] == "Values" {
			m.hashesValues = true
		} else {
			m.use(chain, whole)
		}
	})
}

func (m *Mentions) use(chain []string, whole bool) {
	if len(chain) > 0 && whole {
		m.whole[chain[len(chain)-1]] = true
	} else if len(chain) > 0 {
		m.passedOn[chain[len(chain)-1]] = true
	}
}

var (
	// testingFunctions read only those keys of a map that their other arguments name.
	testingFunctions = wordSet("and or not empty eq ne hasKey index get dig kindIs typeIs")
	// passingFunctions pass a map on as it is.
	passingFunctions = wordSet("dict list include default coalesce ternary required")
	hashFunctions    = wordSet("sha1sum sha256sum sha512sum adler32sum")
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func functionOf(command *parse.CommandNode) string {
	if function, isCall := command.Args[0].(*parse.IdentifierNode); isCall {
		return function.Ident
	}
	return ""
}

// uses visits the operands that a pipeline passes on, or gives to a function that reads all of their keys.
func uses(pipe *parse.PipeNode, visit func(operand parse.Node, whole bool)) {
	for i, command := range pipe.Cmds {
		function := functionOf(command)
		if function == "" && i+1 < len(pipe.Cmds) {
			function = functionOf(pipe.Cmds[i+1])
		}
		if testingFunctions[function] || function == "" && len(pipe.Decl) == 0 {
			continue
		}
		for _, operand := range command.Args {
			visit(operand, function != "" && !passingFunctions[function])
		}
	}
}

func usesDotWhole(body *parse.ListNode) (whole bool) {
	walk(body, func(node parse.Node) {
		if pipe, isPipe := node.(*parse.PipeNode); isPipe {
			uses(pipe, func(operand parse.Node, given bool) { whole = whole || given && operand.Type() == parse.NodeDot })
		}
	})
	return whole
}

// Has reports whether a key could be read from the map named parent, which is "Values" at the top.
func (m *Mentions) Has(parent, key string) bool {
	return m.anywhere[key] || m.below[[2]string{parent, key}] || parent != "Values" && (m.whole[parent] || m.passedOn[parent] && m.inner[key])
}

// OnlyHashesValues reports whether a checksum is the only use of the values as a whole.
func (m *Mentions) OnlyHashesValues() bool {
	return m.hashesValues && !m.whole["Values"] && !m.passedOn["Values"]
}

// Below lists the keys that templates read as .parent.KEY.
func (m *Mentions) Below(parent string) []string {
	var keys []string
	for pair := range m.below {
		if pair[0] == parent {
			keys = append(keys, pair[1])
		}
	}
	return keys
}
