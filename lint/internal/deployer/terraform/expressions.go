package terraform

import (
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// result is the value of an expression or of a name, with all that it was made from. Those links give a release its
// order, and a value its line.
type result struct {
	value cty.Value
	// expression is nil for a name. key is the argument or the name that it is assigned to.
	expression hcl.Expression
	key        string
	uses       []*result
	// isResource is set for a resource or a module call, and declares holds its releases.
	isResource bool
	declares   []*deployer.Release
	// named holds patterns for the files that it names, and that were not read.
	named []string
	// scopes are the instances of a module call, and isLocal is set if that module is in the repository.
	scopes  []*scope
	isLocal bool
	// isPartial is set if something unknown was left out of its text. fault is set if Terraform is sure to fail on it.
	isPartial bool
	fault     error
}

// all yields the result and all that it waits for, each once and the nearest first.
func (r *result) all() iter.Seq[*result] { return r.walk(func(*result) bool { return true }) }

// behind is all, without other resources. What those are made from has no part in the value.
func (r *result) behind() iter.Seq[*result] {
	return r.walk(func(used *result) bool { return !used.isResource })
}

func (r *result) walk(enters func(*result) bool) iter.Seq[*result] {
	return func(yield func(*result) bool) {
		seen := map[*result]bool{}
		for pending := []*result{r}; len(pending) > 0; pending = pending[1:] {
			if next := pending[0]; !seen[next] && enters(next) {
				if seen[next], pending = true, append(pending, next.uses...); !yield(next) {
					return
				}
			}
		}
	}
}

// text returns the value as a text, with a stand-in for an unknown one.
func (r *result) text() string {
	text, _ := textOf(r.value)
	return text
}

// argument evaluates one of a body's arguments. One that is not there is null.
func (i instance) argument(body *hclsyntax.Body, name string) *result {
	if attribute := body.Attributes[name]; attribute != nil {
		return i.evaluate(attribute.Expr, name)
	}
	return &result{value: cty.NullVal(cty.DynamicPseudoType)}
}

// evaluate works an expression out. One that fails is unknown, since the cause may well lie in what is not seen here.
func (i instance) evaluate(expression hcl.Expression, key string) *result {
	r := &result{expression: expression, key: key}
	i.resource.uses = append(i.resource.uses, r)
	context := &hcl.EvalContext{Variables: i.refer(expression, r), Functions: i.functions}
	i.addUnknownFunctions(expression)
	outer := i.current
	i.current = r
	value, faults := expression.Value(context)
	if i.current, r.value = outer, value; faults.HasErrors() {
		r.value = cty.DynamicVal
	}
	for _, fault := range faults {
		if call, isCall := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](fault); isCall {
			if sure, isSure := errors.AsType[sureFault](call.FunctionCallError()); isSure {
				r.fault = deployer.At(placeOf(*fault.Subject), sure.error)
			}
		}
	}
	return r
}

// sureFault is an error of a function that no unknown value can be the cause of.
type sureFault struct{ error }

// refer returns the values of all names in an expression, and adds those to what a result uses.
func (i instance) refer(expression hcl.Expression, user *result) map[string]cty.Value {
	// members holds, for a name such as local.port, the attributes that are read of it. An empty one stands for all.
	members := map[[2]string][]string{}
	variables := map[string]cty.Value{}
	for _, reference := range expression.Variables() {
		var names []string
		for _, step := range reference {
			if attribute, isAttribute := step.(hcl.TraverseAttr); isAttribute {
				names = append(names, attribute.Name)
			}
		}
		root := reference.RootName()
		variables[root] = cty.DynamicVal
		switch bound, isBound := i.bound[root]; {
		case isBound:
			if variables[root] = bound; i.source != nil {
				user.uses = append(user.uses, i.source)
			}
		case root == "path":
			variables[root] = i.paths()
		case root == "data" && len(names) > 1:
			user.uses = append(user.uses, i.lookUp("data."+names[0]+"."+names[1]))
		case len(names) > 0:
			members[[2]string{root, names[0]}] = append(members[[2]string{root, names[0]}], append(names, "")[1])
		}
	}
	objects := map[string]map[string]cty.Value{}
	for _, name := range slices.SortedFunc(maps.Keys(members), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		if objects[name[0]] == nil {
			objects[name[0]] = map[string]cty.Value{}
		}
		if name[0] == "module" {
			objects[name[0]][name[1]] = i.outputsOf("module."+name[1], members[name], user)
			continue
		}
		used := i.lookUp(name[0] + "." + name[1])
		objects[name[0]][name[1]], user.uses = used.value, append(user.uses, used)
	}
	for root, object := range objects {
		variables[root] = cty.ObjectVal(object)
	}
	return variables
}

// blocks returns a body's inner blocks of some kind, with those that dynamic blocks make.
func (i instance) blocks(body *hclsyntax.Body, kind string) (all []instance) {
	for _, block := range body.Blocks {
		inner := i
		if inner.block = block; block.Type == kind {
			all = append(all, inner)
		}
		content := blocksOf(block.Body, "content")
		if block.Type != "dynamic" || !slices.Equal(block.Labels, []string{kind}) || len(content) == 0 {
			continue
		}
		iterator := kind
		if own := block.Body.Attributes["iterator"]; own != nil {
			iterator = hcl.ExprAsKeyword(own.Expr)
		}
		inner.block, inner.source = content[0], i.argument(block.Body, "for_each")
		for key, value := range entriesOf(inner.source.value) {
			inner.bound = map[string]cty.Value{}
			maps.Copy(inner.bound, i.bound)
			inner.bound[iterator] = cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})
			all = append(all, inner)
		}
	}
	return all
}

// entriesOf yields the keys and values of a collection. An unknown collection has one unknown entry.
func entriesOf(collection cty.Value) iter.Seq2[cty.Value, cty.Value] {
	collection, marks := collection.Unmark()
	return func(yield func(cty.Value, cty.Value) bool) {
		if !collection.IsKnown() {
			yield(cty.DynamicVal, cty.DynamicVal)
		} else if !collection.IsNull() && collection.CanIterateElements() {
			collection.ForEachElement(func(key, value cty.Value) bool { return !yield(key, value.WithMarks(marks)) })
		}
	}
}

// fieldOf returns an attribute of an object or a map. One that is not there is null.
func fieldOf(object cty.Value, name string) cty.Value {
	for key, value := range entriesOf(object) {
		if text, isKnown := textOf(key); text == name || !isKnown {
			return value
		}
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

func bare(value cty.Value) cty.Value {
	value, _ = value.Unmark()
	return value
}

// textOf converts a value as an argument of the type string does. Null is the empty text.
func textOf(value cty.Value) (text string, isKnown bool) {
	converted, err := convert.Convert(bare(value), cty.String)
	switch {
	case err != nil || !converted.IsKnown():
		return model.UnknownText, false
	case converted.IsNull():
		return "", true
	}
	return converted.AsString(), !strings.Contains(converted.AsString(), model.UnknownText)
}
