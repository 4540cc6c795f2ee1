package repair

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Renames proposes each of some names in place of a word, at all of some places.
func Renames(places []Span, names []string) (proposals []Proposal) {
	if len(places) == 0 {
		return nil
	}
	for _, name := range names {
		proposal := propose(NearName, places[0], fmt.Sprintf("Write `%s` in place of `%s`.", name, places[0]))
		for _, place := range places {
			proposal.Edits = append(proposal.Edits, place.becomes(name))
		}
		proposals = append(proposals, proposal)
	}
	return proposals
}

// InCode returns the places of a word in the actions of a line, outside their strings.
func InCode(line Span, word string) (places []Span) {
	for _, a := range line.actionsOn() {
		blanked := a.Blanked()
		for _, place := range line.Source.codeOf(a).Words(word) {
			if blanked[place.Start-a.CodeAt] != ' ' {
				places = append(places, place)
			}
		}
	}
	return places
}

// Calls returns the places on a line at which a function is called.
func Calls(line Span, function string) []Span {
	return slices.DeleteFunc(InCode(line, function), func(place Span) bool { return strings.Contains(".$", line.Source.Text[place.Start-1:place.Start]) })
}

// Selectors returns the places on a line at which an action asks for a field.
func Selectors(line Span, field string) (places []Span) {
	for _, place := range InCode(line, "."+field) {
		places = append(places, place.Part(1, place.End-place.Start))
	}
	return places
}

// Strings returns the places of the content of each string in a line's actions that holds just a text.
func Strings(line Span, text string) (places []Span) {
	for _, a := range line.actionsOn() {
		for _, place := range line.Source.codeOf(a).Words(`"` + text + `"`) {
			places = append(places, place.Part(1, 1+len(text)))
		}
	}
	return places
}

// Key returns the place of a key of YAML on a line, or none.
func Key(line Span, name string) []Span {
	for _, place := range line.Words(name) {
		before, after := line.Source.Text[line.Start:place.Start], line.Source.Text[place.End:line.End]
		if strings.HasPrefix(strings.TrimLeft(after, `"' `), ":") && (before == "" || strings.ContainsAny(before[len(before)-1:], ` {,"'}`)) {
			return []Span{place}
		}
	}
	return nil
}

var (
	fieldOfHelms = lazy.Regexp(`(?:^|[^\w)])((?:\.[A-Za-z]+){2,3})`)
	variable     = lazy.Regexp(`\$\w+`)
)

// BuiltIns proposes the right name for each field of Helm's own objects that a line misspells. fieldsOf lists those of
// an object such as ".Release", and of the dot for "".
func BuiltIns(line Span, fieldsOf func(object string) []string) (proposals []Proposal) {
	for _, a := range line.actionsOn() {
		for _, match := range fieldOfHelms().FindAllStringSubmatch(a.Blanked(), -1) {
			object := ""
			for name := range strings.SplitSeq(match[1][1:], ".") {
				if known := fieldsOf(object); !slices.Contains(known, name) {
					var places []Span
					for _, place := range InCode(line, object+"."+name) {
						places = append(places, place.Part(len(object)+1, len(object)+1+len(name)))
					}
					proposals = append(proposals, Renames(places, model.NearNames(name, known))...)
					break
				}
				object += "." + name
			}
		}
	}
	return proposals
}

// Variables proposes the declared variables that one on a line is a slip for.
func Variables(line Span, name string) []Proposal {
	return Renames(InCode(line, name), model.NearNames(name, variable().FindAllString(line.Source.Text[:line.Start], -1)))
}
