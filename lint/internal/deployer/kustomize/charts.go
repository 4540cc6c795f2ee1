package kustomize

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Chart is an entry of a kustomization's helmCharts.
type Chart struct {
	Entry yamlpos.Source
	// Home is the folder in which kustomize looks for the chart before it downloads it.
	Home string
	// Namespace is the one that the kustomizations give it, if its entry names none.
	Namespace string
	// PostRenderers do to the chart's objects what the build does. The first is its recipe. The others are its
	// patches, which only show where a line comes from.
	PostRenderers []model.File
	folder        string
}

// recipe is a build with a gap for a chart's objects. It holds only what can change those.
type recipe struct {
	// Files holds texts by their paths from the root of a file system of their own.
	Files map[string]string `yaml:"files" json:"files"`
	// Top is the folder to build, and Gap the file that is to hold the objects.
	Top string `yaml:"top" json:"top"`
	Gap string `yaml:"gap" json:"gap"`
}

const gapName = "chartguard-rendered.yaml"

// describeCharts fills in what the kustomizations say of each chart, once all of them have been read.
func (f *repositoryFiles) describeCharts() {
	for i := range f.Charts {
		chart := &f.Charts[i]
		globals := cmp.Or(f.layers[chart.folder].HelmGlobals, &types.HelmGlobals{})
		chart.Home = filepath.Join(chart.folder, cmp.Or(globals.ChartHome, types.HelmDefaultHome))
		chain := f.chainTo(chart.folder, f.top, nil)
		for _, folder := range chain {
			chart.Namespace = cmp.Or(f.layers[folder].Namespace, chart.Namespace)
		}
		if r, changesObjects := f.recipeFor(chain); changesObjects {
			text, _ := json.Marshal(map[string]recipe{"recipe": r}) // It holds only texts.
			chart.PostRenderers = []model.File{{Data: text, Synthetic: true}}
			for _, c := range f.patchesOf(f.top, map[string]bool{}) {
				if last := chart.PostRenderers[len(chart.PostRenderers)-1]; !bytes.Equal(last.Data, c.File.Data) {
					chart.PostRenderers = append(chart.PostRenderers, c.File)
				}
			}
		}
	}
}

// chainTo returns the folders of the kustomizations that lead from one to another, or nil. above are those before it.
func (f *repositoryFiles) chainTo(target, folder string, above []string) []string {
	l := f.layers[folder]
	if l == nil || slices.Contains(above, folder) {
		return nil
	}
	chain := append(slices.Clip(above), folder)
	if folder == target {
		return chain
	}
	for _, base := range slices.Concat(l.Resources, l.Components) {
		if found := f.chainTo(target, f.Files.Real(filepath.Join(folder, base)), chain); found != nil {
			return found
		}
	}
	return nil
}

// recipeFor returns the build for the chart at the end of a chain. The other objects are a part of it only if a
// kustomization copies fields between objects, so that a change to them otherwise leaves the release as it is.
//
//nolint:staticcheck // Kustomize still applies its deprecated fields.
func (f *repositoryFiles) recipeFor(chain []string) (r recipe, changesObjects bool) {
	inRecipe := func(name string) string { return path.Join("/", f.Files.RelativeTo(f.repository.Root, name)) }
	last := chain[len(chain)-1]
	r = recipe{Files: map[string]string{}, Top: inRecipe(f.top), Gap: inRecipe(filepath.Join(last, gapName))}
	copiesFields := slices.ContainsFunc(slices.Collect(maps.Values(f.layers)), func(l *layer) bool { return len(l.Replacements)+len(l.Vars) > 0 })
	addFile := func(name string) {
		if file := f.read[f.Files.Real(name)]; file != nil {
			r.Files[inRecipe(name)] = string(file.Data)
		}
	}
	for _, name := range f.Inputs {
		if copiesFields && !IsFileName(name) {
			addFile(f.Files.Abs(name))
		}
	}
	for pending := []string{f.top}; len(pending) > 0; pending = pending[1:] {
		folder := pending[0]
		k := f.layers[folder].Kustomization
		f.giveTargets(&k, folder)
		isLayer := func(base string) bool { return f.layers[f.Files.Real(filepath.Join(folder, base))] != nil }
		if !copiesFields {
			k.Resources = slices.DeleteFunc(slices.Clone(k.Resources), func(base string) bool { return !slices.Contains(chain, f.Files.Real(filepath.Join(folder, base))) })
			k.ConfigMapGenerator, k.SecretGenerator, k.Generators, k.GeneratorOptions = nil, nil, nil, nil
		}
		for _, base := range slices.Concat(k.Resources, k.Components) {
			if isLayer(base) {
				pending = append(pending, f.Files.Real(filepath.Join(folder, base)))
			}
		}
		for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) {
			addFile(filepath.Join(folder, patch.Path))
		}
		for _, name := range slices.Concat(k.Configurations, k.Crds) {
			addFile(filepath.Join(folder, name))
		}
		// Kustomize leaves the namespaces of a chart's objects to Helm.
		k.Namespace, k.HelmGlobals, k.SortOptions, k.Replicas = "", nil, nil, slices.Concat(k.Replicas, f.layers[folder].deferred)
		bare := types.Kustomization{TypeMeta: k.TypeMeta, MetaData: k.MetaData, Resources: k.Resources, Components: k.Components}
		changesObjects = changesObjects || !saysTheSame(k, bare)
		if k.MetaData = cmp.Or(k.MetaData, &types.ObjectMeta{}); folder == last {
			k.Resources = append(slices.Clip(k.Resources), gapName)
		}
		text, _ := json.Marshal(k) // The library has been given the same.
		r.Files[inRecipe(filepath.Join(folder, konfig.DefaultKustomizationFileName()))] = string(text)
	}
	return r, changesObjects
}

func saysTheSame(a, b types.Kustomization) bool {
	first, _ := json.Marshal(a)
	second, _ := json.Marshal(b)
	return slices.Equal(first, second)
}

// filesFor returns the recipe's files without the entries of replicas that name none of some objects. Those are meant
// for the rest of the build.
func (r recipe) filesFor(objects []yamlpos.Source) map[string]string {
	files := maps.Clone(r.Files)
	for name, text := range files {
		var k types.Kustomization
		if !IsFileName(name) || json.Unmarshal([]byte(text), &k) != nil {
			continue
		}
		k.Replicas = slices.DeleteFunc(k.Replicas, func(replicas types.Replica) bool {
			return !slices.ContainsFunc(objects, func(o yamlpos.Source) bool {
				return nameOf(o.Root) == replicas.Name && slices.Contains([]string{"Deployment", "StatefulSet"}, yamlpos.Field(o.Root, "kind").Value)
			})
		})
		changed, _ := json.Marshal(k)
		files[name] = string(changed)
	}
	return files
}
