package flux

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"

	goyaml "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// withSyncObjects adds the source and the Kustomization that the Flux Operator makes for each FluxInstance.
func withSyncObjects(objects []deployer.Object) []deployer.Object {
	for _, o := range objects {
		sync := o.Get("spec", "sync")
		if !fluxInstance.Has(o) || sync.IsZero() {
			continue
		}
		field := func(key string) string { return yamlpos.Field(sync, key).Value }
		name, ref := cmp.Or(field("name"), o.Namespace, "flux-system"), map[string]any{"name": field("ref")}
		source := cmp.Or(field("kind"), "GitRepository")
		if source != "GitRepository" {
			ref = map[string]any{"tag": field("ref")}
		}
		for kind, spec := range map[deployer.Kind]map[string]any{
			{Group: sourceGroup, Name: source}: {"url": field("url"), "ref": ref},
			Kustomization:                      {"path": field("path"), "prune": true, "sourceRef": map[string]any{"kind": source, "name": name}},
		} {
			metadata := map[string]any{"name": name, "namespace": cmp.Or(o.Namespace, "flux-system")}
			text, _ := yaml.Marshal(map[string]any{"apiVersion": kind.Group + "/v1", "kind": kind.Name, "metadata": metadata, "spec": spec})
			made, _ := deployer.Made(text, []yamlpos.Source{{File: o.File, Root: yamlpos.Nest([]string{"spec"}, sync, sync.Line)}}) // It has just been printed.
			made.IsImplied = true
			objects = append(slices.Clip(objects), made)
		}
		slices.SortFunc(objects[len(objects)-2:], func(a, b deployer.Object) int { return strings.Compare(a.Kind, b.Kind) })
	}
	return objects
}

// MayHoldInstance spares most files the parse of [InstanceIn].
func MayHoldInstance(text []byte) bool {
	return bytes.Contains(text, []byte("instance:")) && bytes.Contains(text, []byte("sync:"))
}

// InstanceIn returns the FluxInstance that the Flux Operator's chart makes of the values in a file or in a HelmRelease.
// It is often all that says where a cluster starts, and the chart is seldom at hand.
func InstanceIn(objects []deployer.Object) (instance deployer.Object, found bool) {
	for _, o := range objects {
		for _, spec := range []*goyaml.Node{o.Get("instance"), o.Get("spec", "values", "instance")} {
			if yamlpos.Field(spec, "sync", "url").Value == "" || yamlpos.Field(spec, "sync", "path").Value == "" {
				continue
			}
			return deployer.Object{
				Source: yamlpos.Source{File: o.File, Root: yamlpos.Nest([]string{"spec"}, spec, spec.Line)}, IsImplied: true,
				APIVersion: operatorGroup + "/v1", Kind: fluxInstance.Name, Namespace: "flux-system", Name: "flux",
			}, true
		}
	}
	return instance, false
}

// PathsOf returns the path in its source that an object deploys, if it deploys one.
func PathsOf(o deployer.Object) (paths []string) {
	for _, own := range withSyncObjects([]deployer.Object{o}) {
		if Kustomization.Has(own) {
			paths = append(paths, own.Get("spec", "path").Value)
		}
	}
	return paths
}

// errInputsElsewhere stands for inputs that a service or the cluster gives.
var errInputsElsewhere = errors.New("the objects that it makes, since not all of its inputs are in the repository")

