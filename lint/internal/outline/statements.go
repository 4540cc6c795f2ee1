package outline

import (
	"slices"
	"strings"
	"text/template/parse"
	"unicode"

	"github.com/chartguard/chartguard/lint/internal/emulator"
)

// maxSteps bounds the actions that are read. A chart that has more is taken to read all of its values.
const maxSteps = 400_000

// reader goes through the templates.
type reader struct {
	*Outline
	library *emulator.Library
	scopes  []*scope
	defines map[string]*define
	isNoted map[Mistake]bool
	// steps counts down, and includes up.
	steps, includes int
	// kind is that of the object whose text was last passed.
	kind string
	// computesNames is set once a define is included by a name that is not known.
	computesNames bool
	// including is the latest call of a define.
	including Site
	*frame
}

// frame is a file or a define that is being read.
type frame struct {
	call     *call
	template *emulator.Template
	// when is the condition of the current action, given that the call is made.
	when      *Condition
	dot       value
	variables []variable
	// texts is the literal text so far, with nil for each action that prints.
	texts [][]byte
	// indent is what the current action indents its text by, or -1.
	indent int
	// hashing is set within a pipeline that ends in a checksum.
	hashing bool
	// before is the literal text that is sure to come right before the current action, or nil.
	before []byte
	// isMidLine is set if what has been printed is sure to end within a field's value.
	isMidLine bool
	guards    []guard
	// printings are the actions so far that print a key.
	printings []printing
	// caller is the action that includes the define.
	caller Site
}

type variable struct {
	name  string
	value value
	// declaration is nil for the variables of a loop. hiddenAt is that of a later one which only hides this one.
	declaration, hiddenAt parse.Node
	isRead                bool
}

func (r *reader) run(c *call, t *emulator.Template, root *parse.ListNode, dot value) {
	outer := r.frame
	r.frame = &frame{call: c, template: t, when: always, dot: dot, variables: []variable{{name: "$", value: dot}}, caller: r.including}
	r.list(root)
	r.frame = outer
}

func (r *reader) site(node parse.Node) Site { return Site{r.template, node.Position()} }

// reached is the condition of the current action.
func (r *reader) reached() *Condition { return and(r.call.entry, r.when) }

func (r *reader) list(list *parse.ListNode) {
	if list == nil {
		return
	}
	declared := len(r.variables)
	for _, node := range list.Nodes {
		if r.steps--; r.steps < 0 {
			break
		}
		r.statement(node)
	}
	r.checkHidden(declared)
}

func (r *reader) statement(node parse.Node) {
	switch node := node.(type) {
	case *parse.TextNode:
		r.passText(node.Text)
		r.checkBraces(node)
		r.checkGluedText(node)
		r.noteGuardedText(node.Text)
		r.before = node.Text
	case *parse.ActionNode:
		r.indent = -1
		if printed := r.pipeline(node.Pipe); len(node.Pipe.Decl) == 0 {
			r.checkIndentation(node, printed)
			r.checkIncludedMap(node)
			if name := includedBy(node); len(node.Pipe.Cmds) == 1 {
				r.checkGluedBlock(node, name)
			}
			r.checkGluedAction(node, printed)
			r.checkAsItIs(node, printed)
			r.print(node, printed)
		}
	case *parse.TemplateNode:
		var dot value
		if node.Pipe != nil {
			dot = r.pipeline(node.Pipe)
		}
		r.checkGluedBlock(node, node.Name)
		r.indent, r.isMidLine = -1, false
		r.print(node, r.include(node, constant(node.Name), dot))
	case *parse.IfNode:
		r.branch(&node.BranchNode)
	case *parse.WithNode:
		r.branch(&node.BranchNode)
	case *parse.RangeNode:
		r.branch(&node.BranchNode)
	}
}

