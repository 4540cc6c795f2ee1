package deployer

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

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

// supportingKinds go with releases, and nothing in them can hang.
var supportingKinds = slices.Concat(sourceKinds, []string{"Namespace", "ConfigMap", "Secret"})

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
	var otherKinds []string
	for _, o := range objects {
		at := slices.IndexFunc(kinds, func(kind Kind) bool { return o.Kind == kind.Name && strings.HasPrefix(o.APIVersion, kind.Group+"/") })
		if at >= 0 {
			if err := kinds[at].Read(r, o); err != nil {
				return err
			}
		} else if !slices.Contains(supportingKinds, o.Kind) && !slices.Contains(otherKinds, o.Kind) {
			otherKinds = append(otherKinds, o.Kind)
		}
	}
	if len(r.releases) > first && len(otherKinds) > 0 {
		d := &Release{Tool: r.releases[first].Tool, Cluster: r.releases[first].Cluster, At: model.Location{File: file.Path}}
		d.Title = "other objects (" + strings.Join(otherKinds, ", ") + ")"
		d.Omit("only releases are read from a file that holds some")
		r.Add(d)
	}
	return nil
}
