package argo

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gobwas/glob"
	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/deployer/kustomize"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// readDirectory returns the objects of a source's plain files.
func (r *reader) readDirectory(d *deployer.Release, s *source) ([]deployer.Object, error) {
	matches := func(key, name string) bool {
		pattern, err := glob.Compile(s.get("directory", key).Root.Value)
		return err == nil && pattern.Match(name)
	}
	pattern := "*"
	if s.text("directory", "recurse") == "true" {
		pattern = "**/*"
	}
	var objects []deployer.Object
	for _, path := range r.Files.Glob(filepath.Join(s.folder, pattern+".{yaml,yml,json,jsonnet}")) {
		name := r.Files.RelativeTo(s.folder, path)
		if matches("exclude", name) || s.text("directory", "include") != "" && !matches("include", name) || strings.HasPrefix(name, ".git/") {
			continue
		}
		if filepath.Ext(name) == ".jsonnet" {
			r.Unknown(d, "Jsonnet is not run").FedBy(path, filepath.Join(s.root, "**/*.libsonnet"))
			continue
		}
		file, err := r.ReadNamed(d, path)
		r.AddInput(file.Path)
		file.Data = []byte(textfile.Decode(file.Data))
		if err != nil {
			return nil, err
		}
		if !bytes.Contains(file.Data, []byte("apiVersion")) || bytes.Contains(file.Data, []byte("+argocd:skip-file-rendering")) {
			continue
		}
		found, err := r.ObjectsOf(file)
		if err != nil {
			return nil, err
		}
		objects = append(objects, found...)
	}
	return slices.DeleteFunc(objects, func(o deployer.Object) bool { return o.Kind == "" }), nil
}

// readKustomized returns the objects that a source builds to, and adds a release for each of its helmCharts.
func (r *reader) readKustomized(d *deployer.Release, s *source, end *deployer.Release) ([]deployer.Object, error) {
	patches := s.get("kustomize", "patches")
	overlay := kustomize.Overlay{
		File: patches.File, Namespace: s.text("kustomize", "namespace"), NamePrefix: s.text("kustomize", "namePrefix"), NameSuffix: s.text("kustomize", "nameSuffix"),
		IgnoreMissingComponents: s.text("kustomize", "ignoreMissingComponents") == "true",
	}
	for _, layer := range s.layers {
		if err := deployer.Decode(layer.File, yamlpos.Field(layer.Root, "kustomize"), &overlay.Edits); err != nil {
			return nil, err
		}
	}
	for key, value := range overlay.Edits.CommonAnnotations {
		if s.text("kustomize", "commonAnnotationsEnvsubst") == "true" {
			overlay.Edits.CommonAnnotations[key] = s.expand(d, value)
		}
	}
	for key, value := range overlay.Edits.CommonLabels {
		overlay.Edits.CommonLabels[key] = s.expand(d, value)
	}
	for i, image := range overlay.Edits.Images {
		overlay.Edits.Images[i] = s.expand(d, image)
	}
	components := s.get("kustomize", "components")
	if err := cmp.Or(deployer.Decode(patches.File, patches.Root, &overlay.Patches), deployer.Decode(components.File, components.Root, &overlay.Components)); err != nil {
		return nil, err
	}
	overlay.IsConfined = s.text("plugin") == "" && r.confinesKustomize(d.At.File)
	built, isBuilt := r.Build(d, s.folder, overlay, r.IsOwn(d.At.File, s.RepoURL))
	if isBuilt && built.Unconfined != "" {
		r.Report(model.Flaw{Kind: model.FaultDeclaration, At: d.At, Subject: d.Title, Cause: fmt.Sprintf(
			"kustomize may read no file above a kustomization, unless kustomize.buildOptions has --load-restrictor LoadRestrictionsNone: %s", built.Unconfined)})
	}
	for _, entry := range built.Charts {
		release := r.Add(d.Mark(d.Follows...))
		release.Method, release.Within, end.Follows = d.Method, d.Within, append(end.Follows, release)
		release.SourceIndex, release.IgnoredFields, r.projects[release] = d.SourceIndex, d.IgnoredFields, r.projects[d]
		release.Namespace, release.PostRenderers, release.PatchesHooks = cmp.Or(entry.Namespace, d.Namespace), entry.PostRenderers, true
		// The build's other files, and the other charts' values, have no part in it.
		release.Restart(entry.Entry, s.application.Source)
		r.Track(release, func() {
			if err := r.readInflated(release, entry.Entry, entry.Home); err != nil {
				r.Fail(release, err)
			}
		})
	}
	return r.ObjectsIn(built), nil
}

// inflated is an entry of a kustomization's helmCharts.
type inflated struct {
	Name         string    `yaml:"name"`
	Repo         string    `yaml:"repo"`
	Version      string    `yaml:"version"`
	ReleaseName  string    `yaml:"releaseName"`
	Namespace    string    `yaml:"namespace"`
	ValuesFile   string    `yaml:"valuesFile"`
	MoreFiles    []string  `yaml:"additionalValuesFiles"`
	ValuesInline yaml.Node `yaml:"valuesInline"`
	ValuesMerge  string    `yaml:"valuesMerge"`
	IncludeCRDs  bool      `yaml:"includeCRDs"`
	SkipHooks    bool      `yaml:"skipHooks"`
}

func (r *reader) readInflated(d *deployer.Release, entry yamlpos.Source, home string) error {
	var spec inflated
	if err := deployer.Decode(entry.File, entry.Root, &spec); err != nil {
		return err
	}
	folder := filepath.Dir(entry.File.Path)
	d.At, d.Name, d.Namespace = entry.File.Locate(entry.Root.Line), cmp.Or(spec.ReleaseName, "release-name"), cmp.Or(spec.Namespace, d.Namespace)
	d.Part, d.SkipsHooks = spec.Name, spec.SkipHooks
	if !spec.IncludeCRDs {
		d.CRDs = model.SkipCRDs
	}
	d.Account(inflatedFormat, entry) // Kustomize has refused any unknown field.
	// A chart of a repository lies in a folder with its version, once kustomize has downloaded it.
	if spec.Repo != "" && spec.Version != "" {
		home = filepath.Join(home, spec.Name+"-"+spec.Version)
	}
	if local := filepath.Join(home, spec.Name); chart.IsFolder(r.Files, local) && r.MayRead(d, local) {
		d.Wants.Name, d.Chart = spec.Name, r.Files.Display(local)
	} else {
		r.UseRemoteChart(d, model.ChartRef{Repository: strings.TrimSuffix(spec.Repo, "/"), Name: spec.Name, Version: spec.Version})
	}
	addFile := func(name string) error {
		if strings.Contains(name, "://") {
			d.LackValues("%s, which is not fetched", name)
		} else if name != "" {
			return r.AddValuesFile(d, filepath.Join(folder, name), false)
		}
		return nil
	}
	if spec.ValuesMerge == "replace" && !spec.ValuesInline.IsZero() {
		spec.ValuesFile = ""
	}
	err := cmp.Or(addFile(spec.ValuesFile), r.AddInlineValues(d, entry.File, &spec.ValuesInline))
	// With merge, the file wins over the inline values.
	if spec.ValuesMerge == "merge" {
		slices.Reverse(d.Values.Files)
	}
	for _, name := range spec.MoreFiles {
		err = cmp.Or(err, addFile(name))
	}
	return err
}
