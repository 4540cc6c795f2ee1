package compare

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/secret"
)

// line is one line of an object's YAML.
type line struct {
	// lead is its indentation and its key. text is its value, or a line of that, with a gap for each of its masks.
	lead, text string
	masks      []mask
	// isText is set if text is a whole scalar of that type, which may need quotes.
	isText bool
	// path leads to its field. place is the same for people: it calls a list's item by its name.
	path  model.Path
	place string
}

// mask stands for a part of a text that is not shown. Two parts with one id are the same to a reviewer.
type mask struct{ word, id string }

const (
	// gap is a character for private use, which holds a mask's place in a text.
	gap        = "\uE000"
	randomWord = "(random)"
)

// identity is equal for two lines that say the same of the same field.
func (l line) identity() string {
	return fmt.Sprint(l.field(), "\x00", l.lead, l.text, l.isText, l.masks)
}

// field is the path without the indices of lists.
func (l line) field() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(l.path), model.IsIndex), ".")
}

// plainText matches a text that YAML reads as such without quotes.
var plainText = lazy.Regexp(`^(-?-?[\pL/$_` + gap + `]|\d+[a-zA-Z` + gap + `]|\d+\.\d+\.)(:?[^\s:]| [^\s:#])*$`)

func quoted(text string) string {
	if plainText().MatchString(text) && !slices.Contains([]string{"true", "false", "null", "yes", "no", "on", "off", "y", "n"}, strings.ToLower(text)) {
		return text
	}
	return strings.ReplaceAll(strconv.Quote(text), `\ue000`, gap)
}

// shown returns the line with a word for each mask. isNew tells the masks whose text has changed.
func (l line) shown(isNew func(mask) bool) string {
	text := l.lead + l.text
	if l.isText {
		text = l.lead + quoted(l.text)
	}
	for _, m := range l.masks {
		word := m.word
		if isNew(m) {
			word = strings.Replace(word, ")", ", changed)", 1)
		}
		text = strings.Replace(text, gap, word, 1)
	}
	return text
}

// printer writes an object as lines of YAML, with its keys in order.
type printer struct {
	Options
	side  *side
	lines []line
}

// node is a part of an object, with its twins.
type node struct {
	value          any
	decoy, drawing secret.Twin
	path           model.Path
	place          string
}

// linesOf returns none for a nil side.
func linesOf(s *side, options Options) []line {
	if s == nil {
		return nil
	}
	p := &printer{Options: options, side: s}
	p.printEntries(node{value: s.Body, decoy: s.Decoy, drawing: s.Drawing}, "", "")
	return p.lines
}

// printEntries writes a map. Its first line begins with first, which may have the dash of a list's item.
func (p *printer) printEntries(n node, first, indent string) {
	entries := n.value.(map[string]any)
	decoys, drawings := n.decoy.Entries(entries), n.drawing.Entries(entries)
	for _, key := range keysOf(entries, len(first) > 0 && first != indent) {
		name, start := quoted(strings.ReplaceAll(key, gap, "?")), len(p.lines)
		var masks []mask
		if drawings[key].HasOtherKey {
			name, masks = gap, []mask{{randomWord, ""}}
		} else if decoys[key].HasOtherKey && !p.ShowsSecrets {
			name, masks = gap, []mask{{secret.Hidden, digest(key)}}
		}
		place := strings.TrimPrefix(n.place+"."+strings.ReplaceAll(name, gap, "*"), ".")
		p.printValue(node{entries[key], decoys[key], drawings[key], n.path.With(key), place}, first+name+":", indent)
		p.lines[start].masks, first = slices.Concat(masks, p.lines[start].masks), indent
	}
}

// keysOf leaves out the nulls, which the server does too. A list's item begins with its name.
func keysOf(entries map[string]any, isItem bool) []string {
	keys := slices.DeleteFunc(model.SortedKeys(entries), func(key string) bool { return entries[key] == nil })
	if at := slices.Index(keys, "name"); isItem && at > 0 {
		keys = slices.Insert(slices.Delete(keys, at, at+1), 0, "name")
	}
	return keys
}

