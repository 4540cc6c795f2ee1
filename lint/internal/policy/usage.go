package policy

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

// The parts of the input that cost time to fill in, or that keep Helm versions from sharing a result.
const (
	ObjectsPart     = "objects"
	OtherHooksPart  = "other_hooks"
	ReleasesPart    = "releases"
	HelmVersionPart = "helm.version"
)

// parts names fields of the input, and HelmVersionPart.
type parts []string

// allParts stands for the input as a whole.
const allParts = "*"

func (p parts) has(name string) bool { return slices.Contains(p, name) || slices.Contains(p, allParts) }

// alwaysComplete are the parts that lack nothing when a release does not render.
var alwaysComplete = []string{"version", "helm", HelmVersionPart, "cluster", "faults", ReleasesPart}

// usage is what a rule does with the input.
type usage struct {
	parts parts
	// seesAbsence is set if the rule could fire because something is missing from a list. That is so
	// unless it only ever goes through the list's items, in the body of its report.
	seesAbsence bool
}

// usageOf reads that from the compiled rule, and from all the rules and functions that it calls.
func (p *program) usageOf(id string) usage {
	var u usage
	reports := p.compiler.GetRulesExact(p.reports[id])
	reached := slices.Clone(reports)
	for i := 0; i < len(reached); i++ {
		rule := reached[i]
		for dependency := range p.compiler.Graph.Dependencies(rule) {
			if other := dependency.(*ast.Rule); !slices.Contains(reached, other) {
				reached = append(reached, other)
			}
		}
		ast.WalkTerms(rule, func(term *ast.Term) bool {
			if ref, isRef := term.Value.(ast.Ref); isRef && ref.HasPrefix(ast.InputRootRef) {
				read := partsOf(ref)
				u.parts = append(u.parts, read...)
				u.seesAbsence = u.seesAbsence || !slices.Contains(alwaysComplete, read[0]) && (i >= len(reports) || !iterates(rule.Body, term))
			}
			return false
		})
	}
	slices.Sort(u.parts)
	u.parts = slices.Compact(u.parts)
	return u
}

// partsOf returns the parts that a reference to the input may read.
func partsOf(ref ast.Ref) parts {
	nameAt := func(index int) string {
		if index < len(ref) {
			if name, isConstant := ref[index].Value.(ast.String); isConstant {
				return string(name)
			}
		}
		return allParts
	}
	if nameAt(1) == "helm" && (nameAt(2) == "version" || nameAt(2) == allParts) {
		return parts{"helm", HelmVersionPart}
	}
	return parts{nameAt(1)}
}

// iterates reports whether a body itself, outside any negation or comprehension, binds the items of a list with a term.
func iterates(body ast.Body, term *ast.Term) bool {
	ref := term.Value.(ast.Ref)
	return len(ref) > 2 && !ref[2].IsGround() && slices.ContainsFunc(body, func(expression *ast.Expr) bool {
		return !expression.Negated && expression.IsEquality() && slices.Contains(expression.Operands(), term)
	})
}
