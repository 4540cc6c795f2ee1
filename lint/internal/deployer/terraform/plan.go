package terraform

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// These end modules that call each other, and counts that multiply.
const (
	maxDepth     = 32
	maxInstances = 20_000
)

// planner works out what one root module deploys under one set of variables.
type planner struct {
	*library
	tree *deployer.Tree
	root string
	// whole stands for the root module. Each release inherits what was read for it.
	whole     *deployer.Release
	settings  hcl.Attributes
	functions map[string]function.Function
	// current is the expression that is being evaluated.
	current *result
	// texts holds each text that a file or a template gave, with the origins of its lines.
	texts map[string]model.File
	// secrets holds the texts of the sensitive variables.
	secrets map[string]bool
	// needs holds, for each release, what its resource refers to.
	needs map[*deployer.Release]*result
	moves []move
	// unfollowed holds patterns for the files that may have a part in a release, and that were not read.
	unfollowed []string
	// instances counts those that were made, and templates those that are being filled in.
	instances, templates int
}

// plan returns the tree of a root module. Of its files of variables, the last wins.
func (l *library) plan(root, environment string, variables []string) *deployer.Tree {
	t := l.NewTree(model.Terraform, root)
	t.Environment, t.IsCluster, t.Helm = environment, true, "3"
	p := &planner{
		library: l, tree: t, root: root, whole: &deployer.Release{Title: "the module"}, settings: hcl.Attributes{},
		texts: map[string]model.File{}, secrets: map[string]bool{}, needs: map[*deployer.Release]*result{},
	}
	p.functions = p.newFunctions()
	p.whole.At.File = cmp.Or(slices.Concat(l.module(root).files, []string{root})...)
	var err error
	t.Track(p.whole, func() {
		if err = p.load(variables); err == nil {
			(&scope{planner: p, module: l.module(root), call: &result{}, results: map[string]*result{}}).declareAll()
		}
	})
	if err == nil && p.instances > maxInstances {
		err = &model.LimitError{File: root, Limit: fmt.Sprintf("%d instances of resources and modules", maxInstances)}
	}
	if err != nil {
		p.whole.DeclaredBy(yamlpos.Source{File: model.File{Path: p.whole.At.File}, Root: &yaml.Node{Kind: yaml.ScalarNode, Value: err.Error()}})
		t.Fail(t.Add(p.whole), err)
		return t
	}
	p.order()
	t.Unfollowed(p.whole, "a release may take values from it, in a way that only Terraform can work out", slices.Concat(p.unfollowed, p.terragruntFiles())...)
	return t
}

// load reads the modules and the files of variables.
func (p *planner) load(variables []string) (err error) {
	for _, m := range p.reachedFrom(p.root) {
		p.Files.Replay(m.reads)
		for _, name := range m.files {
			if path.Ext(name) != ".json" {
				p.tree.AddInput(name)
				p.whole.Reads(name)
			}
		}
		for _, file := range m.unread {
			p.unfollowed = append(p.unfollowed, p.Files.Abs(file.Path))
			if MayDeclare(file.Path, file.Data) {
				p.tree.AddInput(file.Path)
				part := p.tree.Unknown(p.whole, "what %s declares, since modules in JSON are not read", file.Path)
				part.Restart(yamlpos.Source{File: file, Root: &yaml.Node{Kind: yaml.ScalarNode, Value: string(file.Data)}})
			}
		}
		err = cmp.Or(err, m.fault)
	}
	for _, name := range variables {
		settings, fault := p.variablesIn(name)
		maps.Copy(p.settings, settings)
		p.tree.AddInput(name)
		p.whole.Reads(name)
		err = cmp.Or(err, fault)
	}
	return err
}

