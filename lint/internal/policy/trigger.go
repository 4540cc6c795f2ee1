package policy

import (
	_ "embed"
	"encoding/json"
	"hash/crc32"
	"reflect"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

// trigger is something that holds of every input for which a rule reports anything: the rule's loops and its simple
// tests, without the rest. Compiling the rules would take longer than all else on a small chart, and running one takes
// far longer than its trigger. So a rule is used only where that holds. The zero value always holds.
type trigger struct {
	// All holds in its order, so that a variable of one part is known in the later ones.
	All []trigger `json:"all,omitempty"`
	Any []trigger `json:"any,omitempty"`
	At  *place    `json:"at,omitempty"`
	// Some, if set, is a variable that stands for one of the values At has.
	Some variable `json:"some,omitempty"`
	// Every, if set, is a variable that stands for each of those in turn, and All must hold for each.
	Every variable `json:"every,omitempty"`
	// Test is what one of those values must pass: "true", "longer", or the name of a function of OPA.
	Test string `json:"test,omitempty"`
	// Values, or else the values that Other has, are what the test compares with. One of them is enough.
	Values  []literal `json:"values,omitempty"`
	Other   *place    `json:"other,omitempty"`
	Negated bool      `json:"negated,omitempty"`
}

// variable is a number that is unique within a trigger. 0 is the input.
type variable int

// place is some parts of the input.
type place struct {
	From variable `json:"from,omitempty"`
	// Path leads on from the variable. "*" is any item, a list is any of its keys, and "(pod)" is the body of a Pod or
	// the pod template of a workload.
	Path []literal `json:"path,omitempty"`
}

// The tests that are no functions of OPA.
const (
	testTrue   = "true"
	testLonger = "longer"
)

const (
	anyItem = ast.String("*")
	podPart = ast.String("(pod)")
	// unknown stands for a part of an input that could be anything.
	unknown = ast.Var("unknown")
)

// podPaths lead from a body to each place where `template` of lib/pod.rego may find the pod.
var podPaths = []ast.Ref{
	{},
	{ast.StringTerm("spec"), ast.StringTerm("template")},
	{ast.StringTerm("spec"), ast.StringTerm("jobTemplate"), ast.StringTerm("spec"), ast.StringTerm("template")},
}

// literal is a term that is written as plain JSON.
type literal struct{ *ast.Term }

func (l literal) MarshalJSON() ([]byte, error) { return []byte(l.String()), nil }

func (l *literal) UnmarshalJSON(text []byte) error {
	// Nearly all are texts with nothing escaped.
	if text[0] == '"' && !slices.Contains(text, '\\') {
		l.Term = ast.StringTerm(string(text[1 : len(text)-1]))
		return nil
	}
	var value any
	err := json.Unmarshal(text, &value)
	l.Term = toAST(reflect.ValueOf(value))
	return err
}

// derivedTrigger is a trigger with the checksum of the text from which it was derived.
type derivedTrigger struct {
	Checksum uint32  `json:"checksum"`
	Trigger  trigger `json:"trigger"`
}

// triggersText has a line for each rule. This package's tests write it, with -update.
//
//go:embed triggers.json
var triggersText string

// triggerOf returns a trigger that always holds if the rule is new, or has been edited.
func triggerOf(id, text string) *trigger {
	var derived derivedTrigger
	_, line, _ := strings.Cut(triggersText, "\n\""+id+`": `)
	if json.NewDecoder(strings.NewReader(line)).Decode(&derived) == nil && derived.Checksum == crc32.ChecksumIEEE([]byte(text)) {
		return &derived.Trigger
	}
	return &trigger{}
}
