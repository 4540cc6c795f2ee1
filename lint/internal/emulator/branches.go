package emulator

import (
	"bytes"
	"cmp"
	"slices"
	"text/template/parse"
)

// side is one side of an if, a with or a range.
type side struct {
	node *parse.BranchNode
	then bool
}

// branch is a side with a number of its own in its library.
type branch struct {
	side
	id int
}

// sides holds the branches of a condition. An else that the template does not have is nil, and is not counted.
type sides struct{ then, otherwise *branch }

func (c *compiler) sidesOf(node *parse.BranchNode) sides {
	s := sides{then: &branch{side{node, true}, int(c.library.branches.Add(1))}}
	if node.ElseList != nil {
		s.otherwise = &branch{side{node, false}, int(c.library.branches.Add(1))}
	}
	return s
}

// recordBranch records the side that runs, and returns it.
func (m *machine) recordBranch(of sides, then bool) bool {
	taken := of.otherwise
	if then {
		taken = of.then
	}
	if taken != nil && *m.takenAt(taken) != m.part.tick {
		*m.takenAt(taken), m.branches = m.part.tick, append(m.branches, taken)
	}
	return then
}

// takenAt returns the tick of the last part that took a branch.
func (m *machine) takenAt(b *branch) *uint64 {
	if b.id >= len(m.taken) {
		m.taken = append(m.taken, make([]uint64, b.id+64-len(m.taken))...)
	}
	return &m.taken[b.id]
}

// Coverage collects the branches that renders have taken. It is not safe for concurrent use.
type Coverage struct {
	outputs map[*Output]bool
	taken   map[side]bool
}

// NewCoverage returns a coverage with no branch taken.
func NewCoverage() *Coverage {
	return &Coverage{map[*Output]bool{}, map[side]bool{}}
}

// Add records an output, and returns the number of branches that it is the first to take.
func (c *Coverage) Add(output *Output) int {
	if c.outputs[output] {
		return 0
	}
	c.outputs[output] = true
	before := len(c.taken)
	for _, taken := range output.branches {
		c.taken[taken.side] = true
	}
	return len(c.taken) - before
}

// Has reports whether some render has taken a side of a condition.
func (c *Coverage) Has(node *parse.BranchNode, then bool) bool { return c.taken[side{node, then}] }

// Branch is a side of a condition that has text of its own.
type Branch struct {
	Site    Site
	Then    bool
	Reached bool
	// First and Last are the lines of its text.
	First, Last int
}

// Branches lists the branches of templates, in their order.
func (c *Coverage) Branches(library *Library, templates []Template) []Branch {
	var branches []Branch
	for _, t := range templates {
		p := library.parse(t.Text)
		byPosition := func(a, b *parse.BranchNode) int { return cmp.Compare(a.Pos, b.Pos) }
		for _, node := range slices.SortedFunc(slices.Values(p.conditions), byPosition) {
			site := Site{t.Path, node.Line}
			branches = append(branches, Branch{site, true, c.taken[side{node, true}], node.Line, p.lastLine(node.List)})
			if node.ElseList != nil {
				branches = append(branches, Branch{site, false, c.taken[side{node, false}], p.line(node.ElseList.Pos), p.lastLine(node.ElseList)})
			}
		}
	}
	return branches
}

// lastLine returns the last line that holds some of a list's text.
func (p *parsed) lastLine(list *parse.ListNode) int {
	last := list.Pos
	walk(list, func(node parse.Node) {
		last = max(last, node.Position())
		if text, isText := node.(*parse.TextNode); isText {
			last = max(last, text.Pos+parse.Pos(len(bytes.TrimRight(text.Text, " \n"))))
		}
	})
	return p.line(min(last, parse.Pos(len(p.text))))
}