func (r *reader) branch(node *parse.BranchNode) {
	when, dot, declared := r.when, r.dot, len(r.variables)
	subject := r.pipeline(node.Pipe)
	holds := subject.truth()
	switch node.NodeType {
	case parse.NodeRange:
		if subject.use(Ranged); subject.isUnordered() && startsItem().MatchString(node.List.String()) {
			r.mistake(MapOrder, node, node.Pipe.Cmds[0].String(), nil)
		}
		r.checkLoopStart(node, subject)
		r.checkGluedLoop(node, subject)
		r.checkSeparator(node, subject)
		r.before, r.isMidLine = nil, false
		r.dot = subject.items(0)
		r.note(r.dot, node)
		for i, name := range node.Pipe.Decl {
			if r.variables = append(r.variables, variable{name: name.Ident[0], value: r.dot}); i == 0 && len(node.Pipe.Decl) == 2 {
				r.variables[len(r.variables)-1].value = anything()
			}
		}
	case parse.NodeWith:
		r.dot = subject
		fallthrough
	default:
		subject.use(Tested)
	}
	r.checkAlwaysTrue(node, subject)
	r.checkFalseText(node, subject)
	r.when = and(when, holds)
	r.Branches = append(r.Branches, Branch{r.template.Path, node, true, r.reached()})
	printedBefore, begin, includes := r.call.printsSurely, r.steps, r.includes
	before, isMidLine, guards := r.before, r.isMidLine, r.guards
	if node.NodeType == parse.NodeIf && len(subject) == 1 && subject[0].isKey() {
		r.guards = append(slices.Clip(guards), guard{key: subject[0].key, depth: -1})
	}
	printedFrom, branchesFrom := len(r.printings), len(r.Branches)
	r.list(node.List)
	r.checkDeadEnd(node, subject, r.Branches[branchesFrom:])
	if node.NodeType != parse.NodeRange && node.ElseList == nil && len(subject) == 1 && subject[0].isKey() {
		r.checkOtherGuard(subject[0].key, firstFieldOf(node.List), r.printings[printedFrom:])
		r.checkFixedEntries(node, subject[0].key)
	}
	r.guards, r.before, r.isMidLine = r.guards[:len(guards)], before, isMidLine
	if node.NodeType == parse.NodeIf && len(subject) == 1 && subject[0].isKey() && subject[0].key.lastRead >= begin && includes == r.includes && r.isOnlyKey(node.Pipe) {
		r.mistake(BareTest, node, subject[0].key.Path().Key(), subject[0].key)
	}
	thenPrints := r.call.printsSurely
	r.call.printsSurely = printedBefore
	if r.when, r.dot = and(when, not(holds)), dot; node.ElseList != nil {
		r.Branches = append(r.Branches, Branch{r.template.Path, node, false, r.reached()})
		r.list(node.ElseList)
	}
	r.before, r.isMidLine = nil, false
	r.when, r.variables, r.call.printsSurely = when, r.variables[:declared], thenPrints && r.call.printsSurely
}

// isOnlyKey reports whether a pipeline is a key and nothing else, in a place that has the chart's dot.
func (r *reader) isOnlyKey(pipe *parse.PipeNode) bool {
	return len(pipe.Cmds) == 1 && len(pipe.Cmds[0].Args) == 1 && r.hasChartsDot()
}

func (r *reader) print(node parse.Node, printed value) {
	r.before = nil
	printed.use(Printed | Whole)
	field, amongItems := Field{Kind: r.kind}, false
	if slices.ContainsFunc(printed, func(o option) bool { return o.key != nil }) {
		field.Name, amongItems = r.fieldName()
	}
	for _, o := range printed {
		if o.key == nil {
			continue
		}
		if r.when.Needs(o.key) || o.when.Needs(o.key) {
			o.key.Uses |= DropsZero
		}
		r.checkEnclosed(node, o.key, field.Name)
		r.printings = append(r.printings, printing{o.key, r.site(node), and(r.when, o.when)})
		if amongItems {
			o.key.Uses |= AmongItems
		}
		if field.Name != "" && !slices.Contains(o.key.Fields, field) {
			o.key.Fields = append(o.key.Fields, field)
		}
	}
	r.texts = append(r.texts, nil)
	r.call.printsSurely = r.call.printsSurely || printed.truth() == always || len(printed) == 1 && printed[0].key != nil && r.when.Needs(printed[0].key)
	if len(r.call.pieces) < maxPieces {
		r.call.emit(printed.asText().under(r.when))
	}
}

// asText returns what is known of a value once it is printed.
func (v value) asText() value {
	texts := make(value, len(v))
	for i, o := range v {
		switch texts[i] = o; constant := o.constant.(type) {
		case nil:
			texts[i] = option{when: o.when, key: o.key, computed: o.key != nil, truth: o.truth, builtIn: o.builtIn, included: o.included, isSure: o.isSure, isReshaped: o.isReshaped}
		case bool:
			texts[i].constant = map[bool]string{true: "true", false: "false"}[constant]
		}
	}
	return texts
}

func (r *reader) pipeline(pipe *parse.PipeNode) value {
	r.checkChecksum(pipe)
	r.checkEncodedTwice(pipe)
	hashing := r.hashing
	for _, command := range pipe.Cmds {
		name, isCall := command.Args[0].(*parse.IdentifierNode)
		r.hashing = r.hashing || isCall && strings.HasSuffix(name.Ident, "sum")
	}
	var result value
	for i, command := range pipe.Cmds {
		result = r.command(command, result, i > 0)
	}
	r.hashing = hashing
	for _, name := range pipe.Decl {
		if known := r.variable(name.Ident[0]); pipe.IsAssign && known != nil {
			known.value, known.hiddenAt = union(result.under(r.when), known.value.under(not(r.when))), nil
		} else {
			r.variables = append(r.variables, variable{name: name.Ident[0], value: result, declaration: pipe})
		}
	}
	return result
}

