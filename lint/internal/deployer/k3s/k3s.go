// Package k3s reads the HelmChart and HelmChartConfig objects of k3s and RKE2, which their helm-controller installs.
package k3s

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Group is the API group of the controller's objects.
const Group = "helm.cattle.io"

var (
	helmChart = deployer.Kind{Group: Group, Name: "HelmChart"}
	config    = deployer.Kind{Group: Group, Name: "HelmChartConfig"}
	// Kinds are the objects that declare releases.
	Kinds = []deployer.Kind{helmChart, config}
	// Formats accounts for the fields of helm-controller 0.17.
	Formats = []*deployer.Format{chartFormat, configFormat}
)

const sharedFields = "values valuesContent valuesSecrets failurePolicy serverSide forceConflicts"

var chartFormat = &deployer.Format{
	Kind: helmChart, Followed: sharedFields + " chart chartContent repo version targetNamespace createNamespace set takeOwnership plainHTTP",
	NoEffect: `repoCA repoCAConfigMap helmVersion bootstrap jobImage backOffLimit timeout authSecret authPassCredentials
		insecureSkipTLSVerify dockerRegistrySecret podSecurityContext securityContext driver`,
}

var configFormat = &deployer.Format{Kind: config, Followed: sharedFields}

// Read adds the releases of some objects to a tree. The controller runs them side by side.
func Read(t *deployer.Tree, objects []deployer.Object) {
	t.Know(objects)
	for _, o := range objects {
		if !o.IsAny(Kinds...) {
			continue
		}
		d := o.Declare(t.Namespace)
		if helmChart.Has(o) {
			t.Track(t.Add(d), func() {
				if err := readRelease(t, d, o); err != nil {
					t.Fail(d, err)
				}
			})
		} else if _, isFound := t.Find(d, helmChart.Name, o.Namespace, o.Name); !isFound {
			t.Unknown(d, "it configures a chart that comes with k3s or RKE2, and that the repository does not declare")
		}
	}
}

func readRelease(t *deployer.Tree, d *deployer.Release, o deployer.Object) error {
	layers := []deployer.Object{o}
	t.Audit(d, chartFormat, o)
	if own, isFound := configOf(t, d, o); isFound {
		layers = append(layers, own)
		d.DeclaredBy(own.Source)
		t.Audit(d, configFormat, own)
	}
	setting := func(key string) string {
		return cmp.Or(deployer.Setting(layers[len(layers)-1].Get("spec", key)), deployer.Setting(o.Get("spec", key)))
	}
	d.Name, d.Namespace, d.Method = o.Name, cmp.Or(setting("targetNamespace"), o.Namespace, t.Namespace), deployer.K3sRelease.Method(setting)
	d.OwnedBy(nil, model.Owner{Cascades: true})
	for _, layer := range layers {
		for _, key := range []string{"valuesContent", "values"} {
			if err := t.AddInlineValues(d, layer.File, layer.Get("spec", key)); err != nil {
				return err
			}
		}
		for _, entry := range layer.Get("spec", "valuesSecrets").Content {
			d.LackValues("the values of the Secrets under valuesSecrets")
			t.Unfollowed(d, "the values in a Secret are not read", changedSecrets(t, d, yamlpos.Field(entry, "name").Value)...)
		}
	}
	for key, value := range yamlpos.Entries(o.Get("spec", "set")) {
		if value.ShortTag() != "!!str" || slices.Contains([]string{"true", "false", "null"}, strings.ToLower(value.Value)) {
			d.Set(&d.Values.Set, key.Value, value.Value, o.At(key))
		} else {
			d.Set(&d.Values.SetString, key.Value, comma().ReplaceAllString(value.Value, `\,`), o.At(key))
		}
	}
	useChart(t, d, o)
	return nil
}

// changedSecrets returns the changed files that have a Secret of some name.
func changedSecrets(t *deployer.Tree, d *deployer.Release, name string) []string {
	mayBeManifest := func(file string) bool { return !workspace.IsProse(file) && !workspace.IsProgram(file) }
	return t.SearchChanged(d, mayBeManifest, func(file model.File) bool {
		if !deployer.Says(file, name) {
			return false
		}
		objects, _ := t.ObjectsOf(file) // A file that does not parse has no Secret.
		return slices.ContainsFunc(objects, func(o deployer.Object) bool { return strings.HasSuffix(o.Kind, "Secret") && o.Name == name })
	})
}

// comma matches one that the controller escapes, or that is escaped already.
var comma = lazy.Regexp(`\\?,`)

// configOf returns a chart's HelmChartConfig, unless that lies nearer to a namesake of the chart.
func configOf(t *deployer.Tree, d *deployer.Release, o deployer.Object) (deployer.Object, bool) {
	own, isFound := t.Find(d.Mark(), config.Name, o.Namespace, o.Name)
	if !isFound || slices.ContainsFunc(t.Objects(), func(known deployer.Object) bool { return known.Root == own.Root }) {
		return own, isFound
	}
	nearest, _ := t.NewTree(t.Tool, t.Root).Find(own.Declare(t.Namespace), helmChart.Name, o.Namespace, o.Name)
	return own, nearest.File.Path == o.File.Path
}

func useChart(t *deployer.Tree, d *deployer.Release, o deployer.Object) {
	name, repository := o.Get("spec", "chart").Value, o.Get("spec", "repo").Value
	if !strings.HasPrefix(name, "oci://") && (o.Get("spec", "chartContent").Value != "" || strings.Contains(name, "://")) {
		// A copy cannot stand for both sides of a change to the archive.
		d.Wants.Name, d.Pin = cmp.Or(name, o.Name), yamlpos.Digest(o.Get("spec", "chartContent"))[:12]
		archive := path.Base(d.Wants.Name)
		t.UseLocalCopy(d, archive, "", fmt.Sprintf("its chart is an archive; map %q to a copy under localCharts in the config", archive))
		return
	}
	wanted := deployer.RemoteChart("", name, o.Get("spec", "version").Value)
	if !strings.HasPrefix(name, "oci://") {
		// The controller's repo stands in for an alias.
		wanted.Repository = cmp.Or(strings.TrimSuffix(repository, "/"), wanted.Repository)
	}
	wanted.PlainHTTP = deployer.Setting(o.Get("spec", "plainHTTP")) == "true"
	t.UseRemoteChart(d, wanted, name)
}
