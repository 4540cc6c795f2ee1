package repair

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/action"
	"github.com/chartguard/chartguard/lint/internal/lazy"
)

var (
	topObject  = lazy.Regexp(`(?:^|[ (|])(\.(?:Values|Release|Chart|Capabilities|Files|Template|Subcharts))\b`)
	bareDot    = lazy.Regexp(` (\.)(?:[ )|]|$)`)
	comparison = lazy.Regexp(`\b(?:eq|ne|lt|le|gt|ge) +(?:([.$][\w.]+) +\d+|\d+ +([.$][\w.]+))(?:[ )|]|$)`)
)

// Roots proposes `$` for the dot, where a line stands in a `range` or a `with`.
func Roots(line Span) (proposals []Proposal) {
	var objects []Span
	for _, a := range line.actionsOn() {
		if !line.Source.movesDot(a) {
			continue
		}
		code, blanked := line.Source.codeOf(a), a.Blanked()
		for _, match := range topObject().FindAllStringSubmatchIndex(blanked, -1) {
			objects = append(objects, code.Part(match[2], match[3]))
		}
		for _, match := range bareDot().FindAllStringSubmatchIndex(blanked, -1) {
			dot := code.Part(match[2], match[3])
			proposals = append(proposals, propose(Usual, dot, "Pass `$` in place of the dot, which inside `range` or `with` is the current item.", dot.becomes("$")))
		}
	}
	if len(objects) == 0 {
		return proposals
	}
	all := propose(NearName, objects[0], fmt.Sprintf("Write `$%s`, since inside `range` or `with` the dot is the current item.", objects[0]))
	for _, object := range objects {
		all.Edits = append(all.Edits, object.prefixed("$"))
	}
	return append(proposals, all)
}

// movesDot reports whether an action stands in the body of a `range` or a `with`.
func (s *Source) movesDot(at action.Action) bool {
	var open []bool
	for _, a := range s.actions() {
		if keyword := a.Keyword(); (keyword == "end" || keyword == "else") && len(open) > 0 {
			open = open[:len(open)-1]
		}
		if a == at {
			break
		}
		if a.Opens() || a.Keyword() == "else" {
			keyword := action.Action{Code: strings.TrimSpace(strings.TrimPrefix(a.Code, "else"))}.Keyword()
			open = append(open, keyword == "range" || keyword == "with")
		}
	}
	return slices.Contains(open, true)
}

// Conversions proposes `int` for a key that a line compares with a whole number.
func Conversions(line Span) (proposals []Proposal) {
	for _, a := range line.actionsOn() {
		for _, match := range comparison().FindAllStringSubmatchIndex(a.Blanked(), -1) {
			key := line.Source.codeOf(a).Part(max(match[2], match[4]), max(match[3], match[5]))
			advice := fmt.Sprintf("Write `(int %s)`, since a number from a values file is a float64.", key)
			proposals = append(proposals, propose(Usual, key, advice, key.prefixed("(int "), key.followedBy(")")))
		}
	}
	return proposals
}
