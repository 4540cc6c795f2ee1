package policy

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/reuse"
)

// Engine judges facts. It is safe for concurrent use.
//
// Most built-in rules judge each item of a list by itself, given only Helm's behaviour and the cluster.
// Such a rule is compiled when an item first meets its trigger, and run once for each distinct item.
// The other rules, which include all of the user's, get every part of the input that they read.
type Engine struct {
	library  *library
	disabled []string
	own      map[string]model.Rule
	whole    []wholeRule
	// judged holds the findings for each item, by its key.
	judged sync.Map
	bodies bodyCache
}

// wholeRule is a rule that sees whole lists.
type wholeRule struct {
	id      string
	program func() (*program, error)
	reads   parts
	// kinds, if there are any, are the only ones that it gets in objects.
	kinds []string
	// onlyWith, if there are any, are the kinds of which it needs an object in order to report anything.
	onlyWith []string
}

// New compiles the user's rules. Its error names the file and the line at fault.
func New(files []model.File, disabled []string) (*Engine, error) {
	return newEngine(builtIn(), files, disabled)
}

func newEngine(l *library, files []model.File, disabled []string) (*Engine, error) {
	own, err := parseOwn(files)
	if err != nil {
		return nil, err
	}
	e := &Engine{library: l, disabled: disabled, own: own.rules, whole: slices.Clone(l.whole)}
	if len(own.rules) > 0 {
		compiled, err := compile(own.modules, true)
		if err != nil {
			return nil, err
		}
		for _, id := range slices.Sorted(maps.Keys(own.rules)) {
			e.whole = append(e.whole, wholeRule{id: id, reads: compiled.usageOf(id).parts, program: func() (*program, error) { return compiled, nil }})
		}
	}
	e.whole = slices.DeleteFunc(e.whole, func(rule wholeRule) bool { return slices.Contains(disabled, rule.id) })
	return e, nil
}

// Reads reports whether a rule may read a part of the input, such as "objects" or "helm.version".
// A part that none reads need not be filled in.
func (e *Engine) Reads(part string) bool {
	return slices.ContainsFunc(e.whole, func(rule wholeRule) bool { return rule.reads.has(part) }) ||
		slices.ContainsFunc(e.library.groups, func(group itemRules) bool { return group.list == part })
}

// JudgeItems returns the findings of the rules that judge each item by itself, in a stable order.
// They hold whatever else the case has.
func (e *Engine) JudgeItems(ctx context.Context, input *facts.Input) ([]Finding, error) {
	var findings []Finding
	// The version is left out of the key: these rules test behaviour alone.
	shared := struct {
		Helm    facts.Helm    `json:"helm"`
		Cluster facts.Cluster `json:"cluster"`
	}{facts.Helm{ServerSideApply: input.Helm.ServerSideApply}, input.Cluster}
	prefix := appendKey(make([]byte, 0, 1024), reflect.ValueOf(shared))
	for g, group := range e.library.groups {
		list := reflect.ValueOf(input).Elem().Field(group.field)
		for i := range list.Len() {
			key, item := append(prefix, byte(g)), list.Index(i)
			if group.list != ObjectsPart {
				key = appendKey(key, item)
			} else if isOfKinds(input.Objects[i], group.kinds) {
				key = appendObjectKey(key, input.Objects[i])
			} else {
				continue
			}
			known, ok := e.judged.Load(string(key))
			if !ok || reuse.IsOff() {
				var err error
				if known, err = e.judgeItem(ctx, group.rules, reflect.ValueOf(shared), group.list, item); err != nil {
					return nil, err
				}
				e.judged.Store(string(key), known)
			}
			findings = append(findings, known.([]Finding)...)
		}
	}
	return findings, nil
}

// judgeItem runs some rules on an input that has only the shared parts, and one item in one list.
func (e *Engine) judgeItem(ctx context.Context, rules []*source, shared reflect.Value, list string, item reflect.Value) (findings []Finding, err error) {
	if len(rules) == 0 {
		return nil, nil
	}
	input := toAST(shared).Value.(ast.Object)
	input.Insert(ast.StringTerm(list), ast.ArrayTerm(e.bodies.convert(item)))
	for _, rule := range rules {
		if !rule.trigger.holds(input) || slices.Contains(e.disabled, rule.id) {
			continue
		}
		compiled, err := rule.program()
		if err != nil {
			return nil, err
		}
		found, err := e.run(ctx, compiled, rule.id, input)
		if err != nil {
			return nil, err
		}
		findings = append(findings, found...)
	}
	return findings, nil
}

