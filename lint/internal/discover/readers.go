package discover

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/deployer/argo"
	"github.com/chartguard/chartguard/lint/internal/deployer/fleet"
	"github.com/chartguard/chartguard/lint/internal/deployer/flux"
	"github.com/chartguard/chartguard/lint/internal/deployer/helmfile"
	"github.com/chartguard/chartguard/lint/internal/deployer/k3s"
	"github.com/chartguard/chartguard/lint/internal/deployer/terraform"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// reader is a deployer as a search sees it. A tool declares releases in objects of Kubernetes, or in files of its own.
type reader struct {
	tool model.Tool
	// formats accounts for every field that the tool reads.
	formats []*deployer.Format

	// kinds are the objects that declare releases. Of those, appliers lead to further files, and lone are read one by one.
	kinds, appliers, lone []deployer.Kind
	// readRoot fills a tree from the objects that a cluster starts with, and readLone from those of a file that nothing leads to.
	readRoot, readLone func(*deployer.Tree, []deployer.Object)
	// appliesRest is set if readRoot also deploys the objects of other kinds.
	appliesRest bool

	// claims tells the tool's own files among those of a search, and claimsNamed among those that the user names.
	claims, claimsNamed func(name string, text []byte) bool
	// readNamed starts the trees of such a named file.
	readNamed func(*finder, model.File) error

	// search starts a tree at each place of a folder that nothing else leads to.
	search func(f *finder, s *scan, folder string)
	// isSureRoot tells a tree that is certainly deployed. If there is one, those that lie elsewhere are taken for leftovers.
	// It is nil for a tool whose trees all count.
	isSureRoot func(*deployer.Tree) bool
}

// readers returns the table of deployers, in the order in which they claim what they find.
func readers() []reader {
	return []reader{
		{
			tool: model.Flux, formats: flux.Formats, kinds: flux.Kinds, appliers: flux.Appliers, lone: []deployer.Kind{flux.HelmRelease},
			readRoot: flux.ReadRoot, readLone: flux.ReadLone, appliesRest: true, search: (*finder).searchFlux,
			isSureRoot: func(t *deployer.Tree) bool { return t.IsBootstrapped },
		},
		{
			tool: model.Argo, formats: argo.Formats, kinds: argo.Kinds, lone: argo.Kinds, readRoot: argo.Read, readLone: argo.Read,
			search: func(f *finder, s *scan, _ string) { f.searchObjects(s, s.files, argo.Kinds...) },
			isSureRoot: func(t *deployer.Tree) bool {
				return slices.ContainsFunc(t.Releases, func(d *deployer.Release) bool { return len(d.Within) > 1 })
			},
		},
		{
			tool: model.Helmfile, formats: helmfile.Formats, claims: helmfile.IsState, claimsNamed: helmfile.Recognises,
			readNamed: (*finder).readNamedHelmfile, search: (*finder).searchHelmfiles,
			isSureRoot: func(t *deployer.Tree) bool { return helmfile.HasUsualName(t.Entry) },
		},
		{
			tool: model.Terraform, formats: terraform.Formats, claims: terraform.MayDeclare,
			claimsNamed: func(name string, _ []byte) bool { return terraform.IsSource(name) }, readNamed: (*finder).readNamedModule,
			search: func(f *finder, s *scan, _ string) {
				f.trees = append(f.trees, terraform.Search(f.Reader, s.modules)...)
			},
		},
		{
			tool: model.Fleet, formats: fleet.Formats, claims: fleet.IsBundle, claimsNamed: fleet.IsBundle,
			readNamed: (*finder).readNamedBundles, search: (*finder).searchFleet,
		},
		{
			tool: model.K3s, formats: k3s.Formats, kinds: k3s.Kinds, lone: k3s.Kinds, readRoot: k3s.Read, readLone: k3s.Read,
			search: func(f *finder, s *scan, _ string) { f.searchObjects(s, s.files, k3s.Kinds...) },
		},
		{tool: model.Kustomize, formats: []*deployer.Format{deployer.InflatedFormat}, search: (*finder).searchKustomizations},
	}
}

// Formats returns the lists of fields of all deployers.
func Formats() (formats []*deployer.Format) {
	for _, r := range readers() {
		formats = append(formats, r.formats...)
	}
	return formats
}

// releaseKinds returns the objects that declare releases, and applierKinds those that lead to further files.
func releaseKinds() []deployer.Kind {
	return kindsOf(func(r reader) []deployer.Kind { return r.kinds })
}
func applierKinds() []deployer.Kind {
	return kindsOf(func(r reader) []deployer.Kind { return r.appliers })
}

func kindsOf(list func(reader) []deployer.Kind) (kinds []deployer.Kind) {
	for _, r := range readers() {
		kinds = append(kinds, list(r)...)
	}
	return kinds
}

// isClaimed reports whether a search takes a file for one in a tool's own format.
func isClaimed(file model.File) bool {
	return slices.ContainsFunc(readers(), func(r reader) bool { return r.claims != nil && r.claims(file.Path, file.Data) })
}

// claimantOf returns the reader in whose own format a named file is, or nil.
func claimantOf(file model.File) *reader {
	for _, r := range readers() {
		if r.claimsNamed != nil && r.claimsNamed(file.Path, file.Data) {
			return &r
		}
	}
	return nil
}

// readObjects fills a tree with the first tool whose releases some objects declare. It returns the objects that
// are left for someone else to apply.
func readObjects(t *deployer.Tree, objects []deployer.Object) (rest []deployer.Object) {
	for _, r := range readers() {
		if holds(objects, r.kinds...) {
			t.Tool = r.tool
			if r.readRoot(t, objects); r.appliesRest {
				return nil
			}
			return without(objects, r.kinds)
		}
	}
	return objects
}
