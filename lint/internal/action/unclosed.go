package action

import (
	"slices"
	"strings"
)

// Column returns the number of bytes on the action's line that come before it.
func (a Action) Column(text string) int {
	return a.Start - strings.LastIndexByte(text[:a.Start], '\n') - 1
}

// StartsLine reports whether only spaces come before the action on its line.
func (a Action) StartsLine(text string) bool {
	return strings.TrimSpace(text[a.Start-a.Column(text):a.Start]) == ""
}

// EndsLine reports whether only spaces follow the action on its line.
func (a Action) EndsLine(text string) bool {
	rest, _, _ := strings.Cut(text[a.End:], "\n")
	return strings.TrimSpace(rest) == ""
}

// Unclosed returns the block that lacks its `end`, if the text has too few of those. Go's parser gives each `end` to the
// innermost block, and so notices only at the end of the file. The layout mostly shows which block was passed over.
func Unclosed(text string) (opener Action, found bool) {
	actions, missing := Scan(text), 0
	for _, a := range actions {
		if a.Opens() {
			missing++
		} else if a.Keyword() == "end" {
			missing--
		}
	}
	if missing <= 0 {
		return Action{}, false
	}
	var open, overrun, misaligned []Action
	for _, a := range actions {
		if a.Keyword() == "define" && len(open) > 0 {
			break
		}
		if a.Opens() {
			open = append(open, a)
			continue
		}
		if keyword := a.Keyword(); keyword != "end" && keyword != "else" || len(open) == 0 {
			continue
		}
		inner := open[len(open)-1]
		isAlignedWith := func(other Action) bool { return other.StartsLine(text) && other.Column(text) == a.Column(text) }
		if a.StartsLine(text) && !isAlignedWith(inner) && slices.ContainsFunc(open, isAlignedWith) {
			misaligned = append(misaligned, inner)
		}
		if inner.Keyword() != "define" && overruns(text[inner.End:a.Start]) {
			overrun = append(overrun, inner)
		}
		if a.Keyword() == "end" {
			open = open[:len(open)-1]
		}
	}
	// A block that was passed over takes the `end` of the one around it, and so on outwards. So it lies in one that stays open.
	last := open[len(open)-1]
	isOutside := func(a Action) bool { return a.Start < last.Start }
	misaligned, overrun = slices.DeleteFunc(misaligned, isOutside), slices.DeleteFunc(overrun, isOutside)
	both := slices.DeleteFunc(slices.Clone(misaligned), func(a Action) bool { return !slices.Contains(overrun, a) })
	return slices.Concat(both, misaligned, overrun, []Action{last})[0], true
}

// overruns reports whether the text of a block goes on past the field in which it starts.
func overruns(body string) bool {
	first := -1
	_, body, _ = strings.Cut(body, "\n")
	for line := range strings.Lines(body) {
		if margin, isContent := Margin(line); isContent && first < 0 {
			first = margin
		} else if isContent && margin < first {
			return true
		}
	}
	return false
}

// Margin returns how far a line is indented. isContent is false if it is blank, a comment or begins with an action.
func Margin(line string) (margin int, isContent bool) {
	content := strings.TrimLeft(line, " \t")
	return len(line) - len(content), strings.TrimSpace(content) != "" && content[0] != '#' && !strings.HasPrefix(content, "{{")
}
