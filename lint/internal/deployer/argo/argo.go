// Package argo reads Argo CD's Applications.
package argo

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Kinds are the objects by which Argo CD declares releases.
var Kinds = []deployer.Kind{
	{Group: group, Name: "Application", Read: func(r *deployer.Reader, o deployer.Object) error { return reader{r}.readApplication(o) }},
	{Group: group, Name: "ApplicationSet", Read: omitApplicationSet},
}

var tool = deployer.Tool{ID: "argocd", Name: "Argo CD"}

// reader adds this deployer's own steps to those that all share.
type reader struct{ *deployer.Reader }

func omitApplicationSet(r *deployer.Reader, o deployer.Object) error {
	d := o.Declare(tool, "")
	d.Omit("generators are not run; check the output of `argocd appset generate -o yaml`")
	r.Add(d)
	return nil
}

const (
	group             = "argoproj.io"
	syncWave          = "argocd.argoproj.io/sync-wave"
	applicationHealth = "resource.customizations.health.argoproj.io_Application"
)

// application is the spec of an Argo CD Application.
type application struct {
	Destination struct {
		Server    string `yaml:"server"`
		Name      string `yaml:"name"`
		Namespace string `yaml:"namespace"`
	} `yaml:"destination"`
	Source  applicationSource   `yaml:"source"`
	Sources []applicationSource `yaml:"sources"`
}

type applicationSource struct {
	RepoURL        string    `yaml:"repoURL"`
	Path           string    `yaml:"path"`
	Chart          string    `yaml:"chart"`
	TargetRevision string    `yaml:"targetRevision"`
	Ref            string    `yaml:"ref"`
	Plugin         *struct{} `yaml:"plugin"`
	Helm           struct {
		ReleaseName   string    `yaml:"releaseName"`
		Namespace     string    `yaml:"namespace"`
		ValueFiles    []string  `yaml:"valueFiles"`
		IgnoreMissing bool      `yaml:"ignoreMissingValueFiles"`
		Values        yaml.Node `yaml:"values"`
		ValuesObject  yaml.Node `yaml:"valuesObject"`
		Parameters    []struct {
			Name        string `yaml:"name"`
			Value       string `yaml:"value"`
			ForceString bool   `yaml:"forceString"`
		} `yaml:"parameters"`
		FileParameters []struct {
			Name string `yaml:"name"`
			Path string `yaml:"path"`
		} `yaml:"fileParameters"`
		SkipCRDs    bool     `yaml:"skipCrds"`
		KubeVersion string   `yaml:"kubeVersion"`
		APIVersions []string `yaml:"apiVersions"`
	} `yaml:"helm"`
}

func (r reader) readApplication(o deployer.Object) error {
	spec, err := deployer.DecodeSpec[application](o)
	if err != nil {
		return err
	}
	// A source with only a ref lends its files to the others.
	sources := slices.DeleteFunc(spec.Sources, func(s applicationSource) bool { return s.Ref != "" && s.Path == "" && s.Chart == "" })
	if len(sources) == 0 {
		sources = []applicationSource{spec.Source}
	}
	for _, source := range sources {
		d := o.Declare(tool, "")
		r.Add(d)
		d.Deployer = model.ArgoCD
		d.Name = cmp.Or(source.Helm.ReleaseName, o.Metadata.Name)
		d.Namespace = cmp.Or(source.Helm.Namespace, spec.Destination.Namespace, r.Namespace)
		d.Cluster = cmp.Or(spec.Destination.Name, spec.Destination.Server)
		if d.Cluster == "in-cluster" || strings.HasPrefix(d.Cluster, "https://kubernetes.default.svc") {
			d.Cluster = ""
		}
		d.Wait = r.applicationWait(d)
		if wave := deployer.Field(o.Root, "metadata", "annotations", syncWave).Value; wave != "" {
			if d.Wave, err = strconv.Atoi(wave); err != nil {
				return d.Blame(fmt.Errorf("its sync wave %q is not a whole number", wave))
			}
		}
		if err := r.readSource(d, o, source); err != nil {
			return d.Blame(err)
		}
	}
	return nil
}

// applicationWait says whether later waves wait for an Application.
// They do only if Argo CD was given a health check for that kind.
func (r reader) applicationWait(d *deployer.Release) model.Wait {
	settings, found := r.Find(d, "ConfigMap", "", "argocd-cm")
	if found && (!deployer.Field(settings.Root, "data", applicationHealth).IsZero() ||
		strings.Contains(deployer.Field(settings.Root, "data", "resource.customizations").Value, "argoproj.io/Application:")) {
		return model.WaitTrue
	}
	return model.WaitFalse
}

