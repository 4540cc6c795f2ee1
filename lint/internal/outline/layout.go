package outline

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"
	"unicode"

	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// This file holds the mistakes that show in how a template's text is indented.

// depthOf returns the column of a line's field, which is past any dash.
func depthOf(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " -")) }

func lastLine(text []byte) []byte { return text[bytes.LastIndexByte(text, '\n')+1:] }

// dumpOf reports whether a pipeline only prints something as YAML, and returns how it indents that.
func dumpOf(pipe *parse.PipeNode) (indenter string, width int, isDump bool) {
	names := functionsOf(pipe)
	if last := pipe.Cmds[len(names)-1]; strings.HasSuffix(names[len(names)-1], "indent") && len(last.Args) == 2 {
		number, isNumber := last.Args[1].(*parse.NumberNode)
		if !isNumber {
			return "", 0, false
		}
		indenter, width, names = names[len(names)-1], int(number.Int64), names[:len(names)-1]
	}
	joined := strings.TrimSpace(strings.Join(names, " "))
	return indenter, width, joined == "toYaml" || joined == "tpl" && strings.Contains(pipe.String(), "toYaml") && !strings.Contains(pipe.String(), "indent "+strconv.Itoa(width)+")") && indenter != ""
}

// checkIndentation finds a key that is printed as YAML so that its lines do not line up, or leave their field.
func (r *reader) checkIndentation(node *parse.ActionNode, printed value) {
	start := bytes.LastIndexByte(r.before, '\n')
	if start < 0 || len(printed) != 1 || printed[0].key == nil {
		return
	}
	indenter, width, isDump := dumpOf(node.Pipe)
	if !isDump {
		return
	}
	lead, above := r.before[start+1:], bytes.TrimRight(r.before, " \r\n")
	line := lastLine(above)
	isOpen := fieldOn(line) != nil && bytes.HasSuffix(line, []byte(":")) && len(line) < len(above)
	report := func(kind MistakeKind, format string, arguments ...any) {
		r.addMistake(Mistake{Kind: kind, Site: r.site(node), Text: fmt.Sprintf(format, arguments...), Subject: printed[0].key, Target: string(fieldOn(line))})
	}
	switch {
	case bytes.Contains(lead, []byte("#")):
	case indenter == "" && len(lead) > 0:
		report(Indentation, "only its first line is indented, since `nindent` is missing")
	case indenter == "indent" && len(lead) > 0:
		report(Indentation, "its first line starts behind what stands before the action, since `indent` adds no line break")
	case isOpen && indenter != "" && width < depthOf(line):
		report(Indentation, "its lines are indented by %d, which is less than the %d of their field %s", width, depthOf(line), fieldOn(line))
	case indenter != "" && isScalarItem(line) && len(line) < len(above) && width > depthOf(line)-2:
		report(AfterItem, "its items are indented by %d, and those before it by %d", width, depthOf(line)-2)
	case isOpen && indenter != "" && width == depthOf(line):
		report(LevelMap, "its keys are indented by %d, which puts them beside their field %s", width, fieldOn(line))
	}
}

// checkIncludedMap finds a define of labels or annotations that is indented no deeper than its field.
func (r *reader) checkIncludedMap(node *parse.ActionNode) {
	above := bytes.TrimRight(r.before, " \r\n")
	line := lastLine(above)
	field, names := string(fieldOn(line)), functionsOf(node.Pipe)
	if !slices.Equal(names, []string{"include", "nindent"}) || r.indent > depthOf(line) || r.indent < 0 || !bytes.HasSuffix(line, []byte(":")) ||
		field != "labels" && field != "annotations" && field != "matchLabels" {
		return
	}
	if name := includedBy(node); r.startsWithWord(name) {
		text := fmt.Sprintf("the entries of %q are indented by %d, which puts them outside their field %s", name, r.indent, field)
		r.addMistake(Mistake{Kind: IncludedMap, Site: r.site(node), Text: text, Target: name + " " + field})
	}
}

// includedBy returns the name of the define that an action starts by including, or "".
func includedBy(node *parse.ActionNode) string {
	if first := node.Pipe.Cmds[0].Args; len(first) > 1 && functionsOf(node.Pipe)[0] == "include" {
		if name, isText := first[1].(*parse.StringNode); isText {
			return name.Text
		}
	}
	return ""
}

// startsWithWord reports whether a define's text starts with neither a line break nor a space.
func (r *reader) startsWithWord(name string) bool {
	if r.defines[name] == nil {
		return false
	}
	text := firstText(r.defines[name].root)
	return text != nil && len(text.Text) > 0 && !unicode.IsSpace(rune(text.Text[0]))
}

var opensBlock = lazy.Regexp(`: [|>][+-]?$`)

// checkGluedBlock finds a define that is printed right behind the `|` that opens a block of text.
func (r *reader) checkGluedBlock(node parse.Node, name string) {
	if opensBlock().Match(r.before[max(len(r.before)-len(": |-"), 0):]) && r.startsWithWord(name) {
		r.mistake(Glued, node, fmt.Sprintf("the text of %q", name), nil)
	}
}

