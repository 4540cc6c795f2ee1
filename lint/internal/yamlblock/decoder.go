// Package yamlblock decodes YAML that is much like some that was decoded before, as the renders of one template are,
// and the CRDs of one operator. It cuts a document into blocks by their indentation, and has the YAML library
// decode each distinct one once.
//
// It takes only what is plainly a map of well-formed blocks. Errors, repeated keys and all oddities are left to the
// caller, who then decodes the whole text.
package yamlblock

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v2"

	"github.com/chartguard/chartguard/lint/internal/reuse"
)

// Decoder remembers the blocks that it has decoded. It is safe for concurrent use.
type Decoder struct {
	mutex sync.RWMutex
	known map[string]any
}

const (
	// smallBlock is the size below which cutting costs more than it saves.
	smallBlock = 400
	// maxIndent bounds how often a line is looked at.
	maxIndent = 80
)

var (
	// errPart is a syntax error, a repeated key or a cut inside a quoted text. Another cut cannot mend errRefused.
	errPart    = errors.New("a part does not decode by itself")
	errRefused = errors.New("a block does not decode")
)

// Decode returns a document in the types of JSON, with int64 for whole numbers. Its parts are shared with other
// results, and must not be changed.
func (d *Decoder) Decode(text string) (document map[string]any, ok bool) {
	if first := contentOf(text); first.indent != 0 || !startsKey(first.text) || hasAnchor(text) || hasOtherBreaks(text) {
		return nil, false
	}
	document, err := d.mapping(text, 0)
	return document, err == nil
}

// mapping decodes the entries whose keys have an indentation.
func (d *Decoder) mapping(text string, indent int) (map[string]any, error) {
	entries := map[string]any{}
	for block := range blocks(text, indent, startsKey) {
		value, err := d.once(block, func() (any, error) { return d.entries(block, indent) })
		more, isMap := value.(map[string]any)
		if err != nil {
			return nil, err
		}
		count := len(entries) + len(more)
		if maps.Copy(entries, more); !isMap || len(entries) != count {
			return nil, errPart
		}
	}
	return entries, nil
}

// entries decodes a block of a map. A large one that has only a key on its first line is cut further.
func (d *Decoder) entries(block string, indent int) (any, error) {
	head, rest, _ := strings.Cut(block, "\n")
	inner := contentOf(rest)
	isList := inner.indent >= indent && startsItem(inner.text)
	if len(block) < 2*smallBlock || indent > maxIndent || !strings.HasSuffix(head, ":") || strings.Contains(head, "#") ||
		!isList && (inner.indent <= indent || !startsKey(inner.text)) {
		return decodeWhole(block)
	}
	key, err := d.once(head, func() (any, error) { return decodeWhole(head) })
	keys, _ := key.(map[string]any)
	var value any
	switch {
	case err != nil || len(keys) != 1:
		err = errPart
	case isList:
		value, err = d.sequence(rest, inner.indent)
	default:
		value, err = d.mapping(rest, inner.indent)
	}
	for name, given := range keys {
		if err == nil && given == nil {
			return map[string]any{name: value}, nil
		}
	}
	return retry(block, err)
}

// sequence decodes the items whose dashes have an indentation.
func (d *Decoder) sequence(text string, indent int) (items []any, err error) {
	for block := range blocks(text, indent, startsItem) {
		value, err := d.once(block, func() (any, error) { return d.items(block, indent) })
		if err != nil {
			return nil, err
		}
		more, isList := value.([]any)
		if !isList {
			return nil, errPart
		}
		items = append(items, more...)
	}
	return items[:len(items):len(items)], nil
}

// items decodes a block of a list. A large one that is a map is cut further.
func (d *Decoder) items(block string, indent int) (any, error) {
	if first := contentOf(block); len(block) < 2*smallBlock || first.start != 0 || !startsKey(first.text[len("- "):]) {
		return decodeWhole(block)
	}
	entries, err := d.mapping(block[:indent]+" "+block[indent+1:], indent+len("- "))
	if err != nil {
		return retry(block, err)
	}
	return []any{entries}, nil
}

// retry decodes a block whose parts have failed. The blocks around it do not try again, which could take long.
func retry(block string, failure error) (any, error) {
	if !errors.Is(failure, errRefused) {
		if value, err := decodeWhole(block); err == nil {
			return value, nil
		}
	}
	return nil, errRefused
}

func (d *Decoder) once(block string, decode func() (any, error)) (any, error) {
	d.mutex.RLock()
	value, isKnown := d.known[block]
	isKnown = isKnown && !reuse.IsOff()
	d.mutex.RUnlock()
	if isKnown {
		return value, nil
	}
	value, err := decode()
	if err == nil {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		if d.known == nil {
			d.known = map[string]any{}
		}
		d.known[block] = value
	}
	return value, err
}

func decodeWhole(block string) (any, error) {
	var value, further any
	decoder := yaml.NewDecoder(strings.NewReader(block))
	decoder.SetStrict(true)
	// A line with too little indentation ends the document, and is no error of it.
	if decoder.Decode(&value) != nil || !errors.Is(decoder.Decode(&further), io.EOF) {
		return nil, errPart
	}
	return plain(value)
}

// plain converts what the library has decoded. It refuses the values that Helm and Kubernetes convert differently.
func plain(value any) (_ any, err error) {
	if text, isText := value.(string); isText && utf8.ValidString(text) {
		return value, nil
	}
	switch value := value.(type) {
	case nil, bool:
		return value, nil
	case int:
		return int64(value), nil
	case float64:
		if value != math.Trunc(value) && !math.IsNaN(value) {
			return value, nil
		} else if !math.Signbit(value) && value < 1<<53 {
			return int64(value), nil
		}
	case []any:
		for i := 0; i < len(value) && err == nil; i++ {
			value[i], err = plain(value[i])
		}
		return value, err
	case map[any]any:
		return plainMap(value)
	}
	return nil, errRefused
}

func plainMap(entries map[any]any) (_ any, err error) {
	converted := make(map[string]any, len(entries))
	for key, item := range entries {
		name, isText := key.(string)
		switch key.(type) {
		case int, bool:
			name, isText = fmt.Sprint(key), true
		}
		if converted[name], err = plain(item); err != nil || !isText || !utf8.ValidString(name) {
			return nil, errRefused
		}
	}
	if len(converted) != len(entries) {
		return nil, errRefused
	}
	return converted, nil
}
