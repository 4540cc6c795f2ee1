package argo

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gobwas/glob"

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
		release := r.Inflate(d, entry, s.application.Source)
		release.Within, end.Follows = d.Within, append(end.Follows, release)
		release.SourceIndex, release.IgnoredFields, r.projects[release] = d.SourceIndex, d.IgnoredFields, r.projects[d]
	}
	return r.ObjectsIn(built), nil
}
