package yamlpos

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Source is a document that has a part in one that a tool has made: its base, or a patch.
type Source struct {
	File model.File
	Root *yaml.Node
}

// Trace returns the origins of a made document's lines. Of the sources, which are in the order in which the tool
// applied them, a line is given to the last that says the same.
func Trace(made *yaml.Node, sources []Source) []model.Origin {
	var candidates []candidate
	for i := range sources {
		candidates = append(candidates, candidate{&sources[i].File, sources[i].Root, sources[i].Root.Line})
	}
	var t tracer
	t.visit(made, made.Line, "", candidates)
	return t.origins
}

// candidate is what a source has at the place that is being visited. line is that of its key.
type candidate struct {
	file *model.File
	node *yaml.Node
	line int
}

type tracer struct{ origins []model.Origin }

// identifying are the fields that a patch repeats only to name its target.
var identifying = []string{"", ".apiVersion", ".kind", ".metadata", ".metadata.name"}

func (t *tracer) visit(made *yaml.Node, line int, field string, candidates []candidate) {
	if len(candidates) == 0 {
		return
	}
	if slices.Contains(identifying, field) {
		t.attribute(made, line, candidates[:1])
	} else {
		t.attribute(made, line, candidates)
	}
	// A CRD's schema is most of some repositories, and no finding points into one.
	if strings.HasSuffix(field, ".openAPIV3Schema") {
		return
	}
	for i, item := range made.Content {
		var inner []candidate
		switch {
		case made.Kind == yaml.SequenceNode:
			for _, c := range candidates {
				if line, node := itemLike(c.node, item, i); node != nil {
					inner = append(inner, candidate{c.file, node, line})
				}
			}
			t.visit(item, item.Line, "[]", inner)
		case i%2 == 1:
			key := made.Content[i-1]
			for _, c := range candidates {
				if line, node := child(c.node, key.Value, 0); node != nil {
					inner = append(inner, candidate{c.file, node, line})
				}
			}
			t.visit(item, key.Line, field+"."+key.Value, inner)
		}
	}
}

func (t *tracer) attribute(made *yaml.Node, line int, candidates []candidate) {
	var best candidate
	bestRank := 0
	for _, c := range candidates {
		if c.node.Kind == yaml.AliasNode {
			c.node = c.node.Alias
		}
		rank := 1
		if c.node.Kind == made.Kind && c.node.Value == made.Value {
			rank = 3
		} else if strings.Contains(c.node.Value, "${") || strings.Contains(c.node.Value, "{{") {
			rank = 2
		}
		if isWritten := c.line > 0 || c.node.Style&yaml.LiteralStyle != 0; isWritten && rank >= bestRank {
			best, bestRank = c, rank
		}
	}
	if bestRank == 0 {
		return
	}
	add := func(from, line int, verbatim bool) {
		origin := best.file.OriginOf(line)
		origin.From, origin.Verbatim = from, origin.Verbatim && verbatim
		if last := len(t.origins) - 1; last >= 0 && t.origins[last].From == from {
			t.origins = t.origins[:last]
		}
		t.origins = append(t.origins, origin)
	}
	add(line, best.line, bestRank == 3)
	if made.Style&best.node.Style&yaml.LiteralStyle == 0 {
		return
	}
	texts, written := strings.Split(strings.TrimRight(made.Value, "\n"), "\n"), strings.Split(strings.TrimRight(best.node.Value, "\n"), "\n")
	for i := 0; len(texts) == len(written) && i < len(texts); i++ {
		add(made.Line+1+i, best.node.Line+1+i, texts[i] == written[i])
	}
}

// itemLike finds in a source's list the item that stands for one of the made list: by its name, its text or its index.
func itemLike(list, item *yaml.Node, index int) (line int, like *yaml.Node) {
	if list.Kind == yaml.AliasNode {
		list = list.Alias
	}
	if list.Kind == yaml.MappingNode {
		if line, like = child(list, strconv.Itoa(index), 0); like == nil {
			return child(list, "-", 0)
		}
		return line, like
	}
	label := func(node *yaml.Node) string {
		if _, name := child(node, "name", 0); name != nil {
			return name.Value
		}
		return node.Value
	}
	if line, like = child(list, strconv.Itoa(index), 0); like != nil && label(like) == label(item) {
		return line, like
	}
	if at := slices.IndexFunc(list.Content, func(other *yaml.Node) bool { return label(item) != "" && label(other) == label(item) }); at >= 0 {
		return list.Content[at].Line, list.Content[at]
	}
	return line, like
}

// Nest returns a document that has a value at a path, which only the last key's line speaks of.
func Nest(path []string, value *yaml.Node, line int) *yaml.Node {
	for _, key := range slices.Backward(path) {
		value, line = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: key, Line: line}, value}}, 0
	}
	return value
}

// Made parses a document that a tool has made of some sources, and gives its lines their origins.
func Made(text []byte, sources []Source) (Source, error) {
	made := Source{File: model.File{Data: text}, Root: &yaml.Node{}}
	if len(sources) > 0 {
		made.File.Path = sources[0].File.Locate(sources[0].Root.Line).File
	}
	documents, err := Documents(made.File.Path, text)
	if len(documents) > 0 {
		made.Root = documents[0]
		made.File.Origins = Trace(made.Root, sources)
	}
	made.File.Synthetic = len(made.File.Origins) == 0
	return made, err
}

// Field follows keys through maps, and returns an empty node if one is missing.
func Field(node *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		if _, node = child(node, key, 0); node == nil {
			return &yaml.Node{}
		}
		if node.Alias != nil {
			node = node.Alias
		}
	}
	return node
}

// Text returns the string that a scalar of a file holds, as a file that keeps its lines where it can.
func Text(file model.File, node *yaml.Node) model.File {
	if node.Style&yaml.LiteralStyle != 0 {
		return file.Part([]byte(node.Value), node.Line)
	}
	origin := file.OriginOf(node.Line)
	origin.From, origin.Verbatim = 1, false
	return model.File{Path: origin.File, Data: []byte(node.Value), Origins: []model.Origin{origin}}
}
