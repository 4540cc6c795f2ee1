package discover

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/deployer/argo"
	"github.com/chartguard/chartguard/lint/internal/deployer/fleet"
	"github.com/chartguard/chartguard/lint/internal/deployer/flux"
	"github.com/chartguard/chartguard/lint/internal/deployer/helmfile"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// search starts a tree at each place below a folder that nothing else leads to.
func (f *finder) search(folder string) {
	s := f.scanFolder(folder)
	for _, r := range readers() {
		// Kustomize gets what all others leave, and so comes after the charts that render releases.
		for i := 0; r.tool == model.Kustomize && i < len(s.charts); i++ {
			if !f.isRead(s.charts[i]) {
				f.readEntryChart(s.charts[i])
			}
		}
		r.search(f, s, folder)
	}
	f.dropHeldTrees()
	for _, r := range readers() {
		if r.isSureRoot != nil {
			f.dropStrays(r.tool, r.isSureRoot)
		}
	}
}

// readHelmfile returns a tree for each environment of some state files that can be read.
func (f *finder) readHelmfile(root string, files []model.File) []*deployer.Tree {
	var trees []*deployer.Tree
	var err error
	reads := f.Files.During(func() { trees, err = helmfile.Read(f.Reader, root, files) })
	if state := files[0].Path; err != nil {
		f.found.BlindSpots = append(f.found.BlindSpots, deployer.BlindSpot{
			Kind: deployer.Unresolved, File: state, Reason: err.Error(), Content: state, DeclaredIn: slices.Concat(f.ChangedAmong(state), f.Changed.Among(reads)),
		})
	}
	return trees
}

