package emulator

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
)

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
	// GoSyntax is a map, a list or a nil that was printed as Go prints it, which Hint.Text has. It has no key.
	GoSyntax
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

// rawHint is a Hint in the small form in which a file collects them.
type rawHint struct {
	kind   HintKind
	source *input
	text   string
	site   *Site
}

func (h *rawHint) repeats(other rawHint) bool {
	return h.kind == other.kind && h.source == other.source && h.text == other.text
}

func (h *rawHint) export() Hint {
	hint := Hint{Kind: h.kind, Text: h.text}
	if h.source != nil {
		hint.Path, hint.Key = h.source.path, h.source.setKey
	}
	if h.site != nil {
		hint.Site = *h.site
	}
	return hint
}

func (m *machine) hint(kind HintKind, source *input, text string) {
	if source != nil && !source.inValues {
		return
	}
	hint := rawHint{kind: kind, source: source, text: text}
	if kind == Tested {
		state := m.state(source)
		if state.tested == m.part.tick {
			return
		}
		state.tested = m.part.tick
	} else if slices.ContainsFunc(m.hints[m.part.hints:], hint.repeats) {
		return
	}
	if kind == Swallowed {
		hint.site = new(m.site())
	}
	m.hints = append(m.hints, hint)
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

// hintGoSyntax leaves a hint if a value's printed form is not one that YAML or a program would read as that value.
func (m *machine) hintGoSyntax(value any) {
	switch value := value.(type) {
	case map[string]any:
	case []any:
		if len(value) == 0 || len(value) == 1 && !strings.HasPrefix(fmt.Sprint(value[0]), "map[") {
			return
		}
	default:
		return
	}
	m.hint(GoSyntax, nil, fmt.Sprint(value))
}

// misprint matches what fmt writes for nil, and for an argument that does not suit its verb.
var misprint = lazy.Regexp(`%![a-zA-Z]?\([^()]*\)|<nil>`)

// maxGoSyntax leaves out the print of a whole dot, which would be slow to repeat.
const maxGoSyntax = 4 << 10

// watchPrinting makes the functions that format any value leave hints.
func (t functionTable) watchPrinting() {
	t.wrap("print printf quote squote toString cat", func(m *machine, arguments []any, inner runner) any {
		result := inner(m, arguments)
		text := result.(string)
		if len(text) > maxGoSyntax {
			return result
		}
		for _, argument := range arguments {
			m.hintGoSyntax(argument)
		}
		if strings.Contains(text, "%!") || strings.Contains(text, "<nil>") {
			if found := misprint().FindString(text); found != "" {
				m.hint(GoSyntax, nil, found)
			}
		}
		return result
	})
}
