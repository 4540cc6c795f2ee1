package locate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Field finds where a field of an item was written, or else the nearest field above it that exists.
// rendered is nil for a file of plain manifests. key is the values key that gave the field its value, or nil.
func (l *Locator) Field(rendered *render.Rendered, item *timeline.Item, path model.Path) (location model.Location, key model.Path) {
	if at := l.patchBehind(item, path); at.File != "" {
		return at, nil
	}
	tree := l.renderedTree(item)
	place := tree.Find(slices.Concat(item.Prefix, path))
	line := place.Line
	if line == 0 {
		line = tree.FirstLine()
	}
	if line == 0 {
		return model.Location{File: item.File.Path}, nil
	}
	location, origin := l.Line(rendered, item.File, item.Document.Offset+line)
	if rendered != nil && place.Depth == len(item.Prefix)+len(path) {
		value, _ := path.Lookup(item.Body)
		key = sourceKey(origin, rendered.Prepared.Values, path, value)
	}
	return location, key
}

// renderedTree returns the positions in an item's document as its template wrote it.
func (l *Locator) renderedTree(item *timeline.Item) yamlpos.Tree {
	return l.Tree([]byte(cmp.Or(item.File.Patched[item.Document.Offset].Before, item.Document.Text)))
}

// patchBehind returns the line of the post-renderer that has added or changed a field, if one has.
func (l *Locator) patchBehind(item *timeline.Item, path model.Path) model.Location {
	patched, isPatched := item.File.Patched[item.Document.Offset]
	if !isPatched {
		return model.Location{}
	}
	before, after := l.renderedTree(item).Find(path), l.Tree(patched.After.Data).Find(path)
	if after.Depth <= before.Depth && after.Scalar == before.Scalar {
		return model.Location{}
	}
	return patched.After.Locate(after.Line)
}

// KeysBehind returns the keys of the values that the line of a field read, with those of the conditions around it.
// isWritten is false if the object lacks the field, or its line cannot be traced.
func (l *Locator) KeysBehind(rendered *render.Rendered, item *timeline.Item, path model.Path) (keys []model.Path, isWritten bool) {
	origin, isWritten := l.OriginOf(rendered, item, path)
	if !isWritten {
		return nil, false
	}
	return slices.Concat(origin.Values, origin.Guards), true
}

// OriginOf returns what wrote the line of a field or, if the object lacks that, of the nearest field above it.
func (l *Locator) OriginOf(rendered *render.Rendered, item *timeline.Item, path model.Path) (origin emulator.Origin, isWritten bool) {
	whole := slices.Concat(item.Prefix, path)
	place := l.renderedTree(item).Find(whole)
	_, origin = l.Line(rendered, item.File, l.RenderedLine(item, path))
	return origin, place.Depth == len(whole) && place.Line > 0 && origin.Site.Line > 0
}

// Line finds what wrote a line of a rendered file.
func (l *Locator) Line(rendered *render.Rendered, file *timeline.File, line int) (model.Location, emulator.Origin) {
	if file.Source != nil {
		return file.Source.Locate(line), emulator.Origin{}
	}
	if rendered == nil || slices.ContainsFunc(rendered.CRDs, func(crd render.File) bool { return crd.Name == file.Name }) {
		return model.Location{File: file.Path, Line: line}, emulator.Origin{}
	}
	if origins := l.trace(rendered, file.Name); line > 0 && line <= len(origins) && origins[line-1].Site.Line > 0 {
		return origins[line-1].Site.Location(), origins[line-1]
	}
	return model.Location{File: file.Path}, emulator.Origin{}
}

// trace renders one file again to learn which template line wrote each line. It returns nil unless the text comes out
// the same.
func (l *Locator) trace(rendered *render.Rendered, name string) []emulator.Origin {
	file, _ := rendered.File(name)
	at := slices.IndexFunc(rendered.Outputs, func(output *emulator.Output) bool { return output.Name == name })
	if at < 0 || rendered.Outputs[at].Text != file.Text {
		return nil
	}
	// Renders that share an output share its lines.
	if known, ok := l.traces.Load(rendered.Outputs[at]); ok {
		return known.([]emulator.Origin)
	}
	request := rendered.Request
	request.Trace, request.Only = name, map[string]bool{}
	for _, output := range rendered.Outputs[:at+1] {
		request.Only[output.Name] = output.Writes || output.Name == name
	}
	var origins []emulator.Origin
	if again, err := rendered.Prepared.Render(request, render.Emulate); err == nil && len(again.Outputs) > 0 {
		if traced := again.Outputs[len(again.Outputs)-1]; traced.Name == name && traced.Text == file.Text {
			origins = traced.Origins
		}
	}
	l.traces.Store(rendered.Outputs[at], origins)
	return origins
}

// sourceKey picks, from the values keys that a template line read, the one that gave a field its value.
func sourceKey(origin emulator.Origin, values map[string]any, field model.Path, value any) model.Path {
	text := func(value any) string {
		if value == nil {
			return ""
		}
		return fmt.Sprint(value)
	}
	var partial model.Path
	for _, key := range slices.Backward(origin.Values) {
		given, _ := key.Lookup(values)
		switch given.(type) {
		case map[string]any, []any:
			// The action printed a whole map or list, and the field lies inside it.
			for start := range len(field) + 1 {
				if inner, found := field[start:].Lookup(given); found && text(inner) == text(value) {
					return key.With(field[start:]...)
				}
			}
		default:
			if text(given) == text(value) {
				return key
			}
			if partial == nil && len(text(given)) > 2 && strings.Contains(text(value), text(given)) {
				partial = key
			}
		}
	}
	if partial != nil || len(origin.Values) > 0 || len(field) == 0 {
		return partial
	}
	// The line read no value, so blame an enclosing condition on a key that is named like the field.
	for _, key := range slices.Backward(origin.Guards) {
		if slices.ContainsFunc(key, func(name string) bool { return strings.EqualFold(name, field[len(field)-1]) }) {
			return key
		}
	}
	return nil
}

// KeyMatching returns the first values key that a file's template read and whose last name matches a regular
// expression, or "". A rule uses it to name the value that would fix a finding.
func KeyMatching(rendered *render.Rendered, file *timeline.File, pattern string) string {
	matcher, err := regexp.Compile(pattern)
	if err != nil || rendered == nil {
		return ""
	}
	found := ""
	for _, output := range rendered.Outputs {
		if output.Name == file.Name {
			output.Reads(func(read emulator.Read) {
				if found == "" && len(read.Path) > 0 && matcher.MatchString(read.Path[len(read.Path)-1]) {
					found = read.Key
				}
			})
		}
	}
	return found
}

// RenderedLine returns the line of an item's file on which a field, or else the nearest one above it, is rendered.
func (l *Locator) RenderedLine(item *timeline.Item, path model.Path) int {
	tree := l.renderedTree(item)
	return item.Document.Offset + cmp.Or(tree.Find(slices.Concat(item.Prefix, path)).Line, tree.FirstLine())
}
