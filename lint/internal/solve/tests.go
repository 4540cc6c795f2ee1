package solve

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/manual"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// PathOf returns where a key is in some values. For an Item it takes the first of a list, or the first entry of a
// map that has what the key asks for. It reports false if there is none.
func PathOf(key *outline.Key, tree map[string]any) (model.Path, bool) {
	return pathOf(key, func(path model.Path) any {
		value, _ := path.Lookup(tree)
		return value
	})
}

func pathOf(key *outline.Key, at func(model.Path) any) (model.Path, bool) {
	if !key.IsInItem() {
		return key.Path(), true
	}
	path := append(slices.Clone(key.Path()), "")
	for i, name := range key.Path() {
		if name != "*" {
			continue
		}
		if path[i] = firstItem(at(path[:i]), path[i+1], i == 0); path[i] == "" {
			return nil, false
		}
	}
	return path[:len(path)-1], true
}

// firstItem prefers an entry that has a key. At the top of the values only such an entry will do: a loop over
// them all makes no setting of a key in each.
func firstItem(container any, wantedKey string, isTop bool) string {
	if items, _ := container.([]any); len(items) > 0 {
		return "0"
	}
	entries, _ := container.(map[string]any)
	first := ""
	for name, entry := range entries {
		if first != "" && name > first {
			continue
		}
		if _, has := (model.Path{wantedKey}).Lookup(entry); has {
			first = name
		}
	}
	if first != "" || isTop {
		return first
	}
	for name, entry := range entries {
		if (wantedKey == "" || wantedKey == "*" || manual.ShapeOf(entry) == manual.Map) && (first == "" || name < first) {
			first = name
		}
	}
	return first
}

var shapesByKind = map[string]manual.Shape{
	"invalid": manual.AnyShape, "<nil>": manual.AnyShape, "string": manual.Text, "bool": manual.Boolean,
	"float64": manual.Number, "int": manual.Number, "int64": manual.Number,
	"slice": manual.List, "[]interface {}": manual.List, "map": manual.Map, "map[string]interface {}": manual.Map,
}

// passes applies a test of one key to a value.
func passes(c *outline.Condition, value any) bool {
	switch c.Test {
	case outline.Enables:
		return value != false
	case outline.Exists:
		return value != nil
	case outline.Equals:
		// Templates often change the case of what they compare.
		return value != nil && isScalar(manual.ShapeOf(value)) && strings.EqualFold(fmt.Sprint(value), fmt.Sprint(c.Value))
	case outline.Exceeds:
		number, _ := strconv.ParseFloat(fmt.Sprint(value), 64)
		return number > float64(c.Value.(int64))
	case outline.IsKind:
		shape, known := shapesByKind[c.Value.(string)]
		return known && shape == manual.ShapeOf(value)
	default:
		return !values.IsEmpty(value)
	}
}

// valueFor returns a value that makes a test come out as wanted, which the current one does not.
func (s *Solver) valueFor(c *outline.Condition, wanted bool, path model.Path, current any) (values.Assignment, bool) {
	offered := func(value any) (values.Assignment, bool) { return values.Assignment{Path: path, Value: value}, true }
	switch {
	case c.Test == outline.Enables:
		return offered(wanted)
	case c.Test == outline.Exceeds && wanted:
		return offered(c.Value.(int64) + 1)
	case c.Test == outline.Exceeds:
		return offered(c.Value)
	case c.Test == outline.Equals && wanted:
		return s.choice(c.Key, path, c.Value), true
	case c.Test == outline.Equals:
		for _, other := range s.Choices(c.Key) {
			if !passes(c, other) {
				return s.choice(c.Key, path, other), true
			}
		}
		if on, isBool := current.(bool); isBool {
			return offered(!on)
		} else if sample := s.Sample(c.Key, path); !passes(c, sample.Value) {
			return sample, true
		}
		return values.Assignment{Path: path, Value: s.build(c.Key, path), Origin: values.Guessed}, true
	case c.Test == outline.IsKind && wanted == (c.Value != "invalid"):
		return s.ofKind(c, wanted, path)
	case wanted && c.Test != outline.IsKind:
		return s.Sample(c.Key, path), true
	case c.Test != outline.IsSet || manual.ShapeOf(current) == manual.Map:
		// Only null takes a default away, and templates that read below it rightly count on the map.
		return values.Assignment{Path: path}, len(c.Key.Children) == 0 || c.Key.Has(outline.Tested|outline.Inspected) && manual.ShapeOf(current) == manual.Map && !hasToggle(current)
	}
	return offered(map[manual.Shape]any{manual.Boolean: false, manual.Text: "", manual.Number: int64(0), manual.List: []any{}}[manual.ShapeOf(current)])
}