func byDepth(a, b string) int {
	return cmp.Or(cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")), strings.Compare(a, b))
}

// objectsOfKinds returns those that a file has. A file that does not parse has none.
func (f *finder) objectsOfKinds(file model.File, kinds ...deployer.Kind) []deployer.Object {
	objects, _ := f.ObjectsOf(file)
	return slices.DeleteFunc(slices.Clone(objects), func(o deployer.Object) bool { return !o.IsAny(kinds...) })
}

// searchFlux starts at the clusters' entry points. Without one that deploys itself, those may live elsewhere, and so
// it also takes each HelmRelease that none leads to.
func (f *finder) searchFlux(s *scan, folder string) {
	first := len(f.trees)
	f.searchInstances(s, folder)
	f.searchClusters(s, f.Files.Real(folder) == f.Files.RepositoryOf(folder).Root)
	if !slices.ContainsFunc(f.trees[first:], func(t *deployer.Tree) bool { return t.IsBootstrapped }) {
		hasClusters := len(f.trees) > first
		f.searchObjects(s, slices.DeleteFunc(slices.Clone(s.files), func(file model.File) bool { return hasClusters && f.isAccountedFor(file.Path) }), flux.HelmRelease)
	}
}

// searchInstances starts a cluster at each folder below another that the values of the Flux Operator's chart name.
func (f *finder) searchInstances(s *scan, folder string) {
	for _, file := range s.instances {
		objects, _ := f.ObjectsOf(file) // A file that does not parse names no folder.
		instance, found := flux.InstanceIn(objects)
		if !found {
			continue
		}
		t := f.NewTree(model.Flux, file.Path)
		root, _ := t.FolderInGit(file.Path, instance.Get("spec", "sync", "url").Value, flux.PathsOf(instance)[0])
		if root == "" || !workspace.Contains(f.Files.Real(folder), root) || f.isRead(f.Files.Display(root)) {
			continue
		}
		t.Root, t.Entry, t.IsTop, f.trees = f.Files.Display(root), f.Files.Display(root), true, append(f.trees, t)
		flux.ReadRoot(t, []deployer.Object{instance})
	}
}

// searchClusters starts a cluster at each folder that holds Kustomizations, and that no Kustomization deploys.
func (f *finder) searchClusters(s *scan, isWholeRepository bool) {
	// deploys holds, for each such folder, the paths that its own Kustomizations name.
	deploys, files := map[string][]string{}, map[string][]model.File{}
	for _, file := range s.files {
		entries := s.topsOf(file.Path)
		if len(s.listedBy[file.Path]) == 0 && !s.isSwitchedOff(file.Path) {
			entries = []string{path.Dir(file.Path)}
		}
		for _, o := range f.objectsOfKinds(file, flux.Appliers...) {
			var names []string
			for _, own := range flux.PathsOf(o) {
				names = append(names, f.Files.Display(path.Join(f.Files.RepositoryOf(path.Dir(file.Path)).Root, own)))
			}
			for _, entry := range entries {
				deploys[entry], files[entry] = append(deploys[entry], names...), append(files[entry], file)
			}
		}
	}
	// A folder that holds itself is surely a root, and one that another names is likely none.
	rank := map[string]int{}
	for entry, own := range deploys {
		holdsIt := func(name string) bool { return name != "." && workspace.Contains(name, entry) }
		for other, names := range deploys {
			if other != entry && slices.ContainsFunc(names, holdsIt) {
				rank[entry] = 1
			}
		}
		if rank[entry] == 0 && slices.ContainsFunc(own, holdsIt) {
			rank[entry] = -1
		}
	}
	for _, entry := range slices.SortedFunc(maps.Keys(deploys), func(a, b string) int { return cmp.Or(rank[a]-rank[b], byDepth(a, b)) }) {
		if f.isBelowRead(entry) {
			continue
		}
		_, hasKustomization := s.components[entry]
		// Building a folder takes all below it, which here would apply the same objects twice.
		if !hasKustomization && slices.ContainsFunc(deploys[entry], func(name string) bool { return name != entry && workspace.Contains(entry, name) }) {
			_ = f.readFluxFiles(slices.CompactFunc(files[entry], func(a, b model.File) bool { return a.Path == b.Path }), map[string]bool{}) // They have parsed.
		} else {
			f.readKustomized(entry)
		}
		t := f.trees[len(f.trees)-1]
		t.Tool, t.IsCluster, t.IsTop = model.Flux, true, isWholeRepository || t.IsBootstrapped
	}
}

// isAccountedFor reports whether a tree has read a file, has left it out of a folder that it builds, or would have
// come upon it in a part that cannot be followed.
func (f *finder) isAccountedFor(file string) bool { return f.isBelowRead(file) || f.isHidden(file) }

func (f *finder) isHidden(file string) bool {
	return slices.ContainsFunc(f.trees, func(t *deployer.Tree) bool { return t.Hides(file) })
}

// isBelowRead reports whether a folder, or one above it, has been built.
func (f *finder) isBelowRead(folder string) bool {
	for ; !f.isRead(folder); folder = path.Dir(folder) {
		if folder == path.Dir(folder) || path.Base(folder) == ".." {
			return false
		}
	}
	return true
}

// searchObjects starts a tree at each of some files that has objects of some kinds, or at the kustomizations that lead to it.
func (f *finder) searchObjects(s *scan, files []model.File, kinds ...deployer.Kind) {
	var sources []deployer.Object
	for _, file := range slices.Concat(s.sources, s.files) {
		objects, _ := f.ObjectsOf(file)
		sources = append(sources, slices.DeleteFunc(slices.Clone(objects), func(o deployer.Object) bool { return !o.IsSource() })...)
	}
	f.Sources = sources
	for _, file := range slices.SortedFunc(slices.Values(files), func(a, b model.File) int { return byDepth(a.Path, b.Path) }) {
		if len(f.objectsOfKinds(file, kinds...)) == 0 {
			continue
		}
		for _, top := range s.topsOf(file.Path) {
			if !f.isRead(top) {
				f.readKustomized(top)
			}
		}
		isTaken := f.isRead(file.Path) || slices.ContainsFunc(f.trees, func(t *deployer.Tree) bool { return t.Entry == file.Path })
		isInUse := !s.isSwitchedOff(file.Path) || holds(f.objectsOfKinds(file, kinds...), argo.Kinds...) && s.isAppliedByHand(file.Path)
		if !isTaken && len(s.listedBy[file.Path]) == 0 && isInUse {
			_ = f.readLone(file) // It has parsed.
		}
	}
}

// searchHelmfiles starts a cluster at each state file, or each helmfile.d, that no other lists.
func (f *finder) searchHelmfiles(s *scan, _ string) {
	states := map[string][]model.File{}
	for _, file := range s.files {
		if root := file.Path; helmfile.IsState(root, file.Data) {
			if path.Base(path.Dir(root)) == "helmfile.d" {
				root = path.Dir(root)
			}
			states[root] = append(states[root], file)
		}
	}
	unusual := func(root string) int {
		if helmfile.HasUsualName(states[root][0].Path) {
			return 0
		}
		return 1
	}
	for _, root := range slices.SortedFunc(maps.Keys(states), func(a, b string) int { return cmp.Or(unusual(a)-unusual(b), byDepth(a, b)) }) {
		if f.isRead(states[root][0].Path) {
			continue
		}
		for _, t := range f.readHelmfile(root, states[root]) {
			t.IsCluster, f.trees = true, append(f.trees, t)
		}
	}
}

// searchFleet starts the clusters of all bundles.
func (f *finder) searchFleet(s *scan, folder string) {
	var gitRepos []deployer.Object
	for _, file := range s.gitRepos {
		gitRepos = append(gitRepos, f.objectsOfKinds(file, fleet.GitRepo)...)
	}
	f.trees = append(f.trees, fleet.Read(f.Reader, folder, bundlesAmong(s.files), gitRepos)...)
}

func bundlesAmong(files []model.File) []model.File {
	return slices.DeleteFunc(slices.Clone(files), func(file model.File) bool { return !fleet.IsBundle(file.Path, nil) })
}

// searchKustomizations starts a cluster at each kustomization that leads to helmCharts which nothing else deploys.
func (f *finder) searchKustomizations(s *scan, _ string) {
	var tops []string
	for _, file := range s.inflating {
		folder := path.Dir(file.Path)
		if f.isRead(file.Path) || f.isHidden(file.Path) {
			continue
		}
		if tops = append(tops, s.topsOf(folder)...); len(s.listedBy[folder]) == 0 && !s.components[folder] {
			tops = append(tops, folder)
		}
	}
	for _, top := range slices.Compact(slices.Sorted(slices.Values(tops))) {
		f.readKustomized(top)
	}
}

// dropStrays drops the trees of a tool that lie away from all of its sure roots, if it has any. Nothing deploys
// those: they are switched off, or left over.
func (f *finder) dropStrays(tool model.Tool, isSure func(*deployer.Tree) bool) {
	folderOf := func(t *deployer.Tree) string {
		if f.Files.IsFolder(t.Root) {
			return t.Root
		}
		return path.Dir(t.Root)
	}
	sure := slices.DeleteFunc(slices.Clone(f.trees), func(t *deployer.Tree) bool { return t.Tool != tool || !isSure(t) })
	f.trees = slices.DeleteFunc(f.trees, func(t *deployer.Tree) bool {
		own := folderOf(t)
		if t.Tool != tool || len(sure) == 0 || slices.ContainsFunc(sure, func(root *deployer.Tree) bool {
			other := folderOf(root)
			return workspace.Contains(own, other) || path.Dir(own) == path.Dir(other) && path.Dir(own) != "."
		}) {
			return false
		}
		f.strays = append(f.strays, t)
		return true
	})
}
