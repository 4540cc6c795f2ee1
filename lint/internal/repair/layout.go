package repair

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/action"
	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// This file proposes other ways to print what an action prints.

var (
	indenter = lazy.Regexp(`\b(n?indent) +(\d+)`)
	// mayGiveLines matches the functions whose result often has several lines.
	mayGiveLines = lazy.Regexp(`\b(include|tpl|toYaml\w*|toPrettyJson)\b|\.Files\.`)
	dumps        = lazy.Regexp(`\bto(Yaml|\w*Json|Toml)`)
	quotes       = lazy.Regexp(` *\| *s?quote$`)
	// opensValue matches a line up to the value of its field or of its item.
	opensValue = lazy.Regexp(`^[ -]*(- |\S.*: ) *$`)
)

// prints reports whether an action writes the result of its pipeline.
func prints(a action.Action) bool {
	return !a.Opens() && !slices.Contains([]string{"end", "else", "template", "break", "continue"}, a.Keyword()) && !assignment().MatchString(a.Code)
}

var assignment = lazy.Regexp(`^\$\w* *:?= *`)

// printing is an action that prints, with its place.
type printing struct {
	action.Action
	code Span
	// lead is the text before it on its line.
	lead string
}

func printingsOn(line Span) (all []printing) {
	for _, a := range line.actionsOn() {
		if text := line.Source.Text; prints(a) {
			all = append(all, printing{a, line.Source.codeOf(a), text[a.Start-a.Column(text) : a.Start]})
		}
	}
	return all
}

func (p printing) whole() Span       { return Span{p.code.Source, p.Start, p.End} }
func (p printing) isAlone() bool     { return strings.TrimSpace(p.lead) == "" }
func (p printing) trimsBefore() bool { return strings.HasPrefix(p.whole().String(), "{{-") }

// trimming returns the edit that takes away the space before the action, if it needs one.
func (p printing) trimming() []Edit {
	switch braces := p.whole().Part(0, len("{{")); {
	case p.trimsBefore():
		return nil
	case p.CodeAt == braces.End:
		return []Edit{braces.followedBy("- ")}
	default:
		return []Edit{braces.followedBy("-")}
	}
}

// fieldAbove returns the column of the field that the action follows, and whether that still waits for its content.
func (p printing) fieldAbove() (column int, isOpen bool) {
	for _, line := range slices.Backward(strings.Split(p.code.Source.Text[:p.Start], "\n")) {
		if _, isContent := action.Margin(line); isContent {
			line = strings.TrimRight(line, " ")
			return len(line) - len(strings.TrimLeft(line, " -")), opensBlock().MatchString(line)
		}
		if actions := action.Scan(line); len(actions) > 0 && prints(actions[0]) && !actions[0].IsComment() {
			column, _ = printing{actions[0], p.code, ""}.widthIn()
			return column, false
		}
	}
	return 0, false
}

var opensBlock = lazy.Regexp(`(:|^ *-|[:-] +[|>][+-]?)$`)

func (p printing) widthIn() (width int, found bool) {
	match := indenter().FindStringSubmatch(p.Blanked())
	if match == nil {
		return 0, false
	}
	width, err := strconv.Atoi(match[2])
	return width, err == nil
}

// widths returns the indentation that the layout suggests for the action's text, and further ones that may fit.
func (p printing) widths() (usual int, possible []int) {
	column, isOpen := p.fieldAbove()
	switch {
	case isOpen && p.isAlone() && len(p.lead) > column:
		usual = len(p.lead)
	case isOpen && strings.TrimSpace(p.lead) == "-":
		usual = strings.IndexByte(p.lead, '-') + 2
	case isOpen:
		usual = column + 2
	case p.isAlone() && p.lead != "":
		usual = len(p.lead)
	default:
		usual = column
	}
	return usual, []int{column, column + 2, column - 2, usual + 2, usual - 2}
}

