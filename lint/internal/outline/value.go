package outline

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"
)

// value holds all that an expression may give. An empty one is nil.
type value []option

// option is one thing that an expression gives under a condition. If none of its fields says what, it is not known.
type option struct {
	when *Condition
	key  *Key
	// computed is set if it is only made from key, as quote makes a text.
	computed bool
	context  *scope
	dict     *dict
	list     *list
	constant any
	// builtIn is a part of the dot other than the values, such as ".Release.Name".
	builtIn string
	// truth, if set, says when it is not empty.
	truth *Condition
	// included is set for a piece of a define's text, and isSure if that text is never empty.
	included, isSure bool
	// isEncoded is set for a text of YAML or JSON, and isUnordered for a list of a map's keys or values.
	isEncoded, isUnordered bool
	// isReshaped is set once a function has changed a text.
	isReshaped bool
}

// dict is a map that a template has made.
type dict struct {
	entries map[string]value
	// others are the entries whose names are not known, and merged the maps that it has all entries of.
	others, merged value
}

// list is a list that a template has made. Unless it is ordered, any item may be anywhere.
type list struct {
	items   []value
	ordered bool
}

// maxNesting bounds the search through dicts, which may hold themselves.
const maxNesting = 5

func constant(c any) value          { return value{{when: always, constant: c}} }
func truthValue(c *Condition) value { return value{{when: always, truth: c}} }
func anything() value               { return value{{when: always}} }
func listOf(items ...value) value   { return value{{when: always, list: &list{items: items}}} }
func mergedDict(maps ...value) value {
	return value{{when: always, dict: &dict{merged: union(maps...)}}}
}
func (o option) isKey() bool { return o.key != nil && !o.computed }

// maxOptions bounds a value. What does not fit counts as read.
const maxOptions = 24

func union(values ...value) value {
	var all value
	for _, v := range values {
		for _, o := range v {
			at := slices.IndexFunc(all, func(known option) bool {
				known.when = o.when
				return known == o
			})
			switch {
			case o.when == never:
			case at >= 0:
				all[at].when = or(all[at].when, o.when)
			case len(all) < maxOptions:
				all = append(all, o)
			default:
				value{o}.use(Whole)
				all[maxOptions-1:].use(Whole)
				all[maxOptions-1] = option{when: always}
			}
		}
	}
	return all
}

// under returns the value as it is only while a condition holds.
func (v value) under(when *Condition) value {
	if when == always {
		return v
	}
	narrowed := slices.Clone(v)
	for i := range narrowed {
		narrowed[i].when = and(when, narrowed[i].when)
	}
	return narrowed
}

// holds joins a test of each option.
func (v value) holds(test func(option) *Condition) *Condition {
	all := never
	for _, o := range v {
		all = or(all, and(o.when, test(o)))
	}
	return all
}

// truth says when the value is not empty.
func (v value) truth() *Condition {
	if len(v) > 0 && !slices.ContainsFunc(v, func(o option) bool { return !o.isSure }) {
		return always
	}
	return v.holds(func(o option) *Condition {
		switch {
		case o.truth != nil:
			return o.truth
		case o.key != nil:
			return &Condition{Test: IsSet, Key: o.key}
		case o.constant != nil:
			isTrue, _ := template.IsTrue(o.constant)
			return conditionOf(isTrue)
		case o.list != nil && o.list.ordered:
			return conditionOf(len(o.list.items) > 0)
		case o.context != nil, o.builtIn == ".Release.Name", o.builtIn == ".Release.Namespace", o.builtIn == ".Chart.Name", o.dict != nil && len(o.dict.entries) > 0:
			return always
		case o.dict != nil && o.dict.isMergeOfKeys():
			return o.dict.merged.truth()
		}
		return unknown
	})
}

func (d *dict) isMergeOfKeys() bool {
	return len(d.merged) > 0 && !slices.ContainsFunc(d.merged, func(o option) bool { return o.dict != nil })
}

// text returns the value if it is one constant text.
func (v value) text() (string, bool) {
	if len(v) != 1 {
		return "", false
	}
	text, isText := v[0].constant.(string)
	return text, isText
}

// use records a use of the keys that the value may be. Whole also reaches those inside it.
func (v value) use(use Use) { v.useAt(use, 0) }

// markSources records a use of the keys that the value may be, or may be made from.
func (v value) markSources(use Use) {
	for _, o := range v {
		if o.key != nil {
			o.key.Uses |= use
		}
	}
}

