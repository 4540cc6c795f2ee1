package emulator

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/chartguard/chartguard/lint/internal/action"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// parsed is one text of templates. Files with the same text share it.
type parsed struct {
	text    string
	main    *body
	defines map[string]*body
	// fault is why no Helm version can parse the text.
	fault    *syntaxFault
	features []featureUse
	// conditions holds the if, with and range nodes, each of which has two branches.
	conditions []*parse.BranchNode
	// bodies are those of its conditions and defines.
	bodies []action.Body
	// keyGenerators holds the calls that standIns can replace.
	keyGenerators []*parse.IdentifierNode
}

type syntaxFault struct {
	line  int
	cause string
	// unclosed is the block that lacks its `end`, if that is the cause, and unclosedAt its line.
	unclosed   string
	unclosedAt int
}

// featureUse is a Feature within one text, which several files may share.
type featureUse struct {
	trait helmver.Traits
	what  string
	pos   parse.Pos
}

// body is a tree that is compiled when it first runs.
type body struct {
	parsed *parsed
	root   *parse.ListNode
	once   sync.Once
	run    statement
	slots  int
}

func (b *body) empty() bool { return parse.IsEmptyTree(b.root) }

// mainName cannot be the name of a define, which keeps the two apart.
const mainName = "\x00"

var syntaxError = lazy.Regexp(`(?s)^template: \x00:(\d+): (.*)`)

// endsEarly matches what Go's parser says once an `end` is missing.
var endsEarly = lazy.Regexp(`^(unexpected (EOF|<define>|\{\{else\}\})|expected end; found)`)

func (l *Library) parse(text string) *parsed {
	if known, ok := l.parsed.Load(text); ok {
		return known.(*parsed)
	}
	p := &parsed{text: text, defines: map[string]*body{}}
	tree, trees := parse.New(mainName), map[string]*parse.Tree{}
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(text, "", "", trees); err != nil {
		p.fault = &syntaxFault{cause: err.Error()}
		if match := syntaxError().FindStringSubmatch(err.Error()); match != nil {
			p.fault.line, _ = strconv.Atoi(match[1])
			p.fault.cause = strings.ReplaceAll(match[2], mainName+":", "line ")
		}
		if opener, found := action.Unclosed(text); found && endsEarly().MatchString(p.fault.cause) {
			p.fault.unclosed, p.fault.unclosedAt = opener.Keyword(), p.line(parse.Pos(opener.Start))
		}
	} else {
		p.indexTrees(trees, l.functions)
	}
	known, _ := l.parsed.LoadOrStore(text, p)
	return known.(*parsed)
}

func (p *parsed) indexTrees(trees map[string]*parse.Tree, functions map[string]*function) {
	var undefined *parse.IdentifierNode
	for name, tree := range trees {
		if name == mainName {
			p.main = &body{parsed: p, root: tree.Root}
		} else {
			p.defines[name] = &body{parsed: p, root: tree.Root}
		}
		walk(tree.Root, func(node parse.Node) {
			switch node := node.(type) {
			case *parse.IdentifierNode:
				if f := functions[node.Ident]; f == nil {
					if undefined == nil || node.Pos < undefined.Pos {
						undefined = node
					}
				} else if f.since != 0 {
					p.addFeature(f.since, node.Ident, node.Pos)
				}
				if standIns[node.Ident] != "" {
					p.keyGenerators = append(p.keyGenerators, node)
				}
			case *parse.BreakNode:
				p.addFeature(helmver.BreakContinue, "break", node.Pos)
			case *parse.ContinueNode:
				p.addFeature(helmver.BreakContinue, "continue", node.Pos)
			case *parse.BranchNode:
				p.conditions = append(p.conditions, node)
			}
		})
	}
	if undefined != nil {
		p.fault = &syntaxFault{line: p.line(undefined.Pos), cause: "function " + strconv.Quote(undefined.Ident) + " not defined"}
	}
	p.scanActions()
}

// addFeature keeps the first use of each trait.
func (p *parsed) addFeature(trait helmver.Traits, what string, pos parse.Pos) {
	for i, known := range p.features {
		if known.trait == trait {
			if pos < known.pos {
				p.features[i] = featureUse{trait, what, pos}
			}
			return
		}
	}
	p.features = append(p.features, featureUse{trait, what, pos})
}

// The syntax that Feature.What names besides functions.
const (
	syntaxElseWith  = "else with"
	syntaxMultiline = "a line break inside an action"
)

var elseWith = lazy.Regexp(`^else\s+with\s`)

// scanActions finds the newer syntax that leaves no mark in the tree. The text is known to parse.
func (p *parsed) scanActions() {
	actions := action.Scan(p.text)
	p.bodies = action.Bodies(actions)
	for _, a := range actions {
		if a.IsComment() {
			continue
		}
		if strings.HasPrefix(a.Code, "else") && elseWith().MatchString(a.Code) {
			p.addFeature(helmver.ElseWith, syntaxElseWith, parse.Pos(a.Start))
		}
		if whole := p.text[a.Start:a.End]; strings.Contains(whole, "\n") && (strings.Contains(a.Blanked(), "\n") || strings.Count(whole, "\n") > strings.Count(a.Code, "\n")) {
			p.addFeature(helmver.MultilineActions, syntaxMultiline, parse.Pos(a.Start))
		}
	}
}

func (p *parsed) line(pos parse.Pos) int { return 1 + strings.Count(p.text[:pos], "\n") }

// walk visits a node and all below it. An if, a with and a range are visited as their BranchNode.
func walk(node parse.Node, visit func(parse.Node)) {
	switch n := node.(type) {
	case *parse.IfNode:
		node = &n.BranchNode
	case *parse.WithNode:
		node = &n.BranchNode
	case *parse.RangeNode:
		node = &n.BranchNode
	}
	visit(node)
	switch n := node.(type) {
	case *parse.ListNode:
		for _, child := range n.Nodes {
			walk(child, visit)
		}
	case *parse.BranchNode:
		walk(n.Pipe, visit)
		walk(n.List, visit)
		if n.ElseList != nil {
			walk(n.ElseList, visit)
		}
	case *parse.ActionNode:
		walk(n.Pipe, visit)
	case *parse.TemplateNode:
		if n.Pipe != nil {
			walk(n.Pipe, visit)
		}
	case *parse.PipeNode:
		for _, command := range n.Cmds {
			walk(command, visit)
		}
	case *parse.CommandNode:
		for _, argument := range n.Args {
			walk(argument, visit)
		}
	case *parse.ChainNode:
		walk(n.Node, visit)
	}
}

// Trees returns the parsed body of a text and those of its defines. They are nil if the text does not parse.
func (l *Library) Trees(text string) (main *parse.ListNode, defines map[string]*parse.ListNode) {
	p := l.parse(text)
	if p.main != nil {
		main = p.main.root
	}
	defines = make(map[string]*parse.ListNode, len(p.defines))
	for name, defined := range p.defines {
		defines[name] = defined.root
	}
	return main, defines
}

// FunctionNames lists, sorted, the functions that templates may call.
func FunctionNames() []string { return slices.Sorted(maps.Keys(repeatableFunctions())) }
