package terraform

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// scope is one instance of a module. It evaluates each of its names once, when that is first needed.
type scope struct {
	*planner
	module *module
	// address is empty for the root module, and else ends with a dot.
	address string
	// caller is nil for the root module. call is what all of the module's resources wait for.
	caller  *instance
	call    *result
	depth   int
	results map[string]*result
}

// instance is one of those that count or for_each make of a block.
type instance struct {
	*scope
	block *hclsyntax.Block
	// resource collects what the block refers to.
	resource *result
	address  string
	key      cty.Value
	// bound holds count, each and the iterators of dynamic blocks, and source is what those come from.
	bound  map[string]cty.Value
	source *result
}

// lookUp returns what a name stands for. A name that refers to itself, or that nothing declares, is unknown.
func (s *scope) lookUp(name string) *result {
	if known := s.results[name]; known != nil {
		return known
	}
	r := &result{value: cty.DynamicVal}
	s.results[name] = r
	kind, own, _ := strings.Cut(name, ".")
	switch block, plain := s.module.blocks[name], (instance{scope: s, resource: r}); {
	case kind == "local" && s.module.locals[own] != nil:
		r.value = plain.evaluate(s.module.locals[own].Expr, own).value
	case block == nil:
	case kind == "var":
		r.value = s.variable(r, own, block.Body)
	case kind == "output":
		plain.argument(block.Body, "depends_on")
		r.value = plain.argument(block.Body, "value").value
	case kind == "module":
		for _, called := range s.callsOf(name).scopes {
			for _, inner := range called.module.order {
				if !strings.HasPrefix(inner, "var.") {
					r.uses = append(r.uses, called.lookUp(inner))
				}
			}
		}
	default:
		r.value = s.resource(r, name, block)
	}
	return r
}

// variable returns what the caller or a file gives a variable, or else its default, in the variable's type.
func (s *scope) variable(r *result, name string, body *hclsyntax.Body) cty.Value {
	own, value := instance{scope: s, resource: r}, cty.NullVal(cty.DynamicPseudoType)
	isGiven := true
	if s.caller == nil && s.settings[name] != nil {
		value = own.evaluate(s.settings[name].Expr, name).value
	} else if s.caller != nil && s.caller.block.Body.Attributes[name] != nil {
		caller := *s.caller
		caller.resource = r
		value = caller.argument(caller.block.Body, name).value
	} else {
		isGiven = false
	}
	if !isGiven || value.IsNull() && own.argument(body, "nullable").text() == "false" {
		if value = own.argument(body, "default").value; body.Attributes["default"] == nil {
			value = cty.DynamicVal
		}
	}
	if declared := body.Attributes["type"]; declared != nil {
		if wanted, defaults, faults := typeexpr.TypeConstraintWithDefaults(declared.Expr); !faults.HasErrors() {
			if defaults != nil && !value.IsNull() {
				value = defaults.Apply(value)
			}
			var err error
			if value, err = convert.Convert(value, wanted); err != nil {
				value = cty.DynamicVal
			}
		}
	}
	if own.argument(body, "sensitive").text() == "true" {
		return s.conceal(value)
	}
	return value
}

// resource declares the instances of a resource, and returns what others may read of them.
func (s *scope) resource(r *result, name string, block *hclsyntax.Block) cty.Value {
	r.isResource, r.uses = true, append(r.uses, s.call)
	declare := declarerOf(block)
	if declare == nil {
		// Only its place in the order matters.
		for _, expression := range expressionsIn(block.Body) {
			instance{scope: s, resource: r}.refer(expression, r)
			r.named = append(r.named, s.pathsIn(expression)...)
		}
		return cty.DynamicVal
	}
	all, values := s.instancesOf(r, name, block), []cty.Value{}
	for _, i := range all {
		values = append(values, declare(i))
	}
	return gather(block, all, values)
}

func expressionsIn(body *hclsyntax.Body) (all []hcl.Expression) {
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		all = append(all, body.Attributes[name].Expr)
	}
	for _, block := range body.Blocks {
		all = append(all, expressionsIn(block.Body)...)
	}
	return all
}

