package outline

import (
	"strings"
	"text/template/parse"
)

// container reads the functions that make maps and lists, or take them apart.
func (r *reader) container(node *parse.IdentifierNode, a []value) (value, bool) {
	name := node.Ident
	if rest, isMust := strings.CutPrefix(name, "must"); isMust {
		name = strings.ToLower(rest[:1]) + rest[1:]
	}
	switch {
	case name == "dict":
		made := &dict{entries: map[string]value{}}
		for i := 0; i+1 < len(a); i += 2 {
			made.set(a[i], a[i+1])
		}
		return value{{when: always, dict: made}}, true
	case name == "list" || name == "tuple":
		return value{{when: always, list: &list{items: a, ordered: true}}}, true
	case len(a) == 0:
		return nil, false
	}
	if result, known := r.lookUp(name, a); known {
		r.note(result, node)
		return result, true
	}
	switch name {
	case "len":
		a[0].markSources(Counted)
		return truthValue(a[0].truth()), true
	case "keys":
		return truthValue(a[0].truth()).unordered(), true
	case "kindOf", "typeOf":
		a[0].use(Inspected)
		return anything(), true
	case "deepCopy", "omit", "pick", "unset":
		if name != "deepCopy" {
			a[0].use(AsMap)
		}
		for _, picked := range a[1:] {
			r.note(a[0].index(picked), node)
		}
		return mergedDict(a[0]), true
	case "merge", "mergeOverwrite":
		union(a...).use(AsMap)
		r.write(a[0], union(a[1:]...), func(d *dict) { d.merged = union(append([]value{d.merged}, a[1:]...)...) }, (*Key).markWritten)
		return mergedDict(a...), true
	case "set":
		if len(a) == 3 {
			r.set(a[0], a[1], a[2])
		}
		return a[0], true
	case "append", "prepend", "push", "concat":
		return r.join(name == "concat", a), true
	case "compact", "without":
		a[0].use(AsList)
		items := a[0].items(0)
		return value{{when: always, list: &list{items: []value{items}}, truth: items.truth()}}, true
	case "uniq", "reverse", "rest", "initial", "slice":
		a[0].use(AsList)
		return a[0], true
	case "values":
		return listOf(a[0].items(0)).unordered(), true
	}
	return nil, false
}

func (k *Key) markWritten() { k.Uses |= Written }

// lookUp reads the functions that return a part of a map or a list.
func (r *reader) lookUp(name string, a []value) (value, bool) {
	switch name {
	case "index", "get":
		found := a[0]
		for _, at := range a[1:] {
			found = found.index(at)
		}
		return found, true
	case "dig":
		if len(a) < 3 {
			return nil, true
		}
		found := a[len(a)-1]
		for _, at := range a[:len(a)-2] {
			found = found.index(at)
			found.use(Inspected)
		}
		return union(found, a[len(a)-2].under(not(found.truth()))), true
	case "first", "last":
		a[0].use(AsList)
		return a[0].items(0), true
	case "pluck":
		return listOf(union(a[1:]...).index(a[0])), true
	}
	return nil, false
}

func (d *dict) set(name, entry value) {
	text, isText := name.text()
	if !isText {
		name.use(Whole)
		d.others = union(d.others, entry)
		return
	}
	if d.entries == nil {
		d.entries = map[string]value{}
	}
	d.entries[text] = union(d.entries[text], entry)
}

// set reads a call of `set`. An entry of the chart's dot serves as a variable that outlasts a helper, so it has its new
// value only where the call is reached.
func (r *reader) set(target, name, entry value) {
	text, isText := name.text()
	if isText && len(target) == 1 && target[0].context != nil {
		added := &target[0].context.added
		before := added.entries[text]
		delete(added.entries, text)
		added.set(name, union(entry.under(r.when), before.under(not(r.when))))
		r.handOver(entry, 0)
		return
	}
	r.write(target, entry, func(d *dict) { d.set(name, entry) }, func(key *Key) { value{{when: always, key: key}}.index(name).use(Written) })
}

// write changes a map in place. What goes into the values or the dot may be read in any file, and so counts as read.
func (r *reader) write(target, written value, toDict func(*dict), toKey func(*Key)) {
	for _, o := range target {
		switch {
		case o.dict != nil:
			toDict(o.dict)
			continue
		case o.context != nil:
			toDict(&o.context.added)
		case o.isKey():
			toKey(o.key)
		}
		r.handOver(written, 0)
	}
}

// join reads the functions that make one list of several, or of a list and an item.
func (r *reader) join(onlyLists bool, a []value) value {
	var items []value
	isSet := never
	for i, argument := range a {
		if onlyLists || i == 0 {
			argument.use(AsList)
			items, isSet = append(items, argument.items(0)), or(isSet, argument.truth())
		} else {
			items, isSet = append(items, argument.under(r.when)), always
		}
	}
	return value{{when: always, list: &list{items: []value{union(items...)}}, truth: isSet}}
}
