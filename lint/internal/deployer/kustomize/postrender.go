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

// PostRender applies post-renderers, each the patches and images of a kustomization, to some objects. It returns
// each object's new text, whose origins name a file only where a patch has written the line, or no text if a patch
// deletes the object.
func PostRender(objects []map[string]any, renderers []model.File) ([]model.File, error) {
	files, below := filesys.MakeFsInMemory(), ""
	var k types.Kustomization
	var problems []error
	write := func(name string, text []byte, err error) {
		problems = append(problems, err, files.WriteFile("/"+name, text))
	}
	var bases marks
	var documents []yamlpos.Source
	for _, object := range objects {
		text, err := yaml.Marshal(object)
		problems, documents = append(problems, err), append(documents, parse(model.File{Data: text, Synthetic: true})...)
	}
	text, err := bases.markedText(documents)
	write("rendered.yaml", text, err)
	k.Resources = []string{"../rendered.yaml"}
	var changes []change
	for i, renderer := range renderers {
		var overlay Overlay
		problems = append(problems, yaml.Unmarshal(renderer.Data, &overlay))
		overlay.Patches = slices.DeleteFunc(overlay.Patches, func(patch Patch) bool { return patch.Path != "" })
		for _, patch := range overlay.Patches {
			changes = append(changes, changesOf(parse(yamlpos.Text(renderer, &patch.Text)), patch.Target)...)
		}
		Overlay{Patches: overlay.Patches, Images: overlay.Images}.addTo(&k)
		below = "renderer" + strconv.Itoa(i)
		text, err := json.Marshal(k)
		write(below+"/"+konfig.DefaultKustomizationFileName(), text, err)
		k = types.Kustomization{Resources: []string{"../" + below}}
	}
	resources, err := run(files, "/"+below)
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