// printValue writes what follows a key or a dash. indent is that of the key.
func (p *printer) printValue(n node, lead, indent string) {
	isItem := strings.HasSuffix(lead, "-")
	open := line{lead: lead, path: n.path, place: n.place}
	switch value := n.value.(type) {
	case map[string]any:
		if len(keysOf(value, false)) == 0 {
			open.text = " {}"
			p.lines = append(p.lines, open)
		} else if isItem {
			p.printEntries(n, lead+" ", indent+"  ")
		} else {
			p.lines = append(p.lines, open)
			p.printEntries(n, indent+"  ", indent+"  ")
		}
	case []any:
		if len(value) == 0 {
			open.text = " []"
		}
		if p.lines = append(p.lines, open); isItem {
			indent += "  "
		}
		decoys, drawings := n.decoy.Items(value), n.drawing.Items(value)
		for i, item := range value {
			inner := node{item, decoys[i], drawings[i], n.path.At(i), ""}
			inner.place = n.place + "[" + inner.label(i) + "]"
			p.printValue(inner, indent+"-", indent)
		}
	default:
		p.printScalar(n, open, indent)
	}
}

// label returns the name of a list's item if that may be shown, and else its index.
func (n node) label(index int) string {
	name, _ := model.Path{"name"}.Lookup(n.value)
	decoy, _ := model.Path{"name"}.Lookup(n.decoy.Value)
	drawing, _ := model.Path{"name"}.Lookup(n.drawing.Value)
	if text, isText := name.(string); isText && decoy == name && drawing == name && !strings.Contains(text, "\n") {
		return text
	}
	return strconv.Itoa(index)
}

func (p *printer) printScalar(n node, l line, indent string) {
	l.lead += " "
	text, masks := p.masked(n)
	_, l.isText = n.value.(string)
	if text == "" && !l.isText {
		text = strings.Replace(fmt.Sprint(n.value), "<nil>", "null", 1)
	}
	if !strings.Contains(text, "\n") {
		l.text, l.masks = text, masks
		p.lines = append(p.lines, l)
		return
	}
	body, endsWithBreak := strings.CutSuffix(text, "\n")
	if l.isText, l.text = false, "|"; !endsWithBreak {
		l.text = "|-"
	}
	p.lines = append(p.lines, l)
	for row := range strings.SplitSeq(body, "\n") {
		count := strings.Count(row, gap)
		p.lines, masks = append(p.lines, line{lead: indent + "  ", text: row, masks: masks[:count], path: n.path, place: n.place}), masks[count:]
	}
}

// masked returns a scalar's text with a gap for each part that is secret or random.
func (p *printer) masked(n node) (string, []mask) {
	text := secret.Text(n.value)
	var hidden []secret.Span
	if !p.ShowsSecrets {
		hidden = p.side.Secrets(n.path, n.value, n.decoy)
	}
	random := n.drawing.Differences(n.value)
	// A Secret's entry may hold a drawn password among other text, which only shows once it is decoded.
	if decoded, isEncoded := secret.Decoded(text); isEncoded && len(random) > 0 && p.side.Is("Secret") && n.path[0] == "data" {
		other, _ := secret.Decoded(secret.Text(n.drawing.Value))
		return gap, []mask{maskOf(decoded, secret.Span{End: len(decoded)}, secret.Differences(decoded, other))}
	}
	spans := secret.Joined(slices.Concat(hidden, random))
	masks := make([]mask, len(spans))
	for i, span := range spans {
		masks[i] = maskOf(text, span, random)
	}
	// Both characters have three bytes, so the spans still hold.
	return secret.Hide(strings.ReplaceAll(text, gap, "\uFFFD"), spans, gap), masks
}

// maskOf returns the mask for a part of a text. Both sides of a change have the same draws, so a random part that
// differs has been made of something else.
func maskOf(text string, span secret.Span, random []secret.Span) mask {
	isRandom := slices.ContainsFunc(random, func(r secret.Span) bool { return strings.TrimSpace(r.In(text)) == strings.TrimSpace(span.In(text)) })
	if isRandom {
		return mask{randomWord, digest(span.In(text))}
	}
	return mask{secret.Hidden, digest(span.In(text))}
}

// digest serves only to compare. It is never shown.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}
