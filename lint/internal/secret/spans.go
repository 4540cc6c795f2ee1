package secret

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pmezard/go-difflib/difflib"
)

// Span is a part of a text, in bytes.
type Span struct{ Start, End int }

// In returns the part of a text.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// Joined returns some spans in order, with those that overlap or touch made one.
func Joined(spans []Span) (joined []Span) {
	for _, span := range slices.SortedFunc(slices.Values(spans), func(a, b Span) int { return cmp.Compare(a.Start, b.Start) }) {
		if last := len(joined) - 1; last >= 0 && span.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, span.End)
		} else if span.Start < span.End {
			joined = append(joined, span)
		}
	}
	return joined
}

// Replace returns a text with something else for each of some parts.
func Replace(text string, spans []Span, with func(part string) string) string {
	if len(spans) == 0 {
		return text
	}
	var result strings.Builder
	end := 0
	for _, span := range Joined(spans) {
		result.WriteString(text[end:span.Start] + with(span.In(text)))
		end = span.End
	}
	return result.String() + text[end:]
}

// Hide returns a text with a mark for each of some parts.
func Hide(text string, spans []Span, mark string) string {
	return Replace(text, spans, func(string) string { return mark })
}

// Occurrences returns where a part stands in a text, other than within a longer word.
func Occurrences(text, part string) []Span { return slices.Collect(occurrences(text, part)) }

// Occurs reports whether a part stands in a text, other than within a longer word.
func Occurs(text, part string) bool {
	for range occurrences(text, part) {
		return true
	}
	return false
}

func occurrences(text, part string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for from := 0; part != ""; {
			at := strings.Index(text[from:], part)
			if at < 0 {
				return
			}
			span := Span{from + at, from + at + len(part)}
			before, _ := utf8.DecodeLastRuneInString(text[:span.Start])
			after, _ := utf8.DecodeRuneInString(text[span.End:])
			if !isWordRune(before) && !isWordRune(after) && !yield(span) {
				return
			}
			from = span.End
		}
	}
}

// Differences returns the parts of a text that its twin has otherwise. It takes in the whole of a word that differs,
// and the punctuation between two such words.
func Differences(text, twin string) (spans []Span) {
	if text == twin {
		return nil
	}
	eachUnequal(text, twin, linesOf(text), linesOf(twin), func(line, twinLine Span) {
		eachUnequal(text, twin, fieldsOf(text, line), fieldsOf(twin, twinLine), func(field, twinField Span) {
			span := withoutSharedEnds(text, field, twinField.In(twin))
			if last := len(spans) - 1; last >= 0 && !strings.ContainsFunc(text[spans[last].End:span.Start], isWordRune) {
				spans[last].End = span.End
			} else if span.Start < span.End {
				spans = append(spans, span)
			}
		})
	})
	return spans
}

// eachUnequal calls visit for each piece of a text that its twin lacks, with the twin's piece in its place or an empty one.
func eachUnequal(text, twin string, pieces, twinPieces []Span, visit func(piece, twinPiece Span)) {
	operations := []difflib.OpCode{{Tag: 'r', I2: len(pieces), J2: len(twinPieces)}}
	if len(pieces) != len(twinPieces) {
		operations = difflib.NewMatcher(textsOf(text, pieces), textsOf(twin, twinPieces)).GetOpCodes()
	}
	for _, operation := range operations {
		for i := operation.I1; i < operation.I2; i++ {
			var twinPiece Span
			if j := operation.J1 + i - operation.I1; j < operation.J2 {
				twinPiece = twinPieces[j]
			}
			if pieces[i].In(text) != twinPiece.In(twin) {
				visit(pieces[i], twinPiece)
			}
		}
	}
}

func textsOf(text string, spans []Span) []string {
	texts := make([]string, len(spans))
	for i, span := range spans {
		texts[i] = span.In(text)
	}
	return texts
}

func linesOf(text string) (spans []Span) {
	start := 0
	for line := range strings.Lines(text) {
		spans, start = append(spans, Span{start, start + len(line)}), start+len(line)
	}
	return spans
}

// fieldsOf cuts a part of a text at white space, between the parts of a URL, and after each item of JSON.
func fieldsOf(text string, within Span) (spans []Span) {
	isOpen := false
	for offset, r := range within.In(text) {
		at := within.Start + offset
		_, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case unicode.IsSpace(r):
			isOpen = false
		case isOpen && r != '@':
			endsItem := r == ',' && strings.HasPrefix(text[at+1:], `"`)
			spans[len(spans)-1].End, isOpen = at+size, !endsItem && !strings.ContainsRune("?&;", r)
		default:
			spans, isOpen = append(spans, Span{at, at + size}), true
		}
	}
	return spans
}

// withoutSharedEnds leaves out of a field what its twin has too, up to the punctuation that sets a value apart.
func withoutSharedEnds(text string, field Span, twin string) Span {
	own := field.In(text)
	start, end := 0, 0
	for start < min(len(own), len(twin)) && own[start] == twin[start] {
		start++
	}
	shared := own[:start]
	start = strings.LastIndexAny(shared, `=:"'(,?&;[{>`) + 1
	if strings.HasPrefix(shared[start:], "//") {
		start += len("//")
	}
	for end < min(len(own), len(twin))-start && own[len(own)-1-end] == twin[len(twin)-1-end] {
		end++
	}
	if at := strings.IndexAny(own[len(own)-end:], `@:"'),&;]}<`); at >= 0 {
		return Span{field.Start + start, field.End - end + at}
	}
	return Span{field.Start + start, field.End}
}
