package render

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/huandu/xstrings"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Vocabulary counts the words of a chart's own files. Of two names that are one slip apart, it tells which was meant.
type Vocabulary struct {
	// Templates, Values and Docs count whole words: in the templates, in values.yaml, and in the README, the schema and
	// the examples.
	Templates, Values, Docs map[string]int
	// keys counts the words that a template asks for as a field, that values.yaml has before a colon, or
	// that the docs write as a part of a key.
	keys map[string]int
	// parts counts the words of which those are made, in lower case, and wholes the different ones that have each.
	parts, wholes map[string]int
	// written holds, in lower case, the words that a template has before a colon or at the end of a selector.
	written map[string]bool
}

func (c *Chart) readVocabulary() *Vocabulary {
	v := &Vocabulary{map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}, map[string]bool{}}
	count := func(into map[string]int, text string, isKey func(before, word, after string) bool) {
		for start := 0; start < len(text); {
			length := strings.IndexFunc(text[start:], func(r rune) bool { return !isInWord(r) })
			if length < 0 {
				length = len(text) - start
			}
			if word := text[start : start+length]; word != "" {
				if into[word]++; isKey(text[:start], word, text[start+length:]) {
					v.keys[word]++
				}
			}
			gap := strings.IndexFunc(text[start+length:], isInWord)
			if start += length + gap; gap < 0 {
				break
			}
		}
	}
	for _, template := range c.Templates() {
		count(v.Templates, template.Text, func(before, word, after string) bool {
			isSelected := strings.HasSuffix(before, ".")
			if strings.HasPrefix(after, ":") || isSelected && strings.HasPrefix(after, " ") {
				v.written[strings.ToLower(word)] = true
			}
			return isSelected
		})
	}
	count(v.Values, string(c.root.values.Data), isKeyOfValues)
	for _, file := range slices.Concat(c.CIValues, c.Chart.Examples, []model.File{c.Readme(), {Data: c.root.chart.Schema}}) {
		count(v.Docs, string(file.Data), isKeyInDocs)
	}
	seen := map[string]bool{}
	for _, words := range []map[string]int{v.Templates, v.Values, v.Docs} {
		for word, times := range words {
			for _, part := range partsOf(word) {
				v.parts[part] += times
				if !seen[word] {
					v.wholes[part]++
				}
			}
			seen[word] = true
		}
	}
	return v
}

func isInWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// isKeyOfValues tells from the text around a word whether it is a key, perhaps in a comment.
func isKeyOfValues(before, _, after string) bool {
	before = strings.TrimRight(before, " #-")
	return strings.HasPrefix(after, ":") && (before == "" || strings.HasSuffix(before, "\n"))
}

// isKeyInDocs tells whether a word is quoted, or is a part of a key with dots.
func isKeyInDocs(before, _, after string) bool {
	const marks = ".`\""
	return before != "" && after != "" && strings.Contains(marks, before[len(before)-1:]) && strings.Contains(marks, after[:1]) ||
		strings.HasSuffix(before, ".") && strings.HasPrefix(after, " ") && strings.HasPrefix(strings.TrimLeft(after, " "), "|")
}

func partsOf(word string) []string { return strings.Split(xstrings.ToSnakeCase(word), "_") }

// IsKeyInTemplates reports whether some template writes or reads a key of a name, in whatever case.
func (v *Vocabulary) IsKeyInTemplates(name string) bool { return v.written[strings.ToLower(name)] }

// IsLone reports whether the chart has the name of a key in only one place. If another differs from it only in case,
// prose does not count, since any sentence may start with it.
func (v *Vocabulary) IsLone(name, other string) bool {
	return v.count(name) == 1 || strings.EqualFold(name, other) && v.keys[name] == 1
}

func (v *Vocabulary) count(word string) int { return v.Templates[word] + v.Values[word] + v.Docs[word] }

// Compare is positive if a word is more likely right than one that is a slip away from it, and 0 if nothing tells.
// The right one is written more often, is made of words that are, or starts in lower case as keys do. Failing that it
// is the longer one, since letters are lost more often than added.
func (v *Vocabulary) Compare(word, other string) int {
	startsLow := func(word string) int {
		if unicode.IsUpper(rune(word[0])) {
			return 0
		}
		return 1
	}
	if strings.EqualFold(word, other) && min(v.keys[word], 2) != min(v.keys[other], 2) {
		return cmp.Compare(v.keys[word], v.keys[other])
	}
	if strings.EqualFold(word, other) && startsLow(word) != startsLow(other) {
		return cmp.Compare(startsLow(word), startsLow(other))
	}
	return cmp.Or(
		cmp.Compare(min(v.count(word), 2), min(v.count(other), 2)), cmp.Compare(rarestPart(v.parts, word, other), rarestPart(v.parts, other, word)), cmp.Compare(v.count(word), v.count(other)), cmp.Compare(len(word), len(other)))
}

// IsOdder reports whether a name has a part that no other word of the chart has, where another name has a common one.
func (v *Vocabulary) IsOdder(name, other string) bool {
	return rarestPart(v.wholes, name, other) == 1 && rarestPart(v.wholes, other, name) > 1 && !strings.EqualFold(name, other)
}

// rarestPart returns the least count of a part of a word that another word lacks.
func rarestPart(counts map[string]int, word, other string) int {
	least := math.MaxInt
	for _, part := range partsOf(word) {
		if !slices.Contains(partsOf(other), part) {
			least = min(least, counts[part])
		}
	}
	return least
}