// JudgeWhole returns the findings of the rules that see whole lists. If objects are missing from
// the input, it leaves out the rules that could fire because of that, and returns their IDs.
func (e *Engine) JudgeWhole(ctx context.Context, input *facts.Input, lacksObjects bool) (findings []Finding, leftOut []string, err error) {
	for _, rule := range e.whole {
		var found []Finding
		if len(rule.onlyWith) > 0 {
			found, err = e.judgeEachRelease(ctx, rule, *input)
		} else if lacksObjects && rule.seesAbsence() {
			leftOut = append(leftOut, rule.id)
		} else {
			found, err = e.judgeLists(ctx, rule, *input)
		}
		if err != nil {
			return nil, nil, err
		}
		findings = append(findings, found...)
	}
	return findings, leftOut, nil
}

func (rule wholeRule) seesAbsence() bool {
	compiled, err := rule.program()
	return err == nil && compiled.usageOf(rule.id).seesAbsence
}

func (e *Engine) judgeLists(ctx context.Context, rule wholeRule, input facts.Input) ([]Finding, error) {
	compiled, err := rule.program()
	if err != nil {
		return nil, err
	}
	found, err := e.run(ctx, compiled, rule.id, e.inputFor(rule, input))
	for i := range found {
		found[i].Whole = true
	}
	return found, err
}

// judgeEachRelease runs a built-in rule that compares the objects of some kinds, once for each distinct set that the
// declared steps of a release have. Its `absence` says what becomes of a finding if objects are missing.
func (e *Engine) judgeEachRelease(ctx context.Context, rule wholeRule, input facts.Input) (findings []Finding, err error) {
	byRelease := func(objects []facts.Object) map[string][]facts.Object {
		sorted := map[string][]facts.Object{}
		for _, object := range objects {
			if object.Step.Declared && isOfKinds(object, rule.kinds) {
				sorted[object.Object.Release] = append(sorted[object.Object.Release], object)
			}
		}
		return sorted
	}
	applied, hooks := byRelease(input.Objects), map[string][]facts.Object{}
	if rule.reads.has(OtherHooksPart) {
		hooks = byRelease(input.OtherHooks)
	}
	for _, release := range slices.Sorted(maps.Keys(applied)) {
		input.Objects, input.OtherHooks = applied[release], hooks[release]
		all := slices.Concat(input.Objects, input.OtherHooks)
		if !slices.ContainsFunc(all, func(o facts.Object) bool { return isOfKinds(o, rule.onlyWith) }) {
			continue
		}
		key := []byte(rule.id)
		for _, object := range all {
			key = appendObjectKey(key, object)
		}
		known, ok := e.judged.Load(string(key))
		if !ok || reuse.IsOff() {
			found, err := e.judgeLists(ctx, rule, input)
			if err != nil {
				return nil, err
			}
			known, _ = e.judged.LoadOrStore(string(key), found)
		}
		findings = append(findings, known.([]Finding)...)
	}
	return findings, nil
}

// inputFor converts the parts of the input that a rule reads.
func (e *Engine) inputFor(rule wholeRule, input facts.Input) ast.Object {
	if len(rule.kinds) > 0 {
		input.Objects = slices.DeleteFunc(slices.Clone(input.Objects), func(o facts.Object) bool { return !isOfKinds(o, rule.kinds) })
	}
	converted := ast.NewObject()
	for field, value := range reflect.ValueOf(input).Fields() {
		if name := field.Tag.Get("json"); value.Kind() != reflect.Slice || rule.reads.has(name) {
			converted.Insert(ast.StringTerm(name), e.bodies.convert(value))
		}
	}
	return converted
}

func isOfKinds(object facts.Object, kinds []string) bool {
	return len(kinds) == 0 || slices.Contains(kinds, object.Object.Kind)
}

// run evaluates one rule of a program, and fills each finding in from its METADATA.
func (e *Engine) run(ctx context.Context, p *program, id string, input ast.Value) ([]Finding, error) {
	findings, err := p.run(ctx, id, input)
	if err != nil {
		return nil, err
	}
	for i := range findings {
		finding := &findings[i]
		rule, isOwn := e.own[finding.Rule]
		if !isOwn {
			if rule, err = e.library.find(finding.Rule).describe(); err != nil {
				return nil, err
			}
		}
		finding.Severity, finding.Fix = cmp.Or(finding.Severity, rule.Severity), cmp.Or(finding.Fix, rule.Fix)
		finding.Absence, finding.Traits = cmp.Or(finding.Absence, rule.Absence), rule.Traits
		if finding.Symptom == nil {
			finding.Symptom = &rule.Symptom
		}
	}
	return findings, nil
}

// Plain returns the input as a rule sees it, in maps, lists and JSON's scalars.
func Plain(input *facts.Input) (any, error) { return ast.JSON(toAST(reflect.ValueOf(*input)).Value) }
