package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// This file finds credentials within a longer text: a URL, a command, a config file, or values in a deployer's object.

var (
	urlPattern = lazy.Regexp(`\b([a-zA-Z][a-zA-Z0-9+.-]*)://(?:([^\s/?#"<>]+|[^\s/?#"<>:@]*:[^\s"<>@]*[^\s"<>@\d/][^\s"<>@]*)@)?[^\s?#"'<>]*(\?[^\s#"'<>]*[^\s#"'<>.,:;)])?`)
	parameter  = lazy.Regexp(`[?&](?:([^&=]*)=)?([^&]+)`)
	// publicParameters choose a revision or a mode, which a reviewer needs to see.
	publicParameters = setOf("ref version sslmode timeout")
	// hostAndPort matches what a URL has before a path with an "@" in it, which is then no login.
	hostAndPort = lazy.Regexp(`^[^:]*:\d+/`)
	mysqlLogin  = lazy.Regexp(`[\w.-]+:([^\s/]+)@(?:tcp|unix)\(`)
	privateKey  = lazy.Regexp(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.*?)(?:-----END|$)`)

	quoted = `"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`
	// assignments each have a name and a value: as in a command or JSON, and then as only a file has them.
	assignments = []func() *regexp.Regexp{
		lazy.Regexp(`([\w.-]+)=(` + quoted + `|[^\s"';&]+)`),
		lazy.Regexp(`"([\w.-]+)" *: *(` + quoted + `|\d+)`),
		lazy.Regexp(`(?m)^[\s#-]*(?:export |define )?["']?([\w.-]+)["']? *(?:=>?|: ) *(` + quoted + `|[^\s|>{\[].*)`),
		lazy.Regexp(`[{,] *([\w.-]+): +(` + quoted + `|[^\s,{}\[]+)`),
		lazy.Regexp(`(?m)^\s*([\w.-]+)[ \t]+(` + quoted + `|\S+?);?$`),
		lazy.Regexp(`(?:^|\s)(--[\w.-]+) +(` + quoted + `|[^\s"'-]\S*)`),
		lazy.Regexp(`<([\w.-]+)>([^<\n]+)</`),
		lazy.Regexp(`(?i)(authorization): *\w+ +([^\s"']+)`),
	}
	// hints are quick to rule out most texts, and most lines of the others.
	hints = strings.Fields("pass token secret key cred pw dsn salt auth webhook slack connection")
)

// inMessages counts the leading assignments that an English sentence does not match by chance.
const inMessages = 2

// inURLs returns the logins and the queries of the URLs in a text.
func inURLs(text string) (spans []Span) {
	// No URL has one of these, so the slow pattern only gets the word around each "://".
	const ends = " \t\r\n\"<>"
	for from := 0; ; {
		at := strings.Index(text[from:], "://")
		if at < 0 {
			return spans
		}
		start, end := from+strings.LastIndexAny(text[from:from+at], ends)+1, len(text)
		if length := strings.IndexAny(text[from+at:], ends); length >= 0 {
			end = from + at + length
		}
		for _, span := range inURLsOfWord(text[start:end]) {
			spans = append(spans, Span{start + span.Start, start + span.End})
		}
		from = end
	}
}

func inURLsOfWord(text string) (spans []Span) {
	for _, at := range urlPattern().FindAllStringSubmatchIndex(text, -1) {
		scheme, login := strings.ToLower(text[at[2]:at[3]]), Span{at[4], at[5]}
		// Over HTTP a token may stand in the user's place. Elsewhere a lone name, as in ssh://git@host, is just that.
		if login.Start >= 0 && !hostAndPort().MatchString(login.In(text)) && (strings.Contains(login.In(text), ":") || strings.Contains(scheme, "http") || scheme == "oci") {
			spans = append(spans, login)
		}
		if at[6] < 0 {
			continue
		}
		query := text[at[6]:at[7]]
		for _, pair := range parameter().FindAllStringSubmatchIndex(query, -1) {
			if pair[2] < 0 || !publicParameters[query[pair[2]:pair[3]]] {
				spans = append(spans, Span{at[6] + pair[4], at[6] + pair[5]})
			}
		}
	}
	return spans
}

// inAssignments returns the values that some patterns give to a credential's name.
func (f Finder) inAssignments(text string, patterns []func() *regexp.Regexp) (spans []Span) {
	for _, pattern := range patterns {
		for _, at := range pattern().FindAllStringSubmatchIndex(text, -1) {
			name, value := text[at[2]:at[3]], Span{at[4], at[5]}
			if first := text[value.Start]; (first == '"' || first == '\'') && text[value.End-1] == first && value.End-value.Start > 1 {
				value = Span{value.Start + 1, value.End - 1}
			}
			// A script works such a value out when it runs.
			isComputed := strings.HasPrefix(value.In(text), "$(") || strings.HasPrefix(value.In(text), "${") || strings.HasPrefix(value.In(text), "`")
			if name != "key" && !isComputed && secrecyOf(name).holds(strings.TrimSpace(value.In(text)), f.isReferredTo) {
				spans = append(spans, value)
			}
		}
	}
	return spans
}

