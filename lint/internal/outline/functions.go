package outline

import (
	"fmt"
	"slices"
	"strings"
	"text/template/parse"
	"unicode"
)

// usesOf says how the functions that give back a form of their last argument use it.
var usesOf = func() map[string]Use {
	uses := map[string]Use{}
	for use, names := range map[Use]string{
		Dumped:   "toYaml toYamlPretty mustToYaml toJson mustToJson toPrettyJson mustToPrettyJson toRawJson mustToRawJson toToml",
		Printed:  "quote squote toString",
		AsNumber: "int int64 float64",
		AsList:   "join sortAlpha toStrings",
		AsText: "indent nindent trim trimAll trimPrefix trimSuffix trunc lower upper title replace b64enc nospace " +
			"split splitList regexReplaceAll sha256sum",
	} {
		for name := range strings.FieldsSeq(names) {
			uses[name] = use
		}
	}
	return uses
}()

// function returns what a call may give, and records how it uses its arguments.
func (r *reader) function(node *parse.IdentifierNode, arguments []value) value {
	r.checkVendorVersion(node, arguments)
	r.checkArguments(node, len(arguments))
	for _, read := range []func(*parse.IdentifierNode, []value) (value, bool){r.engineFunction, r.choice, r.comparison, r.container} {
		if result, known := read(node, arguments); known {
			return result
		}
	}
	if use, known := usesOf[node.Ident]; known && len(arguments) > 0 {
		if node.Ident == "join" && arguments[len(arguments)-1].isUnordered() {
			r.mistake(MapOrder, node, "join", nil)
		}
		return r.transform(node.Ident, use, arguments)
	}
	if text, isConstant := printedConstants(node.Ident, arguments); isConstant {
		return constant(text)
	}
	if node.Ident == "printf" || node.Ident == "print" {
		useAll(arguments, Whole|Printed)
		return truthValue(always)
	}
	useAll(arguments, Whole)
	return anything()
}

func (r *reader) transform(name string, use Use, arguments []value) value {
	subject := arguments[len(arguments)-1]
	if r.hashing && len(subject) == 1 && subject[0].key != nil && subject[0].key.Parent == nil {
		r.HashesValues = true
		return anything()
	}
	subject.use(use | Whole)
	useAll(arguments[:len(arguments)-1], Whole)
	if strings.HasSuffix(name, "indent") && len(arguments[0]) == 1 {
		width, _ := arguments[0][0].constant.(int64)
		r.indent = int(width)
		for _, o := range subject {
			if o.key != nil && !o.included {
				o.key.Uses |= AsBlock
			}
		}
	}
	result := subject.asText()
	for i, o := range result {
		if o.constant != nil && name != "trim" && name != "toString" {
			result[i] = option{when: o.when, truth: value{{when: always, constant: o.constant}}.truth()}
		}
		result[i].isEncoded, result[i].isReshaped = use == Dumped, use == AsText
	}
	return result
}

// printedConstants works out a print or a printf of constants, which often builds the name of a define or a key.
func printedConstants(name string, arguments []value) (string, bool) {
	if name != "print" && name != "printf" {
		return "", false
	}
	constants := make([]any, len(arguments))
	for i, argument := range arguments {
		if len(argument) != 1 || argument[0].constant == nil {
			return "", false
		}
		constants[i] = argument[0].constant
	}
	if name != "printf" || len(arguments) == 0 {
		return fmt.Sprint(constants...), name == "print"
	}
	format, isText := arguments[0].text()
	return fmt.Sprintf(format, constants[1:]...), isText
}

func (r *reader) engineFunction(node *parse.IdentifierNode, a []value) (value, bool) {
	switch name := node.Ident; {
	case name == "include" && len(a) == 2:
		indent := r.indent
		defer func() { r.indent = indent }()
		return r.include(node, a[0], a[1]), true
	case name == "tpl" && len(a) == 2:
		a[0].use(Whole | AsText)
		r.handOver(a[1], 0)
		return a[0].asText(), true
	case name == "required" && len(a) == 2:
		isMissing := not(a[1].holds(func(o option) *Condition {
			if o.key == nil {
				return value{o}.truth()
			}
			return and(&Condition{Test: Exists, Key: o.key}, not(&Condition{Test: Equals, Key: o.key, Value: ""}))
		}))
		a[1].use(Required)
		r.Refusals = append(r.Refusals, Refusal{r.site(node), and(r.reached(), isMissing)})
		return a[1], true
	case name == "fail":
		r.Refusals = append(r.Refusals, Refusal{r.site(node), r.reached()})
		return nil, true
	}
	return nil, false
}

