package deployer

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// sourceKinds are the deployers' own objects that only tell them where charts or values are.
var sourceKinds = []string{"AppProject", "GitRepository", "HelmRepository", "OCIRepository", "HelmChart", "HelmChartConfig", "Bucket"}

// IsSource reports whether the object is there for releases to refer to, and has nothing to check itself.
func (o Object) IsSource() bool { return slices.Contains(sourceKinds, o.Kind) }

// ObjectsOf parses a file of the repository once.
func (r *Reader) ObjectsOf(file model.File) ([]Object, error) {
	if r.parsed[file.Path] == nil {
		r.parsed[file.Path] = sync.OnceValues(func() ([]Object, error) { return ParseObjects(file) })
	}
	return r.parsed[file.Path]()
}

// AddBeside adds plain objects that stand beside releases, with nothing above them to say when they are applied.
// The deployer retries, so each gets the place that suits it: a custom resource after all releases, and another
// object before them.
func (t *Tree) AddBeside(objects []Object) {
	for _, wave := range []int{math.MinInt, math.MaxInt} {
		own := slices.DeleteFunc(slices.Clone(objects), func(o Object) bool { return o.IsSource() || o.IsBuiltIn() != (wave == math.MinInt) })
		if len(own) > 0 {
			d := &Release{Cluster: t.FirstCluster(), Wave: wave}
			d.Deployer, d.Namespace, d.At = model.Kubectl, t.Namespace, model.Location{File: own[0].File.Path}
			d.Tool, d.Retries = t.Tool, t.Tool != ""
			d.AddManifests(own)
			t.Add(d)
		}
	}
}

// findGiven looks among the files that the user named: of several objects, for the one nearest to a file.
// Kustomize often sets namespaces, so an object without one is in any.
func (r *Reader) findGiven(near, kind, namespace, name string) (nearest Object, found bool) {
	objects := slices.Clip(r.Sources)
	for _, file := range r.Given {
		if bytes.Contains(file.Data, []byte(name)) {
			// A file that does not parse is reported when it is checked itself.
			own, _ := r.ObjectsOf(file)
			objects = append(objects, own...)
		}
	}
	for _, o := range objects {
		if o.isNamed(kind, namespace, name) && (!found || commonPrefix(o.File.Path, near) > commonPrefix(nearest.File.Path, near)) {
			nearest, found = o, true
		}
	}
	return nearest, found
}

func (o Object) isNamed(kind, namespace, name string) bool {
	return o.Kind == kind && o.Name == name && (namespace == "" || cmp.Or(o.Namespace, namespace) == namespace)
}

func commonPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
