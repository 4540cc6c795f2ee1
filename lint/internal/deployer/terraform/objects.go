package terraform

import (
	"cmp"
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// typedKinds are the resources of the Kubernetes provider whose objects releases tend to count on.
var typedKinds = map[string]string{
	"kubernetes_namespace": "Namespace", "kubernetes_secret": "Secret", "kubernetes_config_map": "ConfigMap", "kubernetes_service_account": "ServiceAccount",
}

// declarerOf returns the function that adds an instance of a resource to the tree, or nil for one of no interest.
func declarerOf(block *hclsyntax.Block) func(instance) cty.Value {
	if block.Type != "resource" || len(block.Labels) != 2 {
		return nil
	}
	switch kind := block.Labels[0]; {
	case kind == releaseType:
		return declareRelease
	case kind == "kubernetes_manifest" || kind == "kubectl_manifest":
		return declareManifest
	case typedKinds[strings.TrimSuffix(kind, "_v1")] != "":
		return declareTyped
	}
	return nil
}

// declareTyped adds an object of one of the typedKinds. Of its data only the keys count.
func declareTyped(i instance) cty.Value {
	kind, body, written := typedKinds[strings.TrimSuffix(i.block.Labels[0], "_v1")], i.block.Body, i.blocks(i.block.Body, "metadata")
	if len(written) == 0 {
		return cty.DynamicVal
	}
	first := len(i.resource.uses)
	metadata := map[string]cty.Value{}
	for _, name := range []string{"name", "namespace", "labels", "annotations"} {
		if value := written[0].argument(written[0].block.Body, name).value; !value.IsNull() && (value.IsKnown() || strings.HasPrefix(name, "name")) {
			metadata[name] = asTexts(value)
		}
	}
	object := map[string]cty.Value{"apiVersion": cty.StringVal("v1"), "kind": cty.StringVal(kind), "metadata": cty.ObjectVal(metadata)}
	data, isWhole := map[string]cty.Value{}, true
	for _, name := range []string{"data", "binary_data", "data_wo", "binary_data_wo"} {
		for key := range entriesOf(i.argument(body, name).value) {
			text, isKnown := textOf(key)
			data[text], isWhole = cty.StringVal(model.UnknownText), isWhole && isKnown
		}
	}
	if field := map[string]string{"Secret": "stringData", "ConfigMap": "data"}[kind]; field != "" {
		object[field] = cty.ObjectVal(data)
	}
	// An object whose keys are not known would seem to lack some.
	if isWhole {
		whole := &result{value: cty.ObjectVal(object), expression: &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: i.block.TypeRange}, uses: i.resource.uses[first:]}
		i.addObjects(i.encoded(whole), whole, deployer.TerraformObject.Method(func(string) string { return "" }))
	}
	visible := map[string]cty.Value{"namespace": cty.StringVal("default")}
	for _, name := range strings.Fields("name labels annotations uid generation resource_version") {
		visible[name] = cty.DynamicVal
	}
	maps.Copy(visible, metadata)
	id := visible["name"]
	if kind != "Namespace" {
		id = cty.DynamicVal
	}
	return cty.ObjectVal(map[string]cty.Value{
		"id": id, "metadata": cty.TupleVal([]cty.Value{cty.ObjectVal(visible)}),
		"data": cty.DynamicVal, "binary_data": cty.DynamicVal, "type": cty.DynamicVal, "default_secret_name": cty.DynamicVal,
	})
}

// asTexts converts a text or a map as the provider's schema does.
func asTexts(value cty.Value) cty.Value {
	if !value.Type().IsObjectType() && !value.Type().IsMapType() {
		text, _ := textOf(value)
		return cty.StringVal(text)
	}
	texts := map[string]cty.Value{}
	for key, inner := range entriesOf(value) {
		name, _ := textOf(key)
		texts[name] = asTexts(inner)
	}
	return cty.ObjectVal(texts)
}

// declareManifest adds the object of a kubernetes_manifest or a kubectl_manifest.
func declareManifest(i instance) cty.Value {
	method := deployer.TerraformObject.Method(func(key string) string { return map[string]string{"resource": i.block.Labels[0]}[key] })
	if text := i.argument(i.block.Body, "yaml_body"); text.expression != nil {
		i.addObjects(text.text(), text, method)
	} else if object := i.argument(i.block.Body, "manifest"); object.expression != nil {
		i.addObjects(i.encoded(object), object, method)
	}
	return cty.DynamicVal
}

// encoded returns what is known of a value as YAML.
func (p *planner) encoded(r *result) string {
	outer := p.current
	p.current = r
	value, err := ctyyaml.YAMLEncodeFunc.Call([]cty.Value{p.filledIn(r.value)})
	if p.current = outer; err != nil {
		return ""
	}
	return value.AsString()
}

// addObjects adds the object that a text has, if all its keys are known.
func (i instance) addObjects(text string, source *result, method model.Method) {
	objects, err := deployer.ParseObjects(i.fileOf(text, source))
	if err != nil || len(objects) == 0 || objects[0].Kind == "" || objects[0].Name == "" || strings.Contains(objects[0].Kind+objects[0].Name, model.UnknownText) {
		return
	}
	for used := range source.behind() {
		if used.isPartial {
			return
		}
	}
	d := i.add(&deployer.Release{Title: i.address})
	d.Method, d.Name, d.Namespace = method, objects[0].Kind+"/"+objects[0].Name, cmp.Or(objects[0].Namespace, "default")
	d.AddManifests(objects)
}
