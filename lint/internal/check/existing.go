package check

import (
	"fmt"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
	"github.com/chartguard/chartguard/lint/internal/values"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// existing returns the objects that the cluster has already. One that cannot be read is an error, since a finding
// could rest on its absence.
func (l *loader) existing(options evaluate.Options, version kube.Version) ([]timeline.File, error) {
	var all []timeline.File
	for _, source := range l.job.Existing {
		read := l.existingFile
		if !source.IsPlain() {
			read = func(source model.Release) ([]timeline.File, error) { return l.existingChart(source, options, version) }
		}
		files, err := read(source)
		if err != nil {
			return nil, err
		}
		all = append(all, files...)
	}
	return all, nil
}

func (l *loader) existingFile(source model.Release) ([]timeline.File, error) {
	files, path := evaluate.ParseManifests(l.parser, source), source.Manifests[0].Path
	for _, document := range files[0].Documents {
		if document.Fault != "" {
			return nil, fmt.Errorf("%s:%d: the existing objects cannot be read: %s", path, document.Offset+max(document.FaultLine, 1), document.Fault)
		}
		if slices.ContainsFunc(document.Objects, func(o *manifest.Object) bool { return o.Kind == "" || o.APIVersion == "" }) {
			return nil, fmt.Errorf("%s:%d: this is no Kubernetes object; write the file with: kubectl get KINDS -o yaml", path, document.Offset+1)
		}
	}
	return files, nil
}

// existingChart returns what an install of a chart with its defaults leaves in the cluster.
func (l *loader) existingChart(source model.Release, options evaluate.Options, version kube.Version) (files []timeline.File, err error) {
	release := evaluate.Release{Release: source, TakesPlaceholders: true}
	if release.Overrides, err = values.New(model.Values{}); err != nil {
		return nil, err
	}
	if release.Loaded, err = l.read(workspace.New(l.job.View), chartKey{path: source.Chart}, l.job.Dependencies); err != nil {
		return nil, err
	}
	if release.Loaded.Fault == nil {
		release.Name = release.Loaded.Name()
	}
	step, err := evaluate.New(l.ctx, options).Install(&evaluate.Case{Releases: []evaluate.Release{release}, Kube: version}, helmver.Newest(3))
	if err != nil {
		return nil, err
	}
	if len(step.Faults) > 0 {
		return nil, fmt.Errorf("%s cannot stand for existing objects, since it does not render with its defaults: %s; give the output of `helm template --include-crds` instead", source.Chart, step.Faults[0].Cause)
	}
	for _, file := range slices.Concat(step.CRDs, step.Files) {
		file.Documents = slices.DeleteFunc(slices.Clone(file.Documents), func(document manifest.Document) bool { return document.Hook != nil })
		files = append(files, file)
	}
	return files, nil
}
