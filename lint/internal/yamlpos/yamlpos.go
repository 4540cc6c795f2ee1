// Package yamlpos finds places in YAML text: the line of a field, of a repeated key, of a fault.
package yamlpos

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Tree is the documents of a text with their positions. That of a faulty text is empty from the fault on.
type Tree struct {
	documents []*yaml.Node
	lines     int
}

// Parse reads a text.
func Parse(text string) Tree {
	tree, _ := parse(text)
	return tree
}

// TreeOf returns the tree of one document that has been parsed.
func TreeOf(root *yaml.Node) Tree { return Tree{documents: []*yaml.Node{root}} }

// Valid reports whether a text is YAML.
func Valid(text string) bool {
	_, err := parse(text)
	return err == nil
}

func parse(text string) (Tree, error) {
	tree := Tree{lines: countLines(text)}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return tree, nil
		} else if err != nil {
			return tree, err
		}
		tree.documents = append(tree.documents, document.Content...)
	}
}

func countLines(text string) int { return strings.Count(strings.TrimRight(text, "\n"), "\n") + 1 }

// Place is where a path, or the longest start of it that exists, is written.
type Place struct {
	// Line is 0 if not even the path's first key exists.
	Line int
	// Depth is the number of the path's keys that exist.
	Depth int
	// Anchored is set if the value there, or one inside it, has an anchor.
	Anchored bool
	// Scalar is the value as it is written, if it is one.
	Scalar string
}

// Find looks a path up. As in Helm, the last of several keys or documents wins.
func (t Tree) Find(path model.Path) Place {
	var best Place
	for _, node := range t.documents {
		var place Place
		for _, key := range path {
			line, value := child(node, key, 0)
			if value == nil {
				break
			}
			place, node = Place{Line: line, Depth: place.Depth + 1}, value
		}
		if place.Depth > 0 && place.Depth >= best.Depth {
			place.Anchored, place.Scalar = anchored(node), cmp.Or(node.Alias, node).Value
			best = place
		}
	}
	return best
}

// FirstLine is the line on which the content begins. It is 0 if there is none, or if YAML
// counts lines that are not there, as it does at a lone carriage return.
func (t Tree) FirstLine() int {
	if len(t.documents) == 0 || t.documents[0].Line > t.lines {
		return 0
	}
	return t.documents[0].Line
}

func anchored(node *yaml.Node) bool {
	return node.Anchor != "" || slices.ContainsFunc(node.Content, anchored)
}

// maxAliasDepth ends the search through an anchor that merges itself.
const maxAliasDepth = 8

func child(node *yaml.Node, key string, depth int) (line int, value *yaml.Node) {
	if node.Kind == yaml.AliasNode && node.Alias != nil {
		node = node.Alias
	}
	if node.Kind == yaml.SequenceNode {
		if index, err := strconv.Atoi(key); err == nil && index >= 0 && index < len(node.Content) {
			return node.Content[index].Line, node.Content[index]
		}
		return 0, nil
	}
	for i := len(node.Content) - 2; i >= 0; i -= 2 {
		if node.Content[i].Value == key {
			return node.Content[i].Line, node.Content[i+1]
		}
	}
	for i := 0; i+1 < len(node.Content) && depth < maxAliasDepth; i += 2 {
		if merged := node.Content[i+1]; node.Content[i].Tag == "!!merge" && merged.Kind != yaml.SequenceNode {
			if line, value := child(merged, key, depth+1); value != nil {
				return line, value
			}
		}
	}
	return 0, nil
}

// Repeat is a key that one map has twice.
type Repeat struct {
	Path model.Path
	// First and Line are the lines of the earlier and of the later key.
	First, Line int
	// Loses is set if the earlier value has something that the later lacks.
	Loses bool
	// Scalar is set if the earlier value is one, which the later may well be meant to override.
	Scalar bool
}

// Repeats lists the repeated keys.
func (t Tree) Repeats() []Repeat {
	var repeats []Repeat
	t.walk(func(path model.Path, node *yaml.Node) {
		seen := map[string]int{}
		for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
			key := node.Content[i]
			if earlier, repeated := seen[key.Value]; repeated && key.Kind == yaml.ScalarNode && key.Tag != "!!merge" {
				loses := !within(node.Content[earlier+1], node.Content[i+1])
				repeats = append(repeats, Repeat{path.With(key.Value), node.Content[earlier].Line, key.Line, loses, node.Content[earlier+1].Kind == yaml.ScalarNode})
			}
			seen[key.Value] = i
		}
	})
	return repeats
}