func hasToggle(block any) bool {
	_, has := model.Path{"enabled"}.Lookup(block)
	return has
}

// choice gives a key a value that a template compares it with. That may be a text for a boolean, or a mere marker.
func (s *Solver) choice(key *outline.Key, path model.Path, value any) values.Assignment {
	text, isText := value.(string)
	switch lower := strings.ToLower(text); {
	case isText && (lower == "true" || lower == "false") && s.Manual.Of(key).Shape != manual.Text:
		return values.Assignment{Path: path, Value: lower == "true"}
	case isText && text != "" && text != "-" && !IsChoice(text):
		return values.Assignment{Path: path, Value: value, Origin: values.Guessed}
	}
	return values.Assignment{Path: path, Value: value}
}

// IsChoice reports whether a text that a key is compared with is a word, and no marker of a missing value.
func IsChoice(text string) bool {
	switch strings.ToLower(text) {
	case "", "true", "false", "null", "nil", "invalid":
		return false
	}
	return strings.ContainsRune("abcdefghijklmnopqrstuvwxyz", rune(strings.ToLower(text)[0])) && !strings.ContainsAny(text, " :{")
}

// Choices lists the values that the schema allows for a key or, without one, the words that it is compared with.
func (s *Solver) Choices(key *outline.Key) []any {
	listed := s.Manual.Of(key).Choices
	if listed == nil {
		listed = key.Compared
	}
	var choices []any
	for _, choice := range listed {
		if text, isText := choice.(string); isText && IsChoice(text) {
			choices = append(choices, choice)
		}
	}
	return choices
}

// isCustomAPI reports whether an API is one that an add-on brings, and not an old one of Kubernetes itself.
func isCustomAPI(api string) bool {
	group, _, _ := strings.Cut(api, "/")
	if inner, isKubernetes := strings.CutSuffix(group, ".k8s.io"); isKubernetes {
		return inner == "autoscaling" || inner == "gateway.networking" || inner == "snapshot.storage"
	}
	return strings.Contains(group, ".")
}

// ofKind gives a key a type that a template asks for, or another than that. Helpers that take any value ask for
// each type, so one that the documentation speaks against is given only as a text of YAML.
func (s *Solver) ofKind(c *outline.Condition, wanted bool, path model.Path) (values.Assignment, bool) {
	sample, shape := s.Sample(c.Key, path), shapesByKind[c.Value.(string)]
	switch {
	case passes(c, sample.Value) == wanted:
		return sample, true
	case wanted && shape == manual.Text && !isScalar(manual.ShapeOf(sample.Value)):
		text, err := yaml.Marshal(sample.Value)
		return values.Assignment{Path: path, Value: string(text), Origin: values.Guessed}, err == nil
	}
	forms := map[manual.Shape]any{manual.Text: "example", manual.Boolean: true, manual.List: []any{"example"}, manual.Map: named("example")}
	return values.Assignment{Path: path, Value: forms[shape], Origin: values.Guessed}, s.Manual.Of(c.Key).Shape == manual.AnyShape
}
