package policy

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

// deriver reads a trigger out of a rule. It passes over each expression that it does not understand, which only makes
// the trigger hold more often.
type deriver struct {
	module *ast.Module
	// variables counts those of the trigger.
	variables *variable
	// names holds what is known of each variable of the definition that is being read.
	names map[ast.Var]meaning
}

// meaning is what is known of a term. Each field may be unset.
type meaning struct {
	// at is the part of the input that it is.
	at *place
	// keysOf is the object whose keys it lists.
	keysOf *place
	// items has the items of a collection, or some of them.
	items *place
	// ifNotEmpty holds if a collection has an item.
	ifNotEmpty trigger
	// texts is a list of constant texts, of which it is one.
	texts *ast.Array
	// containerAt is the container of an item of `pod.containers`, which has that under "body".
	containerAt *place
}

func (p *place) with(steps ...ast.Value) *place {
	if p == nil {
		return nil
	}
	longer := &place{p.From, slices.Clone(p.Path)}
	for _, step := range steps {
		longer.Path = append(longer.Path, literal{ast.NewTerm(step)})
	}
	return longer
}

// single returns the place if it has just one value, and else nil.
func (p *place) single() *place {
	if p == nil || slices.ContainsFunc(p.Path, func(step literal) bool {
		name, isText := step.Value.(ast.String)
		return !isText || name == anyItem || name == podPart
	}) {
		return nil
	}
	return p
}

func allOf(needs ...trigger) trigger {
	needs = slices.DeleteFunc(needs, func(need trigger) bool { return need.At == nil && need.All == nil && need.Any == nil })
	if len(needs) == 0 {
		return trigger{}
	}
	return trigger{All: needs}
}

