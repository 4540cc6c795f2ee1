package terraform

import (
	"bytes"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// In HCL one unknown part makes a whole template or encoding unknown, which would hide all other values beside it.
// Here such a part becomes [model.UnknownText] instead. These are also the places at which a secret joins other text,
// and so where it is noted.

// No source can call the functions of these names.
const (
	interpolationFunction = "${}"
	directiveFunction     = "%{}"
)

// tolerateUnknowns has each part of each template go through a function that fills it in if it is unknown.
func tolerateUnknowns(root hclsyntax.Node, source []byte) {
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics { // The visit has no faults.
		template, isTemplate := node.(*hclsyntax.TemplateExpr)
		for at := 0; isTemplate && at < len(template.Parts); at++ {
			part, name := template.Parts[at], interpolationFunction
			span := part.Range()
			if _, isLoop := part.(*hclsyntax.TemplateJoinExpr); isLoop || bytes.HasPrefix(span.SliceBytes(source), []byte("%{")) {
				name = directiveFunction
			}
			if _, isLiteral := part.(*hclsyntax.LiteralValueExpr); !isLiteral {
				template.Parts[at] = &hclsyntax.FunctionCallExpr{Name: name, Args: []hclsyntax.Expression{part}, NameRange: span, OpenParenRange: span, CloseParenRange: span}
			}
		}
		return nil
	})
}

// anything is a parameter that takes every value as it is.
var anything = function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true}

// lenient returns a function that gets its arguments as they are, unknown or secret.
func lenient(least int, call func(arguments []cty.Value) (cty.Value, error)) function.Function {
	spec := &function.Spec{
		VarParam: &anything, Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(arguments []cty.Value, _ cty.Type) (cty.Value, error) { return call(arguments) },
	}
	for range least {
		spec.Params = append(spec.Params, anything)
	}
	return function.New(spec)
}

// templatePart returns the function that writes standIn for an unknown part of a template.
func (p *planner) templatePart(standIn string) function.Function {
	return lenient(1, func(arguments []cty.Value) (cty.Value, error) {
		if p.noteSecretLine(arguments[0]); arguments[0].IsKnown() {
			return arguments[0], nil
		}
		p.current.isPartial = p.current.isPartial || standIn == ""
		return cty.StringVal(standIn), nil
	})
}

// encoding returns a function that encodes what is known of a value.
func (p *planner) encoding(encode function.Function) function.Function {
	return lenient(1, func(arguments []cty.Value) (cty.Value, error) {
		if !arguments[0].IsKnown() {
			return cty.UnknownVal(cty.String), nil
		}
		_, marks := arguments[0].UnmarkDeep()
		text, err := encode.Call([]cty.Value{p.filledIn(arguments[0])})
		if err != nil {
			return cty.NilVal, err
		}
		return text.WithMarks(marks), nil
	})
}

// filledIn returns a value with a stand-in for each unknown text. An unknown key of another type is left out, since
// no text could stand for it.
func (p *planner) filledIn(value cty.Value) cty.Value {
	p.noteSecretLine(value)
	kind := value.Type()
	switch {
	case !value.IsKnown():
		return cty.StringVal(model.UnknownText)
	case value.IsNull() || kind.IsPrimitiveType():
		return bare(value)
	}
	items, fields := []cty.Value{}, map[string]cty.Value{}
	for key, inner := range entriesOf(value) {
		if !inner.IsKnown() && inner.Type() != cty.String && inner.Type() != cty.DynamicPseudoType {
			p.current.isPartial = true
			continue
		}
		name, _ := textOf(key)
		fields[name] = p.filledIn(inner)
		items = append(items, fields[name])
	}
	if kind.IsObjectType() || kind.IsMapType() {
		return cty.ObjectVal(fields)
	}
	return cty.TupleVal(items)
}

// guarded returns a function whose result is unknown if it was made from a stand-in and no longer shows that.
// It also notes what becomes of a secret.
func (p *planner) guarded(inner function.Function) function.Function {
	return lenient(0, func(arguments []cty.Value) (cty.Value, error) {
		value, err := callConverted(inner, arguments)
		if err != nil || !value.Type().IsPrimitiveType() {
			return value, err
		}
		p.noteSecretLine(value)
		_, isKnown := textOf(value)
		for _, argument := range arguments {
			if text, _ := textOf(argument); isKnown && argument.IsKnown() && argument.Type() == cty.String && strings.Contains(text, model.UnknownText) {
				return cty.UnknownVal(value.Type()), nil
			}
		}
		return value, nil
	})
}

// addUnknownFunctions gives each function that is not implemented here, such as a provider's, an unknown result.
func (p *planner) addUnknownFunctions(expression hcl.Expression) {
	if root, isNative := expression.(hclsyntax.Node); isNative {
		_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics { // The visit has no faults.
			if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall && p.functions[call.Name] == (function.Function{}) {
				p.functions[call.Name] = lenient(0, func([]cty.Value) (cty.Value, error) { return cty.DynamicVal, nil })
			}
			return nil
		})
	}
}

// secretMark is on each value that is made from a sensitive one.
type secretMark struct{}

// conceal marks a value as secret, and keeps its texts out of all reports.
func (p *planner) conceal(value cty.Value) cty.Value {
	if text, isKnown := textOf(value); isKnown && !p.secrets[text] {
		p.secrets[text] = true
		p.MayFillInSecrets(map[string]any{"": text})
	}
	for _, inner := range entriesOf(value) {
		if inner.IsKnown() {
			p.conceal(inner)
		}
	}
	return value.Mark(secretMark{})
}

// noteSecretLine conceals a text that was made from a secret. Of a longer one, such as a whole file of values, only
// the parts are secret that were noted as it was put together.
func (p *planner) noteSecretLine(value cty.Value) {
	if text, isKnown := textOf(value); isKnown && value.IsMarked() && value.Type() != cty.Bool && !strings.Contains(text, "\n") {
		p.conceal(value)
	}
}
