package argo

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/deployer/kustomize"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

type applicationSpec struct {
	Destination struct {
		Server    string `yaml:"server"`
		Name      string `yaml:"name"`
		Namespace string `yaml:"namespace"`
	} `yaml:"destination"`
	Source   yaml.Node   `yaml:"source"`
	Sources  []yaml.Node `yaml:"sources"`
	Project  string      `yaml:"project"`
	Hydrator struct {
		Source yaml.Node `yaml:"drySource"`
	} `yaml:"sourceHydrator"`
	SyncPolicy struct {
		SyncOptions []string `yaml:"syncOptions"`
	} `yaml:"syncPolicy"`
}

// source is one source of an Application.
type source struct {
	RepoURL        string `yaml:"repoURL"`
	Path           string `yaml:"path"`
	Chart          string `yaml:"chart"`
	TargetRevision string `yaml:"targetRevision"`
	Ref            string `yaml:"ref"`

	application deployer.Object
	// layers are the source as the Application has it, and then the files in its folder that override it.
	layers []yamlpos.Source
	// folder and root are empty unless it is a path of this repository.
	folder, root string
}

// get returns a field from the last layer that has it.
func (s *source) get(keys ...string) yamlpos.Source {
	for _, layer := range slices.Backward(s.layers) {
		if node := yamlpos.Field(layer.Root, keys...); !node.IsZero() {
			return yamlpos.Source{File: layer.File, Root: node}
		}
	}
	return yamlpos.Source{File: s.layers[0].File, Root: &yaml.Node{}}
}

func (s *source) text(keys ...string) string { return deployer.Setting(s.get(keys...).Root) }

// asks reports whether the block for a tool sets anything. Argo CD drops one that does not.
func (s *source) asks(tool string) bool {
	return slices.ContainsFunc(yamlpos.Scalars(s.get(tool).Root), func(text string) bool { return text != "" && text != "false" && text != "null" })
}

func (r *reader) readApplication(o deployer.Object, start, end *deployer.Release) error {
	spec, err := deployer.DecodeSpec[applicationSpec](o)
	if err != nil {
		return err
	}
	start.Namespace = cmp.Or(spec.Destination.Namespace, r.Namespace)
	// The cluster that an Application calls its own is the one that holds it.
	if named := cmp.Or(spec.Destination.Name, spec.Destination.Server); named != "" && named != "in-cluster" && !strings.HasPrefix(named, "https://kubernetes.default.svc") {
		start.Cluster = strings.TrimPrefix(named, "https://")
	}
	r.referToProject(start, o)
	if !spec.Hydrator.Source.IsZero() {
		spec.Sources = []yaml.Node{spec.Hydrator.Source}
	} else if len(spec.Sources) == 0 {
		spec.Sources = []yaml.Node{spec.Source}
	}
	for i := range spec.Sources {
		s := &source{application: o, layers: []yamlpos.Source{{File: o.File, Root: &spec.Sources[i]}}}
		if err := deployer.Decode(o.File, &spec.Sources[i], s); err != nil {
			return err
		}
		use := repositoryUse{start, deployer.Permission{Subject: start.Title, Project: spec.Project, Repository: s.RepoURL, At: o.At(s.get("repoURL").Root)}}
		r.repositories = append(r.repositories, use)
		// A source with only a ref lends its files to the others.
		if s.Ref != "" && s.Path == "" && s.Chart == "" {
			continue
		}
		d := r.Add(o.Declare(""))
		d.Namespace, d.Cluster, d.Wave, d.Within, d.Follows = start.Namespace, start.Cluster, start.Wave, start.Within, []*deployer.Release{start}
		d.Owners, d.NotModelled, d.SourceIndex, r.projects[d] = start.Owners, start.NotModelled, i, spec.Project
		if end.Follows = append(end.Follows, d); i > 0 {
			d.Part = strconv.Itoa(i)
		}
		d.IgnoredFields, d.HasOtherSources = ignoredFieldsOf(o), len(spec.Sources) > 1
		var objects []deployer.Object
		r.Track(d, func() {
			err = r.findFolder(d, s)
			d.Method = deployer.ArgoApplication.Method(func(key string) string { return settingOf(key, s, spec.SyncPolicy.SyncOptions) })
			if d.Wait = cmp.Or(start.Wait, d.Wait); err == nil {
				objects, err = r.readSource(d, s, end)
			}
		})
		if err != nil {
			d.FedBy(r.pathsIn(o)...)
			r.Fail(d, err)
		}
		r.useDependencies(use, s.folder)
		d.Declares = r.readChildren(objects, start, end) && d.HasChart()
	}
	return nil
}

func settingOf(key string, s *source, syncOptions []string) string {
	switch path := strings.Split(key, "."); path[0] {
	case "helm":
		return s.text(path...)
	case "syncPolicy":
		return deployer.Setting(s.application.Get(append([]string{"spec"}, path...)...))
	}
	return yamlpos.Field(optionsOf(syncOptions), key).Value
}

