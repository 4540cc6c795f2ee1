package kustomize

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// remoteBase matches the ways to name a git repository or a download.
var remoteBase = lazy.Regexp(`(?i)://|^git::|^[\w-]+@[\w.-]+[:/]|^(github\.com|gitlab\.com|bitbucket\.org)[:/]`)

// confine takes all out of a kustomization that would make the library use the network or run a program.
//
//nolint:staticcheck // Kustomize still applies its deprecated fields.
func (f *repositoryFiles) confine(l *layer, folder string) (err error) {
	// The library downloads any file that is named by a URL.
	isURL := func(path string) bool { return strings.Contains(path, "://") && f.leaveOut(path, l.entry(path)) }
	l.Crds, l.Configurations = slices.DeleteFunc(l.Crds, isURL), slices.DeleteFunc(l.Configurations, isURL)
	l.Replacements = slices.DeleteFunc(l.Replacements, func(r types.ReplacementField) bool { return isURL(r.Path) })
	l.PatchesStrategicMerge = slices.DeleteFunc(l.PatchesStrategicMerge, func(p types.PatchStrategicMerge) bool { return !isInline(string(p)) && isURL(string(p)) })
	for _, patches := range []*[]types.Patch{&l.Patches, &l.PatchesJson6902} {
		*patches = slices.DeleteFunc(*patches, func(p types.Patch) bool { return isURL(p.Path) })
	}
	for _, generator := range l.generators() {
		generator.FileSources, generator.EnvSources = slices.DeleteFunc(generator.FileSources, isURL), slices.DeleteFunc(generator.EnvSources, isURL)
	}
	// A schema of its own would stay in force for all later builds.
	l.OpenAPI = nil
	for _, chart := range yamlpos.Field(l.written.Root, "helmCharts").Content {
		f.Charts = append(f.Charts, Chart{Entry: yamlpos.Source{File: l.written.File, Root: chart}, folder: folder})
	}
	if len(l.HelmChartInflationGenerator) > 0 {
		f.leaveOut("helmChartInflationGenerator", yamlpos.Source{File: l.written.File, Root: yamlpos.Field(l.written.Root, "helmChartInflationGenerator")})
	}
	l.HelmCharts, l.HelmChartInflationGenerator = nil, nil
	for _, paths := range []*[]string{&l.Resources, &l.Components} {
		if *paths, err = f.localBases(*paths, folder, l); err != nil {
			return err
		}
	}
	l.Generators, l.Transformers, l.Validators = f.builtInPlugins(l.Generators, folder, l), f.builtInPlugins(l.Transformers, folder, l), nil
	if f.lenient {
		f.giveTargets(&l.Kustomization, folder)
		// The library refuses an entry that names no workload.
		l.deferred, l.Replicas = l.Replicas, nil
	}
	for _, patch := range l.Patches {
		if patch.Path == "" {
			continue
		}
		if _, err := f.load(filepath.Join(folder, patch.Path)); err != nil {
			return fmt.Errorf("%s lists a patch that cannot be read: %w", l.written.File.Path, err)
		}
	}
	return nil
}

func (l *layer) generators() []*types.GeneratorArgs {
	var all []*types.GeneratorArgs
	for i := range l.ConfigMapGenerator {
		all = append(all, &l.ConfigMapGenerator[i].GeneratorArgs)
	}
	for i := range l.SecretGenerator {
		all = append(all, &l.SecretGenerator[i].GeneratorArgs)
	}
	return all
}

func isInline(entry string) bool {
	return strings.Contains(entry, "\n") || strings.HasPrefix(entry, "{")
}

// leaveOut records something that is not built, and returns true.
func (f *repositoryFiles) leaveOut(what string, entry yamlpos.Source) bool {
	if strings.Contains(what, "://") {
		what = model.ChartRef{Repository: what[strings.LastIndexAny(what[:strings.Index(what, "://")], "=:")+1:]}.Address()
	}
	f.Unknown = append(f.Unknown, Unbuilt{what, entry})
	return true
}

// entry returns a text of the kustomization as a node of its own.
func (l *layer) entry(text string) yamlpos.Source {
	return yamlpos.Source{File: l.written.File, Root: &yaml.Node{Kind: yaml.ScalarNode, Value: text}}
}

