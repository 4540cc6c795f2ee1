package argo

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

type setSpec struct {
	GoTemplate        bool             `yaml:"goTemplate"`
	GoTemplateOptions []string         `yaml:"goTemplateOptions"`
	Generators        []map[string]any `yaml:"generators"`
	Template          map[string]any   `yaml:"template"`
	TemplatePatch     string           `yaml:"templatePatch"`
	Strategy          struct {
		Type        string `yaml:"type"`
		RollingSync struct {
			Steps []struct {
				Match []requirement `yaml:"matchExpressions"`
			} `yaml:"steps"`
		} `yaml:"rollingSync"`
	} `yaml:"strategy"`
}

// set is an ApplicationSet that is being read.
type set struct {
	*reader
	setSpec
	object    deployer.Object
	start     *deployer.Release
	templates *template.Template
}

// readSet adds the Applications that an ApplicationSet generates. Only a RollingSync orders them.
func (r *reader) readSet(o deployer.Object, start, end *deployer.Release) (err error) {
	s := &set{reader: r, object: o, start: start, templates: template.New("").Funcs(setFunctions())}
	if s.setSpec, err = deployer.DecodeSpec[setSpec](o); err != nil {
		return err
	}
	if slices.Contains(s.GoTemplateOptions, "missingkey=error") {
		s.templates.Option("missingkey=error")
	}
	var applications []deployer.Object
	for _, generator := range s.Generators {
		var all []parameters
		var err error
		r.Track(start, func() { all, err = s.generate(generator) })
		if unknown, isUnknown := errors.AsType[unanswerable](err); isUnknown {
			r.Unknown(start, "%s", unknown.Error()).FedBy(r.pathsIn(o)...)
			continue
		}
		for i := 0; err == nil && i < len(all); i++ {
			var application deployer.Object
			application, err = s.applicationFor(all[i], generator)
			applications = append(applications, application)
		}
		if err != nil {
			return err
		}
	}
	s.readInSteps(applications, end)
	return nil
}

// readInSteps adds the Applications of a set, each step of a RollingSync after the one before it is healthy.
func (s *set) readInSteps(applications []deployer.Object, end *deployer.Release) {
	steps := s.Strategy.RollingSync.Steps
	if s.Strategy.Type != "RollingSync" {
		steps = nil
	}
	byStep, isNamed := make([][]deployer.Object, len(steps)+1), map[string]bool{}
	for _, o := range applications {
		if isNamed[o.Name] && !strings.Contains(o.Name, model.UnknownText) {
			s.Report(model.Flaw{
				Kind: model.FaultDeclaration, At: o.At(o.Get("metadata", "name")), Subject: s.start.Title,
				Cause: fmt.Sprintf("it gives two Applications the name %q, and each needs its own, also on another cluster", o.Name),
			})
		}
		isNamed[o.Name] = true
		own := labels.Set{}
		_ = o.Get("metadata", "labels").Decode(&own) // Validating the Application says what is wrong with them.
		step := 0
		for step < len(steps) && !matches(steps[step].Match, own) {
			step++
		}
		byStep[step] = append(byStep[step], o)
	}
	before := []*deployer.Release{s.start}
	for step, members := range byStep {
		parent := s.Add(s.start.Mark(before...))
		if parent.Within, before = s.start.Within, []*deployer.Release{parent}; step < len(steps) {
			parent.Wait = model.WaitTrue
		}
		for _, o := range members {
			if done := s.read(o, parent); done != nil {
				before = append(before, done)
			}
		}
	}
	end.Follows = append(end.Follows, before...)
}

