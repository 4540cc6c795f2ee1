package deployer

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/deployer/kustomize"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Inflate adds the release of an entry of a kustomization's helmCharts. by applies the build, and above are the
// objects that declare that.
func (t *Tree) Inflate(by *Release, entry kustomize.Chart, above ...yamlpos.Source) *Release {
	d := t.Add(by.Mark(by.Follows...))
	d.Method, d.Namespace, d.PostRenderers, d.PatchesHooks = by.Method, cmp.Or(entry.Namespace, by.Namespace), entry.PostRenderers, true
	// The build's other files, and the other charts' values, have no part in it.
	d.Restart(append([]yamlpos.Source{entry.Entry}, above...)...)
	t.Track(d, func() {
		if err := t.readInflated(d, entry.Entry, entry.Home); err != nil {
			t.Fail(d, err)
		}
	})
	return d
}

// inflated is an entry of a kustomization's helmCharts.
type inflated struct {
	Name         string    `yaml:"name"`
	Repo         string    `yaml:"repo"`
	Version      string    `yaml:"version"`
	ReleaseName  string    `yaml:"releaseName"`
	Namespace    string    `yaml:"namespace"`
	ValuesFile   string    `yaml:"valuesFile"`
	MoreFiles    []string  `yaml:"additionalValuesFiles"`
	ValuesInline yaml.Node `yaml:"valuesInline"`
	ValuesMerge  string    `yaml:"valuesMerge"`
	IncludeCRDs  bool      `yaml:"includeCRDs"`
	SkipHooks    bool      `yaml:"skipHooks"`
}

func (t *Tree) readInflated(d *Release, entry yamlpos.Source, home string) error {
	var spec inflated
	if err := Decode(entry.File, entry.Root, &spec); err != nil {
		return err
	}
	folder := filepath.Dir(entry.File.Path)
	d.At, d.Name, d.Namespace = entry.File.Locate(entry.Root.Line), cmp.Or(spec.ReleaseName, "release-name"), cmp.Or(spec.Namespace, d.Namespace)
	d.Part, d.SkipsHooks = spec.Name, spec.SkipHooks
	if !spec.IncludeCRDs {
		d.CRDs = model.SkipCRDs
	}
	d.Account(InflatedFormat, entry) // Kustomize has refused any unknown field.
	// A chart of a repository lies in a folder with its version, once kustomize has downloaded it.
	if spec.Repo != "" && spec.Version != "" {
		home = filepath.Join(home, spec.Name+"-"+spec.Version)
	}
	if local := filepath.Join(home, spec.Name); chart.IsFolder(t.Files, local) && t.MayRead(d, local) {
		d.Wants.Name, d.Chart = spec.Name, t.Files.Display(local)
	} else {
		t.UseRemoteChart(d, model.ChartRef{Repository: strings.TrimSuffix(spec.Repo, "/"), Name: spec.Name, Version: spec.Version})
	}
	addFile := func(name string) error {
		if strings.Contains(name, "://") {
			d.LackValues("%s, which is not fetched", name)
		} else if name != "" {
			return t.AddValuesFile(d, filepath.Join(folder, name), false)
		}
		return nil
	}
	if spec.ValuesMerge == "replace" && !spec.ValuesInline.IsZero() {
		spec.ValuesFile = ""
	}
	err := cmp.Or(addFile(spec.ValuesFile), t.AddInlineValues(d, entry.File, &spec.ValuesInline))
	// With merge, the file wins over the inline values.
	if spec.ValuesMerge == "merge" {
		slices.Reverse(d.Values.Files)
	}
	for _, name := range spec.MoreFiles {
		err = cmp.Or(err, addFile(name))
	}
	return err
}

// InflatedFormat is for an entry of a kustomization's helmCharts.
var InflatedFormat = &Format{
	Name:     "kustomize's helmCharts",
	Followed: "name repo version releaseName namespace valuesFile additionalValuesFiles valuesInline valuesMerge includeCRDs skipHooks",
	NoEffect: "skipTests debug",
	NotModelled: map[string]string{
		"{kubeVersion,apiVersions}": "it is checked with the run's Kubernetes version and APIs", "nameTemplate": "it is checked under its releaseName", "devel": "the newest version that is no pre-release is taken",
	},
}
