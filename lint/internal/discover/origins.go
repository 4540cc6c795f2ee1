package discover

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// withOrigins gives each line of a rendered file's objects its origin: the values that it hands on, or else its template.
func (r *renderer) withOrigins(objects []deployer.Object, output *render.Rendered, file render.File) []deployer.Object {
	traced := model.File{Path: file.Path, Data: []byte(file.Text), Origins: make([]model.Origin, strings.Count(file.Text, "\n")+1)}
	keysAt, guardsAt := make([][]model.Path, len(traced.Origins)), make([][]model.Path, len(traced.Origins))
	for i := range traced.Origins {
		at, origin := r.locator.Line(output, &timeline.File{Name: file.Name, Path: file.Path}, i+1)
		traced.Origins[i], keysAt[i], guardsAt[i] = model.Origin{From: i + 1, File: at.File, Line: at.Line}, origin.Values, origin.Guards
	}
	copies := copyFinder{given: output.Prepared.Given}
	// visit gets the number of lines before the text that the node was parsed from.
	var visit func(node *yaml.Node, path model.Path, line, offset int)
	visit = func(node *yaml.Node, path model.Path, line, offset int) {
		if i := line + offset - 1; i >= 0 && i < len(keysAt) {
			at := r.placeInValues(output.Prepared, keysAt[i], path, node)
			if key := copies.find(slices.Concat(keysAt[i], guardsAt[i]), path, node); at.Line == 0 && key != nil {
				at = r.locator.Value(output.Prepared, key).Location
			}
			if at.Line > 0 {
				traced.Origins[i].File, traced.Origins[i].Line = at.File, at.Line
			}
		}
		for i, item := range node.Content {
			if node.Kind == yaml.SequenceNode {
				visit(item, path.With(strconv.Itoa(i)), item.Line, offset)
			} else if i%2 == 1 {
				visit(item, path.With(node.Content[i-1].Value), node.Content[i-1].Line, offset)
			}
		}
		if node.Style&yaml.LiteralStyle != 0 && len(path) > 0 && path[len(path)-1] == "values" {
			inner, _ := yamlpos.Documents("", []byte(node.Value))
			for _, root := range inner {
				visit(root, path, 0, offset+node.Line)
			}
		}
	}
	for i := range objects {
		copies.last = nil
		visit(objects[i].Root, nil, 0, 0)
		objects[i].File = traced
	}
	return objects
}

// placeInValues finds a field among the values that its line has printed, whole or as a part of a map.
func (r *renderer) placeInValues(prepared *render.Prepared, printed []model.Path, field model.Path, node *yaml.Node) model.Location {
	for start := range len(field) + 1 {
		for _, key := range slices.Backward(printed) {
			key = key.With(field[start:]...)
			value, found := key.Lookup(prepared.Values)
			if _, isMap := value.(map[string]any); found && isMap == (node.Kind == yaml.MappingNode) && len(key) > 0 {
				return r.locator.Value(prepared, key).Location
			}
		}
	}
	return model.Location{}
}

// copyFinder finds the value that a field is a copy of, where the emulator knows only the list that it lies in.
type copyFinder struct {
	given map[string]any
	// byName holds the keys below a list, by their last name and, for a scalar, its text.
	byName map[[2]string][]model.Path
	// last is the key that the object's latest field has come from. Its other fields are likely to come from the same item.
	last model.Path
}

// find returns a key at or below one that a line has read, with a field's name and its value, or nil.
func (c *copyFinder) find(printed []model.Path, field model.Path, node *yaml.Node) (best model.Path) {
	if len(printed) == 0 || len(field) == 0 {
		return nil
	}
	if c.byName == nil {
		c.byName = map[[2]string][]model.Path{}
		c.index(c.given, nil)
	}
	bestScore, isTied := -1, false
	for _, key := range c.byName[[2]string{field[len(field)-1], node.Value}] {
		if !slices.ContainsFunc(printed, func(above model.Path) bool { return sharedSteps(above, key) == len(above) }) {
			continue
		}
		if score := sharedSteps(key, c.last); score > bestScore {
			best, bestScore, isTied = key, score, false
		} else if score == bestScore {
			isTied = true
		}
	}
	if isTied {
		return nil
	}
	if best != nil {
		c.last = best
	}
	return best
}

func (c *copyFinder) index(value any, key model.Path) {
	text := ""
	switch value := value.(type) {
	case map[string]any:
		for _, name := range model.SortedKeys(value) {
			c.index(value[name], key.With(name))
		}
	case []any:
		for i, item := range value {
			c.index(item, key.At(i))
		}
	case float64:
		text = strconv.FormatFloat(value, 'f', -1, 64)
	default:
		text = fmt.Sprint(value)
	}
	if len(key) > 0 {
		name := [2]string{key[len(key)-1], text}
		c.byName[name] = append(c.byName[name], key)
	}
}

// sharedSteps counts the steps with which two paths begin alike.
func sharedSteps(a, b model.Path) (count int) {
	for count < min(len(a), len(b)) && a[count] == b[count] {
		count++
	}
	return count
}
