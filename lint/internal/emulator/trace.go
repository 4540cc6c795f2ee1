package emulator

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Origin says where a line of a rendered file came from.
type Origin struct {
	// Site wrote the first visible character of the line. It is zero for a blank line.
	Site Site
	// Writers are all that have a part in the line: its texts, its actions, and the includes that have passed it on.
	Writers []Site
	// Values are the keys that the actions on the line read, in order.
	Values []model.Path
	// Guards are the keys read by the conditions around the line, innermost last.
	Guards []model.Path

	// generic is set if an action printed the line and names no values. Such an action serves
	// many callers, as a merge or a `toYaml .` in a helper does, so the caller is the better site.
	generic bool
}

// trace follows a file's output line by line.
type trace struct {
	// lines are those of the text being written; the last is still open.
	lines  []Origin
	reads  []*input
	guards [][]model.Path
	// included holds what include has returned, for the action that goes on to print it.
	included []tracedText
}

type tracedText struct {
	text  string
	lines []Origin
}

type traceMark struct{ reads, included int }

func (t *trace) mark() traceMark { return traceMark{len(t.reads), len(t.included)} }

func (t *trace) read(in *input) {
	// Of a chain such as .Values.a.b, only the end was asked for.
	if last := len(t.reads) - 1; last >= 0 && t.reads[last] == in.parent {
		t.reads[last] = nil
	}
	t.reads = append(t.reads, in)
}

func (t *trace) since(mark traceMark) []model.Path {
	var paths []model.Path
	for _, in := range t.reads[mark.reads:] {
		if in != nil && len(in.path) > 0 {
			paths = append(paths, in.path)
		}
	}
	return paths
}

func (t *trace) popGuards(depth int) { t.guards = t.guards[:depth] }

// nest gives a captured template lines of its own, until the returned function is given its text.
func (t *trace) nest() func(text string) {
	outer := t.lines
	t.lines = make([]Origin, 1)
	return func(text string) {
		t.included = append(t.included, tracedText{text, t.lines})
		t.lines = outer
	}
}

func (t *trace) text(m *machine, node *parse.TextNode, text string) {
	m.node = node
	site := m.site()
	inFile := m.frames[len(m.frames)-1].definition.file != nil
	t.write(text, func(line int) Origin {
		if inFile {
			return originAt(Site{site.Path, site.Line + line})
		}
		return originAt(site)
	})
}

func originAt(site Site) Origin { return Origin{Site: site, Writers: []Site{site}} }

func (t *trace) action(m *machine, node *parse.ActionNode, text string, mark traceMark) {
	m.node = node
	own := Origin{Site: m.site(), Values: t.since(mark), generic: !strings.Contains(node.String(), ".Values")}
	inner := t.passedThrough(text, mark)
	own.Writers = []Site{own.Site}
	for _, included := range t.included[mark.included:] {
		for i := 0; inner == nil && i < len(included.lines); i++ {
			own.Writers = withWriters(own.Writers, included.lines[i].Writers)
		}
	}
	t.included = t.included[:mark.included]
	if strings.TrimSpace(text) == "" {
		open := &t.lines[len(t.lines)-1]
		open.Values, open.Writers = slices.Concat(open.Values, own.Values), withWriters(open.Writers, own.Writers)
	}
	visible := 0
	t.write(text, func(int) Origin {
		if visible++; inner == nil {
			return own
		}
		origin := inner[visible-1]
		writers := withWriters(own.Writers, origin.Writers)
		if origin.generic {
			origin = own
		}
		origin.Writers = writers
		if len(inner) == 1 {
			origin.Values = own.Values
		}
		return origin
	})
}

// passedThrough returns the origins of text's visible lines, if an include gave just those lines.
// That holds for indent and trim, and not for anything that would make the answer a guess.
func (t *trace) passedThrough(text string, mark traceMark) []Origin {
	printed, _ := visibleLines(text)
	for _, included := range slices.Backward(t.included[mark.included:]) {
		lines, numbers := visibleLines(included.text)
		if slices.Equal(lines, printed) {
			origins := make([]Origin, len(lines))
			for i, number := range numbers {
				origins[i] = included.lines[number]
			}
			return origins
		}
	}
	return nil
}

func visibleLines(text string) (lines []string, numbers []int) {
	for number, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line != "" {
			lines, numbers = append(lines, line), append(numbers, number)
		}
	}
	return lines, numbers
}

// write accounts for text. origin is asked once for each of its visible lines, by index.
func (t *trace) write(text string, origin func(line int) Origin) {
	for i, line := range strings.Split(text, "\n") {
		if i > 0 {
			t.lines = append(t.lines, Origin{})
		}
		if strings.TrimSpace(line) == "" {
			continue
		}
		open, from := &t.lines[len(t.lines)-1], origin(i)
		open.Values, open.Writers = slices.Concat(open.Values, from.Values), withWriters(open.Writers, from.Writers)
		if open.Site == (Site{}) {
			open.Site, open.Guards, open.generic = from.Site, from.Guards, from.generic
			if open.Guards == nil {
				open.Guards = slices.Concat(t.guards...)
			}
		}
	}
}

// maxWriters bounds those of a line, which a helper may have put together from many.
const maxWriters = 16

// withWriters joins two lists, and changes neither.
func withWriters(writers, more []Site) []Site {
	if len(writers) == 0 {
		return more
	}
	for _, site := range more {
		if len(writers) < maxWriters && !slices.Contains(writers, site) {
			writers = append(slices.Clip(writers), site)
		}
	}
	return writers
}
