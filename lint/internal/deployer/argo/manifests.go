package argo

import (
	"bytes"
	"cmp"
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
	components := s.get("kustomize", "components")
	if err := cmp.Or(deployer.Decode(patches.File, patches.Root, &overlay.Patches), deployer.Decode(components.File, components.Root, &overlay.Components)); err != nil {
		return nil, err
	}
	built, _ := r.Build(d, s.folder, overlay, r.IsOwn(d.At.File, s.RepoURL))
	for _, entry := range built.Charts {
		release := r.Add(d.Mark(d.Follows...))
		release.Method, release.Within, end.Follows = d.Method, d.Within, append(end.Follows, release)
		// The build's other files, and the other charts' values, have no part in it.
		release.Restart(entry, s.application.Source)
		r.Track(release, func() {
			if err := r.readInflated(release, entry); err != nil {
				r.Fail(release, err)
			}
		})
		// The patches may be meant for the chart's objects, which are not among those that were built.
		if len(built.Patches) > 0 {
			release.PostRenderers, release.PatchesHooks = []model.File{kustomize.AsPostRenderer(built.Patches)}, true
		}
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
	IncludeCRDs  bool      `yaml:"includeCRDs"`
	SkipHooks    bool      `yaml:"skipHooks"`
}

func (r *reader) readInflated(d *deployer.Release, entry yamlpos.Source) error {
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
	if local := filepath.Join(folder, "charts", spec.Name); spec.Repo == "" && chart.IsFolder(r.Files, local) {
		d.Wants.Name, d.Chart = spec.Name, r.Files.Display(local)
	} else {
		r.UseRemoteChart(d, model.ChartRef{Repository: strings.TrimSuffix(spec.Repo, "/"), Name: spec.Name, Version: spec.Version})
	}
	for i, name := range slices.Concat([]string{spec.ValuesFile}, spec.MoreFiles) {
		var err error
		if strings.Contains(name, "://") {
			d.LackValues("%s, which is not fetched", name)
		} else if name != "" {
			err = r.AddValuesFile(d, filepath.Join(folder, name), false)
		}
		if i == 0 {
			err = cmp.Or(err, r.AddInlineValues(d, entry.File, &spec.ValuesInline))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
