package outline

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// MistakeKind says what is wrong with an action.
type MistakeKind string

// The kinds of Mistake.
const (
	// UndefinedHelper includes a name that nothing defines.
	UndefinedHelper MistakeKind = "undefined-helper"
	// WrongScope asks for .Values or its kin where the dot is a part of the values.
	WrongScope MistakeKind = "wrong-scope"
	// SwappedDefault gives `default` a key as the fallback for what is never empty.
	SwappedDefault MistakeKind = "swapped-default"
	// BareTest is an `if` on a key that reads nothing of it. That is wrong if the key is a map with a toggle in it.
	BareTest MistakeKind = "ignored-toggle"
	// LostAssignment declares a variable anew in a block, where nothing reads it, and so leaves the outer one as it was.
	LostAssignment MistakeKind = "lost-assignment"
	// NotAFunction gives arguments to a key, as `A and B` does.
	NotAFunction MistakeKind = "not-a-function"
	// MissingBraces is an expression that stands in the text of a manifest.
	MissingBraces MistakeKind = "missing-braces"
	// ConstantChecksum hashes the name of a file in place of its content.
	ConstantChecksum MistakeKind = "constant-checksum"
	// MapOrder prints the keys or the values of a map in the order that Go happens to give them.
	MapOrder MistakeKind = "map-order"
	// Indentation prints a key's lines at a depth that breaks the YAML. LevelMap does so only if the key is a map,
	// and AfterItem only if it is a list.
	Indentation MistakeKind = "indentation"
	LevelMap    MistakeKind = "level-map"
	AfterItem   MistakeKind = "after-item"
	// IncludedMap indents a define of labels or annotations too little.
	IncludedMap MistakeKind = "included-map"
	// Glued trims the line break before a field or a document.
	Glued MistakeKind = "glued"
	// VendorVersion reads the version of Kubernetes in a way that the suffix of a vendor defeats.
	VendorVersion MistakeKind = "vendor-version"
	// LateDefault gives `default` a text of YAML or JSON, which is never empty.
	LateDefault MistakeKind = "late-default"
	// Fallback prints a key only if Other is empty. That is wrong if Other has a default.
	Fallback MistakeKind = "fallback"
	// OtherGuard prints a key under the test of Other, its namesake in another map, which it does not print.
	OtherGuard MistakeKind = "other-guard"
	// AlwaysTrue tests a text that is never empty, such as a quoted one.
	AlwaysTrue MistakeKind = "always-true"
	// FieldInLoop writes a field once for each item of a list.
	FieldInLoop MistakeKind = "field-in-loop"
	// AsItIs prints a key without any function. That is wrong for a list or a map.
	AsItIs MistakeKind = "as-it-is"
	// MisspeltObject asks for an object of Helm's, or a field of one, that does not exist.
	MisspeltObject MistakeKind = "misspelt-object"
	// FixedEntry writes a label or an annotation of the chart's own only while the user gives further ones.
	FixedEntry MistakeKind = "fixed-entry"
	// WrongArguments calls a function with too few or too many arguments.
	WrongArguments MistakeKind = "wrong-arguments"
	// NoSeparator writes an object for each item of a list, with no `---` between them.
	NoSeparator MistakeKind = "no-separator"
	// EncodedTwice encodes a text that has been quoted or dumped already.
	EncodedTwice MistakeKind = "encoded-twice"
	// FalseText tests what may be the text "false".
	FalseText MistakeKind = "false-text"
	// DeadEnd is a switch that leaves a file with neither of its two forms of an object. Other is the test around it.
	DeadEnd MistakeKind = "dead-end"
	// Enclosed prints a key into its own field, inside a test of Other that is about another field.
	Enclosed MistakeKind = "enclosed"
)

// StopsRender reports whether such a mistake makes its line fail.
func (k MistakeKind) StopsRender() bool {
	return slices.Contains([]MistakeKind{UndefinedHelper, WrongScope, NotAFunction, WrongArguments, MisspeltObject}, k)
}

