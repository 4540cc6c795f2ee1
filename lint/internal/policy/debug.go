package policy

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown/print"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
)

// This file helps whoever writes a rule: it runs their tests, and collects what their rules print.

// maxPrinted bounds the lines that are kept of one evaluation.
const maxPrinted = 1000

// printer collects what `print` writes, each line with its place.
type printer struct{ lines []string }

func (p *printer) Print(at print.Context, text string) error {
	if len(p.lines) < maxPrinted {
		p.lines = append(p.lines, fmt.Sprintf("%s:%d: %s", at.Location.File, at.Location.Row, text))
	}
	return nil
}

// Prints reports whether one of some files may call `print`.
func Prints(files []model.File) bool {
	return slices.ContainsFunc(files, func(file model.File) bool { return strings.Contains(textfile.Decode(file.Data), "print(") })
}

// Printed returns what the user's rules print for an input, which is JSON.
func Printed(ctx context.Context, files []model.File, text []byte) ([]string, error) {
	own, err := parseOwn(files)
	if err != nil {
		return nil, err
	}
	compiled, err := compileWith(ast.NewCompiler().WithEnablePrintStatements(true), own.modules, true)
	if err != nil {
		return nil, err
	}
	// A mark in place of a secret may not suit a function, and the real run has reported any other error.
	compiled.isLenient = true
	var hook printer
	input, err := ast.ValueFromReader(bytes.NewReader(text))
	for _, id := range slices.Sorted(maps.Keys(own.rules)) {
		if err == nil {
			_, err = compiled.evaluate(ctx, compiled.reports[id], ast.NewTerm(input), &hook)
		}
	}
	return hook.lines, err
}

// RunTests evaluates each rule of the tests' files whose name starts with test_, with the user's rules.
func RunTests(ctx context.Context, rules, tests []model.File, timeout time.Duration) (outcomes []model.RuleTest, err error) {
	own, err := parseOwn(rules)
	if err != nil {
		return nil, err
	}
	for _, file := range tests {
		if own.modules[file.Path], err = parse(file.Path, textfile.Decode(file.Data), true); err != nil {
			return nil, err
		}
	}
	compiled, err := compileWith(ast.NewCompiler().WithEnablePrintStatements(true), own.modules, true)
	if err != nil {
		return nil, err
	}
	seen := map[string]model.Location{}
	for _, file := range slices.Sorted(maps.Keys(own.modules)) {
		for _, rule := range own.modules[file].Rules {
			name, at := rule.Head.Ref()[0].String(), model.Location{File: file, Line: rule.Location.Row}
			if !strings.HasPrefix(name, "test_") {
				continue
			}
			ref := own.modules[file].Package.Path.Append(ast.StringTerm(name))
			// Rego would join the two, and one that passes would hide the other.
			if first, isTaken := seen[ref.String()]; isTaken {
				return nil, fmt.Errorf("%s:%d: the test at %s:%d has the name %s too", at.File, at.Line, first.File, first.Line, name)
			}
			seen[ref.String()] = at
			outcome := compiled.runTest(ctx, ref, timeout)
			outcome.Name, outcome.Location = name, at
			outcomes = append(outcomes, outcome)
		}
	}
	return outcomes, ctx.Err()
}

func (p *program) runTest(ctx context.Context, ref ast.Ref, timeout time.Duration) (outcome model.RuleTest) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var hook printer
	results, err := p.evaluate(ctx, ref, nil, &hook)
	switch outcome.Printed = hook.lines; {
	case ctx.Err() != nil:
		outcome.Failure = fmt.Sprintf("it takes longer than %s", timeout)
	case err != nil:
		outcome.Failure = err.Error()
	case len(results) == 0 || results[0][reportVar].Value != ast.Boolean(true):
		outcome.Failure = "it is not true"
	}
	return outcome
}
