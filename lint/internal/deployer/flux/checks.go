package flux

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// refuse reports a fault for which Flux applies nothing of a Kustomization. Its objects are checked all the same.
func (r *reader) refuse(k *kustomization, at model.Location, format string, arguments ...any) {
	r.Report(model.Flaw{Kind: model.FaultDeclaration, At: at, Subject: k.Title(), Cause: fmt.Sprintf(format, arguments...)})
}

// checkObjects reports what kustomize-controller refuses among the objects of a build.
func (r *reader) checkObjects(k *kustomization, objects []deployer.Object) {
	// Whoever applies the first Kustomization may patch it, as the Flux Operator does.
	mayDecrypt := !k.Get("spec", "decryption").IsZero() || k.IsImplied
	for _, o := range objects {
		if o.Kind == "Secret" && !o.Get("sops", "mac").IsZero() && !mayDecrypt {
			r.refuse(k, k.At(k.Get("spec")), "%s is encrypted with SOPS, and it has no spec.decryption", o.Title())
		}
		isNamespaced := o.IsBuiltIn() && kube.GoType(o.APIVersion, o.Kind) != nil && !kube.ClusterScoped(o.Kind) || o.IsAny(allKinds...)
		if isNamespaced && o.Namespace == "" {
			r.refuse(k, o.At(o.Root), "%s names no namespace, and Flux has no default; give it one, or set the Kustomization's targetNamespace", o.Title())
		}
	}
}

// audit holds some objects against Flux's formats. Those that declare a release are audited when that is read.
func (r *reader) audit(d *deployer.Release, objects []deployer.Object) {
	r.AuditKinds(objects, allKinds...)
	for _, o := range objects {
		d.AccountOptions(annotationFormat, annotationPrefix, o.Get("metadata", "annotations"))
		at := slices.IndexFunc(Formats, func(format *deployer.Format) bool { return format.Kind.Has(o) })
		if at >= 0 && !o.IsImplied && !o.IsAny(HelmRelease, Kustomization, resourceSet) {
			own := r.Add(d.Mark())
			own.At, own.Title, own.References, own.Owners = o.At(o.Root), o.Title(), referencesOf(o), nil
			r.Audit(own, Formats[at], o)
		}
	}
}

// checkSource reports a reference to a source that the cluster lacks, if it has one that is likely to be meant. Any
// other may well be made by hand, or by whatever installs Flux.
func (r *reader) checkSource(d *deployer.Release, o deployer.Object, written *yaml.Node) {
	var ref reference
	if written.Decode(&ref) != nil || ref.Name == "" || !r.IsClosed || strings.Contains(ref.Name+ref.Namespace, model.UnknownText) {
		return
	}
	ref.Namespace = cmp.Or(ref.Namespace, o.Namespace)
	r.references = append(r.references, sourceUse{ref, model.Flaw{
		Kind: model.FaultMissingDependency, At: o.At(yamlpos.Field(written, "name")), Subject: d.Title, Cause: ref.Kind, Names: []string{ref.Namespace + "/" + ref.Name},
	}})
}

// sourceUse is a reference to a source, with the flaw that it is if that source does not exist.
type sourceUse struct {
	reference
	flaw model.Flaw
}

// reportMissingSources ends checkSource, once the whole tree is known.
func (r *reader) reportMissingSources() {
	sources := slices.DeleteFunc(slices.Clone(r.Objects()), func(o deployer.Object) bool { return kube.Group(o.APIVersion) != sourceGroup })
	for _, use := range r.references {
		if _, found := r.Find(&deployer.Release{}, use.Kind, use.Namespace, use.Name); found || use.Kind == "ExternalArtifact" || !r.IsWhole() {
			continue
		}
		for _, o := range sources {
			isSlip := o.Kind == use.Kind && o.Namespace == use.Namespace && model.Nearest(use.Name, []string{o.Name}) != ""
			// The source that Flux is bootstrapped with is often in no file, and others may share its name.
			isMisplaced := o.Name == use.Name && use.Name != use.Namespace && (o.Kind == use.Kind || o.Namespace == use.Namespace)
			if isSlip || isMisplaced {
				meant := o.Namespace + "/" + o.Name
				if o.Kind != use.Kind {
					meant = "the " + o.Kind + " " + meant
				}
				use.flaw.Names = append(use.flaw.Names, meant)
				r.Report(use.flaw)
				break
			}
		}
	}
}