func within(part, whole *yaml.Node) bool {
	switch {
	case part.Tag == "!!null", part.Kind != yaml.ScalarNode && part.Kind != yaml.AliasNode && len(part.Content) == 0:
		return true
	case part.Kind != whole.Kind:
		return false
	case part.Kind == yaml.MappingNode:
		for i := 0; i+1 < len(part.Content); i += 2 {
			if _, other := child(whole, part.Content[i].Value, 0); other == nil || !within(part.Content[i+1], other) {
				return false
			}
		}
		return true
	}
	return part.Value == whole.Value && slices.EqualFunc(part.Content, whole.Content, within)
}

func (t Tree) walk(visit func(model.Path, *yaml.Node)) {
	var descend func(path model.Path, node *yaml.Node)
	descend = func(path model.Path, node *yaml.Node) {
		visit(path, node)
		for i, inner := range node.Content {
			switch {
			case len(inner.Content) == 0:
			case node.Kind == yaml.SequenceNode:
				descend(path.At(i), inner)
			case i%2 == 1:
				descend(path.With(node.Content[i-1].Value), inner)
			}
		}
	}
	for _, document := range t.documents {
		descend(nil, document)
	}
}

var (
	faultText = lazy.Regexp(`(?s)yaml: (?:line (\d+): )?(.*)`)
	// The parser counts lines from 0 in these faults, and from 1 in those of its scanner.
	countsFromZero = lazy.Regexp(`^did not find expected (key|node content|'-' indicator|',' or|<document start>)`)
	unknownAnchor  = lazy.Regexp(`unknown anchor '(.*)' referenced`)
	quotedContent  = lazy.Regexp(`(?s)(invalid map key|unsupported map key[^:]*|cannot (decode|unmarshal) !!\w+):? .*`)
)

// Fault takes the line, or 0, and the cause from an error of Helm's YAML library. The cause quotes no content.
func Fault(text string, err error) (line int, cause string) {
	cause = err.Error()
	if match := faultText().FindStringSubmatch(cause); match != nil {
		line, _ = strconv.Atoi(match[1])
		cause = match[2]
	}
	if line > 0 && countsFromZero().MatchString(cause) {
		line++
	}
	// The parser names no line if it is the first.
	if line == 0 && strings.HasPrefix(cause, "found character") {
		line = 1
	}
	// The name may be a password that starts with a star.
	if match := unknownAnchor().FindStringSubmatch(cause); match != nil {
		cause = "a value starts with * but names no anchor; put it in quotes if it is text"
		if before, _, found := strings.Cut(text, "*"+match[1]); found {
			line = strings.Count(before, "\n") + 1
		}
	}
	if cause == "could not find expected ':'" {
		line = strayLine(text, line)
	}
	if line > countLines(text) {
		line = 0
	}
	return line, quotedContent().ReplaceAllString(cause, "$1")
}

// strayLine finds the text that should have been a key. The parser names the line on which it gave that hope up.
func strayLine(text string, reported int) int {
	const furthest = 20
	lines := strings.SplitAfter(text, "\n")
	for line := min(reported, len(lines)); line > 0 && line > reported-furthest; line-- {
		if Valid(strings.Join(lines[:line-1], "")) {
			return line
		}
	}
	return 0
}

var blockHeader = lazy.Regexp(`[:-]\s+[|>][-+0-9]*\s*(#.*)?$`)

// InBlockScalar reports whether a line, by index, is text under a | or a >. The lines need not parse.
func InBlockScalar(lines []string, index int) bool {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
	depth := indent(lines[index])
	for _, line := range slices.Backward(lines[:index]) {
		if strings.TrimSpace(line) != "" && indent(line) < depth {
			if depth = indent(line); blockHeader().MatchString(strings.TrimRight(line, "\r")) {
				return true
			}
		}
	}
	return false
}

// FirstInvalidLine returns the line with which a text stops being YAML. The parser often names an earlier or a later one.
func FirstInvalidLine(text string) int {
	ends := []int{0}
	for line := range strings.Lines(text) {
		ends = append(ends, ends[len(ends)-1]+len(line))
	}
	return min(sort.Search(len(ends), func(lines int) bool { return !Valid(text[:ends[lines]]) }), len(ends)-1)
}

// ContinuedLines returns the second line of each text without quotes that runs over several.
func ContinuedLines(text string) (continued []int) {
	lines := strings.Split(text, "\n")
	var visit func(node *yaml.Node)
	visit = func(node *yaml.Node) {
		if node.Kind == yaml.ScalarNode && node.Style == 0 && node.Line <= len(lines) && !strings.Contains(lines[node.Line-1], node.Value) {
			continued = append(continued, node.Line+1)
		}
		for _, inner := range node.Content {
			visit(inner)
		}
	}
	documents, _ := Documents("", []byte(text)) // A text that is no YAML has none.
	for _, document := range documents {
		visit(document)
	}
	return continued
}
