package discover

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// renderer renders the charts that may declare further releases.
type renderer struct {
	deployer.Options
	cluster render.Cluster
	locator locate.Locator
	charts  map[string]*loadedChart
	// reads holds what loading each chart has read.
	reads map[string]model.Reads
	// known holds the outcome for each release, by its digest.
	known map[string]rendered
	// mayFillIn is told the values of each chart that is rendered.
	mayFillIn func(map[string]any)
}

// loadedChart is a chart whose templates are parsed only if it has to be rendered.
type loadedChart struct {
	stored *model.Chart
	chart  func() *render.Chart
}

type rendered struct {
	objects []deployer.Object
	isWhole bool
}

// mayRender reports whether a template or some values mention one of some kinds, other than to define it.
func mayRender(text []byte, kinds []deployer.Kind) bool {
	return deployer.Mentions(text, kinds...) && !bytes.Contains(text, []byte("openAPIV3Schema"))
}

// load returns nil for a chart that does not load. Checking the release says why.
func (r *renderer) load(name string) *loadedChart {
	if _, isKnown := r.charts[name]; !isKnown {
		r.reads[name] = r.Files.During(func() { r.charts[name] = r.read(name) })
	}
	r.Files.Replay(r.reads[name])
	return r.charts[name]
}

func (r *renderer) read(name string) *loadedChart {
	r.At(name)
	var stored *model.Chart
	var err error
	if archive := r.Charts.Archives[name]; archive != "" {
		stored, err = chart.LoadCached(archive, name, r.Limits)
	} else {
		dependencies, _ := r.Charts.Dependencies(name)
		stored, err = chart.Load(r.Files, name, r.Limits, dependencies...)
	}
	if err != nil {
		return nil
	}
	return &loadedChart{stored, sync.OnceValue(func() *render.Chart {
		loaded, _ := render.Load(stored, r.Limits, false)
		return loaded
	})}
}

func (r *renderer) render(release model.Release, kinds ...deployer.Kind) (objects []deployer.Object, isWhole bool) {
	loaded := r.load(release.Chart)
	if loaded == nil || !slices.ContainsFunc(release.Values.Files, func(file model.File) bool { return mayRender(file.Data, kinds) }) &&
		!slices.ContainsFunc(loaded.stored.Files, func(file model.ChartFile) bool {
			return !strings.HasSuffix(file.Name, ".md") && mayRender(file.Data, kinds)
		}) {
		return nil, true
	}
	digest := deployer.Digest(release)
	if _, isKnown := r.known[digest]; !isKnown {
		r.known[digest] = r.run(loaded.chart(), release)
	}
	return r.known[digest].objects, r.known[digest].isWhole
}

func (r *renderer) run(loaded *render.Chart, release model.Release) (result rendered) {
	overrides, err := values.New(release.Values)
	if err != nil || loaded == nil {
		return result
	}
	helm := helmver.Newest(3)
	prepared := loaded.Prepare(overrides, helm)
	// Its schema may want what is not known here, and checking the release judges that.
	prepared.Faults = slices.DeleteFunc(slices.Clone(prepared.Faults), func(fault render.Fault) bool { return fault.Kind == model.FaultSchema })
	output, err := prepared.Render(render.Request{
		Helm: helm, Name: release.Name, Namespace: release.Namespace, Revision: 1, At: r.At, Cluster: r.cluster,
	}, render.Emulate)
	if err != nil {
		return result
	}
	r.mayFillIn(prepared.Values)
	result.isWhole = len(output.Faults)+len(output.Skipped) == 0
	for _, file := range output.Files {
		if strings.Contains(file.Text, "openAPIV3Schema") {
			continue
		}
		objects, err := deployer.ParseObjects(model.File{Path: file.Path, Data: []byte(file.Text), Synthetic: true})
		if holds(objects, releaseKinds()...) {
			objects = r.withOrigins(objects, output, file)
		}
		result.objects, result.isWhole = append(result.objects, objects...), result.isWhole && err == nil
	}
	return result
}

// readEntryChart starts trees at a chart that renders releases and that nothing deploys, so that someone installs it
// by hand. Each values-*.yaml beside it that gives other releases is an environment. Failing that, it has its defaults.
func (f *finder) readEntryChart(name string) {
	read := func(environment string, files ...model.File) (t *deployer.Tree, digests string) {
		release := model.Release{Name: path.Base(f.Files.Abs(name)), Namespace: f.Namespace, Chart: name, Values: model.Values{Files: files}}
		t = f.NewTree(model.Argo, name)
		var objects []deployer.Object
		isWhole, entry := false, &deployer.Release{Title: "the chart " + name, Release: model.Release{At: model.Location{File: name}, Namespace: f.Namespace}}
		t.Track(entry, func() {
			objects, isWhole = f.Render(release, releaseKinds()...)
			for _, file := range files {
				f.Files.Replay(f.Files.ReadsOf(file.Path))
			}
		})
		if !isWhole {
			t.Add(entry).GiveUp("the releases that it may declare, since it does not fully render")
		}
		objects = slices.DeleteFunc(slices.Clone(objects), func(o deployer.Object) bool { return !o.IsAny(releaseKinds()...) && !o.IsSource() })
		readObjects(t, objects)
		for _, d := range t.Releases {
			if d == entry {
				continue
			}
			digests += d.Cluster + d.Namespace + d.Name + d.Wants.Name + d.Wants.Version
			for _, file := range d.Values.Files {
				digests += string(file.Data)
			}
		}
		if t.Environment, t.IsCluster = environment, environment != ""; !t.IsCluster {
			t.MarkValuesIncomplete("the values with which " + name + " is installed")
		} else if isWhole {
			// Checking the chart with those values finds the keys that never reach a release.
			entry.Release, entry.Wants.Name, entry.Declares = release, release.Name, true
			entry.Tool, entry.Deployer, entry.Wait, entry.Retries, entry.TakesOwnership = t.Tool, model.ArgoCD, model.WaitFalse, true, true
			entry.At, entry.Cluster = model.Location{File: files[0].Path}, t.FirstCluster()
			t.Add(entry)
		}
		return t, digests
	}
	defaults, usual := read("")
	f.found.EntryCharts = append(f.found.EntryCharts, name)
	first := len(f.trees)
	for _, file := range f.Files.Glob(path.Join(name, "values[-.]*.{yaml,yml}")) {
		data, err := f.Files.ReadRegular(file, f.Limits.FileSize)
		environment := strings.TrimSuffix(path.Base(file)[len("values-"):], path.Ext(file))
		if t, own := read(environment, model.File{Path: file, Data: data}); err == nil && own != usual && own != "" {
			f.trees = append(f.trees, t)
		}
	}
	if len(f.trees) == first && slices.ContainsFunc(defaults.Releases, func(d *deployer.Release) bool { return d.Kind != "" }) {
		f.trees = append(f.trees, defaults)
	}
}