// order has each release follow those that it refers to, also by way of other resources.
func (p *planner) order() {
	// Plain objects alone are none of chartguard's business.
	if !slices.ContainsFunc(p.tree.Releases, func(d *deployer.Release) bool { return !d.IsPlain() }) {
		p.tree.Releases = nil
	}
	for _, d := range p.tree.Releases {
		if p.needs[d] == nil {
			continue
		}
		d.Inherit(p.whole)
		for used := range p.needs[d].all() {
			d.Follows = append(d.Follows, used.declares...)
		}
		d.Follows = slices.DeleteFunc(d.Follows, func(other *deployer.Release) bool { return other == d })
		for _, former := range p.formerAddresses(d.Owners[0].ID) {
			p.tree.Add(d.Mark()).Owners = []model.Owner{{ID: former}}
		}
	}
}

// move is a moved block, with whole addresses.
type move struct{ from, to string }

// formerAddresses returns those under which the state may know a resource.
func (p *planner) formerAddresses(address string) []string {
	found := []string{address}
	for i := 0; i < len(found) && i < maxDepth; i++ {
		for _, m := range p.moves {
			rest, isMoved := strings.CutPrefix(found[i], m.to)
			if isMoved && (rest == "" || rest[0] == '.' || rest[0] == '[') && !slices.Contains(found, m.from+rest) {
				found = append(found, m.from+rest)
			}
		}
	}
	return found[1:]
}

// addressOf writes a reference as an address. Terraform itself moves a resource to and from the index 0, so that is left out.
func addressOf(expression hcl.Expression) string {
	steps, _ := hcl.AbsTraversalForExpr(expression)
	var address strings.Builder
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			address.WriteString(step.Name)
		case hcl.TraverseAttr:
			address.WriteString("." + step.Name)
		case hcl.TraverseIndex:
			address.WriteString(indexOf(step.Key))
		}
	}
	return address.String()
}

func indexOf(key cty.Value) string {
	if text, _ := textOf(key); key.Type() != cty.Number || text != "0" {
		return "[" + text + "]"
	}
	return ""
}

// declareAll adds the releases and objects of a module, and of those that it calls.
func (s *scope) declareAll() {
	for _, block := range s.module.moves {
		if from, to := block.Body.Attributes["from"], block.Body.Attributes["to"]; from != nil && to != nil {
			s.moves = append(s.moves, move{s.address + addressOf(from.Expr), s.address + addressOf(to.Expr)})
		}
	}
	for _, name := range s.module.order {
		switch block := s.module.blocks[name]; {
		case block.Type == "module":
			for _, called := range s.callsOf(name).scopes {
				called.declareAll()
			}
		case block.Type == "resource" && declarerOf(block) != nil:
			s.lookUp(name)
		}
	}
}

// add enters a release or some objects of one instance of a resource.
func (i instance) add(d *deployer.Release) *deployer.Release {
	d.At, d.Cluster = placeOf(i.block.TypeRange), i.clusterOf(i.block)
	d.Owners = []model.Owner{{ID: i.address, Cascades: true}}
	d.Reads(d.At.File)
	i.resource.declares, i.needs[d] = append(i.resource.declares, d), i.resource
	return i.tree.Add(d)
}

// clusterOf returns the alias that a resource's provider has in the root module. It takes the providers of Helm and
// of Kubernetes for the same cluster if they have the same alias.
func (s *scope) clusterOf(resource *hclsyntax.Block) string {
	provider, _, _ := strings.Cut(resource.Labels[0], "_")
	if own := resource.Body.Attributes["provider"]; own != nil {
		provider = addressOf(own.Expr)
	}
	for at := s; at.caller != nil; at = at.caller.scope {
		if given := at.caller.block.Body.Attributes["providers"]; given != nil {
			pairs, _ := hcl.ExprMap(given.Expr)
			if found := slices.IndexFunc(pairs, func(pair hcl.KeyValuePair) bool { return addressOf(pair.Key) == provider }); found >= 0 {
				provider = addressOf(pairs[found].Value)
			}
		}
	}
	_, alias, _ := strings.Cut(provider, ".")
	return alias
}
