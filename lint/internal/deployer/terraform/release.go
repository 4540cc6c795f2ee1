package terraform

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// declareRelease adds an instance of a helm_release, and returns what others may read of it.
func declareRelease(i instance) cty.Value {
	d, body := i.add(&deployer.Release{Kind: releaseType, ID: i.address, Title: i.address}), i.block.Body
	text := func(name string) string { return i.argument(body, name).text() }
	d.Name, d.Namespace = text("name"), cmp.Or(text("namespace"), "default")
	d.Method = deployer.TerraformRelease.Method(text)
	i.account(d)
	first := len(i.resource.uses)
	i.addValues(d)
	i.useChart(d, text("repository"), strings.TrimSpace(text("chart")), strings.TrimSpace(text("version")))
	var fault error
	isPartial := false
	for used := range (&result{uses: i.resource.uses[first:]}).behind() {
		fault, isPartial = cmp.Or(fault, used.fault), isPartial || used.isPartial
	}
	for used := range (&result{uses: i.resource.uses[first:]}).all() {
		i.unfollowed = append(i.unfollowed, used.named...)
	}
	for _, expression := range expressionsIn(&hclsyntax.Body{Blocks: blocksOf(body, "postrender")}) {
		i.unfollowed = append(i.unfollowed, i.pathsIn(expression)...)
	}
	if postRenderer := body.Attributes["postrender"]; postRenderer != nil {
		i.unfollowed = append(i.unfollowed, i.pathsIn(postRenderer.Expr)...)
	}
	switch {
	case fault != nil:
		i.tree.Fail(d, fault)
	case d.Name == "" || body.Attributes["chart"] == nil:
		i.tree.Fail(d, fmt.Errorf("a %s needs a name and a chart", releaseType))
	case isPartial:
		d.LackValues(unknownValues)
	}
	attributes := map[string]cty.Value{"id": cty.StringVal(d.Name), "name": cty.StringVal(d.Name), "namespace": cty.StringVal(d.Namespace)}
	for _, name := range slices.Concat(releaseFormat.Fields(), strings.Fields("metadata status manifest resources")) {
		if name, _, _ = strings.Cut(name, "."); !slices.Contains([]string{"name", "namespace"}, name) {
			attributes[name] = cty.DynamicVal
		}
	}
	return cty.ObjectVal(attributes)
}

// account holds the block against the provider's schema.
func (i instance) account(d *deployer.Release) {
	source := yamlpos.Source{File: model.File{Path: d.At.File}, Root: i.outline(i.block.Body)}
	d.DeclaredBy(source)
	for _, field := range d.Account(releaseFormat, source) {
		cause := fmt.Sprintf("the provider has no argument %s", field.Path)
		if field.Meant != "" {
			cause += "; did you mean " + field.Meant + "?"
		}
		i.tree.Report(model.Flaw{Kind: model.FaultDeclaration, At: field.At, Subject: d.Title, Cause: cause})
	}
}

// outline returns a body as a map of the source of its arguments.
func (p *planner) outline(body *hclsyntax.Body) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		span := body.Attributes[name].Expr.Range()
		source := strings.Join(strings.Fields(p.sourceOf(span)), " ")
		node.Content = append(node.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: name, Line: span.Start.Line}, &yaml.Node{Kind: yaml.ScalarNode, Value: source})
	}
	for _, block := range body.Blocks {
		node.Content = append(node.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: block.Type, Line: block.TypeRange.Start.Line}, p.outline(block.Body))
	}
	return node
}

// useChart finds the chart as the provider does: at a path, in a registry, in a repository, or under one of Helm's aliases.
func (i instance) useChart(d *deployer.Release, repository, name, version string) {
	d.Wants.Name = path.Base(name)
	isRemote := strings.Contains(repository, "://") || strings.HasPrefix(name, "oci://") || strings.Contains(repository+name, model.UnknownText)
	switch local := path.Join(repository, name); {
	case isRemote:
		i.tree.UseRemoteChart(d, deployer.RemoteChart(repository, name, version), name)
	case i.tree.HasChartAt(d, i.resolve(local)):
		i.tree.UseChartAt(d, i.resolve(local))
	case strings.IndexAny(repository+name, "./") == 0 || strings.Contains(name, "://"):
		i.tree.UseLocalCopy(d, name, version, fmt.Sprintf("there is no chart at %s in this repository; map %q to a copy under localCharts in the config", name, name))
	default:
		// A repository that is no URL is an alias.
		i.tree.UseRemoteChart(d, deployer.RemoteChart("", local, version), name)
	}
}