func (f Finder) inText(text string) []Span {
	spans := inURLs(text)
	for _, known := range f.Texts {
		spans = append(spans, Occurrences(text, known)...)
	}
	if strings.Contains(text, "@") || strings.Contains(text, "-----BEGIN") {
		for _, at := range slices.Concat(mysqlLogin().FindAllStringSubmatchIndex(text, -1), privateKey().FindAllStringSubmatchIndex(text, -1)) {
			spans = append(spans, Span{at[2], at[3]})
		}
	}
	if !strings.ContainsAny(text, "=:< ") || !hasHint(text) {
		return spans
	}
	offset, mayHoldOne := 0, false
	for line := range strings.Lines(text) {
		if namesCredential(line) {
			for _, span := range f.inAssignments(line, assignments) {
				spans = append(spans, Span{offset + span.Start, offset + span.End})
			}
			mayHoldOne = true
		}
		offset += len(line)
	}
	if mayHoldOne || strings.Contains(text, "Secret") {
		spans = append(spans, f.inYAML(text)...)
	}
	return spans
}

func hasHint(text string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(lower, hint) })
}

// namesCredential reports whether a word of a line is the name of a credential.
func namesCredential(line string) bool {
	if !hasHint(line) {
		return false
	}
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return !isWordRune(r) && !strings.ContainsRune("_.-+/", r) }) {
		// No name ends at a plus or a slash. In base64, any few letters come up between those.
		word = word[strings.LastIndexAny(word, "+/")+1:]
		if hasHint(word) && secrecyOf(word) != plain {
			return true
		}
	}
	return false
}

func (f Finder) withDecoysInText(text string) string {
	return Replace(text, f.inText(text), decoyOfText)
}

// HoldsCredential reports whether a line has a credential that its form or its key gives away.
func HoldsCredential(line string) bool { return Finder{}.withDecoysInText(line) != line }

// inYAML returns the credentials of a text that holds values or objects. Each reaches up to the node that follows it.
func (f Finder) inYAML(text string) (spans []Span) {
	if !strings.Contains(text, "\n") && !strings.HasPrefix(text, "{") {
		return nil
	}
	var lineStarts []int
	offset := 0
	for line := range strings.Lines(text) {
		lineStarts, offset = append(lineStarts, offset), offset+len(line)
	}
	isOpen, places := false, cursor{text: text, lineStarts: lineStarts}
	var visit func(node *yaml.Node, value, decoy any)
	visit = func(node *yaml.Node, value, decoy any) {
		start := places.offsetOf(node)
		if isOpen {
			spans[len(spans)-1].End, isOpen = max(start, spans[len(spans)-1].Start), false
		}
		if node.Kind == yaml.ScalarNode && decoy == isCredentialMark {
			if isBlock := node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0; isBlock && node.Line < len(lineStarts) {
				start = lineStarts[node.Line]
			}
			spans, isOpen = append(spans, Span{start, len(text)}), true
		} else if inner, isText := value.(string); isText && node.Style&yaml.LiteralStyle != 0 {
			spans = append(spans, inBlock(text, lineStarts[min(node.Line, len(lineStarts)-1):], inner, f.inYAML(inner))...)
		}
		for i, item := range node.Content {
			visit(item, childOf(node, i, value), childOf(node, i, decoy))
		}
	}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			return spans
		}
		tree := treeOf(&document)
		marked, _ := replaceScalars(place{value: tree}, func(at place) any {
			if f.isCredential(at) {
				return isCredentialMark
			}
			return at.value
		})
		visit(&document, tree, marked)
	}
}

// isCredentialMark stands for a credential in a tree whose other scalars are all texts.
const isCredentialMark = true

// treeOf returns what a node holds, with each scalar as a text and without following aliases.
func treeOf(node *yaml.Node) any {
	switch node.Kind {
	case yaml.DocumentNode:
		return treeOf(node.Content[0])
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			list[i] = treeOf(item)
		}
		return list
	case yaml.MappingNode:
		entries := map[string]any{}
		for i := 0; i+1 < len(node.Content); i += 2 {
			entries[node.Content[i].Value] = treeOf(node.Content[i+1])
		}
		return entries
	case yaml.ScalarNode:
		return node.Value
	}
	return nil
}

// childOf returns the part of a node's tree that belongs to one of its children. A key has none.
func childOf(node *yaml.Node, index int, tree any) any {
	list, _ := tree.([]any)
	entries, _ := tree.(map[string]any)
	switch {
	case node.Kind == yaml.DocumentNode:
		return tree
	case node.Kind == yaml.SequenceNode && index < len(list):
		return list[index]
	case node.Kind == yaml.MappingNode && index%2 == 1:
		return entries[node.Content[index-1].Value]
	}
	return nil
}

// cursor finds where the nodes of a text start. It goes on from the last one, since a line of JSON may have thousands.
type cursor struct {
	text                 string
	lineStarts           []int
	line, column, offset int
}

func (c *cursor) offsetOf(node *yaml.Node) int {
	if node.Line < 1 || node.Line > len(c.lineStarts) {
		return len(c.text)
	}
	if node.Line != c.line || node.Column < c.column {
		c.line, c.column, c.offset = node.Line, 1, c.lineStarts[node.Line-1]
	}
	for ; c.column < node.Column && c.offset < len(c.text); c.column++ {
		_, size := utf8.DecodeRuneInString(c.text[c.offset:])
		c.offset += size
	}
	return c.offset
}

// inBlock moves the spans of a block scalar's text to where that stands, indented, from the first of some lines on.
func inBlock(text string, lineStarts []int, block string, spans []Span) (moved []Span) {
	offset, number := 0, 0
	for line := range strings.Lines(block) {
		content := strings.TrimRight(line, "\n")
		if number < len(lineStarts) && content != "" {
			start := lineStarts[number] + max(strings.Index(text[lineStarts[number]:], content), 0)
			for _, span := range spans {
				if from, to := max(span.Start, offset), min(span.End, offset+len(content)); from < to {
					moved = append(moved, Span{start + from - offset, min(start+to-offset, len(text))})
				}
			}
		}
		offset, number = offset+len(line), number+1
	}
	return moved
}
