package outline

import "slices"

// Test is the kind of a Condition.
type Test uint8

// The tests.
const (
	// Unknown is what the values do not decide, or what was not understood.
	Unknown Test = iota
	// All and Any join Parts. With none, All always holds and Any never does.
	All
	Any
	// Not has one part.
	Not
	// IsSet holds if Key is not empty, as `if` sees it.
	IsSet
	// Enables holds unless Key is false, as for the condition of a subchart.
	Enables
	// Exists holds if Key is there and not null.
	Exists
	// Equals, Exceeds and IsKind compare Key with Value.
	Equals
	Exceeds
	IsKind
	// Serves holds if the cluster has the API that Value names.
	Serves
)

// Condition is a formula over the keys of the values.
type Condition struct {
	Test  Test
	Parts []*Condition
	Key   *Key
	Value any
}

var (
	unknown = &Condition{Test: Unknown}
	always  = &Condition{Test: All}
	never   = &Condition{Test: Any}
)

func and(a, b *Condition) *Condition {
	switch {
	case a == always || b == never || a == b:
		return b
	case b == always || a == never:
		return a
	}
	return &Condition{Test: All, Parts: []*Condition{a, b}}
}

func or(a, b *Condition) *Condition {
	switch {
	case a == never || b == always || a == b:
		return b
	case b == never || a == always:
		return a
	case a.Test == Not && a.Parts[0] == b, b.Test == Not && b.Parts[0] == a:
		return always
	}
	return &Condition{Test: Any, Parts: []*Condition{a, b}}
}

func not(c *Condition) *Condition {
	switch {
	case c == unknown:
		return c
	case c == always:
		return never
	case c == never:
		return always
	case c.Test == Not:
		return c.Parts[0]
	}
	return &Condition{Test: Not, Parts: []*Condition{c}}
}

func conditionOf(holds bool) *Condition {
	if holds {
		return always
	}
	return never
}

// Needs reports whether the condition plainly holds only while a key is set.
func (c *Condition) Needs(key *Key) bool {
	return c.Test == IsSet && c.Key == key || c.Test == All && slices.ContainsFunc(c.Parts, func(part *Condition) bool { return part.Needs(key) })
}

// AsksKind reports whether the condition may depend on the type of a key.
func (c *Condition) AsksKind(key *Key) bool {
	seen := map[*Condition]bool{}
	var asks func(*Condition) bool
	asks = func(c *Condition) bool {
		if seen[c] {
			return false
		}
		seen[c] = true
		return c.Key == key && c.Test == IsKind || c.Test == Unknown || slices.ContainsFunc(c.Parts, asks)
	}
	return asks(c)
}

// lastRefused returns the key that the last part of the condition needs to be empty, or nil.
func (c *Condition) lastRefused() *Key {
	switch {
	case c.Test == All && len(c.Parts) > 0:
		return c.Parts[len(c.Parts)-1].lastRefused()
	case c.Test == Not && c.Parts[0].Test == IsSet:
		return c.Parts[0].Key
	}
	return nil
}
