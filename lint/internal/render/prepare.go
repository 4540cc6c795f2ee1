package render

import (
	"errors"
	"maps"
	"path"
	"sync"

	"helm.sh/helm/v3/pkg/chart"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// Prepared is a chart with its values coalesced and checked, as one Helm version does that.
// It is read-only.
type Prepared struct {
	Chart     *Chart
	Overrides *values.Overrides
	Helm      helmver.Version
	// Noted are the traits that affected the result. It holds for every Helm version that agrees on them.
	Noted helmver.Traits
	// Faults, if there are any, keep the chart from being rendered. The fields below may then be unset.
	Faults []Fault
	// Given is the user's values, and Values what the templates get.
	Given, Values map[string]any
	// Unchecked lists the parts of schemas that could not be applied.
	Unchecked []string

	root *instance
	set  *templateSet
	// reused is what earlier revisions were given. lastValues, if set, takes the place of the chart's defaults.
	reused, lastValues map[string]any
	// givenTemplates lists the texts among Given that could read other values.
	givenTemplates func() []string
	defaultsFiles  func() []DefaultsFile
}

// templateSet is what all renders with the same subcharts share.
type templateSet struct {
	*emulator.Set
	metadata map[*emulator.Scope]*chart.Metadata
	root     *emulator.Scope
	crds     []File
	// paths holds the path to report for each of Helm's names of a template.
	paths map[string]string
}

type defaultsKey struct {
	signature string
	traits    helmver.Traits
}

// importedDefaults is a tree of instances after importValues. It does not depend on the user's values, so renders share it.
type importedDefaults struct {
	once  sync.Once
	root  *instance
	noted helmver.Traits
	// readOnly has the maps of root too.
	readOnly readOnlyMaps
	err      error
}

// Prepare does what Helm does before it runs the templates.
func (c *Chart) Prepare(overrides *values.Overrides, helm helmver.Version) *Prepared {
	return c.prepare(&Prepared{Chart: c, Overrides: overrides, Helm: helm})
}

// PrepareAfter is Prepare for an upgrade that reuses the values of the last revision. Those count as defaults, since
// no file has them any longer.
func (c *Chart) PrepareAfter(last *Prepared, reuse model.ValueReuse, overrides *values.Overrides, helm helmver.Version) *Prepared {
	p := &Prepared{Chart: c, Overrides: overrides, Helm: helm, Noted: last.Noted, reused: model.Overlay(last.reused, last.Given)}
	if reuse == model.ReusesAll {
		p.lastValues = last.Values
	}
	return c.prepare(p)
}

// withReused returns the chart's defaults as an upgrade has them that reuses values.
func (p *Prepared) withReused(defaults map[string]any) map[string]any {
	if p.lastValues != nil {
		return model.CopyMap(p.lastValues)
	} else if len(p.reused) > 0 {
		return model.CopyMap(model.Overlay(defaults, p.reused))
	}
	return defaults
}

func (c *Chart) prepare(p *Prepared) *Prepared {
	overrides, helm := p.Overrides, p.Helm
	p.givenTemplates = sync.OnceValue(func() []string { return templateTexts(p.Given) })
	p.defaultsFiles = sync.OnceValue(p.listDefaultsFiles)
	for _, r := range c.versionFaults {
		if p.Noted |= r.trait; helm.Has(r.trait) {
			p.Faults = append(p.Faults, r.fault)
		}
	}
	given, noted, fault := overrides.Merge(helm)
	if p.Given, p.Noted = given, p.Noted|noted; fault != nil {
		p.Faults = append(p.Faults, valuesFault(fault, c.pathOf("Chart.yaml")))
	}
	if len(p.Faults) > 0 {
		return p
	}
	coalescer := &coalescer{helm: helm, readOnly: c.readOnly, switchNames: c.switchNames}
	err := p.coalesce(coalescer)
	p.Noted |= coalescer.noted
	var faulty *model.InputError
	switch {
	case errors.As(err, &faulty):
		p.Faults = append(p.Faults, FaultOf(faulty))
	case err != nil:
		p.Faults = append(p.Faults, valuesFault(&model.InputError{Cause: err.Error()}, c.pathOf("values.yaml")))
	default:
		p.set = c.templateSetFor(p.root)
		p.validate()
	}
	return p
}

func (p *Prepared) coalesce(c *coalescer) (err error) {
	if p.root, err = c.newInstance(p.Chart.root, p.Chart.Name()); err != nil {
		return err
	}
	p.root.defaults = p.withReused(p.root.defaults)
	if err = c.enableDependencies(p.root, p.Given, nil); err != nil {
		return err
	}
	if p.lastValues != nil || len(p.reused) > 0 {
		err = c.importValues(p.root)
	} else {
		p.root, err = p.Chart.withImports(c, p.root)
	}
	if err != nil {
		return err
	}
	p.Values = model.CopyMap(p.Given)
	return c.coalesce(p.root, p.Values, nullsErase)
}

func (c *Chart) withImports(coalescing *coalescer, root *instance) (*instance, error) {
	if !coalescing.helm.Has(helmver.DefaultsKept) {
		// The user's values have changed these defaults in place, so they cannot be shared.
		return root, coalescing.importValues(root)
	}
	key := defaultsKey{root.signature(), coalescing.helm.Traits}
	c.mutex.Lock()
	shared := c.defaults[key]
	if shared == nil {
		shared = &importedDefaults{}
		c.defaults[key] = shared
	}
	c.mutex.Unlock()
	shared.once.Do(func() {
		own := &coalescer{helm: coalescing.helm, readOnly: c.readOnly}
		shared.root, shared.err = root, own.importValues(root)
		shared.noted, shared.readOnly = own.noted, maps.Clone(c.readOnly)
		root.walk(nil, func(inst *instance, _ model.Path) { shared.readOnly.addNested(inst.defaults) })
	})
	coalescing.noted, coalescing.readOnly = coalescing.noted|shared.noted, shared.readOnly
	return shared.root, shared.err
}

func (c *Chart) templateSetFor(root *instance) *templateSet {
	signature := root.signature()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.sets[signature] == nil {
		set := &templateSet{metadata: map[*emulator.Scope]*chart.Metadata{}, paths: map[string]string{}}
		set.root = set.addScope(root, root.name)
		set.Set = c.library.NewSet(set.root)
		c.sets[signature] = set
	}
	return c.sets[signature]
}

func (s *templateSet) addScope(inst *instance, dir string) *emulator.Scope {
	scope := &emulator.Scope{Name: inst.name, Dir: dir, Templates: inst.stored.templates, Files: inst.stored.files}
	metadata := *inst.stored.chart.Metadata
	metadata.Name, metadata.Dependencies = inst.name, inst.listed
	s.metadata[scope] = &metadata
	for _, template := range scope.Templates {
		s.paths[path.Join(dir, template.Name)] = template.Path
	}
	for _, crd := range inst.stored.crds {
		s.crds = append(s.crds, File{Name: path.Join(dir, crd.Name), Path: crd.Path, Text: crd.Text})
	}
	for _, child := range inst.children {
		scope.Children = append(scope.Children, s.addScope(child, path.Join(dir, "charts", child.name)))
	}
	return scope
}

// Features lists what the enabled templates use that older Helm versions cannot parse.
func (p *Prepared) Features() []emulator.Feature {
	if p.set == nil {
		return nil
	}
	return p.set.Features()
}

// WithValues returns the same chart with other values in the same places. Its schema is not asked again.
func (p *Prepared) WithValues(replace func(map[string]any) map[string]any) *Prepared {
	other := *p
	other.Given, other.Values = replace(p.Given), replace(p.Values)
	return &other
}
