package kustomize

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// renderer is a post-renderer: some patches, images and metadata, or else a whole build.
type renderer struct {
	Overlay `yaml:",inline"`
	Recipe  recipe `yaml:"recipe"`
}

// PostRender applies post-renderers to some objects. It returns each object's new text, whose origins name a file
// only where a patch has written the line, or no text if a patch deletes the object.
func PostRender(objects []map[string]any, renderers []model.File) ([]model.File, error) {
	files, below := filesys.MakeFsInMemory(), "/"+gapName
	var problems []error
	write := func(name string, text []byte, err error) {
		problems = append(problems, err, files.WriteFile(name, text))
	}
	var bases marks
	var documents []yamlpos.Source
	for _, object := range objects {
		text, err := yaml.Marshal(object)
		problems, documents = append(problems, err), append(documents, parse(model.File{Data: text, Synthetic: true})...)
	}
	rendered, err := bases.markedText(documents)
	write(below, rendered, err)
	var changes []change
	for i, file := range renderers {
		var r renderer
		if problems = append(problems, yaml.Unmarshal(file.Data, &r)); r.Recipe.Top != "" {
			for name, text := range r.Recipe.filesFor(documents) {
				write(name, []byte(text), nil)
			}
			write(r.Recipe.Gap, rendered, nil)
			below = r.Recipe.Top
			for _, patch := range renderers[i+1:] {
				changes = append(changes, changesOf(parse(patch), &types.Selector{})...)
			}
			break
		}
		overlay := Overlay{File: file, Images: r.Images, CommonMetadata: r.CommonMetadata}
		overlay.Patches = slices.DeleteFunc(r.Patches, func(patch Patch) bool { return patch.Path != "" })
		k := types.Kustomization{Resources: []string{".." + below}}
		overlay.addTo(&k)
		below, changes = "/renderer"+strconv.Itoa(i), append(changes, overlay.changes()...)
		text, err := json.Marshal(k)
		write(below+"/"+konfig.DefaultKustomizationFileName(), text, err)
	}
	resources, err := run(files, below, false)
	if err = errors.Join(append(problems, err)...); err != nil {
		return nil, errors.New(causeOf(err))
	}
	patched := make([]model.File, len(objects))
	for _, resource := range resources.Resources() {
		index, err := bases.take(resource)
		if index < 0 {
			index = slices.IndexFunc(bases, func(base yamlpos.Source) bool {
				return yamlpos.Field(base.Root, "kind").Value == resource.GetKind() && nameOf(base.Root) == resource.GetName()
			})
		}
		if err != nil || index < 0 || index >= len(patched) {
			continue
		}
		text, err := resource.AsYAML()
		if err != nil {
			return nil, errors.New("it writes a key that is no text")
		}
		made, _ := yamlpos.Made(text, withChanges(bases[index], changes, resource.GetKind(), resource.GetName()))
		patched[index] = made.File
	}
	return patched, nil
}

// AsPostRenderer returns a post-renderer with some patches, each of which has its text.
func AsPostRenderer(patches []Patch) model.File {
	text, _ := yaml.Marshal(map[string][]Patch{"patches": patches}) // They have been decoded from YAML.
	return model.File{Data: text, Synthetic: true}
}
