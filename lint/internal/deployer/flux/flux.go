// Package flux reads what Flux deploys: Kustomizations from a cluster's root down, and the HelmReleases among their objects.
package flux

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// reader reads one tree. An object may refer to one that is found later, so it queues what it comes upon.
type reader struct {
	*deployer.Tree
	kustomizations []*kustomization
	releases       []queuedRelease
	// declared holds each HelmRelease, and the moment at which each Kustomization is ready.
	declared map[objectKey]declaration
	// checking holds the Kustomizations that wait only for the objects that they name.
	checking []*kustomization
	// gates holds what is known of the controllers' feature gates.
	gates map[string]bool
	// unset holds a flaw for each variable that has no value, which only some versions of Flux refuse.
	unset []model.Flaw
	// references are those to sources.
	references []sourceUse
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
	t.AuditKinds(objects, allKinds...)
	for _, o := range objects {
		if HelmRelease.Has(o) {
			// Some Kustomization may well fill in its variables.
			o, unknown, _ := variables{isPartial: true}.fillIn(r, o)
			r.queueRelease(o, &deployer.Release{}, unknown)
		}
	}
	r.finish()
}

// ReadRoot reads a cluster that starts with some objects. If one of them is a Kustomization that applies itself, as
// `flux bootstrap` sets it up, the cluster is what that one applies, and its folder becomes the tree's root.
func ReadRoot(t *deployer.Tree, objects []deployer.Object) {
	r := newReader(t)
	objects = withSyncObjects(objects)
	t.IsClosed = slices.ContainsFunc(objects, Kustomization.Has)
	t.Know(objects)
	for _, o := range objects {
		if folder := r.folderAround(o, t.Root); folder != "" {
			t.Root, t.IsCluster, t.IsBootstrapped = r.Files.Display(folder), true, true
			r.queueKustomization(o, &deployer.Release{})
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
	// The controllers' own settings may be among the values of any release.
	for _, release := range read {
		release.Method, release.UpgradeMethod = r.methodOf(release.object, "install"), new(r.methodOf(release.object, "upgrade"))
		release.PatchesHooks = release.object.Get("spec", "postRenderStrategy").Value != "nohooks" && !r.hasGate("UseHelm3Defaults")
		if release.BuildMetadata == digestSuffix && r.hasGate("DisableChartDigestTracking") {
			release.BuildMetadata = ""
		}
	}
	r.addHealthChecks()
	r.reportMissingSources()
	if r.refusesUnsetVariables() {
		for _, flaw := range r.unset {
			r.Report(flaw)
		}
	}
	r.Helm = r.controllersHelm()
}
