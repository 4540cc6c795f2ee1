package terraform

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty-funcs/crypto"
	"github.com/hashicorp/go-cty-funcs/encoding"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// newFunctions returns those of Terraform's functions that releases tend to use. Any other gives an unknown value.
func (p *planner) newFunctions() map[string]function.Function {
	anyType := cty.DynamicPseudoType
	functions := map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "max": stdlib.MaxFunc, "min": stdlib.MinFunc,
		"parseint": stdlib.ParseIntFunc, "pow": stdlib.PowFunc,

		"chomp": stdlib.ChompFunc, "format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "indent": stdlib.IndentFunc,
		"join": stdlib.JoinFunc, "lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc, "title": stdlib.TitleFunc, "split": stdlib.SplitFunc,
		"regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc, "substr": stdlib.SubstrFunc, "trim": stdlib.TrimFunc,
		"trimprefix": stdlib.TrimPrefixFunc, "trimsuffix": stdlib.TrimSuffixFunc, "trimspace": stdlib.TrimSpaceFunc,
		"replace": lenient(3, replace), "startswith": textTest(strings.HasPrefix), "endswith": textTest(strings.HasSuffix),
		"strcontains": textTest(strings.Contains), "basename": ofText(path.Base), "dirname": ofText(path.Dir), "abspath": ofText(p.resolve),

		"chunklist": stdlib.ChunklistFunc, "coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc,
		"contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc,
		"keys": stdlib.KeysFunc, "values": stdlib.ValuesFunc, "merge": stdlib.MergeFunc, "range": stdlib.RangeFunc,
		"reverse": stdlib.ReverseListFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "zipmap": stdlib.ZipmapFunc,
		"setintersection": stdlib.SetIntersectionFunc, "setproduct": stdlib.SetProductFunc, "setsubtract": stdlib.SetSubtractFunc,
		"setunion": stdlib.SetUnionFunc, "length": lenient(1, length), "one": lenient(1, one), "index": lenient(2, index), "sum": lenient(1, sum),
		"alltrue": quantifier(false), "anytrue": quantifier(true),

		"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number), "tostring": stdlib.MakeToFunc(cty.String),
		"tolist": stdlib.MakeToFunc(cty.List(anyType)), "toset": stdlib.MakeToFunc(cty.Set(anyType)), "tomap": stdlib.MakeToFunc(cty.Map(anyType)),

		"jsondecode": decoding("JSON", stdlib.JSONDecodeFunc), "yamldecode": decoding("YAML", ctyyaml.YAMLDecodeFunc), "csvdecode": stdlib.CSVDecodeFunc,
		"base64encode": encoding.Base64EncodeFunc, "base64decode": encoding.Base64DecodeFunc, "urlencode": encoding.URLEncodeFunc,
		"md5": crypto.Md5Func, "sha1": crypto.Sha1Func, "sha256": crypto.Sha256Func,
	}
	for name, plain := range functions {
		functions[name] = p.guarded(plain)
	}
	for name, own := range map[string]function.Function{
		"try": tryfunc.TryFunc, "can": tryfunc.CanFunc, "coalesce": lenient(1, coalesce), "lookup": lenient(2, lookup),
		"jsonencode": p.encoding(stdlib.JSONEncodeFunc), "yamlencode": p.encoding(ctyyaml.YAMLEncodeFunc),
		"file": lenient(1, p.file), "fileexists": lenient(1, p.fileExists), "fileset": lenient(2, p.fileSet), "templatefile": lenient(2, p.templateFile),
		"sensitive":           lenient(1, func(arguments []cty.Value) (cty.Value, error) { return p.conceal(arguments[0]), nil }),
		"nonsensitive":        lenient(1, func(arguments []cty.Value) (cty.Value, error) { return bare(arguments[0]), nil }),
		interpolationFunction: p.templatePart(model.UnknownText), directiveFunction: p.templatePart(""),
	} {
		functions[name] = own
	}
	return functions
}

// decoding returns a function whose failure on a known text is Terraform's too.
func decoding(language string, decode function.Function) function.Function {
	return lenient(1, func(arguments []cty.Value) (cty.Value, error) {
		value, err := callConverted(decode, arguments)
		if _, isKnown := textOf(arguments[0]); err != nil && isKnown {
			return value, sureFault{errors.New("the text that it decodes is not valid " + language)}
		}
		return value, err
	})
}

