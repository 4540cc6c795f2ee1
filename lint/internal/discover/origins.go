package discover

import (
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
	keysAt := make([][]model.Path, len(traced.Origins))
	for i := range traced.Origins {
		at, origin := r.locator.Line(output, &timeline.File{Name: file.Name, Path: file.Path}, i+1)
		traced.Origins[i], keysAt[i] = model.Origin{From: i + 1, File: at.File, Line: at.Line}, origin.Values
	}
	// visit gets the number of lines before the text that the node was parsed from.
	var visit func(node *yaml.Node, path model.Path, line, offset int)
	visit = func(node *yaml.Node, path model.Path, line, offset int) {
		if i := line + offset - 1; i >= 0 && i < len(keysAt) {
			if at := r.placeInValues(output.Prepared, keysAt[i], path, node); at.Line > 0 {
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
