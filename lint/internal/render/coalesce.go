package render

import (
	"fmt"
	"maps"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/helmver"
)

// coalescer fills values from the defaults of a chart and its subcharts, as one Helm version does.
type coalescer struct {
	helm     helmver.Version
	noted    helmver.Traits
	readOnly readOnlyMaps
	// only, if set, holds the names of the keys that are wanted, at any depth.
	only map[string]bool
	// switchNames are those on the way to a condition or a tag.
	switchNames map[string]bool
}

func (c *coalescer) has(trait helmver.Traits) bool {
	c.noted |= trait
	return c.helm.Has(trait)
}

func (c *coalescer) wants(key string) bool { return c.only == nil || c.only[key] }

// nullMode says what a null does in the values that take precedence.
type nullMode bool

const (
	// nullsErase is for the values that templates see: a null removes its key.
	nullsErase nullMode = false
	// nullsStay is for a step after which the null is still needed.
	nullsStay nullMode = true
)

// coalesce fills values, which it owns, from the defaults of a chart and then of each of its subcharts.
func (c *coalescer) coalesce(inst *instance, values map[string]any, mode nullMode) error {
	for key, fallback := range inst.defaults {
		if !c.wants(key) {
			continue
		}
		given, isGiven := values[key]
		switch {
		case !isGiven:
			c.inherit(values, key, fallback, mode)
		case given == nil:
			if mode == nullsErase {
				delete(values, key)
			} else {
				c.has(helmver.DefaultsKept)
			}
		default:
			upper, upperIsMap := given.(map[string]any)
			if lower, lowerIsMap := fallback.(map[string]any); upperIsMap && lowerIsMap {
				inner := mode
				if slices.ContainsFunc(inst.children, func(child *instance) bool { return child.name == key }) &&
					(c.holdsNull(upper) || c.holdsNull(lower)) && c.has(helmver.NullsDeferred) {
					inner = nullsStay
				}
				c.fillBelow(values, key, lower, inner)
			}
		}
	}
	for _, child := range inst.children {
		given, isGiven := values[child.name]
		own, isMap := given.(map[string]any)
		if isGiven && !isMap {
			return fmt.Errorf("type mismatch on %s: the values of a subchart must be a map", child.name)
		}
		if own == nil || c.readOnly.has(own) {
			own = maps.Collect(maps.All(own))
			values[child.name] = own
		}
		c.passGlobals(values, own)
		if err := c.coalesce(child, own, mode); err != nil {
			return err
		}
	}
	return nil
}

// fill gives upper what only lower has.
func (c *coalescer) fill(upper, lower map[string]any, mode nullMode) {
	var erased []string
	for key, given := range upper {
		if given == nil && c.erases(lower, key, mode) {
			erased = append(erased, key)
		}
	}
	for key, fallback := range lower {
		if !c.wants(key) {
			continue
		}
		given, isGiven := upper[key]
		_, upperIsMap := given.(map[string]any)
		if lowerMap, lowerIsMap := fallback.(map[string]any); upperIsMap && lowerIsMap {
			c.fillBelow(upper, key, lowerMap, mode)
		} else if !isGiven {
			c.inherit(upper, key, fallback, mode)
		}
	}
	for _, key := range erased {
		delete(upper, key)
	}
}

// fillBelow fills the map that parent holds under key, or a copy in its place if that is read-only.
func (c *coalescer) fillBelow(parent map[string]any, key string, lower map[string]any, mode nullMode) {
	upper := parent[key].(map[string]any)
	if c.readOnly.has(upper) {
		if address(upper) == address(lower) && c.readOnly.isWithoutNull(upper) {
			return
		}
		upper = maps.Clone(upper)
		parent[key] = upper
	}
	c.fill(upper, lower, mode)
}

// erases reports whether a nested null removes its key.
func (c *coalescer) erases(lower map[string]any, key string, mode nullMode) bool {
	fallback, hasDefault := lower[key]
	switch {
	case mode == nullsStay:
		c.has(helmver.DefaultsKept)
		return false
	case !hasDefault:
		return c.has(helmver.NestedNullAlwaysDropped)
	case fallback == nil:
		return !c.has(helmver.NullOnNullKept)
	}
	return true
}

// inherit puts a default into values. Old Helm versions put in the default itself,
// not a copy, so later steps change the chart's defaults.
func (c *coalescer) inherit(values map[string]any, key string, fallback any, mode nullMode) {
	nested, isMap := fallback.(map[string]any)
	switch {
	case fallback == nil && mode == nullsErase && c.has(helmver.DefaultNullsStripped):
	case !isMap, !c.helm.Has(helmver.DefaultsKept), c.readOnly.isWithoutNull(nested),
		c.readOnly.has(nested) && (mode == nullsStay || !c.has(helmver.DefaultNullsStripped)):
		values[key] = fallback
	default:
		size := len(nested)
		if c.only != nil {
			size = 0
		}
		copied := make(map[string]any, size)
		for inner, value := range nested {
			if c.wants(inner) {
				c.inherit(copied, inner, value, mode)
			}
		}
		values[key] = copied
	}
}

// passGlobals lets a parent's global values override those of a subchart.
func (c *coalescer) passGlobals(parent, child map[string]any) {
	const key = "global"
	from, fromIsMap := parent[key].(map[string]any)
	into, intoIsMap := child[key].(map[string]any)
	_, parentHas := parent[key]
	if _, childHas := child[key]; childHas && !intoIsMap || parentHas && !fromIsMap {
		return
	}
	if into == nil {
		into = map[string]any{}
		child[key] = into
	}
	mode := nullMode(c.helm.Has(helmver.DefaultsKept))
	for name, value := range from {
		own, hasOwn := into[name]
		ownMap, ownIsMap := own.(map[string]any)
		inherited, isMap := value.(map[string]any)
		switch {
		case !isMap:
			if !ownIsMap {
				into[name] = value
			}
		case ownIsMap:
			inherited = maps.Clone(inherited)
			c.fill(inherited, ownMap, mode)
			into[name] = inherited
		case !c.has(helmver.GlobalMapsCopied):
			into[name] = inherited
		case !hasOwn:
			into[name] = maps.Clone(inherited)
		}
	}
}

func (c *coalescer) holdsNull(values map[string]any) bool {
	if c.readOnly.has(values) {
		return !c.readOnly.isWithoutNull(values)
	}
	for _, value := range values {
		if nested, isMap := value.(map[string]any); value == nil || isMap && c.holdsNull(nested) {
			return true
		}
	}
	return false
}