// instancesOf applies a block's count or for_each. If that is unknown, the block may well have an instance, and so gets one.
func (s *scope) instancesOf(r *result, name string, block *hclsyntax.Block) (all []instance) {
	one := instance{scope: s, block: block, resource: r, address: s.address + name}
	one.argument(block.Body, "depends_on")
	with := func(source *result, key cty.Value, name string, fields map[string]cty.Value) {
		if s.instances++; s.instances <= maxInstances {
			all = append(all, instance{s, block, r, one.address + indexOf(key), key, map[string]cty.Value{name: cty.ObjectVal(fields)}, source})
		}
	}
	switch {
	case block.Body.Attributes["count"] != nil:
		source, count := one.argument(block.Body, "count"), int64(1)
		if number, err := convert.Convert(bare(source.value), cty.Number); err == nil && number.IsKnown() && !number.IsNull() {
			count, _ = number.AsBigFloat().Int64()
		}
		for index := range min(count, maxInstances+1) {
			with(nil, cty.NumberIntVal(index), "count", map[string]cty.Value{"index": cty.NumberIntVal(index)})
		}
	case block.Body.Attributes["for_each"] != nil:
		source := one.argument(block.Body, "for_each")
		for key, value := range entriesOf(source.value) {
			with(source, key, "each", map[string]cty.Value{"key": key, "value": value})
		}
	default:
		if s.instances++; s.instances <= maxInstances {
			all = append(all, one)
		}
	}
	return all
}

// gather returns the values of a block's instances as others see them: as one object, a list or a map.
func gather(block *hclsyntax.Block, all []instance, values []cty.Value) cty.Value {
	switch {
	case block.Body.Attributes["count"] != nil:
		return cty.TupleVal(values)
	case block.Body.Attributes["for_each"] != nil:
		byKey := map[string]cty.Value{}
		for at, i := range all {
			key, isKnown := textOf(i.key)
			if byKey[key] = values[at]; !isKnown {
				return cty.DynamicVal
			}
		}
		return cty.ObjectVal(byKey)
	}
	return append(values, cty.DynamicVal)[0]
}

// callsOf returns a result that has the instances of a module call. A module from elsewhere has none.
func (s *scope) callsOf(name string) *result {
	if known := s.results["call "+name]; known != nil {
		return known
	}
	r, block := &result{isResource: true, uses: []*result{s.call}}, s.module.blocks[name]
	s.results["call "+name] = r
	called := s.calledBy(s.module, block)
	if called == nil || s.depth >= maxDepth {
		s.resource(r, name, block)
		// It may well hand a file of YAML to a chart.
		s.unfollowed = append(s.unfollowed, yamlAmong(r.named)...)
		return r
	}
	for _, i := range s.instancesOf(r, name, block) {
		r.scopes = append(r.scopes, &scope{s.planner, called, i.address + ".", &i, r, s.depth + 1, map[string]*result{}})
	}
	r.isLocal = true
	return r
}

// outputsOf returns a module call with those of its outputs that are wanted. Two modules may
// each use an output of the other, so no more is evaluated than that.
func (s *scope) outputsOf(name string, wanted []string, user *result) cty.Value {
	if s.module.blocks[name] == nil {
		return cty.DynamicVal
	}
	calls := s.callsOf(name)
	if user.uses = append(user.uses, calls); !calls.isLocal {
		return cty.DynamicVal
	}
	var all []instance
	var values []cty.Value
	for _, called := range calls.scopes {
		outputs := map[string]cty.Value{}
		isNamed := !slices.Contains(wanted, "")
		if !isNamed {
			user.uses = append(user.uses, s.lookUp(name))
		}
		for _, inner := range called.module.order {
			if output, isOutput := strings.CutPrefix(inner, "output."); isOutput && (!isNamed || slices.Contains(wanted, output)) {
				outputs[output], user.uses = called.lookUp(inner).value, append(user.uses, called.lookUp(inner))
			}
		}
		all, values = append(all, *called.caller), append(values, cty.ObjectVal(outputs))
	}
	return gather(s.module.blocks[name], all, values)
}

// paths returns the object named path. Terraform runs in the root module, and gives the others from there.
func (s *scope) paths() cty.Value {
	return cty.ObjectVal(map[string]cty.Value{
		"module": cty.StringVal(path.Clean(s.Files.RelativeTo(s.root, s.module.folder))), "root": cty.StringVal("."), "cwd": cty.StringVal(s.Files.Abs(s.root)),
	})
}
