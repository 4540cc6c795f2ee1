// Package repair proposes edits that would undo a slip in a template or a values file, and applies edits to a file's
// bytes. It sees only text, and so most of what it proposes is wrong: package mend tries each proposal.
package repair

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chartguard/chartguard/lint/internal/action"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
)

// Source is a file that may be edited.
type Source struct {
	model.File
	// Text is the decoded Data, in which edits count their offsets.
	Text    string
	actions func() []action.Action
}

// NewSource decodes a file.
func NewSource(file model.File) *Source {
	s := &Source{File: file, Text: textfile.Decode(file.Data)}
	s.actions = sync.OnceValue(func() []action.Action { return slices.DeleteFunc(action.Scan(s.Text), action.Action.IsComment) })
	return s
}

// Span is a part of a source.
type Span struct {
	Source     *Source
	Start, End int
}

// Line returns the span of a line without its end. That of a line which the source lacks is empty.
func (s *Source) Line(number int) Span {
	start := 0
	for line := range strings.Lines(s.Text) {
		if number--; number == 0 {
			return Span{s, start, start + len(strings.TrimSuffix(line, "\n"))}
		}
		start += len(line)
	}
	return Span{s, start, start}
}

func (s Span) String() string { return s.Source.Text[s.Start:s.End] }

// Part returns the span between two offsets of this one.
func (s Span) Part(start, end int) Span { return Span{s.Source, s.Start + start, s.Start + end} }

// Trimmed leaves out the spaces at both ends.
func (s Span) Trimmed() Span {
	start := len(s.String()) - len(strings.TrimLeft(s.String(), " \t"))
	return s.Part(start, max(start, len(strings.TrimRight(s.String(), " \t"))))
}

// Words returns each place in the span at which a text stands, other than within a longer word.
func (s Span) Words(word string) (spans []Span) {
	text := s.String()
	isLetter := func(at int) bool {
		return at >= 0 && at < len(text) && (text[at] == '_' || unicode.IsLetter(rune(text[at])) || unicode.IsDigit(rune(text[at])))
	}
	for from := 0; word != ""; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(word)
		if (!isLetter(start-1) || !isLetter(start)) && (!isLetter(end) || !isLetter(end-1)) {
			spans = append(spans, s.Part(start, end))
		}
		from = end
	}
	return spans
}

// Whole returns the span of all of the source.
func (s *Source) Whole() Span { return Span{s, 0, len(s.Text)} }

// actionsOn returns the actions that have a part on a line.
func (s Span) actionsOn() []action.Action {
	return slices.DeleteFunc(slices.Clone(s.Source.actions()), func(a action.Action) bool { return a.End <= s.Start || a.Start > s.End })
}

// codeOf returns the span of an action's code.
func (s *Source) codeOf(a action.Action) Span { return Span{s, a.CodeAt, a.CodeAt + len(a.Code)} }

// Edit puts a text in the place of a span.
type Edit struct {
	Span
	Text string
}

func (s Span) becomes(text string) Edit    { return Edit{s, text} }
func (s Span) prefixed(text string) Edit   { return Edit{s.Part(0, 0), text} }
func (s Span) followedBy(text string) Edit { return Edit{Span{s.Source, s.End, s.End}, text} }

// Resolved returns the edit with lines and columns of the source.
func (e Edit) Resolved() model.TextEdit {
	resolved := model.TextEdit{File: e.Source.Path, Text: e.Text}
	resolved.Line, resolved.Column = positionOf(e.Source.Text[:e.Start])
	resolved.EndLine, resolved.EndColumn = positionOf(e.Source.Text[:e.End])
	return resolved
}

func positionOf(before string) (line, column int) {
	return 1 + strings.Count(before, "\n"), 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
}

// Evidence is what speaks for a proposal before it is tried. The lower ones come first, and the higher ones are not
// tried once one of those has worked.
type Evidence int

// The kinds of evidence.
const (
	// NearName is a name that is one slip away from one that exists.
	NearName Evidence = 2 * iota
	// Usual is an edit that gives an action the form that it mostly has in such a place.
	Usual
	Possible
)

// InHelper is added for an edit of a helper's layout, since its other callers may well work with it as it is.
const InHelper Evidence = 1

// usualIfFirst is the evidence for one of some choices, of which the first is the usual one.
func usualIfFirst(index int) Evidence {
	if index == 0 {
		return Usual
	}
	return Possible
}

// Proposal is some edits that may mend a finding.
type Proposal struct {
	Edits []Edit
	// At is the mistake that they undo. Its Source is nil if they only add what the finding's own place lacks.
	At Span
	// Advice says in a sentence what they do.
	Advice   string
	Evidence Evidence
	// IsNeutral is set if they are meant to leave every object as it is.
	IsNeutral bool
	// Converts is set if they change how any value is printed, and not only where.
	Converts bool
}

func propose(evidence Evidence, at Span, advice string, edits ...Edit) Proposal {
	return Proposal{Edits: edits, At: at, Advice: advice, Evidence: evidence}
}
