package model

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the name that a word is likely to be a slip for, or "".
func Nearest(word string, names []string) (nearest string) {
	const slips = 2
	fewest := min(slips, len(word)/3) + 1
	for _, name := range names {
		own, other := []byte(strings.ToLower(word)), []byte(strings.ToLower(name))
		edits := levenshtein.ComputeDistance(string(own), string(other))
		// Swapping two letters is one slip.
		if edits == 2 && slices.Equal(slices.Sorted(slices.Values(own)), slices.Sorted(slices.Values(other))) {
			edits = 1
		}
		if edits < fewest {
			nearest, fewest = name, edits
		}
	}
	return nearest
}

// NearNames returns the names that a word is most likely a slip for. It has several only if they are equally likely.
func NearNames(word string, names []string) []string {
	var near []string
	best := NoSlip
	for _, name := range names {
		if kind := SlipOf(word, name); kind < best {
			near, best = []string{name}, kind
		} else if kind == best && kind != NoSlip && !slices.Contains(near, name) {
			near = append(near, name)
		}
	}
	if nearest := Nearest(word, names); near == nil && nearest != "" && nearest != word {
		return []string{nearest}
	}
	return near
}

// Slip is a way to mistype a name. A lower one is more common.
type Slip int

// The slips.
const (
	OtherCase Slip = iota
	// SwappedOrLost is two neighbours that have changed places, or a letter that is missing.
	SwappedOrLost
	// StrayLetter is a letter too many, or a wrong one.
	StrayLetter
	NoSlip
)

// SlipOf says by which single slip a name becomes a word. Another number makes another name, and is no slip.
func SlipOf(word, name string) Slip {
	const shortest = 3
	switch {
	case word == name || len(name) < shortest-1 || max(len(word), len(name))-min(len(word), len(name)) > 1:
		return NoSlip
	case strings.EqualFold(word, name):
		return OtherCase
	case len(name) < shortest:
		return NoSlip
	}
	for len(word) > 0 && len(name) > 0 && word[0] == name[0] {
		word, name = word[1:], name[1:]
	}
	for len(word) > 0 && len(name) > 0 && word[len(word)-1] == name[len(name)-1] {
		word, name = word[:len(word)-1], name[:len(name)-1]
	}
	switch {
	case len(word) == 2 && len(name) == 2 && word[0] == name[1] && word[1] == name[0]:
		return SwappedOrLost
	case len(word) > 1 || len(name) > 1 || strings.Trim(word+name, "0123456789") == "":
		return NoSlip
	case word == "":
		return SwappedOrLost
	}
	return StrayLetter
}
