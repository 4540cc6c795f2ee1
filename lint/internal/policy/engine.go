package policy

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Engine judges facts. It is safe for concurrent use.
//
// A built-in rule judges each fact of a list by itself, given only the Helm's behaviour and the
// cluster. So it is compiled when its list first has a fact, and run once for each distinct fact.
// The user's rules get the whole input every time.
type Engine struct {
	disabled []string
	own      *program
	rules    map[string]model.Rule
	// judged holds the findings for each fact, by its key.
	judged sync.Map
}

// section is one list of the input with the built-in rules that read it.
type section struct {
	field   int
	name    *ast.Term
	program func() (*program, error)
}

var sections = sync.OnceValue(func() []section {
	var all []section
	for field := range reflect.TypeFor[facts.Input]().Fields() {
		name := field.Tag.Get("json")
		reads := func(s *source) bool { return s.id != "" && strings.Contains(s.text, " in input."+name+"\n") }
		if field.Type.Kind() == reflect.Slice && slices.ContainsFunc(builtIn(), reads) {
			all = append(all, section{field.Index[0], ast.StringTerm(name), sync.OnceValues(func() (*program, error) {
				return compileBuiltIn(reads, false)
			})})
		}
	}
	return all
})

var comment = regexp.MustCompile(`(?m)^#.*$`)

func compileBuiltIn(wanted func(*source) bool, strict bool) (*program, error) {
	modules := map[string]*ast.Module{}
	var imports strings.Builder
	add := func(s *source) (err error) {
		imports.WriteString(s.text)
		modules[s.path], err = parse(s.path, comment.ReplaceAllString(s.text, ""), false)
		return err
	}
	for _, s := range builtIn() {
		if s.id != "" && wanted(s) {
			if err := add(s); err != nil {
				return nil, err
			}
		}
	}
	for _, s := range builtIn() {
		if name := strings.TrimSuffix(path.Base(s.path), ".rego"); s.id == "" && strings.Contains(imports.String(), "import data.chartguard.lib."+name+"\n") {
			if err := add(s); err != nil {
				return nil, err
			}
		}
	}
	return compile(modules, strict)
}

// New compiles the user's rules. Its error names the file and the line at fault.
func New(files []model.File, disabled []string) (*Engine, error) {
	own, err := parseOwn(files)
	if err != nil {
		return nil, err
	}
	e := &Engine{disabled: disabled, rules: own.rules}
	if len(own.rules) > 0 {
		if e.own, err = compile(own.modules, true); err != nil {
			return nil, err
		}
		for _, id := range disabled {
			delete(e.own.queries, id)
		}
	}
	return e, nil
}

// WantsObjects reports whether a rule may read the objects' bodies.
func (e *Engine) WantsObjects() bool { return e.own != nil }

// Judge returns the findings of all rules in a stable order.
func (e *Engine) Judge(ctx context.Context, input *facts.Input) ([]Finding, error) {
	var findings []Finding
	// The version is left out of the key: built-in rules test behaviour alone.
	setting := struct {
		Helm    facts.Helm    `json:"helm"`
		Cluster facts.Cluster `json:"cluster"`
	}{facts.Helm{ServerSideApply: input.Helm.ServerSideApply}, input.Cluster}
	prefix := appendKey(make([]byte, 0, 1024), reflect.ValueOf(setting))
	for _, s := range sections() {
		list := reflect.ValueOf(input).Elem().Field(s.field)
		for i := range list.Len() {
			key := appendKey(append(prefix, byte(s.field)), list.Index(i))
			known, ok := e.judged.Load(string(key))
			if !ok {
				alone := toAST(reflect.ValueOf(setting)).Value.(ast.Object)
				alone.Insert(s.name, ast.ArrayTerm(toAST(list.Index(i))))
				compiled, err := s.program()
				if err != nil {
					return nil, err
				}
				if known, err = e.run(ctx, compiled, alone); err != nil {
					return nil, err
				}
				e.judged.Store(string(key), known)
			}
			findings = append(findings, known.([]Finding)...)
		}
	}
	if e.own == nil {
		return findings, nil
	}
	own, err := e.run(ctx, e.own, toAST(reflect.ValueOf(*input)).Value)
	return append(findings, own...), err
}

// run evaluates a program, and fills each finding in from its rule's METADATA.
func (e *Engine) run(ctx context.Context, p *program, input ast.Value) ([]Finding, error) {
	findings, err := p.run(ctx, input)
	if err != nil {
		return nil, err
	}
	findings = slices.DeleteFunc(findings, func(v Finding) bool { return slices.Contains(e.disabled, v.Rule) })
	for i := range findings {
		finding := &findings[i]
		rule, isOwn := e.rules[finding.Rule]
		if !isOwn {
			at := slices.IndexFunc(builtIn(), func(s *source) bool { return s.id == finding.Rule })
			if rule, err = builtIn()[at].describe(); err != nil {
				return nil, err
			}
		}
		finding.Severity, finding.Fix = cmp.Or(finding.Severity, rule.Severity), cmp.Or(finding.Fix, rule.Fix)
		if finding.Symptom == nil {
			finding.Symptom = &rule.Symptom
		}
	}
	return findings, nil
}

// Describe returns the input as a rule sees it, in JSON.
func Describe(input *facts.Input) ([]byte, error) {
	plain, err := ast.JSON(toAST(reflect.ValueOf(*input)).Value)
	if err != nil {
		return nil, err
	}
	text, err := json.MarshalIndent(plain, "", "  ")
	return append(text, '\n'), err
}
