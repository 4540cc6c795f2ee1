package render

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/huandu/xstrings"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Vocabulary counts the words of a chart's own files. Of two names that are one slip apart, it tells which was meant.
// Few words are ever asked for, so each is counted only then. It is safe for concurrent use.
type Vocabulary struct {
	// texts are the templates, values.yaml, and the docs: the README, the schema and the examples.
	texts []wordSource
	// tallies holds the tally of each word that has been counted.
	tallies sync.Map
	parts   func() wordParts
	// lowerTemplates returns all templates in lower case.
	lowerTemplates func() string
}

type wordSource struct {
	text       string
	isTemplate bool
	// isKey tells from the text before and after a word whether it is a key.
	isKey func(before, after string) bool
}

// tally says how often a word is written: at all, in templates, and as a key.
type tally struct{ all, inTemplates, asKey int }

// wordParts counts the words of which names are made, in lower case, and the different names that have each.
type wordParts struct{ times, names map[string]int }

func (c *Chart) readVocabulary() *Vocabulary {
	v := &Vocabulary{texts: []wordSource{{text: string(c.root.values.Data), isKey: isKeyOfValues}}}
	var templates []string
	for _, template := range c.Templates() {
		v.texts, templates = append(v.texts, wordSource{template.Text, true, isSelected}), append(templates, template.Text)
	}
	for _, file := range slices.Concat(c.CIValues, c.Chart.Examples, []model.File{c.Readme(), {Data: c.root.chart.Schema}}) {
		v.texts = append(v.texts, wordSource{text: string(file.Data), isKey: isKeyInDocs})
	}
	v.parts = sync.OnceValue(v.countParts)
	v.lowerTemplates = sync.OnceValue(func() string { return strings.ToLower(strings.Join(templates, "\n")) })
	return v
}

// around yields the text before and after each place at which a text has a whole word.
func around(text, word string) iter.Seq2[string, string] {
	return func(yield func(before, after string) bool) {
		if word == "" || strings.ContainsFunc(word, isBetweenWords) {
			return
		}
		for from := 0; ; {
			at := strings.Index(text[from:], word)
			if at < 0 {
				return
			}
			before, after := text[:from+at], text[from+at+len(word):]
			last, _ := utf8.DecodeLastRuneInString(before)
			next, _ := utf8.DecodeRuneInString(after)
			if isBetweenWords(last) && isBetweenWords(next) && !yield(before, after) {
				return
			}
			from += at + len(word)
		}
	}
}

func (v *Vocabulary) tallyOf(word string) (t tally) {
	if known, isKnown := v.tallies.Load(word); isKnown {
		return known.(tally)
	}
	for _, source := range v.texts {
		for before, after := range around(source.text, word) {
			t.all++
			if source.isTemplate {
				t.inTemplates++
			}
			if source.isKey(before, after) {
				t.asKey++
			}
		}
	}
	v.tallies.Store(word, t)
	return t
}

func (v *Vocabulary) countParts() wordParts {
	words, parts := map[string]int{}, wordParts{map[string]int{}, map[string]int{}}
	for _, source := range v.texts {
		for word := range strings.FieldsFuncSeq(source.text, isBetweenWords) {
			words[word]++
		}
	}
	for word, times := range words {
		for _, part := range partsOf(word) {
			parts.times[part] += times
			parts.names[part]++
		}
	}
	return parts
}

func isBetweenWords(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// isSelected tells whether a template asks for a word as a field.
func isSelected(before, _ string) bool { return strings.HasSuffix(before, ".") }

// isKeyOfValues tells from the text around a word whether it is a key, perhaps in a comment.
func isKeyOfValues(before, after string) bool {
	before = strings.TrimRight(before, " #-")
	return strings.HasPrefix(after, ":") && (before == "" || strings.HasSuffix(before, "\n"))
}

// isKeyInDocs tells whether a word is quoted, or is a part of a key with dots.
func isKeyInDocs(before, after string) bool {
	const marks = ".`\""
	return before != "" && after != "" && strings.Contains(marks, before[len(before)-1:]) && strings.Contains(marks, after[:1]) ||
		strings.HasSuffix(before, ".") && strings.HasPrefix(after, " ") && strings.HasPrefix(strings.TrimLeft(after, " "), "|")
}

func partsOf(word string) []string { return strings.Split(xstrings.ToSnakeCase(word), "_") }

// IsKeyInTemplates reports whether some template writes or reads a key of a name, in whatever case.
func (v *Vocabulary) IsKeyInTemplates(name string) bool {
	for before, after := range around(v.lowerTemplates(), strings.ToLower(name)) {
		if strings.HasPrefix(after, ":") || isSelected(before, after) && strings.HasPrefix(after, " ") {
			return true
		}
	}
	return false
}

// IsInTemplates reports whether some template has a word.
func (v *Vocabulary) IsInTemplates(word string) bool { return v.tallyOf(word).inTemplates > 0 }

// IsLone reports whether the chart has the name of a key in only one place. If another differs from it only in case,
// prose does not count, since any sentence may start with it.
func (v *Vocabulary) IsLone(name, other string) bool {
	return v.tallyOf(name).all == 1 || strings.EqualFold(name, other) && v.tallyOf(name).asKey == 1
}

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
	own, rival := v.tallyOf(word), v.tallyOf(other)
	if strings.EqualFold(word, other) && min(own.asKey, 2) != min(rival.asKey, 2) {
		return cmp.Compare(own.asKey, rival.asKey)
	}
	if strings.EqualFold(word, other) && startsLow(word) != startsLow(other) {
		return cmp.Compare(startsLow(word), startsLow(other))
	}
	if min(own.all, 2) != min(rival.all, 2) {
		return cmp.Compare(own.all, rival.all)
	}
	times := v.parts().times
	return cmp.Or(cmp.Compare(rarestPart(times, word, other), rarestPart(times, other, word)), cmp.Compare(own.all, rival.all), cmp.Compare(len(word), len(other)))
}

// IsOdder reports whether a name has a part that no other word of the chart has, where another name has a common one.
func (v *Vocabulary) IsOdder(name, other string) bool {
	return !strings.EqualFold(name, other) && rarestPart(v.parts().names, name, other) == 1 && rarestPart(v.parts().names, other, name) > 1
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
