package source

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/disk"
	"github.com/chartguard/chartguard/lint/internal/model"
)

const (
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
	Source  argoSource   `yaml:"source"`
	Sources []argoSource `yaml:"sources"`
}

type argoSource struct {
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

func (r *releaseReader) readApplication(o object) error {
	spec, err := decodeSpec[application](o)
	if err != nil {
		return err
	}
	// A source with only a ref lends its files to the others.
	sources := slices.DeleteFunc(spec.Sources, func(s argoSource) bool { return s.Ref != "" && s.Path == "" && s.Chart == "" })
	if len(sources) == 0 {
		sources = []argoSource{spec.Source}
	}
	for _, source := range sources {
		d := o.declare(argoCD, "")
		r.releases = append(r.releases, d)
		d.Deployer = model.ArgoCD
		d.Name = cmp.Or(source.Helm.ReleaseName, o.Metadata.Name)
		d.Namespace = cmp.Or(source.Helm.Namespace, spec.Destination.Namespace, r.Namespace)
		d.cluster = cmp.Or(spec.Destination.Name, spec.Destination.Server)
		if d.cluster == "in-cluster" || strings.HasPrefix(d.cluster, "https://kubernetes.default.svc") {
			d.cluster = ""
		}
		d.Wait = r.applicationWait(d)
		if wave := field(o.root, "metadata", "annotations", syncWave).Value; wave != "" {
			if d.wave, err = strconv.Atoi(wave); err != nil {
				return d.blame(fmt.Errorf("its sync wave %q is not a whole number", wave))
			}
		}
		if err := r.readArgoSource(d, o, source); err != nil {
			return d.blame(err)
		}
	}
	return nil
}

// applicationWait says whether later waves wait for an Application.
// They do only if Argo CD was given a health check for that kind.
func (r *releaseReader) applicationWait(d *declared) model.Wait {
	settings, found := r.find(d, "ConfigMap", "", "argocd-cm")
	if found && (!field(settings.root, "data", applicationHealth).IsZero() ||
		strings.Contains(field(settings.root, "data", "resource.customizations").Value, "argoproj.io/Application:")) {
		return model.WaitTrue
	}
	return model.WaitFalse
}

func (r *releaseReader) readArgoSource(d *declared, o object, source argoSource) error {
	repository := strings.TrimSuffix(source.RepoURL, "/")
	var root string
	switch {
	case source.Plugin != nil:
		d.omit("plugins are not run")
	case source.Chart != "":
		r.useRemoteChart(d, source.TargetRevision, repository+"/"+source.Chart, source.Chart)
		root = d.Chart
	case strings.HasPrefix(repository, "oci://"):
		r.useRemoteChart(d, source.TargetRevision, repository)
		root = d.Chart
	case source.Path == "":
		d.omit("it names no chart and no path")
	default:
		root = r.useChartInGit(d, source.Path, repository)
	}
	if d.omitted {
		return nil
	}
	if source.Helm.SkipCRDs {
		d.note("checked as if it installed its CRDs")
	}
	if source.Helm.KubeVersion != "" || len(source.Helm.APIVersions) > 0 {
		d.note("checked with the run's Kubernetes version and APIs, not its own")
	}
	return r.addArgoValues(d, o, source, root)
}

func (r *releaseReader) addArgoValues(d *declared, o object, source argoSource, root string) error {
	helm := source.Helm
	environment := strings.NewReplacer(
		"$ARGOCD_APP_NAMESPACE", d.Namespace, "${ARGOCD_APP_NAMESPACE}", d.Namespace,
		"$ARGOCD_APP_NAME", o.Metadata.Name, "${ARGOCD_APP_NAME}", o.Metadata.Name)
	for _, name := range helm.ValueFiles {
		if file, ok := argoFile(d, root, environment.Replace(name), helm.IgnoreMissing); ok {
			if err := r.addValuesFile(d, file, helm.IgnoreMissing); err != nil {
				return err
			}
		}
	}
	inline := &helm.ValuesObject
	if inline.IsZero() {
		inline = &helm.Values
	}
	if err := r.addInlineValues(d, o.file, inline); err != nil {
		return err
	}
	for _, parameter := range helm.Parameters {
		value := environment.Replace(parameter.Value)
		switch argument := parameter.Name + "=" + escapeCommas(value); {
		case strings.Contains(value, "$ARGOCD_") || strings.Contains(value, "${ARGOCD_"):
			d.lackValues("parameter %q, which is known only at the sync", parameter.Name)
		case parameter.ForceString:
			d.Values.SetString = append(d.Values.SetString, argument)
		default:
			d.Values.Set = append(d.Values.Set, argument)
		}
	}
	for _, parameter := range helm.FileParameters {
		if name, ok := argoFile(d, root, parameter.Path, false); ok {
			file, err := r.readNamed(d, name)
			if err != nil {
				return err
			}
			d.setFile(parameter.Name, file.Path, string(file.Data))
		}
	}
	return nil
}

// argoFile finds a file that is named from the chart, from the root of its repository
// (/env.yaml) or from the root of another source ($values/env.yaml).
func argoFile(d *declared, root, name string, optional bool) (file string, ok bool) {
	switch {
	case strings.Contains(name, "://"):
		d.lackValues("%s, which is not fetched", name)
	case strings.HasPrefix(name, "$"):
		_, rest, _ := strings.Cut(name, "/")
		for _, root := range gitRoots(d.at.File) {
			file = filepath.Join(root, rest)
			if matches, _ := filepath.Glob(file); len(matches) > 0 {
				return file, true
			}
		}
		if !optional {
			d.lackValues("%s, which is not in this repository", name)
		}
	case isArchiveName(d.Chart):
		d.lackValues("%s, since the chart's copy is an archive", name)
	case strings.HasPrefix(name, "/"):
		return filepath.Join(root, name), true
	default:
		return filepath.Join(disk.Real(d.Chart), name), true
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
