package emulator

import (
	"cmp"
	"slices"
	"text/template/parse"
)

// branch is one side of an if, a with or a range.
type branch struct {
	node *parse.BranchNode
	then bool
}

// recordBranch records the side that runs, and returns it.
func (m *machine) recordBranch(node *parse.BranchNode, then bool) bool {
	// An else that the template does not have is not counted.
	if taken := (branch{node, then}); (then || node.ElseList != nil) && m.taken[taken] != m.fileTick {
		m.taken[taken] = m.fileTick
		m.output.branches = append(m.output.branches, taken)
	}
	return then
}

// Coverage collects the branches that renders have taken. It is not safe for concurrent use.
type Coverage struct {
	outputs map[*Output]bool
	taken   map[branch]bool
}

// NewCoverage returns a coverage with no branch taken.
func NewCoverage() *Coverage {
	return &Coverage{map[*Output]bool{}, map[branch]bool{}}
}

// Add records an output, and returns the number of branches that it is the first to take.
func (c *Coverage) Add(output *Output) int {
	if c.outputs[output] {
		return 0
	}
	c.outputs[output] = true
	before := len(c.taken)
	for _, taken := range output.branches {
		c.taken[taken] = true
	}
	return len(c.taken) - before
}

// Has reports whether some render has taken a side of a condition.
func (c *Coverage) Has(node *parse.BranchNode, then bool) bool { return c.taken[branch{node, then}] }

// Branch is a side of a condition that has text of its own.
type Branch struct {
	Site    Site
	Then    bool
	Reached bool
}

// Branches lists the branches of templates, in their order.
func (c *Coverage) Branches(library *Library, templates []Template) []Branch {
	var branches []Branch
	for _, t := range templates {
		p := library.parse(t.Text)
		byPosition := func(a, b *parse.BranchNode) int { return cmp.Compare(a.Pos, b.Pos) }
		for _, node := range slices.SortedFunc(slices.Values(p.conditions), byPosition) {
			site := Site{t.Path, node.Line}
			branches = append(branches, Branch{site, true, c.taken[branch{node, true}]})
			if node.ElseList != nil {
				branches = append(branches, Branch{site, false, c.taken[branch{node, false}]})
			}
		}
	}
	return branches
}