// isScalarItem reports whether a line is an item of a list that holds one text and nothing below it.
func isScalarItem(line []byte) bool {
	text, isItem := bytes.CutPrefix(bytes.TrimSpace(line), []byte("- "))
	return isItem && len(text) > 0 && fieldOn(line) == nil && !bytes.ContainsAny(text[:1], "|>") && !bytes.HasSuffix(text, []byte(":"))
}

// checkAsItIs finds a key that is printed into a field without any function.
func (r *reader) checkAsItIs(node *parse.ActionNode, printed value) {
	line := lastLine(r.before)
	if len(node.Pipe.Cmds) == 1 && functionsOf(node.Pipe)[0] == "" && len(printed) == 1 && printed[0].isKey() && fieldOn(line) != nil && bytes.HasSuffix(line, []byte(": ")) {
		r.mistake(AsItIs, node, "", printed[0].key)
	}
}

// property matches the start of a line in a file of properties.
var property = lazy.Regexp(`^ *([\w.-]+) ?=`)

// nameOn returns the field or the property with which a line starts, or nil.
func nameOn(line []byte) []byte {
	if field := fieldOn(line); field != nil || bytes.IndexByte(line, '=') < 0 {
		return field
	} else if match := property().FindSubmatch(line); match != nil {
		return match[1]
	}
	return nil
}

// checkGluedText finds a field whose line break has been trimmed, while the line before it has not ended.
func (r *reader) checkGluedText(node *parse.TextNode) {
	first, _, _ := bytes.Cut(node.Text, []byte("\n"))
	source := r.template.Text[:min(int(node.Pos), len(r.template.Text))]
	wasOnOwnLine := strings.HasSuffix(strings.TrimRight(source, " "), "\n")
	if r.isMidLine && wasOnOwnLine && len(first) > 0 && first[0] != ' ' && nameOn(first) != nil {
		r.mistake(Glued, node, string(nameOn(first)), nil)
	}
	if last := lastLine(node.Text); bytes.HasPrefix(bytes.TrimSpace(last), []byte("# ")) && !bytes.HasSuffix(last, []byte(" ")) {
		r.isMidLine = true // A comment would swallow the next line.
		return
	}
	// What ends with a space, a dash or a bracket waits for more.
	r.isMidLine = len(node.Text) > 0 && !bytes.ContainsAny(node.Text[len(node.Text)-1:], " \t\r\n-{[,\"'") && bytes.Contains(node.Text, []byte(": "))
}

var trimsAfterColon = lazy.Regexp(`^[ -]*[\w-]+: +\{\{-`)

// checkGluedAction finds a document that is printed on the line of its `---`.
func (r *reader) checkGluedAction(node *parse.ActionNode, printed value) {
	names := functionsOf(node.Pipe)
	if last := names[len(names)-1]; bytes.HasSuffix(r.before, []byte("\n---")) && (last == "tpl" || last == "toYaml") {
		r.mistake(Glued, node, "the document", nil)
	}
	line := lastLine(r.before)
	// `key: {{- .Values.size }}` loses the space that makes it a field.
	if fieldOn(line) != nil && bytes.HasSuffix(line, []byte(":")) && len(names) == 1 && names[0] == "" && len(printed) == 1 && printed[0].isKey() && trimsAfterColon().MatchString(r.site(node).Line()) {
		r.mistake(Glued, node, "the value of "+string(fieldOn(line))+", with no space,", nil)
	}
	r.isMidLine = nameOn(line) != nil && len(printed) > 0 && !slices.ContainsFunc(printed, func(o option) bool { return o.key == nil || o.included }) && r.indent < 0
}

// guard is an `if` on one key that is being read.
type guard struct {
	key *Key
	// field is the first one in its text, and depth the column of that.
	field string
	depth int
}

// noteGuardedText gives each guard that has had no text its first field.
func (r *reader) noteGuardedText(text []byte) {
	for i := len(r.guards) - 1; i >= 0 && r.guards[i].depth < 0 && len(bytes.TrimSpace(text)) > 0; i-- {
		first, _, _ := bytes.Cut(text[bytes.LastIndexByte(text[:len(text)-len(bytes.TrimLeft(text, " \r\n"))], '\n')+1:], []byte("\n"))
		r.guards[i].field, r.guards[i].depth = string(fieldOn(first)), depthOf(first)
	}
}

// checkEnclosed finds a key that goes into the field of its name only while another field is written: its `end` has
// come too late.
func (r *reader) checkEnclosed(node parse.Node, key *Key, field string) {
	if field != key.Name || len(r.guards) == 0 {
		return
	}
	depth := -1
	for line := range r.linesBackward {
		if string(fieldOn(line)) == field {
			depth = depthOf(line)
			break
		}
	}
	for _, g := range r.guards {
		_, isWithin := key.path.Below(g.key.path)
		_, isOfFeature := key.path.Below(g.key.path[:max(len(g.key.path)-1, 0)])
		isBeside := depth == g.depth && g.field == g.key.Name && g.key.Parent == key.Parent
		if g.field != "" && depth > 0 && !isWithin && (isBeside || depth < g.depth && !isOfFeature) {
			r.addMistake(Mistake{Kind: Enclosed, Site: r.site(node), Subject: key, Other: g.key})
		}
	}
}
