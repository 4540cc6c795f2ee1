package fleet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/deployer/kustomize"
	"github.com/chartguard/chartguard/lint/internal/lazy"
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
			t.Unfollowed(d, "the kustomization of a bundle with a chart is not built", t.Files.Abs(path.Join(b.folder(), own.text("kustomize", "dir"))))
		}
		// A real cluster may have further labels, for which a customization would give the rest of the values.
		if len(own) == 1 && slices.ContainsFunc(b.customizations(), func(other *yaml.Node) bool { return !isOff(other) }) {
			d.LackValues("the values of its customizations, none of which selects this cluster")
		}
		b.useChart(t, d, own)
	})
	if err != nil {
		t.Fail(d, err)
	}
	t.Unfollowed(d, "a bundle's overlays are not applied", t.Files.Abs(path.Join(b.folder(), "overlays")))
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
var template = lazy.Regexp(`\$\{([^{}\n]|\{[^{}\n]*\})*\}`)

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
		if len(yamlpos.Field(layer, "helm", "valuesFrom").Content) > 0 {
			d.LackValues("its valuesFrom, which come from the cluster")
		}
	}
	for _, layer := range own {
		for key, value := range yamlpos.Entries(yamlpos.Field(layer, "helm", "templateValues")) {
			if strings.Contains(value.Value, "${") {
				d.LackValues("its templateValues, which come from the cluster")
				continue
			}
			// The text is read as YAML.
			file := yamlpos.Text(b.File, &yaml.Node{Line: key.Line, Value: key.Value + ":\n  " + strings.ReplaceAll(value.Value, "\n", "\n  ")})
			d.Values.Files = append(d.Values.Files, file)
		}
	}
	for at, file := range d.Values.Files {
		if own.text("helm", "disablePreProcess") != "true" && template().Match(file.Data) {
			d.Values.Files[at].Data = template().ReplaceAll(file.Data, []byte(model.UnknownText))
			d.NoteUnknown("the texts that its templates take from the cluster")
		}
	}
	return nil
}

func (b *bundle) useChart(t *deployer.Tree, d *deployer.Release, own options) {
	name, repository := own.text("helm", "chart"), own.text("helm", "repo")
	local := path.Join(b.folder(), name)
	d.Wants.Name = path.Base(local)
	switch {
	case repository != "" || strings.HasPrefix(name, "oci://"):
		t.UseRemoteChart(d, deployer.RemoteChart(repository, name, own.text("helm", "version")))
	case t.HasChartAt(d, local):
		t.UseChartAt(d, local)
	default:
		t.UseLocalCopy(d, name, "", fmt.Sprintf("its chart is not in this repository; map %q to a copy under localCharts in the config", model.ChartRef{Repository: name}.Address()))
	}
}

// addObjects gives a bundle without a chart the objects of its kustomization, or else of its files.
func (b *bundle) addObjects(t *deployer.Tree, d *deployer.Release, own options, others []*bundle) error {
	var objects []deployer.Object
	if folder := path.Join(b.folder(), own.text("kustomize", "dir")); !t.MayRead(d, folder) {
		return errors.New("its kustomize.dir lies outside the repository")
	} else if kustomize.FileIn(t.Files, folder) != "" {
		built, _ := t.Build(d, folder, kustomize.Overlay{}, true)
		objects = t.ObjectsIn(built)
	} else {
		ignored, _ := t.ReadNamed(d, path.Join(b.folder(), ".fleetignore")) // Most bundles have none.
		for _, name := range t.Files.Glob(path.Join(b.folder(), "**/*.{yaml,yml,json}")) {
			name = t.Files.Display(name)
			isOthers := func(other *bundle) bool {
				return len(other.folder()) > len(b.folder()) && strings.HasPrefix(name, other.folder()+"/")
			}
			if IsBundle(name, nil) || isIgnored(ignored, t.Files.RelativeTo(b.folder(), name)) || strings.HasPrefix(name, path.Join(b.folder(), "overlays")+"/") || slices.ContainsFunc(others, isOthers) {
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

// isIgnored reports whether a line of a .fleetignore matches a file of its bundle, or a folder above that.
func isIgnored(list model.File, name string) bool {
	for line := range strings.Lines(textfile.Decode(list.Data)) {
		pattern := strings.Trim(strings.TrimSpace(line), "/")
		if matches, _ := doublestar.Match("**/"+pattern+"{,/**}", name); matches && pattern != "" {
			return true
		}
	}
	return false
}