// Indentations proposes other depths for what a line prints, and `nindent` where it is missing.
func Indentations(line Span) (proposals []Proposal) {
	for _, p := range printingsOn(line) {
		matches := indenter().FindAllStringSubmatchIndex(p.Blanked(), -1)
		if matches == nil {
			proposals = append(proposals, p.withNindent("")...)
			continue
		}
		match := matches[len(matches)-1]
		function, number := p.code.Part(match[2], match[3]), p.code.Part(match[4], match[5])
		current, _ := strconv.Atoi(number.String())
		usual, _ := p.widths()
		if function.String() == "indent" && (p.trimsBefore() || p.lead != "") {
			proposals = append(proposals, p.withNewLine(function, number, current)...)
			// The space before the action indents its first line alone, so no other depth can suit all lines.
			if p.isAlone() {
				continue
			}
		}
		for i, width := range []int{usual, current + 2, current - 2} {
			if width >= 0 && width != current && (i == 0 || width != usual) {
				advice := fmt.Sprintf("Write `%s %d` in place of `%[1]s %[3]d`.", function, width, current)
				proposals = append(proposals, propose(usualIfFirst(i), p.code.Part(match[0], match[1]), advice, number.becomes(strconv.Itoa(width))))
			}
		}
	}
	return proposals
}

// withNewLine proposes `nindent` for an `indent` that does not start at the margin, at its own depth or at that of the field above.
func (p printing) withNewLine(function, number Span, current int) []Proposal {
	edits := []Edit{function.becomes("nindent")}
	if p.isAlone() {
		edits = append(edits, p.trimming()...)
	}
	depth, isOpen := p.fieldAbove()
	fits := current == depth || isOpen && current > depth
	if isOpen {
		depth += 2
	}
	kept := propose(Usual, function, "Write `nindent` in place of `indent`, which starts no new line.", edits...)
	if fits {
		return []Proposal{kept}
	}
	kept.Evidence = Possible
	advice := fmt.Sprintf("Write `nindent %d` in place of `indent %d`, which starts no new line.", depth, current)
	return []Proposal{propose(Usual, function, advice, append(slices.Clone(edits), number.becomes(strconv.Itoa(depth)))...), kept}
}

// withNindent proposes to end the action with `nindent`, after a further function if one is given.
func (p printing) withNindent(function string) (proposals []Proposal) {
	if !p.EndsLine(p.code.Source.Text) || !p.isAlone() && !opensBlock().MatchString(strings.TrimRight(p.lead, " ")) ||
		function == "" && !p.isAlone() && !p.trimsBefore() && !mayGiveLines().MatchString(p.Blanked()) {
		return nil
	}
	usual, possible := p.widths()
	var widths []int
	for i, width := range append([]int{usual}, possible...) {
		if width < 0 || slices.Contains(widths, width) {
			continue
		}
		widths = append(widths, width)
		tail := fmt.Sprintf("%s | nindent %d", function, width)
		advice := fmt.Sprintf("Add `%s` to this action, so that all its lines are indented.", strings.TrimSpace(tail))
		proposals = append(proposals, propose(usualIfFirst(i), p.whole(), advice, append(p.trimming(), p.code.followedBy(tail))...))
	}
	return proposals
}

// operand matches a key or a variable that starts a pipeline, or that is the text for tpl.
var operand = lazy.Regexp(`(?:^|[(=] *)([.$][\w.]*) *(?:[|)]|$)|\btpl +([.$][\w.]*) `)

