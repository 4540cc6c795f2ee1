package flux

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

type chartSpec struct {
	Chart         string    `yaml:"chart"`
	Version       string    `yaml:"version"`
	SourceRef     reference `yaml:"sourceRef"`
	ValuesFile    string    `yaml:"valuesFile"`
	ValuesFiles   []string  `yaml:"valuesFiles"`
	Strategy      string    `yaml:"reconcileStrategy"`
	IgnoreMissing bool      `yaml:"ignoreMissingValuesFiles"`
}

// helmRelease is the spec of a HelmRelease, in what v2 and its betas share.
type helmRelease struct {
	Chart struct {
		Spec chartSpec `yaml:"spec"`
	} `yaml:"chart"`
	ChartRef         reference    `yaml:"chartRef"`
	ReleaseName      string       `yaml:"releaseName"`
	TargetNamespace  string       `yaml:"targetNamespace"`
	StorageNamespace string       `yaml:"storageNamespace"`
	Values           yaml.Node    `yaml:"values"`
	ValuesFrom       []valuesFrom `yaml:"valuesFrom"`
	PostRenderers    []yaml.Node  `yaml:"postRenderers"`
	// DependsOn is here to have its type checked. needsOf reads it with its lines.
	DependsOn []reference `yaml:"dependsOn"`
}

// queuedRelease is a HelmRelease that has its place in the order, and no chart or values yet.
type queuedRelease struct {
	*deployer.Release
	object deployer.Object
	// unknown names the variables that it lacks.
	unknown []string
}

// queueRelease returns nil for a release that the cluster has already. above applies the object.
func (r *reader) queueRelease(o deployer.Object, above *deployer.Release, unknown []string) *deployer.Release {
	d := o.Declare(r.Namespace)
	key := objectKey{above.Cluster, o.Kind, d.ID}
	if r.IsClosed && r.isDeclared(key, d, o, "spec") {
		return nil
	}
	r.declared[key], r.releases = declaration{d, o}, append(r.releases, queuedRelease{d, o, unknown})
	d.Cluster, d.Needs = cmp.Or(clusterOf(o), above.Cluster), r.needsOf(o)
	d.References = referencesOf(o)
	d.OwnedBy(above.Owners, model.Owner{Prunes: true, Cascades: isFinalized(o)})
	return r.Add(d)
}

// methodOf says how a HelmRelease is installed or upgraded.
func (r *reader) methodOf(o deployer.Object, action string) model.Method {
	return deployer.FluxRelease.Method(func(key string) string {
		if key == "action" {
			return action
		}
		if gate, isGate := strings.CutPrefix(key, "gate."); isGate {
			return strconv.FormatBool(r.hasGate(gate))
		}
		return deployer.Setting(o.Get(strings.Split("spec."+strings.Replace(key, "action", action, 1), ".")...))
	})
}

func (r *reader) readHelmRelease(queued queuedRelease) error {
	d, o := queued.Release, queued.object
	spec, err := deployer.DecodeSpec[helmRelease](o)
	namespace := cmp.Or(o.Namespace, r.Namespace)
	d.Name, d.Method = releaseName(o.Name, spec), r.methodOf(o, "install")
	r.Audit(d, helmReleaseFormat, o)
	d.Namespace, d.RecordNamespace = cmp.Or(spec.TargetNamespace, namespace), cmp.Or(spec.StorageNamespace, namespace)
	if err != nil {
		return err
	}
	if err := r.useChart(d, o, spec); err != nil {
		return err
	}
	d.ChartName = r.NameOfChart(d)
	r.CheckLock(d)
	noteVariables(d, queued.unknown)
	if err := r.addValues(d, o, spec); err != nil {
		return err
	}
	for _, renderer := range spec.PostRenderers {
		block := yamlpos.Field(&renderer, "kustomize")
		file, err := r.Inline(o.File, block)
		if err != nil {
			return err
		}
		d.PostRenderers = append(d.PostRenderers, file)
	}
	if metadata := o.Get("spec", "commonMetadata"); !metadata.IsZero() {
		nested := yamlpos.Nest([]string{"commonMetadata"}, metadata, metadata.Line)
		text, err := r.asFluxPrints(nested)
		if err != nil {
			return err
		}
		made, _ := yamlpos.Made(text, []yamlpos.Source{{File: o.File, Root: nested}}) // It has just been printed.
		d.PostRenderers = append(d.PostRenderers, made.File)
	}
	r.readRendered(d)
	return nil
}

