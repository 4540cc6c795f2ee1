package conceal

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/secret"
)

// leaks are the texts of a step that come from its secrets, in the forms that its templates have given them.
//
// A message that has none of them needs no second look. One that has is compared with its twin's, since the word may
// be there by chance. Only if the twin lacks the message, because the secret's very content is at fault, do they decide.
type leaks struct {
	parts []string
	words map[string]bool
}

var wordPattern = lazy.Regexp(`[\pL\pN]+`)

const (
	// shortestWord is the least length of a secret's word that is looked for by itself.
	shortestWord = 4
	// longPart is the length from which a text does not stand within another word by chance.
	longPart = 12
)

func (l *leaks) addTree(tree any, twin secret.Twin, path model.Path) {
	switch tree := tree.(type) {
	case map[string]any:
		for key, inner := range twin.Entries(tree) {
			if inner.HasOtherKey {
				l.add(key)
			}
			l.addTree(tree[key], inner, path.With(key))
		}
	case []any:
		for i, inner := range twin.Items(tree) {
			l.addTree(tree[i], inner, path.At(i))
		}
	default:
		if !isName(path) {
			l.addScalar(tree, twin)
		}
	}
}

func (l *leaks) addScalar(scalar any, twin secret.Twin) {
	for _, span := range twin.Differences(scalar) {
		part := span.In(secret.Text(scalar))
		l.add(part)
		if decoded, isEncoded := secret.Decoded(secret.Text(scalar)); isEncoded {
			l.add(decoded)
		}
	}
}

func (l *leaks) add(part string) {
	if l.words == nil {
		l.words = map[string]bool{}
	}
	// A file in a Secret is full of ordinary words.
	isFile := strings.Contains(strings.TrimSpace(part), "\n")
	for line := range strings.Lines(part) {
		if line = strings.TrimSpace(line); len(line) >= longPart || !isFile && len(line) > 1 {
			quoted := strconv.Quote(line)
			l.parts = append(l.parts, line, quoted[1:len(quoted)-1])
		}
	}
	for _, word := range wordPattern().FindAllString(part, -1) {
		if len(word) >= shortestWord && (!isFile || len(word) >= longPart || strings.ContainsFunc(word, unicode.IsDigit)) {
			l.words[strings.ToLower(word)] = true
		}
	}
}

// in returns the parts of a text that may come from the secrets.
func (l *leaks) in(text string) (spans []secret.Span) {
	for _, part := range l.parts {
		if at := strings.Index(text, part); at >= 0 {
			spans = append(spans, secret.Occurrences(text, part)...)
			if len(part) >= longPart {
				spans = append(spans, secret.Span{Start: at, End: at + len(part)})
			}
		}
	}
	for _, at := range wordPattern().FindAllStringIndex(text, -1) {
		word, rest := text[at[0]:at[1]], text[at[1]:]
		isCutShort := (strings.HasPrefix(rest, "...") || strings.HasPrefix(rest, "…")) && slices.ContainsFunc(l.parts, func(part string) bool { return strings.Contains(part, word) })
		if l.words[strings.ToLower(word)] || isCutShort {
			spans = append(spans, secret.Span{Start: at[0], End: at[1]})
		}
	}
	return spans
}

var (
	namePattern = lazy.Regexp(`[\w.$/-]+`)
	// writtenName matches what a template calls a key or a helper.
	writtenName = lazy.Regexp(`\w\.\w`)
)

// namesIn lists the names of keys and helpers that a message quotes from a template.
func namesIn(message string, template []byte) (names []string) {
	for _, name := range namePattern().FindAllString(message, -1) {
		if writtenName().MatchString(name) && strings.Contains(string(template), strings.TrimRight(name, ".")) {
			names = append(append(names, name), strings.Split(name, ".")...)
		}
	}
	return names
}

// without cuts some names out of the spans of a text. What is left of a span stays hidden unless isPublic says otherwise.
func without(names []string, text string, spans []secret.Span, isPublic func(rest string) bool) []secret.Span {
	if len(spans) == 0 {
		return nil
	}
	var kept []secret.Span
	for _, name := range names {
		kept = append(kept, secret.Occurrences(text, name)...)
	}
	kept = secret.Joined(kept)
	var left []secret.Span
	for _, span := range secret.Joined(spans) {
		isCut := false
		add := func(rest secret.Span) {
			if rest.Start < rest.End && (!isCut || wordPattern().MatchString(rest.In(text)) && !isPublic(rest.In(text))) {
				left = append(left, rest)
			}
		}
		for _, name := range kept {
			if name.Start < span.End && name.End > span.Start {
				isCut = true
				add(secret.Span{Start: span.Start, End: name.Start})
				span.Start = name.End
			}
		}
		add(span)
	}
	return left
}

// hider hides the secrets in the texts about some steps.
type hider struct {
	steps []*step
	mark  string
	// names are those of keys, helpers and files that the texts may have.
	names []string
}

// suspects returns the parts of a text that may come from a secret.
func (h hider) suspects(text string) (spans []secret.Span) {
	for _, s := range h.steps {
		spans = append(spans, s.leaks.in(text)...)
	}
	return spans
}

// beside hides what a text's twin has otherwise.
func (h hider) beside(text, twin string) string {
	spans := secret.Differences(text, twin)
	for i := 0; i < len(h.steps) && len(spans) > 0; i++ {
		spans = without(h.steps[i].names(h.steps[i].twin), text, spans, func(rest string) bool { return strings.Contains(twin, rest) })
	}
	return secret.Hide(text, spans, h.mark)
}

// alone hides all that may come from a secret, in a text that has no twin.
func (h hider) alone(text string) string {
	spans, names := h.suspects(text), h.names
	for i := 0; i < len(h.steps) && len(spans) > 0; i++ {
		names = slices.Concat(names, h.steps[i].names(nil))
	}
	// A secret that only begins with a name is hidden whole.
	spans = slices.DeleteFunc(secret.Joined(spans), func(span secret.Span) bool {
		return len(without(names, text, []secret.Span{span}, func(string) bool { return false })) == 0
	})
	return secret.Hide(text, spans, h.mark)
}
