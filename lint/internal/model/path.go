package model

import (
	"slices"
	"strconv"
	"strings"
)

// Path leads to a field of an object or a key of the values. A list index is its decimal digits.
type Path []string

// With returns a longer path that shares no memory with p.
func (p Path) With(keys ...string) Path {
	if len(keys) == 0 {
		return slices.Clip(p)
	}
	return append(append(make(Path, 0, len(p)+len(keys)), p...), keys...)
}

// At returns the path of an item of the list at p.
func (p Path) At(index int) Path { return p.With(strconv.Itoa(index)) }

// Field writes the path as Kubernetes does in its errors: spec.ports[0].name.
func (p Path) Field() string {
	var text strings.Builder
	for i, key := range p {
		if _, err := strconv.Atoi(key); err == nil && i > 0 {
			text.WriteString("[" + key + "]")
			continue
		}
		if i > 0 {
			text.WriteByte('.')
		}
		text.WriteString(key)
	}
	return text.String()
}

var keyEscaper = strings.NewReplacer(`\`, `\\`, ".", `\.`, ",", `\,`, "=", `\=`, "[", `\[`)

// Key writes a path through maps as --set reads it.
func (p Path) Key() string {
	escaped := make([]string, len(p))
	for i, key := range p {
		escaped[i] = keyEscaper.Replace(key)
	}
	return strings.Join(escaped, ".")
}

// Lookup follows the path through the maps and lists of values or of a manifest.
func (p Path) Lookup(tree any) (value any, found bool) {
	for _, key := range p {
		switch node := tree.(type) {
		case map[string]any:
			if tree, found = node[key]; !found {
				return nil, false
			}
		case []any:
			index, err := strconv.Atoi(key)
			if err != nil || index < 0 || index >= len(node) {
				return nil, false
			}
			tree = node[index]
		default:
			return nil, false
		}
	}
	return tree, true
}

// Below returns the rest of the path if it begins with prefix.
func (p Path) Below(prefix Path) (rest Path, ok bool) {
	if len(p) < len(prefix) || !slices.Equal(p[:len(prefix)], prefix) {
		return nil, false
	}
	return p[len(prefix):], true
}

// ParseKey reads what Key writes.
func ParseKey(key string) Path {
	var path Path
	var step strings.Builder
	for i := 0; i < len(key); i++ {
		switch {
		case key[i] == '\\' && i+1 < len(key):
			i++
			step.WriteByte(key[i])
		case key[i] == '.':
			path = append(path, step.String())
			step.Reset()
		default:
			step.WriteByte(key[i])
		}
	}
	return append(path, step.String())
}

// IsIndex reports whether a step of a path is the index of a list's item.
func IsIndex(step string) bool { return step != "" && strings.Trim(step, "0123456789") == "" }

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// ParsePointer reads a JSON pointer, such as /spec/replicas.
func ParsePointer(pointer string) Path {
	path := Path(strings.Split(pointer, "/")[1:])
	for i := range path {
		path[i] = pointerEscapes.Replace(path[i])
	}
	return path
}
