// Package policy compiles the Rego rules and evaluates them. It is the only importer of OPA.
// It gets the user's files read, and a rule can reach neither the disk nor the network.
package policy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/chartguard/chartguard/lint/internal/model"
)

func parse(name, text string, withMetadata bool) (*ast.Module, error) {
	return ast.ParseModuleWithOpts(name, text, ast.ParserOptions{ProcessAnnotation: withMetadata, Capabilities: capabilities()})
}

var rulesRoot = ast.MustParseRef("data.chartguard.rules")

// idOf returns the ID of the rule that a module defines, or "" if it is a library.
func idOf(module *ast.Module) string {
	ref := module.Package.Path
	if len(ref) != len(rulesRoot)+2 || !ref.HasPrefix(rulesRoot) {
		return ""
	}
	family, _ := ref[len(rulesRoot)].Value.(ast.String)
	name, _ := ref[len(rulesRoot)+1].Value.(ast.String)
	return string(family) + "/" + string(name)
}

func describe(module *ast.Module) (model.Rule, error) {
	rule := model.Rule{ID: idOf(module)}
	for _, metadata := range module.Annotations {
		if metadata.Scope != "package" {
			continue
		}
		custom := func(key string) string {
			text, _ := metadata.Custom[key].(string)
			return strings.TrimSpace(text)
		}
		rule.Title, rule.Description = metadata.Title, strings.TrimSpace(metadata.Description)
		rule.Severity = model.Severity(cmp.Or(custom("severity"), string(model.Warning)))
		rule.Symptom, rule.Fix, rule.Evidence = custom("symptom"), custom("fix"), custom("evidence")
		rule.Example, rule.Cure, rule.Absence = custom("example"), custom("cure"), custom("absence")
		about := custom("about")
		rule.Traits = model.RuleTraits{
			IsAboutUpgrade: about == "upgrade", IsAboutUnreadKey: about == "unread-key", IsAboutShape: about == "shape",
			IsAboutLostFalse: about == "lost-false", IsAboutIdleObject: about == "idle-object", Gravest: rule.Severity,
		}
	}
	switch at := module.Package.Location; {
	case rule.Title == "":
		return rule, fmt.Errorf("%s:%d: the rule %s needs a METADATA comment with a title above its package", at.File, at.Row, rule.ID)
	case rule.Severity.Rank() == 0:
		return rule, fmt.Errorf("%s:%d: the severity %q is none of error, warning and note", at.File, at.Row, rule.Severity)
	case checkAbsence(rule.Absence) != nil:
		return rule, fmt.Errorf("%s:%d: %w", at.File, at.Row, checkAbsence(rule.Absence))
	}
	return rule, nil
}

// IDs lists the built-in rules and those in the user's files, sorted. It parses no built-in rule.
func IDs(files []model.File) ([]string, error) {
	own, err := parseOwn(files)
	if err != nil {
		return nil, err
	}
	ids := slices.Collect(maps.Keys(own.rules))
	for _, s := range builtIn().sources {
		if s.id != "" {
			ids = append(ids, s.id)
		}
	}
	slices.Sort(ids)
	return ids, nil
}

// Catalog describes the built-in rules and those in the user's files, sorted by ID.
func Catalog(files []model.File) ([]model.Rule, error) {
	own, err := parseOwn(files)
	if err != nil {
		return nil, err
	}
	rules := slices.Collect(maps.Values(own.rules))
	for _, s := range builtIn().sources {
		if s.id == "" {
			continue
		}
		rule, err := s.describe()
		if err != nil {
			return nil, err
		}
		rules = append(rules, rule)
	}
	slices.SortFunc(rules, func(a, b model.Rule) int { return strings.Compare(a.ID, b.ID) })
	return rules, nil
}
