package deployer

import (
	"bytes"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Kind is a kind of Kubernetes object that declares releases.
type Kind struct {
	Group, Name string
	// Read adds the object's releases.
	Read func(*Reader, Object) error
}

var kindField = regexp.MustCompile(`\bkind["']?\s*:\s*["']?(\w+)`)

// Mentions tells whether a text may hold an object of one of the kinds. It spares most manifests a parse.
func Mentions(text []byte, kinds []Kind) bool {
	return slices.ContainsFunc(kinds, func(kind Kind) bool {
		return bytes.Contains(text, []byte(kind.Group)) &&
			slices.ContainsFunc(kindField.FindAllSubmatch(text, -1), func(match [][]byte) bool { return string(match[1]) == kind.Name })
	})
}

// sourceKinds are the deployers' own objects that only tell them where charts are.
var sourceKinds = []string{"AppProject", "GitRepository", "HelmRepository", "OCIRepository", "HelmChart", "Bucket"}

// HoldsOnlySources reports whether a file is there for releases to refer to, and has nothing to check itself.
func (r *Reader) HoldsOnlySources(file model.File) bool {
	objects, err := r.objects(file)
	return err == nil && len(objects) > 0 && !slices.ContainsFunc(objects, func(o Object) bool { return !slices.Contains(sourceKinds, o.Kind) })
}

// ReadObjects adds the releases that the objects of some kinds declare in a file of manifests.
func (r *Reader) ReadObjects(file model.File, kinds []Kind) error {
	objects, err := r.objects(file)
	if err != nil {
		return err
	}
	first := len(r.releases)
	for _, o := range objects {
		at := slices.IndexFunc(kinds, func(kind Kind) bool { return o.Kind == kind.Name && strings.HasPrefix(o.APIVersion, kind.Group+"/") })
		if at >= 0 {
			if err := kinds[at].Read(r, o); err != nil {
				return err
			}
		}
	}
	if len(r.releases) > first {
		r.addObjects(file, objects, r.releases[first], kinds)
	}
	return nil
}

// AddBeside adds a file of plain manifests to the cluster of the releases, if they all have the same. It reports
// whether it did.
func (r *Reader) AddBeside(file model.File) bool {
	objects, err := r.objects(file)
	if err != nil || len(objects) == 0 || len(group(r.releases)) != 1 || slices.ContainsFunc(objects, func(o Object) bool { return o.Kind == "" }) {
		return false
	}
	r.addObjects(file, objects, r.releases[0], nil)
	return true
}

// addObjects adds the plain objects beside a release. Their order is not declared, and the deployer retries, so each
// gets the place that suits it: a custom resource after all releases, and another object before them.
func (r *Reader) addObjects(file model.File, objects []Object, beside *Release, releaseKinds []Kind) {
	kindsOfWave := map[int][]string{}
	for _, o := range objects {
		wave := math.MaxInt
		if kube.BuiltIn(kube.Group(o.APIVersion)) {
			wave = math.MinInt
		}
		if !slices.Contains(sourceKinds, o.Kind) && !slices.ContainsFunc(releaseKinds, func(kind Kind) bool { return kind.Name == o.Kind }) && !slices.Contains(kindsOfWave[wave], o.Kind) {
			kindsOfWave[wave] = append(kindsOfWave[wave], o.Kind)
		}
	}
	for _, wave := range slices.Sorted(maps.Keys(kindsOfWave)) {
		d := &Release{Tool: beside.Tool, Cluster: beside.Cluster, At: model.Location{File: file.Path}, Wave: wave}
		d.Release = model.Release{Deployer: model.Kubectl, Namespace: r.Namespace, Manifests: file, Kinds: kindsOfWave[wave]}
		r.Add(d)
	}
}
