package source

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/disk"
	"github.com/chartguard/chartguard/lint/internal/model"
)

type fluxReference struct {
	Kind      string `yaml:"kind"`
	Name      string `yaml:"name"`
	Namespace string `yaml:"namespace"`
}

type fluxChart struct {
	Chart         string        `yaml:"chart"`
	Version       string        `yaml:"version"`
	SourceRef     fluxReference `yaml:"sourceRef"`
	ValuesFile    string        `yaml:"valuesFile"`
	ValuesFiles   []string      `yaml:"valuesFiles"`
	IgnoreMissing bool          `yaml:"ignoreMissingValuesFiles"`
}

// helmRelease is the spec of a HelmRelease, in what v2 and its betas share.
type helmRelease struct {
	Chart struct {
		Spec fluxChart `yaml:"spec"`
	} `yaml:"chart"`
	ChartRef         fluxReference   `yaml:"chartRef"`
	ReleaseName      string          `yaml:"releaseName"`
	TargetNamespace  string          `yaml:"targetNamespace"`
	StorageNamespace string          `yaml:"storageNamespace"`
	DependsOn        []fluxReference `yaml:"dependsOn"`
	Install          struct {
		DisableWait        bool   `yaml:"disableWait"`
		DisableWaitForJobs bool   `yaml:"disableWaitForJobs"`
		DisableHooks       bool   `yaml:"disableHooks"`
		SkipCRDs           bool   `yaml:"skipCRDs"`
		CRDs               string `yaml:"crds"`
	} `yaml:"install"`
	WaitStrategy struct {
		Name string `yaml:"name"`
	} `yaml:"waitStrategy"`
	KubeConfig struct {
		SecretRef    fluxReference `yaml:"secretRef"`
		ConfigMapRef fluxReference `yaml:"configMapRef"`
	} `yaml:"kubeConfig"`
	Values        yaml.Node    `yaml:"values"`
	ValuesFrom    []valuesFrom `yaml:"valuesFrom"`
	PostRenderers []yaml.Node  `yaml:"postRenderers"`
}

func (r *releaseReader) readHelmRelease(o object) error {
	spec, err := decodeSpec[helmRelease](o)
	if err != nil {
		return err
	}
	d := o.declare(flux, r.Namespace)
	r.releases = append(r.releases, d)
	namespace := cmp.Or(o.Metadata.Namespace, r.Namespace)
	d.Name = fluxReleaseName(o.Metadata.Name, spec)
	d.Namespace, d.RecordNamespace = cmp.Or(spec.TargetNamespace, namespace), cmp.Or(spec.StorageNamespace, namespace)
	d.cluster = cmp.Or(spec.KubeConfig.SecretRef.Name, spec.KubeConfig.ConfigMapRef.Name)
	for _, other := range spec.DependsOn {
		d.needs = append(d.needs, cmp.Or(other.Namespace, namespace)+"/"+other.Name)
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

	if err := r.useFluxChart(d, o, spec); err != nil {
		return d.blame(err)
	}
	if d.omitted {
		return nil
	}
	if len(spec.PostRenderers) > 0 {
		d.note("its postRenderers were not applied")
	}
	if spec.Install.DisableHooks {
		d.note("install.disableHooks was not applied")
	}
	if spec.Install.SkipCRDs || spec.Install.CRDs == "Skip" {
		d.note("checked as if it installed its CRDs")
	}
	if err := r.addFluxValues(d, o, spec); err != nil {
		return d.blame(err)
	}
	return nil
}

func fluxReleaseName(name string, spec helmRelease) string {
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

func (r *releaseReader) useFluxChart(d *declared, o object, spec helmRelease) (err error) {
	chart, ref := spec.Chart.Spec, spec.ChartRef
	if ref.Kind == "HelmChart" {
		if found, ok := r.find(d, ref.Kind, cmp.Or(ref.Namespace, o.Metadata.Namespace), ref.Name); ok {
			if chart, err = decodeSpec[fluxChart](found); err != nil {
				return err
			}
		}
	}
	var root string
	switch source := chart.SourceRef; {
	case chart.Chart == "" && ref.Name == "":
		d.omit("it names no chart; if it is a patch, check the output of `kustomize build`")
	case chart.Chart == "":
		r.useRemoteChart(d, "", r.sourceNames(d, o, ref, "")...)
	case source.Kind == "GitRepository" || source.Kind == "Bucket":
		root = r.useChartInGit(d, chart.Chart, source.Name)
	default:
		r.useRemoteChart(d, chart.Version, append(r.sourceNames(d, o, source, "/"+chart.Chart), chart.Chart)...)
		root = d.Chart
	}
	if d.omitted {
		return nil
	}
	return r.addChartValuesFiles(d, chart, root)
}

// sourceNames returns a source's name and, if it is among the files, its URL, each with a suffix.
func (r *releaseReader) sourceNames(d *declared, o object, ref fluxReference, suffix string) []string {
	names := []string{ref.Name + suffix}
	if source, ok := r.find(d, ref.Kind, cmp.Or(ref.Namespace, o.Metadata.Namespace), ref.Name); ok {
		names = append(names, strings.TrimSuffix(field(source.root, "spec", "url").Value, "/")+suffix)
	}
	return names
}

// addChartValuesFiles adds the files that Flux packs into the chart in place of its values.yaml.
func (r *releaseReader) addChartValuesFiles(d *declared, chart fluxChart, root string) error {
	names := chart.ValuesFiles
	if chart.ValuesFile != "" {
		names = slices.Insert(names, 0, chart.ValuesFile)
	}
	if len(names) == 0 {
		return nil
	}
	if isArchiveName(root) {
		d.lackValues("its valuesFiles, since the chart's copy is an archive")
		return nil
	}
	for _, name := range names {
		if err := r.addValuesFile(d, filepath.Join(root, name), chart.IgnoreMissing); err != nil {
			return err
		}
	}
	defaults := disk.Display(filepath.Join(d.Chart, "values.yaml"))
	switch i := slices.IndexFunc(d.Values.Files, func(file model.File) bool { return file.Path == defaults }); {
	case i == 0:
		// As an override, each null in the defaults would delete its key.
		d.Values.Files = d.Values.Files[1:]
	case i < 0:
		d.note("its valuesFiles were laid over the chart's values.yaml, which Flux leaves out")
	}
	return nil
}
