// Package flux reads what Flux deploys: Kustomizations from a cluster's root down, and the HelmReleases among their objects.
package flux

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// The objects by which Flux declares what it deploys.
var (
	HelmRelease   = deployer.Kind{Group: "helm.toolkit.fluxcd.io", Name: "HelmRelease"}
	Kustomization = deployer.Kind{Group: "kustomize.toolkit.fluxcd.io", Name: "Kustomization"}
)

// Rendered are the kinds that count if a chart renders them.
var Rendered = []deployer.Kind{HelmRelease, Kustomization}

// reader reads one tree. An object may refer to one that is found later, so it queues what it comes upon.
type reader struct {
	*deployer.Tree
	kustomizations []*kustomization
	releases       []queuedRelease
	// declared holds each HelmRelease, and the moment at which each Kustomization is ready.
	declared map[objectKey]declaration
	// checking holds the Kustomizations that wait only for the objects that they name.
	checking []*kustomization
	// gates holds what is known of the controller's feature gates.
	gates map[string]bool
}

// objectKey names one of Flux's objects. home is the cluster that holds it, which is empty for the tree's own.
type objectKey struct{ home, kind, id string }

type declaration struct {
	*deployer.Release
	object deployer.Object
}

// isDeclared reports whether a cluster has an object already. Flux would let two that differ overwrite each other.
func (r *reader) isDeclared(key objectKey, d *deployer.Release, o deployer.Object, field ...string) bool {
	first, isKnown := r.declared[key]
	if isKnown && yamlpos.Digest(first.object.Get(field...)) != yamlpos.Digest(o.Get(field...)) {
		r.Unknown(d, "%s declares it too, and only that one was checked", first.At.File).Cluster = key.home
	}
	return isKnown
}

func newReader(t *deployer.Tree) *reader {
	return &reader{Tree: t, declared: map[objectKey]declaration{}, gates: map[string]bool{}}
}

// ReadLone reads the HelmReleases of a file that no Kustomization leads to.
func ReadLone(t *deployer.Tree, objects []deployer.Object) {
	r := newReader(t)
	for _, o := range objects {
		if HelmRelease.Has(o) {
			// Some Kustomization may well fill in its variables.
			o, unknown, _ := variables{isPartial: true}.fillIn(r, o)
			r.queueRelease(o, "", unknown)
		}
	}
	r.finish()
}

// ReadRoot reads a cluster that starts with some objects. If one of them is a Kustomization that applies itself, as
// `flux bootstrap` sets it up, the cluster is what that one applies, and its folder becomes the tree's root.
func ReadRoot(t *deployer.Tree, objects []deployer.Object) {
	r := newReader(t)
	t.IsClosed = slices.ContainsFunc(objects, Kustomization.Has)
	t.Know(objects)
	for _, o := range objects {
		if folder := r.folderAround(o, t.Root); folder != "" {
			t.Root, t.IsCluster, t.IsBootstrapped = r.Files.Display(folder), true, true
			r.queueKustomization(o, "")
			r.finish()
			return
		}
	}
	r.apply(r.implicitRoot(objects), objects, nil)
	r.finish()
}

// finish reads all that is queued, and all that this leads to.
func (r *reader) finish() {
	var read []queuedRelease
	for len(r.kustomizations)+len(r.releases) > 0 && r.Failure == nil {
		if len(r.kustomizations) > 0 {
			next := max(slices.IndexFunc(r.kustomizations, r.hasAllItRefersTo), 0)
			k := r.kustomizations[next]
			r.kustomizations = slices.Delete(r.kustomizations, next, next+1)
			r.Track(k.start, func() { r.readKustomization(k) })
			continue
		}
		next := r.releases[0]
		r.releases, read = r.releases[1:], append(read, next)
		r.Track(next.Release, func() {
			if err := r.readHelmRelease(next); err != nil {
				r.Fail(next.Release, err)
			}
		})
	}
	// The controller's own settings may be among the values of any release.
	for _, release := range read {
		release.Method = r.methodOf(release.object, "install")
		release.PatchesHooks = release.object.Get("spec", "postRenderStrategy").Value != "nohooks" && !r.hasGate("UseHelm3Defaults")
	}
	r.addHealthChecks()
	r.Helm = r.controllersHelm()
}

func (r *reader) hasGate(name string) bool {
	if _, known := r.gates[name]; !known {
		r.gates[name] = r.Mentions(name + "=true")
	}
	return r.gates[name]
}

var controllerImage = regexp.MustCompile(`/helm-controller:v(\d+)\.(\d+)\.`)

// controllersHelm returns the major version of Helm in the tree's own helm-controller, if it has one.
func (r *reader) controllersHelm() string {
	const firstWithHelm4 = 1_005
	for _, o := range slices.Backward(r.Objects()) {
		if o.Kind != "Deployment" {
			continue
		}
		if match := controllerImage.FindSubmatch(o.File.Data); match != nil {
			major, _ := strconv.Atoi(string(match[1]))
			if minor, _ := strconv.Atoi(string(match[2])); major*1_000+minor < firstWithHelm4 {
				return "3"
			}
			return "4"
		}
	}
	return ""
}
