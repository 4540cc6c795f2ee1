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