// applicationFor fills the template in. A generator may bring a template of its own, which wins.
func (s *set) applicationFor(p parameters, generator map[string]any) (deployer.Object, error) {
	s.MayFillIn(p)
	body := s.Template
	for _, settings := range generator {
		if own, _ := (model.Path{"template"}).Lookup(settings); own != nil {
			over, _ := own.(map[string]any)
			body = model.Overlay(body, withoutBlanks(over))
		}
	}
	filled, err := s.fill(body, p)
	if err != nil {
		return deployer.Object{}, err
	}
	text, err := s.replace(s.TemplatePatch, p)
	var patch map[string]any
	if err = cmp.Or(err, yaml.Unmarshal([]byte(text), &patch)); err != nil {
		return deployer.Object{}, fmt.Errorf("its templatePatch: %w", err)
	}
	body, _ = filled.(map[string]any)
	body = model.Overlay(model.Overlay(body, patch), map[string]any{"apiVersion": s.object.APIVersion, "kind": application.Name})
	if own, _ := (model.Path{"metadata", "finalizers"}).Lookup(body); own == nil && deployer.Setting(s.object.Get("spec", "syncPolicy", "preserveResourcesOnDeletion")) != "true" {
		body = model.Overlay(body, map[string]any{"metadata": map[string]any{"finalizers": []any{finalizer}}})
	}
	data, err := yaml.Marshal(body)
	if err != nil {
		return deployer.Object{}, err
	}
	written := s.object.Get("spec", "template")
	if written.IsZero() {
		written = s.object.Root
	}
	return deployer.Made(data, []yamlpos.Source{{File: s.object.File, Root: written}})
}

// withoutBlanks drops the empty texts with which a generator's template satisfies the schema.
func withoutBlanks(tree map[string]any) map[string]any {
	kept := map[string]any{}
	for key, value := range tree {
		if inner, isMap := value.(map[string]any); isMap {
			kept[key] = withoutBlanks(inner)
		} else if value != "" && value != nil {
			kept[key] = value
		}
	}
	return kept
}

// fill replaces the parameters in each key and text of a tree.
func (s *set) fill(tree any, p parameters) (_ any, err error) {
	switch tree := tree.(type) {
	case string:
		return s.replace(tree, p)
	case []any:
		filled := make([]any, len(tree))
		for i := 0; err == nil && i < len(tree); i++ {
			filled[i], err = s.fill(tree[i], p)
		}
		return filled, err
	case map[string]any:
		filled := map[string]any{}
		for _, key := range model.SortedKeys(tree) {
			name, err := s.replace(key, p)
			value, faulty := s.fill(tree[key], p)
			if filled[name] = value; cmp.Or(err, faulty) != nil {
				return nil, cmp.Or(err, faulty)
			}
		}
		return filled, nil
	}
	return tree, nil
}

var plainTag = lazy.Regexp(`\{\{(.*?)\}\}`)

// replace runs a text as a Go template or, without goTemplate, replaces the tags that name a parameter.
func (s *set) replace(text string, p parameters) (string, error) {
	if !s.GoTemplate || !strings.Contains(text, "{{") {
		return plainTag().ReplaceAllStringFunc(text, func(tag string) string {
			if value, isKnown := p[strings.TrimSpace(tag[2:len(tag)-2])].(string); isKnown {
				return value
			}
			return tag
		}), nil
	}
	filled, err := s.Execute(s.templates, model.File{Path: "template", Data: []byte(text)}, p)
	return string(filled.Data), err
}

var notInName = lazy.Regexp(`[^-a-z0-9.]`)

func normalize(name string) string {
	const longest = 253
	name = notInName().ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), longest)], "-.")
}

// slugify takes a text and, before it, perhaps the greatest length and whether to cut only between words.
func slugify(arguments ...any) string {
	text, longest, keepsWords := "", 50, true
	for _, argument := range arguments {
		switch argument := argument.(type) {
		case string:
			text = argument
		case int:
			longest = argument
		case bool:
			keepsWords = argument
		}
	}
	return deployer.Slug(normalize(text), longest, keepsWords)
}

func setFunctions() template.FuncMap {
	unknown := func(...any) string { return model.UnknownText }
	functions := deployer.Functions(unknown)
	functions["normalize"], functions["slugify"] = normalize, slugify
	functions["toYaml"] = func(value any) (string, error) {
		text, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(text), "\n"), err
	}
	functions["fromYaml"] = func(text string) (value map[string]any, err error) {
		err = yaml.Unmarshal([]byte(text), &value)
		return value, err
	}
	functions["fromYamlArray"] = func(text string) (value []any, err error) {
		err = yaml.Unmarshal([]byte(text), &value)
		return value, err
	}
	return functions
}
