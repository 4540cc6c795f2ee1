package policy

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"
	"github.com/open-policy-agent/opa/v1/topdown/print"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/policies"
)

// capabilities leave out every built-in that could reach the network, the clock or the environment.
var capabilities = sync.OnceValue(func() *ast.Capabilities {
	offered := ast.CapabilitiesForThisVersion()
	offered.Builtins = slices.DeleteFunc(offered.Builtins, func(b *ast.Builtin) bool { return b.Nondeterministic })
	offered.AllowNet = []string{}
	return offered
})

// ownRules are the user's files, parsed.
type ownRules struct {
	modules map[string]*ast.Module
	rules   map[string]model.Rule
}

func parseOwn(files []model.File) (ownRules, error) {
	own := ownRules{map[string]*ast.Module{}, map[string]model.Rule{}}
	for _, file := range files {
		module, err := parse(file.Path, textfile.Decode(file.Data), true)
		if err != nil {
			return own, err
		}
		own.modules[file.Path] = module
		id, at := idOf(module), module.Package.Location
		_, taken := own.rules[id]
		switch {
		case id == "" && slices.ContainsFunc(module.Rules, func(r *ast.Rule) bool { return r.Head.Ref().String() == "report" }):
			return own, fmt.Errorf("%s:%d: a rule's package must be chartguard.rules.FAMILY.NAME, or it is never run", at.File, at.Row)
		case id == "":
			continue
		case taken || builtIn().find(id) != nil:
			return own, fmt.Errorf("%s:%d: there is already a rule %s", at.File, at.Row, id)
		}
		if own.rules[id], err = describe(module); err != nil {
			return own, err
		}
		if !slices.ContainsFunc(module.Rules, func(r *ast.Rule) bool { return r.Head.Ref().String() == "report" && r.Head.Key != nil }) {
			return own, fmt.Errorf("%s:%d: the rule %s has no `report contains ...`, so it could find nothing", at.File, at.Row, id)
		}
	}
	return own, nil
}

// program is some compiled rules.
type program struct {
	// isLenient is set if a function that gets a value of the wrong type only has no result. A body may hold anything.
	isLenient bool
	compiler  *ast.Compiler
	// reports holds the reference to each rule's report, by the rule's ID.
	reports map[string]ast.Ref
	// files holds each rule's file.
	files map[string]string
}

// checks are the stages of the compiler that only find mistakes, or make a rule quicker on long lists.
var checks = []ast.StageID{
	ast.StageCheckTypes, ast.StageCheckRecursion, ast.StageCheckRuleConflicts, ast.StageCheckUndefinedFuncs, ast.StageCheckUnsafeBuiltins,
	ast.StageCheckDeprecatedBuiltins, ast.StageCheckVoidCalls, ast.StageCheckSafetyRuleHeads, ast.StageBuildRequiredCapabilities,
	ast.StageBuildComprehensionIndices, ast.StageCheckUnusedImports, ast.StageCheckKeywordOverrides, ast.StageCheckDuplicateImports,
}

// idleStages change no built-in rule. A test holds the rules to that.
var idleStages = []ast.StageID{
	ast.StageRewriteTemplateStrings, ast.StageRewritePrintCalls, ast.StageParseMetadataBlocks, ast.StageSetAnnotationSet,
	ast.StageRewriteRegoMetadataCalls, ast.StageRewriteWithValues, ast.StageRewriteTestRulesForTracing, ast.StageCheckSafetyRuleBodies,
}

// compile checks modules against the input's schema if strict is set. That makes a misspelt
// field an error. The built-in rules get all checks in tests, and are spared them at run time.
func compile(modules map[string]*ast.Module, strict bool) (*program, error) {
	return compileWith(ast.NewCompiler(), modules, strict)
}

// compileWith is compile for a compiler that has further settings.
func compileWith(compiler *ast.Compiler, modules map[string]*ast.Module, strict bool) (*program, error) {
	if strict {
		var schema any
		text, err := fs.ReadFile(policies.Files, "input.schema.json")
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(text, &schema); err != nil {
			return nil, err
		}
		schemas := ast.NewSchemaSet()
		schemas.Put(ast.SchemaRootRef, schema)
		compiler = compiler.WithCapabilities(capabilities()).WithSchemas(schemas)
	} else {
		// Only the stages that are skipped ask for the types of the built-ins, which are slow to set up.
		compiler = compiler.WithCapabilities(&ast.Capabilities{Features: ast.Features}).WithSkipStages(checks...).WithSkipStages(idleStages...)
	}
	if compiler.Compile(modules); compiler.Failed() {
		return nil, compiler.Errors
	}
	p := &program{false, compiler, map[string]ast.Ref{}, map[string]string{}}
	for file, module := range modules {
		if id := idOf(module); id != "" {
			p.files[id] = file
			p.reports[id] = module.Package.Path.Append(ast.StringTerm("report"))
		}
	}
	return p, nil
}

const reportVar = ast.Var("report")

var noData = inmem.New()

// evaluate returns the value of a reference, or none. The input and the hook for `print` may be nil.
func (p *program) evaluate(ctx context.Context, ref ast.Ref, input *ast.Term, hook print.Hook) (topdown.QueryResultSet, error) {
	transaction, err := noData.NewTransaction(ctx)
	if err != nil {
		return nil, err
	}
	defer noData.Abort(ctx, transaction)
	cancel := topdown.NewCancel()
	defer context.AfterFunc(ctx, cancel.Cancel)()
	query := ast.NewBody(ast.Equality.Expr(ast.NewTerm(ref), ast.NewTerm(reportVar)))
	return topdown.NewQuery(query).WithCompiler(p.compiler).WithStore(noData).WithTransaction(transaction).
		WithInput(input).WithCancel(cancel).WithPrintHook(hook).WithStrictBuiltinErrors(!p.isLenient).Run(ctx)
}

// run returns what one of the rules reports of an input, in a stable order.
func (p *program) run(ctx context.Context, id string, input ast.Value) ([]Finding, error) {
	results, err := p.evaluate(ctx, p.reports[id], ast.NewTerm(input), nil)
	if err != nil {
		return nil, fmt.Errorf("the rule %s in %s: %w", id, p.files[id], err)
	}
	var findings []Finding
	for _, result := range results {
		reported, err := decodeFindings(id, result[reportVar].Value)
		if err != nil {
			return nil, fmt.Errorf("the rule %s in %s: %w", id, p.files[id], err)
		}
		findings = append(findings, reported...)
	}
	return findings, nil
}
