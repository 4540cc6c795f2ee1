package argo

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

type parameter struct {
	Name        string `yaml:"name"`
	Value       string `yaml:"value"`
	Path        string `yaml:"path"`
	ForceString bool   `yaml:"forceString"`
}

// expand replaces the variables of the build environment, most of which are known only at the sync. Any other
// becomes nothing.
func (s *source) expand(d *deployer.Release, text string) string {
	known := map[string]string{
		"$": "$", "ARGOCD_APP_NAME": s.application.Name, "ARGOCD_APP_NAMESPACE": d.Namespace, "ARGOCD_APP_SOURCE_PATH": s.Path,
		"ARGOCD_APP_SOURCE_REPO_URL": s.RepoURL, "ARGOCD_APP_SOURCE_TARGET_REVISION": s.TargetRevision,
	}
	return variable().ReplaceAllStringFunc(text, func(use string) string {
		name := strings.Trim(use[1:], "{}")
		if strings.HasPrefix(name, "ARGOCD_") || strings.HasPrefix(name, "KUBE_") {
			return cmp.Or(known[name], model.UnknownText)
		}
		return known[name]
	})
}

// variable matches what a shell would take for one.
var variable = lazy.Regexp(`\$(\{[^}]*\}|[*#$@!?0-9-]|\w+)`)

func (r *reader) addValues(d *deployer.Release, s *source) error {
	if err := r.addValueFiles(d, s); err != nil {
		return err
	}
	// An override is merged into valuesObject, which replaces values.
	inline := []yamlpos.Source{s.get("helm", "values")}
	if s.text("helm", "valuesObject") != "" {
		inline = nil
		for _, layer := range s.layers {
			inline = append(inline, yamlpos.Source{File: layer.File, Root: yamlpos.Field(layer.Root, "helm", "valuesObject")})
		}
	}
	for _, values := range inline {
		if err := r.AddInlineValues(d, values.File, values.Root); err != nil {
			return err
		}
	}
	for _, list := range []string{"parameters", "fileParameters"} {
		entries := s.get("helm", list)
		for _, entry := range entries.Root.Content {
			var p parameter
			if err := deployer.Decode(entries.File, entry, &p); err != nil {
				return err
			}
			if err := r.addParameter(d, s, p, entries.File.Locate(entry.Line)); err != nil {
				return err
			}
		}
	}
	return nil
}

// addValueFiles adds each file once. One that is named counts at that place, even if an earlier pattern matches it.
func (r *reader) addValueFiles(d *deployer.Release, s *source) error {
	names, optional := s.get("helm", "valueFiles"), s.text("helm", "ignoreMissingValueFiles") == "true"
	paths := make([]string, len(names.Root.Content))
	for i, name := range names.Root.Content {
		// The first step of a path may name another source.
		lender, rest := "", name.Value
		if first, after, _ := strings.Cut(rest, "/"); strings.HasPrefix(first, "$") && !strings.Contains(first, "ARGOCD_") {
			lender, rest = first+"/", after
		}
		paths[i] = r.findFile(d, s, lender+s.expand(d, rest), optional)
	}
	var added []string
	for i, path := range paths {
		for _, match := range r.Matching(d, path) {
			if path == "" || slices.Contains(added, match) || match != path && slices.Contains(paths, match) {
				continue
			}
			if err := r.AddValuesFile(d, match, optional); err != nil {
				return deployer.At(names.File.Locate(names.Root.Content[i].Line), err)
			}
			added = append(added, match)
		}
	}
	return nil
}

func (r *reader) addParameter(d *deployer.Release, s *source, p parameter, at model.Location) error {
	value := s.expand(d, p.Value)
	if strings.Contains(value, model.UnknownText) {
		d.NoteUnknown("parameter %q, which is known only at the sync", p.Name)
	}
	switch {
	case p.Path != "":
		if name := r.findFile(d, s, p.Path, false); name != "" {
			file, err := r.ReadNamed(d, name)
			d.SetFile(p.Name, file.Path, string(file.Data), at)
			return err
		}
	case p.ForceString:
		d.Set(&d.Values.SetString, p.Name, escapeCommas(value), at)
	default:
		d.Set(&d.Values.Set, p.Name, escapeCommas(value), at)
	}
	return nil
}

// findFile finds a file that is named from the chart, from the root of its repository (/env.yaml) or from the root
// of another source ($values/env.yaml). It returns "" for one that cannot be read here.
func (r *reader) findFile(d *deployer.Release, s *source, name string, optional bool) string {
	switch {
	case strings.Contains(name, "://") || strings.Contains(name, model.UnknownText):
		d.LackValues("%s, which is not fetched", name)
	case strings.HasPrefix(name, "$"):
		if file := r.findLentFile(d, s, name); file != "" {
			return file
		}
		if !optional {
			d.LackValues("%s, which is not in this repository", name)
		}
	case d.Omitted:
	case chart.IsArchiveName(d.Chart) && name == "values.yaml":
	case chart.IsArchiveName(d.Chart):
		d.LackValues("%s, since the chart's copy is an archive", name)
	case strings.HasPrefix(name, "/"):
		return filepath.Join(s.root, name)
	default:
		return filepath.Join(r.Files.Real(d.Chart), name)
	}
	return ""
}

// findLentFile finds a file such as $values/env.yaml, if the source with that ref may be this repository.
func (r *reader) findLentFile(d *deployer.Release, s *source, name string) string {
	ref, rest, _ := strings.Cut(name[1:], "/")
	var url, revision string
	for _, lender := range s.application.Get("spec", "sources").Content {
		if yamlpos.Field(lender, "ref").Value == ref {
			url, revision = yamlpos.Field(lender, "repoURL").Value, yamlpos.Field(lender, "targetRevision").Value
		}
	}
	if r.IsOther(d.At.File, url) {
		return ""
	}
	roots := r.GitRoots(d.At.File)
	for _, root := range roots {
		if file := filepath.Join(root, rest); r.MayRead(d, file) && len(r.Files.Glob(file)) > 0 {
			return file
		}
	}
	if url != "" && pinOf(revision) == "" && r.IsOwn(d.At.File, url) {
		return filepath.Join(roots[0], rest)
	}
	return ""
}

// escapeCommas makes --set read a text as one value, unless it is written as a list.
func escapeCommas(value string) string {
	if strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") {
		return value
	}
	return strings.NewReplacer(`\,`, `\,`, ",", `\,`).Replace(value)
}