// Mistake is an action that is wrong whatever values a user gives.
type Mistake struct {
	Kind MistakeKind
	Site Site
	// Text is the helper's name, the expression or the key.
	Text string
	// Meant is what should stand in place of Text, if that is evident.
	Meant string
	// Target names the field, and the define if there is one, whose lines are at the wrong depth.
	Target string
	// Subject is the key that it is about, and Other a second one. Either may be nil.
	Subject, Other *Key
}

// Key returns the key that has no effect because of the mistake, or nil.
func (m Mistake) Key() model.Path {
	switch {
	case m.Subject == nil:
		return nil
	case m.Kind == BareTest:
		return m.Subject.path.With("enabled")
	}
	return m.Subject.path
}

func (r *reader) checkScope(node *parse.FieldNode) {
	isValues := func(o option) bool { return o.isKey() || o.constant != nil }
	if first := node.Ident[0]; (first == "Values" || builtInObjects[first]) && len(node.Ident) > 1 && len(r.dot) > 0 && r.hasChartsDot() &&
		!slices.ContainsFunc(r.dot, func(o option) bool { return !isValues(o) }) {
		r.mistake(WrongScope, node, node.String(), nil)
	} else if given := r.variables[0].value; first == "Values" && len(node.Ident) > 1 && len(given) == 1 && given[0].isKey() && slices.Equal(r.dot, given) &&
		r.when == always && r.caller.template != nil && !given[0].key.Has(Written) {
		// A helper that begins by asking for .Values has been handed the wrong dot.
		r.addMistake(Mistake{Kind: WrongScope, Site: r.caller, Text: node.String() + " in the helper"})
	}
}

func (r *reader) mistake(kind MistakeKind, node parse.Node, text string, key *Key) {
	r.addMistake(Mistake{Kind: kind, Site: r.site(node), Text: text, Subject: key})
}

func (r *reader) addMistake(found Mistake) {
	if r.when != never && !r.isNoted[found] {
		r.isNoted[found] = true
		r.Mistakes = append(r.Mistakes, found)
	}
}

// changesInPlace matches the declarations that are only there to keep a function's result from being printed.
var changesInPlace = lazy.Regexp(`\b(set|unset|(mustM|m)erge(Overwrite)?|required|fail) `)

// checkHidden notes, as a block ends, each of its variables that only hides one of the same name.
func (r *reader) checkHidden(declared int) {
	inner := r.variables[declared:]
	r.variables = r.variables[:declared]
	for _, v := range inner {
		if outer := r.variable(v.name); outer != nil && !v.isRead && v.declaration != nil && v.name != "$_" && !changesInPlace().MatchString(v.declaration.String()) {
			outer.hiddenAt = v.declaration
		}
	}
}

// readVariable returns a variable's value. To read one after it was hidden shows that it was meant to change.
func (r *reader) readVariable(known *variable) value {
	if known.isRead = true; known.hiddenAt != nil {
		r.mistake(LostAssignment, known.hiddenAt, known.name, nil)
	}
	return known.value
}

// bareExpression matches a field whose whole value is an expression with no braces, or with too few.
var bareExpression = lazy.Regexp(`(?m)^[ -]+[\w./-]+: +"?(?:\{ *)?((\$\w*)?\.[\w.]+)(?: *\}\}?)?"? *$`)

func (r *reader) checkBraces(node *parse.TextNode) {
	if !bytes.Contains(node.Text, []byte("$")) && !bytes.Contains(node.Text, []byte(".Values.")) && !bytes.Contains(node.Text, []byte(".Release.")) {
		return
	}
	for _, match := range bareExpression().FindAllSubmatchIndex(node.Text, -1) {
		expression := string(node.Text[match[2]:match[3]])
		name, rest, _ := strings.Cut(expression, ".")
		if len(name) > 1 && r.variable(name) != nil || len(name) <= 1 && (strings.HasPrefix(rest, "Values.") || strings.HasPrefix(rest, "Release.")) {
			r.addMistake(Mistake{Kind: MissingBraces, Site: Site{r.template, node.Pos + parse.Pos(match[2])}, Text: expression})
		}
	}
}

var quotedKey = lazy.Regexp(`^\$?\.Values(\.\w+)+$`)

