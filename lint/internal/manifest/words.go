package manifest

import (
	"iter"
	"strings"
)

// Words yields the runs of a text that could be an object's name or a number.
func Words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_'
	})
}

// HasWord reports whether a text contains a name other than as part of a longer name.
func HasWord(text, name string) bool {
	inWord := func(c byte) bool {
		return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '-' || c == '_'
	}
	for from := 0; name != ""; {
		at := strings.Index(text[from:], name)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(name)
		if (start == 0 || !inWord(text[start-1])) && (end == len(text) || !inWord(text[end])) {
			return true
		}
		from = start + 1
	}
	return false
}

// Mentions reports whether the command or a variable holds the name.
func (s Script) Mentions(name string) bool {
	for _, variable := range s.Env {
		if HasWord(variable[1], name) {
			return true
		}
	}
	return HasWord(s.Command, name)
}

func wordsOf(o *Object) map[string]bool {
	words := map[string]bool{}
	var collect func(value any)
	collect = func(value any) {
		switch value := value.(type) {
		case string:
			words[value] = true
			for word := range Words(value) {
				words[word] = true
			}
		case []any:
			for _, item := range value {
				collect(item)
			}
		case map[string]any:
			for _, item := range value {
				collect(item)
			}
		}
	}
	for key, value := range o.Body {
		if key != "metadata" {
			collect(value)
		}
	}
	for key, value := range o.Annotations {
		if !strings.HasPrefix(key, "meta.helm.sh/") {
			collect(value)
		}
	}
	return words
}
