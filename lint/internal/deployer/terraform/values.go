package terraform

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
)

const unknownValues = "the values that only Terraform's providers or its command line give"

// addValues adds a release's values in the provider's order, whatever their place in the block.
func (i instance) addValues(d *deployer.Release) {
	for _, item := range i.items("values") {
		i.addText(d, item)
	}
	for _, kind := range []string{"set", "set_list", "set_sensitive", "set_wo"} {
		if kind == "set_wo" && i.argument(i.block.Body, "set_wo_revision").value.IsNull() {
			continue
		}
		for _, entry := range i.assignments(kind) {
			i.assign(d, kind, entry)
		}
	}
}

// items returns those of an argument that is a list. If that is written out, each has its own expression.
func (i instance) items(name string) (all []*result) {
	attribute := i.block.Body.Attributes[name]
	if attribute == nil {
		return nil
	}
	written, faults := hcl.ExprList(attribute.Expr)
	for _, expression := range written {
		all = append(all, i.evaluate(expression, name))
	}
	if faults.HasErrors() {
		list := i.evaluate(attribute.Expr, name)
		for _, value := range entriesOf(list.value) {
			all = append(all, list.part(value))
		}
	}
	return all
}

// part returns the result for a part of a value.
func (r *result) part(value cty.Value) *result {
	return &result{value: value, expression: r.expression, key: r.key, uses: r.uses}
}

// addText adds an item of values.
func (i instance) addText(d *deployer.Release, item *result) {
	text, isKnown := textOf(item.value)
	if strings.TrimSpace(text) == "" {
		return
	}
	file := i.fileOf(text, item)
	file.IsSecret = i.secrets[text] && item.value.IsMarked()
	// A stand-in on a line of its own takes the place of whole keys.
	if !isKnown && !isMap(file.Data) {
		lines := strings.Split(text, "\n")
		for at, line := range lines {
			if strings.Contains(line, model.UnknownText) {
				lines[at] = ""
			}
		}
		file.Data = []byte(strings.Join(lines, "\n"))
		d.LackValues(unknownValues)
	}
	if !isKnown && !isMap(file.Data) {
		return
	}
	if d.Values.Files = append(d.Values.Files, file); !isKnown {
		d.NoteUnknown(unknownValues)
	}
}

func isMap(text []byte) bool {
	var root yaml.Node
	return yaml.Unmarshal(text, &root) == nil && len(root.Content) == 1 && root.Content[0].Kind == yaml.MappingNode
}

// assignment is an entry of set or of its kin.
type assignment struct{ name, value, kind *result }

// assignments reads the blocks of the provider's version 2, and the lists of version 3.
func (i instance) assignments(kind string) (all []assignment) {
	for _, inner := range i.blocks(i.block.Body, kind) {
		body := inner.block.Body
		all = append(all, assignment{inner.argument(body, "name"), inner.argument(body, "value"), inner.argument(body, "type")})
	}
	for _, item := range i.items(kind) {
		field := func(name string) *result {
			pairs, _ := hcl.ExprMap(item.expression)
			if at := slices.IndexFunc(pairs, func(pair hcl.KeyValuePair) bool { return hcl.ExprAsKeyword(pair.Key) == name }); at >= 0 {
				return i.evaluate(pairs[at].Value, name)
			}
			return item.part(fieldOf(item.value, name))
		}
		if !item.value.IsNull() {
			all = append(all, assignment{field("name"), field("value"), field("type")})
		}
	}
	return all
}

func (i instance) assign(d *deployer.Release, kind string, entry assignment) {
	key, isKnown := textOf(entry.name.value)
	value := entry.value.value
	if !isKnown || !value.IsKnown() && value.Type() != cty.String && value.Type() != cty.DynamicPseudoType {
		d.LackValues(unknownValues)
		return
	}
	if kind == "set_sensitive" || kind == "set_wo" || value.IsMarked() {
		i.conceal(value)
	}
	text, isKnown := textOf(value)
	at := leavesBehind(entry.value).placeOf(nil, text, leavesBehind(entry.name).placeOf(nil, key, d.At))
	if kind == "set_list" && value.IsKnown() {
		var items []string
		for _, item := range entriesOf(value) {
			if own, _ := textOf(item); !item.IsNull() {
				items = append(items, own)
			}
		}
		text = "{" + strings.Join(items, ",") + "}"
		isKnown = !strings.Contains(text, model.UnknownText)
	}
	if !isKnown {
		d.NoteUnknown(unknownValues)
	}
	// Helm applies its lists of flags one after the other, and the provider each entry in turn.
	isReplaced := func(flag string) bool { return strings.HasPrefix(flag, key+"=") }
	d.Values.Set, d.Values.SetString = slices.DeleteFunc(d.Values.Set, isReplaced), slices.DeleteFunc(d.Values.SetString, isReplaced)
	switch entry.kind.text() {
	case "string":
		d.Set(&d.Values.SetString, key, text, at)
	case "literal":
		d.Values.Files = append(d.Values.Files, model.File{Path: at.File, Data: []byte(key + ": " + text), Origins: []model.Origin{{From: 1, File: at.File, Line: at.Line}}})
	default:
		d.Set(&d.Values.Set, key, text, at)
	}
}
