package policy

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// deriver reads a trigger out of a rule. It passes over each expression that it does not understand, which only makes
// the trigger hold more often.
type deriver struct {
	module *ast.Module
	// bound holds the path in the input of each variable that has one.
	bound map[ast.Var][]literal
}

// anyOf returns what one of the definitions of a name needs, given some arguments.
func (d deriver) anyOf(name string, arguments []*ast.Term) trigger {
	var choices []trigger
	for _, rule := range d.module.Rules {
		if rule.Head.Ref().String() != name {
			continue
		}
		inner := deriver{d.module, map[ast.Var][]literal{"input": {}}}
		for i, parameter := range rule.Head.Args {
			if variable, isVar := parameter.Value.(ast.Var); isVar && i < len(arguments) {
				inner.bound[variable] = d.pathOf(arguments[i])
			}
		}
		var all []trigger
		for _, expression := range rule.Body {
			if need := inner.needOf(expression); need.Path != nil || need.All != nil || need.Any != nil {
				all = append(all, need)
			}
		}
		if all == nil || rule.Else != nil || rule.Default {
			return trigger{}
		}
		choices = append(choices, trigger{All: all})
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return trigger{Any: choices}
}

// pathOf returns nil for a term that is no plain part of the input.
func (d deriver) pathOf(term *ast.Term) []literal {
	switch value := term.Value.(type) {
	case ast.Var:
		return d.bound[value]
	case ast.Ref:
		path := d.pathOf(value[0])
		for _, step := range value[1:] {
			if _, isText := step.Value.(ast.String); path == nil || !isText || step.Value == anyItem {
				return nil
			}
			path = append(slices.Clip(path), literal{step})
		}
		return path
	}
	return nil
}

// bindItem makes a variable stand for an item of a collection, which must then have one.
func (d deriver) bindItem(variable, collection *ast.Term) trigger {
	path := d.pathOf(collection)
	if path != nil {
		path = append(slices.Clip(path), literal{ast.NewTerm(anyItem)})
	}
	if name, isVar := variable.Value.(ast.Var); isVar {
		d.bound[name] = path
	}
	return trigger{Path: path, Test: "defined"}
}

func (d deriver) needOf(expression *ast.Expr) trigger {
	if len(expression.With) > 0 {
		return trigger{}
	}
	switch terms := expression.Terms.(type) {
	case *ast.Term:
		return trigger{Path: d.pathOf(terms), Test: "true", Negated: expression.Negated}
	case *ast.SomeDecl:
		if call, isCall := terms.Symbols[0].Value.(ast.Call); isCall {
			return d.bindItem(call[len(call)-2], call[len(call)-1])
		}
	case []*ast.Term:
		return d.needOfCall(terms[0].String(), terms[1:], expression.Negated)
	}
	return trigger{}
}

func (d deriver) needOfCall(name string, arguments []*ast.Term, negated bool) trigger {
	if len(arguments) == 2 && (comparisons[name] != nil || name == ast.Member.Name) && ast.IsConstant(arguments[1].Value) {
		choices, isSet := arguments[1].Value.(ast.Set)
		counted, isCall := arguments[0].Value.(ast.Call)
		switch {
		case isCall && counted[0].String() == ast.Count.Name && name == ast.GreaterThan.Name && arguments[1].String() == "0" && !negated:
			return d.bindItem(ast.NullTerm(), counted[1])
		case name == ast.Member.Name && isSet:
			var list []literal
			choices.Foreach(func(choice *ast.Term) { list = append(list, literal{choice}) })
			return trigger{Path: d.pathOf(arguments[0]), Test: ast.Equal.Name, Values: list, Negated: negated}
		case name != ast.Member.Name && ast.IsScalar(arguments[1].Value):
			return trigger{Path: d.pathOf(arguments[0]), Test: name, Values: []literal{{arguments[1]}}, Negated: negated}
		}
	}
	if negated {
		return trigger{}
	}
	return d.anyOf(name, arguments)
}

func derive(t *testing.T, text string) trigger {
	t.Helper()
	module, err := parse("rule.rego", text, false)
	testfiles.Must(t, err)
	return deriver{module: module}.anyOf("report", nil)
}

func TestTriggersAreThoseOfTheRules(t *testing.T) {
	lines := map[string]string{}
	for _, s := range builtIn().sources {
		if len(s.each) > 0 {
			text, err := json.Marshal(derivedTrigger{crc32.ChecksumIEEE([]byte(s.text)), derive(t, s.text)})
			testfiles.Must(t, err)
			lines[s.id] = fmt.Sprintf("%q: %s", s.id, text)
		}
	}
	want := "{\n" + strings.Join(slices.Sorted(maps.Values(lines)), ",\n") + "\n}\n"
	if *update {
		testfiles.Must(t, os.WriteFile("triggers.json", []byte(want), 0o644))
	} else if want != string(triggersText) {
		t.Error("triggers.json is stale: run this test with -update")
	}
}

func TestAnEditedRuleAlwaysRuns(t *testing.T) {
	s, empty := builtIn().find("wait/paused"), ast.NewObject()
	testfiles.Equal(t, []bool{false, true}, []bool{triggerOf(s.id, s.text).holds(empty), triggerOf(s.id, s.text+"\n").holds(empty)})
}

func TestATriggerFailsOnlyWhereItsRuleMust(t *testing.T) {
	input := ast.MustParseTerm(`{"pods": [{"paused": false, "kind": "Job", "after": 3, "ports": [], "labels": {"a": "b"}}]}`).Value
	for body, want := range map[string]bool{
		`pod.paused`: false, `not pod.paused`: true, `pod.missing`: false, `not pod.missing`: true, `not pod.kind`: false,
		`pod.kind == "Job"`: true, `pod.kind != "Job"`: false, `pod.kind in {"Pod", "Job"}`: true, `not pod.kind in {"Job"}`: false,
		`pod.after >= 3`: true, `pod.after > 3`: false, `pod.after < 3`: false,
		`some _ in pod.ports`: false, `count(pod.ports) > 0`: false, `count(pod.ports) == 0`: true, `count(pod.kind) > 0`: true, `some _, v in pod.labels; v == "b"`: true,
		`is_pod(pod)`: false, `not is_pod(pod)`: true, `runs(pod)`: true, `falls_back(pod)`: true, `startswith(pod.kind, "x")`: true,
	} {
		text := "package p\nreport contains 1 if { some pod in input.pods; " + body + " }\n" +
			`is_pod(p) if p.kind == "Pod"` + "\nruns(p) if is_pod(p)\nruns(p) if p.after == 3\nfalls_back(p) if p.paused\nelse := true"
		if got := derive(t, text).holds(input); got != want {
			t.Errorf("%s: the trigger holds: %t, want %t", body, got, want)
		}
	}
}
