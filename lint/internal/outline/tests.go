package outline

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// This file holds the mistakes in what an `if`, a `with` or a `range` encloses.

// checkAlwaysTrue finds the test of a key that has been quoted or dumped, and so is never empty.
func (r *reader) checkAlwaysTrue(node *parse.BranchNode, subject value) {
	names := functionsOf(node.Pipe)
	if last := names[len(names)-1]; node.NodeType != parse.NodeRange && len(subject) == 1 && subject[0].key != nil && !subject[0].included &&
		slices.Contains([]string{"quote", "squote", "toYaml", "toJson"}, last) {
		r.mistake(AlwaysTrue, node, last, subject[0].key)
	}
}

// checkFalseText finds the test of a key, or of a define that may print "false", which as a text is not empty.
func (r *reader) checkFalseText(node *parse.BranchNode, subject value) {
	if node.NodeType != parse.NodeIf || len(node.Pipe.Cmds) != 1 {
		return
	}
	if len(subject) == 1 && subject[0].isKey() && r.hasChartsDot() {
		r.mistake(FalseText, node, "its default", subject[0].key)
	} else if slices.ContainsFunc(subject, func(o option) bool { return o.included && o.constant == "false" }) {
		r.mistake(FalseText, node, "what the helper may print", nil)
	}
}

// checkOtherGuard finds a block that tests one key, and prints in its place the key of that name in another map.
func (r *reader) checkOtherGuard(tested *Key, firstField string, printed []printing) {
	if len(printed) == 0 {
		return
	}
	// A block that is opened for one map may be guarded by the one beside it.
	if block := printed[0].key.Parent; block != nil && block != tested && block.Parent == tested.Parent && block.Name == firstField && len(tested.Children) > 0 && !printed[0].when.Needs(block) &&
		!slices.ContainsFunc(printed, func(p printing) bool { return p.key.Parent != block }) {
		r.addMistake(Mistake{Kind: OtherGuard, Site: printed[0].site, Subject: block, Other: tested})
	}
	if len(printed) > 1 {
		return
	}
	key := printed[0].key
	_, isWithin := key.path.Below(tested.path)
	if key != tested && !isWithin && key.Name != "" && key.Name == tested.Name && !printed[0].when.Needs(key) {
		r.addMistake(Mistake{Kind: OtherGuard, Site: printed[0].site, Subject: key, Other: tested})
	}
}

// printing is an action that prints a key.
type printing struct {
	key  *Key
	site Site
	when *Condition
}

// checkLoopStart finds a loop whose text starts with a fixed field of the map around it, or glues a `---` to the line before.
func (r *reader) checkLoopStart(node *parse.BranchNode, subject value) {
	if len(node.List.Nodes) == 0 || len(subject) != 1 || !subject[0].isKey() {
		return
	}
	text, isText := node.List.Nodes[0].(*parse.TextNode)
	if !isText {
		return
	}
	first, rest, _ := bytes.Cut(bytes.TrimLeft(text.Text, "\r\n"), []byte("\n"))
	isList := bytes.HasPrefix(bytes.TrimLeft(rest, " "), []byte("- ")) && bytes.HasSuffix(bytes.TrimSpace(first), []byte(":"))
	if field := fieldOn(first); field != nil && isList && first[0] == ' ' && !bytes.HasPrefix(bytes.TrimSpace(first), []byte("-")) {
		r.mistake(FieldInLoop, node, string(field), subject[0].key)
	}
}

// endsMidLine reports whether the last thing that some nodes print is sure to leave its line open.
func (r *reader) endsMidLine(list *parse.ListNode, depth int) bool {
	if list == nil || len(list.Nodes) == 0 || depth > maxNesting {
		return false
	}
	switch last := list.Nodes[len(list.Nodes)-1].(type) {
	case *parse.TextNode:
		return !bytes.HasSuffix(bytes.TrimRight(last.Text, " "), []byte("\n"))
	case *parse.ActionNode:
		if included := r.defines[includedBy(last)]; included != nil && len(last.Pipe.Cmds) == 1 {
			return r.endsMidLine(included.root, depth+1)
		}
		return slices.Contains(functionsOf(last.Pipe), "toYaml") || last.Pipe.Decl == nil && !slices.Contains(functionsOf(last.Pipe), "include") && !slices.Contains(functionsOf(last.Pipe), "tpl")
	case *parse.IfNode:
		return r.endsMidLine(last.List, depth)
	case *parse.WithNode:
		return r.endsMidLine(last.List, depth)
	case *parse.RangeNode:
		return r.endsMidLine(last.List, depth)
	}
	return false
}

