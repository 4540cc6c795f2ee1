package manual

import (
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// line is a line of values.yaml that is not blank.
type line struct {
	isComment bool
	// marks counts the comment's "#", and margin the spaces before them.
	marks, margin int
	// depth is the indentation that text would have if the marks were taken away.
	depth int
	text  string
	// name is set if the text starts with a key.
	name       string
	afterBlank bool
}

var (
	keyStart = lazy.Regexp(`^["']?([\w./-]+)["']?:(?:\s|$)`)
	// prose matches the words that start a sentence of a comment and look like a key.
	prose = lazy.Regexp(`^([A-Z][a-z]+|NOTE|TODO|WARNING|IMPORTANT|(?i:refs?|see|docs?|e\.?g\.?|i\.e\.?|examples?|note|default))$`)
	// emptyValue matches the rest of a line whose key has nothing yet.
	emptyValue = lazy.Regexp(`:\s*(\{\s*\}|\[\s*\]|null|~|""|'')?\s*(#.*)?$`)
)

func splitLines(text string) []line {
	var lines []line
	afterBlank := false
	for raw := range strings.Lines(text) {
		raw = strings.TrimRight(raw, " \t\r\n")
		indented := strings.TrimLeft(raw, " ")
		bare := strings.TrimLeft(indented, "#")
		l := line{marks: len(indented) - len(bare), margin: len(raw) - len(indented), text: strings.TrimLeft(bare, " "), afterBlank: afterBlank}
		l.isComment, l.depth = l.marks > 0, l.margin+max(len(bare)-len(l.text)-1, 0)
		if match := keyStart().FindStringSubmatch(l.text); match != nil {
			l.name = match[1]
		}
		if afterBlank = raw == ""; l.text != "" {
			lines = append(lines, l)
		}
	}
	return lines
}

func (l line) isItem() bool { return strings.HasPrefix(l.text, "- ") || l.text == "-" }

// level is a key of values.yaml that is open at some line. key is nil if no template reads it.
type level struct {
	depth   int
	key     *outline.Key
	isEmpty bool
}

// enter returns the levels that are open after a line that is no comment.
func enter(levels []level, l line) []level {
	// A list's items may stand at the depth of its key.
	for top := len(levels) - 1; top > 0 && (levels[top].depth > l.depth || levels[top].depth == l.depth && !l.isItem()); top-- {
		levels = levels[:top]
	}
	top := &levels[len(levels)-1]
	top.isEmpty = false
	if l.isItem() {
		rest := strings.TrimLeft(l.text[1:], " ")
		levels = append(levels, level{depth: l.depth + 1, key: top.key.Find(model.Path{"0"})})
		if match := keyStart().FindStringSubmatch(rest); match != nil {
			return enter(levels, line{depth: l.depth + len(l.text) - len(rest), text: rest, name: match[1]})
		}
	} else if l.name != "" {
		return append(levels, level{l.depth, top.key.Find(model.Path{l.name}), emptyValue().MatchString(l.text)})
	}
	return levels
}

// addComments finds the pieces of YAML in the comments of a values.yaml, and the keys that they are examples of.
func (m *Manual) addComments(top *outline.Key, source Source) {
	lines, levels := splitLines(source.ValuesText), []level{{depth: -1, key: top}}
	// followsKey is set while only examples have come since the last key.
	followsKey := false
	// pieceDepth is that of the first piece since the last key. A deeper one is the rest of a piece that was broken up.
	pieceDepth := -1
	for i := 0; i < len(lines); i++ {
		l := lines[i]
		followsKey = followsKey && !l.afterBlank
		if !l.isComment {
			levels, followsKey, pieceDepth = enter(levels, l), true, -1
			continue
		}
		if last := levels[len(levels)-1]; !l.isItem() && (l.name == "" || prose().MatchString(l.name)) {
			followsKey = followsKey && (l.margin > last.depth || l.name != "")
			continue
		}
		piece := pieceAt(lines[i:])
		i += len(piece) - 1
		var example any
		if yaml.Unmarshal([]byte(join(piece)), &example) != nil {
			continue
		}
		for _, inner := range piece {
			m.commentedKeys[inner.name] = true
		}
		if pieceDepth < 0 {
			pieceDepth = l.depth
		}
		next := slices.IndexFunc(lines[i:], func(l line) bool { return !l.isComment })
		var following *level
		if next >= 0 && !slices.ContainsFunc(lines[i+1:i+next+1], func(l line) bool { return l.afterBlank }) {
			after := enter(slices.Clone(levels), lines[i+next])
			following = &after[len(after)-1]
		}
		m.place(example, l, levels, followsKey && l.depth <= pieceDepth, following)
	}
}

// pieceAt returns the lines of the commented key or list with which some lines start.
func pieceAt(lines []line) []line {
	first := lines[0]
	for i, l := range lines[1:] {
		isRemark := l.marks > first.marks || strings.HasPrefix(l.text, "#")
		opensList := first.isItem() || strings.HasSuffix(first.text, ":")
		if !l.isComment || l.afterBlank && l.depth <= first.depth || !isRemark && l.depth <= first.depth && (l.depth < first.depth || !l.isItem() || !opensList) {
			return trimRemarks(lines[:i+1])
		}
	}
	return trimRemarks(lines)
}

func trimRemarks(piece []line) []line {
	for len(piece) > 1 && piece[len(piece)-1].marks > piece[0].marks {
		piece = piece[:len(piece)-1]
	}
	return piece
}

func join(piece []line) string {
	var text strings.Builder
	for _, l := range piece {
		if l.marks <= piece[0].marks {
			text.WriteString(strings.Repeat(" ", max(l.depth-piece[0].depth, 0)) + l.text + "\n")
		}
	}
	return text.String()
}

// place gives a piece to the key that it belongs to. That is a key of its own name, in one of the maps around
// it, if a template reads one; or else the empty key that it stands beneath or above.
func (m *Manual) place(example any, first line, levels []level, followsKey bool, following *level) {
	last := levels[len(levels)-1]
	if entries, isMap := example.(map[string]any); isMap {
		if last.key != nil && last.key.Name == first.name && last.key.Children[first.name] == nil {
			m.addValue(last.key, entries[first.name], false)
			return
		}
		candidates := slices.Clone(levels)
		if following != nil && following.key != nil {
			candidates = append(candidates, level{depth: -1, key: following.key.Parent})
		}
		// The maps that hold the comment, from the innermost, come before those that have just ended.
		slices.Reverse(candidates)
		slices.SortStableFunc(candidates, func(a, b level) int { return a.distance(first) - b.distance(first) })
		for _, around := range candidates {
			if around.key != nil && around.key.Children[first.name] != nil && (around.depth < first.depth || around.isEmpty) {
				m.addValue(around.key.Children[first.name], entries[first.name], false)
				return
			}
			if around == last && followsKey && last.isEmpty && last.depth < first.depth {
				break
			}
		}
	}
	switch {
	case followsKey && last.isEmpty && (last.depth < first.depth || first.isItem() || following == nil):
		m.addPart(last.key, example)
	case following != nil && following.isEmpty && first.isItem() && following.key != nil && m.Of(following.key).Shape == List:
		m.addPart(following.key, example)
	}
}

// distance is 0 for a level that holds a comment, going by its indentation.
func (v level) distance(l line) int {
	if v.depth < 0 && v.key != nil && v.key.Parent != nil || v.depth < l.depth {
		return 0
	}
	return 1
}

// addPart adds an example of a key's content. The entries of a map come one by one.
func (m *Manual) addPart(key *outline.Key, example any) {
	if key == nil {
		return
	}
	entry := m.entry(key)
	items, _ := example.([]any)
	// A list of sentences is a comment's own.
	if slices.ContainsFunc(items, func(item any) bool { text, _ := item.(string); return strings.Count(text, " ") > 1 }) || entry.Shape == Text {
		return
	}
	if _, isMap := entry.Example.(map[string]any); isMap && ShapeOf(example) == Map {
		entry.Example = values.Assignment{Value: example}.Apply(entry.Example.(map[string]any))
	}
	m.addValue(key, example, false)
}
