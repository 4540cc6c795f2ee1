package values

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Origin says where a value that chartguard tries comes from, and so how far the chart answers for it.
type Origin uint8

// The origins.
const (
	// Offered is a value that the chart offers: the other side of a toggle, one of its choices, or its default.
	Offered Origin = iota
	// Example is one that the chart's documentation shows.
	Example
	// Typed is a valid value of the Kubernetes field that the key is named after or printed into.
	Typed
	// OtherForm is a valid value of such a field in a form that templates often do not expect, as a tag of digits is.
	OtherForm
	// Guessed is made up, so that the chart may rightly fail on it.
	Guessed
	// Placeholder stands in for a value that the chart insists on and nobody has given.
	Placeholder
)

// Assignment is a value that chartguard adds to the user's. A path into a list needs an earlier assignment of that list.
type Assignment struct {
	Path model.Path
	// Value holds its whole numbers as int64, as --set gives them.
	Value  any
	Origin Origin
}

// Equal reports whether two assignments have the same effect.
func (a Assignment) Equal(other Assignment) bool {
	return slices.Equal(a.Path, other.Path) && reflect.DeepEqual(a.Value, other.Value)
}

func (a Assignment) String() string { return a.Path.Key() + "=" + a.json() }

func (a Assignment) json() string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	// Values are plain maps, lists and scalars, which always encode.
	_ = encoder.Encode(a.Value)
	return strings.TrimSuffix(text.String(), "\n")
}

// Texts returns the strings and the numbers in the value.
func (a Assignment) Texts() []string {
	var texts []string
	model.Walk(a.Value, func(_ model.Path, value any) {
		if _, isBool := value.(bool); !isBool && value != nil && value != "" {
			texts = append(texts, fmt.Sprint(value))
		}
	})
	return texts
}

// Apply returns a tree with the assignment made, and leaves the given one as it is. Maps merge, as they do in Helm.
func (a Assignment) Apply(tree map[string]any) map[string]any {
	return assign(tree, a.Path, a.Value).(map[string]any)
}

// Effect returns what is at a path after the assignment, given what was there before.
func (a Assignment) Effect(path model.Path, before any) any {
	if rest, below := a.Path.Below(path); below {
		return assign(before, rest, a.Value)
	}
	if rest, below := path.Below(a.Path); below {
		if inner, found := rest.Lookup(a.Value); found {
			return assign(before, nil, inner)
		} else if _, merges := a.Value.(map[string]any); !merges {
			return nil
		}
	}
	return before
}

// Into makes the assignment in a tree, which it changes.
func (a Assignment) Into(tree map[string]any) {
	path := a.Path
	for ; len(path) > 1; path = path[1:] {
		inner, _ := tree[path[0]].(map[string]any)
		if inner == nil {
			break
		}
		tree = inner
	}
	tree[path[0]] = assign(tree[path[0]], path[1:], model.Copy(a.Value))
}

func assign(tree any, path model.Path, value any) any {
	entries, isMap := tree.(map[string]any)
	if len(path) == 0 {
		if more, addsEntries := value.(map[string]any); isMap && entries != nil && addsEntries {
			return model.Overlay(entries, more)
		}
		return value
	}
	if items, isList := tree.([]any); isList {
		if at, err := strconv.Atoi(path[0]); err == nil && at < len(items) {
			items = slices.Clone(items)
			items[at] = assign(items[at], path[1:], value)
			return items
		}
	}
	changed := make(map[string]any, len(entries)+1)
	maps.Copy(changed, entries)
	changed[path[0]] = assign(entries[path[0]], path[1:], value)
	return changed
}

// Arguments writes assignments for Helm: as --set takes them or, where that cannot say the value, as --set-json does.
func Arguments(assignments []Assignment) (set, setJSON []string) {
	var tree map[string]any
	for _, assignment := range assignments {
		tree = assignment.Apply(tree)
	}
	for i, assignment := range assignments {
		isCovered := false
		for j, other := range assignments {
			rest, below := assignment.Path.Below(other.Path)
			isCovered = isCovered || below && (len(rest) > 0 || j < i)
		}
		if isCovered {
			continue
		}
		assignment.Value, _ = assignment.Path.Lookup(tree)
		if arguments, fits := setArguments(assignment.Path.Key(), assignment.Value); fits {
			set = append(set, arguments...)
		} else {
			setJSON = append(setJSON, assignment.String())
		}
	}
	return set, setJSON
}

var (
	// retyped matches the texts that --set would read as something else.
	retyped      = lazy.Regexp(`^(?i:true|false|null|[-+]?\d+)$|\n`)
	escapeForSet = strings.NewReplacer(`\`, `\\`, ",", `\,`, "{", `\{`).Replace
)

func setArguments(key string, value any) (arguments []string, fits bool) {
	add := func(key string, value any) bool {
		more, fits := setArguments(key, value)
		arguments = append(arguments, more...)
		return fits
	}
	switch value := value.(type) {
	case map[string]any:
		fits = len(value) > 0
		for _, name := range slices.Sorted(maps.Keys(value)) {
			fits = add(key+"."+model.Path{name}.Key(), value[name]) && fits && name != ""
		}
		return arguments, fits
	case []any:
		fits = len(value) > 0
		for i, item := range value {
			_, isList := item.([]any)
			fits = add(fmt.Sprintf("%s[%d]", key, i), item) && fits && !isList
		}
		return arguments, fits
	case string:
		// --set drops an empty text that ends an item of a list.
		return []string{key + "=" + escapeForSet(value)}, !retyped().MatchString(value) && (value != "" || !strings.Contains(key, "["))
	case nil:
		return []string{key + "=null"}, true
	case float64:
		return nil, false
	}
	return []string{key + "=" + fmt.Sprint(value)}, true
}

// AsSet returns a copy of a value whose whole numbers are int64, as --set would give them.
func AsSet(value any) any {
	switch value := value.(type) {
	case map[string]any:
		entries := make(map[string]any, len(value))
		for name, entry := range value {
			entries[name] = AsSet(entry)
		}
		return entries
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = AsSet(item)
		}
		return items
	case json.Number:
		number, _ := value.Float64()
		return AsSet(number)
	case float64:
		if whole := int64(value); float64(whole) == value {
			return whole
		}
	}
	return value
}

// IsEmpty reports whether `if` takes a value for false.
func IsEmpty(value any) bool {
	isTrue, _ := template.IsTrue(value)
	return !isTrue
}