// readRendered queues the Flux objects that a release's chart renders.
func (r *reader) readRendered(d *deployer.Release) {
	if d.Omitted {
		return
	}
	r.AddInput(d.Chart)
	objects, isWhole := r.Render(d.Release, Kinds...)
	if !isWhole {
		r.Unknown(d, "the releases that its chart may declare, since the chart does not fully render")
	}
	objects = withSyncObjects(objects)
	r.know(objects, d.Owners)
	for _, o := range objects {
		if HelmRelease.Has(o) {
			if child := r.queueRelease(o, d, nil); child != nil {
				d.Declares, child.Follows = true, append(child.Follows, d.Follows...)
			}
		} else if o.IsAny(Kustomization, resourceSet) && (!o.IsImplied || r.declared[objectKey{d.Cluster, o.Kind, o.Namespace + "/" + o.Name}].Release == nil) {
			if child := r.queueKustomization(o, d); child != nil {
				d.Declares, child.start.Follows = true, append(child.start.Follows, d.Follows...)
			}
		}
	}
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

func (r *reader) useChart(d *deployer.Release, o deployer.Object, spec helmRelease) (err error) {
	chart, ref := spec.Chart.Spec, spec.ChartRef
	if ref.Kind == "HelmChart" {
		if found, ok := r.Find(d, ref.Kind, cmp.Or(ref.Namespace, o.Namespace), ref.Name); ok {
			if chart, err = deployer.DecodeSpec[chartSpec](found); err != nil {
				return err
			}
		}
	}
	if o.Get("spec", "chart", "kind").Value == "OCIRepository" {
		var source sourceSpec
		err = deployer.Decode(o.File, o.Get("spec", "chart", "spec"), &source)
		r.UseRemoteChart(d, source.chart(o.Name))
		d.BuildMetadata = digestSuffix
		return err
	}
	r.checkSource(d, o, o.Get("spec", "chartRef"))
	r.checkSource(d, o, o.Get("spec", "chart", "spec", "sourceRef"))
	d.BuildMetadata = buildMetadataOf(chart, ref)
	var root string
	switch source := chart.SourceRef; {
	case chart.Chart == "" && ref.Name == "":
		d.Omit("it names no chart; if it is a patch, name the kustomization that applies it")
	case chart.Chart == "" && ref.Kind == "ExternalArtifact":
		folder := r.folderIn(r.sourceOf(d, o, ref), d, ".")
		if d.Wants.Name, d.Chart = ref.Name, r.Files.Display(folder); folder == "" || !r.Files.Has(filepath.Join(folder, "Chart.yaml")) {
			d.Omit("its chart is the artifact %q, which is no folder of this repository", ref.Name)
		}
		return nil
	case chart.Chart == "":
		return r.useOCIRepository(d, o, ref)
	case source.Kind == "GitRepository" || source.Kind == "Bucket":
		found := r.sourceOf(d, o, source)
		root, d.Pin = r.UseChartInGit(d, chart.Chart, source.Name, found.url), found.pin
		if chart.Strategy != "Revision" && d.Pin == "" {
			d.GatingVersion = r.VersionOfChart(d)
		}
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

// These stand for what Flux adds to a chart's version. They have the length and the characters of the real ones.
const (
	digestSuffix     = "0123456789ab"
	commitSuffix     = "abcdef012345"
	generationSuffix = "1"
)

// buildMetadataOf returns what Flux puts after a plus sign in the version of a chart, so that it notices a new one.
func buildMetadataOf(spec chartSpec, ref reference) string {
	var parts []string
	if ref.Kind == "OCIRepository" {
		return digestSuffix
	}
	if spec.Strategy == "Revision" && spec.SourceRef.Kind != "HelmRepository" {
		parts = append(parts, commitSuffix)
	}
	if len(spec.ValuesFiles) > 0 || spec.ValuesFile != "" {
		parts = append(parts, generationSuffix)
	}
	return strings.Join(parts, ".")
}

// addChartValuesFiles adds the files that Flux packs into the chart in place of its values.yaml.
func (r *reader) addChartValuesFiles(d *deployer.Release, spec chartSpec, root string) error {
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
	defaults := r.Files.Display(filepath.Join(d.Chart, "values.yaml"))
	switch i := slices.IndexFunc(d.Values.Files, func(file model.File) bool { return file.Path == defaults }); {
	case i == 0:
		// As an override, each null in the defaults would delete its key.
		d.Values.Files = d.Values.Files[1:]
	case i < 0:
		d.Note("its valuesFiles were laid over the chart's values.yaml, which Flux leaves out")
	}
	return nil
}