func (r *reader) variable(name string) *variable {
	for i := len(r.variables) - 1; i >= 0; i-- {
		if r.variables[i].name == name {
			return &r.variables[i]
		}
	}
	return nil
}

func (r *reader) command(command *parse.CommandNode, piped value, isPiped bool) value {
	function, isCall := command.Args[0].(*parse.IdentifierNode)
	if isCall && (function.Ident == "and" || function.Ident == "or") {
		return r.andOr(function.Ident == "or", command.Args[1:], piped, isPiped)
	}
	arguments := make([]value, 0, len(command.Args))
	for _, argument := range command.Args[1:] {
		arguments = append(arguments, r.operand(argument))
	}
	if isPiped {
		arguments = append(arguments, piped)
	}
	if isCall {
		return r.function(function, arguments)
	}
	result := r.operand(command.Args[0])
	if len(arguments) == 0 {
		return result
	}
	if api, isText := arguments[0].text(); isText && slices.ContainsFunc(result, func(o option) bool { return o.builtIn == ".Capabilities.APIVersions.Has" }) {
		return truthValue(&Condition{Test: Serves, Value: api})
	}
	// The methods of the values begin with a capital.
	if len(result) == 1 && result[0].isKey() && result[0].key.Name != "" && unicode.IsLower(rune(result[0].key.Name[0])) {
		r.mistake(NotAFunction, command, command.Args[0].String(), nil)
	}
	union(arguments...).use(Whole | AsText)
	return anything()
}

// andOr reads each operand under the condition that those before it have not decided.
func (r *reader) andOr(isOr bool, operands []parse.Node, piped value, isPiped bool) value {
	when, undecided := r.when, always
	var results []value
	add := func(operand value, isLast bool) {
		if operand.use(Tested); isOr && len(results) > 0 {
			operand.use(Alternative)
		}
		goesOn := operand.truth()
		if isOr {
			goesOn = not(goesOn)
		}
		// What decides an `and` is empty, and nothing can be read of it.
		if isLast || isOr {
			results = append(results, operand.under(undecided))
		}
		undecided = and(undecided, goesOn)
	}
	for i, operand := range operands {
		r.when = and(when, undecided)
		add(r.operand(operand), i == len(operands)-1 && !isPiped)
	}
	if r.when = when; isPiped {
		add(piped, true)
	}
	return union(results...)
}

func (r *reader) operand(node parse.Node) value {
	switch node := node.(type) {
	case *parse.FieldNode:
		r.checkScope(node)
		return r.chain(r.dot, node.Ident, node)
	case *parse.ChainNode:
		start := r.operand(node.Node)
		// Parentheses make it safe to ask for a field of what is missing.
		start.use(Inspected)
		return r.chain(start, node.Field, node)
	case *parse.VariableNode:
		if known := r.variable(node.Ident[0]); known != nil {
			return r.chain(r.readVariable(known), node.Ident[1:], node)
		}
	case *parse.DotNode:
		r.note(r.dot, node)
		return r.dot
	case *parse.PipeNode:
		return r.pipeline(node)
	case *parse.IdentifierNode:
		return r.function(node, nil)
	case *parse.StringNode:
		return constant(node.Text)
	case *parse.BoolNode:
		return constant(node.True)
	case *parse.NumberNode:
		if node.IsInt {
			return constant(node.Int64)
		}
	case *parse.NilNode:
		return nil
	}
	return anything()
}

func (r *reader) chain(from value, names []string, node parse.Node) value {
	// isOwn is set once from is a copy, which may be changed in place.
	isOwn := false
	for _, name := range names {
		switch {
		case name == "AsMap":
		case isOwn && from[0].isKey():
			from[0] = option{when: from[0].when, key: from[0].key.child(name)}
		default:
			r.checkObjectField(from, name, node)
			isCopied := len(from) == 1 && (from[0].isKey() || from[0].context != nil && name == "Values")
			from, isOwn = from.field(name, 0), isCopied
		}
	}
	r.note(from, node)
	return from
}

// maxReads bounds the reads that are kept for a key.
const maxReads = 8

// note records a read of the keys that a value may be.
func (r *reader) note(read value, node parse.Node) {
	for _, o := range read {
		if !o.isKey() {
			continue
		}
		for key := o.key; key != nil; key = key.Parent {
			key.lastRead = r.steps
		}
		if key := o.key; len(key.readers) == 0 || key.readers[len(key.readers)-1] != r.call {
			key.readers = append(key.readers, r.call)
		} else if len(key.Reads) > 0 && r.when.Needs(key) {
			continue
		}
		if len(o.key.Reads) < maxReads {
			o.key.Reads = append(o.key.Reads, Reading{r.site(node), r.reached()})
		}
	}
}
