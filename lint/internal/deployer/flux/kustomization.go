package flux

import (
	"bytes"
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

// kustomization is a Flux Kustomization or a ResourceSet, with the moments at which it starts and is ready.
type kustomization struct {
	deployer.Object
	spec         kustomizationSpec
	start, ready *deployer.Release
	// workloads applies its objects of Kubernetes' own kinds.
	workloads *deployer.Release
	// isEdited is set once it has been replaced by the version of itself that it applies.
	isEdited bool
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

// queueKustomization returns nil for one that the cluster has already. above applies the object.
func (r *reader) queueKustomization(o deployer.Object, above *deployer.Release) *kustomization {
	k := &kustomization{Object: o, ready: o.Declare(r.Namespace)}
	key := objectKey{above.Cluster, o.Kind, k.ready.ID}
	if r.isDeclared(key, k.ready, o, "spec", "path") {
		return nil
	}
	r.declared[key] = declaration{k.ready, o}
	var err error
	format, method := resourceSetFormat, k.method()
	if Kustomization.Has(o) {
		k.spec, err = deployer.DecodeSpec[kustomizationSpec](o)
		format = kustomizationFormat
	}
	k.ready.Namespace, k.ready.Cluster = cmp.Or(k.spec.TargetNamespace, o.Namespace, r.Namespace), cmp.Or(clusterOf(o), above.Cluster)
	policy := cmp.Or(o.Get("spec", "deletionPolicy").Value, "MirrorPrune")
	k.ready.OwnedBy(above.Owners, model.Owner{Prunes: method.Prunes, Cascades: isFinalized(o) && policy != "Orphan" && (policy != "MirrorPrune" || method.Prunes)})
	k.start = r.Add(k.ready.Mark())
	k.start.Needs, k.ready.Follows = r.needsOf(o), []*deployer.Release{k.start}
	r.Audit(k.start, format, o)
	if r.Add(k.ready); err != nil {
		r.Fail(r.Add(k.start.Mark()), err)
	} else {
		r.kustomizations = append(r.kustomizations, k)
	}
	return k
}

// method says how it applies its objects. A ResourceSet always prunes.
func (k *kustomization) method() model.Method {
	method := deployer.FluxKustomization.Method(func(key string) string { return deployer.Setting(k.Get("spec", key)) })
	method.Prunes = method.Prunes || resourceSet.Has(k.Object)
	return method
}

// isFinalized reports whether Flux cleans up after one of its objects when that leaves the repository.
func isFinalized(o deployer.Object) bool {
	return deployer.Setting(o.Get("spec", "suspend")) != "true" && isPrunable(o)
}

// isPrunable reports whether an object lacks the mark that keeps Flux from deleting it.
func isPrunable(o deployer.Object) bool {
	const prune = annotationPrefix + "prune"
	return o.Get("metadata", "annotations", prune).Value != "disabled" && o.Get("metadata", "labels", prune).Value != "disabled"
}

// clusterOf names the cluster to which an object sends what it deploys, if that is not its own.
func clusterOf(o deployer.Object) string {
	return cmp.Or(o.Get("spec", "kubeConfig", "secretRef", "name").Value, o.Get("spec", "kubeConfig", "configMapRef", "name").Value)
}

// needsOf returns the entries of an object's dependsOn. They are of its own kind, except those of a ResourceSet, which
// may name any object and wait for one only if they say so.
func (r *reader) needsOf(o deployer.Object) []deployer.Need {
	var needs []deployer.Need
	for _, entry := range o.Get("spec", "dependsOn").Content {
		kind, namespace := o.Kind, cmp.Or(yamlpos.Field(entry, "namespace").Value, o.Namespace, r.Namespace)
		if resourceSet.Has(o) {
			kind = yamlpos.Field(entry, "kind").Value
			if !slices.Contains([]string{HelmRelease.Name, Kustomization.Name, resourceSet.Name}, kind) || deployer.Setting(yamlpos.Field(entry, "ready")) != "true" {
				continue
			}
		}
		needs = append(needs, deployer.Need{Kind: kind, ID: namespace + "/" + yamlpos.Field(entry, "name").Value, At: o.At(entry)})
	}
	return needs
}

// hasAllItRefersTo reports whether the tree has found a Kustomization's source and the holders of its variables.
func (r *reader) hasAllItRefersTo(k *kustomization) bool {
	return resourceSet.Has(k.Object) && k.Get("spec", "inputsFrom").IsZero() || !slices.ContainsFunc(k.spec.PostBuild.SubstituteFrom, func(from reference) bool {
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
	if resourceSet.Has(k.Object) {
		r.readResourceSet(k)
		return
	}
	k.start.References = referencesOf(k.Object)
	source := r.sourceOf(k.start, k.Object, k.spec.SourceRef)
	r.checkSource(k.start, k.Object, k.Get("spec", "sourceRef"))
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
	overlay.File, overlay.Namespace, overlay.Ignore = k.File, k.spec.TargetNamespace, source.ignore
	built, _ := r.Build(k.start, folder, overlay, isSure)
	if r.takesOwnEdit(k, built) {
		r.readKustomization(k)
		return
	}
	if len(built.Strays) > 0 && isSure && source.isKnown {
		r.refuse(k, model.Location{File: built.Strays[0]}, "its folder has no kustomization.yaml, so Flux takes %s too, which holds no Kubernetes object", built.Strays[0])
	}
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
	objects = withSyncObjects(objects)
	r.checkObjects(k, objects)
	r.know(objects, k.start.Owners)
	r.apply(k, objects, unknown)
}

// takesOwnEdit replaces a Kustomization by the version of itself that it applies, if that differs. Flux goes by that
// one from its second run on.
func (r *reader) takesOwnEdit(k *kustomization, built kustomize.Built) bool {
	for _, resource := range built.Resources {
		if k.isEdited || !bytes.Contains(resource.Text, []byte(Kustomization.Group+"/v")) {
			continue
		}
		if o := r.ObjectOf(resource); !Kustomization.Has(o) || o.Name != k.Name || o.Namespace != k.Namespace {
			continue
		}
		// It fills in its own variables too, so that one may be made of others.
		o, _, err := r.variablesOf(k).build(r, resource)
		if err != nil || yamlpos.Digest(o.Get("spec")) == yamlpos.Digest(k.Get("spec")) {
			return false
		}
		if spec, err := deployer.DecodeSpec[kustomizationSpec](o); err == nil && !strings.Contains(spec.Path, "$") && !strings.Contains(spec.Path, model.UnknownText) {
			k.Object, k.spec, k.isEdited = o, spec, true
			r.declared[objectKey{k.start.Cluster, o.Kind, k.ready.ID}] = declaration{k.ready, o}
			k.start.DeclaredBy(o.Source)
			return true
		}
	}
	return false
}

// apply adds a Kustomization's objects to the order. Flux applies none of them until the server would take all, so
// the CRDs, the namespaces and the custom resources come before its releases. The other objects start beside those.
// unknown holds the variables that each object lacks.
func (r *reader) apply(k *kustomization, objects []deployer.Object, unknown map[*yaml.Node][]string) {
	method := k.method()
	r.audit(k.start, objects)
	add := func(part string, after *deployer.Release, isFirst bool) *deployer.Release {
		d := r.Add(k.start.Mark(after))
		d.AddManifests(slices.DeleteFunc(slices.Clone(objects), func(o deployer.Object) bool {
			return o.IsImplied || isFirst != (!o.IsBuiltIn() || o.Kind == "CustomResourceDefinition" || o.Kind == "Namespace")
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
		if unknown == nil && o.IsAny(HelmRelease, Kustomization) {
			o, names, _ = variables{isPartial: true}.fillIn(r, o)
		}
		switch {
		case HelmRelease.Has(o):
			start = r.queueRelease(o, k.start, names)
			end = start
		case o.IsAny(Kustomization, resourceSet):
			if child := r.queueKustomization(o, k.start); child != nil {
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
