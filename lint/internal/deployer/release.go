// Package deployer holds what the readers of Flux's, Argo CD's and helmfile's files share: a declared
// release, how each tool applies one, finding its chart and values, and ordering releases into stacks.
// Each deployer's own reader is a package below this one. They read only through a workspace.
//
// Each reader lists all fields, options and annotations of its tool in its formats.go. It names a release and merges its
// values, weakest first, as the tool does:
//
//   - Flux (HelmRelease v2, v2beta2, v2beta1): releaseName, else <targetNamespace>-<name>, else the name, cut and hashed
//     above 53 characters. Values: valuesFiles, valuesFrom in its order, values.
//   - Argo CD: helm.releaseName, else the Application's name. Values: valueFiles (also $ref/path and globs), valuesObject
//     or else values, parameters, fileParameters. It reads .argocd-source files too.
//   - helmfile: name. Values: values, secrets, set, setString, flags among args.
//   - Fleet: releaseName, else the bundle's GitRepo and folder. Values: values, valuesFiles, those of the customization.
//   - k3s, RKE2: the object's name. Values: valuesContent, values, the same of the HelmChartConfig, set.
//   - kustomize: releaseName. Values: valuesFile, valuesInline (swapped by valuesMerge: merge), additionalValuesFiles.
package deployer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Release is a release as a deployer's file declares it, or some plain objects. With neither a name nor
// objects it only marks a moment in the order, such as that at which a Kustomization is ready.
type Release struct {
	model.Release
	// Cluster tells the destinations apart. It is empty for the deployer's own cluster.
	Cluster string
	// Kind and ID are the names by which others ask for it, and Title is the one for people.
	Kind, ID, Title string
	// Scope is set if its needs can only name releases with the same one.
	Scope string
	// lacksNamespace is set if the namespace in ID is only the default.
	lacksNamespace bool
	// Needs and Follows are what must end before it starts: as its file names that, and as its place in the tree has it.
	Needs   []Need
	Follows []*Release
	// References and Permissions are what else its object needs of the cluster.
	References  []Reference
	Permissions []Permission
	// Wave orders it after all releases of its stack that have a lower one.
	Wave int
	// Omitted is set if it cannot be checked. It still orders the others.
	Omitted bool
	// Unlisted is set if the deployer would not install it either.
	Unlisted bool
	// Declares is set if its chart renders further releases.
	Declares bool
	// Wants is the chart as the release asks for it, and wanted the same if it could be fetched.
	Wants  model.ChartRef
	wanted *model.ChartRef
	// Pin is the git revision of its chart, if that need not be the one at hand.
	Pin string
	// GatingVersion is the version of its chart, if the tool takes the chart's files anew only when that changes.
	GatingVersion string
	// whyOmitted says why it was not checked, if it is left out.
	whyOmitted string
	// notes have no Chart.
	notes []model.Skipped
	// unmodelled holds a digest of the fields behind each note on a field that is not modelled.
	unmodelled map[string]string
	provenance
}

// Need is an entry of dependsOn or of needs.
type Need struct {
	// ID has the form NAMESPACE/NAME.
	Kind, ID string
	At       model.Location
}

// Mark returns a moment that comes after some releases.
func (d *Release) Mark(follows ...*Release) *Release {
	return &Release{
		Release: model.Release{At: d.At, Namespace: d.Namespace, Owners: d.Owners, NotModelled: d.NotModelled},
		Title:   d.Title, Cluster: d.Cluster, Wave: d.Wave, Follows: follows, provenance: d.inherited(),
	}
}

// OwnedBy adds the object that declares the release to the owners above that one.
func (d *Release) OwnedBy(above []model.Owner, own model.Owner) {
	own.ID = d.Kind + " " + d.ID
	d.Owners = append(slices.Clip(above), own)
}

// HasChart reports whether it is the release of a chart, at hand or not.
func (d *Release) HasChart() bool { return d.Name != "" && !d.IsPlain() && !d.Unlisted }

// Note adds something that is not modelled to what the report says of the release.
func (d *Release) Note(format string, arguments ...any) {
	d.note(model.SkipNotModelled, format, arguments...)
}

func (d *Release) note(code model.SkipCode, format string, arguments ...any) {
	if note := (model.Skipped{Code: code, Reason: fmt.Sprintf(format, arguments...)}); !d.Omitted && !slices.Contains(d.notes, note) {
		d.notes = append(d.notes, note)
	}
}

// Omit leaves the release unchecked, and gives the reason in place of its notes.
func (d *Release) Omit(format string, arguments ...any) {
	d.Omitted, d.whyOmitted = true, fmt.Sprintf(format, arguments...)
	d.notes = []model.Skipped{{Code: model.SkipNotModelled, Reason: "not checked: " + d.whyOmitted}}
}

// GiveUp is Omit after an error that may be due to what the repository does not show.
func (d *Release) GiveUp(format string, arguments ...any) {
	d.Omit(format, arguments...)
	d.kind = Unresolved
}

func (d *Release) lackChart(format string, arguments ...any) {
	d.Omit(format, arguments...)
	d.notes[0].Code = model.SkipMissingChart
}

// LackValues notes values that the release has, and of which not even the keys can be known here.
func (d *Release) LackValues(format string, arguments ...any) {
	d.PartialValues = true
	d.NoteUnknown(format, arguments...)
}

// NoteUnknown notes values whose keys are known, and whose texts are not.
func (d *Release) NoteUnknown(format string, arguments ...any) {
	d.note(model.SkipUnknownValues, "checked without "+format, arguments...)
}

// Set adds a KEY=VALUE to one of the release's lists of flags, and keeps the place that says it.
func (d *Release) Set(flags *[]string, key, value string, at model.Location) {
	if d.Values.SetAt == nil {
		d.Values.SetAt = map[string]model.Location{}
	}
	*flags, d.Values.SetAt[key] = append(*flags, key+"="+value), at
}

// SetFile sets a key to a text, whatever characters that holds. label names where the text is from.
func (d *Release) SetFile(key, label, text string, at model.Location) {
	if d.Values.FileContents == nil {
		d.Values.FileContents = map[string]string{}
	}
	label = strings.NewReplacer(",", "_", `\`, "/").Replace(label)
	d.Set(&d.Values.SetFile, key, label, at)
	d.Values.FileContents[label] = text
}

// AddManifests gives the release some plain objects to apply.
func (d *Release) AddManifests(objects []Object) {
	for i, o := range objects {
		if i == 0 || &o.File.Data[0] != &objects[i-1].File.Data[0] {
			d.Manifests = append(d.Manifests, o.File)
			d.Reads(o.File.Paths()...)
		}
		if !slices.Contains(d.Kinds, o.Kind) {
			d.Kinds = append(d.Kinds, o.Kind)
		}
	}
}