// useAll is use for the union of some values, without making that.
func useAll(values []value, use Use) {
	for _, v := range values {
		for i := range v {
			if v[i].when != never {
				v[i : i+1].use(use)
			}
		}
	}
}

func (v value) useAt(use Use, nesting int) {
	for _, o := range v {
		switch {
		case o.isKey():
			o.key.Uses |= use
		case use&Whole == 0 || nesting > maxNesting:
		case o.context != nil:
			o.context.values.Uses |= Whole
		case o.dict != nil:
			for _, entry := range o.dict.entries {
				entry.useAt(Whole, nesting+1)
			}
			o.dict.others.useAt(Whole, nesting+1)
			o.dict.merged.useAt(use, nesting+1)
		case o.list != nil:
			for _, item := range o.list.items {
				item.useAt(Whole, nesting+1)
			}
		}
	}
}

// field returns what the value has under a name.
func (v value) field(name string, nesting int) value {
	found := make([]value, 0, 2)
	for _, o := range v {
		switch {
		case o.isKey():
			found = append(found, value{{when: o.when, key: o.key.child(name)}})
		case o.context != nil:
			found = append(found, o.context.field(name, nesting).under(o.when))
		case o.dict != nil:
			found = append(found, o.dict.field(name, nesting).under(o.when))
		case o.builtIn != "":
			found = append(found, value{{when: o.when, builtIn: o.builtIn + "." + name}})
		default:
			found = append(found, value{{when: o.when}})
		}
	}
	if len(found) == 1 {
		return found[0]
	}
	return union(found...)
}

func (d *dict) field(name string, nesting int) value {
	if len(d.others)+len(d.merged) == 0 || nesting > maxNesting {
		return d.entries[name]
	}
	return union(d.entries[name], d.others, d.merged.field(name, nesting+1))
}

var builtInObjects = map[string]bool{"Release": true, "Chart": true, "Capabilities": true, "Files": true, "Template": true}

func (s *scope) field(name string, nesting int) value {
	switch {
	case name == "Values":
		return value{{when: always, key: s.values}}
	case builtInObjects[name]:
		return value{{when: always, builtIn: "." + name}}
	case name == "Subcharts":
		subcharts := &dict{entries: map[string]value{}}
		for name, child := range s.children {
			subcharts.entries[name] = value{{when: always, context: child}}
		}
		return value{{when: always, dict: subcharts}}
	}
	return s.added.field(name, nesting+1)
}

// items returns what a range over the value goes through.
func (v value) items(nesting int) value {
	var found []value
	for _, o := range v {
		switch {
		case o.isKey():
			found = append(found, value{{when: o.when, key: o.key.item()}})
		case o.list != nil:
			found = append(found, o.list.items...)
		case o.context != nil:
			found = append(found, o.context.field("Values", nesting), anything())
		case o.dict != nil && nesting <= maxNesting:
			for _, name := range slices.Sorted(maps.Keys(o.dict.entries)) {
				found = append(found, o.dict.entries[name])
			}
			found = append(found, o.dict.others, o.dict.merged.items(nesting+1))
		default:
			found = append(found, anything())
		}
	}
	return union(found...)
}

// index returns what the value has under a name or a position that is itself a value.
func (v value) index(at value) value {
	var found []value
	at.use(AsText)
	for _, o := range at {
		position, isNumber := o.constant.(int64)
		switch name, isText := o.constant.(string); {
		case isText:
			found = append(found, v.field(name, 0))
		case isNumber && len(v) == 1 && v[0].list != nil && v[0].list.ordered && position >= 0 && int(position) < len(v[0].list.items):
			found = append(found, v[0].list.items[position])
		default:
			found = append(found, v.items(0))
		}
	}
	return union(found...)
}

// sign writes what tells the value from others as the argument of an include.
func (v value) sign(to *strings.Builder, nesting int) {
	for _, o := range v {
		switch {
		case o.key != nil:
			fmt.Fprintf(to, "%p%t", o.key, o.computed)
		case o.context != nil:
			fmt.Fprintf(to, "%p", o.context)
		case nesting > maxNesting:
		case o.dict != nil:
			for _, name := range slices.Sorted(maps.Keys(o.dict.entries)) {
				to.WriteString(name + ":")
				o.dict.entries[name].sign(to, nesting+1)
			}
			o.dict.others.sign(to, nesting+1)
			o.dict.merged.sign(to, nesting+1)
		case o.list != nil:
			for _, item := range o.list.items {
				item.sign(to, nesting+1)
			}
		default:
			fmt.Fprint(to, o.constant, o.builtIn)
		}
		to.WriteByte('|')
	}
	to.WriteByte(';')
}
