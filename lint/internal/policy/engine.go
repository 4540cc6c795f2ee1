package policy

import (
	"cmp"
	"context"
	"encoding/binary"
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
	objects  objectCache
	// readers holds the stepReaders of each facts.Step.
	readers sync.Map
	// judged holds the findings for each item or set of objects, by its key. The mutex guards it.
	judged map[string][]Finding
	mutex  sync.RWMutex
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
	// trigger is nil for a rule of the user's.
	trigger func() *trigger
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
	e := &Engine{library: l, disabled: disabled, own: own.rules, whole: slices.Clone(l.whole), judged: map[string][]Finding{}}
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
	objects, sharedParts := e.objects.listOf(input.Objects), sync.OnceValue(func() ast.Object { return toAST(reflect.ValueOf(shared)).Value.(ast.Object) })
	// add judges one item. The function that converts it into a list is called only for a new one.
	add := func(key []byte, group itemRules, convert func() *ast.Term) error {
		found, err := e.once(key, func() ([]Finding, error) { return e.judgeItem(ctx, group, sharedParts(), convert()) })
		findings = append(findings, found...)
		return err
	}
	for g, group := range e.library.groups {
		prefix := append(prefix, byte(g))
		if group.list == ObjectsPart {
			var readers *stepReaders
			for i := range input.Objects {
				if !isOfKinds(&input.Objects[i], group.kinds) {
					continue
				}
				if readers = e.readersOf(input.Objects[i].Step, readers); !readers.groups[g] {
					continue
				}
				object := objects.at(i)
				if err := add(binary.AppendUvarint(prefix, object.number), group, func() *ast.Term { return e.objects.convert(object) }); err != nil {
					return nil, err
				}
			}
			continue
		}
		list := reflect.ValueOf(input).Elem().Field(group.field)
		for i := range list.Len() {
			if err := add(appendKey(prefix, list.Index(i)), group, func() *ast.Term { return ast.ArrayTerm(toAST(list.Index(i))) }); err != nil {
				return nil, err
			}
		}
	}
	return findings, nil
}

// once calls judge unless the findings for its key are known.
func (e *Engine) once(key []byte, judge func() ([]Finding, error)) ([]Finding, error) {
	e.mutex.RLock()
	findings, isKnown := e.judged[string(key)]
	e.mutex.RUnlock()
	if isKnown && !reuse.IsOff() {
		return findings, nil
	}
	findings, err := judge()
	if err == nil {
		e.mutex.Lock()
		defer e.mutex.Unlock()
		e.judged[string(key)] = findings
	}
	return findings, err
}

// judgeItem runs a group of rules on an input that has only the shared parts, and a list of one item.
func (e *Engine) judgeItem(ctx context.Context, group itemRules, shared ast.Object, list *ast.Term) (findings []Finding, err error) {
	input := ast.NewObject(ast.Item(ast.StringTerm(group.list), list))
	shared.Foreach(input.Insert)
	for _, rule := range group.rules {
		if !mayReport(rule.trigger, input) || slices.Contains(e.disabled, rule.id) {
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

// mayReport is false if a rule has a trigger, and the input does not meet it.
func mayReport(trigger func() *trigger, input ast.Value) bool {
	return trigger == nil || reuse.IsOff() || trigger().holds(input)
}

// JudgeWhole returns the findings of the rules that see whole lists. If objects are missing from
// the input, it leaves out the rules that could fire because of that, and returns their IDs.
func (e *Engine) JudgeWhole(ctx context.Context, input *facts.Input, lacksObjects bool) (findings []Finding, leftOut []string, err error) {
	objects, hooks := e.objects.listOf(input.Objects), e.objects.listOf(input.OtherHooks)
	for _, rule := range e.whole {
		var found []Finding
		if len(rule.onlyWith) > 0 {
			found, err = e.judgeEachRelease(ctx, rule, input, objects, hooks)
		} else if lacksObjects && rule.seesAbsence() {
			leftOut = append(leftOut, rule.id)
		} else {
			found, err = e.judgeLists(ctx, rule, input, chosenObjects{slices.Collect(objects.ofKinds(rule.kinds)), slices.Collect(hooks.ofKinds(nil))})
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

// chosenObjects are what a rule gets as the input's objects and other hooks.
type chosenObjects struct{ applied, hooks []*knownObject }

func (e *Engine) judgeLists(ctx context.Context, rule wholeRule, input *facts.Input, objects chosenObjects) ([]Finding, error) {
	converted := e.inputFor(rule, input, objects)
	if !mayReport(rule.trigger, converted) {
		return nil, nil
	}
	compiled, err := rule.program()
	if err != nil {
		return nil, err
	}
	found, err := e.run(ctx, compiled, rule.id, converted)
	for i := range found {
		found[i].Whole = true
	}
	return found, err
}

// judgeEachRelease runs a built-in rule that compares the objects of some kinds, once for each distinct set that the
// declared steps of a release have. Its `absence` says what becomes of a finding if objects are missing.
func (e *Engine) judgeEachRelease(ctx context.Context, rule wholeRule, input *facts.Input, objects, hooks objectList) (findings []Finding, err error) {
	byRelease := map[string]*chosenObjects{}
	for object := range objects.ofKinds(rule.kinds) {
		if !object.step.Declared {
			continue
		}
		if byRelease[object.ref.Release] == nil {
			byRelease[object.ref.Release] = &chosenObjects{}
		}
		chosen := byRelease[object.ref.Release]
		chosen.applied = append(chosen.applied, object)
	}
	for hook := range hooks.ofKinds(rule.kinds) {
		if chosen := byRelease[hook.ref.Release]; chosen != nil && hook.step.Declared && rule.reads.has(OtherHooksPart) {
			chosen.hooks = append(chosen.hooks, hook)
		}
	}
	for _, release := range slices.Sorted(maps.Keys(byRelease)) {
		chosen := *byRelease[release]
		key, hasWantedKind := []byte(rule.id+" "), false
		for _, object := range slices.Concat(chosen.applied, chosen.hooks) {
			key = binary.AppendUvarint(key, object.number)
			hasWantedKind = hasWantedKind || slices.Contains(rule.onlyWith, object.ref.Kind)
		}
		if !hasWantedKind {
			continue
		}
		found, err := e.once(key, func() ([]Finding, error) { return e.judgeLists(ctx, rule, input, chosen) })
		if err != nil {
			return nil, err
		}
		findings = append(findings, found...)
	}
	return findings, nil
}

// inputFor converts the parts of the input that a rule reads.
func (e *Engine) inputFor(rule wholeRule, input *facts.Input, objects chosenObjects) ast.Object {
	converted, fields := ast.NewObject(), reflect.ValueOf(input).Elem()
	for i, name := range fieldNames(fields.Type()) {
		switch part := string(name.Value.(ast.String)); {
		case fields.Field(i).Kind() == reflect.Slice && !rule.reads.has(part):
		case part == ObjectsPart:
			converted.Insert(name, e.objects.convert(objects.applied...))
		case part == OtherHooksPart:
			converted.Insert(name, e.objects.convert(objects.hooks...))
		default:
			converted.Insert(name, toAST(fields.Field(i)))
		}
	}
	return converted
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
