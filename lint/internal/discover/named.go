package discover

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/deployer/fleet"
	"github.com/chartguard/chartguard/lint/internal/deployer/flux"
	"github.com/chartguard/chartguard/lint/internal/deployer/kustomize"
	"github.com/chartguard/chartguard/lint/internal/deployer/terraform"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
)

var kustomizeGroup = lazy.Regexp(`(?m)^apiVersion:\s*["']?kustomize\.config\.k8s\.io/`)

// MayDeclare reports whether a file that the user names may declare releases, or is a kustomization.
func MayDeclare(file model.File) bool {
	return claimantOf(file) != nil || deployer.Mentions(file.Data, releaseKinds()...) || isKustomization(file)
}

func isKustomization(file model.File) bool {
	return kustomize.IsFileName(file.Path) && (kustomizeGroup().Match(file.Data) || !bytes.Contains(file.Data, []byte("apiVersion")))
}

// readNamed starts a tree at each named file that no other leads to. It returns the files that declare nothing.
func (f *finder) readNamed() (others []model.File, err error) {
	first := len(f.trees)
	// Those that lead to further files go first.
	leads := func(file model.File) bool {
		return isKustomization(file) || deployer.Mentions(file.Data, applierKinds()...)
	}
	roots := map[string][]model.File{}
	for _, file := range f.Given {
		if leads(file) {
			roots[path.Dir(file.Path)] = append(roots[path.Dir(file.Path)], file)
		}
	}
	done := map[string]bool{}
	for _, folder := range slices.Sorted(maps.Keys(roots)) {
		if slices.ContainsFunc(roots[folder], isKustomization) {
			f.readKustomized(folder)
		} else if err := f.readFluxFiles(roots[folder], done); err != nil {
			return nil, err
		}
	}
	for _, file := range f.Given {
		before := len(f.trees)
		switch {
		case done[file.Path] || f.isRead(file.Path):
			continue
		case claimantOf(file) != nil:
			err = claimantOf(file).readNamed(f, file)
		case deployer.Mentions(file.Data, releaseKinds()...):
			err = f.readLone(file)
		}
		if err != nil {
			return nil, err
		}
		if len(f.trees) == before {
			others = append(others, file)
		}
	}
	for _, t := range f.trees[first:] {
		t.IsNamed = true
	}
	return others, nil
}

func (f *finder) readNamedHelmfile(file model.File) error {
	trees := f.readHelmfile(file.Path, []model.File{file})
	isRelease := func(d *deployer.Release) bool { return d.Name != "" || d.Omitted }
	if f.trees = append(f.trees, trees...); !slices.ContainsFunc(trees, func(t *deployer.Tree) bool { return slices.ContainsFunc(t.Releases, isRelease) }) {
		return fmt.Errorf("%s holds no releases", file.Path)
	}
	return nil
}

// readNamedModule reads the module that a file is a part of.
func (f *finder) readNamedModule(file model.File) error {
	f.trees = append(f.trees, terraform.Read(f.Reader, path.Dir(file.Path))...)
	return nil
}

// readNamedBundles reads all bundles that were named, of which a file is the first.
func (f *finder) readNamedBundles(file model.File) error {
	f.trees = append(f.trees, fleet.Read(f.Reader, path.Dir(file.Path), bundlesAmong(f.Given), nil)...)
	return nil
}

// readKustomized starts a tree with what a folder builds to.
func (f *finder) readKustomized(folder string) {
	t := f.add("", folder)
	root := &deployer.Release{Title: "the kustomization"}
	root.At.File, root.Namespace = f.Files.Display(cmp.Or(kustomize.FileIn(f.Files, folder), folder)), f.Namespace
	built, _ := t.Build(root, folder, kustomize.Overlay{}, true)
	objects := f.ObjectsIn(built)
	t.Entry, root.Method = root.At.File, deployer.KustomizeChart
	rest := readObjects(t, objects)
	for _, entry := range built.Charts {
		t.Tool = cmp.Or(t.Tool, model.Kustomize)
		t.Inflate(root, entry)
	}
	t.IsCluster = t.IsCluster || t.Tool == model.Kustomize
	t.AddBeside(rest)
}

func holds(objects []deployer.Object, kinds ...deployer.Kind) bool {
	return slices.ContainsFunc(objects, func(o deployer.Object) bool { return o.IsAny(kinds...) })
}

func without(objects []deployer.Object, kinds []deployer.Kind) []deployer.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o deployer.Object) bool { return o.IsAny(kinds...) })
}

// readFluxFiles starts one tree with some files of a folder, if they have a Flux Kustomization or its like. It marks them as done.
func (f *finder) readFluxFiles(files []model.File, done map[string]bool) error {
	var objects []deployer.Object
	for _, file := range files {
		own, err := f.ObjectsOf(file)
		if err != nil {
			return err
		}
		if done[file.Path] = holds(own, flux.Appliers...); done[file.Path] {
			objects = append(objects, own...)
		}
	}
	if len(objects) > 0 {
		t := f.add(model.Flux, objects[0].File.Path)
		if flux.ReadRoot(t, objects); !t.IsCluster {
			t.Root = path.Dir(t.Root)
		}
	}
	return nil
}

// readLone starts a tree for each tool whose releases a file has. The first gets the file's other objects.
func (f *finder) readLone(file model.File) error {
	objects, err := f.ObjectsOf(file)
	first := len(f.trees)
	for _, r := range readers() {
		if holds(objects, r.lone...) {
			r.readLone(f.add(r.tool, file.Path), objects)
		}
	}
	if len(f.trees) > first {
		f.trees[first].AddBeside(without(objects, releaseKinds()))
	}
	return err
}

// addBeside adds files of plain manifests to the cluster of the releases, if they all have the same. It returns the
// paths of the others.
func (f *finder) addBeside(files []model.File) (others []string) {
	named := slices.DeleteFunc(slices.Clone(f.trees), func(t *deployer.Tree) bool { return !t.IsNamed })
	isOneCluster := deployer.ShareCluster(named)
	for _, file := range files {
		objects, err := f.ObjectsOf(file)
		isManifest := err == nil && len(objects) > 0 && !slices.ContainsFunc(objects, func(o deployer.Object) bool { return o.Kind == "" })
		switch {
		case f.isRead(file.Path):
		case isManifest && len(named) > 0 && !slices.ContainsFunc(objects, func(o deployer.Object) bool { return !o.IsSource() }):
		case isManifest && isOneCluster:
			named[0].AddBeside(objects)
		default:
			others = append(others, file.Path)
		}
	}
	return others
}