// choice reads the functions that test their arguments for being empty.
func (r *reader) choice(node *parse.IdentifierNode, a []value) (value, bool) {
	switch name := node.Ident; {
	case (name == "not" || name == "empty") && len(a) == 1:
		a[0].use(Tested)
		return truthValue(not(a[0].truth())), true
	case name == "ternary" && len(a) == 3:
		r.checkQuotedKey(node, a)
		a[2].use(Tested)
		holds := a[2].truth()
		return union(a[0].under(holds), a[1].under(not(holds))), true
	case name == "default" && len(a) == 2:
		if len(a[0]) == 1 && a[0][0].isKey() && a[1].isNeverEmpty() && r.hasChartsDot() {
			r.mistake(SwappedDefault, node, a[0][0].key.Path().Key(), a[0][0].key)
		}
		r.checkQuotedKey(node, a)
		r.checkDefault(node, a[1], a[0])
		return firstSet(a[1], a[0]), true
	case name == "coalesce" && len(a) > 0:
		r.checkDefault(node, a[0], union(a[1:]...))
		return firstSet(a...), true
	}
	return nil, false
}

func (v value) isNeverEmpty() bool {
	return len(v) > 0 && !slices.ContainsFunc(v, func(o option) bool { return o.isKey() || o.constant == true }) && v.truth() == always
}

func firstSet(candidates ...value) value {
	var results []value
	open := always
	for i, candidate := range candidates {
		holds := always
		if i < len(candidates)-1 {
			candidate.use(Tested)
			holds = candidate.truth()
		}
		results, open = append(results, candidate.under(and(open, holds))), and(open, not(holds))
	}
	return union(results...)
}

func (r *reader) comparison(node *parse.IdentifierNode, a []value) (value, bool) {
	if len(a) < 2 {
		return nil, false
	}
	switch node.Ident {
	case "eq":
		return truthValue(equals(a[0], a[1:]...)), true
	case "ne":
		return truthValue(not(equals(a[0], a[1]))), true
	case "has", "mustHas":
		a[1].use(AsList | Whole)
		return truthValue(equals(a[0], a[1].items(0))), true
	case "contains":
		union(a...).use(AsText)
		// For a word, being that word is the simplest way to contain it.
		if part, _ := a[0].text(); strings.IndexFunc(part, unicode.IsLetter) != 0 {
			return anything(), true
		}
		return truthValue(equals(a[1], a[0])), true
	case "gt":
		return truthValue(exceeds(a[0], a[1])), true
	case "lt":
		return truthValue(exceeds(a[1], a[0])), true
	case "le":
		return truthValue(not(exceeds(a[0], a[1]))), true
	case "ge":
		return truthValue(not(exceeds(a[1], a[0]))), true
	case "kindIs", "typeIs":
		a[1].use(Inspected)
		kind, isText := a[0].text()
		return truthValue(a[1].holds(func(o option) *Condition {
			if !isText || !o.isKey() {
				return unknown
			}
			return &Condition{Test: IsKind, Key: o.key, Value: kind}
		})), true
	case "hasKey":
		entry := a[0].index(a[1])
		r.note(entry, node)
		entry.use(Inspected)
		return truthValue(entry.holds(func(o option) *Condition {
			if !o.isKey() || o.key.IsItem() {
				return unknown
			}
			return &Condition{Test: Exists, Key: o.key}
		})), true
	}
	return nil, false
}

func equals(left value, others ...value) *Condition {
	if right := union(others...); len(left) == 0 || len(right) == 0 {
		// One side is nil.
		compared := union(left, right)
		compared.use(Inspected)
		return not(compared.holds(func(o option) *Condition {
			if !o.isKey() {
				return unknown
			}
			return &Condition{Test: Exists, Key: o.key}
		}))
	}
	return left.holds(func(a option) *Condition {
		return union(others...).holds(func(b option) *Condition {
			a, b := a, b
			if a.constant != nil {
				a, b = b, a
			}
			switch {
			case b.constant == nil:
				return unknown
			case a.constant != nil:
				return conditionOf(a.constant == b.constant)
			case a.key == nil && a.truth != nil && (b.constant == "true" || b.constant == true):
				return a.truth
			case a.key == nil || a.truth != nil:
				return unknown
			}
			if !slices.Contains(a.key.Compared, b.constant) {
				a.key.Compared = append(a.key.Compared, b.constant)
			}
			return &Condition{Test: Equals, Key: a.key, Value: b.constant}
		})
	})
}

// exceeds compares a key or its length with a number.
func exceeds(larger, smaller value) *Condition {
	if len(larger) != 1 || len(smaller) != 1 {
		return unknown
	}
	a, b := larger[0], smaller[0]
	if limit, isNumber := a.constant.(int64); isNumber && b.constant == nil {
		return not(exceeds(smaller, constant(limit-1)))
	}
	limit, isNumber := b.constant.(int64)
	switch {
	case isNumber && a.truth != nil && limit == 0:
		return a.truth
	case isNumber && a.key != nil && a.truth == nil:
		a.key.Uses |= AsNumber
		return &Condition{Test: Exceeds, Key: a.key, Value: limit}
	}
	return unknown
}

// hasChartsDot is false in a define that takes arguments, which other callers may well leave empty.
func (r *reader) hasChartsDot() bool {
	dot := r.variables[0].value
	return len(dot) == 1 && dot[0].context != nil
}
