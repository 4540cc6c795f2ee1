package emulator

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartguard/chartguard/lint/internal/action"
)

// coalesce returns its first argument and takes any number of others, so it can stand for any function.
const (
	standInText        = `coalesce "stand-in"`
	standInCertificate = `coalesce (dict "Cert" "stand-in" "Key" "stand-in")`
)

// standIns holds template text for the functions that take Helm up to seconds, and whose results are random anyway.
var standIns = map[string]string{
	"genPrivateKey": standInText, "bcrypt": standInText, "htpasswd": standInText, "derivePassword": standInText,
	"genCA": standInCertificate, "genSelfSignedCert": standInCertificate, "genSignedCert": standInCertificate,
	"genCAWithKey": standInCertificate, "genSelfSignedCertWithKey": standInCertificate, "genSignedCertWithKey": standInCertificate,
}

// HasStandIn reports whether an expression calls a function that Abridged replaces.
func HasStandIn(expression string) bool {
	function, _, _ := strings.Cut(expression, " ")
	return standIns[function] != ""
}

// Course is the defines and the branches that some files have run.
type Course struct {
	bodies map[*parse.ListNode]bool
	names  map[string]bool
}

// CourseOf returns that of some outputs.
func CourseOf(outputs []*Output) *Course {
	c := &Course{map[*parse.ListNode]bool{}, map[string]bool{}}
	for _, output := range outputs {
		for _, called := range output.callees {
			c.names[called.name] = true
		}
		for _, taken := range output.branches {
			if taken.then {
				c.bodies[taken.node.List] = true
			} else {
				c.bodies[taken.node.ElseList] = true
			}
		}
	}
	return c
}

// offCourse stands for a body that the emulator has not run. An engine that does run it stops, and so cannot agree.
// The gap takes the body's line ends.
const offCourse = `{{fail "not emulated"%s}}`

// Abridged returns a template that Helm's engine runs far sooner. Its costly key functions are replaced in the text,
// since Helm 3's engine cannot be given other functions. So is each body that is off a course, unless that
// is nil. Every line stays in its place, so that an error names the right one.
func (l *Library) Abridged(text []byte, course *Course) (_ []byte, replaced bool) {
	type replacement struct {
		start, end int
		text       string
	}
	p := l.parse(string(text))
	var replacements []replacement
	for _, call := range p.keyGenerators {
		replacements = append(replacements, replacement{int(call.Pos), int(call.Pos) + len(call.Ident), standIns[call.Ident]})
	}
	for _, body := range p.bodiesOff(course) {
		lineEnds := strings.Repeat("\n", bytes.Count(text[body.Start:body.End], []byte("\n")))
		replacements = append(replacements, replacement{body.Start, body.End, fmt.Sprintf(offCourse, lineEnds)})
	}
	if len(replacements) == 0 {
		return text, false
	}
	slices.SortFunc(replacements, func(a, b replacement) int { return cmp.Compare(a.start, b.start) })
	abridged := make([]byte, 0, len(text))
	done := 0
	for _, r := range replacements {
		if r.start >= done {
			abridged, done = append(append(abridged, text[done:r.start]...), r.text...), r.end
		}
	}
	return append(abridged, text[done:]...), true
}

// bodiesOff returns the bodies in which nothing of a course starts.
func (p *parsed) bodiesOff(course *Course) []action.Body {
	if course == nil || p.fault != nil {
		return nil
	}
	var starts []int
	for name, defined := range p.defines {
		// Which of two defines with one name counts is for the engine to say.
		if course.names[name] {
			starts = append(starts, int(defined.root.Pos))
		}
	}
	for _, condition := range p.conditions {
		for _, list := range []*parse.ListNode{condition.List, condition.ElseList} {
			if list != nil && course.bodies[list] {
				starts = append(starts, int(list.Pos))
			}
		}
	}
	slices.Sort(starts)
	return slices.DeleteFunc(slices.Clone(p.bodies), func(body action.Body) bool {
		next, _ := slices.BinarySearch(starts, body.Start)
		return body.End-body.Start <= len(offCourse) || next < len(starts) && starts[next] <= body.End
	})
}
