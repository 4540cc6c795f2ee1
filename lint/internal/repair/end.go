package repair

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/action"
)

// Ends proposes an `end` for the block that lacks one, at each line after which the layout lets it end.
func Ends(source *Source) (proposals []Proposal) {
	opener, found := action.Unclosed(source.Text)
	if !found || !opener.StartsLine(source.Text) {
		return nil
	}
	whole := Span{source, opener.Start, opener.End}
	end := "{{ end }}"
	if strings.HasPrefix(whole.String(), "{{-") || opener.Keyword() == "define" {
		end = "{{- end }}"
	}
	lasts := source.lastLinesOf(opener)
	// A test of the key that its first field prints is there for that field alone.
	if key := strings.TrimPrefix(opener.Code, "if "); len(lasts) > 1 && !strings.ContainsAny(key, " (") &&
		len(Span{source, opener.End, lasts[0].End}.Words(key)) > 0 && len(Span{source, lasts[0].End, lasts[len(lasts)-1].End}.Words(key)) == 0 {
		lasts = lasts[:1]
	}
	for _, last := range lasts {
		line, _ := positionOf(source.Text[:last.Start])
		advice := fmt.Sprintf("Close this `%s` with `%s` after line %d.", opener.Keyword(), end, line)
		proposals = append(proposals, propose(Usual, whole, advice, last.followedBy("\n"+source.Text[opener.Start-opener.Column(source.Text):opener.Start]+end)))
	}
	return proposals
}

// lastLinesOf returns the lines with which a block may end. It must hold a field whole or not at all, must not leave
// the map in which it starts, and cannot take in the `end` of the block around it.
func (s *Source) lastLinesOf(opener action.Action) (lasts []Span) {
	first, _ := positionOf(s.Text[:opener.End])
	var last Span
	depth, margin, isWhole := 0, -1, opener.Keyword() == "define"
	for number := first + 1; ; number++ {
		line := s.Line(number)
		if line.Start == len(s.Text) {
			break
		}
		own, writes, ends := s.roleOf(line, &depth)
		if ends || depth == 0 && writes && !isWhole && own >= 0 && own < margin {
			break
		}
		content := strings.TrimSpace(line.String())
		if isWhole && content == "---" && margin >= 0 && opener.Keyword() != "define" {
			lasts = append(lasts, last)
		}
		// A field takes in the items of its list, even if those are not indented.
		isNext := own == margin && (!strings.HasPrefix(content, "- ") || !strings.HasSuffix(last.String(), ":")) || own < 0 && writes && line.startsBlockAt(opener)
		if last.Source != nil && margin >= 0 && isNext && !isWhole && depth == line.opened() && !opensBlock().MatchString(last.String()) {
			lasts = append(lasts, last)
		}
		if margin < 0 && own >= 0 {
			margin = own
		}
		isWhole = isWhole || own == 0 && (strings.HasPrefix(content, "kind:") || strings.HasPrefix(content, "apiVersion:"))
		if writes || len(line.actionsOn()) > 0 {
			last = line
		}
	}
	if last.Source != nil && depth == 0 {
		lasts = append(lasts, last)
	}
	return lasts
}

// roleOf says how far the text of a line is indented, or -1 if that is not known, whether it writes or opens anything,
// and whether it ends the block that depth counts from. It updates depth.
func (s *Source) roleOf(line Span, depth *int) (margin int, writes, ends bool) {
	margin, writes = action.Margin(line.String())
	if inComment := slices.ContainsFunc(action.Scan(s.Text), func(a action.Action) bool { return a.Start < line.Start && a.End > line.Start }); !writes || inComment {
		margin, writes = -1, false
	}
	for _, a := range line.actionsOn() {
		switch {
		case a.Start < line.Start:
		case a.Keyword() == "define", a.Keyword() == "end" && *depth == 0:
			return margin, writes, true
		case a.Opens():
			*depth, writes = *depth+1, true
		case a.Keyword() == "end":
			*depth--
		case prints(a):
			width, isIndented := printing{Action: a}.widthIn()
			if writes = true; isIndented && a.StartsLine(s.Text) {
				margin = width
			}
		}
	}
	return margin, writes, false
}

// opened counts the blocks that a line opens and does not close.
func (s Span) opened() (count int) {
	for _, a := range s.actionsOn() {
		if a.Opens() {
			count++
		} else if a.Keyword() == "end" {
			count--
		}
	}
	return count
}

// startsBlockAt reports whether a line opens a block that is indented no further than another.
func (s Span) startsBlockAt(other action.Action) bool {
	actions := s.actionsOn()
	return len(actions) > 0 && actions[0].Opens() && actions[0].Column(s.Source.Text) <= other.Column(s.Source.Text)
}