func (r reader) readSource(d *deployer.Release, o deployer.Object, source applicationSource) error {
	repository := strings.TrimSuffix(source.RepoURL, "/")
	var root string
	switch {
	case source.Plugin != nil:
		d.Omit("plugins are not run")
	case source.Chart != "":
		wanted := model.ChartRef{Repository: repository, Name: source.Chart, Version: source.TargetRevision}
		// Argo CD takes a repository without a scheme for a registry.
		if repository != "" && !strings.Contains(repository, "://") {
			wanted.Repository = "oci://" + repository
		}
		r.UseRemoteChart(d, wanted, repository+"/"+source.Chart)
		root = d.Chart
	case strings.HasPrefix(repository, "oci://"):
		wanted := model.OCIChart(repository)
		wanted.Version = cmp.Or(source.TargetRevision, wanted.Version)
		r.UseRemoteChart(d, wanted)
		root = d.Chart
	case source.Path == "":
		d.Omit("it names no chart and no path")
	default:
		root = r.UseChartInGit(d, source.Path, repository)
	}
	if d.Omitted {
		return nil
	}
	if source.Helm.SkipCRDs {
		d.Note("checked as if it installed its CRDs")
	}
	if source.Helm.KubeVersion != "" || len(source.Helm.APIVersions) > 0 {
		d.Note("checked with the run's Kubernetes version and APIs, not its own")
	}
	return r.addValues(d, o, source, root)
}

func (r reader) addValues(d *deployer.Release, o deployer.Object, source applicationSource, root string) error {
	helm := source.Helm
	environment := strings.NewReplacer(
		"$ARGOCD_APP_NAMESPACE", d.Namespace, "${ARGOCD_APP_NAMESPACE}", d.Namespace,
		"$ARGOCD_APP_NAME", o.Metadata.Name, "${ARGOCD_APP_NAME}", o.Metadata.Name)
	for _, name := range helm.ValueFiles {
		if file, ok := r.findFile(d, root, environment.Replace(name), helm.IgnoreMissing); ok {
			if err := r.AddValuesFile(d, file, helm.IgnoreMissing); err != nil {
				return err
			}
		}
	}
	inline := &helm.ValuesObject
	if inline.IsZero() {
		inline = &helm.Values
	}
	if err := r.AddInlineValues(d, o.File, inline); err != nil {
		return err
	}
	for _, parameter := range helm.Parameters {
		value := environment.Replace(parameter.Value)
		switch argument := parameter.Name + "=" + escapeCommas(value); {
		case strings.Contains(value, "$ARGOCD_") || strings.Contains(value, "${ARGOCD_"):
			d.LackValues("parameter %q, which is known only at the sync", parameter.Name)
		case parameter.ForceString:
			d.Values.SetString = append(d.Values.SetString, argument)
		default:
			d.Values.Set = append(d.Values.Set, argument)
		}
	}
	for _, parameter := range helm.FileParameters {
		if name, ok := r.findFile(d, root, parameter.Path, false); ok {
			file, err := r.ReadNamed(d, name)
			if err != nil {
				return err
			}
			d.SetFile(parameter.Name, file.Path, string(file.Data))
		}
	}
	return nil
}

// findFile finds a file that is named from the chart, from the root of its repository
// (/env.yaml) or from the root of another source ($values/env.yaml).
func (r reader) findFile(d *deployer.Release, root, name string, optional bool) (file string, ok bool) {
	switch {
	case strings.Contains(name, "://"):
		d.LackValues("%s, which is not fetched", name)
	case strings.HasPrefix(name, "$"):
		_, rest, _ := strings.Cut(name, "/")
		for _, root := range r.GitRoots(d.At.File) {
			file = filepath.Join(root, rest)
			if matches := r.Files.Glob(file); len(matches) > 0 {
				return file, true
			}
		}
		if !optional {
			d.LackValues("%s, which is not in this repository", name)
		}
	case chart.IsArchiveName(d.Chart):
		d.LackValues("%s, since the chart's copy is an archive", name)
	case strings.HasPrefix(name, "/"):
		return filepath.Join(root, name), true
	default:
		return filepath.Join(r.Files.Real(d.Chart), name), true
	}
	return "", false
}

// escapeCommas makes --set read a text as one value, unless it is written as a list.
func escapeCommas(value string) string {
	if strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") {
		return value
	}
	return strings.NewReplacer(`\,`, `\,`, ",", `\,`).Replace(value)
}
