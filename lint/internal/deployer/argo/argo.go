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

// maxApplications ends a tree whose templates make new Applications for ever.
const maxApplications = 20_000

// reader reads one tree.
type reader struct {
	*deployer.Tree
	// seen holds each object that has been read, since an Application may deploy itself.
	seen map[string]deployer.Object
	// projects holds the name of each release's project.
	projects map[*deployer.Release]string
	// repositories holds the sources of all Applications.
	repositories []repositoryUse
}

// Read reads the Applications and ApplicationSets among some objects, and all that they lead to.
func Read(t *deployer.Tree, objects []deployer.Object) {
	r := &reader{Tree: t, seen: map[string]deployer.Object{}, projects: map[*deployer.Release]string{}}
	t.Know(objects)
	r.audit(&deployer.Release{}, objects)
	for _, o := range objects {
		if o.IsAny(Kinds...) {
			// Other trees may join this one, so the stack orders these by their waves.
			top := &deployer.Release{Wave: r.waveOf(o)}
			r.read(o, top)
		}
	}
	r.addProjects()
	r.addPermissions()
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
	start.Wave, start.Follows, start.Within, start.Wait = parent.Wave, parent.Follows, parent.Within, parent.Wait
	// Its name tells it from the others in Argo CD's own namespace, which files often leave out.
	start.ID = o.Name
	start.OwnedBy(parent.Owners, ownerOf(o))
	end = r.Add(start.Mark(r.Add(start)))
	var err error
	if applicationSet.Has(o) {
		r.Audit(start, setFormat, o)
		err = r.readSet(o, start, end)
	} else {
		r.Audit(start, applicationFormat, o)
		start.AccountOptions(optionFormat, "", optionsOf(yamlpos.Scalars(o.Get("spec", "syncPolicy", "syncOptions"))))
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
	r.audit(start, objects)
	byWave := map[int][]deployer.Object{}
	for _, o := range objects {
		if isPrunable(o) {
			r.SetOwners(o, start.Owners)
		}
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

// ownerOf says what becomes of the objects of an Application, or of the Applications of a set, when they are no longer declared.
func ownerOf(o deployer.Object) model.Owner {
	if applicationSet.Has(o) {
		return model.Owner{Prunes: !slices.Contains([]string{"create-only", "create-update"}, o.Get("spec", "syncPolicy", "applicationsSync").Value), Cascades: isPrunable(o)}
	}
	hasFinalizer := slices.ContainsFunc(yamlpos.Scalars(o.Get("metadata", "finalizers")), func(name string) bool { return strings.HasPrefix(name, finalizer) })
	return model.Owner{Prunes: deployer.Setting(o.Get("spec", "syncPolicy", "automated", "prune")) == "true", Cascades: hasFinalizer && isPrunable(o)}
}

// isPrunable reports whether an object lacks the sync option that keeps Argo CD from deleting it.
func isPrunable(o deployer.Object) bool {
	own := strings.Split(o.Get("metadata", "annotations", annotationPrefix+"sync-options").Value, ",")
	return yamlpos.Field(optionsOf(own), "Prune").IsZero()
}

// finalizer has Argo CD delete an Application's objects with it.
const finalizer = "resources-finalizer.argocd.argoproj.io"
