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

// containerPart ends the path of an item of `pod.containers`, which has the container itself under "body".
const containerPart = ast.String("(container)")

// anyOf returns what one of the definitions of a name needs, given some arguments.
func (d deriver) anyOf(name string, arguments []*ast.Term) trigger {
	var choices []trigger
	for _, first := range d.module.Rules {
		if first.Head.Ref().String() != name {
			continue
		}
		for rule := first; rule != nil; rule = rule.Else {
			inner := deriver{d.module, map[ast.Var][]literal{"input": {}}}
			for i, parameter := range first.Head.Args {
				if variable, isVar := parameter.Value.(ast.Var); isVar && i < len(arguments) {
					inner.bound[variable] = d.pathOf(arguments[i])
				}
			}
			all := inner.needsOf(rule)
			if len(all) == 0 || rule.Default {
				return trigger{}
			}
			choices = append(choices, trigger{All: all})
		}
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return trigger{Any: choices}
}

// needsOf lists what the body and the head of one definition need, but for the paths that a longer one passes through.
func (d deriver) needsOf(rule *ast.Rule) []trigger {
	var all []trigger
	for _, expression := range rule.Body {
		all = append(all, d.needOf(expression))
	}
	all = slices.Concat(all, d.needsOfValue(rule.Head.Key), d.needsOfValue(rule.Head.Value))
	return slices.DeleteFunc(slices.Clone(all), func(need trigger) bool {
		if need.Path == nil {
			return need.All == nil && need.Any == nil
		}
		return need.Path[len(need.Path)-1].Value == containerPart || need.Test == "defined" && slices.ContainsFunc(all, func(other trigger) bool {
			return !other.Negated && len(other.Path) > len(need.Path) && fmt.Sprint(other.Path[:len(need.Path)]) == fmt.Sprint(need.Path)
		})
	})
}

// needsOfValue lists what a term needs in order to have a value. A comprehension always has one.
func (d deriver) needsOfValue(term *ast.Term) (needs []trigger) {
	if term == nil {
		return nil
	}
	switch value := term.Value.(type) {
	case ast.Call:
		needs = append(needs, d.anyOf(value[0].String(), value[1:]))
		for _, argument := range value[1:] {
			needs = append(needs, d.needsOfValue(argument)...)
		}
	case *ast.Array:
		value.Foreach(func(item *ast.Term) { needs = append(needs, d.needsOfValue(item)...) })
	case ast.Object:
		value.Foreach(func(_, item *ast.Term) { needs = append(needs, d.needsOfValue(item)...) })
	}
	return needs
}

// pathOf returns nil for a term that is no plain part of the input.
func (d deriver) pathOf(term *ast.Term) []literal { return d.follow(term, false) }

// somePathOf is pathOf for a term that must have a value. Any item may then stand for a key that is a variable.
func (d deriver) somePathOf(term *ast.Term) []literal { return d.follow(term, true) }

func (d deriver) follow(term *ast.Term, takesVariables bool) []literal {
	switch value := term.Value.(type) {
	case ast.Var:
		return d.bound[value]
	case ast.Call:
		if value[0].String() == "pod.template" {
			return extended(d.pathOf(value[1]), "body", podPart)
		}
	case ast.Ref:
		path := d.pathOf(value[0])
		for _, step := range value[1:] {
			name, isText := step.Value.(ast.String)
			switch isContainer := len(path) > 0 && path[len(path)-1].Value == containerPart; {
			case isContainer && name == "body":
				path = path[:len(path)-1]
			case isContainer || name == anyItem || name == podPart || !isText && !takesVariables:
				return nil
			case isText:
				path = extended(path, name)
			default:
				path = extended(path, anyItem)
			}
		}
		return path
	}
	return nil
}

// extended leaves a path that is not known as it is.
func extended(path []literal, steps ...ast.String) []literal {
	for _, step := range steps {
		if path != nil {
			path = append(slices.Clip(path), literal{ast.NewTerm(step)})
		}
	}
	return path
}

// bindItem makes a variable stand for an item of a collection, which must then have one.
func (d deriver) bindItem(variable, collection *ast.Term) trigger {
	path := extended(d.somePathOf(collection), anyItem)
	if call, isCall := collection.Value.(ast.Call); isCall && call[0].String() == "pod.containers" {
		path = extended(d.pathOf(call[1]), "body", podPart, "spec", anyItem, anyItem, containerPart)
	}
	return d.bind(variable, path)
}

// bind makes a variable stand for what is at a path, which must then be there.
func (d deriver) bind(variable *ast.Term, path []literal) trigger {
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
	switch {
	case negated:
		return trigger{}
	case name == ast.Assign.Name:
		if call, isCall := arguments[1].Value.(ast.Call); isCall && d.pathOf(arguments[1]) == nil {
			return d.anyOf(call[0].String(), call[1:])
		}
		return d.bind(arguments[0], d.somePathOf(arguments[1]))
	case name == ast.Contains.Name && ast.IsScalar(arguments[1].Value):
		return trigger{Path: d.somePathOf(arguments[0]), Test: name, Values: []literal{{arguments[1]}}}
	case name == ast.RegexMatch.Name && ast.IsScalar(arguments[0].Value):
		return trigger{Path: d.somePathOf(arguments[1]), Test: name, Values: []literal{{arguments[0]}}}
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
		if s.id != "" {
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
		`contains(pod.kind, "o")`: true, `contains(pod.kind, "x")`: false, `not contains(pod.kind, "o")`: true, `contains(pod.after, "3")`: false,
		`regex.match("^J", pod.kind)`: true, `regex.match("^P", pod.kind)`: false,
		`kind := pod.kind; kind == "Pod"`: false, `paused := pod.paused`: true, `x := pod.missing`: false, `x := falls_back(pod)`: true, `x := is_pod(pod)`: false,
		`some k in ["a"]; v := pod.labels[k]; v == "b"`: true, `some k in ["a"]; v := pod.labels[k]; v == "c"`: false, `some k in ["x"]; not pod.labels[k]`: true,
		`x := [1 | is_pod(pod)]`: true, `either(pod)`: true, `neither(pod)`: false,
	} {
		text := "package p\nreport contains 1 if { some pod in input.pods; " + body + " }\n" +
			`is_pod(p) if p.kind == "Pod"` + "\nruns(p) if is_pod(p)\nruns(p) if p.after == 3\nfalls_back(p) if p.paused\nelse := true" +
			"\neither(p) if p.paused\nelse if p.after == 3\nneither(p) if p.paused\nelse if p.after == 4"
		if got := derive(t, text).holds(input); got != want {
			t.Errorf("%s: the trigger holds: %t, want %t", body, got, want)
		}
	}
}

// A trigger stands in for the helpers of lib/pod.rego, so it must find a pod wherever those do.
func TestATriggerFindsThePodOfEachKind(t *testing.T) {
	const pod = `{"spec": {"initContainers": [{"name": "c", "env": [{"name": "A", "value": "%s"}, {"name": "B"}]}]}}`
	rule := builtIn().find("name/unexpanded-variable")
	compiled, err := rule.program()
	testfiles.Must(t, err)
	for kind, body := range map[string]string{
		"Pod": pod, "Deployment": `{"spec": {"template": ` + pod + `}}`, "CronJob": `{"spec": {"jobTemplate": {"spec": {"template": ` + pod + `}}}}`,
	} {
		for value, want := range map[string]bool{"$(B)": true, "plain": false} {
			input := ast.MustParseTerm(fmt.Sprintf(`{"objects": [{"object": {"kind": %q, "name": "a"}, "step": {"declared": true}, "body": `+body+`}]}`, kind, value)).Value
			findings, err := compiled.run(t.Context(), rule.id, input)
			testfiles.Must(t, err)
			testfiles.Equal(t, []bool{want, want}, []bool{len(findings) > 0, rule.trigger().holds(input)})
		}
	}
}
