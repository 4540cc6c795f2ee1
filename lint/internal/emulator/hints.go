package emulator

import "github.com/chartguard/chartguard/lint/internal/model"

// HintKind says how a template used a key of the values.
type HintKind uint8

// The kinds of Hint.
const (
	// Tested is a key that was used as a condition.
	Tested HintKind = iota
	// Compared is a key that was compared with Hint.Text.
	Compared
	// Inspected is a key whose type was tested, as with `kindIs`.
	Inspected
	// Swallowed is a false that `default` or `coalesce` replaced with true. Hint.Text is the key that gave the true, if one did.
	Swallowed
)

// Hint is a use of a key that suggests other values to try, or a mistake.
type Hint struct {
	Kind HintKind
	Path model.Path
	// Key is Path as --set writes it.
	Key  string
	Text string
	// Site is set for Swallowed.
	Site Site
}

func (m *machine) hint(kind HintKind, source *input, text string) {
	if !source.inValues {
		return
	}
	hint := Hint{Kind: kind, Path: source.path, Key: source.setKey, Text: text}
	switch kind {
	case Tested:
		state := m.state(source)
		if state.tested == m.fileTick {
			return
		}
		state.tested = m.fileTick
	case Swallowed:
		hint.Site = m.site()
		fallthrough
	case Compared, Inspected:
		for _, known := range m.output.Hints {
			if known.Kind == kind && known.Key == hint.Key && known.Text == text {
				return
			}
		}
	}
	m.output.Hints = append(m.output.Hints, hint)
}

func (m *machine) hintSwallowed(given, fallback operand) {
	if given.value != false || given.source == nil || fallback.value != true && fallback.value != "true" {
		return
	}
	key := ""
	if fallback.source != nil {
		key = fallback.source.setKey
	}
	m.hint(Swallowed, given.source, key)
}