// findFolder looks for a source's path in this repository, and adds the files there that override the source.
func (r *reader) findFolder(d *deployer.Release, s *source) error {
	if s.Chart != "" || s.Path == "" || strings.HasPrefix(s.RepoURL, "oci://") {
		return nil
	}
	if s.folder, s.root = r.FolderInGit(d.At.File, s.RepoURL, s.Path); s.folder == "" {
		return nil
	}
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + s.application.Name + ".yaml"} {
		file, err := r.ReadNamed(d, filepath.Join(s.folder, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		file.Data = []byte(textfile.Decode(file.Data))
		documents, faulty := yamlpos.Documents(file.Path, file.Data)
		if err = cmp.Or(err, faulty); err != nil {
			return err
		}
		for _, document := range documents {
			s.layers = append(s.layers, yamlpos.Source{File: file, Root: document})
		}
	}
	return nil
}

// readSource returns the objects that a source deploys, as far as Applications may be among them.
func (r *reader) readSource(d *deployer.Release, s *source, end *deployer.Release) (objects []deployer.Object, err error) {
	isBuiltByPlugin := s.text("plugin") != "" && r.onlyBuilds(d.At.File, s.text("plugin", "name"))
	isKustomized := isBuiltByPlugin || s.asks("kustomize") || !s.asks("helm") && !s.asks("directory") && s.folder != "" && kustomize.FileIn(r.Files, s.folder) != ""
	isDirectory := s.asks("directory") || s.folder != "" && !s.asks("helm") && !chart.IsFolder(r.Files, s.folder)
	switch {
	case s.text("plugin") != "" && !isBuiltByPlugin:
		r.Unknown(d, "plugins are not run").FedBy(r.pathsIn(s.application)...)
	case (isKustomized || isDirectory) && s.folder == "":
		r.Unknown(d, "its path %s is not in this repository; if it is in another, list this file under exclude in the config, or pass --allow-incomplete", s.Path).FedBy(r.pathsIn(s.application)...)
	case isKustomized:
		objects, err = r.readKustomized(d, s, end)
	case isDirectory:
		objects, err = r.readDirectory(d, s)
	default:
		return r.readChart(d, s)
	}
	if d.AddManifests(objects); d.IsPlain() {
		d.Name, d.Pin = "Application/"+s.application.Name, pinOf(s.TargetRevision)
	}
	return objects, err
}

func (r *reader) readChart(d *deployer.Release, s *source) ([]deployer.Object, error) {
	d.Name, d.Namespace = cmp.Or(s.get("helm", "releaseName").Root.Value, s.application.Name), cmp.Or(s.get("helm", "namespace").Root.Value, d.Namespace)
	if err := r.useChart(d, s); err != nil {
		return nil, err
	}
	r.CheckLock(d)
	if err := r.addValues(d, s); err != nil || d.Omitted {
		return nil, err
	}
	r.AddInput(d.Chart)
	objects, isWhole := r.Render(d.Release, Kinds...)
	if !isWhole {
		r.Unknown(d, "the Applications that its chart may declare, since the chart does not fully render")
	}
	return objects, nil
}

func (r *reader) useChart(d *deployer.Release, s *source) error {
	repository := strings.TrimSuffix(s.RepoURL, "/")
	switch {
	case s.Chart != "":
		wanted := model.ChartRef{Repository: repository, Name: s.Chart, Version: s.TargetRevision}
		// Argo CD takes a repository without a scheme for a registry.
		if repository != "" && !strings.Contains(repository, "://") {
			wanted.Repository = "oci://" + repository
		}
		r.UseRemoteChart(d, wanted, repository+"/"+s.Chart)
		s.root = d.Chart
	case strings.HasPrefix(repository, "oci://"):
		wanted := model.OCIChart(repository)
		wanted.Version = cmp.Or(s.TargetRevision, wanted.Version)
		r.UseRemoteChart(d, wanted)
		s.root = d.Chart
	case s.Path == "":
		d.Omit("it names no chart and no path")
	default:
		s.root, d.Pin = r.UseChartInGit(d, s.Path, repository, repository), pinOf(s.TargetRevision)
		if d.Omitted && s.folder == "" && d.Pin == "" && r.IsOwn(d.At.File, repository) {
			path := s.get("path")
			return &model.InputError{Location: path.File.Locate(path.Root.Line), Cause: fmt.Sprintf("its path %s does not exist", s.Path)}
		}
	}
	return nil
}

// pinOf returns a revision, unless it is likely to be the one at hand.
func pinOf(revision string) string {
	if slices.Contains([]string{"HEAD", "main", "master"}, revision) {
		return ""
	}
	return revision
}
