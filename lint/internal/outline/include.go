package outline

import (
	"maps"
	"math/big"
	"slices"
	"strings"
	"text/template/parse"
)

// call is a file, or a define with one kind of argument. Each is read once, however many places make it.
type call struct {
	// entry is the condition under which some place makes it.
	entry *Condition
	// pieces are what it prints, each under its own condition.
	pieces  value
	running bool
	// printsSurely is set while every way to the current action has printed something.
	printsSurely bool
	callees      []*call
	// files has a bit for each file that makes it.
	files big.Int
}

const (
	// maxCallers bounds the places that a call's entry names, and maxPieces what is kept of its text.
	maxCallers, maxPieces = 12, 8
	// maxCalls bounds the kinds of argument for which one define is read.
	maxCalls = 400
)

func (c *call) emit(pieces value) {
	if room := maxPieces - len(c.pieces); room > 0 {
		c.pieces = append(c.pieces, pieces[:min(room, len(pieces))]...)
	}
}

// result is the call's text. Where it is made of several pieces, only whether it is empty is known.
func (c *call) result() value {
	pieces := slices.Clone(c.pieces)
	for i, piece := range pieces {
		isJoined := len(pieces) == maxPieces || len(pieces) > 1 && slices.ContainsFunc(pieces, func(other option) bool {
			return other != piece && (other.when == always || other.when == piece.when)
		})
		if isJoined {
			pieces[i] = option{when: always, truth: value{piece}.truth()}
		}
		pieces[i].included, pieces[i].isSure = true, c.printsSurely
	}
	return pieces
}

// spread marks a call, and all that it makes, as made by a file.
func (c *call) spread(file int) {
	if c.files.Bit(file) == 0 {
		c.files.SetBit(&c.files, file, 1)
		for _, callee := range c.callees {
			callee.spread(file)
		}
	}
}

func (r *reader) defineNames() []string { return slices.Sorted(maps.Keys(r.defines)) }

// include reads the defines that a name may stand for, and returns their text.
func (r *reader) include(node parse.Node, name, dot value) value {
	var results []value
	r.includes, r.including = r.includes+1, r.site(node)
	for _, o := range name {
		text, isText := o.constant.(string)
		switch {
		case !isText:
			// A name that is printed together is mostly that of a file, for a checksum.
			r.computesNames = r.computesNames || !r.hashing
			results = append(results, r.includeUnknown(dot))
		case r.defines[text] != nil:
			results = append(results, r.enter(r.defines[text], dot).under(o.when))
		default:
			// A file can be included too, by a name with its folder.
			if len(name) == 1 && !strings.Contains(text, "/") {
				r.mistake(UndefinedHelper, node, text, nil)
			}
			results = append(results, r.includeUnknown(dot))
		}
	}
	return union(results...)
}

// includeUnknown stands for any define. Each is read with a chart's dot anyway, so only another argument matters.
func (r *reader) includeUnknown(dot value) value {
	r.handOver(dot, 0)
	return anything()
}

// handOver gives a value to a template that is not known. It is taken to use a chart's dot as a file does.
func (r *reader) handOver(dot value, nesting int) {
	for _, o := range dot {
		switch {
		case o.context != nil, o.key != nil && o.key.Parent == nil, nesting > maxNesting:
		case o.dict != nil:
			for _, entry := range o.dict.entries {
				r.handOver(entry, nesting+1)
			}
			r.handOver(union(o.dict.others, o.dict.merged), nesting+1)
		default:
			value{o}.use(Whole)
		}
	}
}

func (r *reader) enter(d *define, dot value) value {
	var signature strings.Builder
	dot.sign(&signature, 0)
	c, isRecursive := d.calls[signature.String()], false
	for _, other := range d.calls {
		isRecursive = isRecursive || other.running
	}
	switch {
	case isRecursive, c == nil && len(d.calls) == maxCalls:
		r.handOver(dot, 0)
		return anything()
	case c == nil:
		c = &call{entry: &Condition{Test: Any}, running: true}
		d.calls[signature.String()] = c
		unconditional := slices.Clone(dot)
		for i := range unconditional {
			unconditional[i].when = always
		}
		r.run(c, d.template, d.root, unconditional)
		c.running = false
	}
	if !slices.Contains(r.call.callees, c) || r.when == always {
		r.call.callees = append(r.call.callees, c)
	}
	if when := r.reached(); when == always {
		c.entry.Parts = []*Condition{always}
	} else if len(c.entry.Parts) < maxCallers && !slices.Contains(c.entry.Parts, always) && !slices.Contains(c.entry.Parts, when) {
		c.entry.Parts = append(c.entry.Parts, when)
	}
	return c.result()
}
