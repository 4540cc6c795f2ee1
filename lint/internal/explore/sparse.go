package explore

import (
	"maps"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/solve"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// proposeSparse queues values that leave out a block which no default supplies, and of which a template tests the
// toggle or every key without asking first whether the block is there. That shows that its author took it for optional.
func (e *Explorer) proposeSparse() {
	e.solver.Outline.Values.Walk(func(block *outline.Key) {
		e.proposeOtherGlobal(block)
		if block.IsItem() || block.Parent.Parent == nil || block.Has(outline.Tested|outline.Inspected|outline.Written|outline.AsMap) || !e.solver.Manual.Offers(block) {
			return
		}
		children := block.Sorted()
		at := slices.IndexFunc(children, func(child *outline.Key) bool { return child.Has(outline.Tested) && len(child.Reads) > 0 })
		if block.Children["enabled"] == nil && slices.ContainsFunc(children, func(child *outline.Key) bool { return !child.Has(outline.Tested) }) {
			e.proposeSiblingAlone(block)
			return
		}
		_, hasDefault := block.Path().Lookup(e.solver.Base)
		draft := e.solver.NewDraft()
		if hasDefault || at < 0 || !draft.Meet(children[at].Reads[0].When, nil, nil) {
			return
		}
		if path, found := solve.PathOf(block, draft.Values()); found {
			if v, possible := e.leaveOut(variantOf(draft), draft.Values(), block, path); possible {
				e.propose(v, values.Assignment{Path: path}, 2+len(v.settings))
			}
		}
	})
}

// proposeOtherGlobal queues a global value of a parent chart, if a template takes any as a sign that a block is there.
func (e *Explorer) proposeOtherGlobal(block *outline.Key) {
	global := block.Parent
	current, _ := global.Path().Lookup(e.solver.Base)
	if global.Path().Key() == "global" && isBlank(current) && global.Has(outline.Tested) && len(block.Children) > 0 && !block.Has(outline.Tested|outline.Inspected) {
		other := values.Assignment{Path: model.Path{"global", "environment"}, Value: "staging", Origin: values.OtherForm}
		e.propose(Variant{settings: []setting{{Assignment: other, leavesOut: true}}}, other, 2)
	}
}

// proposeSiblingAlone queues one key of an optional map without a block beside it, if all other keys there are optional.
func (e *Explorer) proposeSiblingAlone(block *outline.Key) {
	const fewestOptional = 2
	siblings := slices.DeleteFunc(slices.Clone(block.Parent.Sorted()), func(other *outline.Key) bool { return other == block })
	if current, _ := block.Parent.Path().Lookup(e.solver.Base); !isBlank(current) || block.IsInItem() || !block.Parent.Has(outline.Tested) || len(siblings) < fewestOptional ||
		slices.ContainsFunc(siblings, func(other *outline.Key) bool { return !other.Has(outline.Tested) }) {
		return
	}
	if sample := e.solver.Sample(siblings[0], siblings[0].Path()); sample.Origin <= values.Typed {
		e.propose(Variant{settings: []setting{{Assignment: sample, leavesOut: true}}}, sample, 2)
	}
}

// leaveOut changes a variant so that the values lack a block.
func (e *Explorer) leaveOut(v Variant, tree map[string]any, block *outline.Key, path model.Path) (Variant, bool) {
	v = v.without(path)
	if _, inBase := path.Lookup(e.solver.Base); inBase {
		// The default item has the block, so this is a list of the user's own, or a further entry of a map.
		item := slices.Index(block.Path(), "*")
		holder := path[:item]
		if !model.IsIndex(path[item]) {
			entry, _ := path[:item+1].Lookup(tree)
			other := holder.With(path[item] + "2")
			value := prune(solve.Varied(values.AsSet(entry), false), path[item+1:])
			v.settings = append(v.settings, setting{Assignment: values.Assignment{Path: other, Value: value, Origin: values.Example}, leavesOut: true})
			return v, item > 0
		}
		list, _ := holder.Lookup(tree)
		v = v.without(holder)
		v.settings = append(v.settings, setting{Assignment: values.Assignment{Path: holder, Value: values.AsSet(list), Origin: values.Example}})
	}
	for i, s := range v.settings {
		if rest, below := path.Below(s.Path); below {
			v.settings[i].Value, v.settings[i].leavesOut = prune(s.Value, rest), true
			if holder, _ := rest[:max(len(rest)-1, 0)].Lookup(v.settings[i].Value); len(rest) > 1 && model.IsIndex(rest[len(rest)-2]) && isBlank(holder) {
				return v, false // Nobody writes an empty item.
			}
		}
	}
	return v, !slices.ContainsFunc(v.settings, func(s setting) bool { return s.Origin == values.Guessed && isContainer(s.Value) })
}

// prune returns a copy of a value without what is at a path. Of a list it keeps only the item on that path.
func prune(value any, path model.Path) any {
	if items, isList := value.([]any); isList && len(items) > 0 && len(path) > 1 {
		return []any{prune(items[0], path[1:])}
	}
	entries, isMap := value.(map[string]any)
	if !isMap || len(path) == 0 || entries[path[0]] == nil {
		return value
	}
	entries = maps.Clone(entries)
	if entries[path[0]] = prune(entries[path[0]], path[1:]); len(path) == 1 {
		delete(entries, path[0])
	}
	return entries
}

func isContainer(value any) bool {
	switch value.(type) {
	case map[string]any, []any:
		return true
	}
	return false
}