// firstText returns the text with which some nodes start to print, or nil if an action comes first.
func firstText(list *parse.ListNode) *parse.TextNode {
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.TextNode:
			return node
		case *parse.IfNode:
			return firstText(node.List)
		case *parse.ActionNode:
			if node.Pipe.Decl != nil {
				continue
			}
		}
		break
	}
	return nil
}

// checkGluedLoop finds a loop of documents in which each `---` lands on the last line of the document before it.
func (r *reader) checkGluedLoop(node *parse.BranchNode, subject value) {
	if text := firstText(node.List); text != nil && bytes.HasPrefix(text.Text, []byte("---")) && r.endsMidLine(node.List, 0) && len(subject) == 1 && subject[0].isKey() {
		r.mistake(Glued, text, "the `---` of each further document", subject[0].key)
	}
}

// ownEntry matches a label or an annotation with a prefix, at the start of a line.
var ownEntry = lazy.Regexp(`\n +([\w.-]+/[\w.-]+): `)

// checkFixedEntries finds a block that dumps the user's annotations or labels, and has some of the chart's own inside it.
func (r *reader) checkFixedEntries(node *parse.BranchNode, tested *Key) {
	var entry []int
	var text *parse.TextNode
	isDumped, opensField := false, false
	for _, inner := range node.List.Nodes {
		switch inner := inner.(type) {
		case *parse.ActionNode:
			isDumped = isDumped || slices.Contains(functionsOf(inner.Pipe), "toYaml")
		case *parse.TextNode:
			opensField = opensField || bytes.Contains(inner.Text, []byte(" annotations:")) || bytes.Contains(inner.Text, []byte(" labels:"))
			if bytes.Contains(inner.Text, []byte("kind:")) {
				return
			} else if entry == nil {
				entry, text = ownEntry().FindSubmatchIndex(inner.Text), inner
			}
		}
	}
	if entry != nil && isDumped && opensField && tested.Has(Dumped) {
		r.addMistake(Mistake{Kind: FixedEntry, Site: Site{r.template, text.Pos + parse.Pos(entry[2])}, Text: string(text.Text[entry[2]:entry[3]]), Subject: tested})
	}
}

var (
	startsObject = lazy.Regexp(`(?m)^kind: `)
	includedName = lazy.Regexp(`\b(?:include|template) "([^"]+)"`)
)

// checkSeparator finds a loop in a file that writes whole objects, and nothing that could part them.
func (r *reader) checkSeparator(node *parse.BranchNode, subject value) {
	if strings.HasPrefix(path.Base(r.template.Name), "_") || len(subject) != 1 || !subject[0].isKey() || strings.Contains(r.template.Text, "---") {
		return
	}
	text := node.List.String()
	if match := includedName().FindStringSubmatch(text); match != nil && r.defines[match[1]] != nil && !startsObject().MatchString(text) && !strings.Contains(text, "indent") {
		text = r.defines[match[1]].root.String()
	}
	if startsObject().MatchString(text) && !strings.Contains(text, "---") && !strings.HasPrefix(strings.TrimSpace(node.List.String()), "{{if") {
		r.mistake(NoSeparator, node, "", subject[0].key)
	}
}

// firstFieldOf returns the name of the field with which some nodes start to print, or "".
func firstFieldOf(list *parse.ListNode) string {
	text := firstText(list)
	if text == nil {
		return ""
	}
	first, _, _ := bytes.Cut(bytes.TrimSpace(text.Text), []byte("\n"))
	return string(fieldOn(first))
}

// objectHead matches the kind and the name of the object with which a text starts.
var objectHead = lazy.Regexp(`(?ms)^kind: (\w+)$.*?^  name: ([^\n]+)`)

// checkDeadEnd finds an `else` that has slipped from a switch between two forms of one object to the test around that
// switch. Setting the switch then gives neither form. inner are the branches within the node's first list.
func (r *reader) checkDeadEnd(node *parse.BranchNode, subject value, inner []Branch) {
	if node.NodeType != parse.NodeIf || node.ElseList == nil || len(node.List.Nodes) != 1 || len(inner) == 0 || len(subject) != 1 || !subject[0].isKey() {
		return
	}
	only, isIf := node.List.Nodes[0].(*parse.IfNode)
	if !isIf || only.ElseList != nil || functionsOf(only.Pipe)[0] != "not" || inner[0].Node != &only.BranchNode {
		return
	}
	one, other := objectHead().FindStringSubmatch(only.List.String()), objectHead().FindStringSubmatch(node.ElseList.String())
	if switched := inner[0].When.lastRefused(); switched != nil && one != nil && other != nil && one[1] != other[1] && one[2] == other[2] {
		r.addMistake(Mistake{Kind: DeadEnd, Site: r.site(only), Text: "the " + one[1] + " goes, and the " + other[1], Subject: switched, Other: subject[0].key})
	}
}