// anyOf returns what one of the definitions of a name needs, given some arguments.
func (d deriver) anyOf(name string, arguments []*ast.Term) trigger {
	var choices []trigger
	for _, first := range d.module.Rules {
		if first.Head.Ref().String() != name {
			continue
		}
		for rule := first; rule != nil; rule = rule.Else {
			inner := d.atTop()
			for i, parameter := range first.Head.Args {
				if variable, isVar := parameter.Value.(ast.Var); isVar && i < len(arguments) {
					inner.names[variable] = d.meaningOf(arguments[i])
				}
			}
			all := allOf(slices.Concat(inner.needsOf(rule.Body), inner.needsOfValue(rule.Head.Key), inner.needsOfValue(rule.Head.Value))...)
			if all.All == nil || rule.Default {
				return trigger{}
			}
			choices = append(choices, all)
		}
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return trigger{Any: choices}
}

// atTop returns a deriver for another definition, and nested one for a body within this one.
func (d deriver) atTop() deriver {
	return deriver{d.module, d.variables, map[ast.Var]meaning{"input": {at: &place{}}}}
}

func (d deriver) nested() deriver { return deriver{d.module, d.variables, maps.Clone(d.names)} }

func (d deriver) needsOf(body ast.Body) (needs []trigger) {
	for _, expression := range body {
		needs = append(needs, d.needOf(expression))
	}
	return needs
}

// needsOfValue lists what a term needs in order to have a value. A comprehension always has one.
func (d deriver) needsOfValue(term *ast.Term) (needs []trigger) {
	if term == nil {
		return nil
	}
	switch value := term.Value.(type) {
	case ast.Call:
		needs = append(needs, d.anyOf(value[0].String(), value[1:]))
		for _, argument := range value[1:] {
			needs = append(needs, d.needsOfValue(argument)...)
		}
	case ast.Ref:
		if len(value) > 1 {
			needs = append(needs, d.meaningOf(value[0]).ifNotEmpty)
		}
	case *ast.Array:
		value.Foreach(func(item *ast.Term) { needs = append(needs, d.needsOfValue(item)...) })
	case ast.Object:
		value.Foreach(func(_, item *ast.Term) { needs = append(needs, d.needsOfValue(item)...) })
	}
	return needs
}

// meaningOf takes any item for a key that is no text, so the place of a term may have more values than the term.
func (d deriver) meaningOf(term *ast.Term) meaning {
	switch value := term.Value.(type) {
	case ast.Var:
		if known, isLocal := d.names[value]; isLocal {
			return known
		}
		if rule := d.valueOfRule(term); rule != nil {
			return d.atTop().meaningOf(rule)
		}
	case ast.Call:
		switch value[0].String() {
		case "pod.template":
			return meaning{at: d.meaningOf(value[1]).at.with(ast.String("body"), podPart)}
		case ast.ObjectKeys.Name:
			return meaning{keysOf: d.meaningOf(value[1]).at}
		}
	case ast.Ref:
		return d.meaningOfRef(value)
	case *ast.ArrayComprehension:
		return meaning{items: d.nested().itemsOf(value.Term, value.Body), ifNotEmpty: allOf(d.nested().needsOf(value.Body)...)}
	case *ast.SetComprehension:
		return meaning{items: d.nested().itemsOf(value.Term, value.Body), ifNotEmpty: allOf(d.nested().needsOf(value.Body)...)}
	}
	return meaning{}
}

func (d deriver) meaningOfRef(ref ast.Ref) meaning {
	found := d.meaningOf(ref[0])
	for _, step := range ref[1:] {
		switch name, isText := step.Value.(ast.String); {
		case found.containerAt != nil && name == "body":
			found = meaning{at: found.containerAt}
		case name == anyItem || name == podPart:
			return meaning{}
		case isText:
			found = meaning{at: found.at.with(name)}
		case d.meaningOf(step).texts != nil:
			found = meaning{at: found.at.with(d.meaningOf(step).texts)}
		default:
			found = meaning{at: found.at.with(anyItem)}
		}
	}
	return found
}

// valueOfRule returns the value of the rule that a term names, if that has only one definition, and no condition.
func (d deriver) valueOfRule(term *ast.Term) *ast.Term {
	name, _ := term.Value.(ast.Var)
	rules := slices.DeleteFunc(slices.Clone(d.module.Rules), func(rule *ast.Rule) bool { return rule.Head.Ref()[0].Value != name })
	if _, isLocal := d.names[name]; isLocal || len(rules) != 1 || len(rules[0].Head.Ref()) > 1 || rules[0].Else != nil || rules[0].Body.String() != "true" {
		return nil
	}
	return rules[0].Head.Value
}

// itemsOf returns the place of all that a comprehension gives. It understands only loops, each within the item of the last.
func (d deriver) itemsOf(term *ast.Term, body ast.Body) *place {
	var items *place
	// within returns a part of the last loop's item, which stands as the input here.
	within := func(term *ast.Term) *place {
		part := d.meaningOf(term).at.single()
		if part == nil || items == nil {
			return part
		}
		return &place{items.From, slices.Concat(items.Path, part.Path)}
	}
	for _, expression := range body {
		_, item, collection := loopOf(expression)
		if collection == nil || within(collection) == nil {
			return nil
		}
		items = within(collection).with(anyItem)
		name, _ := item.Value.(ast.Var)
		d = deriver{&ast.Module{}, d.variables, map[ast.Var]meaning{name: {at: &place{}}}}
	}
	return within(term)
}

// loopOf returns the parts of `some key, item in collection`. key may be nil, and all are for another expression.
func loopOf(expression *ast.Expr) (key, item, collection *ast.Term) {
	declaration, isSome := expression.Terms.(*ast.SomeDecl)
	if !isSome || len(expression.With) > 0 {
		return nil, nil, nil
	}
	switch call, _ := declaration.Symbols[0].Value.(ast.Call); len(call) {
	case 3:
		return nil, call[1], call[2]
	case 4:
		return call[1], call[2], call[3]
	}
	return nil, nil, nil
}

// declare gives a meaning to a term that is a variable, and hides what the variables of a pattern have meant before.
func (d deriver) declare(term *ast.Term, known meaning) {
	if term == nil {
		return
	}
	for name := range term.Vars() {
		d.names[name] = meaning{}
	}
	if name, isVar := term.Value.(ast.Var); isVar {
		d.names[name] = known
	}
}

// some returns the need for a value at a place, and the place of that value.
func (d deriver) some(at *place) (trigger, *place) {
	if at == nil {
		return trigger{}, nil
	}
	*d.variables++
	return trigger{At: at, Some: *d.variables}, &place{From: *d.variables}
}

func (d deriver) needOfLoop(key, item, collection *ast.Term) (need trigger) {
	var known meaning
	if call, isCall := collection.Value.(ast.Call); isCall && call[0].String() == "pod.containers" {
		need, known.containerAt = d.some(d.meaningOf(call[1]).at.with(ast.String("body"), podPart, ast.String("spec"), anyItem, anyItem))
	} else if looped := d.meaningOf(collection); looped.at != nil {
		need, known.at = d.some(looped.at.with(anyItem))
	} else {
		need, known.texts = looped.ifNotEmpty, textsOf(collection)
	}
	d.declare(key, meaning{})
	d.declare(item, known)
	return need
}

// textsOf returns a term that is a list of texts, and nil for any other.
func textsOf(term *ast.Term) *ast.Array {
	list, isList := term.Value.(*ast.Array)
	if !isList || list.Until(func(item *ast.Term) bool { return ast.ValueName(item.Value) != "string" }) {
		return nil
	}
	return list
}

func (d deriver) needOf(expression *ast.Expr) trigger {
	if key, item, collection := loopOf(expression); collection != nil {
		return d.needOfLoop(key, item, collection)
	}
	if len(expression.With) > 0 {
		return trigger{}
	}
	switch terms := expression.Terms.(type) {
	case *ast.Term:
		return d.test(terms, trigger{Test: testTrue, Negated: expression.Negated})
	case *ast.Every:
		inner, at := d.nested(), d.meaningOf(terms.Domain).at.single()
		loop := inner.needOfLoop(terms.Key, terms.Value, terms.Domain)
		if all := allOf(inner.needsOf(terms.Body)...).All; at != nil && all != nil {
			return trigger{At: loop.At, Every: loop.Some, All: all}
		}
	case []*ast.Term:
		return d.needOfCall(terms[0].String(), terms[1:], expression.Negated)
	}
	return trigger{}
}

// test returns a test of a term, unless nothing can be said of that.
func (d deriver) test(term *ast.Term, t trigger) trigger {
	t.At = d.meaningOf(term).at
	if call, isCall := term.Value.(ast.Call); isCall && call[0].String() == ast.ObjectGet.Name && t.Negated {
		// A negated test holds for a missing key, whatever takes its place.
		t.At = d.meaningOfRef(ast.Ref{call[1], call[2]}).at
	}
	if t.At == nil || t.Negated && t.At.single() == nil {
		return trigger{}
	}
	return t
}

func (d deriver) needOfCall(name string, arguments []*ast.Term, negated bool) trigger {
	switch {
	case name == ast.Member.Name:
		return d.needOfMember(arguments[0], arguments[1], negated)
	case comparisons[name] != nil:
		return d.needOfComparison(name, arguments[0], arguments[1], negated)
	case name == ast.IsString.Name:
		return d.test(arguments[0], trigger{Test: name, Negated: negated})
	case name == ast.Contains.Name && ast.IsScalar(arguments[1].Value):
		return d.test(arguments[0], trigger{Test: name, Values: []literal{{arguments[1]}}, Negated: negated})
	case name == ast.RegexMatch.Name && ast.IsScalar(arguments[0].Value):
		return d.test(arguments[1], trigger{Test: name, Values: []literal{{arguments[0]}}, Negated: negated})
	case negated:
		return trigger{}
	case name == ast.Assign.Name:
		known, need := d.meaningOf(arguments[1]), allOf(d.needsOfValue(arguments[1])...)
		if known.at != nil {
			need, known.at = d.some(known.at)
		}
		d.declare(arguments[0], known)
		return need
	}
	return d.anyOf(name, arguments)
}

func (d deriver) needOfMember(item, collection *ast.Term, negated bool) trigger {
	t := trigger{Test: ast.Equal.Name, Negated: negated}
	known := d.meaningOf(collection)
	if choices, isSet := cmp.Or(d.valueOfRule(collection), collection).Value.(ast.Set); isSet && ast.IsConstant(choices) {
		choices.Foreach(func(choice *ast.Term) { t.Values = append(t.Values, literal{choice}) })
	} else if t.Other = cmp.Or(known.at.single().with(anyItem), known.items); t.Other == nil {
		return trigger{}
	}
	return d.test(item, t)
}

func (d deriver) needOfComparison(name string, left, right *ast.Term, negated bool) trigger {
	if call, isCall := left.Value.(ast.Call); isCall && call[0].String() == ast.Count.Name {
		counted := d.meaningOf(call[1])
		if least, isNumber := right.Value.(ast.Number); !isNumber || negated || name != ast.GreaterThan.Name || strings.ContainsAny(string(least), "-.") {
			return trigger{}
		}
		if at := cmp.Or(counted.at, counted.keysOf); at != nil {
			return trigger{At: at, Test: testLonger, Values: []literal{{right}}}
		}
		return counted.ifNotEmpty
	}
	if ast.IsScalar(right.Value) {
		return d.test(left, trigger{Test: name, Values: []literal{{right}}, Negated: negated})
	}
	if other := d.meaningOf(right).at.single(); other != nil {
		return d.test(left, trigger{Test: name, Other: other, Negated: negated})
	}
	return trigger{}
}
