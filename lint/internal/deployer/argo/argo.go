// Package argo reads what Argo CD deploys: Applications, those that they and ApplicationSets lead to, and their sources.
package argo

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// The objects by which Argo CD declares what it deploys.
var (
	application    = deployer.Kind{Group: "argoproj.io", Name: "Application"}
	applicationSet = deployer.Kind{Group: "argoproj.io", Name: "ApplicationSet"}
	Kinds          = []deployer.Kind{application, applicationSet}
)

// maxApplications ends a tree whose templates make new Applications for ever.
const maxApplications = 20_000

// reader reads one tree.
type reader struct {
	*deployer.Tree
	// seen holds each object that has been read, since an Application may deploy itself.
	seen map[string]deployer.Object
}

// Read reads the Applications and ApplicationSets among some objects, and all that they lead to.
func Read(t *deployer.Tree, objects []deployer.Object) {
	r := &reader{t, map[string]deployer.Object{}}
	t.Know(objects)
	for _, o := range objects {
		if o.IsAny(Kinds...) {
			// Other trees may join this one, so the stack orders these by their waves.
			top := &deployer.Release{Wave: r.waveOf(o)}
			r.read(o, top)
		}
	}
	// Later waves wait for an Application only if Argo CD was given a health check for that kind.
	if t.Mentions("resource.customizations.health.argoproj.io_Application") || t.Mentions("argoproj.io/Application:") {
		for _, d := range t.Releases {
			d.Wait = model.WaitTrue
		}
	}
}

func (r *reader) waveOf(o deployer.Object) int {
	text := strings.TrimSpace(o.Get("metadata", "annotations", "argocd.argoproj.io/sync-wave").Value)
	wave, err := strconv.Atoi(text)
	if text != "" && err != nil {
		d := r.Add(o.Declare(""))
		d.Note("its sync wave %q is no whole number, so Argo CD takes it for 0", text)
	}
	return wave
}

// read adds an Application or an ApplicationSet. parent says what it follows, what it lies within, and which
// cluster holds the object.
// It returns the moment at which all of it is done, or nil for one that the tree has already.
func (r *reader) read(o deployer.Object, parent *deployer.Release) (end *deployer.Release) {
	start := o.Declare("")
	key := o.Kind + " " + o.Name + " " + o.Get("spec", "destination", "name").Value + o.Get("spec", "destination", "server").Value + " " + o.Get("spec", "destination", "namespace").Value
	if parent.Cluster != "" {
		key += " on " + parent.Cluster
	}
	start.Cluster = parent.Cluster
	first, isSeen := r.seen[key]
	if isSeen && !slices.Contains(parent.Within, key) && yamlpos.Digest(first.Get("spec")) != yamlpos.Digest(o.Get("spec")) {
		r.Unknown(start, "%s declares it too, and only that one was checked", first.File.Path)
	}
	if isSeen || r.Failure != nil {
		return nil
	}
	if r.seen[key] = o; len(r.seen) > maxApplications {
		r.Fail(start, &model.LimitError{File: start.At.File, Limit: fmt.Sprintf("%d Applications", maxApplications)})
	}
	start.Wave, start.Follows, start.Within = parent.Wave, parent.Follows, parent.Within
	end = r.Add(start.Mark(r.Add(start)))
	var err error
	if applicationSet.Has(o) {
		err = r.readSet(o, start, end)
	} else {
		start.Within = append(slices.Clip(start.Within), key)
		err = r.readApplication(o, start, end)
	}
	if err != nil {
		start.FedBy(r.pathsIn(o)...)
		r.Fail(start, err)
	}
	return end
}

// readChildren adds the Applications among the objects of another, wave by wave.
func (r *reader) readChildren(objects []deployer.Object, start, end *deployer.Release) (found bool) {
	r.Know(objects)
	byWave := map[int][]deployer.Object{}
	for _, o := range objects {
		if o.IsAny(Kinds...) {
			wave := r.waveOf(o)
			byWave[wave] = append(byWave[wave], o)
		}
	}
	before := []*deployer.Release{start}
	for _, wave := range slices.Sorted(maps.Keys(byWave)) {
		parent := start.Mark(before...)
		parent.Within = start.Within
		before = []*deployer.Release{r.Add(parent)}
		for _, o := range byWave[wave] {
			if done := r.read(o, parent); done != nil {
				before = append(before, done)
			}
		}
	}
	end.Follows = append(end.Follows, before...)
	return len(byWave) > 0
}
