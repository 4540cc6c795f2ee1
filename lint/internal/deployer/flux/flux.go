// Package flux reads Flux's HelmReleases, with their sources and values.
package flux

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// Kinds are the objects by which Flux declares releases.
var Kinds = []deployer.Kind{{
	Group: "helm.toolkit.fluxcd.io", Name: "HelmRelease",
	Read: func(r *deployer.Reader, o deployer.Object) error { return reader{r}.readHelmRelease(o) },
}}

// reader adds this deployer's own steps to those that all share.
type reader struct{ *deployer.Reader }

type reference struct {
	Kind      string `yaml:"kind"`
	Name      string `yaml:"name"`
	Namespace string `yaml:"namespace"`
}

type chartSpec struct {
	Chart         string    `yaml:"chart"`
	Version       string    `yaml:"version"`
	SourceRef     reference `yaml:"sourceRef"`
	ValuesFile    string    `yaml:"valuesFile"`
	ValuesFiles   []string  `yaml:"valuesFiles"`
	IgnoreMissing bool      `yaml:"ignoreMissingValuesFiles"`
}

// helmRelease is the spec of a HelmRelease, in what v2 and its betas share.
type helmRelease struct {
	Chart struct {
		Spec chartSpec `yaml:"spec"`
	} `yaml:"chart"`
	ChartRef         reference   `yaml:"chartRef"`
	ReleaseName      string      `yaml:"releaseName"`
	TargetNamespace  string      `yaml:"targetNamespace"`
	StorageNamespace string      `yaml:"storageNamespace"`
	DependsOn        []reference `yaml:"dependsOn"`
	Install          struct {
		DisableWait          bool   `yaml:"disableWait"`
		DisableWaitForJobs   bool   `yaml:"disableWaitForJobs"`
		DisableTakeOwnership bool   `yaml:"disableTakeOwnership"`
		DisableHooks         bool   `yaml:"disableHooks"`
		SkipCRDs             bool   `yaml:"skipCRDs"`
		CRDs                 string `yaml:"crds"`
	} `yaml:"install"`
	WaitStrategy struct {
		Name string `yaml:"name"`
	} `yaml:"waitStrategy"`
	KubeConfig struct {
		SecretRef    reference `yaml:"secretRef"`
		ConfigMapRef reference `yaml:"configMapRef"`
	} `yaml:"kubeConfig"`
	Values        yaml.Node    `yaml:"values"`
	ValuesFrom    []valuesFrom `yaml:"valuesFrom"`
	PostRenderers []yaml.Node  `yaml:"postRenderers"`
}

func (r reader) readHelmRelease(o deployer.Object) error {
	spec, err := deployer.DecodeSpec[helmRelease](o)
	if err != nil {
		return err
	}
	d := o.Declare(deployer.Tool{ID: "flux", Name: "Flux"}, r.Namespace)
	r.Add(d)
	namespace := cmp.Or(o.Metadata.Namespace, r.Namespace)
	d.Name = releaseName(o.Metadata.Name, spec)
	d.Namespace, d.RecordNamespace = cmp.Or(spec.TargetNamespace, namespace), cmp.Or(spec.StorageNamespace, namespace)
	d.Cluster = cmp.Or(spec.KubeConfig.SecretRef.Name, spec.KubeConfig.ConfigMapRef.Name)
	for _, other := range spec.DependsOn {
		d.Needs = append(d.Needs, cmp.Or(other.Namespace, namespace)+"/"+other.Name)
	}
	switch {
	case spec.Install.DisableWait:
		d.Wait = model.WaitFalse
	case spec.WaitStrategy.Name == "legacy":
		d.Wait = model.WaitLegacy
	default:
		d.Wait = model.WaitTrue
	}
	d.WaitForJobs = !spec.Install.DisableWait && !spec.Install.DisableWaitForJobs
	d.TakesOwnership, d.ForcesConflicts = !spec.Install.DisableTakeOwnership, true

	if err := r.useChart(d, o, spec); err != nil {
		return d.Blame(err)
	}
	if d.Omitted {
		return nil
	}
	if len(spec.PostRenderers) > 0 {
		d.Note("its postRenderers were not applied")
	}
	if spec.Install.DisableHooks {
		d.Note("install.disableHooks was not applied")
	}
	if spec.Install.SkipCRDs || spec.Install.CRDs == "Skip" {
		d.Note("checked as if it installed its CRDs")
	}
	if err := r.addValues(d, o, spec); err != nil {
		return d.Blame(err)
	}
	return nil
}

func releaseName(name string, spec helmRelease) string {
	const longest, kept, hashDigits = 53, 40, 12
	if spec.TargetNamespace != "" {
		name = spec.TargetNamespace + "-" + name
	}
	if name = cmp.Or(spec.ReleaseName, name); len(name) <= longest {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return name[:kept] + "-" + hex.EncodeToString(sum[:])[:hashDigits]
}

func (r reader) useChart(d *deployer.Release, o deployer.Object, spec helmRelease) (err error) {
	chart, ref := spec.Chart.Spec, spec.ChartRef
	if ref.Kind == "HelmChart" {
		if found, ok := r.Find(d, ref.Kind, cmp.Or(ref.Namespace, o.Metadata.Namespace), ref.Name); ok {
			if chart, err = deployer.DecodeSpec[chartSpec](found); err != nil {
				return err
			}
		}
	}
	var root string
	switch source := chart.SourceRef; {
	case chart.Chart == "" && ref.Name == "":
		d.Omit("it names no chart; if it is a patch, check the output of `kustomize build`")
	case chart.Chart == "":
		return r.useOCIRepository(d, o, ref)
	case source.Kind == "GitRepository" || source.Kind == "Bucket":
		root = r.UseChartInGit(d, chart.Chart, source.Name)
	default:
		repository, err := r.findSource(d, o, source)
		if err != nil {
			return err
		}
		wanted := model.ChartRef{Repository: repository.URL, Name: chart.Chart, Version: chart.Version, PlainHTTP: repository.Insecure}
		r.UseRemoteChart(d, wanted, source.Name+"/"+chart.Chart)
		root = d.Chart
	}
	if d.Omitted {
		return nil
	}
	return r.addChartValuesFiles(d, chart, root)
}

// addChartValuesFiles adds the files that Flux packs into the chart in place of its values.yaml.
func (r reader) addChartValuesFiles(d *deployer.Release, spec chartSpec, root string) error {
	names := spec.ValuesFiles
	if spec.ValuesFile != "" {
		names = slices.Insert(names, 0, spec.ValuesFile)
	}
	if len(names) == 0 {
		return nil
	}
	if chart.IsArchiveName(root) {
		d.LackValues("its valuesFiles, since the chart's copy is an archive")
		return nil
	}
	for _, name := range names {
		if err := r.AddValuesFile(d, filepath.Join(root, name), spec.IgnoreMissing); err != nil {
			return err
		}
	}
	defaults := workspace.Display(filepath.Join(d.Chart, "values.yaml"))
	switch i := slices.IndexFunc(d.Values.Files, func(file model.File) bool { return file.Path == defaults }); {
	case i == 0:
		// As an override, each null in the defaults would delete its key.
		d.Values.Files = d.Values.Files[1:]
	case i < 0:
		d.Note("its valuesFiles were laid over the chart's values.yaml, which Flux leaves out")
	}
	return nil
}