func ofText(call func(string) string) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}}, Type: function.StaticReturnType(cty.String),
		Impl: func(arguments []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.StringVal(call(arguments[0].AsString())), nil
		},
	})
}

func textTest(test func(text, part string) bool) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}, {Type: cty.String}}, Type: function.StaticReturnType(cty.Bool),
		Impl: func(arguments []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.BoolVal(test(arguments[0].AsString(), arguments[1].AsString())), nil
		},
	})
}

// replace takes a search between slashes for a regular expression.
func replace(arguments []cty.Value) (cty.Value, error) {
	search, _ := textOf(arguments[1])
	if len(search) > 1 && search[0] == '/' && search[len(search)-1] == '/' {
		return callConverted(stdlib.RegexReplaceFunc, []cty.Value{arguments[0], cty.StringVal(search[1 : len(search)-1]), arguments[2]})
	}
	return callConverted(stdlib.ReplaceFunc, arguments)
}

// callConverted calls a function as HCL does, with each argument in the type of its parameter.
func callConverted(f function.Function, arguments []cty.Value) (_ cty.Value, err error) {
	arguments = slices.Clone(arguments)
	for at, parameters := 0, f.Params(); at < len(arguments) && err == nil; at++ {
		if at < len(parameters) {
			arguments[at], err = convert.Convert(arguments[at], parameters[at].Type)
		} else if rest := f.VarParam(); rest != nil {
			arguments[at], err = convert.Convert(arguments[at], rest.Type)
		}
	}
	if err != nil {
		return cty.NilVal, err
	}
	return f.Call(arguments)
}

func length(arguments []cty.Value) (cty.Value, error) {
	switch kind := arguments[0].Type(); {
	case kind == cty.String:
		return stdlib.Strlen(arguments[0])
	case kind.IsObjectType():
		return cty.NumberIntVal(int64(len(kind.AttributeTypes()))), nil
	}
	return stdlib.Length(arguments[0])
}

// coalesce passes over empty texts too, unlike the library's.
func coalesce(arguments []cty.Value) (cty.Value, error) {
	return stdlib.Coalesce(slices.DeleteFunc(slices.Clone(arguments), func(value cty.Value) bool { return bare(value).RawEquals(cty.StringVal("")) })...)
}

// lookup takes a default of any type, or none, unlike the library's.
func lookup(arguments []cty.Value) (cty.Value, error) {
	name, isKnown := textOf(arguments[1])
	for key, value := range entriesOf(arguments[0]) {
		if text, isKeyKnown := textOf(key); !isKnown || !isKeyKnown {
			return cty.DynamicVal, nil
		} else if text == name {
			return value, nil
		}
	}
	if len(arguments) < 3 {
		return cty.NilVal, errors.New("the map has no such key")
	}
	return arguments[2], nil
}

func one(arguments []cty.Value) (cty.Value, error) {
	items := []cty.Value{cty.NullVal(cty.DynamicPseudoType)}
	for _, item := range entriesOf(arguments[0]) {
		items = append(items, item)
	}
	if len(items) > 2 {
		return cty.NilVal, errors.New("the list has several items")
	}
	return items[len(items)-1], nil
}

// index finds an item by its value. The library's function of that name does the opposite.
func index(arguments []cty.Value) (cty.Value, error) {
	for at, item := range entriesOf(arguments[0]) {
		if isEqual := bare(item.Equals(arguments[1])); !isEqual.IsKnown() {
			return cty.UnknownVal(cty.Number), nil
		} else if isEqual.True() {
			return at, nil
		}
	}
	return cty.NilVal, errors.New("the list has no such item")
}

func sum(arguments []cty.Value) (total cty.Value, err error) {
	total = cty.Zero
	for _, item := range entriesOf(arguments[0]) {
		if total, err = callConverted(stdlib.AddFunc, []cty.Value{total, item}); err != nil {
			break
		}
	}
	return total, err
}

// quantifier returns a test of a list that one item with some truth decides.
func quantifier(decisive bool) function.Function {
	return lenient(1, func(arguments []cty.Value) (cty.Value, error) {
		outcome := cty.BoolVal(!decisive)
		for _, item := range entriesOf(arguments[0]) {
			if text, isKnown := textOf(item); !isKnown {
				outcome = cty.UnknownVal(cty.Bool)
			} else if (text == "true") == decisive {
				return cty.BoolVal(decisive), nil
			}
		}
		return outcome, nil
	})
}
