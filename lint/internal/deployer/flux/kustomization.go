package flux

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/deployer/kustomize"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

type reference struct {
	Kind      string `yaml:"kind"`
	Name      string `yaml:"name"`
	Namespace string `yaml:"namespace"`
}

type kustomizationSpec struct {
	kustomize.Overlay `yaml:",inline"`
	Path              string      `yaml:"path"`
	SourceRef         reference   `yaml:"sourceRef"`
	TargetNamespace   string      `yaml:"targetNamespace"`
	HealthChecks      []reference `yaml:"healthChecks"`
	PostBuild         postBuild   `yaml:"postBuild"`
}

// kustomization is a Flux Kustomization, with the moments at which it starts and is ready.
type kustomization struct {
	deployer.Object
	spec         kustomizationSpec
	start, ready *deployer.Release
	// workloads applies its objects of Kubernetes' own kinds.
	workloads *deployer.Release
}

// implicitRoot stands for whatever applies the objects that a tree starts with.
func (r *reader) implicitRoot(objects []deployer.Object) *kustomization {
	k := &kustomization{Object: deployer.Object{Source: yamlpos.Source{Root: &yaml.Node{}}, Kind: "Kustomization", Name: r.Root}}
	k.start = r.Add(&deployer.Release{Title: "the cluster's root"})
	if k.start.Namespace, k.start.At.File = r.Namespace, r.Root; len(objects) > 0 {
		k.start.At = objects[0].At(objects[0].Root)
	}
	k.ready = k.start.Mark()
	return k
}

// queueKustomization returns nil for one that the cluster which holds the object, home, has already.
func (r *reader) queueKustomization(o deployer.Object, home string) *kustomization {
	k := &kustomization{Object: o, ready: o.Declare(r.Namespace)}
	key := objectKey{home, o.Kind, k.ready.ID}
	if r.isDeclared(key, k.ready, o, "spec", "path") {
		return nil
	}
	r.declared[key] = declaration{k.ready, o}
	var err error
	k.spec, err = deployer.DecodeSpec[kustomizationSpec](o)
	k.ready.Namespace, k.ready.Cluster = cmp.Or(k.spec.TargetNamespace, o.Namespace, r.Namespace), cmp.Or(clusterOf(o), home)
	k.start = r.Add(k.ready.Mark())
	k.start.Needs, k.ready.Follows = r.needsOf(o), []*deployer.Release{k.start}
	if r.Add(k.ready); err != nil {
		r.Fail(r.Add(k.start.Mark()), err)
	} else {
		r.kustomizations = append(r.kustomizations, k)
	}
	return k
}

// clusterOf names the cluster to which an object sends what it deploys, if that is not its own.
func clusterOf(o deployer.Object) string {
	return cmp.Or(o.Get("spec", "kubeConfig", "secretRef", "name").Value, o.Get("spec", "kubeConfig", "configMapRef", "name").Value)
}

// needsOf returns the entries of an object's dependsOn, which are of its own kind.
func (r *reader) needsOf(o deployer.Object) []deployer.Need {
	var needs []deployer.Need
	for _, entry := range o.Get("spec", "dependsOn").Content {
		namespace := cmp.Or(yamlpos.Field(entry, "namespace").Value, o.Namespace, r.Namespace)
		needs = append(needs, deployer.Need{Kind: o.Kind, ID: namespace + "/" + yamlpos.Field(entry, "name").Value, At: o.At(entry)})
	}
	return needs
}

// hasAllItRefersTo reports whether the tree has found a Kustomization's source and the holders of its variables.
func (r *reader) hasAllItRefersTo(k *kustomization) bool {
	return !slices.ContainsFunc(k.spec.PostBuild.SubstituteFrom, func(from reference) bool {
		_, found := r.Find(k.start, from.Kind, k.Namespace, from.Name)
		return !found
	}) && r.sourceOf(k.start, k.Object, k.spec.SourceRef).isKnown
}

// folderAround returns the folder that an object deploys, if it is a Kustomization and that folder holds a path.
func (r *reader) folderAround(o deployer.Object, path string) string {
	spec, err := deployer.DecodeSpec[kustomizationSpec](o)
	if !Kustomization.Has(o) || err != nil || spec.SourceRef.Kind == "ExternalArtifact" {
		return ""
	}
	d := o.Declare(r.Namespace)
	for i, root := range r.GitRoots(d.At.File) {
		// Any repository has a root, and a short path may fit below another folder by chance.
		if folder := filepath.Join(root, spec.Path); workspace.Contains(folder, r.Files.Real(path)) && (folder != root && i == 0 || o.Name == "flux-system") {
			r.Trust(r.sourceOf(d, o, spec.SourceRef).url)
			return folder
		}
	}
	return ""
}