// Dumps proposes `toYaml` for what a line hands on as it is.
func Dumps(line Span) (proposals []Proposal) {
	for _, a := range line.actionsOn() {
		code, blanked := line.Source.codeOf(a), a.Blanked()
		if dumps().MatchString(blanked) || !prints(a) && !assignment().MatchString(a.Code) {
			continue
		}
		for _, match := range operand().FindAllStringSubmatchIndex(blanked, -1) {
			at := code.Part(max(match[2], match[4]), max(match[3], match[5]))
			edits := []Edit{at.prefixed("toYaml ")}
			if match[4] >= 0 {
				edits = []Edit{at.prefixed("(toYaml "), at.followedBy(")")}
			}
			proposals = append(proposals, propose(Usual, at, fmt.Sprintf("Pass `%s` through `toYaml`.", at), edits...))
		}
		for _, stage := range textStage().FindAllStringIndex(blanked, 1) {
			proposals = append(proposals, propose(Usual, code, "Pass the value through `toYaml` first.", code.Part(stage[0], stage[0]).becomes(" | toYaml")))
		}
	}
	for _, p := range printingsOn(line) {
		if blanked := p.Blanked(); !dumps().MatchString(blanked) && !indenter().MatchString(blanked) && !mayGiveLines().MatchString(blanked) {
			for _, proposal := range p.withNindent(" | toYaml") {
				proposal.Evidence = Possible
				proposals = append(proposals, proposal)
			}
		}
	}
	return converting(proposals...)
}

// textStage matches a stage of a pipeline that takes only a text.
var textStage = lazy.Regexp(` *\| *(n?indent|trim|b64enc|sha256sum)\b`)

// Quotes proposes to put the value of a line's field in quotes, or to take it out of them.
func Quotes(line Span) []Proposal {
	text := line.Source.Text
	for _, a := range line.actionsOn() {
		p := printing{a, line.Source.codeOf(a), text[a.Start-a.Column(text) : a.Start]}
		if !opensValue().MatchString(p.lead) || !a.EndsLine(text) || indenter().MatchString(a.Code) || strings.Contains(a.Code, "toYaml") || p.trimsBefore() {
			continue
		}
		if at := quotes().FindStringIndex(a.Blanked()); at != nil {
			return converting(propose(Usual, p.code.Part(at[0], at[1]).Trimmed(), "Remove `quote`, since this field takes no text.", p.code.Part(at[0], at[1]).becomes("")))
		}
		if prints(a) {
			return converting(propose(Usual, p.whole(), "Add `| quote` to this action.", p.code.followedBy(" | quote")))
		}
	}
	match := plainValue().FindStringSubmatchIndex(line.String())
	if match == nil {
		return nil
	}
	value := line.Part(match[2], match[3])
	return converting(propose(Possible, value, "Put this value in quotes.", value.prefixed(`"`), value.followedBy(`"`)))
}

// plainValue matches a line whose value is a number, a word or one action, and takes that.
var plainValue = lazy.Regexp(`^[ -]*(?:- |[^{\s].*?: ) *([\w.+-]+|\{\{ *template [^{}]*\}\})(?: +#.*| *)$`)

// Joins proposes to take away a `-` that joins a line to the one before it or after it, or a value to its colon.
func Joins(line Span) (proposals []Proposal) {
	text := line.Source.Text
	for _, a := range action.Scan(text) {
		whole := Span{line.Source, a.Start, a.End}
		isBefore := a.End <= line.Start && strings.TrimSpace(text[a.End:line.Start]) == ""
		if !isBefore && (a.End <= line.Start || a.Start > line.End) {
			continue
		}
		if mark := whole.Part(max(a.End-a.Start-len("-}}"), 0), a.End-a.Start); mark.String() == "-}}" && a.EndsLine(text) {
			proposals = append(proposals, propose(Usual, mark, "Write `}}` in place of `-}}`, which joins the next line to this one.", mark.Part(0, 1).becomes("")))
		}
		if lead := text[a.Start-a.Column(text) : a.Start]; strings.HasPrefix(whole.String(), "{{- ") && opensValue().MatchString(lead) && !indenter().MatchString(a.Code) && prints(a) {
			proposals = append(proposals, propose(Usual, whole.Part(0, 3), "Write `{{` in place of `{{-`, which takes away the space before the value.", whole.Part(2, 3).becomes("")))
		}
	}
	return proposals
}

func converting(proposals ...Proposal) []Proposal {
	for i := range proposals {
		proposals[i].Converts = true
	}
	return proposals
}