// readResourceSet applies what a ResourceSet makes of its templates, as a Kustomization applies a build.
func (r *reader) readResourceSet(k *kustomization) {
	inputs, err := r.inputsOf(k)
	if errors.Is(err, errInputsElsewhere) {
		r.Unknown(k.start, "%v", err)
		return
	}
	var objects []deployer.Object
	for _, step := range append([]*goyaml.Node{k.Get("spec")}, k.Get("spec", "steps").Content...) {
		templates := []model.File{yamlpos.Text(k.File, yamlpos.Field(step, "resourcesTemplate"))}
		for _, resource := range yamlpos.Field(step, "resources").Content {
			text, faulty := r.asFluxPrints(resource)
			made, _ := yamlpos.Made(text, []yamlpos.Source{{File: k.File, Root: resource}})
			templates, err = append(templates, made.File), cmp.Or(err, faulty)
		}
		for i := 0; err == nil && i < len(templates)*len(inputs); i++ {
			objects, err = r.addMade(objects, templates[i/len(inputs)], inputs[i%len(inputs)])
		}
	}
	if _, isLimit := errors.AsType[*model.LimitError](err); err != nil && !isLimit && strings.Contains(string(k.File.Data), model.UnknownText) {
		r.Add(k.start.Mark()).GiveUp("its templates cannot be filled in from what is here: %v", err)
	} else if err != nil {
		r.Fail(r.Add(k.start.Mark()), err)
	} else {
		r.Know(objects)
		r.apply(k, objects, map[*goyaml.Node][]string{})
	}
}

// inputsOf returns each set of inputs of a ResourceSet. Without any, its templates are filled in once.
func (r *reader) inputsOf(k *kustomization) (inputs []map[string]any, err error) {
	if k.Get("spec", "inputStrategy", "name").Value == "Permute" {
		return nil, errInputsElsewhere
	}
	add := func(provider deployer.Object, own map[string]any) {
		about := map[string]any{"apiVersion": provider.APIVersion, "kind": provider.Kind, "name": provider.Name, "namespace": provider.Namespace}
		input := map[string]any{"id": model.UnknownText, "provider": about}
		maps.Copy(input, own)
		r.MayFillIn(own)
		inputs = append(inputs, input)
	}
	var own []map[string]any
	err = deployer.Decode(k.File, k.Get("spec", "inputs"), &own)
	for _, input := range own {
		add(k.Object, input)
	}
	for _, from := range k.Get("spec", "inputsFrom").Content {
		provider, found := r.Find(k.start, "ResourceSetInputProvider", k.Namespace, yamlpos.Field(from, "name").Value)
		var values map[string]any
		if !found || provider.Get("spec", "type").Value != "Static" || deployer.Decode(provider.File, provider.Get("spec", "defaultValues"), &values) != nil {
			return nil, errInputsElsewhere
		}
		add(provider, values)
	}
	if len(inputs) == 0 {
		inputs = []map[string]any{nil}
	}
	return inputs, err
}

// addMade fills a template in, and adds its objects to some others. Of two with one name, the first stays.
func (r *reader) addMade(objects []deployer.Object, text model.File, inputs map[string]any) ([]deployer.Object, error) {
	const longestSlug = 63
	functions := deployer.Functions(func(...any) string { return model.UnknownText })
	functions["inputs"] = func() map[string]any { return inputs }
	functions["slugify"] = func(text string) string { return deployer.Slug(text, longestSlug, true) }
	functions["toYaml"] = func(value any) (string, error) {
		text, err := yaml.Marshal(value)
		return string(text), err
	}
	functions["mustToYaml"] = functions["toYaml"]
	filled, err := r.Execute(template.New("").Delims("<<", ">>").Funcs(functions).Option("missingkey=error"), text, nil)
	if err != nil {
		return nil, fmt.Errorf("its template cannot be filled in: %w", deployer.WithoutPlace(err))
	}
	made, err := deployer.ParseObjects(filled)
	if err != nil {
		return nil, fmt.Errorf("its template does not give YAML: %s", causeOf(err))
	}
	for _, o := range made {
		isSame := func(other deployer.Object) bool {
			return other.Kind == o.Kind && other.Namespace == o.Namespace && other.Name == o.Name
		}
		if o.Kind != "" && o.Get("metadata", "annotations", operatorGroup+"/reconcile").Value != "disabled" && !slices.ContainsFunc(objects, isSame) {
			text, err := r.asFluxPrints(o.Root)
			if err != nil {
				return nil, err
			}
			alone, _ := deployer.Made(text, []yamlpos.Source{o.Source}) // It has just been printed.
			objects = append(objects, alone)
		}
	}
	return objects, nil
}
