package fleet

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/deployer/kustomize"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// options are a bundle's own, and then those of the customizations that apply.
type options []*yaml.Node

// text returns the last setting of a key. A customization cannot switch off what the bundle has switched on.
func (o options) text(keys ...string) (text string) {
	for _, layer := range o {
		if own := deployer.Setting(yamlpos.Field(layer, keys...)); text != "true" && own != "" {
			text = own
		}
	}
	return text
}

func (o options) namespace() string {
	return cmp.Or(o.text("namespace"), o.text("defaultNamespace"), "default")
}

// deploy adds what a bundle deploys under some options.
func (b *bundle) deploy(t *deployer.Tree, own options, others []*bundle) {
	d := t.Add(b.declare())
	d.Namespace = own.namespace()
	d.OwnedBy(nil, model.Owner{Cascades: own.text("keepResources") != "true"})
	for _, field := range d.Account(bundleFormat, b.Source) {
		t.Report(model.Flaw{Kind: model.FaultUnknownSetting, At: field.At, Subject: d.Title, Cause: field.Path, Names: strings.Fields(field.Meant)})
	}
	b.addNeeds(d, others)
	var err error
	t.Track(d, func() {
		if own.text("helm", "chart")+own.text("helm", "repo") == "" && !chart.IsFolder(t.Files, b.folder()) {
			err = b.addObjects(t, d, own, others)
			return
		}
		d.Name = cmp.Or(own.text("helm", "releaseName"), b.name)
		setting := func(key string) string { return own.text(strings.Split(key, ".")...) }
		d.Method, d.UpgradeMethod = deployer.FleetRelease.Method(setting), new(deployer.FleetRelease.Method(setting))
		d.UpgradeMethod.TakesOwnership = true
		if err = b.addValues(t, d, own); own.text("kustomize", "dir") != "" || kustomize.FileIn(t.Files, b.folder()) != "" {
			d.Note("its kustomization is not modelled: the chart is checked as it is")
		}
		b.useChart(t, d, own)
	})
	if err != nil {
		t.Fail(d, err)
	}
}

// addNeeds adds the bundles that dependsOn names or selects. Without its GitRepo, only the end of a bundle's name is known.
func (b *bundle) addNeeds(d *deployer.Release, others []*bundle) {
	for _, entry := range yamlpos.Field(b.Root, "dependsOn").Content {
		name, selector, known := yamlpos.Field(entry, "name").Value, yamlpos.Field(entry, "selector"), len(d.Needs)
		for _, other := range others {
			labels := map[string]string{"fleet.cattle.io/bundle-name": other.name}
			for key, value := range yamlpos.Entries(yamlpos.Field(other.Root, "labels")) {
				labels[key.Value] = value.Value
			}
			isNamed := name == other.name || other.gitRepo == nil && strings.HasSuffix(name, "-"+other.name)
			if other != b && (isNamed || name == "" && !selector.IsZero() && selects(selector, labels)) {
				d.Needs = append(d.Needs, deployer.Need{Kind: d.Kind, ID: other.name, At: b.File.Locate(entry.Line)})
			}
		}
		if len(d.Needs) == known {
			d.Note("it needs %s, which is not among the bundles given", cmp.Or(name, "a bundle with certain labels"))
		}
	}
}

// template matches what Fleet fills in from the cluster's labels and values.
var template = regexp.MustCompile(`\$\{.*\}`)

func (b *bundle) addValues(t *deployer.Tree, d *deployer.Release, own options) error {
	for _, layer := range own {
		if err := t.AddInlineValues(d, b.File, yamlpos.Field(layer, "helm", "values")); err != nil {
			return err
		}
		for _, entry := range yamlpos.Field(layer, "helm", "valuesFiles").Content {
			if err := t.AddValuesFile(d, path.Join(b.folder(), entry.Value), false); err != nil {
				return deployer.At(b.File.Locate(entry.Line), err)
			}
		}
		for _, key := range []string{"templateValues", "valuesFrom"} {
			if len(yamlpos.Field(layer, "helm", key).Content) > 0 {
				d.LackValues("its %s, which come from the cluster", key)
			}
		}
	}
	for at, file := range d.Values.Files {
		if own.text("helm", "disablePreProcess") != "true" && template.Match(file.Data) {
			d.Values.Files[at].Data = template.ReplaceAll(file.Data, []byte(model.UnknownText))
			d.NoteUnknown("the texts that its templates take from the cluster")
		}
	}
	return nil
}

func (b *bundle) useChart(t *deployer.Tree, d *deployer.Release, own options) {
	name, repository := own.text("helm", "chart"), strings.TrimSuffix(own.text("helm", "repo"), "/")
	d.Wants.Name = path.Base(path.Join(b.folder(), name))
	wanted := model.ChartRef{Repository: repository, Name: name}
	switch local := path.Join(b.folder(), name); {
	case strings.HasPrefix(repository+name, "oci://"):
		wanted = model.OCIChart(strings.Trim(repository+"/"+name, "/"))
	case repository != "":
	case t.MayRead(d, local) && chart.IsAt(t.Files, local):
		d.Chart = t.Files.Display(local)
		t.AddInput(d.Chart)
		return
	default:
		if d.Chart, _ = t.Charts.LocalCopy("", name); d.Chart == "" {
			d.Omit("its chart is not in this repository; map %q to a copy under localCharts in the config", model.ChartRef{Repository: name}.Address())
		}
		return
	}
	wanted.Version = cmp.Or(own.text("helm", "version"), wanted.Version)
	t.UseRemoteChart(d, wanted)
}

// addObjects gives a bundle without a chart the objects of its kustomization, or else of its files.
func (b *bundle) addObjects(t *deployer.Tree, d *deployer.Release, own options, others []*bundle) error {
	var objects []deployer.Object
	if folder := path.Join(b.folder(), own.text("kustomize", "dir")); kustomize.FileIn(t.Files, folder) != "" {
		built, _ := t.Build(d, folder, kustomize.Overlay{}, true)
		objects = t.ObjectsIn(built)
	} else {
		for _, name := range t.Files.Glob(path.Join(b.folder(), "**/*.{yaml,yml,json}")) {
			name = t.Files.Display(name)
			isOthers := func(other *bundle) bool {
				return len(other.folder()) > len(b.folder()) && strings.HasPrefix(name, other.folder()+"/")
			}
			if IsBundle(name, nil) || strings.HasPrefix(name, path.Join(b.folder(), "overlays")+"/") || slices.ContainsFunc(others, isOthers) {
				continue
			}
			file, err := t.ReadNamed(d, name)
			if err != nil {
				return err
			}
			if file.Data = []byte(textfile.Decode(file.Data)); !bytes.Contains(file.Data, []byte("apiVersion")) {
				continue
			}
			found, err := t.ObjectsOf(file)
			if err != nil {
				d.GiveUp("%v", err)
				return nil
			}
			objects = append(objects, slices.DeleteFunc(slices.Clone(found), func(o deployer.Object) bool { return o.APIVersion == "" || o.Name == "" })...)
		}
	}
	if d.AddManifests(objects); d.IsPlain() {
		d.Name, d.Method = "bundle/"+b.name, deployer.FleetObjects
	}
	return nil
}
