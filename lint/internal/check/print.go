package check

import (
	"fmt"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/conceal"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// printer renders one chart with one set of values.
type printer struct {
	*loader
	chart     *render.Chart
	overrides *values.Overrides
}

// printed is what `helm template` gives: its text, or why it refuses.
type printed struct {
	helm          helmver.Version
	text, refusal string
	rendered      *render.Rendered
}

// printManifests writes what `helm template` would or, with a second version, what differs under that.
func printManifests(l *loader, helm helmver.Version) error {
	chart, err := l.load(l.job.Releases[0])
	switch {
	case err != nil:
		return err
	case chart.Fault != nil:
		l.result.Refusal, err = conceal.Refusal(nil, []render.Fault{*chart.Fault})
		return err
	case chart.IsLibrary():
		l.result.Refusal = "library charts are not installable"
		return nil
	case chart.MissingDependencyError() != nil:
		l.result.Refusal = chart.MissingDependencyError().Error() + "; " + dependencyCure(l.job, chart.Path)
		return nil
	}
	overrides, err := values.New(l.job.ValueSets[0].Values)
	if err != nil {
		return err
	}
	p := printer{l, chart.Chart, overrides}
	if l.job.Render.Diff != "" {
		return p.printDiff(helm)
	}
	// The emulator goes first even for a current version: it alone can stop a chart that runs away.
	result, err := p.template(helm, render.Emulate)
	if err == nil && helm.Current() {
		result, err = p.template(helm, render.RunHelm)
	}
	l.result.Output, l.result.Refusal = []byte(result.text), result.refusal
	return err
}

// template renders as `helm template` does, which asks no cluster for its capabilities.
func (p printer) template(helm helmver.Version, engine render.Engine) (result printed, err error) {
	cluster := render.Cluster{Version: kube.Version{Minor: helm.Kube}}
	if p.job.KubeVersion != "" {
		versions, err := kube.ParseVersions(p.job.KubeVersion)
		if err != nil {
			return result, err
		}
		if cluster.Version = versions[0]; helm.Has(helmver.KubeSuffixDropped) {
			cluster.Version.Suffix = ""
		}
	}
	cluster.APIVersions = slices.Concat(kube.KnownToClient(helm.Client), p.job.APIVersions)
	cluster.ID = fmt.Sprint(cluster.Version, helm.Client)
	release := p.job.Releases[0]
	result.helm = helm
	result.rendered, err = p.chart.Prepare(p.overrides, helm).Render(render.Request{
		Helm: helm, Name: release.Name, Namespace: release.Namespace, Revision: 1, IsUpgrade: p.job.Render.IsUpgrade, Cluster: cluster, At: p.at,
	}, engine)
	if err != nil {
		return result, err
	}
	if faults := result.rendered.Faults; len(faults) > 0 {
		result.refusal, err = conceal.Refusal(result.rendered, faults)
		return result, err
	}
	var crds []manifest.Source
	if p.job.Render.IncludeCRDs {
		crds = sourcesOf(result.rendered.CRDs)
	}
	files := sourcesOf(result.rendered.Files)
	// As in Helm, a fault in a file that is not shown is one all the same.
	if result.text, err = p.parser.Print(crds, files, helm); err != nil {
		if result.refusal = err.Error(); p.job.Render.Debug {
			result.text = manifest.PrintAsItIs(files)
		}
		return result, nil
	}
	if patterns := p.job.Render.ShowOnly; len(patterns) > 0 {
		result.text, err = manifest.ShowOnly(result.text, patterns)
	}
	if err != nil {
		result.refusal = err.Error()
	}
	return result, nil
}

func sourcesOf(files []render.File) []manifest.Source {
	sources := make([]manifest.Source, len(files))
	for i, file := range files {
		sources[i] = manifest.Source{Name: file.Name, Text: file.Text}
	}
	return sources
}