// checkQuotedKey finds a key that stands in quotes where a function chooses between values.
func (r *reader) checkQuotedKey(node parse.Node, arguments []value) {
	for _, argument := range arguments {
		if text, _ := argument.text(); strings.Contains(text, ".Values.") && quotedKey().MatchString(text) {
			r.mistake(MissingBraces, node, text, nil)
		}
	}
}

// functionsOf names the function of each command of a pipeline, and has "" for a command that calls none.
func functionsOf(pipe *parse.PipeNode) []string {
	names := make([]string, len(pipe.Cmds))
	for i, command := range pipe.Cmds {
		if function, isCall := command.Args[0].(*parse.IdentifierNode); isCall {
			names[i] = function.Ident
		}
	}
	return names
}

func (r *reader) checkChecksum(pipe *parse.PipeNode) {
	if len(pipe.Cmds) < 2 || !strings.HasSuffix(functionsOf(pipe)[len(pipe.Cmds)-1], "sum") {
		return
	}
	// .Files has no templates, and gives an empty text for one.
	if text := pipe.String(); strings.Contains(text, ".Template.BasePath") && !strings.Contains(text, "include") || strings.Contains(text, `.Files.Get "templates/`) {
		r.mistake(ConstantChecksum, pipe, pipe.Cmds[0].String(), nil)
	}
}

// checkEncodedTwice finds quotes that end up inside base64, and YAML that is dumped as one text.
func (r *reader) checkEncodedTwice(pipe *parse.PipeNode) {
	if len(pipe.Cmds) < 2 {
		return
	}
	names := functionsOf(pipe)
	for i := 1; i < len(names); i++ {
		if before := names[i-1]; names[i] == "b64enc" && (before == "quote" || before == "squote") {
			r.mistake(EncodedTwice, pipe, "`"+before+"` comes before `b64enc`, so the quotes become a part of the value", nil)
		} else if names[i] == "toYaml" && before == "toYaml" {
			r.mistake(EncodedTwice, pipe, "the value goes through `toYaml` twice, so it becomes one text", nil)
		}
	}
}

// startsItem matches the text of a loop that adds an item to a list, or a document to a file.
var startsItem = lazy.Regexp(`\n *(- |---)`)

func (v value) isUnordered() bool {
	return slices.ContainsFunc(v, func(o option) bool { return o.isUnordered })
}

// unordered marks a list as made of a map's keys or values.
func (v value) unordered() value {
	v[0].isUnordered = true
	return v
}

// checkVendorVersion finds the tests of the cluster's version that go wrong for v1.30.2-eks-1, whose minor is "30+".
func (r *reader) checkVendorVersion(node *parse.IdentifierNode, arguments []value) {
	if len(arguments) == 0 || len(arguments[len(arguments)-1]) != 1 {
		return
	}
	subject := arguments[len(arguments)-1][0]
	constraint, isConstant := arguments[0].text()
	switch part, _ := strings.CutPrefix(subject.builtIn, ".Capabilities.KubeVersion."); {
	case subject.isReshaped:
	case part == "Minor" && slices.Contains([]string{"atoi", "int", "int64"}, node.Ident):
		r.mistake(VendorVersion, node, "`"+node.Ident+"` makes 0 of a minor version such as 30+", nil)
	case (part == "Version" || part == "GitVersion") && node.Ident == "semverCompare" && isConstant && strings.HasPrefix(constraint, ">") && !strings.Contains(constraint, "-"):
		r.mistake(VendorVersion, node, fmt.Sprintf("%q does not hold for a version such as v1.30.2-eks-1", constraint), nil)
	}
}

// checkDefault finds the calls of `default` or `coalesce` in which a key may never get its turn.
func (r *reader) checkDefault(node parse.Node, first, fallback value) {
	switch {
	case len(first) == 1 && first[0].isEncoded && len(fallback) == 1 && fallback[0].isKey():
		r.mistake(LateDefault, node, "", fallback[0].key)
	case len(first) == 1 && first[0].isKey() && len(fallback) == 1 && fallback[0].isKey():
		r.addMistake(Mistake{Kind: Fallback, Site: r.site(node), Subject: fallback[0].key, Other: first[0].key})
	}
}