func (r *reader) readKustomization(k *kustomization) {
	source := r.sourceOf(k.start, k.Object, k.spec.SourceRef)
	folder := r.folderIn(source, k.start, k.spec.Path)
	isSure := source.isGit && r.IsOwn(k.start.At.File, source.url) && !source.isPinned && !strings.ContainsAny(k.spec.Path, "$") && !strings.Contains(k.spec.Path, model.UnknownText)
	switch {
	case folder == "" && isSure:
		r.Fail(r.Add(k.start.Mark()), &model.InputError{Location: k.At(k.Get("spec", "path")), Cause: fmt.Sprintf("its path %s does not exist", k.spec.Path)})
		return
	case folder == "":
		r.Unknown(k.start, "its path %s of %s %q is not in this repository", cmp.Or(k.spec.Path, "."), k.spec.SourceRef.Kind, k.spec.SourceRef.Name).
			FedBy(r.MissingFolders(k.start.At.File, source.url, k.spec.Path)...)
		return
	}
	k.start.Pin = source.pin
	overlay := k.spec.Overlay
	overlay.File, overlay.Namespace = k.File, k.spec.TargetNamespace
	built, _ := r.Build(k.start, folder, overlay, isSure)
	known := r.variablesOf(k)
	var objects []deployer.Object
	unknown := map[*yaml.Node][]string{}
	for _, resource := range built.Resources {
		o, names, err := known.build(r, resource)
		if err != nil {
			r.Fail(r.Add(k.start.Mark()), err)
			return
		}
		objects, unknown[o.Root] = append(objects, o), names
	}
	r.Know(objects)
	r.apply(k, objects, unknown)
}

// apply adds a Kustomization's objects to the order. Flux applies none of them until the server would take all, so
// the CRDs, the namespaces and the custom resources come before its releases. The other objects start beside those.
// unknown holds the variables that each object lacks.
func (r *reader) apply(k *kustomization, objects []deployer.Object, unknown map[*yaml.Node][]string) {
	method := deployer.FluxKustomization.Method(func(key string) string { return deployer.Setting(k.Get("spec", key)) })
	add := func(part string, after *deployer.Release, isFirst bool) *deployer.Release {
		d := r.Add(k.start.Mark(after))
		d.AddManifests(slices.DeleteFunc(slices.Clone(objects), func(o deployer.Object) bool {
			return isFirst != (!o.IsBuiltIn() || o.Kind == "CustomResourceDefinition" || o.Kind == "Namespace")
		}))
		if d.IsPlain() {
			d.Method, d.Name, d.Part, d.Pin = method, k.Kind+"/"+k.Name, part, k.start.Pin
		}
		return d
	}
	definitions := add("definitions", k.start, true)
	definitions.Wait = model.WaitFalse
	k.workloads = add("workloads", definitions, false)
	k.ready.Follows = append(k.ready.Follows, k.workloads)
	var lacking []string
	for _, o := range objects {
		var start, end *deployer.Release
		names := unknown[o.Root]
		// Whatever applies a tree's first objects may well fill in their variables.
		if unknown == nil && o.IsAny(Rendered...) {
			o, names, _ = variables{isPartial: true}.fillIn(r, o)
		}
		switch {
		case HelmRelease.Has(o):
			start = r.queueRelease(o, k.start.Cluster, names)
			end = start
		case Kustomization.Has(o):
			if child := r.queueKustomization(o, k.start.Cluster); child != nil {
				start, end = child.start, child.ready
			}
		default:
			lacking = append(lacking, names...)
		}
		if start == nil {
			continue
		}
		start.Follows = append(start.Follows, definitions)
		if start.Reads(k.File.Paths()...); method.Wait == model.WaitTrue {
			k.ready.Follows = append(k.ready.Follows, end)
		}
	}
	noteVariables(k.workloads, lacking)
	if method.Wait != model.WaitTrue {
		r.checking = append(r.checking, k)
	}
}

// addHealthChecks has each Kustomization wait for the objects that it names, which may be anywhere in the tree.
func (r *reader) addHealthChecks() {
	for _, k := range r.checking {
		for _, check := range k.spec.HealthChecks {
			key := objectKey{k.start.Cluster, check.Kind, cmp.Or(check.Namespace, k.Namespace) + "/" + check.Name}
			if target := r.declared[key].Release; target != nil && target != k.ready {
				k.ready.Follows = append(k.ready.Follows, target)
				continue
			}
			// Any other object is its own, or comes from one of its releases.
			k.workloads.Wait, k.workloads.WaitForJobs = model.WaitTrue, true
			for _, d := range r.Releases {
				if d.Kind == HelmRelease.Name && slices.Contains(d.Follows, k.workloads.Follows[0]) {
					k.ready.Follows = append(k.ready.Follows, d)
				}
			}
		}
	}
}