// localBases returns the paths that are not remote. Each begins with "./", which the library never takes for an address.
func (f *repositoryFiles) localBases(paths []string, folder string, l *layer) ([]string, error) {
	var local []string
	file := l.written.File.Path
	for _, path := range paths {
		f.Bases = append(f.Bases, filepath.Join(folder, path))
	}
	for _, path := range paths {
		switch target := filepath.Join(folder, path); {
		case remoteBase().MatchString(path):
			f.leaveOut(path, l.entry(path))
		case !f.repository.Holds(target):
			return nil, fmt.Errorf("%s lists %s, which lies outside the repository", file, path)
		case !f.Files.Has(target):
			f.Inputs = append(f.Inputs, f.Files.Display(target))
			return nil, fmt.Errorf("%s lists %s, which does not exist", file, path)
		default:
			if err := f.checkSyntax(target); err != nil {
				return nil, err
			}
			f.resources[f.Files.Real(target)] = true
			local = append(local, "./"+f.Files.RelativeTo(folder, target))
		}
	}
	return local, nil
}

// checkSyntax words a fault in a file of resources better than the library does.
func (f *repositoryFiles) checkSyntax(path string) error {
	if f.Files.IsFolder(path) {
		return nil
	}
	file, err := f.load(path)
	if err == nil {
		_, err = file.roots()
	}
	return err
}

// builtInPlugins returns, each as JSON, those configurations of plugins that are the library's own and name no URL.
func (f *repositoryFiles) builtInPlugins(entries []string, folder string, l *layer) []string {
	var kept []string
	for _, entry := range entries {
		configs := f.documentsOf(entry, folder)
		if len(configs) == 0 {
			f.leaveOut("the plugins of "+entry, l.entry(entry))
		}
		for _, config := range configs {
			var body map[string]any
			isSafe := config.Root.Decode(&body) == nil && body["apiVersion"] == "builtin" && body["kind"] != "HelmChartInflationGenerator" &&
				!model.AnyScalar(body, nil, func(_ []string, value any) bool {
					text, _ := value.(string)
					return strings.Contains(text, "://") && !isInline(text)
				})
			if text, err := json.Marshal(body); isSafe && err == nil {
				kept = append(kept, string(text))
			} else {
				config.File.Path = cmp.Or(config.File.Path, l.written.File.Path)
				f.leaveOut(fmt.Sprintf("what the plugin %v makes", body["kind"]), config)
			}
		}
	}
	return kept
}

// documentsOf returns the documents of an entry that is either their text or a file's path.
func (f *repositoryFiles) documentsOf(entry, folder string) []yamlpos.Source {
	if isInline(entry) {
		return parse(model.File{Data: []byte(entry), Synthetic: true})
	}
	file, err := f.load(filepath.Join(folder, entry))
	if err != nil {
		return nil
	}
	roots, _ := file.roots()
	return sourcesIn(file.File, roots)
}

// giveTargets turns each patch that names its object into one with a target, which need not be there.
//
//nolint:staticcheck // Kustomize still applies its deprecated fields.
func (f *repositoryFiles) giveTargets(l *types.Kustomization, folder string) {
	var patches []types.Patch
	add := func(entry string) {
		for _, patch := range f.documentsOf(entry, folder) {
			var body map[string]any
			_ = patch.Root.Decode(&body) // The library then says what is wrong with it.
			text, _ := json.Marshal(body)
			id := resid.ResId{Gvk: resid.Gvk{Kind: yamlpos.Field(patch.Root, "kind").Value}, Name: regexp.QuoteMeta(nameOf(patch.Root))}
			patches = append(patches, types.Patch{Patch: string(text), Target: &types.Selector{ResId: id}})
		}
	}
	for _, patch := range l.PatchesStrategicMerge {
		add(string(patch))
	}
	for _, patch := range l.Patches {
		if patch.Target == nil {
			add(patch.Patch + patch.Path)
		} else {
			patches = append(patches, patch)
		}
	}
	l.Patches, l.PatchesStrategicMerge = patches, nil
}
